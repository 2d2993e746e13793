"""Testing the claims of a question's `-- verdict:` lines, so that luck seldom passes for one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from kula_log.analysis.groups import Group
from kula_log.analysis.stats import ENOUGH_GAMES, beyond_noise, mean_p, share_p
from kula_log.questions.question_files import Question
from kula_log.questions.sections import Line, Section


def verdicts(question: Question, sections: Sequence[Section]) -> dict[Group, list[str]]:
    """Return the claims that stand, for each group with enough games to test any.

    Every figure of every group is one more chance to be misled, so they are all tested together.
    """
    chances: dict[tuple[Group, str, str, float], float] = {}
    claims = defaultdict(list)
    for verdict in question.verdicts:
        for section, line in named(verdict.figure, sections):
            for group, estimate in line.estimates.items():
                if estimate.value is None or estimate.n < ENOUGH_GAMES:
                    continue
                mark = 1 / group.player_count if verdict.mark is None else verdict.mark
                # Above and below one mark are the two sides of one test.
                test = group, section.part.title, line.label, mark
                chances[test] = _chance(section, line, group, mark)
                if (estimate.value > mark) == verdict.above:
                    claims[test].append(verdict.claim.replace("{}", line.label))
    found: dict[Group, list[str]] = {group: [] for group, *_ in chances}
    for test, stands in zip(chances, beyond_noise(list(chances.values())), strict=True):
        if stands:
            found[test[0]] += claims[test]
    return found


def named(name: str, sections: Sequence[Section]) -> Iterator[tuple[Section, Line]]:
    """Yield the figures that go by "LABEL" or "TITLE: LABEL", or all those of a part's "TITLE"."""
    for section in sections:
        title = section.part.title
        for line in section.lines:
            if name in (line.label, title, f"{title}: {line.label}"):
                yield section, line


def _chance(section: Section, line: Line, group: Group, mark: float) -> float:
    """Return how often luck would put the figure this far from the mark."""
    estimate, deviation = line.estimates[group], line.deviations.get(group)
    value, games = estimate.value or 0, estimate.n
    if not (section.part.is_share and 0 <= value <= 1 and 0 < mark < 1):
        # Student's test is too trusting of a few skewed or unequal games, so its bar is raised.
        return min(2 * mean_p(value, deviation, games, mark), 1.0)
    by_count = share_p(value * games, games, mark)
    # A ratio must pass both: one long game can outweigh the rest, and a few can be lopsided.
    return by_count if deviation is None else max(by_count, mean_p(value, deviation, games, mark))
