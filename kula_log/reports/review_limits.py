"""What a review lacks, and when its chances are doubtful, in words."""

from typing import Final

from engine.words import count, join
from kula_log.analysis.review.doubts import Doubt
from kula_log.analysis.review.result import MOST_JUDGED, Lack, Review
from kula_log.render.results import unknown_totals

_MOST_DOUBTS: Final = 4

_LACKS: Final[dict[Lack, str]] = {
    "broken": "The log is broken, so the review stops before the error, and has no hindsight.",
    "unfinished": "The game is unfinished, so there is no hindsight, which needs a result.",
    "score sheet": "A score sheet has totals and no moves, so only the chances can be given.",
    "no gifts": "The log has no gifts, so hindsight has no move to leave out.",
    "gaps": (
        "The log has gaps. Nothing is said of a turn that was missed, and no decision is judged"
        " while totals or a player's hand are unknown. Hindsight takes what was missed as it was."
    ),
    "purses": (
        'The log has no "start" line, so nobody\'s fish and shells are known. A move is set only'
        " against those that cost no more."
    ),
    "too long": f"Only the moves in the last {MOST_JUDGED:,} events are judged.",
}


def missing(review: Review) -> list[str]:
    """Say what the review lacks, and why."""
    said = [_LACKS[lack] for lack in review.lacks]
    known = review.result.known
    if known.unsure:
        said.append(
            f"At the end {unknown_totals(review.result)}, so the last chances count only what was"
            " recorded, and no move is called decisive."
        )
    elif known.is_contradicted:
        said.append(
            f"The chances and hindsight go by the totals, which give the win to"
            f" {join(known.computed)}. The log gives it to {join(known.winners)}."
        )
    if review.not_played:
        said.append(f"Nothing was played out. {review.not_played}")
    return said


def doubtful(review: Review) -> str | None:
    """Warn if the chances from the standings were fitted to no game like this one."""
    if not review.doubts:
        return None
    unlike = "; ".join(map(_doubt, review.doubts[:_MOST_DOUBTS]))
    if more := len(review.doubts[_MOST_DOUBTS:]):
        unlike += f"; and {count(more, 'other difference')}"
    return (
        "The chances from the standings are doubtful, since this game is unlike any that they were"
        f" fitted to: {unlike}."
    )


def _doubt(doubt: Doubt) -> str:
    seen = f"{doubt.least:g}" + (f" to {doubt.most:g}" if doubt.most > doubt.least else "")
    if doubt.trait == "prestige_end" and not doubt.value:
        return "the track has no end"
    if doubt.trait == "own clauses":
        return f"its rules have {count(int(doubt.value), 'clause')} of their own"
    return f"{doubt.trait} {doubt.value:g}, where they had {seen}"
