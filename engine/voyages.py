"""Applying the events of the map: explores, deliveries, pieces and markets."""

from engine.events import Build, Deliver, Explore, Market, Route
from engine.legality import allow, rule_off
from engine.own_clauses import Due, Scene, book_dues, breaches_of, dues_of
from engine.problems import IllegalEventError
from engine.state import Exchange, Player, State
from engine.stated import book_changes, require_players
from engine.turns import count_opening_explore, cut_opening_short
from engine.words import count, join


def explore(state: State, event: Explore) -> None:
    player = state.players.get(event.player) or state.refuse_player(event.player)
    one, other = event.route
    if one == other or (state.islands and not state.islands.issuperset(event.route)):
        require_route(state, event.route)
    dues = _judge_purchase(state, event) if state.rules.clauses else None
    if event.changes:
        book_changes(state, event.changes, "explore")
    if dues:
        book_dues(state, dues)

    state.turns_played = state.turn
    state.exchange = None
    if owners := claim_route(state, player.name, one, other):
        state.warn(
            "route-taken",
            f"{one} > {other} was already explored by {join(owners)}.",
            f"{player.name} now has it too. Check the names of the islands.",
        )
    if state.turn == 0:
        count_opening_explore(state, player)
        return
    player.explores += 1
    if player.explores > player.explorers:
        state.doubt(
            "too-many-explores",
            f"{player.name} has {count(player.explorers, 'explorer')}, and this is explore"
            f" {player.explores} of the turn.",
            'Is a "rot" or a "builds explorer" missing?',
        )


def deliver(state: State, event: Deliver) -> None:
    player = state.players.get(event.player) or state.refuse_player(event.player)
    path, colour, matched = event.path, event.colour, True
    island, legs = path[-1], len(path) - 1
    unclaimed = legs and _unclaimed_leg(state, path)
    if state.islands and (unclaimed or not legs):  # a route's ends were checked at its claim
        state.require_islands(path)
    dues = dues_of(Scene.of_delivery(state, event)) if state.rules.clauses else None
    if not state.turn:
        cut_opening_short(state, event.changes)
    if event.changes:
        book_changes(state, event.changes, "deliver")
    if dues:
        book_dues(state, dues)
    state.turns_played = state.turn

    player.deliveries += 1
    if player.deliveries > state.rules.deliveries_per_turn:
        state.doubt(
            "too-many-deliveries",
            f"This is {player.name}'s delivery {player.deliveries} of turn {state.turn}, and the"
            f" rules allow {state.rules.deliveries_per_turn}.",
            'Is a "rot" missing?',
            explained=state.turn_unsure,
        )
    if legs > player.proas:
        state.doubt(
            "out-of-range",
            f"The path has {count(legs, 'route')}, and {player.name} has"
            f" {count(player.proas, 'proa')}.",
            'Is a "builds proa" missing?',
        )
    if unclaimed:
        state.doubt(
            "unclaimed-route",
            f"Nobody has explored {unclaimed}.",
            'Check the names of the islands, or add the missing "explores" line.',
        )
    if colour and state.header.track_markets:
        stacks = state.markets.get(colour) or state.markets.setdefault(colour, {})
        if legs and (there := stacks.get(path[0])):
            stacks[path[0]] = there - 1
        elif legs:
            _take_too_many(state, path[0], colour, 1)
        there = stacks.get(island, 0)
        stacks[island], matched = there + 1, there > 0
    state.exchange = Exchange(state.seq, player.name, island, colour, matched)


def build(state: State, event: Build) -> None:
    player = state.players.get(event.player) or state.refuse_player(event.player)
    if event.at is not None:
        _require_kahuna(state, player, event.at, event.leaving)
    dues = _judge_purchase(state, event) if state.rules.clauses else None
    if not state.turn:
        cut_opening_short(state, event.changes)
    if event.changes:
        book_changes(state, event.changes, "build")
    if dues:
        book_dues(state, dues)
    state.turns_played = state.turn

    proas, explorers = player.passing_pieces
    if event.at is not None:
        _place_kahuna(state, player, event.at, event.leaving)
    elif event.piece == "proa":
        player.proas += 1
        player.passing_pieces = proas + event.this_turn, explorers
    else:
        player.explorers += 1
        player.passing_pieces = proas, explorers + event.this_turn
    state.count_pieces(player)


def market(state: State, event: Market) -> None:
    island, colour = event.at, event.colour
    if state.islands and island not in state.islands:
        state.require_islands((island,))
    if state.header.track_markets:
        stacks = state.markets.get(colour) or state.markets.setdefault(colour, {})
        if (left := stacks.get(island, 0) + event.change) >= 0:
            stacks[island] = left
        else:
            _take_too_many(state, island, colour, -event.change)


def require_route(state: State, route: Route) -> None:
    state.require_islands(route)
    if route[0] == route[1]:
        message = f"A route joins two islands, but both ends are {route[0]}. Correct one of them."
        raise IllegalEventError("unreadable", message, about=route[0])


def claim_route(state: State, name: str, one: str, other: str) -> tuple[str, ...]:
    """Give a player a route, and return who had it before."""
    routes, shores = state.routes, state.shores
    for island in one, other:
        if island not in routes:
            routes[island], shores[island] = {}, (name,)
        elif name not in shores[island]:
            shores[island] += (name,)
    owners = routes[one].get(other, ())
    if name not in owners:
        routes[one][other] = routes[other][one] = (*owners, name)
        player = state.players[name]
        player.routes += 1
        state.count_pieces(player)
    return owners


def _judge_purchase(state: State, event: Explore | Build) -> list[Due]:
    """Refuse what a clause forbids, and return what clauses pay."""
    require_players(state, event.changes)
    scene = Scene.of_purchase(state, event)
    dues = dues_of([scene])
    allow(state, event, breaches_of(scene))
    return dues


def _unclaimed_leg(state: State, path: tuple[str, ...]) -> str | None:
    routes, here = state.routes, path[0]
    for ahead in path[1:]:
        if here not in routes or ahead not in routes[here]:
            return f"{here} > {ahead}"
        here = ahead
    return None


def _take_too_many(state: State, island: str, colour: str, wanted: int) -> None:
    there = count(state.waiting(island, colour), f"{colour} market")
    state.doubt(
        "no-market",
        f"{island} has {there}, too few to take {wanted}.",
        f'Add the missing "market {colour} at {island}" earlier.',
    )
    state.markets[colour][island] = 0


def _require_kahuna(state: State, player: Player, at: str, leaving: str | None) -> None:
    if not state.rules.kahuna_limit:
        raise rule_off("kahuna", "kahuna_limit 2")
    state.require_islands((at, leaving or at))
    if leaving is not None and leaving not in player.kahuna and state.last_gap is None:
        where = f", only at {join(player.kahuna)}" if player.kahuna else ""
        message = (
            f"{player.name} has no kahuna at {leaving}{where}. For a new one, write"
            f' "{player.name} builds kahuna at {at}".'
        )
        raise IllegalEventError("no-kahuna", message)


def _place_kahuna(state: State, player: Player, at: str, leaving: str | None) -> None:
    islands = [*player.kahuna, at]
    if leaving in player.kahuna:
        islands.remove(leaving)
    elif leaving is not None:
        state.doubt("no-kahuna", f"{player.name} had no kahuna at {leaving}, so this is new.", "")
    elif len(islands) > state.rules.kahuna_limit:
        state.doubt(
            "too-many-kahuna",
            f"{player.name} now has {len(islands)} kahuna, over the limit of"
            f" {state.rules.kahuna_limit}.",
            'If one was moved, write "moves kahuna".',
        )
    player.kahuna = tuple(islands)
