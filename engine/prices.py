"""Paying for kula in fish and shells."""

from engine.events import Enhance, KulaEvent
from engine.problems import Breach
from engine.rules import Rules
from engine.state import Player, State


def price_of(rules: Rules, event: KulaEvent) -> int:
    if type(event) is Enhance:
        return rules.enhance_price
    return rules.price(event.size) if event.source == "bought" else 0


def payment(
    state: State, buyer: Player, event: KulaEvent, breaches: list[Breach]
) -> tuple[int, int]:
    """Return the fish and shells that the event pays, and add any breach to `breaches`."""
    price = price_of(state.rules, event)
    if price == 0 and event.paid is None:
        return 0, 0
    tracked = state.header.start is not None
    # A balance below zero counts as zero when paying.
    has_fish = buyer.fish if buyer.fish > 0 else 0
    has_shells = buyer.shells if buyer.shells > 0 else 0

    if event.paid is not None:
        fish, shells = event.paid.fish, event.paid.shells
        if fish + shells != price:
            breaches.append(_wrong_price(fish + shells, price))
    else:
        own, other = (has_fish, has_shells) if event.kind == "fish" else (has_shells, has_fish)
        from_other = min(price - own, other) if tracked and price > own else 0
        from_own = price - from_other
        fish, shells = (from_own, from_other) if event.kind == "fish" else (from_other, from_own)

    if tracked and (fish > has_fish or shells > has_shells):
        due = f"{fish} fish and {shells} shells" if event.paid else str(price)
        cause = f"{buyer.name} cannot pay {due} from {buyer.fish} fish and {buyer.shells} shells."
        advice = "If some income is missing, add it to an earlier line."
        breaches.append(Breach("cannot-afford", cause, advice))
    return fish, shells


def _wrong_price(paid: int, price: int) -> Breach:
    advice = (
        'Mend the amounts after "paying".'
        if price
        else 'Leave "paying" out, move it to the "enhances" line, or write "bought" if it was.'
    )
    return Breach("wrong-price", f"The line pays {paid}, but the price is {price}.", advice)
