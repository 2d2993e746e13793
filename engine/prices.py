"""Paying for kula in fish and shells."""

from engine.events import Enhance, Kind, KulaEvent, Resources
from engine.problems import Breach
from engine.rules import Rules
from engine.state import Player, State


def price_of(rules: Rules, event: KulaEvent) -> int:
    if type(event) is Enhance:
        return rules.enhance_price
    return rules.price(event.size) if event.source == "bought" else 0


def can_afford(state: State, buyer: Player, price: int) -> bool:
    return not state.tracks_resources or price <= buyer.purse


def payment(
    state: State,
    buyer: Player,
    price: int,
    kind: Kind,
    paid: Resources | None,
    breaches: list[Breach],
) -> tuple[int, int]:
    """Return the fish and shells paid for an item of this kind. Add any breach to `breaches`."""
    if paid is not None:
        fish, shells = paid.fish, paid.shells
        if fish + shells != price:
            breaches.append(_wrong_price(fish + shells, price))
    elif kind == "fish":
        fish, shells = price, 0
    else:
        fish, shells = 0, price
    if state.header.start is None or (fish <= buyer.fish and shells <= buyer.shells):
        return fish, shells

    has_fish, has_shells = max(buyer.fish, 0), max(buyer.shells, 0)  # a debt counts as nothing
    if paid is None:  # what the item's own kind lacks comes from the other
        if kind == "fish":
            shells = min(max(price - has_fish, 0), has_shells)
            fish = price - shells
        else:
            fish = min(max(price - has_shells, 0), has_fish)
            shells = price - fish
    if fish > has_fish or shells > has_shells:
        due = f"{fish} fish and {shells} shells" if paid else str(price)
        cause = f"{buyer.name} cannot pay {due} from {buyer.fish} fish and {buyer.shells} shells."
        advice = "If some income is missing, add it to an earlier line."
        breaches.append(Breach("cannot-afford", cause, advice))
    return fish, shells


def _wrong_price(paid: int, price: int) -> Breach:
    advice = (
        'Correct the amounts after "paying".'
        if price
        else 'Leave "paying" out, move it to the "enhances" line, or write "bought" if it was.'
    )
    return Breach("wrong-price", f"The line pays {paid}, but the price is {price}.", advice)
