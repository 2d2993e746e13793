"""What the board's Flows view is drawn from: the ledger's points by source, and the race.

The browser only adds these up. All text is escaped here, so it may stand in markup as it is.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Final

from msgspec import Struct

from engine.events import Track
from engine.journal import Handover, LedgerRow
from engine.knowledge import POINTS
from engine.replay import Replay
from engine.result import multiplier
from kula_log.analysis.score_history import Basis, Moment, at_start, by_event, by_turn, is_move
from kula_log.render.board.pieces import is_in_view, kula_token, seat_icon
from kula_log.render.colours import SEAT_COLOURS
from kula_log.render.markup import safe
from kula_log.render.narration import NarratedEvent
from kula_log.render.wording import clause

# Duller than any seat's, for the largest sources that are not players. The last is for the rest.
_SOURCE_COLOURS: Final = ("#9aa7b3", "#cbbd9c", "#b3a8d6", "#d3d8dd")
_RESTATED: Final = ("has", "start")  # the reasons for points that the log did not see earned


class PointSource(Struct, frozen=True):
    """A player, or something else from which points came. With no colour, it was not recorded."""

    name: str
    colour: str | None
    icon: str = ""


class SourcedPoints(Struct, frozen=True):
    """What one event gave to one seat, or took from it, on one track and from one source."""

    seq: int
    seat: int
    track: Track
    source: int
    amount: int
    clauses: str


class ShownGift(Struct, frozen=True):
    """A gift or a return, with the prestige of its giver and the VP of its recipient."""

    seq: int
    giver: int
    recipient: int
    prestige: int
    vp: int
    item: str


class RacePoint(Struct, frozen=True):
    """Each seat's totals from an event on. One that the log does not know is None."""

    seq: int
    played: bool  # or else the totals were restated, and no line leads to them
    prestige: list[int | None]
    vp: list[int | None]
    score: list[int | None]


class Flows(Struct, frozen=True):
    """A whole game's flows, each list in the order of events."""

    seats: int
    sources: list[PointSource]  # the players come first, so a seat is also a source
    points: list[SourcedPoints]
    gifts: list[ShownGift]
    tokens: dict[str, str]  # by item
    told: dict[int, str]  # by seq
    gaps: list[int]
    unsure: list[tuple[int, list[tuple[int, Track]]]]  # the totals not known from each seq on
    race: list[RacePoint]
    brackets: list[tuple[int, int]]  # the prestige at which each begins, and its multiplier
    end: int | None  # of the track, if it is near enough to draw


def flows(result: Replay, names: Sequence[str], narration: Sequence[NarratedEvent]) -> Flows:
    """Return a game's flows, with its players called by `names`."""
    rules, seat = result.rules, result.names.index
    others, points = _points(result)
    players = [
        PointSource(_text(name), SEAT_COLOURS[at], str(seat_icon(at)))
        for at, name in enumerate(names)
    ]
    earned = Counter[tuple[int, int, Track, int]]()
    for each in points:
        earned[each.seq, each.seat, each.track, each.source] += each.amount
    gifts = []
    for gift in result.gifts:
        by, to = seat(gift.giver), seat(gift.recipient)
        prestige, vp = earned[gift.seq, by, "prestige", to], earned[gift.seq, to, "vp", by]
        gifts.append(ShownGift(gift.seq, by, to, prestige, vp, str(gift.item)))
    items = [gift.item for gift in result.gifts]
    listed = {each.seq for each in points} | {gift.seq for gift in gifts}

    # A score sheet knows its totals only at the end of a turn, and may pass over some turns.
    has_turns = not result.known.has_moves and not result.known.only_final_totals
    moments = (at_start(result), *by_turn(result)) if has_turns else by_event(result)
    unsure = dict(result.journal.unsure) | {moment.seq: moment.unsure for moment in moments}
    furthest = max(max(moment.prestige, default=0) for moment in moments)
    return Flows(
        seats=len(players),
        sources=players + others,
        points=points,
        gifts=gifts,
        tokens={str(item): str(kula_token(item.kind, item.size, item.stale)) for item in items},
        told={each.seq: _text(each.text) for each in narration if each.seq in listed},
        gaps=result.gaps,
        unsure=[(seq, sorted(unsure[seq])) for seq in sorted(unsure)],
        race=[_race_point(result, moment) for moment in moments],
        brackets=[(step, multiplier(rules, step)) for step in (0, *rules.multiplier_steps)],
        end=rules.track_end if is_in_view(rules.track_end or 0, furthest) else None,
    )


def _points(result: Replay) -> tuple[list[PointSource], list[SourcedPoints]]:
    """Return the sources that are not players, and the ledger's points by event and source."""
    gifts = {gift.seq: gift for gift in result.gifts}
    rows = [
        (row, _source(result, row, gifts.get(row.seq)))
        for row in result.ledger
        if row.track in POINTS and row.amount
    ]
    sizes = Counter[str]()
    for row, source in rows:
        if isinstance(source, str):
            sizes[source] += abs(row.amount)
    labels = [label for label, _ in sizes.most_common()]
    if len(labels) > len(_SOURCE_COLOURS):
        labels[len(_SOURCE_COLOURS) - 1 :] = ["other sources"]
    others = [PointSource("not recorded", None)]
    others += map(PointSource, map(_text, labels), _SOURCE_COLOURS)

    seats = len(result.names)
    numbers = {None: seats} | {label: at for at, label in enumerate(labels, seats + 1)}
    grouped = defaultdict[tuple[int, int, Track, int, bool], list[LedgerRow]](list)
    for row, source in rows:
        number = source if isinstance(source, int) else numbers.get(source, seats + len(labels))
        seat = result.names.index(row.player)
        grouped[row.seq, seat, row.track, number, row.amount > 0].append(row)
    points = []
    for (seq, seat, track, number, _), group in grouped.items():
        clauses = ", ".join(clause(result.rules, row.reason, row.why) for row in group)
        amount = sum(row.amount for row in group)
        points.append(SourcedPoints(seq, seat, track, number, amount, _text(clauses)))
    return others, points


def _source(result: Replay, row: LedgerRow, gift: Handover | None) -> int | str | None:
    """Return the seat of the exchange's other player, or a label, or None if it was not recorded.

    VP come from a player only with their item: what a clause pays the giver was no gift.
    """
    if gift and row.player == gift.recipient:
        return result.names.index(gift.giver)
    if gift and row.player == gift.giver and row.track == "prestige":
        return result.names.index(gift.recipient)
    if row.reason in _RESTATED:
        return None
    if not result.known.has_moves:
        return row.why or "the score sheet"
    return clause(result.rules, row.reason, row.why)


def _race_point(result: Replay, moment: Moment) -> RacePoint:
    def known(basis: Basis) -> list[int | None]:
        values = enumerate(moment.values(basis))
        return [value if moment.is_known(basis, seat) else None for seat, value in values]

    played = is_move(result, moment)
    return RacePoint(moment.seq, played, known("prestige"), known("vp"), known("score"))


def _text(text: str) -> str:
    return str(safe(text))
