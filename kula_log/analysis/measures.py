"""The measures of one game. Sweeps, the archive and the post-mortem all take them from here.

They are sampled at turn ends, so that a gift and its return are not two lead changes. A measure
is None if it would rest on play that the log missed, or take a restated total for a move.
"""

from itertools import pairwise
from typing import Final

from msgspec import Struct

from engine.events import Has
from engine.journal import Handover, of_events
from engine.replay import Replay
from kula_log.analysis.score_history import Basis, Moment, by_event, by_turn, is_move

SKEWED: Final = ("comeback", "lock_in")  # most games are near one end, and a few far from it


class Race(Struct, frozen=True):
    """How the lead went. What needs a winner is None until the game is finished."""

    lead_changes: int | None
    comeback: int | None = None  # the winner's largest deficit
    lock_in_turn: int | None = None  # from which the winner is never behind
    lock_in: float | None = None  # that turn over the number of turns
    margin: float | None = None  # first less second, over first
    halfway_leader: str | None = None  # None if the lead was shared
    runaway: float | None = None  # the halfway leader's share of the win


class Pace(Struct, frozen=True):
    """How prestige and kula came."""

    top_prestige: int | None
    overshoot: int | None  # past the track's end, if that is what finished the game
    last_turn_share: float | None
    gifts: int | None
    returns: int | None
    first_gift_turn: int | None


def race(result: Replay, basis: Basis = "score") -> Race:
    ends, unclear = turn_ends(result), unclear_turns(result, basis)
    ahead = {end.turn: end.leaders(basis) for end in ends}
    # A tie keeps the last leader, and the first leader is no change.
    sole = [seats[0] for seats in ahead.values() if len(seats) == 1]
    lead_changes = None if unclear else sum(one != other for one, other in pairwise(sole))
    known, turns = result.known, result.turns
    # A lead in our scores says nothing of a winner whom the table scored otherwise.
    winners = set() if known.is_contradicted else winning_seats(result)
    if not winners or not ends:
        return Race(lead_changes)

    last = by_event(result)[-1] if known.turns is None else ends[-1]
    margin = _margin(last, basis) if last.is_known(basis) else None
    if turns is None:
        return Race(None, margin=margin)
    behind = [end for end in ends if winners.isdisjoint(ahead[end.turn])]
    comeback = max((deficit(end, winners, basis) for end in behind), default=0)
    lock_in_turn = behind[-1].turn + 1 if behind else ends[0].turn
    is_clear = all(turn < lock_in_turn for turn in unclear)
    is_clear = is_clear and (not behind or behind[-1].is_known(basis))
    locks_in = is_clear and lock_in_turn <= ends[-1].turn
    halfway = max(turns // 2, 1)
    leaders = [] if halfway in unclear else ahead.get(halfway, [])
    return Race(
        lead_changes,
        comeback=None if unclear else comeback,
        lock_in_turn=lock_in_turn if locks_in else None,
        lock_in=lock_in_turn / ends[-1].turn if locks_in else None,
        margin=margin,
        halfway_leader=result.names[leaders[0]] if len(leaders) == 1 else None,
        runaway=(leaders[0] in winners) / len(winners) if len(leaders) == 1 else None,
    )


def pace(result: Replay) -> Pace:
    top = max((player.prestige for player in result.players), default=0)
    is_known = result.known.knows("prestige")
    by_track = result.status == "finished" and result.ended_by_track
    past = max(result.known.prestige_reached, default=0) - (result.rules.track_end or 0)
    returns = len([gift for gift in result.gifts if gift.answers])
    has_every_gift = result.known.has_every_move
    first = first_gift(result)
    return Pace(
        top_prestige=top if is_known else None,
        overshoot=past if by_track and is_known else None,
        last_turn_share=_last_turn_share(result) if is_known else None,
        gifts=len(result.gifts) - returns if has_every_gift else None,
        returns=returns if has_every_gift else None,
        first_gift_turn=first.turn if first else None,
    )


def turn_ends(result: Replay) -> list[Moment]:
    """Return the end of each turn of play, without the opening."""
    return [end for end in by_turn(result) if end.turn > 0]


def unclear_turns(result: Replay, basis: Basis = "score") -> set[int]:
    """Return the turns in which the log cannot follow the lead.

    They were missed, or end on totals that are not known, or a correction changed their leader.
    """
    turns = result.known.missed_turns | {
        end.turn for end in by_turn(result) if not end.is_known(basis)
    }
    if Has in map(type, result.events):
        for before, after in pairwise(by_event(result)):
            if not is_move(result, after) and before.leaders(basis) != after.leaders(basis):
                turns.add(after.turn)
    return turns - {0}


def winning_seats(result: Replay) -> set[int]:
    return {seat for seat, player in enumerate(result.players) if player.won}


def first_gift(result: Replay) -> Handover | None:
    """Return the log's first gift, unless an earlier one may have been missed in a gap."""
    if not result.gifts:
        return None
    first = result.gifts[0]
    return None if any(seq < first.seq for seq in result.known.breaks) else first


def deficit(moment: Moment, seats: set[int], basis: Basis = "score") -> int:
    """Return how far the best of these seats is behind the best of those who could win."""
    values = moment.values(basis)
    return max(0, max(_contenders(moment, basis)) - max(values[seat] for seat in seats))


def _last_turn_share(result: Replay) -> float | None:
    known, turns, total = result.known, result.turns, sum(each.prestige for each in result.players)
    if result.status != "finished" or turns is None or total <= 0:
        return None
    before = result.end_of_turn(turns - 1)
    if any(turn >= turns for turn in known.missed_turns):
        return None
    if any(seq > before for seq in known.unknown_amounts):
        return None
    if not known.has_moves and not all(end.is_known("prestige") for end in by_turn(result)[-2:]):
        return None
    rows = of_events(result.ledger, before + 1, len(result.events))
    return sum(r.amount for r in rows if r.track == "prestige" and r.reason != "has") / total


def _contenders(moment: Moment, basis: Basis) -> list[int]:
    """Return the values of those who could win."""
    if basis == "score":
        return [place.score for place in moment.places if not place.eliminated]
    return list(moment.values(basis))


def _margin(moment: Moment, basis: Basis) -> float | None:
    first, *others = sorted(_contenders(moment, basis), reverse=True)
    return (first - others[0]) / first if others and first > 0 else None
