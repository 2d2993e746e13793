"""Weighing routes and pieces. Their returns are rules of thumb, counted in resources."""

from typing import Final

from engine.events import Route
from engine.selfplay import pieces
from engine.selfplay.bots.outlook import Outlook, rounds_a_turn
from engine.selfplay.choices import Purchase
from engine.selfplay.world import World
from engine.state import Player

# When markets are hard to bring together, what these are worth in a turn, in yields.
_AN_OPENING: Final = 2.0  # each market or colour that a route brings within reach
_MORE_REACH: Final = 12.0
_PLENTY: Final = 1.5  # markets within reach of a match, for each delivery of the turn


def route_returns(world: World, me: Player, view: Outlook) -> dict[Route, float]:
    """Return what each free route should bring over the rest of the game."""
    state, index, model = world.state, world.index, world.model
    # The more routes a player has, the less traffic another one adds to them.
    trips = rounds_a_turn(state.rules) * (view.turns_left + 1) / (2 + me.routes)
    brought = min(model.claim_markets, 2)
    yields, fresh, nearby, own = {}, {}, index.colours.copy(), set()
    for island, (fish, shells) in index.harvests.items():
        yields[island] = (fish + shells + view.leg) / 3
        hidden = world.stack_beside(island)
        fresh[island] = hidden if hidden < brought else brought
        for ahead, owner, _ in index.legs.get(island, ()):
            nearby[island] |= index.colours[ahead]
            if owner == me.name:
                own.add(island)
    need = _AN_OPENING * view.unit * _shortage(world, me) * min(view.turns_left + 1, 2)
    waters = _waters(world) if need else {}
    colours = dict.fromkeys(waters.values(), 0)
    for island, water in waters.items():
        colours[water] |= index.colours[island]
    returns, here = {}, index.colours
    for route in world.free_routes():
        one, other = route
        joined = (one in own) + (other in own)
        # Colours that the route would bring within reach of each other, and markets it brings out.
        pairs = (here[one] & nearby[other] | nearby[one] & here[other]).bit_count()
        cargo = 0.6 * pairs + 0.3 * (fresh[one] + fresh[other])
        worth = (trips * (0.7 + 0.25 * joined) + cargo) * (yields[one] + yields[other])
        if need:
            apart = waters[one] != waters[other]
            linked = (colours[waters[one]] & colours[waters[other]]).bit_count() if apart else 0
            opened = fresh[one] + fresh[other] + linked + pairs / 2
            worth += need * (opened if opened < 4 else 4)
        returns[route] = worth
    return returns


def piece_returns(world: World, me: Player, view: Outlook) -> dict[Purchase, float]:
    """Return what each piece that the player has room for should bring, in its best place."""
    state, model, turns = world.state, world.model, view.turns_left + 1
    returns = {}
    if me.proas < model.max_proas:
        # A free proa that is on its way would only come sooner.
        waits = min(turns, max(me.proas - state.turn, 0) + 1) if model.free_proas else turns
        need = _MORE_REACH * view.unit * _shortage(world, me) * min(waits, 2)
        returns[Purchase("proa")] = proa_a_turn(world, me, view) * waits + need
    all_out = me.explorers <= me.explores and me.explorers < model.max_explorers
    if all_out and turns > 2 and 2 * me.purse >= model.explorer_price:
        best = max(route_returns(world, me, view).values(), default=0)
        returns[Purchase("explorer")] = (best - model.least_bid) * min(view.turns_left, 2)
    # VP are worth cashing for only part of a kahuna's price.
    in_reach = 3 * me.purse >= (model.kahuna_move_price if me.kahuna else model.kahuna_price)
    if state.rules.kahuna_limit and in_reach and (sites := pieces.kahuna_sites(state, me)):
        a_turn = {site: _kahuna_a_turn(world, me, site, view) for site in (*sites, *me.kahuna)}
        site = max(sites, key=a_turn.__getitem__)
        if len(me.kahuna) < state.rules.kahuna_limit:
            returns[Purchase("kahuna", site)] = a_turn[site] * turns
        if me.kahuna:
            worst = min(me.kahuna, key=a_turn.__getitem__)
            gain = (a_turn[site] - a_turn[worst]) * min(turns, 2)
            returns[Purchase("kahuna", site, worst)] = gain
    return returns


def best_payback(world: World, me: Player, view: Outlook) -> float:
    """Return how many times over a resource saved for next turn's building should come back."""
    model, rules, purse, paybacks = world.model, world.state.rules, me.purse, [0.0]
    if me.proas < model.max_proas and purse < 3 * model.proa_price and not model.free_proas:
        paybacks.append(proa_a_turn(world, me, view) / model.proa_price)
    if len(me.kahuna) < rules.kahuna_limit and purse < 3 * model.kahuna_price:
        paybacks.append(2 * view.leg * (model.kahuna_yield - 0.7) / model.kahuna_price)
    if purse < 3 * model.least_bid:
        paybacks.append(2 * view.leg * rounds_a_turn(rules) / (2 + me.routes) / model.least_bid)
    return max(paybacks) * view.turns_left


def proa_a_turn(world: World, me: Player, view: Outlook) -> float:
    # Each further proa is of use less often: a market stops at the first island of its colour.
    a_delivery = (view.leg + world.model.delivery_vp * view.unit) * 0.7 ** (me.proas - 2)
    return float(rounds_a_turn(world.state.rules) * a_delivery)


def _shortage(world: World, me: Player) -> float:
    """Return the share of this turn's deliveries that the player might find no market for."""
    wanted = len(world.state.players) * rounds_a_turn(world.state.rules) * _PLENTY
    return max(1 - len(list(world.index.matches(me))) / wanted, 0.0) if wanted else 0.0


def _waters(world: World) -> dict[str, str]:
    """Name for each island the group of islands that explored routes join it to."""
    legs, waters = world.index.legs, dict[str, str]()
    for first in world.index.colours:
        joined = [] if first in waters else [first]
        for island in joined:
            waters[island] = first
            for ahead, _, _ in legs.get(island, ()):
                if ahead not in waters:
                    waters[ahead] = first
                    joined.append(ahead)
    return waters


def _kahuna_a_turn(world: World, me: Player, island: str, view: Outlook) -> float:
    index, rules = world.index, world.state.rules
    own = [owner for _, owner, _ in index.legs.get(island, ())].count(me.name)
    arrivals = rounds_a_turn(rules) * (0.2 + 0.2 * min(own, 3))
    extra_yield = sum(index.harvests[island]) * (world.model.kahuna_yield - 1)
    # Gifts there bring their full value, and rivals have a reason to come and give them.
    gifts = 0.2 * min(index.colours[island].bit_count(), 3) * rules.small_shell_value
    return arrivals * extra_yield + gifts * view.unit
