"""The only place where kula points come from. It reads clause by clause against the rules."""

from collections.abc import Iterator

from engine.journal import Award, Handover, Item
from engine.rules import Rules


def for_giving(rules: Rules, gift: Handover) -> Iterator[Award]:
    """Yield what the mover earns by a gift."""
    yield "prestige", rules.points.gift, "gift"
    if gift.item.size == "large":
        yield "prestige", rules.points.gift_large, "gift_large"
    if _counts_as_bought(rules, gift):
        yield "prestige", rules.points.gift_bought, "gift_bought"
    if gift.to_kahuna:
        yield "prestige", rules.points.gift_kahuna, "gift_kahuna"


def for_receiving(rules: Rules, gift: Handover, held: tuple[Item, ...]) -> Iterator[Award]:
    """Yield what the recipient of a gift earns. `held` is their hand before it."""
    value = rules.value(gift.item.kind, gift.item.size)
    yield "vp", value // 2, "gift_value"
    if gift.to_kahuna:
        yield "vp", value - value // 2, "gift_value_kahuna"
    yield "vp", _held_bonus(rules, held), "held"


def for_returning(rules: Rules, answer: Handover, gift: Handover) -> Iterator[Award]:
    """Yield what the recipient of `gift` earns by answering it."""
    returned, received = answer.item, gift.item
    yield "prestige", rules.points.return_, "return"
    if rules.value(returned.kind, returned.size) > rules.value(received.kind, received.size):
        yield "prestige", rules.points.return_higher, "return_higher"
    if _counts_as_bought(rules, answer):
        yield "prestige", rules.points.return_bought, "return_bought"
    if answer.to_kahuna:
        yield "prestige", rules.points.return_kahuna, "return_kahuna"


def for_being_answered(rules: Rules, answer: Handover, held: tuple[Item, ...]) -> Iterator[Award]:
    """Yield what the mover earns from a return. `held` is their hand before it."""
    value = rules.value(answer.item.kind, answer.item.size)
    yield "prestige", rules.points.answered, "answered"
    if answer.item.size == "large":
        yield "prestige", rules.points.answered_large, "answered_large"
    yield "vp", value // 2, "return_value"
    if answer.to_kahuna:
        yield "vp", value - value // 2, "return_value_kahuna"
    if rules.held_bonus_on_return:
        yield "vp", _held_bonus(rules, held), "held"


def _counts_as_bought(rules: Rules, gift: Handover) -> bool:
    return gift.bought or (gift.enhanced and rules.enhanced_is_bought)


def _held_bonus(rules: Rules, held: tuple[Item, ...]) -> int:
    items = len(held) if rules.stale_counts_as_held else sum(not item.stale for item in held)
    return items * rules.points.held
