"""Weighing routes and pieces. Their returns are rules of thumb, counted in resources."""

from engine.events import Route
from engine.selfplay import pieces
from engine.selfplay.bots.outlook import Outlook
from engine.selfplay.choices import Purchase
from engine.selfplay.world import World
from engine.state import Player


def route_returns(world: World, me: Player, view: Outlook) -> dict[Route, float]:
    """Return what each free route should bring over the rest of the game."""
    state, sea, model = world.state, world.sea, world.model
    owned = sum(owners[0] == me.name for owners in state.claimed().values())
    # The more routes a player has, the less traffic another one adds to them.
    trips = _deliveries(world) * (view.turns_left + 1) / (2 + owned)
    yields, fresh, nearby = {}, {}, sea.colours.copy()
    for island, harvest in sea.harvests.items():
        yields[island] = sum(harvest) / 3 + view.leg / 3
        fresh[island] = min(world.stack_beside(island), model.claim_markets, 2)
        for ahead, _, _ in sea.legs.get(island, ()):
            nearby[island] |= sea.colours[ahead]
    returns = {}
    for route in world.free_routes():
        one, other = route
        joined = (me.name in state.shores.get(one, ())) + (me.name in state.shores.get(other, ()))
        # Colours that the route would bring within reach of each other, and markets it brings out.
        pairs = sea.colours[one] & nearby[other] | nearby[one] & sea.colours[other]
        cargo = 0.6 * pairs.bit_count() + 0.3 * (fresh[one] + fresh[other])
        returns[route] = (trips * (0.7 + 0.25 * joined) + cargo) * (yields[one] + yields[other])
    return returns


def piece_returns(world: World, me: Player, view: Outlook) -> dict[Purchase, float]:
    """Return what each piece that the player has room for should bring, in its best place."""
    state, model, turns = world.state, world.model, view.turns_left + 1
    returns = {}
    if me.proas < model.max_proas:
        returns[Purchase("proa")] = _proa_a_turn(world, me, view) * turns
    if me.explorers < model.max_explorers and me.explores == me.explorers:
        best = max(route_returns(world, me, view).values(), default=0)
        returns[Purchase("explorer")] = (best - model.least_bid) * min(view.turns_left, 2)
    if state.rules.kahuna_limit and (sites := pieces.kahuna_sites(state, me)):
        a_turn = {site: _kahuna_a_turn(world, me, view, site) for site in (*sites, *me.kahuna)}
        site = max(sites, key=a_turn.__getitem__)
        if len(me.kahuna) < state.rules.kahuna_limit:
            returns[Purchase("kahuna", site)] = a_turn[site] * turns
        if me.kahuna:
            worst = min(me.kahuna, key=a_turn.__getitem__)
            gain = (a_turn[site] - a_turn[worst]) * min(turns, 3)
            returns[Purchase("kahuna", site, worst)] = gain
    return returns


def best_payback(world: World, me: Player, view: Outlook) -> float:
    """Return how many times over a resource saved for next turn's pieces should come back."""
    model, paybacks = world.model, [0.0]
    if me.proas < model.max_proas and pieces.purse(me) < 3 * model.proa_price:
        paybacks.append(_proa_a_turn(world, me, view) / model.proa_price)
    if (
        len(me.kahuna) < world.state.rules.kahuna_limit
        and pieces.purse(me) < 3 * model.kahuna_price
    ):
        paybacks.append(2 * view.leg * (model.kahuna_yield - 0.7) / model.kahuna_price)
    return max(paybacks) * view.turns_left


def _deliveries(world: World) -> int:
    return min(world.state.rules.deliveries_per_turn, 10)


def _proa_a_turn(world: World, me: Player, view: Outlook) -> float:
    # Each further proa is of use less often: a market stops at the first island of its colour.
    gain: float = _deliveries(world) * (view.leg + world.model.delivery_vp) * 0.6 ** (me.proas - 2)
    return gain


def _kahuna_a_turn(world: World, me: Player, view: Outlook, island: str) -> float:
    owners = [owner for _, owner, _ in world.sea.legs[island]]
    own, markets = owners.count(me.name), world.sea.colours[island].bit_count()
    arrivals = _deliveries(world) * (0.2 + 0.2 * min(own, 3))
    extra_yield = sum(world.sea.harvests[island]) * (world.model.kahuna_yield - 1)
    # Gifts there bring their full value, and rivals have a reason to come and give them.
    gifts = 0.2 * min(markets, 3) * world.state.rules.small_shell_value
    return arrivals * extra_yield + gifts
