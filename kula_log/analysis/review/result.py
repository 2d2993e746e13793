"""A game's review, as data."""

from functools import lru_cache
from typing import Final, Literal

from msgspec import Struct

from engine.events import Adjust, Check, Note
from engine.problems import IllegalEventError
from engine.referee import apply
from engine.replay import Replay
from engine.start import begin
from kula_log.analysis.review.decisions import Chances, Decision, decisions
from kula_log.analysis.review.doubts import Doubt, doubts
from kula_log.analysis.review.hindsight import Hindsight, hindsight
from kula_log.analysis.review.model import win_chances
from kula_log.analysis.review.positions import Position, position
from kula_log.analysis.stats import Estimate

# Hindsight replays the rest of the game for each move, so its work grows with the square.
MOST_JUDGED: Final = 1_500  # events, counted from the end

# Why a review lacks something. `reports.review_limits.missing` says each in words.
Lack = Literal["broken", "unfinished", "score sheet", "no gifts", "gaps", "purses", "too long"]


class Review(Struct, frozen=True):
    """What can be said of a game, and why the rest cannot.

    `chances[seq]` is from the standings after that event, or at the start for 0. Only a deep review
    has `played_out`, for some of the events, with what it `assumed` or why it was `not_played`.
    """

    result: Replay
    chances: tuple[Chances, ...]
    hindsight: tuple[Hindsight, ...]
    decisions: tuple[Decision, ...]
    lacks: tuple[Lack, ...]
    doubts: tuple[Doubt, ...]  # if there are any, the chances from the standings are doubtful
    played_out: dict[int, dict[str, Estimate]] = {}
    assumed: tuple[str, ...] = ()
    not_played: str | None = None

    def __repr__(self) -> str:
        return f"<Review of {self.result.game.title!r}, {len(self.decisions)} decisions>"

    @property
    def mistakes(self) -> list[Decision]:
        """The decisions whose loss is beyond the estimate's noise, in order."""
        return [decision for decision in self.decisions if decision.is_mistake]


@lru_cache(maxsize=4)  # a page asks again at each click
def review_standings(result: Replay) -> Review:
    """Review a game without playing anything out."""
    since = len(result.events) - MOST_JUDGED + 1
    finished = result.status == "finished"
    lacks: dict[Lack, bool] = {
        "broken": result.status == "broken",
        "unfinished": result.status == "unfinished",
        "score sheet": not result.known.has_moves,
        "no gifts": finished and not result.gifts and result.known.has_moves,
        "gaps": bool(result.gaps),
        "purses": bool(result.gifts) and not result.tracks_resources,
        "too long": since > 1,
    }
    return Review(
        result,
        chances(result),
        hindsight(result, since) if result.known.computed else (),
        decisions(result, since),
        tuple(lack for lack, holds in lacks.items() if holds),
        doubts(result.rules, len(result.names)) if result.names else (),
    )


def chances(result: Replay) -> tuple[Chances, ...]:
    """Return everyone's chances at the start and after each event.

    Once play can change nothing, they are the result. If that is unknown, there are none.
    """
    if not result.names:
        return ({},)
    known, found = result.known, positions(result)
    rows = win_chances(result.rules, found).tolist()
    for seq, each in enumerate(found):
        if result.status == "finished" and (each.shares or seq == len(result.events)):
            rows[seq] = known.win_shares
        elif each.shares and not known.has_points_after(seq):
            rows[seq] = None
    return tuple(dict(zip(result.names, row, strict=True)) if row else {} for row in rows)


def positions(result: Replay) -> list[Position]:
    """Return the position at the start and after each event."""
    try:
        state = begin(result.header)
    except IllegalEventError:
        return [position(result.state)]
    found = [position(state)]
    for event in result.events:
        apply(state, event)
        # A score sheet books a whole turn for one player at a time, which is no lead.
        within_a_row = not result.known.has_moves and isinstance(event, Adjust | Check | Note)
        found.append(found[-1] if within_a_row and not state.finished_by else position(state))
    return found
