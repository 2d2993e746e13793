"""Setting the table to what a log states: at its start, and after events were missed."""

from functools import lru_cache

from engine.events import TRACKS, Gap, Has
from engine.header import Header, Holdings
from engine.journal import Item
from engine.legality import rule_off
from engine.limits import MAX_MISSED_TURNS
from engine.problems import illegal
from engine.rules import Rules
from engine.state import Player, State
from engine.stated import book
from engine.turns import begin_turn, clear_up, first_turn, last_turn_booked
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
    state = State(header, rules, players, frozenset(header.islands), turn=first_turn(header))
    if header.score_sheet:
        state.counted_clauses = frozenset(rules.clauses)
    return state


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


def gap(state: State, event: Gap) -> None:
    now = max(state.turn, 1)
    skipped = (event.turn or now) - now
    if skipped < 0:
        cause = f"Play cannot resume in turn {event.turn}, since the log is already in turn {now}."
        raise illegal("wrong-turn", cause, 'Correct the number, or remove a "rot" above.')
    if state.turns_skipped + skipped > MAX_MISSED_TURNS:
        cause = f"This is past the limit of {MAX_MISSED_TURNS:,} missed turns in a game."
        raise illegal("wrong-turn", cause, "Correct the number.")

    state.note_gap()
    state.exchange = state.enhanced = None
    if state.turn == 0:
        begin_turn(state, first_seq=state.seq)
    for _ in range(skipped):
        clear_up(state)
        begin_turn(state, first_seq=state.seq)
    if skipped:
        state.turns_skipped += skipped
        state.resumed_in = state.turn
    state.turn_unsure = event.turn is None
    for player in state.players.values():
        state.set_unsure(player, TRACKS)


def has(state: State, event: Has) -> None:
    player = state.players.get(event.player) or state.refuse_player(event.player)
    place_holdings(state, player, event)
    restated = [track for track in state.known_tracks if getattr(event, track) is not None]
    for track in restated:
        difference = getattr(event, track) - getattr(player, track)
        turn = last_turn_booked(state) if state.finished_by else state.turn
        book(state, player, track, difference, "has", turn)
        if track == "prestige":  # a restated total is no gain of this turn
            player.began_with = player.began_with[0] + difference, player.began_with[1] + difference
    state.set_unsure(player, player.unsure.difference(restated))
