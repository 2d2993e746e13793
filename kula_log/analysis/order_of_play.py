"""Each delivery's round, and the order of play in its turn, as far as the log shows them.

The order is bid for at the table and no line states it, so it is read off who moved when.
"""

from collections import Counter
from functools import lru_cache

from msgspec import Struct

from engine.events import Deliver, Explore, Pass
from engine.replay import Replay

_Move = tuple[str, bool]  # a player, and whether they delivered or only passed


class Slot(Struct, frozen=True, gc=False):
    """A delivery's round, and the place of everyone who delivered or passed in its turn."""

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
        if turn in result.missed_turns:
            found.update(dict.fromkeys(seqs, _UNKNOWN))
        else:
            read = _read_turn(tuple(moves), result.rules.deliveries_per_turn)
            found.update(zip(seqs, read, strict=True))
        start = stop
    return found


@lru_cache(maxsize=1024)  # most turns are everyone in one order, round after round
def _read_turn(moves: tuple[_Move, ...], allowed: int) -> list[Slot]:
    to_come = Counter(name for name, delivers in moves if delivers)
    reached: dict[str, int] = {}
    order: list[str] = []
    rounds: list[int] = []
    now, before = 1, ""
    for name, delivers in moves:
        to_come[name] -= delivers
        own, latest = reached.get(name, 0) + 1, allowed - to_come[name]
        if not delivers and own > latest:  # a pass on something else, such as a return
            continue
        # A player who let a round go by unnoted is in the round that the others have reached.
        reached[name] = own = max(own, min(now, latest))
        if name not in order:
            order.insert(order.index(before) + 1 if own > 1 and before else len(order), name)
        if delivers:
            rounds.append(own)
        now, before = max(now, own), name
    places = {name: place for place, name in enumerate(order, 1)}
    return [Slot(each, places) for each in rounds]
