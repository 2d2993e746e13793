"""Applying gifts, returns and enhancements."""

from engine.events import Enhance, Gift, KulaEvent, Reciprocate, Size
from engine.journal import Handover, Item, ItemStep, LedgerRow, Step
from engine.legality import Plan, plan_enhancement, plan_gift, plan_return
from engine.payouts import payout
from engine.problems import Breach, IllegalEventError
from engine.scoring import Terms, count_held
from engine.state import Player, State


def give(state: State, event: Gift) -> None:
    plan = plan_gift(state, event)
    exchange = plan.exchange
    gift = _hand_over(state, event, plan, state.players[event.to], None)
    if event.stood:  # of two gifts to one player, only the later can be answered
        exchange.close(event.to)
    exchange.unanswered += (gift,)
    exchange.gifts += (gift,)


def reciprocate(state: State, event: Reciprocate) -> None:
    plan = plan_return(state, event)
    exchange = plan.exchange
    _hand_over(state, event, plan, state.players[exchange.mover], plan.answers)
    if plan.answers is exchange.gifts[-1]:
        exchange.unanswered = exchange.unanswered[:-1]
    else:
        exchange.close(event.player)
        state.warn(
            "late-return",
            f"{exchange.mover} had already made another gift, and a return is due at once.",
            "It counts. If it was made at once, move this line up to the gift that it answers.",
        )


def enhance(state: State, event: Enhance) -> None:
    plan = plan_enhancement(state, event)
    small = _take(state, event, plan, "small", "enhance")
    large = Item(small.number, small.kind, "large", small.stale)
    plan.player.kula += (large,)
    state.enhanced = (plan.player.name, large)
    state.trace("enhanced", plan.player, large)


def _hand_over(
    state: State, event: Gift | Reciprocate, plan: Plan, recipient: Player, gift: Handover | None
) -> Handover:
    """Pass an item to `recipient`, and book its points. A return answers `gift`."""
    item = _take(state, event, plan, event.size, "buy")
    seq, turn, journal, rules = state.seq, state.turn, state.journal, state.rules
    giver, exchange = plan.player, plan.exchange
    by, to, island = giver.name, recipient.name, exchange.island
    bought, enhanced = event.source == "bought", state.enhanced is not None
    to_kahuna, held = island in recipient.kahuna, count_held(rules, recipient.kula)
    answers = (gift.item.kind, gift.item.size) if gift else None
    terms = Terms(item.kind, item.size, item.stale, bought, enhanced, to_kahuna, held, answers)

    given, received = payout(rules, terms)
    giver.prestige += given.prestige
    giver.vp += given.vp
    recipient.prestige += received.prestige
    recipient.vp += received.vp
    ledger = journal.ledger
    for track, amount, reason in given.awards:
        ledger.append(LedgerRow(seq, turn, by, track, amount, reason, None, to))
    for track, amount, reason in received.awards:
        ledger.append(LedgerRow(seq, turn, to, track, amount, reason, None, by))

    recipient.kula += (item,)
    state.enhanced = None
    handover = Handover(
        seq,
        turn,
        exchange.seq,
        by,
        to,
        island,
        item,
        bought,
        enhanced,
        to_kahuna,
        gift.seq if gift else None,
    )
    journal.gifts.append(handover)
    journal.journeys.append(ItemStep(seq, turn, "returned" if gift else "given", to, item))
    return handover


def _take(state: State, event: KulaEvent, plan: Plan, size: Size, reason: str) -> Item:
    """Carry out a plan: refuse it or warn of its breaches, pay, and take up the item."""
    if plan.breaches:
        _let_stand(state, event, plan.breaches)
    seq, turn, journal, player = state.seq, state.turn, state.journal, plan.player
    if fish := plan.fish:
        player.fish -= fish
        journal.ledger.append(LedgerRow(seq, turn, player.name, "fish", -fish, reason))
    if shells := plan.shells:
        player.shells -= shells
        journal.ledger.append(LedgerRow(seq, turn, player.name, "shells", -shells, reason))

    if item := plan.item:
        hand = [*player.kula]
        hand.remove(item)
        player.kula = tuple(hand)
        return item
    state.items_made += 1
    item = Item(state.items_made, event.kind, size, event.source == "stale")
    step: Step = "bought" if event.source == "bought" else "supplied"
    journal.journeys.append(ItemStep(seq, turn, step, player.name, item))
    return item


def _let_stand(state: State, event: KulaEvent, breaches: list[Breach]) -> None:
    for breach in breaches:
        if not event.stood:
            advice = f'{breach.advice} If the table allowed it, add ", stood".'
            raise IllegalEventError(breach.code, f"{breach.cause} {advice}")
        state.warn(breach.code, breach.cause, "It stood, and is scored as written.")
