"""What came of letting bots play on from a log, in words."""

from collections.abc import Iterator

from engine.words import count, join, spans
from kula_log.render import document as d
from kula_log.reports.measure_words import values_of
from kula_log.reports.review.moments import with_interval
from kula_log.simulation.playing_on import PlayedOn
from kula_log.simulation.worlds import BRACKETS


def played_on_blocks(played: PlayedOn) -> Iterator[d.Block]:
    """Say who would have won, how long it would have taken, and what was assumed."""
    likeliest = sorted(played.chances.items(), key=lambda each: -(each[1].value or 0))
    chances = ", ".join(f"{name} {with_interval(chance)}" for name, chance in likeliest)
    yield d.Paragraph(
        f"Win chances, with 95% intervals, from {count(played.games, 'game')} that bots played on"
        f" from where the log runs out: {chances}."
    )
    yield d.Paragraph(_favourite(played, likeliest[0][0], likeliest[1][0]))
    yield d.Remark(f"On average the whole game lasted {played.last_turn.value:.1f} turns.")
    if capped := played.unfinished:
        yield d.Remark(f"{capped:,} of them stopped at the turn cap, and count for whoever led.")
    if played.assumed:
        yield d.Remark(f"Assumed: {' '.join(played.assumed)}")


def _favourite(played: PlayedOn, first: str, second: str) -> str:
    if played.turns_on == BRACKETS:
        steps = spans([int(str(each.least)) for each in played.sides], "or")
        return (
            f"These chances rest on the assumed multiplier brackets. With a step every {steps}"
            f" prestige, the same games would favour another player over {first}."
        )
    if played.turns_on:
        sides = (f"{100 * each.change:+.0f} points with {values_of(each)}" for each in played.sides)
        return f"{first}'s lead over {second} turns on {played.turns_on}: {join(sides)}."
    if played.verdict != "holds":
        return f"These games cannot tell whether {first} or {second} is the favourite."
    across = f" That holds across {played.worlds} worlds of assumed prices and habits."
    return f"{first} is the favourite.{across * (played.worlds > 1)}"
