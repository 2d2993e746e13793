"""Applying the events of the map: explores, deliveries, pieces and markets."""

from itertools import pairwise

from engine.events import Build, Deliver, Explore, Market
from engine.legality import rule_off
from engine.problems import IllegalEventError
from engine.state import Exchange, Player, State
from engine.stated import book_changes, require_players
from engine.turns import count_opening_explore, cut_opening_short
from engine.words import count, join


def explore(state: State, event: Explore) -> None:
    player = state.player(event.player)
    require_route(state, event.route)
    require_players(state, event.changes)

    state.turns_played = state.turn
    state.exchange = None
    if owners := state.routes.get(event.route):
        state.warn(
            "route-taken",
            f"{' > '.join(event.route)} was already explored by {join(owners)}.",
            f"{player.name} now has it too. Check the names of the islands.",
        )
    claim_route(state, player.name, event.route)
    if event.changes:
        book_changes(state, event.changes, "explore")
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
    player, path, colour = state.player(event.player), event.path, event.colour
    state.require_islands(path)
    require_players(state, event.changes)

    if state.turn == 0:
        cut_opening_short(state)
    state.turns_played = state.turn
    player.deliveries += 1
    if player.deliveries > state.rules.deliveries_per_turn:
        state.warn(
            "too-many-deliveries",
            f"This is {player.name}'s delivery {player.deliveries} of turn {state.turn}, and the"
            f" rules allow {state.rules.deliveries_per_turn}.",
            'Is a "rot" missing?',
        )
    _check_path(state, player, path)

    matched = True
    if colour is not None and state.header.track_markets:
        if len(path) > 1:
            _move_markets(state, path[0], colour, -1)
        waiting = state.markets.get((path[-1], colour), 0)
        state.markets[path[-1], colour] = waiting + 1
        matched = waiting > 0
    state.exchange = Exchange(state.seq, player.name, path[-1], colour, matched)
    if event.changes:
        book_changes(state, event.changes, "deliver")


def build(state: State, event: Build) -> None:
    player = state.player(event.player)
    require_players(state, event.changes)
    if event.at is not None:
        _require_kahuna(state, player, event.at, event.leaving)

    if state.turn == 0:
        cut_opening_short(state)
    state.turns_played = state.turn
    if event.at is not None:
        _place_kahuna(state, player, event.at, event.leaving)
    elif event.piece == "proa":
        player.proas += 1
    else:
        player.explorers += 1
    book_changes(state, event.changes, "build")


def market(state: State, event: Market) -> None:
    if event.at not in state.islands:
        state.require_islands((event.at,))
    if state.header.track_markets:
        _move_markets(state, event.at, event.colour, event.change)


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


def _check_path(state: State, player: Player, path: tuple[str, ...]) -> None:
    if len(path) - 1 > player.proas:
        state.warn(
            "out-of-range",
            f"The path has {count(len(path) - 1, 'route')}, and {player.name} has"
            f" {count(player.proas, 'proa')}.",
            'Is a "builds proa" missing?',
        )
    for leg in pairwise(path):
        if leg not in state.routes:
            state.warn(
                "unclaimed-route",
                f"Nobody has explored {' > '.join(leg)}.",
                'Check the names of the islands, or add the missing "explores" line.',
            )
            return


def _move_markets(state: State, island: str, colour: str, change: int) -> None:
    after = state.markets.get((island, colour), 0) + change
    if after < 0:
        state.warn(
            "no-market",
            f"{island} has {count(after - change, f'{colour} market')}, too few to take {-change}.",
            f'Add the missing "market {colour} at {island}" earlier.',
        )
        after = 0
    state.markets[island, colour] = after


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
