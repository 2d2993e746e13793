"""What the log states and the engine takes on trust: changes, checks and notes."""

from engine.events import TRACKS, Adjust, Change, Check, Note
from engine.journal import LedgerRow
from engine.state import State
from engine.words import join


def book_changes(state: State, changes: tuple[Change, ...], reason: str) -> None:
    """Book all of an event's stated changes, or refuse them all."""
    # Most ledger rows come from here, so each track is spelt out.
    seq, turn, ledger, players = state.seq, state.turn, state.journal.ledger, state.players
    below_zero = False
    for change in changes:
        try:
            player = players[change.player]
        except KeyError:
            _take_back(state)
            state.refuse_player(change.player)
        name, why = player.name, change.why or None
        if amount := change.prestige:
            player.prestige += amount
            ledger.append(LedgerRow(seq, turn, name, "prestige", amount, reason, why))
        if amount := change.vp:
            player.vp += amount
            ledger.append(LedgerRow(seq, turn, name, "vp", amount, reason, why))
        if amount := change.fish:
            player.fish += amount
            if player.fish < 0:
                below_zero = True
            ledger.append(LedgerRow(seq, turn, name, "fish", amount, reason, why))
        if amount := change.shells:
            player.shells += amount
            if player.shells < 0:
                below_zero = True
            ledger.append(LedgerRow(seq, turn, name, "shells", amount, reason, why))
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


def _take_back(state: State) -> None:
    """Undo what the event being applied has booked."""
    ledger = state.journal.ledger
    while ledger and ledger[-1].seq == state.seq:
        row = ledger.pop()
        player = state.players[row.player]
        setattr(player, row.track, getattr(player, row.track) - row.amount)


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
