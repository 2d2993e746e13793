"""Applying gifts, returns and enhancements."""

from engine.events import Enhance, Gift, KulaEvent, Reciprocate
from engine.journal import Handover, Item, ItemStep, LedgerRow, Step
from engine.legality import Plan, plan_enhancement, plan_gift, plan_return
from engine.payouts import payout
from engine.problems import Breach, IllegalEventError
from engine.scoring import Terms, count_held
from engine.state import Player, State


def give(state: State, event: Gift) -> None:
    plan = plan_gift(state, event)
    if plan.breaches:
        _let_stand(state, event, plan.breaches)
        plan.exchange.close(event.to)  # of two gifts to one player, only the later can be answered
    gift = (_hand_over(state, plan, state.players[event.to], event.source == "bought"),)
    plan.exchange.unanswered += gift
    plan.exchange.gifts += gift


def reciprocate(state: State, event: Reciprocate) -> None:
    plan = plan_return(state, event)
    if plan.breaches:
        _let_stand(state, event, plan.breaches)
    exchange = plan.exchange
    _hand_over(state, plan, state.players[exchange.mover], event.source == "bought")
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
    _let_stand(state, event, plan.breaches)
    _take(state, plan, "enhance", "supplied")
    large = Item(plan.item.number, plan.item.kind, "large", plan.item.stale)
    plan.player.kula += (large,)
    state.enhanced = (plan.player.name, large)
    state.trace("enhanced", plan.player, large)


def _hand_over(state: State, plan: Plan, recipient: Player, bought: bool) -> Handover:
    """Pass the plan's item to `recipient`, and book the points."""
    _take(state, plan, "buy", "bought" if bought else "supplied")
    seq, turn, journal = state.seq, state.turn, state.journal
    giver, item, gift = plan.player, plan.item, plan.answers
    by, to, island = giver.name, recipient.name, plan.exchange.island
    enhanced, to_kahuna = state.enhanced is not None, island in recipient.kahuna
    held = count_held(state.rules, recipient.kula)
    answers = (gift.item.kind, gift.item.size) if gift else None
    terms = Terms(item.kind, item.size, item.stale, bought, enhanced, to_kahuna, held, answers)

    given, received = payout(state.rules, terms)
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
    delivery, answered = plan.exchange.seq, gift.seq if gift else None
    made = Handover(
        seq, turn, delivery, by, to, island, item, bought, enhanced, to_kahuna, answered
    )
    journal.gifts.append(made)
    journal.journeys.append(ItemStep(seq, turn, "returned" if gift else "given", to, item))
    return made


def _take(state: State, plan: Plan, reason: str, arrival: Step) -> None:
    """Pay what the plan costs, and take its item from the hand or the supply."""
    journal, player = state.journal, plan.player
    if fish := plan.fish:
        player.fish -= fish
        journal.ledger.append(LedgerRow(state.seq, state.turn, player.name, "fish", -fish, reason))
    if shells := plan.shells:
        player.shells -= shells
        row = LedgerRow(state.seq, state.turn, player.name, "shells", -shells, reason)
        journal.ledger.append(row)
    if plan.held:
        hand = [*player.kula]
        hand.remove(plan.item)
        player.kula = tuple(hand)
    else:
        state.items_made += 1
        journal.journeys.append(ItemStep(state.seq, state.turn, arrival, player.name, plan.item))


def _let_stand(state: State, event: KulaEvent, breaches: list[Breach]) -> None:
    for breach in breaches:
        if not event.stood:
            advice = f'{breach.advice} If the table allowed it, add ", stood".'
            raise IllegalEventError(breach.code, f"{breach.cause} {advice}")
        state.warn(breach.code, breach.cause, "It stood, and is scored as written.")
