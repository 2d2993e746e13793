"""A form for each kind of event. Each draws its controls and returns the events that they spell."""

from collections.abc import Callable, Sequence
from typing import Any, cast

import streamlit as st
from msgspec import structs

from dashboard import widgets
from dashboard.record.pickers import Form, IncompleteError
from engine import events as e
from engine.events import TRACKS, Event, Piece
from engine.limits import MAX_TEXT
from engine.moves import Move
from kula_log.recording import next_moves
from kula_log.recording.live_game import LiveGame
from kula_log.recording.messages import NOT_FOR_KULA
from kula_log.render.wording import TRACK_NAMES

Events = tuple[Event, ...]
_NO_COLOUR = "not noted"


def on_offer(table: LiveGame, *, bent: bool) -> dict[str, Callable[[Form], Events]]:
    """Return the forms of what can happen now, the likeliest first."""
    state, players = table.state, table.header.players

    def anyone(may: Callable[[LiveGame, str], bool]) -> bool:
        return in_play if bent else any(may(table, name) for name in players)

    def allowed(event: Event) -> bool:
        return next_moves.is_clean(state, event, but=["opening-short"] if bent else [])

    in_play = not state.finished_by and not state.enhanced
    may_adjust = allowed(e.Adjust((e.Change(players[0]),)))
    forms = {
        "Return": (_return, next_moves.returns(state, bent=bent)),
        "Gift": (_gift, next_moves.gifts(state, bent=bent)),
        "Explore": (_explore, anyone(next_moves.may_explore)),
        "Deliver": (_deliver, anyone(next_moves.may_deliver)),
        "Build": (_build, anyone(next_moves.may_build)),
        "End turn": (_rot, allowed(e.Rot())),
        "Market": (_market, may_adjust),
        "Adjust": (_adjust, may_adjust),
        "Check pegs": (_check, True),
        "Note": (_note, True),
        "End game": (_end, allowed(e.End())),
    }
    return {name: form for name, (form, possible) in forms.items() if possible}


def _explore(form: Form) -> Events:
    player = form.player("Who explores", next_moves.may_explore)

    def onward(path: Sequence[str]) -> list[str]:
        return next_moves.route_ends(form.table, path[0] if path else None)

    route = form.islands("Route", onward, most=2, may_be_new=True)
    if len(route) < 2:
        raise IncompleteError("Choose both ends of the route.")
    return (e.Explore(player, (route[0], route[1]), form.changes(player)),)


def _deliver(form: Form) -> Events:
    player = form.player("Who delivers", next_moves.may_deliver)
    picked = form.pick("Colour", [*next_moves.colours(form.table), _NO_COLOUR])
    colour = None if picked == _NO_COLOUR else picked
    path = form.islands(
        "Path", lambda path: next_moves.next_stops(form.table, player, colour, path), player
    )
    if not path:
        raise IncompleteError("Tap each island of the path, or only the destination.")
    return (e.Deliver(player, tuple(path), colour, form.changes(player)),)


def _gift(form: Form) -> Events:
    moves = next_moves.gifts(form.table.state, bent=form.bent)
    return _item(form, moves[name := form.pick("To whom", moves)], name)


def _return(form: Form) -> Events:
    moves = next_moves.returns(form.table.state, bent=form.bent)
    latest = next_moves.due_to_return(form.table.state)
    default = latest[0] if len(latest) == 1 and latest[0] in moves else None
    return _item(form, moves[name := form.pick("Who returns", moves, default=default)], name)


def _item(form: Form, moves: list[Move], name: str) -> Events:
    by_item = {next_moves.item_of(move): move for move in moves}
    first, *rest = by_item[item := form.pick("Item", by_item, name)]
    state = form.table.state
    fish, shells = next_moves.usual_payment(state, first)
    least, most = 0, fish + shells
    if state.tracks_resources and not form.bent:
        purse = state.players[first.player]
        least, most = max(0, most - max(purse.shells, 0)), min(most, purse.fish)
    if least < most:
        label = f"Paid in fish, of {fish + shells} (the rest in shells)"
        chosen = form.number(
            label, name, item, min_value=least, max_value=most, value=fish, width=320
        )
        if chosen != fish:
            first = structs.replace(first, paid=e.Resources(chosen, fish + shells - chosen))
    return (first, *rest)


def _build(form: Form) -> Events:
    table, player = form.table, form.player("Who builds", next_moves.may_build)
    placed = table.state.players[player].kahuna
    pieces = {"proa": True, "explorer": True}
    pieces["kahuna"] = next_moves.may_build_kahuna(table, player, bent=form.bent)
    pieces["move a kahuna"] = bool(placed)
    piece = form.pick("Piece", (name for name, possible in pieces.items() if possible), player)
    if piece in ("proa", "explorer"):
        return (e.Build(player, cast(Piece, piece), changes=form.changes(player)),)
    leaving = None if piece == "kahuna" else form.pick("Leaving", dict.fromkeys(placed), player)
    at = _island(form, but=leaving)
    return (e.Build(player, "kahuna", at, leaving, form.changes(player)),)


def _market(form: Form) -> Events:
    colour, at = form.pick("Colour", next_moves.colours(form.table)), _island(form, may_be_new=True)
    if not (change := form.number("Markets that come out (below 0: leave)", value=1, width=320)):
        raise IncompleteError("Say how many markets come out or leave.")
    return (e.Market(colour, at, change),)


def _island(form: Form, *, but: str | None = None, may_be_new: bool = False) -> str:
    islands = sorted(form.table.islands.keys() - {but})
    if chosen := form.islands("Island", lambda _: islands, but, most=1, may_be_new=may_be_new):
        return chosen[0]
    raise IncompleteError("Choose the island.")


def _rot(form: Form) -> Events:
    return (e.Rot(form.changes(None)),)


def _adjust(form: Form) -> Events:
    widgets.notice(NOT_FOR_KULA, "warning")
    if changes := form.changes(None):
        return (e.Adjust(changes),)
    raise IncompleteError("Choose a player, and what they gain or lose.")


def _check(form: Form) -> Events:
    state, name = form.table.state, form.player("Whose pegs")
    tracks = TRACKS if state.tracks_resources else ("prestige", "vp")
    pegged: dict[str, Any] = {}
    for column, track in zip(st.columns(len(TRACKS)), tracks, strict=False):
        with column:
            total = getattr(state.players[name], track)
            pegged[track] = form.number(f"Pegged {TRACK_NAMES[track]}", name, value=total)
    return (e.Check(name, **pegged),)


def _note(form: Form) -> Events:
    if text := st.text_input("Your remark", max_chars=MAX_TEXT, key=form.key("text")).strip():
        return (e.Note(text),)
    raise IncompleteError("Type the remark.")


def _end(form: Form) -> Events:
    cause = st.text_input("Why the game ends (optional)", max_chars=MAX_TEXT, key=form.key("why"))
    return (e.End(cause.strip()),)
