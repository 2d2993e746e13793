"""Applying the events of the map: explores, deliveries, pieces and markets."""

from itertools import pairwise

from engine.events import Build, Deliver, Explore, Market
from engine.legality import rule_off
from engine.problems import IllegalEventError
from engine.state import Exchange, Player, State
from engine.stated import book_changes
from engine.turns import begin_play, count_opening_explore
from engine.words import count, join


def explore(state: State, event: Explore) -> None:
    player = state.players.get(event.player) or state.refuse_player(event.player)
    require_route(state, event.route)
    if event.changes:
        book_changes(state, event.changes, "explore")

    state.turns_played = state.turn
    state.exchange = None
    if owners := state.routes.get(event.route):
        state.warn(
            "route-taken",
            f"{' > '.join(event.route)} was already explored by {join(owners)}.",
            f"{player.name} now has it too. Check the names of the islands.",
        )
    claim_route(state, player.name, event.route)
    if state.turn == 0:
        count_opening_explore(state, player)
        return
    player.explores += 1
    if player.explores > player.explorers:
        state.warn(
            "too-many-explores",
            f"{player.name} has {count(player.explorers, 'explorer')}, and this is explore"
            f" {player.explores} of the turn.",
            'Is a "rot" or a "builds explorer" missing?',
        )


def deliver(state: State, event: Deliver) -> None:
    player = state.players.get(event.player) or state.refuse_player(event.player)
    path, colour, routes, unclaimed = event.path, event.colour, state.routes, None
    for leg in pairwise(path):
        if leg not in routes:
            unclaimed = leg
            break
    legs, island, matched = len(path) - 1, path[-1], True
    if unclaimed or not legs:  # the islands of a route were checked when it was claimed
        state.require_islands(path)
    begin_play(state, event.changes, "deliver")

    player.deliveries += 1
    if player.deliveries > state.rules.deliveries_per_turn:
        state.warn(
            "too-many-deliveries",
            f"This is {player.name}'s delivery {player.deliveries} of turn {state.turn}, and the"
            f" rules allow {state.rules.deliveries_per_turn}.",
            'Is a "rot" missing?',
        )
    if legs > player.proas:
        state.warn(
            "out-of-range",
            f"The path has {count(legs, 'route')}, and {player.name} has"
            f" {count(player.proas, 'proa')}.",
            'Is a "builds proa" missing?',
        )
    if unclaimed:
        state.warn(
            "unclaimed-route",
            f"Nobody has explored {' > '.join(unclaimed)}.",
            'Check the names of the islands, or add the missing "explores" line.',
        )
    if colour is not None and state.header.track_markets:
        if legs:
            _move_markets(state, (path[0], colour), -1)
        matched = _move_markets(state, (island, colour), 1) > 0
    state.exchange = Exchange(state.seq, player.name, island, colour, matched)


def build(state: State, event: Build) -> None:
    player = state.players.get(event.player) or state.refuse_player(event.player)
    if event.at is not None:
        _require_kahuna(state, player, event.at, event.leaving)
    begin_play(state, event.changes, "build")

    if event.at is not None:
        _place_kahuna(state, player, event.at, event.leaving)
    elif event.piece == "proa":
        player.proas += 1
    else:
        player.explorers += 1


def market(state: State, event: Market) -> None:
    if event.at not in state.islands:
        state.require_islands((event.at,))
    if state.header.track_markets:
        _move_markets(state, (event.at, event.colour), event.change)


def require_route(state: State, route: tuple[str, str]) -> None:
    state.require_islands(route)
    if route[0] == route[1]:
        message = f"A route joins two islands, but both ends are {route[0]}. Mend one of them."
        raise IllegalEventError("unreadable", message, about=route[0])


def claim_route(state: State, name: str, route: tuple[str, str]) -> None:
    owners = state.routes.get(route, ())
    if name not in owners:
        state.routes[route] = state.routes[route[1], route[0]] = (*owners, name)
    for island in route:
        present = state.shores.get(island, ())
        if name not in present:
            state.shores[island] = (*present, name)


def _move_markets(state: State, stack: tuple[str, str], change: int) -> int:
    """Add to or take from an island's markets of a colour, and return how many there were."""
    before = state.markets.get(stack, 0)
    if before + change < 0:
        island, colour = stack
        state.warn(
            "no-market",
            f"{island} has {count(before, f'{colour} market')}, too few to take {-change}.",
            f'Add the missing "market {colour} at {island}" earlier.',
        )
        change = -before
    state.markets[stack] = before + change
    return before


def _require_kahuna(state: State, player: Player, at: str, leaving: str | None) -> None:
    if not state.rules.kahuna_limit:
        raise rule_off("kahuna", "kahuna_limit 2")
    state.require_islands((at, leaving or at))
    if leaving is not None and leaving not in player.kahuna:
        where = f", only at {join(player.kahuna)}" if player.kahuna else ""
        message = (
            f"{player.name} has no kahuna at {leaving}{where}. For a new one, write"
            f' "{player.name} builds kahuna at {at}".'
        )
        raise IllegalEventError("no-kahuna", message)


def _place_kahuna(state: State, player: Player, at: str, leaving: str | None) -> None:
    islands = [*player.kahuna, at]
    if leaving is not None:
        islands.remove(leaving)
    elif len(islands) > state.rules.kahuna_limit:
        state.warn(
            "too-many-kahuna",
            f"{player.name} now has {len(islands)} kahuna, over the limit of"
            f" {state.rules.kahuna_limit}.",
            'If one was moved, write "moves kahuna".',
        )
    player.kahuna = tuple(islands)
