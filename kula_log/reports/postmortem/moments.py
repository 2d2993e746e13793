"""The review's part of a post-mortem: the win chances, the moments, and each player's play."""

from collections.abc import Iterator

from engine.words import join
from kula_log.analysis.review.result import Review
from kula_log.render.charts.chances import chances_chart
from kula_log.reports import review as words
from kula_log.reports.postmortem.blocks import (
    Block,
    Figure,
    Highlight,
    Notice,
    PlayerNote,
    Remark,
    Story,
)
from kula_log.reports.review_limits import doubtful, missing


def story(review: Review, dark: bool) -> Iterator[Block]:
    result = review.result
    if not result.ledger or result.known.only_final_totals:
        return
    if doubt := doubtful(review):
        yield Notice("warning", doubt)
    moments = words.moments(review)
    spec = chances_chart(review, [moment.seq for moment in moments], words.percent, dark=dark)
    figure = Figure("Win chances", words.BOTS_CAVEAT, spec, "chances")
    yield Story(figure, [_highlight(moment) for moment in moments])
    if said := [*filter(None, [words.closeness(review)]), *missing(review)]:
        yield Remark(" ".join(said))


def players(review: Review) -> Iterator[Block]:
    """Tell each player's part. A mistake that is among the moments is not told twice."""
    numbers = {(m.seq, m.player): n for n, m in enumerate(words.moments(review), 1)}
    for part in words.player_parts(review):
        above = [numbers[m.seq, m.player] for m in part.mistakes if (m.seq, m.player) in numbers]
        which = "moment" if len(above) == 1 else "moments"
        see = f"See {which} {join(map(str, sorted(above)))} above." if above else None
        said = [part.summary, see, part.helped]
        mistakes = [_highlight(m) for m in part.mistakes if (m.seq, m.player) not in numbers]
        yield PlayerNote(part.name, " ".join(filter(None, said)), mistakes)


def _highlight(moment: words.KeyMoment) -> Highlight:
    basis = words.RESTS_ON[moment.basis]
    return Highlight(moment.seq, moment.turn, moment.headline, moment.text, basis)
