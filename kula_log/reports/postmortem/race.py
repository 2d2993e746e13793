"""The race charts, and the turning points that are numbered on them."""

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from typing import assert_never

from engine.replay import Replay
from engine.result import Placing
from engine.words import join
from kula_log.analysis.score_history import by_event, by_turn
from kula_log.analysis.turning_points import TurningPoint, turning_points
from kula_log.render.charts.race import race_chart
from kula_log.render.narration import tell
from kula_log.reports.postmortem.blocks import Block, Figure, Highlight, Highlights, Pair, Table


def blocks(result: Replay, dark: bool) -> Iterator[Block]:
    if len(by_event(result)) < 2 or (result.header.score_sheet and result.gaps):
        return
    events = highlights(result)
    caption = "VP times the multiplier for prestige, as if the game ended at each event."
    if result.rules.eliminate_lowest_prestige:
        caption += " Whoever has the least prestige is not in the lead, however high their line."
    if result.gaps:
        caption += " A line stops where the log does not know that player's totals."
    flags = [event.seq for event in events]
    yield Figure(
        "Projected score", caption, race_chart(result, "score", dark=dark, flags=flags), "score"
    )
    if events:
        yield Highlights("Turning points", events)
    yield Pair(
        [
            Figure("Prestige", "", race_chart(result, "prestige", dark=dark), "prestige"),
            Figure("VP", "", race_chart(result, "vp", dark=dark), "vp"),
        ]
    )
    ends = by_turn(result)
    yield Table(
        "turns",
        "Standings after each turn",
        ("Turn", "Player", "Prestige", "VP", "Projected score", "Place"),
        [
            (
                *(end.turn, name),
                end.prestige[seat] if end.is_known("prestige", seat) else None,
                end.vp[seat] if end.is_known("vp", seat) else None,
                end.places[seat].score if end.is_known("score", seat) else None,
                end.places[seat].rank if end.is_known() else None,
            )
            for end in ends
            for seat, name in enumerate(result.names)
        ],
        caption="" if all(end.is_known() for end in ends) else "An empty cell is not known.",
        folded=True,
    )


def highlights(result: Replay) -> list[Highlight]:
    """Tell the turning points, each event once."""
    told = []
    for seq, group in groupby(turning_points(result), attrgetter("seq")):
        points = list(group)
        is_move = not result.header.score_sheet
        what = tell(result.events[seq - 1], result.journal, seq) if is_move else ""
        scores = dict.fromkeys(said for point in points for said in _effects(result, point))
        told.append(
            Highlight(
                seq,
                points[0].after.turn,
                " ".join(_title(result, point) for point in points),
                " ".join(filter(None, [what, *scores])),
            )
        )
    return told


def _title(result: Replay, point: TurningPoint) -> str:
    match point.kind:
        case "first_gift":
            return "The first gift."
        case "lead":
            return f"{_takes_lead(result, point)}."
        case "decided":
            return f"{_takes_lead(result, point)}, and never ends a turn behind again."
        case "regained":
            return f"{_takes_lead(result, point, 'takes the lead back')} in the last turn."
        case "leap":
            return f"{point.player} makes the largest {'known ' if result.partial else ''}leap."
        case "track_end":
            return f"{point.player} reaches the track's end at {result.rules.prestige_end}."
        case _:
            assert_never(point.kind)


def _takes_lead(result: Replay, point: TurningPoint, takes: str = "takes the lead") -> str:
    """Say how the player came ahead, naming whoever led just before this event."""
    before, after = (
        [result.names[seat] for seat in moment.leaders()] for moment in (point.before, point.after)
    )
    if level := [name for name in after if name != point.player]:
        return f"{point.player} draws level with {join(level)}"
    if point.player not in before:
        return f"{point.player} {takes} from {join(before)}"
    if len(before) == len(result.names):
        return f"{point.player} {takes}"
    return f"{point.player} pulls ahead of {join(n for n in before if n != point.player)}"


def _effects(result: Replay, point: TurningPoint) -> Iterator[str]:
    """Say what the event did to the player's projected score, and what else put them ahead."""
    names, before, after = result.names, point.before.places, point.after.places
    seat = names.index(point.player)
    if point.kind == "first_gift" or not point.after.is_known("score", seat):
        return
    yield from _score_change(point.player, before[seat], after[seat])
    if point.kind in ("leap", "track_end"):
        return
    if before[seat].eliminated and not after[seat].eliminated:
        yield f"{point.player} no longer faces elimination."
    for rival, name in enumerate(names):
        then, now = before[rival], after[rival]
        if rival == seat or now.rank == 1:
            continue
        if then.rank == 1 and now.score < then.score:
            yield from _score_change(name, then, now)
        if now.eliminated and now.score > after[seat].score:
            since = "still" if then.eliminated else "now"
            yield f"{name} has a higher score, but {since} has the least prestige."
        elif then.rank == 1 and now.score == after[seat].score:
            yield f"{name} has the same score, but less prestige."


def _score_change(name: str, before: Placing, after: Placing) -> Iterator[str]:
    if before.score != after.score:
        told = f"{name}'s projected score goes from {before.score:,} to {after.score:,}"
        if before.multiplier != after.multiplier:
            told += f", as the multiplier becomes {after.multiplier}"
        yield f"{told}."
