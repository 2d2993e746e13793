"""The clauses of the designer's note. This reads line by line against it."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from engine.events import Kind, Size
from engine.journal import Item
from engine.rules import Rules
from engine.state import Player

# A track, an amount, and the reason that the ledger gives.
Award = tuple[Literal["prestige", "vp"], int, str]


class Terms(Struct, frozen=True, gc=False):
    """All that a clause may ask about a gift or a return."""

    kind: Kind
    size: Size
    stale: bool
    bought: bool
    enhanced: bool
    to_kahuna: bool
    held: int  # the items that count as already held by the recipient
    answers: tuple[Kind, Size] | None  # the gift, if this is a return


def for_giving(rules: Rules, gift: Terms) -> Iterator[Award]:
    """Yield what the mover earns by a gift."""
    yield "prestige", rules.points.gift, "gift"
    if gift.size == "large":
        yield "prestige", rules.points.gift_large, "gift_large"
    if _counts_as_bought(rules, gift):
        yield "prestige", rules.points.gift_bought, "gift_bought"
    if gift.to_kahuna:
        yield "prestige", rules.points.gift_kahuna, "gift_kahuna"


def for_receiving(rules: Rules, gift: Terms) -> Iterator[Award]:
    """Yield what the recipient of a gift earns."""
    value = rules.value(gift.kind, gift.size)
    yield "vp", value // 2, "gift_value"
    if gift.to_kahuna:
        yield "vp", value - value // 2, "gift_value_kahuna"
    yield "vp", gift.held * rules.points.held, "held"


def for_returning(rules: Rules, answer: Terms) -> Iterator[Award]:
    """Yield what the recipient of a gift earns by answering it."""
    assert answer.answers is not None
    yield "prestige", rules.points.return_, "return"
    if rules.value(answer.kind, answer.size) > rules.value(*answer.answers):
        yield "prestige", rules.points.return_higher, "return_higher"
    if _counts_as_bought(rules, answer):
        yield "prestige", rules.points.return_bought, "return_bought"
    if answer.to_kahuna:
        yield "prestige", rules.points.return_kahuna, "return_kahuna"


def for_being_answered(rules: Rules, answer: Terms) -> Iterator[Award]:
    """Yield what the mover earns from a return."""
    value = rules.value(answer.kind, answer.size)
    yield "prestige", rules.points.answered, "answered"
    if answer.size == "large":
        yield "prestige", rules.points.answered_large, "answered_large"
    yield "vp", value // 2, "return_value"
    if answer.to_kahuna:
        yield "vp", value - value // 2, "return_value_kahuna"
    if rules.held_bonus_on_return:
        yield "vp", answer.held * rules.points.held, "held"


def terms_of(
    rules: Rules,
    item: Item,
    recipient: Player,
    island: str,
    bought: bool = False,
    enhanced: bool = False,
    answers: Item | None = None,
) -> Terms:
    """Return the terms of handing over an item. The referee and the bots both get them here."""
    hand = recipient.hand
    held = hand.size if rules.stale_counts_as_held else hand.size - hand.count_stale()
    gift = (answers.kind, answers.size) if answers else None
    to_kahuna = island in recipient.kahuna
    return Terms(item.kind, item.size, item.stale, bought, enhanced, to_kahuna, held, gift)


def _counts_as_bought(rules: Rules, gift: Terms) -> bool:
    return gift.bought or (gift.enhanced and rules.enhanced_is_bought)
