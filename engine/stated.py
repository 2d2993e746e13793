"""What the log states and the engine takes on trust: changes, checks and notes."""

from engine.events import TRACKS, Adjust, Change, Check, Note
from engine.journal import LedgerRow
from engine.state import State
from engine.words import join


def require_players(state: State, changes: tuple[Change, ...]) -> None:
    """Refuse changes for a stranger."""
    for change in changes:
        if change.player not in state.players:
            state.refuse_player(change.player)


def book_changes(state: State, changes: tuple[Change, ...], reason: str) -> None:
    """Book all of an event's stated changes, or refuse them all."""
    require_players(state, changes)
    # Most ledger rows come from here, so this spells `State.book` out for each track.
    seq, turn, ledger = state.seq, state.turn, state.journal.ledger
    players, below_zero = state.players, False
    for change in changes:
        name, why = change.player, change.why or None
        player = players[name]
        if change.prestige:
            player.prestige += change.prestige
            ledger.append(LedgerRow(seq, turn, name, "prestige", change.prestige, reason, why))
        if change.vp:
            player.vp += change.vp
            ledger.append(LedgerRow(seq, turn, name, "vp", change.vp, reason, why))
        if change.fish:
            player.fish += change.fish
            below_zero = below_zero or player.fish < 0
            ledger.append(LedgerRow(seq, turn, name, "fish", change.fish, reason, why))
        if change.shells:
            player.shells += change.shells
            below_zero = below_zero or player.shells < 0
            ledger.append(LedgerRow(seq, turn, name, "shells", change.shells, reason, why))
    if below_zero and state.tracks_resources:
        _warn_if_overdrawn(state, changes)


def adjust(state: State, event: Adjust) -> None:
    book_changes(state, event.changes, "adjust")


def check(state: State, event: Check) -> None:
    player = state.players.get(event.player) or state.refuse_player(event.player)
    known = TRACKS if state.tracks_resources else ("prestige", "vp")
    differences = [
        f"{pegged} {track} where the log gives {getattr(player, track)}"
        for track in known
        if (pegged := getattr(event, track)) not in (None, getattr(player, track))
    ]
    if differences:
        state.warn(
            "check-failed",
            f"The table had {player.name} on {join(differences)}.",
            "Look for a missing line. If the table forgot to peg kula points, they are already"
            ' counted: do not "adjust" them in.',
        )


def note(state: State, event: Note) -> None:
    """A note changes nothing."""


def _warn_if_overdrawn(state: State, changes: tuple[Change, ...]) -> None:
    overdrawn = dict.fromkeys(
        f"{change.player} with {balance} {track}"
        for change in changes
        for track in ("fish", "shells")
        if getattr(change, track) < 0
        and (balance := getattr(state.players[change.player], track)) < 0
    )
    if overdrawn:
        state.warn(
            "overdrawn",
            f"This leaves {join(overdrawn)}.",
            "Check the amounts, or add the missing income.",
        )
