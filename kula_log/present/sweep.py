"""Self-play's results in words and tables."""

from collections import Counter

from engine.selfplay.world import COLOUR_RAN_OUT, NO_DELIVERIES
from engine.words import join

_ENDINGS = {
    "prestige": "ended on the Prestige Track",
    COLOUR_RAN_OUT: "ran out of a colour",
    NO_DELIVERIES: "ended with nobody able to deliver",
    None: "left unfinished at the cap",
}


def describe_endings(endings: Counter[str | None]) -> str:
    """Return "9 ended on the Prestige Track and 1 ran out of a colour"."""
    return join(
        f"{endings[cause]:,} {words}" for cause, words in _ENDINGS.items() if endings[cause]
    )
