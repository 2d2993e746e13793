"""Holes in a log: events that were missed, and totals that are restated."""

from engine.events import TRACKS, Gap, Has
from engine.limits import MAX_MISSED_TURNS
from engine.problems import illegal
from engine.start import place_holdings
from engine.state import State
from engine.stated import book
from engine.turns import begin_turn, clear_up, last_turn_booked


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
