"""Whether a gift, a return or an enhancement is legal, and what it would use.

Nothing here changes the state, so replay, bots and the recorder all ask the same questions.
"""

from msgspec import Struct

from engine.events import Enhance, Gift, Kind, Reciprocate, Size, Source
from engine.journal import Handover, Item
from engine.prices import payment
from engine.problems import Breach, IllegalEventError
from engine.state import Exchange, Player, State
from engine.words import join


class Plan(Struct, gc=False):
    """What a kula event would take from its player."""

    player: Player
    exchange: Exchange
    item: Item
    held: bool  # or else it comes from the supply
    fish: int
    shells: int
    breaches: list[Breach]
    answers: Handover | None


def plan_gift(state: State, event: Gift) -> Plan:
    giver = state.players.get(event.player) or state.refuse_player(event.player)
    recipient = state.players.get(event.to) or state.refuse_player(event.to)
    if giver is recipient:
        message = f"{giver.name} is both giver and recipient. Name the player who got the gift."
        raise IllegalEventError("self-gift", message)
    exchange = state.exchange
    if exchange is None or exchange.mover != giver.name:
        raise _no_delivery(giver, exchange)

    breaches: list[Breach] = []
    island = exchange.island
    if not exchange.matched:
        breaches.append(
            Breach(
                "no-match",
                f"{island} had no {exchange.colour} market waiting, so no gifts may follow.",
                f'If it had one, add "market {exchange.colour} at {island}" earlier.',
            )
        )
    if recipient.name not in state.shores.get(island, ()):
        breaches.append(
            Breach(
                "no-route",
                f"{recipient.name} has no route touching {island}.",
                f'Check both names, or add the missing "{recipient.name} explores" line.',
            )
        )
    for earlier in exchange.gifts:
        if earlier.recipient == recipient.name:
            breaches.append(
                Breach(
                    "already-gifted",
                    f"{recipient.name} already had a gift in this delivery.",
                    f'If there was another delivery, add its "{giver.name} delivers" line.',
                )
            )
            break
    return _plan_handover(state, giver, exchange, event, breaches, None)


def plan_return(state: State, event: Reciprocate) -> Plan:
    returner = state.players.get(event.player) or state.refuse_player(event.player)
    if not state.rules.returns:
        raise rule_off("return gifts", "returns true")
    exchange = state.exchange
    gift = exchange.gift_to_answer(returner.name) if exchange else None
    if exchange is None or gift is None:
        message = (
            f"{returner.name} has no unanswered gift in this delivery, and a return cannot be"
            ' answered. Put the line after the gift that it answers, or write "gives".'
        )
        raise IllegalEventError("no-gift", message)

    breaches: list[Breach] = []
    if event.kind == gift.item.kind:
        other = "shell" if event.kind == "fish" else "fish"
        breaches.append(
            Breach(
                "same-kind",
                f"{returner.name} was given a {event.kind}, and must return the other kind.",
                f'Write "{other}".',
            )
        )
    return _plan_handover(state, returner, exchange, event, breaches, gift)


def plan_enhancement(state: State, event: Enhance) -> Plan:
    owner = state.players.get(event.player) or state.refuse_player(event.player)
    exchange = state.exchange
    if exchange is None or exchange.mover != owner.name:
        if exchange is None or exchange.gift_to_answer(owner.name) is None:
            raise _no_delivery(owner, exchange)
        if not state.rules.returns:
            raise rule_off("return gifts", "returns true")
        if not state.rules.enhance_returns:
            raise rule_off("enhanced returns", "enhance_returns true")

    breaches: list[Breach] = []
    kind, source = event.kind, event.source
    held = _held_item(owner, kind, "small", source)
    if held is None:
        breaches.append(_not_held(state, owner, kind, "small", source, bought="large"))
    item = held or Item(state.items_made + 1, kind, "small", source == "stale")
    fish, shells = payment(state, owner, state.rules.enhance_price, kind, event.paid, breaches)
    return Plan(owner, exchange, item, held is not None, fish, shells, breaches, None)


def gives_enhanced(event: Gift | Reciprocate, owner: str, item: Item) -> bool:
    """Whether the event hands over the item that `owner` has just enhanced."""
    return (
        event.player == owner
        and (event.kind, event.size) == (item.kind, item.size)
        and event.source in ("held", "stale" if item.stale else "fresh")
    )


def rule_off(what: str, setting: str, about: str | None = None) -> IllegalEventError:
    message = f'These rules have no {what}. If the table had them, add "{setting}" to "rules".'
    return IllegalEventError("rule-off", message, about)


def _plan_handover(
    state: State,
    giver: Player,
    exchange: Exchange,
    event: Gift | Reciprocate,
    breaches: list[Breach],
    answers: Handover | None,
) -> Plan:
    kind, size, source, paid = event.kind, event.size, event.source, event.paid
    if source == "bought":
        held, price = None, state.rules.price(size)
    else:
        price = 0
        held = state.enhanced[1] if state.enhanced else _held_item(giver, kind, size, source)
        if held is None:
            breaches.append(_not_held(state, giver, kind, size, source, bought=size))
    item = held or Item(state.items_made + 1, kind, size, source == "stale")
    fish, shells = payment(state, giver, price, kind, paid, breaches) if price or paid else (0, 0)
    return Plan(giver, exchange, item, held is not None, fish, shells, breaches, answers)


def _held_item(owner: Player, kind: Kind, size: Size, source: Source) -> Item | None:
    """Return the longest held item that fits."""
    found = None
    for item in owner.kula:
        if item.kind != kind or item.size != size:
            continue
        if source != "held":
            if item.stale == (source == "stale"):
                return item
        elif found is None:
            found = item
        elif found.stale != item.stale:
            message = (
                f"{owner.name} holds both a fresh and a stale {size} {kind}."
                ' Write "fresh" or "stale" to say which.'
            )
            raise IllegalEventError("ambiguous-item", message)
    return found


def _not_held(
    state: State, owner: Player, kind: Kind, size: Size, source: Source, bought: Size
) -> Breach:
    wanted = f"{source} {size} {kind}".removeprefix("held ")
    message = f"{owner.name} holds no {wanted}"
    if owner.kula:
        message += f", only {join(dict.fromkeys(f'a {item}' for item in owner.kula))}"
    for step in reversed(state.journal.steps):
        if step.turn < state.turn - 1:
            break
        lost = step.step == "rotted" and step.holder == owner.name
        if lost and (step.item.kind, step.item.size) == (kind, size):
            message += f"; one went back to the supply at the rot of turn {step.turn}"
            break
    advice = f'If it was bought, write the gift as "bought {bought} {kind}".'
    return Breach("not-held", f"{message}.", advice)


def _no_delivery(player: Player, exchange: Exchange | None) -> IllegalEventError:
    advice = f'Add the missing "{player.name} delivers" line'
    if exchange is None:
        message = f"No delivery is open, and kula changes hands only in one. {advice}."
    else:
        message = (
            f"The open delivery is {exchange.mover}'s, not {player.name}'s."
            f' {advice}, or write "{player.name} returns" to answer a gift.'
        )
    return IllegalEventError("no-delivery", message)
