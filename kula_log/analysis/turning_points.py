"""The few events on which a game turned."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import attrgetter
from typing import Final, Literal

from msgspec import Struct

from engine.replay import Replay
from kula_log.analysis.measures import leaders, race, turn_ends
from kula_log.analysis.score_history import Moment, course

Kind = Literal["first_gift", "lead", "decided", "regained", "leap", "track_end"]

MOST_LEADS: Final = 4  # the latest are kept: early leads are a point or two


class TurningPoint(Struct, frozen=True):
    """An event that mattered to `player`, with everyone's totals on either side of it."""

    kind: Kind
    player: str
    before: Moment
    after: Moment
    passed: str | None = None  # who had led until then

    @property
    def seq(self) -> int:
        return self.after.seq


def turning_points(result: Replay) -> list[TurningPoint]:
    """Return the turning points in the order of events. One event may be several."""
    moments = course(result)
    leads = _leads(result, moments)
    points = [
        *_first_gift(result, moments),
        *leads,
        *_regained(result, moments, leads),
        *_leap(result, moments),
        *_track_end(result, moments),
    ]
    return sorted(points, key=attrgetter("seq"))


def _first_gift(result: Replay, moments: Sequence[Moment]) -> Iterator[TurningPoint]:
    gifts = result.gifts
    if gifts and not result.partial:
        for before, after in pairwise(moments):
            if after.seq == gifts[0].seq:
                yield TurningPoint("first_gift", gifts[0].giver, before, after)


def _leads(result: Replay, moments: Sequence[Moment]) -> list[TurningPoint]:
    """Find the event behind each lead change that `measures.race` counts, and behind lock-in."""
    seats = result.names
    settled = race(result).lock_in_turn if len(result.winners) == 1 else None
    points = []
    last: str | None = None
    for sample in turn_ends(result):
        turn, ahead = sample[0].turn, leaders(sample)
        decided = turn == settled
        player = result.winners[0] if decided else ahead[0]
        passed = last if last != player else None
        if decided or (passed and len(ahead) == 1):
            index = _ahead_since(moments, seats.index(player), turn, alone=len(ahead) == 1)
            if index:
                kind: Kind = "decided" if decided else "lead"
                before, after = moments[index - 1 : index + 1]
                points.append(TurningPoint(kind, player, before, after, passed))
        last = ahead[0] if len(ahead) == 1 else last
    return points[-MOST_LEADS:]


def _regained(
    result: Replay, moments: Sequence[Moment], leads: Sequence[TurningPoint]
) -> Iterator[TurningPoint]:
    """Catch a winner who trailed within the last turn, which the turns' ends do not show."""
    if len(result.winners) != 1 or result.header.score_sheet:
        return
    seats, (winner,) = result.names, result.winners
    index = _ahead_since(moments, seats.index(winner), moments[-1].turn, alone=False)
    if index and all(lead.seq < moments[index].seq for lead in leads):
        before, after = moments[index - 1 : index + 1]
        if after.turn >= result.turns:
            yield TurningPoint("regained", winner, before, after, seats[before.rank.index(1)])


def _ahead_since(moments: Sequence[Moment], seat: int, turn: int, *, alone: bool) -> int:
    """Return the index of the moment from which the seat is ahead up to this turn's end."""

    def is_ahead(moment: Moment) -> bool:
        return moment.rank[seat] == 1 and (not alone or moment.rank.count(1) == 1)

    index = bisect_right(moments, turn, key=attrgetter("turn")) - 1
    while index > 0 and is_ahead(moments[index - 1]):
        index -= 1
    return index


def _leap(result: Replay, moments: Sequence[Moment]) -> Iterator[TurningPoint]:
    if result.header.score_sheet:  # its lines are whole turns, not moves
        return
    leaps = (
        (after.score[seat] - before.score[seat], name, before, after)
        for before, after in pairwise(moments)
        for seat, name in enumerate(result.names)
    )
    best = max(leaps, key=lambda leap: leap[0], default=None)
    if best and best[0] > 0:
        yield TurningPoint("leap", *best[1:])


def _track_end(result: Replay, moments: Sequence[Moment]) -> Iterator[TurningPoint]:
    for before, after in pairwise(moments):
        if result.rules.ends_at(max(after.prestige)) and not result.rules.ends_at(
            max(before.prestige)
        ):
            name = result.names[after.prestige.index(max(after.prestige))]
            yield TurningPoint("track_end", name, before, after)
            return
