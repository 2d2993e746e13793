"""The default bot, and the styles that differ from it in what they value."""

from typing import ClassVar, Final

from engine.events import Discard
from engine.journal import Item
from engine.limits import MAX_NUMBER
from engine.moves import Move, legal_discards, legal_returns
from engine.own_clauses import Scene
from engine.selfplay import pieces
from engine.selfplay.bots.bot import Bot
from engine.selfplay.bots.building import best_payback, piece_returns, proa_a_turn, route_returns
from engine.selfplay.bots.delivering import first_pick, weighed_deliveries
from engine.selfplay.bots.giving import MoveValuer, paid_in_fish
from engine.selfplay.bots.outlook import Outlook, outlook
from engine.selfplay.choices import CashIn, Choice, Claim, Delivery, Purchase
from engine.selfplay.world import World
from engine.state import Player

_GROWS: Final = {"proa": "proas", "explorer": "explorers"}


class DefaultBot(Bot):
    """Builds income while that pays back, then turns to kula. It looks no further than its move."""

    name = "default"
    thrift: ClassVar[float] = 1.3  # how dearly it holds resources that could buy kula
    patience: ClassVar[float] = 2.0  # how much it trusts routes and pieces to pay back
    envy: ClassVar[float] = 0.33  # how much a rival's gain counts against its own
    display: ClassVar[float] = 0.0  # its pleasure in giving a large item, in points of prestige
    whim: ClassVar[float] = 0.5  # the chance added to each option's worth, in VP
    _cashed_for: Purchase | None = None

    def choose(self, world: World) -> Choice:
        match world.stage:
            case "explore":
                return self.explore(world)
            case "build":
                return self.build(world)
            case "deliver":
                return self.deliver(world)
            case "give":
                return self.give(world)
            case "answer":
                return self.answer(world)
            case "discard":
                return self.discard(world)

    def explore(self, world: World) -> Claim | None:
        me, least, valuer = world.player, world.least_bid, self.valuer(world)
        view, each = valuer.view, max(valuer.view.resource, 0.1 / valuer.view.unit)
        returns, whim = route_returns(world, me, view), self._whim(world) * view.unit
        best_few = sorted(returns, key=returns.__getitem__)[-5:]
        route = max(best_few, key=lambda route: returns[route] + whim * self.random.random())
        if not world.state.turn:
            return Claim(route, least)
        by_clause = valuer.of_lasting(lambda twin: setattr(twin, "routes", twin.routes + 1))
        profit = (returns[route] + by_clause / each) * self._patience(world) - least
        if world.state.rules.clauses:
            scene = Scene("explore", world.state, me, world.state.turn, number=least)
            profit += valuer.of_scenes([scene]) / each
        if me.explores >= me.explorers:
            profit -= world.model.extra_piece_prestige * view.prestige / each
        if (bid := self.bid_to_go_first(world, least)) and world.may_bid(bid):
            lead = first_pick(world, valuer) / max(valuer.resource, 0.1 / view.unit)
            if bid - least < min(lead, lead + profit):
                return Claim(route, bid)
        return Claim(route, least) if profit > 0 else None

    def build(self, world: World) -> Purchase | CashIn | None:
        if (cashed_for := self._cashed_for) is not None:
            self._cashed_for = None
            if cashed_for in world.options():
                return cashed_for
        me, model, valuer = world.player, world.model, self.valuer(world)
        view, each = valuer.view, max(valuer.view.resource, 0.1 / valuer.view.unit)
        best: Purchase | CashIn | None = None
        best_profit = 0.0
        for purchase, returns in self.piece_returns(world, view).items():
            price = pieces.price_of(model, purchase)
            choice: Purchase | CashIn | None = purchase
            lasting, at_once = self._by_clause(world, valuer, purchase)
            profit = (returns + lasting / each) * self._patience(world) + at_once / each - price
            if (short := price - me.purse) > 0:
                # VP are cashed only for this purchase, and only if it clearly pays for them.
                choice = cash = world.cash_in_for(short + max(-me.fish, 0))
                profit -= max(2 * cash.vp / each, short) if cash else 0
            if choice and profit > best_profit:
                best, best_profit = choice, profit
                self._cashed_for = None if choice is purchase else purchase
        if best is None and me.proas < model.max_proas and pieces.may_hire(model, me):
            hired = Purchase("proa", this_turn=True)
            stranded = not world.index.can_deliver(me) and not me.passing_pieces[0]
            gain = proa_a_turn(world, me, view) * each + 2 * stranded * view.leg / view.unit
            gain += self._by_clause(world, valuer, hired)[1]
            if gain > model.extra_piece_prestige * view.prestige:
                return hired
        return best

    def piece_returns(self, world: World, view: Outlook) -> dict[Purchase, float]:
        return piece_returns(world, world.player, view)

    def deliver(self, world: World) -> Delivery:
        return max(self.weigh_deliveries(world), key=lambda pair: pair[0])[1]

    def give(self, world: World) -> Move | None:
        moves = world.gifts()
        return self.pick_move(world, moves) if moves else None

    def answer(self, world: World) -> Move | None:
        readiness = world.model.habit_returning
        if readiness < 1 and self.random.random() >= readiness:
            return None
        moves = legal_returns(world.state, world.player.name)
        return self.pick_move(world, moves) if moves else None

    def discard(self, world: World) -> Discard | None:
        """Discard what pays more now than it would after the rot."""
        valuer = self.valuer(world)
        for event in legal_discards(world.state, world.player.name):
            item = Item(0, event.kind, event.size, event.source == "stale")
            kept = valuer.at_rot(lambda twin, item=item: twin.hand.add(item))  # type: ignore[misc]
            if not item.stale and valuer.view.turns_left >= 0.5:
                kept += valuer.of_item(Item(0, item.kind, item.size, stale=True))
            if valuer.of_discard(item) > kept:
                return event
        return None

    def weigh_deliveries(self, world: World) -> list[tuple[float, Delivery]]:
        """Return the deliveries that could be the best, with their worth."""
        weighed = weighed_deliveries(world, self.valuer(world))
        whim = self._whim(world)
        return [(worth + whim * self.random.random(), each) for worth, each in weighed]

    def weigh_moves(self, world: World, moves: list[Move]) -> list[tuple[float, Move]]:
        """Return these gifts or returns with their worth, where passing is worth 0."""
        valuer = self.valuer(world)
        display, whim = self.display * valuer.view.point, self._whim(world)
        return [
            (
                valuer.of_move(move)
                + (display if move[-1].size == "large" else 0)
                + whim * (self.random.random() - 0.5),
                move,
            )
            for move in moves
        ]

    def valuer(self, world: World) -> MoveValuer:
        me, model = world.player, world.model
        view = outlook(world, me)
        saving = min(best_payback(world, me, view) * self._patience(world), 3.5)
        resource = view.resource * max(self.thrift / model.habit_giving, saving)
        rules, is_exchange = world.state.rules, world.stage in ("give", "answer")
        if is_exchange and me.deliveries >= rules.deliveries_per_turn and rules.small_price:
            # After one's last delivery, fish that are not spent now are about to spoil.
            in_fish = min(max(me.fish, 0) / rules.small_price, 1)
            resource *= 1 - in_fish * model.spoil_percent / 100
        return MoveValuer(world.state, me, view, resource, self.envy * model.habit_envy)

    def pick_move(self, world: World, moves: list[Move]) -> Move | None:
        """Choose one of these gifts or returns, or pass."""
        worth, best = max(self.weigh_moves(world, moves), key=lambda pair: pair[0])
        return paid_in_fish(world.state, world.player, best) if worth > 0 else None

    def bid_to_go_first(self, world: World, least: int) -> int | None:
        """Return the bid that would put the player first, if they need one and can pay it."""
        me, bids = world.player, world.agenda.bids
        place, own = world.order.index(me.name), bids.get(me.name, 0)
        # A tie goes to whoever is earlier in the order.
        to_beat = max((bids.get(name, 0) + 1 for name in world.order[:place]), default=0)
        bid = max(to_beat - own, least)
        return bid if to_beat > own and bid <= min(me.purse, MAX_NUMBER) else None

    def _by_clause(self, world: World, valuer: MoveValuer, bought: Purchase) -> tuple[float, float]:
        """Return what clauses would pay for having a piece, and for building it."""
        if not world.state.rules.clauses:
            return 0.0, 0.0

        def grow(twin: Player) -> None:
            if field := _GROWS.get(bought.piece):
                setattr(twin, field, getattr(twin, field) + 1)
            elif bought.at and not bought.leaving:
                twin.kahuna += (bought.at,)

        scene = Scene.of_purchase(world.state, pieces.build(world.model, world.player, bought))
        return valuer.of_lasting(grow), valuer.of_scenes([scene])

    def _patience(self, world: World) -> float:
        return self.patience / world.model.habit_giving

    def _whim(self, world: World) -> float:
        return self.whim * world.model.habit_error


class GenerousBot(DefaultBot):
    """Gives early and often, likes large items, and grudges its rivals nothing."""

    name = "generous"
    thrift, patience, envy, display = 0.7, 1.1, 0.0, 1.0


class TakerBot(DefaultBot):
    """Plays as the default does, but never returns a gift."""

    name = "taker"

    def answer(self, world: World) -> None:
        return None


class MerchantBot(DefaultBot):
    """Goes on building for longer, and parts with resources only for a bargain."""

    name = "merchant"
    thrift, patience = 1.8, 2.6
