"""The few events on which a game turned. Each is a move, between totals that the log knows."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from operator import attrgetter
from typing import Final, Literal

from msgspec import Struct

from engine.replay import Replay
from kula_log.analysis.measures import first_gift, turn_ends, winning_seats
from kula_log.analysis.score_history import Moment, by_event, is_move

Kind = Literal["first_gift", "lead", "decided", "regained", "leap", "track_end"]

MOST_LEADS: Final = 4  # the latest are kept: early leads are a point or two
_SEQ: Final = attrgetter("seq")


class TurningPoint(Struct, frozen=True):
    """An event that mattered to `player`, with everyone's totals on either side of it."""

    kind: Kind
    player: str
    before: Moment
    after: Moment

    @property
    def seq(self) -> int:
        return self.after.seq


def turning_points(result: Replay) -> list[TurningPoint]:
    """Return the turning points in the order of events. One event may be several."""
    moments = by_event(result)
    leads = _leads(result, moments)
    points = [
        *_first_gift(result, moments),
        *leads,
        *_regained(result, moments, leads),
        *_leap(result, moments),
        *_track_end(result, moments),
    ]
    return sorted(points, key=_SEQ)


def _first_gift(result: Replay, moments: Sequence[Moment]) -> Iterator[TurningPoint]:
    gift = first_gift(result)
    if gift and not result.header.partial:
        for before, after in pairwise(moments):
            if after.seq == gift.seq:
                yield TurningPoint("first_gift", gift.giver, before, after)


def _leads(result: Replay, moments: Sequence[Moment]) -> list[TurningPoint]:
    """Find the move behind each new leader at a turn's end, and behind the winner's last lead."""
    ends, settled = turn_ends(result), _settled(result)
    # A leader whom restated totals reveal is the one to pass, but took the lead at no event.
    restated = [moment for moment in moments[1:] if not is_move(result, moment)]
    points: dict[int, TurningPoint] = {}
    leader = None
    for moment in sorted([*ends, *restated], key=_SEQ):
        if not moment.is_known():
            continue
        ahead = moment.leaders()
        alone = len(ahead) == 1
        point = None
        if moment is settled:
            (winner,) = winning_seats(result)
            point = _came_ahead(result, "decided", winner, moment.seq, alone=alone)
        elif alone and leader not in (None, ahead[0]):
            point = _came_ahead(result, "lead", ahead[0], moment.seq, alone=True)
        if point:
            points[point.seq] = point
        if alone:
            leader = ahead[0]
    return sorted(points.values(), key=_SEQ)[-MOST_LEADS:]


def _settled(result: Replay) -> Moment | None:
    """Return the first of the turn ends from which a sole winner is known never to be behind."""
    winners = winning_seats(result)
    if len(winners) != 1:
        return None

    def is_ahead(end: Moment) -> bool:
        is_seen = end.is_known() and end.turn not in result.missed_turns
        return is_seen and winners.issubset(end.leaders())

    held = list(takewhile(is_ahead, reversed(turn_ends(result))))
    return held[-1] if held else None


def _regained(
    result: Replay, moments: Sequence[Moment], leads: Sequence[TurningPoint]
) -> Iterator[TurningPoint]:
    """Catch a winner who trailed within the last turn, which the turns' ends do not show."""
    winners = winning_seats(result)
    if len(winners) != 1 or result.header.score_sheet:
        return
    (winner,) = winners
    point = _came_ahead(result, "regained", winner, len(result.events), alone=False)
    if point and point.after.turn >= result.turns and all(p.seq < point.seq for p in leads):
        earlier = (moment for moment in moments if moment.seq < point.seq and moment.is_known())
        if any(moment.leaders() == [winner] for moment in earlier):
            yield point


def _came_ahead(
    result: Replay, kind: Kind, seat: int, until: int, *, alone: bool
) -> TurningPoint | None:
    """Return the move from which a seat is ahead until this event, if the log has that move."""

    def is_ahead(moment: Moment) -> bool:
        return moment.leaders() == [seat] if alone else seat in moment.leaders()

    moments = by_event(result)
    index = bisect_right(moments, until, key=_SEQ) - 1
    while index > 0 and moments[index - 1].is_known() and is_ahead(moments[index - 1]):
        index -= 1
    before, after = moments[max(index - 1, 0)], moments[index]
    if is_move(result, after) and before.is_known() and after.is_known():
        return TurningPoint(kind, result.names[seat], before, after)
    return None


def _leap(result: Replay, moments: Sequence[Moment]) -> Iterator[TurningPoint]:
    if result.header.score_sheet:  # its lines are whole turns, not moves
        return
    leaps = (
        (after.places[seat].score - before.places[seat].score, name, before, after)
        for before, after in pairwise(moments)
        if is_move(result, after)
        for seat, name in enumerate(result.names)
        if before.is_known("score", seat) and after.is_known("score", seat)
    )
    best = max(leaps, key=lambda leap: leap[0], default=None)
    if best and best[0] > 0:
        yield TurningPoint("leap", *best[1:])


def _track_end(result: Replay, moments: Sequence[Moment]) -> Iterator[TurningPoint]:
    ends_at = result.rules.ends_at
    for before, after in pairwise(moments):
        if ends_at(max(after.prestige)) and not ends_at(max(before.prestige)):
            seat = after.leaders("prestige")[0]
            is_known = before.is_known("prestige", seat) and after.is_known("prestige", seat)
            if is_known and is_move(result, after):
                yield TurningPoint("track_end", result.names[seat], before, after)
            return
