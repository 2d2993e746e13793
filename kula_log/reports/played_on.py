"""A what-if that bots played on, in words."""

from engine.words import count
from kula_log.reports.review import with_interval
from kula_log.simulation.playing_on import PlayedOn


def played_on_sentences(played: PlayedOn) -> list[str]:
    """Say who would have won, how long it would have taken, and what was assumed."""
    likeliest = sorted(played.chances.items(), key=lambda each: -(each[1].value or 0))
    chances = ", ".join(f"{name} {with_interval(chance)}" for name, chance in likeliest)
    said = [
        f"Win chances, with 95% intervals, from {count(played.games, 'game')} that bots played on"
        f" from where the log runs out: {chances}.",
        f"On average the whole game lasted {played.last_turn.value:.1f} turns.",
    ]
    if played.unfinished:
        said.append(
            f"{played.unfinished:,} of them stopped at the turn cap, and count for whoever led."
        )
    if played.assumed:
        said.append(f"Assumed: {' '.join(played.assumed)}")
    return said
