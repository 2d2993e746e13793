"""The opening, the end of a turn, and the end of the game."""

from operator import attrgetter
from typing import Literal

from engine.end_words import is_abandoned, named_winners
from engine.events import Change, End, Rot
from engine.header import Header
from engine.journal import Item
from engine.own_clauses import Scene, book_dues, dues_of, endings_of, has_clause
from engine.state import Hand, Player, State
from engine.stated import book_changes, require_players
from engine.words import quote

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
    dues = dues_of(Scene.of_everyone("rot", state)) if state.rules.clauses else []
    if not state.turn:
        cut_opening_short(state, event.changes)
    book_changes(state, event.changes, "rot")
    book_dues(state, dues)
    state.turns_played = state.turn
    clear_up(state)
    if state.header.blanks:
        for player in state.players.values():
            state.set_unsure(player, state.header.blank_tracks(player.name, state.turn))

    if state.rules.clauses:
        look_for_ending(state, Scene.of_everyone("rot", state))
    if state.is_last_turn:
        if not event.stood:
            finish(state, "clause" if state.ending else "prestige")
            return
        if not state.header.score_sheet:  # a score sheet does not say where its track ended
            _warn_of_playing_on(state)
    begin_turn(state, first_seq=state.seq + 1)


def look_for_ending(
    state: State, scenes: list[Scene], between: tuple[str, str] | None = None
) -> None:
    """Apply the clauses that end the game, now that their occasion has passed."""
    names, dues = endings_of(scenes)
    book_dues(state, dues, between, scenes[0].turn)
    at_once = [name for name in names if state.rules.clauses[name].ends_at_once]
    if at_once or (names and not state.ending):
        state.ending = (at_once or names)[0]
        what = "ends the game" if at_once or scenes[0].on == "rot" else "makes this the last turn"
        state.journal.endings.append((state.seq, f"{what}: {state.rules.describe(state.ending)}"))
    if at_once:
        finish(state, "clause")


def _warn_of_playing_on(state: State) -> None:
    if state.ending:
        cause, advice = f"The clause {quote(state.ending)} ends the game here", "change the clause"
    else:
        leader, end = max(state.players.values(), key=_PRESTIGE), state.rules.prestige_end
        cause = f"{leader.name} has {leader.prestige} prestige and the track ends at {end}"
        advice = 'set "prestige_end" in "rules"'
    state.warn(
        "played-on", f"{cause}, but the table played on.", f"If it played to another end, {advice}."
    )


def end(state: State, event: End) -> None:
    state.stated_end = event.cause
    if event.cause:
        state.named_at_end = named_winners(event.cause, state.header.players)
        state.abandoned = not state.named_at_end and is_abandoned(event.cause)
    finish(state)


def finish(state: State, by: Literal["prestige", "clause", "stated"] = "stated") -> None:
    """End the game, unless it has ended, and pay what is due at the end."""
    state.exchange = None
    state.turns_played = max(state.turns_played, state.resumed_in)
    if state.finished_by:
        return
    is_played_out = not state.abandoned or state.header.winners
    if state.rules.clauses and is_played_out:
        if by == "stated":
            _warn_of_no_last_rot(state)
        dues = dues_of(Scene.of_everyone("end", state))
        book_dues(state, dues, turn=last_turn_booked(state))
    state.finished_by, state.finished_at = by, state.seq


def _warn_of_no_last_rot(state: State) -> None:
    is_mid_turn = state.turns_played == state.turn and not state.header.score_sheet
    if is_mid_turn and state.is_last_turn and has_clause(state.rules, "pays", "rot", "end"):
        state.warn(
            "no-last-rot",
            "The last turn has no rot, which can change what your clauses pay.",
            'If the table finished the turn, write "rot" at its end.',
        )


def last_turn_booked(state: State) -> int:
    """Return the last turn that was played or booked in, to which a game's last rows belong."""
    booked = (row.turn for row in state.journal.ledger[-1:])
    return max(state.turns_played, first_turn(state.header), *booked)


def first_turn(header: Header) -> int:
    """Return the turn at which the log begins: 0 if it has an opening."""
    if header.position:
        return header.position.turn
    return 0 if header.rules.opening_passes else 1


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
    items, player.hand, rotted = player.hand, Hand(), []
    for item in items:
        if item.stale:
            rotted.append((item.kind, item.size))
            state.trace("rotted", player, item)
        else:
            stale = Item(item.number, item.kind, item.size, True)
            player.hand.add(stale)
            state.trace("staled", player, stale)
    player.rotted = frozenset(rotted)


def _opening_length(state: State) -> int:
    return state.rules.opening_passes * len(state.players)


def begin_turn(state: State, first_seq: int) -> None:
    if state.turn:
        state.ending = None  # the table played on past it
    state.turn += 1
    for player in state.players.values():
        player.began_with = player.began_with[1], player.prestige
    state.journal.turn_starts.append(first_seq)
