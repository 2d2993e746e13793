"""A game's events by type, so that each table need not walk through all of them."""

from collections import defaultdict
from functools import lru_cache
from itertools import count
from typing import Any, TypeVar

from engine.events import Event
from engine.replay import Replay

E = TypeVar("E", bound=Event)


def events_of(result: Replay, kind: type[E]) -> list[tuple[int, int, E]]:
    """Return the applied events of one type, each after its seq and its turn."""
    return _by_type(result).get(kind, [])


@lru_cache(maxsize=1)  # the tables of one game ask in turn
def _by_type(result: Replay) -> dict[type, list[Any]]:
    found = defaultdict(list)
    for placed in zip(count(1), result.event_turns, result.events):
        found[type(placed[2])].append(placed)
    return found
