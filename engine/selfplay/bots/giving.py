"""Weighing gifts and returns."""

from typing import Final

from msgspec import Struct, structs

from engine.events import Gift, Resources
from engine.journal import Item
from engine.moves import Move
from engine.payouts import Share, payout
from engine.prices import price_of
from engine.scoring import Terms, terms_of
from engine.selfplay.bots.outlook import Outlook, other_kind
from engine.selfplay.pieces import purse
from engine.state import Player, State

_CHANCE_OF_ANSWER: Final = 0.7  # from a player who has the means
# What an item in hand may still earn, as a share of a point of prestige.
_FRESH, _STALE = 0.6, 0.15


class Scales(Struct, gc=False):
    """One player's values for one decision."""

    state: State
    me: Player
    view: Outlook
    resource: float  # what spending one costs, which is more while saving for a piece
    envy: float  # how much a rival's gain counts against one's own

    def of_move(self, move: Move) -> float:
        """Return the worth of a gift or a return in the open exchange."""
        state, first, event = self.state, move[0], move[-1]
        exchange, bought = state.exchange, event.source == "bought"
        assert exchange is not None
        rival = state.players[event.to if isinstance(event, Gift) else exchange.mover]
        gift = None if isinstance(event, Gift) else exchange.gift_to_answer(self.me.name)
        stale = first.source == "stale"
        item, answers = Item(0, event.kind, event.size, stale), gift.item if gift else None
        terms = terms_of(state.rules, item, rival, exchange.island, bought, len(move) == 2, answers)
        cost = price_of(state.rules, first) * self.resource
        if not bought:
            cost += self.of_item(stale)
        cost += self.envy * self.of_item(stale)
        if gift is None:
            return self._of_gift(terms, rival, exchange.island) - cost
        return self._net(*payout(state.rules, terms)) - cost

    def of_visit(self, island: str, rival: Player) -> float:
        """Return roughly what the chance to give to a rival on an island is worth."""
        rules, item = self.state.rules, next(iter(self.me.hand), None)
        gift = terms_of(rules, item or Item(0, "fish", "small"), rival, island, bought=not item)
        cost = self.of_item(item.stale) if item else rules.small_price * self.resource
        return max(self._of_gift(gift, rival, island) - cost, 0.0)

    def _of_gift(self, gift: Terms, rival: Player, island: str) -> float:
        rules, kind = self.state.rules, other_kind(gift.kind)
        worth = self._net(*payout(rules, gift))
        if not rules.returns:
            return worth
        item = next((item for item in rival.kula if item.kind == kind), None)
        if item or purse(rival) >= rules.small_price:
            offered, given = item or Item(0, kind, "small"), Item(0, gift.kind, gift.size)
            answer = terms_of(rules, offered, self.me, island, not item, answers=given)
            theirs, own = payout(rules, answer)
            worth += _CHANCE_OF_ANSWER * (self._net(own, theirs) + self.of_item(stale=bool(item)))
        return worth

    def _net(self, own: Share, theirs: Share) -> float:
        worth = self.view.prestige
        return own.prestige * worth + own.vp - self.envy * (theirs.prestige * worth + theirs.vp)

    def of_item(self, stale: bool) -> float:
        return self.view.prestige * (_STALE if stale or self.view.turns_left < 0.5 else _FRESH)


def paid_in_fish(state: State, me: Player, move: Move) -> Move:
    """Pay with fish before shells, since fish spoil. Left alone, a shell kula costs shells."""
    price = price_of(state.rules, move[0])
    if move[0].kind == "fish" or not (fish := min(price, me.fish)):
        return move
    paid = Resources(fish, price - fish)
    if len(move) == 2:
        return structs.replace(move[0], paid=paid), move[1]
    return (structs.replace(move[0], paid=paid),)
