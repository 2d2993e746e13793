"""Applying gifts, returns, enhancements and discards."""

from engine.events import Discard, Enhance, Gift, KulaEvent, Reciprocate
from engine.journal import Handover, Item, LedgerRow
from engine.legality import Outlay, allow, plan_discard, plan_enhancement, plan_gift, plan_return
from engine.own_clauses import Scene, book_dues, dues_of
from engine.payouts import payout
from engine.state import Player, State
from engine.stated import book_changes, require_players


def give(state: State, event: Gift) -> None:
    plan = plan_gift(state, event)
    exchange = plan.exchange
    gift = _hand_over(state, event, plan, state.players[event.to])
    if plan.breaches:
        exchange.close(event.to)  # of two gifts to one player, only the later can be answered
    exchange.gifts += 1
    exchange.last_gift = gift
    exchange.unanswered += (gift,)
    if event.to not in exchange.gifted:
        exchange.gifted += (event.to,)


def reciprocate(state: State, event: Reciprocate) -> None:
    plan = plan_return(state, event)
    exchange = plan.exchange
    _hand_over(state, event, plan, state.players[exchange.mover])
    if plan.answers is exchange.last_gift:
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
    plan.player.hand.add(large)
    state.enhanced = (plan.player.name, large)
    state.trace("enhanced", plan.player, large)


def discard(state: State, event: Discard) -> None:
    scene, held, breaches = plan_discard(state, event)
    owner, item = scene.player, scene.item
    require_players(state, event.changes)
    dues = dues_of([scene])
    allow(state, event, breaches)
    book_changes(state, event.changes, "discard")
    book_dues(state, dues)
    if held:
        owner.hand.remove(item)
    else:
        state.items_made += 1
        state.trace("supplied", owner, item)
    state.trace("discarded", owner, item)


def _hand_over(
    state: State, event: Gift | Reciprocate, plan: Outlay, recipient: Player
) -> Handover:
    """Pass the plan's item to `recipient`, and book the points."""
    seq, turn, ledger = state.seq, state.turn, state.journal.ledger
    giver, item, gift = plan.player, plan.item, plan.answers
    by, to, island = giver.name, recipient.name, plan.exchange.island
    terms, gifts, dues = plan.terms, plan.exchange.gifts, None
    assert terms is not None
    if state.rules.clauses:
        dues = dues_of([Scene.of_handover(state, giver, recipient, terms, island, gifts)])
    if plan.breaches:
        _let_stand(state, event, plan)

    _take(state, plan, "buy")
    given, received = payout(state.rules, terms)
    giver.prestige += given.prestige
    giver.vp += given.vp
    recipient.prestige += received.prestige
    recipient.vp += received.vp
    for track, amount, reason in given.awards:
        ledger.append(LedgerRow(seq, turn, by, track, amount, reason, None, to))
    for track, amount, reason in received.awards:
        ledger.append(LedgerRow(seq, turn, to, track, amount, reason, None, by))
    if dues:
        book_dues(state, dues, (by, to))

    recipient.hand.add(item)
    state.enhanced = None
    delivery, of = plan.exchange.seq, gift.seq if gift else None
    made = Handover(
        seq, turn, delivery, by, to, island, item, terms.bought, terms.enhanced, terms.to_kahuna, of
    )
    state.journal.gifts.append(made)
    return made


def _take(state: State, plan: Outlay, reason: str) -> None:
    """Pay what the plan costs, and take its item from the hand or the supply."""
    player, ledger = plan.player, state.journal.ledger
    if fish := plan.fish:
        player.fish -= fish
        ledger.append(LedgerRow(state.seq, state.turn, player.name, "fish", -fish, reason))
    if shells := plan.shells:
        player.shells -= shells
        ledger.append(LedgerRow(state.seq, state.turn, player.name, "shells", -shells, reason))
    if plan.held:
        player.hand.remove(plan.item)
    else:
        state.items_made += 1


def _let_stand(state: State, event: KulaEvent, plan: Outlay) -> None:
    allow(state, event, plan.breaches)
    if not plan.held and event.source != "bought":
        state.trace("supplied", plan.player, plan.item)
