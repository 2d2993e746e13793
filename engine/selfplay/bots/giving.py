"""Weighing gifts, returns and discards, and whatever a designer's own clauses pay."""

from collections.abc import Callable
from math import inf
from typing import Final

from msgspec import Struct, structs

from engine.clauses import Occasion
from engine.events import Gift, Resources
from engine.journal import Item
from engine.legality import price_of
from engine.moves import Move
from engine.own_clauses import Scene, breaches_of, dues_of, has_clause
from engine.payouts import payout
from engine.problems import IllegalEventError
from engine.scoring import Terms, terms_of
from engine.selfplay.bots.outlook import CHANCE_OF_ANSWER, Outlook
from engine.state import Player, State

# What an item in hand may still earn, as a share of a point of prestige.
_FRESH, _STALE = 0.6, 0.15
_NEW: Final = {kind: Item(0, kind, "small") for kind in ("fish", "shell")}


class MoveValuer(Struct, gc=False):
    """One player's values for one decision, in VP."""

    state: State
    me: Player
    view: Outlook
    resource: float  # what spending one costs, which is more while saving for a piece
    envy: float  # how much a rival's gain counts against one's own

    def of_move(self, move: Move) -> float:
        """Return the worth of a gift or a return in the open exchange."""
        state, me, first, event = self.state, self.me, move[0], move[-1]
        exchange, bought = state.exchange, event.source == "bought"
        assert exchange is not None
        rival = state.players[event.to if isinstance(event, Gift) else exchange.mover]
        gift = None if isinstance(event, Gift) else exchange.gift_to_answer(me.name)
        item = Item(0, event.kind, event.size, first.source == "stale")
        answers = gift.item if gift else None
        terms = terms_of(state.rules, item, rival, exchange.island, bought, len(move) == 2, answers)
        kept = self.of_item(item)
        cost = price_of(state.rules, first) * self.resource + self.envy * kept
        if not bought:
            cost += kept
        if gift is None:
            return self._of_gift(terms, item, rival, exchange.island, exchange.gifts) - cost
        return self._of_handover(me, rival, terms, exchange.island, exchange.gifts) - cost

    def of_visit(self, island: str, rival: Player, gifts: int = 0) -> float:
        """Return roughly what the chance to give to a rival on an island is worth."""
        rules, hand = self.state.rules, self.me.hand
        item = hand.one_of_each()[0] if hand.size else _NEW["fish"]
        gift = terms_of(rules, item, rival, island, bought=not hand.size)
        cost = self.of_item(item) if hand.size else rules.small_price * self.resource
        return max(self._of_gift(gift, item, rival, island, gifts) - cost, 0.0)

    def of_item(self, item: Item) -> float:
        """Return what holding an item is worth: giving it later, or else discarding it."""
        lasts = not item.stale and self.view.turns_left >= 0.5
        worth = self.view.point * (_FRESH if lasts else _STALE)
        if self.state.rules.clauses:
            worth += self.at_rot(lambda twin: twin.hand.add(item))
            if self.view.turns_left < 0.5 and not item.stale:
                worth += self.at_end(lambda twin: twin.hand.add(structs.replace(item, stale=True)))
            worth = max(worth, self.of_discard(item))
        return worth

    def of_discard(self, item: Item) -> float:
        return self.of_scenes([Scene("discard", self.state, self.me, self.state.turn, item)])

    def of_scenes(self, scenes: list[Scene]) -> float:
        """Return the worth of what the designer's own clauses would pay everyone, or forbid."""
        prices = {"prestige": self.view.prestige, "vp": 1.0}
        try:
            if breaches_of(scenes[0]):
                return -inf
            return sum(
                amount
                * prices.get(track, self.resource)
                * (1 if player.name == self.me.name else -self.envy)
                for player, track, amount, _ in dues_of(scenes)
            )
        except IllegalEventError:  # which the referee will report if it comes to that
            return 0.0

    def at_rot(self, change: Callable[[Player], object]) -> float:
        """Return what a change to oneself would add to the pay of the next rot."""
        return self._at("rot", change)

    def at_end(self, change: Callable[[Player], object]) -> float:
        return self._at("end", change)

    def of_lasting(self, change: Callable[[Player], object]) -> float:
        """Return what clauses would pay for a change to oneself, over the rest of the game."""
        return self.at_rot(change) * (self.view.turns_left + 1) + self.at_end(change)

    def _at(self, on: Occasion, change: Callable[[Player], object]) -> float:
        state = self.state
        if not has_clause(state.rules, "pays", on):
            return 0.0
        change(twin := self.me.copy())
        after, before = (self.of_scenes([Scene(on, state, p, state.turn)]) for p in (twin, self.me))
        return after - before

    def _of_gift(self, gift: Terms, given: Item, rival: Player, island: str, gifts: int) -> float:
        rules, kind = self.state.rules, "shell" if gift.kind == "fish" else "fish"
        worth = self._of_handover(self.me, rival, gift, island, gifts)
        if not rules.returns:
            return worth
        items = rival.hand.one_of_each() if rival.hand.size else ()
        held = next((item for item in items if item.kind == kind), None)
        if held or rival.purse >= rules.small_price:
            item = held or _NEW[kind]
            answer = terms_of(rules, item, self.me, island, not held, answers=given)
            if self._would_answer(rival, answer, island, gifts + 1):
                returned = self._of_handover(rival, self.me, answer, island, gifts + 1)
                worth += CHANCE_OF_ANSWER * (returned + self.of_item(item))
        return worth

    def _would_answer(self, rival: Player, answer: Terms, island: str, gifts: int) -> bool:
        """Whether no clause forbids a return, or makes it a loss to whoever makes it."""
        if not self.state.rules.clauses:
            return True
        theirs = structs.replace(self, me=rival, envy=0.0)
        return theirs._of_handover(rival, self.me, answer, island, gifts) > 0

    def _of_handover(
        self, giver: Player, recipient: Player, terms: Terms, island: str, gifts: int
    ) -> float:
        state, point = self.state, self.view.prestige
        own, theirs = payout(state.rules, terms)
        if giver is not self.me:
            own, theirs = theirs, own
        worth = own.prestige * point + own.vp - self.envy * (theirs.prestige * point + theirs.vp)
        if state.rules.clauses:
            worth += self.of_scenes(
                [Scene.of_handover(state, giver, recipient, terms, island, gifts)]
            )
        return worth


def paid_in_fish(state: State, me: Player, move: Move) -> Move:
    """Pay with fish before shells, since fish spoil. Left alone, a shell kula costs shells."""
    price = price_of(state.rules, move[0])
    if move[0].kind == "fish" or (fish := min(price, me.fish)) <= 0:
        return move
    paid = Resources(fish, price - fish)
    if len(move) == 2:
        return structs.replace(move[0], paid=paid), move[1]
    return (structs.replace(move[0], paid=paid),)
