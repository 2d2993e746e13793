"""Where win chances moved most."""

from collections import Counter
from collections.abc import Iterator
from typing import Final

from msgspec import Struct

from engine.events import Adjust, Build, Deliver, End, Explore, Gap, Has, Rot
from engine.journal import of_events
from engine.replay import Replay
from kula_log.analysis.review.choices import is_known
from kula_log.analysis.review.decisions import NOISE
from kula_log.analysis.review.result import Review

_ENDS_A_DELIVERY: Final = Deliver | Explore | Build | Adjust | Rot | End | Gap | Has


class Swing(Struct, frozen=True):
    """The events from `first` to `last` added most to this player's chance: `gain`."""

    first: int
    last: int
    turn: int
    player: str
    gain: float
    points: dict[str, tuple[int, int]]  # the prestige and the VP that they brought each player


def swings(review: Review) -> list[Swing]:
    """Return the deliveries, or a score sheet's turns, that moved the chances, largest first.

    An early swing counts for less, since the chances know so little then. One is left out if
    a rival got more out of it, since only the model's expectations could then explain it.
    """
    found, known = [], review.result.known
    for first, last in _spans(review.result):
        before, after = review.chances[first - 1], review.chances[last]
        if not (before and after and all(map(known.has_points_after, (first - 1, last)))):
            continue
        gain, name = max((after[name] - before[name], name) for name in after)
        # A jump to a winner whom only the log's word gives is no work of these events.
        if gain > NOISE and not (known.is_contradicted and after[name] == 1):
            points = _points(review.result, first, last)
            if not any(_is_more(theirs, points[name]) for theirs in points.values()):
                found.append(Swing(first, last, review.result.turn_of(first), name, gain, points))
    last_turn = review.result.last_turn_seen
    return sorted(found, key=lambda swing: -swing.gain / (2 + max(last_turn - swing.turn, 0)))


def _points(result: Replay, first: int, last: int) -> dict[str, tuple[int, int]]:
    gained = Counter[tuple[str, str]]()
    for row in of_events(result.ledger, first, last):
        gained[row.player, row.track] += row.amount
    return {name: (gained[name, "prestige"], gained[name, "vp"]) for name in result.names}


def _is_more(points: tuple[int, int], than: tuple[int, int]) -> bool:
    return points != than and points[0] >= than[0] and points[1] >= than[1]


def _spans(result: Replay) -> Iterator[tuple[int, int]]:
    """Yield the first and last seq of each, unless a gap or a restated total is part of it."""
    sheet, first = not result.known.has_moves, None
    for seq, (event, state) in enumerate(result.steps(), 1):
        if not is_known(result, state) or seq in result.gaps or (sheet and isinstance(event, Has)):
            first = None
        elif sheet:
            if first and isinstance(event, Rot):
                yield first, seq
            if isinstance(event, Rot) or seq == 1:
                first = seq + isinstance(event, Rot)
        elif isinstance(event, _ENDS_A_DELIVERY):
            if first:
                yield first, seq - 1
            first = seq if isinstance(event, Deliver) else None
