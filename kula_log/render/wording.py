"""The game's terms in plain words."""

from typing import Final

from engine.events import Track
from engine.header import Header
from engine.replay import Replay, Standing
from engine.rules import Rules

TRACK_NAMES: dict[Track, str] = {
    "prestige": "prestige",
    "vp": "VP",
    "fish": "fish",
    "shells": "shells",
}
UNKNOWN: Final = "unknown"
FIGURES: Final = ("prestige", "vp", "score")


def clause(rules: Rules, reason: str, why: str | None = None) -> str:
    """Name the source of a ledger row: the log's own label if it has one."""
    return why or rules.describe(reason)


def amount_of(amount: int, track: Track) -> str:
    """Return "+2 VP" or "-1 shell"."""
    unit = "shell" if track == "shells" and abs(amount) == 1 else TRACK_NAMES[track]
    return f"{amount:+} {unit}"


def turn_name(turn: int) -> str:
    return f"Turn {turn}" if turn else "Opening"


def origin_label(header: Header) -> str | None:
    """Say that a game was not played at a table. Show this wherever the game appears."""
    return {"simulated": "Simulated game", "invented": "Invented game"}.get(header.origin)


def fate(player: Standing) -> str | None:
    if player.won or player.eliminated:
        return "wins" if player.won else "eliminated"
    return UNKNOWN if player.won is None else None


def total_cell(result: Replay, seat: int, figure: str) -> int | str | None:
    """Return a player's last total on a track, or their "score", for a table that people read."""
    player = result.players[seat]
    is_unknown_score = figure == "score" and result.status == "finished" and player.score is None
    return UNKNOWN if figure in player.unknown or is_unknown_score else getattr(player, figure)
