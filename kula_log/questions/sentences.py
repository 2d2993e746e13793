"""An answer's figures, and the words that open it: what the games show, and how far to trust it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Final

from msgspec import Struct

from engine.words import count, join
from kula_log.analysis.groups import Group
from kula_log.analysis.stats import (
    ENOUGH_GAMES,
    Estimate,
    beyond_noise,
    mean_p,
    rounded_ends,
    share_p,
)
from kula_log.questions.groups import GameGroups
from kula_log.questions.question_files import (
    EVEN_CHANCE,
    PERSON,
    SLOT,
    WIN_RATE,
    Part,
    Question,
    Statement,
)


class Line(Struct, frozen=True):
    """One figure, for each group of games that has it. A line is a turn's if `turn` is set."""

    label: str
    turn: int | None
    estimates: dict[Group, Estimate]
    deviations: dict[Group, float | None] = {}  # between games, unless each gives a yes or no


class AnswerSection(Struct, frozen=True):
    part: Part
    lines: list[Line]
    absent_is_zero: bool = False  # whether a group that lacks a line had none of that thing

    @property
    def by_turn(self) -> bool:
        return all(line.turn is not None for line in self.lines)

    def even_chance(self, group: Group) -> float | None:
        """Return what a win rate is to be compared with."""
        return 1 / group.player_count if self.part.unit == WIN_RATE else None


class Figures:
    """Writes a section's estimates, all to the same number of places."""

    def __init__(self, section: AnswerSection) -> None:
        every = [estimate for line in section.lines for estimate in line.estimates.values()]
        if section.part.is_share:
            self._scale, self._sign = 100, "%"
            self._places = 1 if max(estimate.n for estimate in every) >= 500 else 0
        else:
            self._scale, self._sign = 1, ""
            self._places = 1 if max(abs(estimate.value or 0) for estimate in every) >= 5 else 2
            if all(each.n == 1 and (each.value or 0) % 1 == 0 for each in every):
                self._places = 0  # single games' own counts

    def number(self, value: float | None) -> str:
        if value is None:
            return ""
        least = 10**-self._places
        if 0 < value * self._scale < least / 2:  # what is rare must not read as never
            return f"<{least:.{self._places}f}{self._sign}"
        if self._sign and 100 - least / 2 <= value * 100 < 100 - 1e-9:  # nor usual as always
            return f">{100 - least:.{self._places}f}%"
        return f"{self._digits(value * self._scale)}{self._sign}"

    def change(self, value: float) -> str:
        """Return a difference with its sign. One between percentages is in points."""
        digits = f"{value * self._scale:+z,.{self._places}f}"
        return digits if float(digits.replace(",", "")) else digits[1:]

    def change_interval(self, estimate: Estimate) -> str:
        ends = rounded_ends(estimate, self._places, self._scale) or ()
        return " to ".join(self.change(end / self._scale) for end in ends)

    def interval(self, estimate: Estimate) -> str:
        """Return "21% to 30%", or nothing if the figure has no interval."""
        ends = rounded_ends(estimate, self._places, self._scale) or ()
        return " to ".join(f"{self._digits(end)}{self._sign}" for end in ends)

    def brackets(self, estimate: Estimate, games: int) -> str:
        """Return "(21-30) n=12", to follow the value. n is left out if it is all the `games`."""
        sample = f"n={estimate.n:,}" if estimate.n != games else ""
        if not (ends := rounded_ends(estimate, self._places, self._scale)):
            return sample
        between = " to " if ends[0] < 0 else "-"
        return f"({between.join(map(self._digits, ends))}) {sample}".rstrip()

    def _digits(self, scaled: float) -> str:
        return f"{scaled:z,.{self._places}f}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


_MANY_GAMES: Final = 30  # below this, an answer calls itself a rough guide
_HOW_OFTEN: Final = re.compile(f"{SLOT.pattern} of the time")
_ON_AVERAGE: Final = re.compile(r"^on average |,? on average")
_MOST_TIED: Final = 3  # labels to name
_EXTREMES: Final = {"largest": max, "smallest": min}
BY_ORIGIN: Final = {
    "simulated": "Bots played these games, and people may play otherwise.",
    "invented": "Nobody played these games, so they are no evidence.",
}

_Found = list[tuple[AnswerSection, Line]]


def sentences(
    question: Question, sections: Sequence[AnswerSection], census: GameGroups, person: str = ""
) -> dict[Group, str]:
    """Return the opening for each group of the census. `person` is whom the question follows."""
    standing = verdicts(question, sections)
    said = {}
    for group, games in census.groups.items():
        said[group] = _Writer(sections, group, games, person).opening(question, standing.get(group))
        is_answered = any(group in line.estimates for each in sections for line in each.lines)
        if (
            is_answered
            and question.needs_winners
            and (assumed := census.assumed_winners.get(group))
        ):
            which = "this game" if games == 1 else f"{assumed:,} of the {games:,} games"
            said[group] += (
                f" The winner of {which} rests on assumed multiplier brackets: someone else wins"
                " under other plausible ones."
            )
    return said


def headlines(question: Question, sections: Sequence[AnswerSection], group: Group) -> _Found:
    every = [(s, line) for s in sections for line in s.lines if group in line.estimates]
    first = {line.label: (section, line) for section, line in reversed(every)}
    return [first[label] for label in question.headlines if label in first] or every[:1]


class _Writer:
    """Fills in a question's statements from the figures of one group."""

    def __init__(
        self, sections: Sequence[AnswerSection], group: Group, games: int, person: str
    ) -> None:
        self._sections, self._group, self._games = sections, group, games
        self._person = person

    def opening(self, question: Question, claims: list[str] | None) -> str:
        """`claims` are the verdicts that stand, or None if none could be tested."""
        statements = question.statements or self._plain_statements(question)
        known = [each for each in statements if self._slots(each) is not None]
        lacking = [each.otherwise for each in statements if each.otherwise and each not in known]
        sizes = [self._size(found) for each in known for found in self._slots(each) or ()]
        if not sizes:
            why = lacking[0] if lacking else "nothing recorded bears on this question"
            return f"Cannot tell from {self._sample(self._games)}: {why}."

        most = max(sizes)
        said = "; ".join([*(self._filled(each, most) for each in known), *lacking])
        if most < ENOUGH_GAMES:
            return f"Cannot tell from only {self._sample(most)}, but so far {said}."
        verdict = "" if claims is None else "; ".join(claims) or question.no_verdict
        opening = capital(f"{verdict}: in" if verdict else "in")
        opening = opening.replace(f"{{{PERSON}}}", self._person)
        trust = ["Brackets hold 95% intervals.", BY_ORIGIN.get(self._group.origin)]
        if most < _MANY_GAMES:
            trust.insert(0, "So few games are only a rough guide.")
        return " ".join([f"{opening} {self._sample(most)}, {said}.", *filter(None, trust)])

    def _plain_statements(self, question: Question) -> tuple[Statement, ...]:
        """For a file with no `-- answer:` line, state its headlines, or else its first figure."""
        statements = []
        for section, line in headlines(question, self._sections, self._group):
            title, unit = section.part.title, section.part.unit
            name = title if line.label == title else f"{title}: {line.label}"
            statements.append(Statement(f'"{name}" ({unit}) was', figure=name))
        return tuple(statements)

    def _slots(self, statement: Statement) -> list[_Found] | None:
        """Return the figures that a statement names, or None if the group lacks any of them."""
        found = [self._find(name) for name in statement.names if not self._is_word(name)]
        return found if all(found) else None

    def _find(self, name: str) -> _Found:
        """Return the figure of this name, or those that tie for "largest: TITLE"."""
        word, _, title = name.partition(": ")
        extreme = _EXTREMES.get(word)
        lines = named(title if extreme else name, self._sections)
        every = [(section, line) for section, line in lines if self._has(line)]
        if not extreme or not every:
            return every[:1]
        best = extreme(self._value(line) for _, line in every)
        return [(section, line) for section, line in every if self._value(line) == best]

    def _filled(self, statement: Statement, games: int) -> str:
        if statement.figure:
            return f"{statement.text} {self._figure(self._find(statement.figure), None, games)}"
        text = _HOW_OFTEN.sub(self._as_a_count, statement.text)
        if games == 1:
            text = _ON_AVERAGE.sub("", text)
        return SLOT.sub(lambda slot: self._slot(slot, games), text)

    def _as_a_count(self, slot: re.Match[str]) -> str:
        """Say "in 1 of 3 games" for "33% of the time", where the games are too few for a rate."""
        for section, line in self._find(slot["name"])[:1]:
            is_yes_or_no = section.part.is_share and self._group not in line.deviations
            if is_yes_or_no and (games := self._size([(section, line)])) < ENOUGH_GAMES:
                return f"in {round(self._value(line) * games, 1):g} of {count(games, 'game')}"
        return slot[0]

    def _slot(self, slot: re.Match[str], games: int) -> str:
        name = slot["name"]
        if name == EVEN_CHANCE:
            return f"{1 / self._group.player_count:.0%}"
        if self._is_word(name):
            return self._person
        found = self._find(name)
        figure = self._figure(found, slot["unit"], games)
        if name.partition(": ")[0] not in _EXTREMES:
            return figure
        labels = [line.label for _, line in found]
        if len(labels) > _MOST_TIED:
            labels[_MOST_TIED - 1 :] = [f"{len(labels) - _MOST_TIED + 1} others"]
        return f"{join(labels)}, {'each at' if len(found) > 1 else 'at'} {figure}"

    def _figure(self, found: _Found, unit: str | None, games: int) -> str:
        """Return "9.1 turns (8.9 to 9.3)", with its own number of games if that is not `games`."""
        section, line = found[0]
        figures, estimate = Figures(section), line.estimates[self._group]
        notes = []
        if estimate.n >= ENOUGH_GAMES:
            notes.append(figures.interval(estimate) or "the same in every game")
        if len(sizes := {each.estimates[self._group].n for _, each in found}) > 1:  # a tie
            notes = [f"from at most {count(max(sizes), 'game')} each"]
        elif estimate.n != games:
            only = "only " if estimate.n < ENOUGH_GAMES else ""
            notes.append(f"from {only}{count(estimate.n, 'game')}")
        bracket = f"({', '.join(notes)})" if notes else None
        return " ".join(filter(None, (figures.number(estimate.value), unit, bracket)))

    def _sample(self, games: int) -> str:
        """Return "3 games", or "2 of 3 unfinished simulated games"."""
        group = self._group
        kinds = {
            "unfinished": group.status == "unfinished",
            "partial": group.partial,
            group.origin: group.origin != "table",
        }
        noun = " ".join([*(kind for kind, applies in kinds.items() if applies), "game"])
        everything = count(self._games, noun)
        return everything if games == self._games else f"{games:,} of {everything}"

    def _is_word(self, name: str) -> bool:
        """Whether a slot names something other than a figure."""
        return name == EVEN_CHANCE or (name == PERSON and bool(self._person))

    def _has(self, line: Line) -> bool:
        return self._group in line.estimates

    def _value(self, line: Line) -> float:
        return round(line.estimates[self._group].value or 0, 9)

    def _size(self, found: _Found) -> int:
        return found[0][1].estimates[self._group].n


def verdicts(question: Question, sections: Sequence[AnswerSection]) -> dict[Group, list[str]]:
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


def named(name: str, sections: Sequence[AnswerSection]) -> Iterator[tuple[AnswerSection, Line]]:
    """Yield the figures that go by "LABEL" or "TITLE: LABEL", or all those of a part's "TITLE"."""
    for section in sections:
        title = section.part.title
        for line in section.lines:
            if name in (line.label, title, f"{title}: {line.label}"):
                yield section, line


def _chance(section: AnswerSection, line: Line, group: Group, mark: float) -> float:
    """Return how often luck would put the figure this far from the mark."""
    estimate, deviation = line.estimates[group], line.deviations.get(group)
    value, games = estimate.value or 0, estimate.n
    if not (section.part.is_share and 0 <= value <= 1 and 0 < mark < 1):
        # Student's test is too trusting of a few skewed or unequal games, so its bar is raised.
        return min(2 * mean_p(value, deviation, games, mark), 1.0)
    by_count = share_p(value * games, games, mark)
    # A ratio must pass both: one long game can outweigh the rest, and a few can be lopsided.
    return by_count if deviation is None else max(by_count, mean_p(value, deviation, games, mark))
