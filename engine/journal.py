"""What the engine writes down as it applies events. Everything else is derived from this."""

from bisect import bisect_left, bisect_right
from operator import attrgetter
from typing import Annotated, Final, Literal, TypeVar

from msgspec import Struct, field

from engine.events import Kind, Size, Track
from engine.limits import Count
from engine.problems import Problem
from engine.settings import about, settings_of

PAYMENTS = frozenset({"buy", "enhance"})  # the ledger's reasons for what is paid for kula
Unsure = frozenset[tuple[int, Track]]  # the seat and track of each total that is not known
Step = Literal[
    "start", "bought", "supplied", "enhanced", "given", "returned", "staled", "rotted", "discarded"
]


class Item(Struct, frozen=True, gc=False):
    """A kula item at one moment. `number` stays with it from purchase to discard."""

    number: int
    kind: Kind
    size: Size
    stale: bool = False

    def __str__(self) -> str:
        return f"{'stale' if self.stale else 'fresh'} {self.size} {self.kind}"


class LedgerRow(Struct, frozen=True, gc=False):
    """One change to one track. A total is the sum of these and nothing else."""

    seq: int
    turn: int
    player: str
    track: Track
    amount: int
    reason: str
    why: str | None = None
    counterparty: str | None = None


class Handover(Struct, frozen=True, gc=False):
    """A gift or a return. `delivery` and `answers` are the `seq` of what it follows from."""

    seq: int
    turn: int
    delivery: int
    giver: str
    recipient: str
    island: str
    item: Item
    bought: bool
    enhanced: bool
    to_kahuna: bool
    answers: int | None = None

    def purchase(self) -> "ItemStep":
        """Return the first step of an item that was bought for this."""
        return ItemStep(self.seq, self.turn, "bought", self.giver, self.item)


class ItemStep(Struct, frozen=True, gc=False):
    """One step of an item's journey, with the item and its holder after the step."""

    seq: int
    turn: int
    step: Step
    holder: str
    item: Item


class Journal(Struct):
    """The records of a game so far, each list in the order of events."""

    ledger: list[LedgerRow] = []
    gifts: list[Handover] = []
    steps: list[ItemStep] = []  # those that `gifts` does not show
    # A seq and a player, with their proas, explorers, kahuna and routes after a change to any.
    pieces: list[tuple[int, str, int, int, int, int]] = []
    warnings: list[Problem] = []
    hints: list[Problem] = []
    gaps: list[int] = []  # the seq of each gap, and of each event with an unknown amount
    unsure: list[tuple[int, Unsure]] = []  # after each event that changes it, with the event's seq
    endings: list[tuple[int, str]] = []  # the seq at which a clause brings on the end, and why
    turn_starts: list[int] = []  # the first seq of each turn after the log's first

    def journeys(self) -> list[ItemStep]:
        """Return every step of every item, in order."""
        steps = self.steps.copy()
        for gift in self.gifts:
            if gift.bought:
                steps.append(gift.purchase())
            step: Step = "given" if gift.answers is None else "returned"
            steps.append(ItemStep(gift.seq, gift.turn, step, gift.recipient, gift.item))
        return sorted(steps, key=_SEQ)


_SEQ = attrgetter("seq")
Record = TypeVar("Record", LedgerRow, Handover, ItemStep)


def of_events(records: list[Record], first: int, last: int | None = None) -> list[Record]:
    """Return what one event, or each from `first` to `last`, wrote in one of a journal's lists."""
    start = bisect_left(records, first, key=_SEQ)
    return records[start : bisect_right(records, first if last is None else last, start, key=_SEQ)]


class Points(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What each clause pays. Its description is also its name in narration and charts."""

    gift: Annotated[Count, about("giving a gift", "note")] = 1
    gift_large: Annotated[Count, about("giving a large item", "note")] = 1
    gift_bought: Annotated[Count, about("giving a newly bought item", "note")] = 1
    gift_kahuna: Annotated[Count, about("giving to a kahuna", "note")] = 1
    return_: Annotated[Count, about("returning a gift", "note")] = field(default=1, name="return")
    return_higher: Annotated[Count, about("returning a more valuable item", "note")] = 1
    return_bought: Annotated[Count, about("returning a newly bought item", "note")] = 1
    return_kahuna: Annotated[Count, about("returning to a kahuna", "note")] = 1
    answered: Annotated[Count, about("having a gift answered", "note")] = 1
    answered_large: Annotated[Count, about("being answered with a large item", "note")] = 1
    held: Annotated[Count, about("kula already held", "note")] = 1


# The clauses of the designer's note. A rule set may switch any of them off.
NOTE_CLAUSES: Final = {name: each.description for name, each in settings_of(Points).items()} | {
    "gift_value": "half the gift's value",
    "gift_value_kahuna": "the rest of the gift's value, by kahuna",
    "return_value": "half the return's value",
    "return_value_kahuna": "the rest of the return's value, by kahuna",
}
REASONS: Final = NOTE_CLAUSES | {
    "buy": "buying kula",
    "enhance": "enhancing kula",
    "start": "the start",
    "explore": "exploring",
    "deliver": "delivering",
    "build": "building",
    "rot": "the turn's end",
    "adjust": "an adjustment",
    "discard": "discarding kula",
    "has": "not recorded",
}
