"""Weighing gifts and returns."""

from typing import Final

from msgspec import Struct, structs

from engine.events import Gift, Kind, Resources, Size
from engine.journal import Handover, Item
from engine.moves import Move
from engine.prices import price_of
from engine.selfplay.bots.outlook import (
    Outlook,
    Points,
    gift_points,
    imagined,
    other_kind,
    return_points,
)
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
        handover = imagined(
            event.kind,
            event.size,
            bought=bought,
            enhanced=len(move) == 2,
            to_kahuna=exchange.island in rival.kahuna,
        )
        cost = price_of(state.rules, first) * self.resource
        if not bought:
            cost += self.of_item(stale=first.source == "stale")
        cost += self.envy * self.of_item(stale=first.source == "stale")
        if isinstance(event, Gift):
            return self._of_gift(handover, rival, exchange.island) - cost
        gift = exchange.gift_to_answer(self.me.name)
        assert gift is not None
        gift = imagined(gift.item.kind, gift.item.size, bought=False)
        return self._net(*return_points(state.rules, handover, gift, _hand(rival))) - cost

    def of_visit(self, island: str, rival: Player) -> float:
        """Return roughly what the chance to give to a rival on an island is worth."""
        held = self.me.kula[0] if self.me.kula else None
        kind: Kind = held.kind if held else "fish"
        size: Size = held.size if held else "small"
        gift = imagined(kind, size, bought=not held, to_kahuna=island in rival.kahuna)
        cost = self.of_item(held.stale) if held else self.state.rules.small_price * self.resource
        return max(self._of_gift(gift, rival, island) - cost, 0.0)

    def _of_gift(self, gift: Handover, rival: Player, island: str) -> float:
        rules, kind = self.state.rules, other_kind(gift.item.kind)
        worth = self._net(*gift_points(rules, gift, _hand(rival)))
        if not rules.returns:
            return worth
        held = next((item for item in rival.kula if item.kind == kind), None)
        if held or purse(rival) >= rules.small_price:
            size, mine = held.size if held else "small", island in self.me.kahuna
            answer = imagined(kind, size, bought=not held, to_kahuna=mine)
            theirs, own = return_points(rules, answer, gift, ())
            worth += _CHANCE_OF_ANSWER * (self._net(own, theirs) + self.of_item(stale=bool(held)))
        return worth

    def _net(self, own: Points, theirs: Points) -> float:
        prestige = self.view.prestige
        return own[0] * prestige + own[1] - self.envy * (theirs[0] * prestige + theirs[1])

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


def _hand(player: Player) -> tuple[Item, ...]:
    """Return a hand without its items' numbers, so that like hands share their cached points."""
    return tuple([Item(0, item.kind, item.size, item.stale) for item in player.kula])
