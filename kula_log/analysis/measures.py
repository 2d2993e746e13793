"""The measures of one game. Sweeps, the archive and the post-mortem all take them from here.

They are sampled at turn ends, so that a gift and its return are not two lead changes.
"""

from collections.abc import Callable, Sequence
from operator import attrgetter, ne
from typing import Literal, get_args

from msgspec import Struct

from engine.journal import of_events
from engine.replay import Replay
from kula_log.analysis.standings import TurnStanding, standings_by_turn

# What "ahead" means. The score is the projected one: the result if the game ended there.
Basis = Literal["score", "prestige", "vp"]
Sample = Sequence[TurnStanding]
_VALUE: dict[Basis, Callable[[TurnStanding], int]] = {
    basis: attrgetter(basis) for basis in get_args(Basis)
}


class Race(Struct, frozen=True):
    """How the lead went. What needs a winner is None until the game is finished."""

    lead_changes: int
    comeback: int | None = None  # the winner's largest deficit
    lock_in_turn: int | None = None  # from which the winner is never behind
    lock_in: float | None = None  # that turn over the number of turns
    margin: float | None = None  # first less second, over first
    halfway_leader: str | None = None  # None if the lead was shared
    runaway: float | None = None  # the halfway leader's share of the win


class Pace(Struct, frozen=True):
    """How prestige and kula came."""

    top_prestige: int
    overshoot: int | None  # past the track's end, if that is what finished the game
    last_turn_share: float | None
    gifts: int
    returns: int
    first_gift_turn: int | None


def race(result: Replay, basis: Basis = "score") -> Race:
    samples = turn_ends(result)
    ahead = [leaders(sample, basis) for sample in samples]
    # A tie keeps the last leader, and the first leader is no change.
    sole = [names[0] for names in ahead if len(names) == 1]
    lead_changes = sum(map(ne, sole, sole[1:]))
    winners = set(result.winners)
    if not winners or not samples:
        return Race(lead_changes)

    lock_in_turn, comeback = None, 0
    for sample, names in zip(samples, ahead, strict=True):
        if winners.isdisjoint(names):
            lock_in_turn, comeback = None, max(comeback, _deficit(sample, basis, winners))
        elif lock_in_turn is None:
            lock_in_turn = sample[0].turn
    halfway = max(result.turns // 2, 1) - samples[0][0].turn
    leader = ahead[halfway][0] if halfway >= 0 and len(ahead[halfway]) == 1 else None
    return Race(
        lead_changes,
        comeback=comeback,
        lock_in_turn=lock_in_turn,
        lock_in=lock_in_turn / samples[-1][0].turn if lock_in_turn else None,
        margin=_margin(samples[-1], basis),
        halfway_leader=leader,
        runaway=None if leader is None else (leader in winners) / len(winners),
    )


def pace(result: Replay) -> Pace:
    handovers, finished = result.gifts, result.status == "finished"
    returns = len([gift for gift in handovers if gift.answers])
    top = max((player.prestige for player in result.players), default=0)
    total = sum(player.prestige for player in result.players)
    last_turn = of_events(
        result.ledger, result.end_of_turn(result.turns - 1) + 1, len(result.events)
    )
    late = sum(row.amount for row in last_turn if row.track == "prestige" and row.reason != "has")
    by_track = finished and result.ended_by_track
    return Pace(
        top_prestige=top,
        overshoot=top - (result.rules.track_end or 0) if by_track else None,
        last_turn_share=late / total if finished and total > 0 else None,
        gifts=len(handovers) - returns,
        returns=returns,
        first_gift_turn=handovers[0].turn if handovers else None,
    )


def turn_ends(result: Replay) -> list[Sample]:
    """Return the standings after each turn of play, without the opening."""
    return [sample for sample in standings_by_turn(result) if sample[0].turn > 0]


def leaders(sample: Sample, basis: Basis = "score") -> list[str]:
    if basis == "score":
        return [standing.player for standing in sample if standing.rank == 1]
    value = _VALUE[basis]
    best = max(map(value, sample))
    return [standing.player for standing in sample if value(standing) == best]


def _contenders(sample: Sample, basis: Basis) -> list[int]:
    """Return the values of those who could win."""
    if basis == "score":
        return [standing.score for standing in sample if not standing.eliminated]
    return list(map(_VALUE[basis], sample))


def _deficit(sample: Sample, basis: Basis, winners: set[str]) -> int:
    own = max([_VALUE[basis](standing) for standing in sample if standing.player in winners])
    return max(_contenders(sample, basis)) - own


def _margin(sample: Sample, basis: Basis) -> float | None:
    first, *others = sorted(_contenders(sample, basis), reverse=True)
    return (first - others[0]) / first if others and first > 0 else None
