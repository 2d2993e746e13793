"""Each delivery's round, and the order of play in its turn, as far as the log shows them.

The order is bid for at the table and no line states it, so it is read off who moved when.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

from engine.events import Deliver, Explore, Pass
from engine.replay import Replay

_Move = tuple[str, bool]  # a player, and whether they delivered or only passed


class Slot(Struct, frozen=True, gc=False):
    """A delivery's round, and everyone's place in that round. Either may be unknown."""

    round: int | None
    places: dict[str, int]


_UNKNOWN = Slot(None, {})


@lru_cache(maxsize=1)  # the tables of one game ask in turn
def slots(result: Replay) -> dict[int, Slot]:
    """Return each delivery's slot, by its seq. A turn that a gap broke into has none known."""
    found: dict[int, Slot] = {}
    events, start = result.events, 0
    for turn in range(result.turn_of(0), result.turn_of(len(events)) + 1):
        stop = result.end_of_turn(turn)
        seqs: list[int] = []
        moves: list[_Move] = []
        for seq, event in enumerate(events[start:stop], start + 1):
            if type(event) is Deliver:
                seqs.append(seq)
                moves.append((event.player, True))
            elif type(event) is Pass:
                moves.append((event.player, False))
            elif type(event) is Explore and not seqs:
                moves.clear()  # those were passes on exploring
        if turn in result.known.missed_turns:
            found.update(dict.fromkeys(seqs, _UNKNOWN))
        else:
            read = _read_turn(tuple(moves), result.rules.deliveries_per_turn, len(result.names))
            found.update(zip(seqs, read, strict=True))
        start = stop
    return found


@lru_cache(maxsize=1024)  # most turns are everyone in one order, round after round
def _read_turn(moves: tuple[_Move, ...], allowed: int, players: int) -> list[Slot]:
    """A move that nobody noted could stand anywhere, so its round has no known places."""
    earliest = _earliest_rounds(moves, allowed)
    counted = [move for move, own in zip(moves, earliest, strict=True) if own]
    rounds = [own for own in earliest if own]
    last = max(rounds, default=0)
    latest = [last + 1 - own for own in _earliest_rounds(counted[::-1], last)][::-1]
    sure = [own if own == other else None for own, other in zip(rounds, latest, strict=True)]
    places: dict[int | None, dict[str, int]] = defaultdict(dict)
    for (name, _), own in zip(counted, sure, strict=True):
        places[own][name] = len(places[own]) + 1
    return [
        Slot(own, places[own] if own and len(places[own]) == players else {})
        for (_, delivers), own in zip(counted, sure, strict=True)
        if delivers
    ]


def _earliest_rounds(moves: Sequence[_Move], allowed: int) -> list[int]:
    """Return the first round that each move can be in, or 0 for a pass on something else."""
    to_come = Counter(name for name, delivers in moves if delivers)
    reached: dict[str, int] = {}
    rounds, now = [], 1
    for name, delivers in moves:
        to_come[name] -= delivers
        own, latest = reached.get(name, 0) + 1, allowed - to_come[name]
        if delivers or own <= latest:
            # A player who let a round go by unnoted is in the round that the others have reached.
            reached[name] = own = max(own, min(now, latest))
            now = max(now, own)
        else:
            own = 0
        rounds.append(own)
    return rounds
