"""Answers in words and figures, for the terminal, the dashboard and the report alike."""

from collections.abc import Iterable
from typing import Final

from msgspec.structs import asdict

from engine.words import count, join
from kula_log.questions.answers import Answer
from kula_log.questions.census import Census
from kula_log.questions.filters import Filters
from kula_log.questions.sections import Section

BY_BOTS: Final = (
    "Simulated games are played by bots on a reconstruction with assumed numbers. They show what"
    " the rules allow, not what people do."
)
INVENTED: Final = "Invented games were played by nobody, and are no evidence about the game."
NO_INTERVAL: Final = (
    "A figure has no interval if it comes from one game, or if all its games agree."
)


def filter_words(filters: Filters) -> str:
    """Return "4 players; tag group club", or nothing if any game will do."""
    wanted = (
        join((f"rules {label}" for label in filters.rulesets), "or"),
        join((count(players, "player") for players in filters.player_counts), "or"),
        join((f"origin {origin}" for origin in filters.origins), "or"),
        *(f"tag {tag} {value or ''}".strip() for tag, value in filters.tags),
    )
    return "; ".join(filter(None, wanted))


def left_out(census: Census) -> str | None:
    """Say how many of the matching games do not count."""
    kinds = [f"{games:,} {kind}" for kind, games in census.left_out.items() if games]
    noun = "game" if sum(census.left_out.values()) == 1 else "games"
    return f"Left out: {join(kinds)} {noun}." if kinds else None


def nothing_counts(census: Census) -> str:
    """Say why an answer is empty, and what to do."""
    if census.left_out["unfinished"] or census.left_out["partial"]:
        return "No whole, finished game matches. Try --include unfinished or --include partial."
    if census.left_out["broken"]:
        return 'Every game that matches is broken. "kula check" says what to fix.'
    return (
        "No game matches. To see what there is:"
        ' kula sql "SELECT origin, ruleset, player_count, count(*) FROM games GROUP BY ALL"'
    )


def answer_summary(answer: Answer) -> dict[str, object]:
    """Return what `kula ask --json` prints."""
    question, census = answer.question, answer.census
    return {
        "name": question.name,
        "number": question.number,
        "question": question.title,
        "answer": answer.sentence,
        "note": question.note,
        "groups": [
            asdict(group) | {"games": games, "answer": answer.sentences[group]}
            for group, games in census.groups.items()
        ],
        "left_out": census.left_out,
        "figures": answer.rows(),
        "sweeps": question.sweeps,
    }


def cautions(census: Census, sections: Iterable[Section]) -> list[str]:
    estimates = (each for s in sections for line in s.lines for each in line.estimates.values())
    origins = {group.origin for group in census.groups}
    wanted = {
        BY_BOTS: "simulated" in origins,
        INVENTED: "invented" in origins,
        NO_INTERVAL: any(estimate.low is None for estimate in estimates),
    }
    return [caution for caution, applies in wanted.items() if applies]
