"""Laying the table from a header."""

from functools import lru_cache

from engine.events import TRACKS, Has
from engine.header import Header, Holdings
from engine.journal import Item
from engine.legality import rule_off
from engine.rules import Rules
from engine.state import Player, State
from engine.stated import book
from engine.turns import first_turn
from engine.voyages import claim_route, require_route


def begin(header: Header) -> State:
    """Return the state before the first event. An impossible position raises."""
    state = empty_table(header)
    holdings = header.position.players if header.position else {}
    for name in (*holdings, *header.player_tags, *header.winners, *header.blanks):
        if name not in state.players:
            state.refuse_player(name)
    for player in state.players.values():
        held = holdings.get(player.name)
        for track in TRACKS:
            total = getattr(held, track, 0) + getattr(header.start, track, 0)
            book(state, player, track, total, "start")
        player.began_with = player.prestige, player.prestige
        if held:
            place_holdings(state, player, held)
    return state


def empty_table(header: Header) -> State:
    """Return the players in their seats, with no points, resources or position."""
    rules = _shared(header.rules)
    players = {
        name: Player(name, rules.start_proas, rules.start_explorers) for name in header.players
    }
    return State(header, rules, players, frozenset(header.islands), turn=first_turn(header))


@lru_cache(maxsize=256)
def _shared(rules: Rules) -> Rules:
    """Return one object for equal rule sets, so that what is cached by rules is found at once."""
    return rules


def place_holdings(state: State, player: Player, held: Holdings | Has) -> None:
    """Give a player these pieces, routes and items, or refuse them all."""
    if held.kahuna and not state.rules.kahuna_limit:
        raise rule_off("kahuna", "kahuna_limit 2", about="kahuna")
    state.require_islands(held.kahuna)
    for route in held.routes:
        require_route(state, route)

    if held.proas is not None:
        player.proas = held.proas
    if held.explorers is not None:
        player.explorers = held.explorers
    player.kahuna += tuple(island for island in held.kahuna if island not in player.kahuna)
    state.count_pieces(player)
    for route in held.routes:
        claim_route(state, player.name, *route)
    for kula in held.kula:
        state.items_made += 1
        item = Item(state.items_made, kula.kind, kula.size, kula.stale)
        player.hand.add(item)
        state.trace("start", player, item)
