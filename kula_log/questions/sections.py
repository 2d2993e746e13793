"""The figures of an answer, a section for each part of the question, and how they are written."""

from msgspec import Struct

from kula_log.analysis.groups import Group
from kula_log.analysis.stats import Estimate, rounded_ends
from kula_log.questions.question_files import WIN_RATE, Part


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
