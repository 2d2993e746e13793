"""Applying gifts, returns and enhancements."""

from engine import scoring
from engine.events import Enhance, Gift, KulaEvent, Reciprocate, Size
from engine.journal import Handover, Item
from engine.legality import Plan, plan_enhancement, plan_gift, plan_return
from engine.problems import IllegalEventError
from engine.state import Player, State


def give(state: State, event: Gift) -> None:
    plan = plan_gift(state, event)
    giver, recipient, exchange = plan.player, state.players[event.to], plan.exchange
    held = recipient.kula
    gift = _hand_over(state, event, plan, recipient)
    if event.stood:  # of two gifts to one player, only the later can be answered
        exchange.unanswered = tuple(g for g in exchange.unanswered if g.recipient != event.to)
    exchange.unanswered += (gift,)
    exchange.gifts += (gift,)

    state.book(giver, scoring.for_giving(state.rules, gift), recipient.name)
    state.book(recipient, scoring.for_receiving(state.rules, gift, held), giver.name)


def reciprocate(state: State, event: Reciprocate) -> None:
    plan = plan_return(state, event)
    returner, exchange, gift = plan.player, plan.exchange, plan.answers
    assert gift is not None
    mover = state.players[exchange.mover]
    held = mover.kula
    answer = _hand_over(state, event, plan, mover)
    if gift is exchange.gifts[-1]:
        exchange.unanswered = exchange.unanswered[:-1]
    else:
        exchange.unanswered = tuple(g for g in exchange.unanswered if g is not gift)
        state.warn(
            "late-return",
            f"{mover.name} had already made another gift, and a return is due at once.",
            "It counts. If it was made at once, move this line up to the gift that it answers.",
        )

    state.book(returner, scoring.for_returning(state.rules, answer, gift), mover.name)
    state.book(mover, scoring.for_being_answered(state.rules, answer, held), returner.name)


def enhance(state: State, event: Enhance) -> None:
    plan = plan_enhancement(state, event)
    small = _take(state, event, plan, "small", "enhance")
    large = Item(small.number, small.kind, "large", small.stale)
    plan.player.kula += (large,)
    state.enhanced = (plan.player.name, large)
    state.trace("enhanced", plan.player, large)


def _hand_over(state: State, event: Gift | Reciprocate, plan: Plan, recipient: Player) -> Handover:
    item = _take(state, event, plan, event.size, "buy")
    recipient.kula += (item,)
    island = plan.exchange.island
    handover = Handover(
        state.seq,
        state.turn,
        plan.exchange.seq,
        plan.player.name,
        recipient.name,
        island,
        item,
        bought=event.source == "bought",
        enhanced=state.enhanced is not None,
        to_kahuna=island in recipient.kahuna,
        answers=plan.answers.seq if plan.answers else None,
    )
    state.enhanced = None
    state.journal.gifts.append(handover)
    state.trace("returned" if plan.answers else "given", recipient, item)
    return handover


def _take(state: State, event: KulaEvent, plan: Plan, size: Size, reason: str) -> Item:
    """Carry out a plan: refuse it or warn of its breaches, pay, and take up the item."""
    for breach in plan.breaches:
        if not event.stood:
            advice = f'{breach.advice} If the table allowed it, add ", stood".'
            raise IllegalEventError(breach.code, f"{breach.cause} {advice}")
        state.warn(breach.code, breach.cause, "It stood, and is scored as written.")

    player, item = plan.player, plan.item
    if plan.fish or plan.shells:
        state.book(player, (("fish", -plan.fish, reason), ("shells", -plan.shells, reason)))
    if item is not None:
        place = player.kula.index(item)
        player.kula = player.kula[:place] + player.kula[place + 1 :]
        return item
    state.items_made += 1
    item = Item(state.items_made, event.kind, size, event.source == "stale")
    state.trace("bought" if event.source == "bought" else "supplied", player, item)
    return item
