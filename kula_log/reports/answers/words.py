"""Answers in words and figures, for the terminal, the dashboard and the report alike."""

import shlex
from collections.abc import Iterable
from typing import Final

from engine.words import count, join, quote
from kula_log.analysis.groups import Group, rule_set_names
from kula_log.questions.answers import Answer, name_and_tag
from kula_log.questions.census import Census
from kula_log.questions.filters import ORIGINS, Filters
from kula_log.questions.question_files import WIN_RATE
from kula_log.questions.sections import Section

BY_BOTS: Final = (
    "Simulated games are played by bots on a reconstruction with assumed numbers. They show what"
    " the rules allow, not what people do."
)
INVENTED: Final = "Invented games were played by nobody, and are no evidence about the game."
NO_INTERVAL: Final = (
    "A figure has no interval if it comes from one game, or if all its games agree."
)
_MOST_TAGS: Final = 3


def filter_words(filters: Filters) -> str:
    """Return "4 players; tag group club", or nothing if any game will do."""
    rule_sets = [*rule_set_names(filters.rulesets).values(), *filters.rules_names]
    wanted = (
        join((f"rules {name}" for name in rule_sets), "or"),
        join((count(players, "player") for players in filters.player_counts), "or"),
        join((f"origin {origin}" for origin in filters.origins), "or"),
        *(f"tag {tag} {value or ''}".strip() for tag, value in filters.tags),
        *(f"{person} playing" for person in filters.people),
    )
    return "; ".join(filter(None, wanted))


def overall_record(answer: Answer) -> list[str]:
    """Add up the followed person's wins over the groups of each origin that has several."""
    if not answer.question.follows_person:
        return []
    sections = (each for each in answer.sections if each.part.unit == WIN_RATE)
    wins = next((section.lines[0].estimates for section in sections), {})
    said = []
    for origin in ORIGINS:
        rates = [(group, rate) for group, rate in wins.items() if group.origin == origin]
        if len(rates) > 1:
            won = round(sum((rate.value or 0) * rate.n for _, rate in rates), 1)
            even = sum(rate.n / group.player_count for group, rate in rates)
            games = count(sum(rate.n for _, rate in rates), f"{origin} game")
            said.append(
                f"In all, {answer.filters.people[0]} won {won:,g} of {games}, where even chances"
                f" come to {even:,.1f}. That is a count, and no verdict."
            )
    return said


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
            _described(group) | {"games": games, "answer": answer.sentences[group]}
            for group, games in census.groups.items()
        ],
        "left_out": census.left_out,
        "figures": answer.rows(),
        "sweeps": question.sweeps,
        "by": answer.filters.by or None,
        "pooled_tags": census.pooled_tags,
        "comparisons": [
            {
                "before": _described(each.before),
                "after": _described(each.after),
                "answer": each.sentence,
                "differences": [difference.row() for difference in each.differences],
            }
            for each in answer.comparisons
        ],
    }


def _described(group: Group) -> dict[str, object]:
    return group.columns() | name_and_tag(group)


def pooled(census: Census, remedy: str = "--by {}") -> str | None:
    """Warn that games with different values of a tag, such as a revision, are in one group."""
    if not (tags := census.pooled_tags[:_MOST_TAGS]):
        return None
    return (
        f"Games tagged with a different {join(map(quote, tags), 'or')} are pooled here."
        f" To keep them apart and compare them, use {remedy.format(shlex.quote(tags[0]))}."
    )


def nothing_compared(answer: Answer) -> str | None:
    """Say why `by` gave no comparison."""
    if answer.comparisons or not answer.filters.by or not answer.census.groups:
        return None
    tag = answer.filters.by_tag
    return (
        f"There is nothing to compare: no two groups differ in {quote(tag) if tag else 'rule set'}"
        " and have the same origin, player count and bots."
    )


def cautions(census: Census, sections: Iterable[Section]) -> list[str]:
    estimates = (each for s in sections for line in s.lines for each in line.estimates.values())
    origins = {group.origin for group in census.groups}
    wanted = {
        BY_BOTS: "simulated" in origins,
        INVENTED: "invented" in origins,
        NO_INTERVAL: any(estimate.low is None for estimate in estimates),
    }
    return [caution for caution, applies in wanted.items() if applies]
