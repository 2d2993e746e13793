"""Paying for kula in fish and shells."""

from engine.events import KulaEvent
from engine.state import Player, State

# A rule that the event breaks but that the table may let stand: its code, and what to say.
Breach = tuple[str, str]


def payment(
    state: State, buyer: Player, event: KulaEvent, price: int, breaches: list[Breach]
) -> tuple[int, int]:
    """Return the fish and shells that the event pays, and add any breach to `breaches`."""
    tracked = state.header.start is not None
    # A balance below zero counts as zero when paying.
    has_fish = buyer.fish if buyer.fish > 0 else 0
    has_shells = buyer.shells if buyer.shells > 0 else 0

    if event.paid is not None:
        fish, shells = event.paid.fish, event.paid.shells
        if fish + shells != price:
            breaches.append(("wrong-price", _wrong_price(fish + shells, price)))
    else:
        own, other = (has_fish, has_shells) if event.kind == "fish" else (has_shells, has_fish)
        from_other = min(price - own, other) if tracked and price > own else 0
        from_own = price - from_other
        fish, shells = (from_own, from_other) if event.kind == "fish" else (from_other, from_own)

    if tracked and (fish > has_fish or shells > has_shells):
        due = f"{fish} fish and {shells} shells" if event.paid else str(price)
        message = (
            f"{buyer.name} has {buyer.fish} fish and {buyer.shells} shells, and cannot pay {due}."
            " If some income is missing, add it to an earlier line."
        )
        breaches.append(("cannot-afford", message))
    return fish, shells


def _wrong_price(paid: int, price: int) -> str:
    if price == 0:
        return (
            f'The line pays {paid}, but this costs nothing. Leave "paying" out, move it to the'
            ' "enhances" line, or write "bought" if the item was.'
        )
    return f'The line pays {paid}, but the price is {price}. Mend the amounts after "paying".'
