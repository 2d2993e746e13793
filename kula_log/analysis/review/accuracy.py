"""How well win chances foretold the winners of finished games."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean
from typing import Final

from engine.events import Deliver
from engine.replay import Replay
from kula_log.analysis.review.decisions import Chances
from kula_log.analysis.stats import Estimate, mean

# Whether a position belongs to each phase, by the turns that were still to come after its own.
PHASES: Final[dict[str, Callable[[int], bool]]] = {
    "whole game": lambda left: True,
    "last turn but one": lambda left: left == 1,
    "last turn": lambda left: left == 0,
}

Forecasts = Mapping[int, Chances] | Sequence[Chances]  # by the seq after which each was made


def judged_at(result: Replay, phase: str = "whole game") -> list[int]:
    """Return the positions just before each delivery, or in a score sheet before each turn."""
    seqs = [seq for seq, event in enumerate(result.events) if isinstance(event, Deliver)]
    if not result.known.has_moves:
        seqs = [
            result.end_of_turn(turn) for turn in range(result.turn_of(0) - 1, result.last_turn_seen)
        ]
    return [seq for seq in seqs if PHASES[phase](result.last_turn_seen - result.turn_of(seq + 1))]


def skill(games: Iterable[tuple[Replay, Forecasts]], phase: str) -> Estimate:
    """Return 1 less the Brier score over that of an even chance, averaged over the games.

    0 knows nothing, and 1 knows the winner.
    """
    skills = []
    for result, forecasts in games:
        if not (won := result.known.win_shares):
            continue
        even = _brier([1 / len(won)] * len(won), won)
        errors = [_brier(forecasts[seq].values(), won) for seq in judged_at(result, phase)]
        if errors and even > 1e-9:
            skills.append(1 - fmean(errors) / even)
    return mean(skills, (float("-inf"), 1.0))


def _brier(chances: Iterable[float], won: Sequence[float]) -> float:
    return sum((chance - share) ** 2 for chance, share in zip(chances, won, strict=True))
