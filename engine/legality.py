"""Whether a gift, a return, an enhancement or a discard is legal, and what it would use.

Planning changes nothing, so replay, bots and the recorder all ask the same questions.
"""

from msgspec import Struct

from engine.events import (
    Bendable,
    Discard,
    Enhance,
    Gift,
    Kind,
    KulaEvent,
    Reciprocate,
    Resources,
    Size,
    Source,
)
from engine.journal import Handover, Item
from engine.own_clauses import Scene, breaches_of
from engine.problems import GAP_EXPLAINS, Breach, IllegalEventError, illegal
from engine.rules import Rules
from engine.scoring import Terms, terms_of
from engine.state import Exchange, Player, State
from engine.words import join


class Outlay(Struct, gc=False):
    """What a kula event would take from its player."""

    player: Player
    exchange: Exchange
    item: Item
    held: bool  # or else it comes from the supply
    fish: int
    shells: int
    breaches: list[Breach]
    answers: Handover | None
    terms: Terms | None = None  # unless it is an enhancement


def plan_gift(state: State, event: Gift) -> Outlay:
    giver = state.players.get(event.player) or state.refuse_player(event.player)
    recipient = state.players.get(event.to) or state.refuse_player(event.to)
    if giver is recipient:
        message = f"{giver.name} is both giver and recipient. Name the player who got the gift."
        raise IllegalEventError("self-gift", message)
    exchange = state.exchange
    if exchange is None or exchange.mover != giver.name:
        raise _no_delivery(giver, exchange)

    bars = bars_to_gift(state, exchange, recipient.name)
    breaches = [_explain_bar(code, exchange, event.to) for code in bars] if bars else []
    return _plan_handover(state, giver, recipient, event, breaches, None)


def bars_to_gift(state: State, exchange: Exchange, name: str) -> list[str]:
    """Return the code of each rule that keeps this rival of the mover from receiving a gift."""
    bars = []
    if not exchange.matched:
        bars.append("no-match")
    if name not in state.shores.get(exchange.island, ()):
        bars.append("no-route")
    if name in exchange.gifted:
        bars.append("already-gifted")
    return bars


def plan_return(state: State, event: Reciprocate) -> Outlay:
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
    return _plan_handover(state, returner, state.players[exchange.mover], event, breaches, gift)


def plan_enhancement(state: State, event: Enhance) -> Outlay:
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
    item, held = _find_item(state, owner, event, breaches)
    fish, shells = payment(state, owner, state.rules.enhance_price, item.kind, event.paid, breaches)
    return Outlay(owner, exchange, item, held, fish, shells, breaches, None)


def plan_discard(state: State, event: Discard) -> tuple[Scene, bool, list[Breach]]:
    """Return the discard with its item, whether that is held, and any breaches."""
    owner = state.players.get(event.player) or state.refuse_player(event.player)
    breaches: list[Breach] = []
    item, held = _find_item(state, owner, event, breaches)
    scene = Scene("discard", state, owner, state.turn, item)
    return scene, held, breaches + breaches_of(scene)


def allow(state: State, event: Bendable, breaches: list[Breach]) -> None:
    """Refuse an event for its breaches, unless the table allowed them or a gap explains them."""

    def is_explained(breach: Breach) -> bool:
        return state.last_gap is not None and (breach.gap_explains or breach.code in GAP_EXPLAINS)

    for breach in breaches:
        if not event.stood and not is_explained(breach):
            advice = f'{breach.advice} If the table allowed it, add ", stood".'.lstrip()
            raise illegal(breach.code, breach.cause, advice)
    for breach in breaches:
        stood = "It stood, and is scored as written."
        state.doubt(breach.code, breach.cause, stood, explained=is_explained(breach))


def _find_item(
    state: State, owner: Player, event: KulaEvent | Discard, breaches: list[Breach]
) -> tuple[Item, bool]:
    """Return the item that an event names, and whether it is held. If not, add any breach."""
    kind, source = event.kind, event.source
    size: Size = "small" if isinstance(event, Enhance) else event.size
    if source != "bought":
        if held := _held_item(owner, kind, size, source):
            return held, True
        breaches.append(_not_held(state, owner, event, size))
    return Item(state.items_made + 1, kind, size, source == "stale"), False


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
    recipient: Player,
    event: Gift | Reciprocate,
    breaches: list[Breach],
    answers: Handover | None,
) -> Outlay:
    exchange, rules, bought = state.exchange, state.rules, event.source == "bought"
    assert exchange is not None
    if enhanced := state.enhanced:
        item, held = enhanced[1], True
    else:
        item, held = _find_item(state, giver, event, breaches)
    fish = shells = 0
    if bought or event.paid:
        price = rules.price(item.size) if bought else 0
        fish, shells = payment(state, giver, price, item.kind, event.paid, breaches)
    island, answered = exchange.island, answers.item if answers else None
    terms = terms_of(rules, item, recipient, island, bought, enhanced is not None, answered)
    if rules.clauses:
        scene = Scene.of_handover(state, giver, recipient, terms, island, exchange.gifts)
        breaches += breaches_of(scene)
    return Outlay(giver, exchange, item, held, fish, shells, breaches, answers, terms)


def _held_item(owner: Player, kind: Kind, size: Size, source: Source) -> Item | None:
    """Return the longest held item that fits."""
    if source != "held":
        return owner.hand.longest_held(kind, size, source == "stale")
    fresh = owner.hand.longest_held(kind, size, False)
    stale = owner.hand.longest_held(kind, size, True)
    if fresh and stale:
        cause = f"{owner.name} holds both a fresh and a stale {size} {kind}."
        raise illegal("ambiguous-item", cause, 'Write "fresh" or "stale" to say which.')
    return fresh or stale


def _explain_bar(code: str, exchange: Exchange, name: str) -> Breach:
    island, colour = exchange.island, exchange.colour
    if code == "no-match":
        cause = f"{island} had no {colour} market waiting, so no gifts may follow."
        return Breach(code, cause, f'If it had one, add "market {colour} at {island}" earlier.')
    if code == "no-route":
        advice = f'Check both names, or add the missing "{name} explores" line.'
        return Breach(code, f"{name} has no route touching {island}.", advice)
    advice = f'If there was another delivery, add its "{exchange.mover} delivers" line.'
    return Breach(code, f"{name} already had a gift in this delivery.", advice)


def _not_held(state: State, owner: Player, event: KulaEvent | Discard, size: Size) -> Breach:
    wanted = f"{event.source} {size} {event.kind}".removeprefix("held ")
    cause = f"{owner.name} holds no {wanted}"
    if owner.hand.size:
        cause += f", only {join(f'a {item}' for item in owner.hand.one_of_each())}"
    if (event.kind, size) in owner.rotted:
        cause += f"; one went back to the supply at the rot of turn {state.turn - 1}"
    if isinstance(event, Discard):
        advice = "Check the item, or add the missing gift."
    else:
        bought = "large" if isinstance(event, Enhance) else size
        advice = f'If it was bought, write the gift as "bought {bought} {event.kind}".'
    return Breach("not-held", f"{cause}.", advice)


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
