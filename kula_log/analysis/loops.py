"""Cycles of moves that gain: they end with more of some track, and no less of any.

Players can take turns at each side of an exchange, so a cycle's gains are the whole table's.
Passing a held item on is left out: it is free under any rules, and only until the item rots.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import lcm
from typing import Final, TypeVar

from msgspec import Struct

from engine.events import (
    KINDS,
    SIZES,
    Adjust,
    Change,
    Deliver,
    Discard,
    Enhance,
    Event,
    Gift,
    Kula,
    Reciprocate,
)
from engine.game import Game
from engine.header import Header, Holdings, Position
from engine.replay import replay
from engine.rule_changes import model_of
from engine.rules import Rules
from kula_log.formats.notation.writer import Writer

_GAINS: Final = ("prestige", "vp", "resources")  # fish and shells pay for the same things
_PLAYERS: Final = ("Ana", "Ben", "Cy", "Di", "Eve")
_PLAIN, _SACRED = "Tonga", "Samoa"  # everyone has a kahuna at the second, if there are any
# A clause may hold only late, for a leader or a trailer, with items in hand, or at a larger table.
_TURNS, _HELD, _SEATS = (1, 9), (0, 3), (3, 4, 5)
_POINTS: Final = ((0, 0, 0), (60, 20, 40), (20, 60, 40))  # on each track; others have the third's
_MOST_TOLD: Final = 3

T = TypeVar("T")
Moves = Sequence[Event]


class Loop(Struct, frozen=True):
    """`lines` are in the notation. `gains` has what the players together gain each time round."""

    lines: list[str]
    gains: dict[str, int]


def find_loops(rules: Rules) -> list[Loop]:
    """Return the shortest loops. A cash-in counts only at a rate that the rule set states."""
    return _loops(rules.logged(), float(str(model_of(rules).get("cash_in_rate", 0))))


@lru_cache(maxsize=64)
def _loops(rules: Rules, cash_in_rate: float) -> list[Loop]:
    for header in _tables(rules):
        tried = ((moves, _gains(header, moves)) for moves in _exchanges(rules, cash_in_rate))
        legal: dict[tuple[int, ...], Moves] = {}
        for moves, gains in tried:
            if gains:
                legal.setdefault(tuple(gains), moves)
        cycles = sorted((moves for gains, moves in legal.items() if _is_gain(gains)), key=len)
        loops = list(_confirmed(header, cycles or _combined(legal)))
        if loops:
            return [loop for loop in loops if len(loop.lines) == len(loops[0].lines)][:_MOST_TOLD]
    return []


def _tables(rules: Rules) -> Iterator[Header]:
    """Yield positions that differ in whatever the rule set's own clauses ask about."""
    asked = " ".join(fact for clause in rules.clauses.values() for fact in clause.facts)

    def tried(values: Sequence[T], *facts: str) -> Sequence[T]:
        return values if any(fact in asked for fact in facts) else values[:1]

    kahuna = (_SACRED,) if rules.kahuna_limit else ()
    for seats, held, points, turn in product(
        tried(_SEATS, "players"),
        tried(_HELD, "held", "items"),
        tried(_POINTS, "prestige", "vp", "rank", "lead"),
        tried(_TURNS, "turn"),
    ):
        holdings = {
            name: Holdings(
                prestige=points[min(seat, 2)],
                vp=points[min(seat, 2)],
                kula=(Kula("shell", "large", True),) * held,
                routes=((name, _PLAIN), (name, _SACRED)),
                kahuna=kahuna,
            )
            for seat, name in enumerate(_PLAYERS[:seats])
        }
        yield Header(players=_PLAYERS[:seats], rules=rules, position=Position(turn, holdings))


def _exchanges(rules: Rules, cash_in_rate: float) -> Iterator[Moves]:
    """Yield the short runs of moves that need no item to begin with, the plainest first."""
    ana, ben, cy, *_ = _PLAYERS
    firsts = [
        (Deliver(ana, (island,)), Gift(ana, ben, kind, size, "bought"))
        for island, size, kind in product((_PLAIN, _SACRED), SIZES, KINDS)
    ]
    yield from firsts
    for deliver, gift in firsts:
        kind, other = gift.kind, KINDS[gift.kind == "fish"]
        yield deliver, gift, Discard(ben, kind, gift.size, "fresh")
        yield deliver, gift, Gift(ana, cy, kind, gift.size, "bought")
        yield from ((deliver, gift, Reciprocate(ben, other, size, "bought")) for size in SIZES)
        if gift.size == "small":
            onward = Deliver(ben, deliver.path), Enhance(ben, kind), Gift(ben, cy, kind, "large")
            yield deliver, gift, *onward
    if cash_in_rate:
        rate = Fraction(cash_in_rate).limit_denominator(10)
        yield (Adjust((Change(ana, vp=-rate.denominator, fish=rate.numerator, why="cash-in"),)),)


def _gains(header: Header, moves: Moves) -> list[int] | None:
    """Return what legal moves bring. A delivery's own pay is left out, since it comes anyway."""
    result, gains = replay(Game(header, list(moves))), Counter[str]()
    for row in result.ledger:
        if row.seq and not isinstance(moves[row.seq - 1], Deliver):
            gains[row.track if row.track in _GAINS else "resources"] += row.amount
    return None if result.errors else [gains[track] for track in _GAINS]


def _is_gain(gains: Sequence[int] | None) -> bool:
    return gains is not None and min(gains) >= 0 and any(gains)


def _combined(legal: dict[tuple[int, ...], Moves]) -> list[Moves]:
    """Find a mix of exchanges in which each makes up for what another costs."""
    if not any(gains[-1] >= 0 and any(gains) for gains in legal):
        return []
    from scipy.optimize import linprog  # slow to import, and seldom needed

    losses = [[-gains[track] for gains in legal] for track in range(len(_GAINS))]
    found = linprog([-sum(gains) for gains in legal], [*losses, [1] * len(legal)], [0, 0, 0, 1])
    if not found.success or found.fun > -1e-9:
        return []
    shares = [Fraction(share).limit_denominator(200) for share in found.x]
    whole = lcm(*(share.denominator for share in shares))
    times = (min(int(share * whole), 200) for share in shares)
    return [
        [event for moves, n in zip(legal.values(), times, strict=True) for event in [*moves] * n]
    ]


def _confirmed(header: Header, cycles: Sequence[Moves]) -> Iterator[Loop]:
    """Keep the cycles that the engine pays for again when they are repeated."""
    for moves in cycles:
        once, twice = _gains(header, moves), _gains(header, [*moves, *moves])
        if (
            once
            and twice
            and _is_gain(once)
            and _is_gain([b - a for a, b in zip(once, twice, strict=True)])
        ):
            gains = {track: gain for track, gain in zip(_GAINS, once, strict=True) if gain}
            yield Loop(list(map(Writer(header).line, moves)), gains)
