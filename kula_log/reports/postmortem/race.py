"""The race charts, and the turning points that are numbered on them."""

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from typing import assert_never

from engine.replay import Replay
from kula_log.analysis.score_history import course
from kula_log.analysis.standings import standings_by_turn
from kula_log.analysis.turning_points import TurningPoint, turning_points
from kula_log.render.charts.race import race_chart
from kula_log.render.narration import tell
from kula_log.reports.postmortem.blocks import Block, Figure, Highlight, Highlights, Pair, Table


def blocks(result: Replay, dark: bool) -> Iterator[Block]:
    if len(course(result)) < 2:
        return
    events = highlights(result)
    caption = "VP times the multiplier for prestige, as if the game ended at each event."
    if result.rules.eliminate_lowest_prestige:
        caption += " Whoever has the least prestige is not in the lead, however high their line."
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
    yield Table(
        "turns",
        "Standings after each turn",
        ("Turn", "Player", "Prestige", "VP", "Projected score", "Place"),
        [
            (each.turn, each.player, each.prestige, each.vp, each.score, each.rank)
            for sample in standings_by_turn(result)
            for each in sample
        ],
        folded=True,
    )


def highlights(result: Replay) -> list[Highlight]:
    """Tell the turning points, each event once."""
    told = []
    for seq, group in groupby(turning_points(result), attrgetter("seq")):
        points = list(group)
        is_move = not result.header.score_sheet
        what = tell(result.events[seq - 1], result.journal, seq) if is_move else ""
        scores = dict.fromkeys(_scores(result, p) for p in points if p.kind != "first_gift")
        told.append(
            Highlight(
                seq,
                result.turn_of(seq),
                " ".join(_title(result, point) for point in points),
                " ".join(filter(None, [what, *scores])),
            )
        )
    return told


def _title(result: Replay, point: TurningPoint) -> str:
    passed = f" from {point.passed}" if point.passed else ""
    match point.kind:
        case "first_gift":
            return "The first gift."
        case "lead":
            return f"{point.player} takes the lead{passed}."
        case "decided" if point.after.rank.count(1) > 1:
            return f"{point.player} draws level, and never ends a turn behind again."
        case "decided":
            return f"{point.player} takes the lead{passed}, and never ends a turn behind again."
        case "regained":
            return f"{point.player} takes the lead back{passed} in the last turn."
        case "leap":
            return f"{point.player} makes the largest leap."
        case "track_end":
            return f"{point.player} reaches the track's end at {result.rules.prestige_end}."
        case _:
            assert_never(point.kind)


def _scores(result: Replay, point: TurningPoint) -> str:
    """Say what the event did to the player's projected score, or else how it put them ahead."""
    names, before, after = result.names, point.before, point.after
    seat = names.index(point.player)
    if before.score[seat] == after.score[seat]:
        moved = before.prestige != after.prestige and point.kind != "track_end"
        rival = max(range(len(names)), key=lambda other: (other != seat, after.score[other]))
        if moved and after.score[rival] > after.score[seat]:
            return f"{names[rival]} has the higher score, but now has the least prestige."
        if moved and before.prestige[seat] == min(before.prestige) < max(before.prestige):
            return f"{point.player} no longer has the least prestige."
        return ""
    change = f"from {before.score[seat]:,} to {after.score[seat]:,}"
    told = f"{point.player}'s projected score goes {change}"
    if before.multiplier[seat] != after.multiplier[seat]:
        told += f", as the multiplier becomes {after.multiplier[seat]}"
    return f"{told}."
