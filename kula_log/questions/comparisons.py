"""One group of games against the next: how far each figure moved, and whether that may be luck."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, Final

from msgspec import Struct, structs

from engine.words import count
from kula_log.analysis.groups import Group
from kula_log.analysis.stats import (
    ENOUGH_GAMES,
    Estimate,
    beyond_noise,
    could_differ,
    fewest_each,
    mean_difference,
    share,
    share_difference,
)
from kula_log.questions.groups import GameGroups, group_names
from kula_log.questions.question_files import Question
from kula_log.questions.sentences import BY_ORIGIN, AnswerSection, Figures, Line

_MOST_STATED: Final = 3  # differences in a sentence
_CAUTIONS: Final = BY_ORIGIN | {"table": "The players and their skill may have changed too."}


class Difference(Struct, frozen=True):
    """How one figure moved. `p` is None if either group has too few games to test it."""

    section: AnswerSection
    label: str
    before: Estimate
    after: Estimate
    change: Estimate
    p: float | None
    beyond_noise: bool = False

    @property
    def name(self) -> str:
        title = self.section.part.title
        return title if self.label == title else f"{title}: {self.label}"

    @property
    def verdict(self) -> str:
        """Answer "can these games tell it from luck?"."""
        if self.p is None:
            return "too few"
        return "yes" if self.beyond_noise else "no"

    def cells(self) -> tuple[str, str, str, str]:
        """Return as text its two values, the difference and that one's interval."""
        figures = Figures(self.section)
        old, new = figures.number(self.before.value), figures.number(self.after.value)
        change = figures.change(self.change.value or 0)
        return old, new, change, figures.change_interval(self.change)

    def row(self) -> dict[str, Any]:
        return {
            "part": self.section.part.title,
            "label": self.label,
            "unit": self.section.part.unit,
            "before": self.before.value,
            "after": self.after.value,
            "difference": self.change.value,
            "low": self.change.low,
            "high": self.change.high,
            "games_before": self.before.n,
            "games_after": self.after.n,
            "p": self.p,
            "beyond_noise": self.beyond_noise,
        }


class Comparison(Struct, frozen=True):
    """Two groups, of which `before` was played first, and every figure that both have."""

    before: Group
    after: Group
    title: str
    differences: list[Difference]
    sentence: str


def comparisons(
    question: Question, sections: Sequence[AnswerSection], census: GameGroups
) -> list[Comparison]:
    """Compare each group with the next. All the differences are tested together, by Holm."""
    found = {pair: list(_differences(sections, *pair)) for pair in _pairs(census)}
    chances = [each.p for listed in found.values() for each in listed if each.p is not None]
    stands, names, compared = iter(beyond_noise(chances)), group_names(census.groups), []
    for (before, after), listed in found.items():
        judged = [structs.replace(d, beyond_noise=d.p is not None and next(stands)) for d in listed]
        judged = [_unless_hopeless(each, len(chances)) for each in judged]
        title = f"From {names[before].side} to {names[after].side}"
        if both := ", ".join(fact for fact in names[after].rest if fact in names[before].rest):
            title += f" ({both})"
        said = _sentence(question, judged, len(chances), after.origin)
        if not _same_rules(before, after):
            other = "rule sets" if before.tag and before.ruleset != after.ruleset else "models"
            said += f" The two also differ in their {other}."
        compared.append(Comparison(before, after, title, judged, f"{title}: {said}"))
    return compared


def _unless_hopeless(difference: Difference, tests: int) -> Difference:
    """Call a test untried if no result could have passed it, since "no" would seem a finding."""
    if difference.p is None or difference.beyond_noise:
        return difference
    if could_differ(difference.before.n, difference.after.n, tests):
        return difference
    return structs.replace(difference, p=None)


def _pairs(census: GameGroups) -> Iterator[tuple[Group, Group]]:
    """Pair the groups of each rule set, or value of a tag, with those of the next by date.

    Origin, player count and bots are never mixed. Rules and model are held alike if they can be.
    """
    alike: dict[Group, dict[str, list[Group]]] = defaultdict(lambda: defaultdict(list))
    for group in census.by_date():
        table = structs.replace(group, ruleset="", model="", tag_value="")
        alike[table][group.tag_value if group.tag else group.ruleset].append(group)
    ranking = {group: place for place, group in enumerate(census.ranked())}
    for sides in sorted(alike.values(), key=lambda s: min(ranking[g[0]] for g in s.values())):
        for earlier, later in pairwise(sides.values()):
            same = [(one, other) for one in earlier for other in later if _same_rules(one, other)]
            yield from same or [(earlier[-1], later[0])]


def _same_rules(one: Group, other: Group) -> bool:
    return one.model == other.model and (not one.tag or one.ruleset == other.ruleset)


def _differences(
    sections: Sequence[AnswerSection], before: Group, after: Group
) -> Iterator[Difference]:
    for section in sections:
        for line in section.lines:
            if line.turn is not None or not {before, after} & line.estimates.keys():
                continue
            first, second = (_sample(section, line, group) for group in (before, after))
            if first is None or second is None:
                continue
            (old, old_spread), (new, new_spread) = first, second
            if before in line.deviations or after in line.deviations:
                change, p = mean_difference(old, new, (old_spread, new_spread))
            else:
                change, p = share_difference(old, new)
            enough = min(old.n, new.n) >= ENOUGH_GAMES
            yield Difference(section, line.label, old, new, change, p if enough else None)


def _sample(
    section: AnswerSection, line: Line, group: Group
) -> tuple[Estimate, float | None] | None:
    """Return a group's figure and its games' deviation, if it is known."""
    if group in line.estimates:
        return line.estimates[group], line.deviations.get(group)
    sizes = [each.estimates[group].n for each in section.lines if group in each.estimates]
    if not (section.absent_is_zero and sizes):
        return None
    return share(0, sizes[0]), 0 if sizes[0] > 1 else None


def _sentence(question: Question, differences: list[Difference], tests: int, origin: str) -> str:
    if not differences:
        return "these games cannot tell, since the two have no figure in common."
    tested = [each for each in differences if each.p is not None]
    real = sorted((each for each in tested if each.beyond_noise), key=lambda each: each.p or 0)
    offered = real or tested or differences
    main = next((each for each in offered if each.label in question.headlines), offered[0])
    games = f"{main.before.n:,} and {count(main.after.n, 'game')}"
    if not tested:
        return (
            f"these games cannot tell. There are only {games}, and even a large difference takes"
            f" {fewest_each(max(tests, len(differences)))} of each. So far {_stated(main)}."
        )
    allowing = f"allowing for the {count(tests, 'figure')} compared"
    if not real:
        return (
            f"these {games} cannot tell any difference from luck, {allowing}. More games might."
            f" So far {_stated(main)}."
        )
    stated = [main, *(each for each in real if each is not main)][:_MOST_STATED]
    more = f" So did {len(real) - len(stated)} more." if len(real) > len(stated) else ""
    return (
        f"these {games} can tell a difference from luck, {allowing}."
        f" {'; '.join(map(_stated, stated))}.{more} {_CAUTIONS[origin]}"
    )


def _stated(difference: Difference) -> str:
    old, new, change, interval = difference.cells()
    part = difference.section.part
    unit, points = f" {part.unit.removeprefix('number ')}", ""
    if part.is_share:
        unit, points = "", " point" if change.lstrip("+-") == "1" else " points"
    elif part.unit == "turn":
        old, new, unit = f"turn {old}", f"turn {new}", ""
    within = f" (95% interval {interval})" if interval else ""
    moved = f"went from {old} to {new}{unit}"
    return f'"{difference.name}" {moved}, a difference of {change}{points}{within}'
