"""Where a game is unlike all those that the model of win chances was fitted to."""

from functools import lru_cache

from msgspec import Struct

from engine.result import multiplier
from engine.rules import Rules
from engine.settings import values_of
from kula_log.analysis.review.model import shipped_weights


class Doubt(Struct, frozen=True):
    """A trait of this game that lies outside its range in the fitted games."""

    trait: str
    value: float
    least: float
    most: float


@lru_cache(maxsize=64)
def doubts(rules: Rules, players: int) -> tuple[Doubt, ...]:
    fitted = shipped_weights().fitted_to
    return tuple(
        Doubt(trait, value, *fitted[trait])
        for trait, value in traits(rules, players).items()
        if trait in fitted and not fitted[trait][0] <= value <= fitted[trait][1]
    )


def traits(rules: Rules, players: int) -> dict[str, float]:
    """Return each setting as a number. Those that are lists are summed up."""
    settings = {key: value for key, value in values_of(rules).items() if isinstance(value, int)}
    end = rules.track_end or 0
    return settings | {
        "prestige_end": end,
        "players": players,
        "own clauses": len(rules.clauses),
        "clauses switched off": len(rules.off),
        "the multiplier at the start": multiplier(rules, 0),
        "the multiplier at the track's end": multiplier(rules, end or Rules().track_end or 0),
    }
