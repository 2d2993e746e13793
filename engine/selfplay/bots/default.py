"""The default bot, and the styles that differ from it in what they value."""

from typing import ClassVar

from engine.limits import MAX_NUMBER
from engine.moves import Move, legal_returns
from engine.selfplay import pieces
from engine.selfplay.bots.bot import Bot
from engine.selfplay.bots.building import best_payback, piece_returns, route_returns
from engine.selfplay.bots.giving import Scales, paid_in_fish
from engine.selfplay.bots.outlook import outlook
from engine.selfplay.bots.sailing import richest_deliveries
from engine.selfplay.choices import CashIn, Choice, Claim, Delivery, Purchase
from engine.selfplay.world import World


class DefaultBot(Bot):
    """Builds income while that pays back, then turns to kula. It looks no further than its move."""

    name = "default"
    thrift: ClassVar[float] = 0.6  # how dearly it holds resources that could buy kula
    patience: ClassVar[float] = 1.0  # how much it trusts routes and pieces to pay back
    envy: ClassVar[float] = 0.4  # how much a rival's gain counts against its own
    display: ClassVar[float] = 0.0  # its pleasure in giving a large item, in points of prestige
    whim: ClassVar[float] = 1.0  # the chance added to each option's worth, in VP
    slips: ClassVar[float] = 0.25  # how often it makes a gift that pays but may not be the best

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

    def explore(self, world: World) -> Claim | None:
        me, bid = world.player, world.least_bid
        returns = route_returns(world, me, outlook(world, me))
        route = max(returns, key=lambda route: returns[route] + self.whim * self.random.random())
        if returns[route] * self.patience < bid and world.sea.can_deliver(me):
            return None
        # With plenty to spare, one more may win the first pick of the deliveries.
        plenty = world.state.turn and not me.explores and pieces.purse(me) > 4 * (bid + 1)
        return Claim(route, bid + 1 if plenty else bid)

    def build(self, world: World) -> Purchase | CashIn | None:
        me, model = world.player, world.model
        view, best, best_profit = outlook(world, me), None, 0.0
        for purchase, returns in piece_returns(world, me, view).items():
            price, gain = pieces.price_of(model, purchase), returns * self.patience
            choice: Purchase | CashIn = purchase
            if (short := price - pieces.purse(me)) > 0:
                vp = -(-short // model.cash_in_rate) if model.cash_in_rate else me.vp + 1
                if vp > me.vp or 4 * vp > min(price, (gain - price) * view.resource * 2):
                    continue
                choice = CashIn(vp)
            if gain - price > best_profit:
                best, best_profit = choice, gain - price
        if best is None and model.cash_in_rate * view.resource * self.thrift > 1:
            # Kula is worth more than the VP that would pay for it: cash in for this turn's.
            wanted = min(2 * world.state.rules.small_price - pieces.purse(me), MAX_NUMBER)
            if (vp := min(wanted // model.cash_in_rate, me.vp)) > 0:
                return CashIn(vp)
        return best

    def deliver(self, world: World) -> Delivery:
        return max(self.weigh_deliveries(world), key=lambda pair: pair[0])[1]

    def give(self, world: World) -> Move | None:
        moves = world.gifts()
        return self.pick_move(world, moves) if moves else None

    def answer(self, world: World) -> Move | None:
        moves = legal_returns(world.state, world.player.name)
        return self.pick_move(world, moves) if moves else None

    def weigh_deliveries(self, world: World) -> list[tuple[float, Delivery]]:
        """Return the deliveries that could be the best, with their worth."""
        state, me, scales = world.state, world.player, self.scales(world)
        price, purse = max(state.rules.small_price, 1), pieces.purse(me)
        visits: dict[str, list[float]] = {}
        weighed = []
        for income, delivery in richest_deliveries(world, self.envy):
            worth, island = income * scales.resource, delivery.path[-1]
            for _, prestige, vp in world.sea.points(state, me.name, delivery):
                worth += prestige * scales.view.prestige + vp
            if state.waiting(island, delivery.colour):
                if island not in visits:
                    rivals = (state.players[n] for n in state.shores[island] if n != me.name)
                    visits[island] = sorted(scales.of_visit(island, rival) for rival in rivals)
                if gifts := me.hand.size + int(purse + max(income, 0)) // price:
                    worth += sum(visits[island][-gifts:])
            weighed.append((worth + self.whim * self.random.random(), delivery))
        return weighed

    def weigh_moves(self, world: World, moves: list[Move]) -> list[tuple[float, Move]]:
        """Return these gifts or returns with their worth, where passing is worth 0."""
        scales = self.scales(world)
        display = self.display * scales.view.prestige
        return [
            (
                scales.of_move(move)
                + (display if move[-1].size == "large" else 0)
                + self.whim * (self.random.random() - 0.5),
                paid_in_fish(world.state, world.player, move),
            )
            for move in moves
        ]

    def scales(self, world: World) -> Scales:
        me = world.player
        view = outlook(world, me)
        saving = min(best_payback(world, me, view) * self.patience, 2.5)
        return Scales(world.state, me, view, view.resource * max(self.thrift, saving), self.envy)

    def pick_move(self, world: World, moves: list[Move]) -> Move | None:
        """Choose one of these gifts or returns, or pass."""
        paying = [pair for pair in self.weigh_moves(world, moves) if pair[0] > 0]
        if paying and self.random.random() < self.slips:
            # Enhancing is never the best buy at the note's prices, so only a slip tries it.
            enhancing = [pair for pair in paying if len(pair[1]) == 2]
            return self.random.choice(enhancing or paying)[1]
        return max(paying, key=lambda pair: pair[0], default=(0, None))[1]


class GenerousBot(DefaultBot):
    """Gives early and often, likes large items, and grudges its rivals nothing."""

    name = "generous"
    thrift, patience, envy, display = 0.4, 0.6, 0.0, 1.0


class TakerBot(DefaultBot):
    """Plays as the default does, but never returns a gift."""

    name = "taker"

    def answer(self, world: World) -> None:
        return None


class MerchantBot(DefaultBot):
    """Goes on building for longer, and parts with resources only for a bargain."""

    name = "merchant"
    thrift, patience = 0.9, 1.5
