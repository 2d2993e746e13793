"""What the log states and the engine takes on trust: changes, checks and notes."""

from engine.events import Adjust, Change, Check, Note, Pass, Track
from engine.journal import LedgerRow
from engine.state import Player, State
from engine.words import join


def require_players(state: State, changes: tuple[Change, ...]) -> None:
    for change in changes:
        if change.player not in state.players:
            state.refuse_player(change.player)


def book(
    state: State, player: Player, track: Track, amount: int, reason: str, turn: int | None = None
) -> None:
    """Move one track, and write its ledger row."""
    if amount:
        setattr(player, track, getattr(player, track) + amount)
        turn = state.turn if turn is None else turn
        state.journal.ledger.append(LedgerRow(state.seq, turn, player.name, track, amount, reason))


def book_changes(state: State, changes: tuple[Change, ...], reason: str) -> None:
    """Book all of an event's stated changes, or refuse them all."""
    if len(changes) > 1:
        require_players(state, changes)
    # Most ledger rows come from here, so each track is spelt out.
    seq, turn, ledger, below_zero = state.seq, state.turn, state.journal.ledger, False
    for change in changes:
        name, why = change.player, change.why or None
        player = state.players.get(name) or state.refuse_player(name)
        if amount := change.prestige:
            player.prestige += amount
            ledger.append(LedgerRow(seq, turn, name, "prestige", amount, reason, why))
        if amount := change.vp:
            player.vp += amount
            ledger.append(LedgerRow(seq, turn, name, "vp", amount, reason, why))
        if amount := change.fish:
            player.fish += amount
            ledger.append(LedgerRow(seq, turn, name, "fish", amount, reason, why))
        if amount := change.shells:
            player.shells += amount
            ledger.append(LedgerRow(seq, turn, name, "shells", amount, reason, why))
        if change.unknown:
            state.set_unsure(player, player.unsure.union(change.unknown))
            state.note_gap()
        if player.fish < 0 or player.shells < 0:
            below_zero = True
    if below_zero and state.tracks_resources:
        _warn_if_overdrawn(state, changes)


def adjust(state: State, event: Adjust) -> None:
    book_changes(state, event.changes, "adjust")


def check(state: State, event: Check) -> None:
    player = state.players.get(event.player) or state.refuse_player(event.player)
    pegged = {t: total for t in state.known_tracks if (total := getattr(event, t)) is not None}
    wrong = [track for track, total in pegged.items() if total != getattr(player, track)]
    if wrong:
        differences = (f"{pegged[t]} {t} where the log gives {getattr(player, t)}" for t in wrong)
        state.doubt(
            "check-failed",
            f"The table had {player.name} on {join(differences)}.",
            "Look for a missing line. If the table forgot to peg kula points, they are already"
            ' counted: do not "adjust" them in. To trust the pegs, write "has" for "check".',
            explained=player.unsure.issuperset(wrong),
        )
    state.set_unsure(player, player.unsure.difference(pegged.keys() - wrong))


def pass_(state: State, event: Pass) -> None:
    """Passing changes nothing."""
    if event.player not in state.players:
        state.refuse_player(event.player)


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
        state.doubt(
            "overdrawn",
            f"This leaves {join(overdrawn)}.",
            "Check the amounts, or add the missing income.",
        )
