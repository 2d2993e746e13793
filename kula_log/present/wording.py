"""The game's terms in plain words."""

from engine.events import Track
from engine.header import Header
from engine.rules import Points
from engine.settings import settings_of

TRACK_NAMES: dict[Track, str] = {
    "prestige": "prestige",
    "vp": "VP",
    "fish": "fish",
    "shells": "shells",
}
REASONS = {name: setting.description for name, setting in settings_of(Points).items()} | {
    "gift_value": "half the gift's value",
    "gift_value_kahuna": "the rest of the gift's value, by kahuna",
    "return_value": "half the return's value",
    "return_value_kahuna": "the rest of the return's value, by kahuna",
    "buy": "buying kula",
    "enhance": "enhancing kula",
    "start": "the start",
    "explore": "exploring",
    "deliver": "delivering",
    "build": "building",
    "rot": "the turn's end",
    "adjust": "an adjustment",
}
ASSUMED_BRACKETS = (
    "Scores use assumed multiplier brackets, a step at every 10 prestige: the designer's own"
    " bounds are not known. Set multiplier_steps to use yours."
)


def clause(reason: str, why: str | None = None) -> str:
    """Name the source of a ledger row: the log's own label if it has one."""
    return why or REASONS.get(reason, reason)


def amount_of(amount: int, track: Track) -> str:
    """Return "+2 VP" or "-1 shell"."""
    unit = "shell" if track == "shells" and abs(amount) == 1 else TRACK_NAMES[track]
    return f"{amount:+} {unit}"


def turn_name(turn: int) -> str:
    return f"Turn {turn}" if turn else "Opening"


def origin_label(header: Header) -> str | None:
    """Say that a game was not played at a table. Show this wherever the game appears."""
    return {"simulated": "Simulated game", "invented": "Invented game"}.get(header.origin)
