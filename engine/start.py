"""Laying the table from a header."""

from functools import lru_cache

from engine.events import TRACKS
from engine.header import Header, Holdings
from engine.journal import Item, LedgerRow
from engine.legality import rule_off
from engine.rules import Rules
from engine.state import Player, State
from engine.voyages import claim_route, require_route


def begin(header: Header) -> State:
    """Return the state before the first event. An impossible position raises."""
    state = empty_table(header)
    holdings = header.position.players if header.position else {}
    for name in holdings:
        if name not in state.players:
            state.refuse_player(name)
    for player in state.players.values():
        held = holdings.get(player.name)
        if held or header.start:
            _endow(state, player, held)
        if held:
            _place(state, player, held)
    return state


def empty_table(header: Header) -> State:
    """Return the players in their seats, with no points, resources or position."""
    rules = _shared(header.rules)
    players = {
        name: Player(name, rules.start_proas, rules.start_explorers) for name in header.players
    }
    return State(header, rules, players, frozenset(header.islands), turn=first_turn(header))


def first_turn(header: Header) -> int:
    """Return the turn at which the log begins: 0 if it has an opening."""
    if header.position:
        return header.position.turn
    return 0 if header.rules.opening_passes else 1


@lru_cache(maxsize=256)
def _shared(rules: Rules) -> Rules:
    """Return one object for equal rule sets, so that what is cached by rules is found at once."""
    return rules


def _endow(state: State, player: Player, held: Holdings | None) -> None:
    for track in TRACKS:
        if total := getattr(held, track, 0) + getattr(state.header.start, track, 0):
            setattr(player, track, total)
            state.journal.ledger.append(
                LedgerRow(0, state.turn, player.name, track, total, "start")
            )


def _place(state: State, player: Player, held: Holdings) -> None:
    if held.proas is not None:
        player.proas = held.proas
    if held.explorers is not None:
        player.explorers = held.explorers
    if held.kahuna and not state.rules.kahuna_limit:
        raise rule_off("kahuna", "kahuna_limit 2", about="kahuna")
    state.require_islands(held.kahuna)
    player.kahuna = held.kahuna
    for route in held.routes:
        require_route(state, route)
        claim_route(state, player.name, *route)
    for kula in held.kula:
        state.items_made += 1
        player.kula += (Item(state.items_made, kula.kind, kula.size, kula.stale),)
        state.trace("start", player, player.kula[-1])
