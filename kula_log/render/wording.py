"""The game's terms in plain words."""

from engine.events import Track
from engine.header import Header
from engine.replay import Standing
from engine.rules import Rules

TRACK_NAMES: dict[Track, str] = {
    "prestige": "prestige",
    "vp": "VP",
    "fish": "fish",
    "shells": "shells",
}
ASSUMED_BRACKETS = (
    "Scores use assumed multiplier brackets, a step at every 10 prestige: the designer's own"
    " bounds are not known. Set multiplier_steps to use yours."
)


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
    if player.won:
        return "wins"
    return "eliminated" if player.eliminated else None
