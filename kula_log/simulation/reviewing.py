"""Reviewing a game, at once from the standings or deeply by playing it out."""

from engine.replay import Replay
from kula_log.analysis.review.result import Review, review_standings
from kula_log.simulation.deep_review import deepen
from kula_log.simulation.setups import require_run
from kula_log.support.workers import Progress


def review(
    result: Replay,
    *,
    deep: bool = False,
    seed: int = 1,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Review:
    """Return the win chances after each event, hindsight, and each decision's loss.

    A `deep` review also lets bots play out what matters most, which takes about a minute.
    """
    require_run(1, seed)
    at_once = review_standings(result)
    return deepen(at_once, seed, jobs, scheduler, progress) if deep else at_once
