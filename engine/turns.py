"""The opening, the end of a turn, and the end of the game."""

from operator import attrgetter

from engine.end_words import is_abandoned, named_winners
from engine.events import Change, End, Rot
from engine.journal import Item
from engine.own_scoring import book_dues, for_rot
from engine.state import Hand, Player, State
from engine.stated import book_changes, require_players

_PRESTIGE = attrgetter("prestige")


def next_to_open(state: State) -> str | None:
    """Return who explores next in the switchback opening, or None once it is over."""
    if state.turn > 0:
        return None
    seats = state.header.players
    passes, step = divmod(state.opening_explores, len(seats))
    return seats[-1 - step] if passes % 2 else seats[step]


def count_opening_explore(state: State, player: Player) -> None:
    if (due := next_to_open(state)) != player.name:
        state.warn(
            "opening-order",
            f"It is {due}'s turn to explore in the opening, not {player.name}'s.",
            'Check the order of these lines, and that "players" is in seat order.',
        )
    state.opening_explores += 1
    if state.opening_explores == _opening_length(state):
        begin_turn(state, first_seq=state.seq + 1)


def cut_opening_short(state: State, changes: tuple[Change, ...]) -> None:
    """Begin turn 1 at a deliver, a build or a rot, unless its changes will be refused."""
    require_players(state, changes)
    state.warn(
        "opening-short",
        f"Play begins after {state.opening_explores} of the opening's {_opening_length(state)}"
        " explores.",
        'Add the missing ones, or write "resume turn 1" in the header.',
    )
    begin_turn(state, first_seq=state.seq)


def rot(state: State, event: Rot) -> None:
    dues = for_rot(state, state.players.values())
    if not state.turn:
        cut_opening_short(state, event.changes)
    book_changes(state, event.changes, "rot")
    book_dues(state, dues)
    state.turns_played = state.turn
    clear_up(state)
    if state.header.blanks:
        for player in state.players.values():
            state.set_unsure(player, state.header.blank_tracks(player.name, state.turn))

    leader = max(state.players.values(), key=_PRESTIGE)
    if state.rules.ends_at(leader.prestige):
        if not event.stood:
            state.finished_by = "prestige"
            return
        if not state.header.score_sheet:  # a score sheet does not say where its track ended
            state.warn(
                "played-on",
                f"{leader.name} has {leader.prestige} prestige and the track ends at"
                f" {state.rules.prestige_end}, but the table played on.",
                'If it played to another end, set "prestige_end" in "rules".',
            )
    begin_turn(state, first_seq=state.seq + 1)


def end(state: State, event: End) -> None:
    state.stated_end = event.cause
    if event.cause:
        state.named_at_end = named_winners(event.cause, state.header.players)
        state.abandoned = not state.named_at_end and is_abandoned(event.cause)
    finish(state)


def finish(state: State) -> None:
    """End the game on the table's word."""
    state.exchange = None
    state.turns_played = max(state.turns_played, state.resumed_in)
    state.finished_by = state.finished_by or "stated"


def clear_up(state: State) -> None:
    """Do what a turn's end does to the table: kula rots, and one-turn pieces go."""
    state.exchange, state.turn_unsure = None, False
    for player in state.players.values():
        proas, explorers = player.passing_pieces
        if proas or explorers:
            player.proas = max(player.proas - proas, 0)
            player.explorers = max(player.explorers - explorers, 0)
            player.passing_pieces = 0, 0
            state.count_pieces(player)
        player.explores = player.deliveries = 0
        if player.hand.size or player.rotted:
            _rot_kula(state, player)


def _rot_kula(state: State, player: Player) -> None:
    items, player.hand = player.kula, Hand()
    player.rotted = frozenset((item.kind, item.size) for item in items if item.stale)
    for item in items:
        if item.stale:
            state.trace("rotted", player, item)
        else:
            stale = Item(item.number, item.kind, item.size, True)
            player.hand.add(stale)
            state.trace("staled", player, stale)


def _opening_length(state: State) -> int:
    return state.rules.opening_passes * len(state.players)


def begin_turn(state: State, first_seq: int) -> None:
    state.turn += 1
    state.journal.turn_starts.append(first_seq)
