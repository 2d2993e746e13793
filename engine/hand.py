"""The kula items that one player holds."""

from collections import deque
from collections.abc import Iterator

from engine.events import Kind, Size
from engine.journal import Item

Look = tuple[Kind, Size, bool]  # all that tells items apart at the table: kind, size and staleness


class Hand:
    """Items in piles of like ones, so that a gift takes no longer from a large hand."""

    __slots__ = ("_piles", "_received", "size")

    def __init__(self) -> None:
        self.size = 0
        self._received = 0
        self._piles: dict[Look, deque[tuple[int, Item]]] = {}  # each with its place in the order

    def __iter__(self) -> Iterator[Item]:
        """Yield the items, longest held first."""
        return (item for _, item in sorted(held for pile in self._piles.values() for held in pile))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Hand) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"Hand({list(self)})"

    def copy(self) -> "Hand":
        twin = Hand()
        twin.size, twin._received = self.size, self._received
        twin._piles = {look: pile.copy() for look, pile in self._piles.items()}
        return twin

    def add(self, item: Item) -> None:
        look = item.kind, item.size, item.stale
        if look not in self._piles:
            self._piles[look] = deque()
        self._piles[look].append((self._received, item))
        self._received += 1
        self.size += 1

    def remove(self, item: Item) -> None:
        """Take out an item. It is nearly always the longest held of its like, or the newest."""
        look = item.kind, item.size, item.stale
        pile = self._piles[look]
        if pile[0][1] is item:
            pile.popleft()
        else:
            del pile[-next(n for n, held in enumerate(reversed(pile), 1) if held[1] is item)]
        if not pile:
            del self._piles[look]
        self.size -= 1

    def longest_held(self, kind: Kind, size: Size, stale: bool) -> Item | None:
        pile = self._piles.get((kind, size, stale))
        return pile[0][1] if pile else None

    def one_of_each(self) -> list[Item]:
        """Return the longest held of each pile, in the order in which they came."""
        return [item for _, item in sorted(pile[0] for pile in self._piles.values())]

    def count_stale(self) -> int:
        return sum(len(pile) for (_, _, stale), pile in self._piles.items() if stale)
