"""Applying gifts, returns and enhancements."""

from engine.events import Enhance, Gift, KulaEvent, Reciprocate
from engine.journal import Handover, Item, LedgerRow
from engine.legality import Plan, plan_enhancement, plan_gift, plan_return
from engine.payouts import payout
from engine.problems import illegal
from engine.scoring import Terms, count_held
from engine.state import Player, State


def give(state: State, event: Gift) -> None:
    plan = plan_gift(state, event)
    exchange = plan.exchange
    if plan.breaches:
        _let_stand(state, event, plan)
        exchange.close(event.to)  # of two gifts to one player, only the later can be answered
    gift = (_hand_over(state, plan, state.players[event.to], event.source == "bought"),)
    exchange.unanswered += gift
    exchange.gifts += gift


def reciprocate(state: State, event: Reciprocate) -> None:
    plan = plan_return(state, event)
    exchange = plan.exchange
    if plan.breaches:
        _let_stand(state, event, plan)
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
    if plan.breaches:
        _let_stand(state, event, plan)
    _take(state, plan, "enhance")
    large = Item(plan.item.number, plan.item.kind, "large", plan.item.stale)
    plan.player.kula += (large,)
    state.enhanced = (plan.player.name, large)
    state.trace("enhanced", plan.player, large)


def _hand_over(state: State, plan: Plan, recipient: Player, bought: bool) -> Handover:
    """Pass the plan's item to `recipient`, and book the points."""
    _take(state, plan, "buy")
    seq, turn, ledger = state.seq, state.turn, state.journal.ledger
    giver, item, gift = plan.player, plan.item, plan.answers
    by, to, island = giver.name, recipient.name, plan.exchange.island
    enhanced, to_kahuna = state.enhanced is not None, island in recipient.kahuna
    held = count_held(state.rules, recipient.kula) if recipient.kula else 0
    answers = (gift.item.kind, gift.item.size) if gift else None

    given, received = payout(
        state.rules,
        Terms(item.kind, item.size, item.stale, bought, enhanced, to_kahuna, held, answers),
    )
    giver.prestige += given.prestige
    giver.vp += given.vp
    recipient.prestige += received.prestige
    recipient.vp += received.vp
    for track, amount, reason in given.awards:
        ledger.append(LedgerRow(seq, turn, by, track, amount, reason, None, to))
    for track, amount, reason in received.awards:
        ledger.append(LedgerRow(seq, turn, to, track, amount, reason, None, by))

    recipient.kula += (item,)
    state.enhanced = None
    delivery, of = plan.exchange.seq, gift.seq if gift else None
    made = Handover(seq, turn, delivery, by, to, island, item, bought, enhanced, to_kahuna, of)
    state.journal.gifts.append(made)
    return made


def _take(state: State, plan: Plan, reason: str) -> None:
    """Pay what the plan costs, and take its item from the hand or the supply."""
    player, ledger = plan.player, state.journal.ledger
    if fish := plan.fish:
        player.fish -= fish
        ledger.append(LedgerRow(state.seq, state.turn, player.name, "fish", -fish, reason))
    if shells := plan.shells:
        player.shells -= shells
        ledger.append(LedgerRow(state.seq, state.turn, player.name, "shells", -shells, reason))
    if not plan.held:
        state.items_made += 1
    elif player.kula[0] is plan.item:  # as it mostly is, and slicing is quicker than searching
        player.kula = player.kula[1:]
    else:
        place = player.kula.index(plan.item)
        player.kula = player.kula[:place] + player.kula[place + 1 :]


def _let_stand(state: State, event: KulaEvent, plan: Plan) -> None:
    """Refuse a plan that has breaches, or warn of them if the table allowed it."""
    for breach in plan.breaches:
        if not event.stood:
            advice = f'{breach.advice} If the table allowed it, add ", stood".'
            raise illegal(breach.code, breach.cause, advice)
        state.warn(breach.code, breach.cause, "It stood, and is scored as written.")
    if not plan.held and event.source != "bought":
        state.trace("supplied", plan.player, plan.item)
