"""Reviewing a game, at once from the standings or deeply by playing it out."""

from engine.replay import Replay
from kula_log.analysis.review.result import Review, review_standings


def review(result: Replay) -> Review:
    """Return the win chances after each event, hindsight, and each decision's loss."""
    return review_standings(result)
