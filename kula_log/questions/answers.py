"""Asking a question of an archive."""

from collections.abc import Container, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import Struct, structs

from engine.problems import KulaError
from engine.words import quote
from kula_log.analysis.groups import Group
from kula_log.analysis.stats import ANY, FRACTION, NOT_NEGATIVE, Estimate, mean_of_moments, share
from kula_log.questions.census import Census, census
from kula_log.questions.filters import Filters, make_filters
from kula_log.questions.query import question_sql
from kula_log.questions.question_files import WIN_RATE, Part, Question, find_question

if TYPE_CHECKING:
    import polars as pl

    from kula_log.archive import Archive


class Line(Struct, frozen=True):
    """One figure, for each group of games that has it. A line is a turn's if `turn` is set."""

    label: str
    turn: int | None
    estimates: dict[Group, Estimate]


class Section(Struct, frozen=True):
    part: Part
    lines: list[Line]

    @property
    def by_turn(self) -> bool:
        return all(line.turn is not None for line in self.lines)

    def even_chance(self, group: Group) -> float | None:
        """Return what a win rate is to be compared with."""
        return 1 / group.player_count if self.part.unit == WIN_RATE else None


class Answer(Struct, frozen=True):
    """A question's figures. A part of which the logs say nothing has no section."""

    question: Question
    filters: Filters
    census: Census
    sections: list[Section]
    sql: str

    def headlines(self, group: Group) -> list[tuple[Section, Line]]:
        """Return the figures that the question's file picks out, or else the first."""
        every = [(s, line) for s in self.sections for line in s.lines if group in line.estimates]
        first = {line.label: (section, line) for section, line in reversed(every)}
        return [first[label] for label in self.question.headlines if label in first] or every[:1]

    def only(self, groups: Container[Group]) -> "Answer":
        """Return the answer for some of its groups."""
        sections = []
        for section in self.sections:
            lines = [
                Line(line.label, line.turn, kept)
                for line in section.lines
                if (kept := {g: each for g, each in line.estimates.items() if g in groups})
            ]
            sections += [Section(section.part, lines)] if lines else []
        return structs.replace(self, census=self.census.only(groups), sections=sections)

    def rows(self) -> list[dict[str, Any]]:
        """Return a row for each figure of each group, with its 95% interval and its games."""
        return [
            {
                **structs.asdict(group),
                "part": section.part.title,
                "label": line.label,
                "turn": line.turn,
                "unit": section.part.unit,
                "value": estimate.value,
                "low": estimate.low,
                "high": estimate.high,
                "games": estimate.n,
                "even_chance": section.even_chance(group),
            }
            for section in self.sections
            for line in section.lines
            for group in self.census.groups
            if (estimate := line.estimates.get(group))
        ]

    def frame(self) -> "pl.DataFrame":
        """Return `rows` as a Polars frame."""
        import polars as pl

        schema = {
            **{field.name: field.type for field in structs.fields(Group)},
            "part": str,
            "label": str,
            "turn": int,
            "unit": str,
            "value": float,
            "low": float,
            "high": float,
            "games": int,
            "even_chance": float,
        }
        return pl.DataFrame(self.rows(), schema=schema)


def ask(
    archive: "Archive",
    question: str | int | Path,
    *,
    rules: str | Iterable[str] = (),
    players: int | Iterable[int] = (),
    origin: str | Iterable[str] = (),
    tags: str | Iterable[str] | Mapping[str, str | None] = (),
    include: str | Iterable[str] = (),
) -> Answer:
    """Answer a question, given by name, number or file, for each group of like games.

    Broken games never count. "unfinished" and "partial" ones count if they are in `include`.
    """
    filters = make_filters(rules, players, origin, tags, include)
    return answer(archive, find_question(question), filters)


def answer(
    archive: "Archive", question: Question, filters: Filters, counted: Census | None = None
) -> Answer:
    """Answer for the groups in `counted`, or for all that the filters allow."""
    counted = counted or census(archive, filters)
    sql = question_sql(question, filters)
    rows = [row for row in archive.sql(sql).to_dicts() if Group.of_row(row) in counted.groups]
    for row in rows:
        if row["games"] > row["cohort_games"]:
            raise KulaError(
                f"{question.name}: {quote(row['part'])} has more rows for a figure than there are"
                " games. An interval needs one row for each game: add them up with GROUP BY game."
            )
    # Lines have one order for all groups: that of their turn, their place, and the largest group.
    rows.sort(key=lambda row: (row["turn"] or 0, row["place"] or 0))
    sections = []
    for part in question.parts:
        lines: dict[str, Line] = {}
        for row in rows:
            if row["part"] == part.title:
                label = row["label"] if row["turn"] is None else f"Turn {row['turn']}"
                line = lines.setdefault(label, Line(label or part.title, row["turn"], {}))
                line.estimates[Group.of_row(row)] = _estimate(part, row)
        if lines:
            sections.append(Section(part, list(lines.values())))
    return Answer(question, filters, counted, sections, sql)


def _estimate(part: Part, row: Mapping[str, Any]) -> Estimate:
    value, games = row["value"], row["games"]
    if part.is_share and 0 <= value <= 1:
        if not row["is_ratio"]:
            return share(value * games, games)
        bounds = FRACTION
    else:
        bounds = NOT_NEGATIVE
    return mean_of_moments(value, row["deviation"], games, bounds if row["smallest"] >= 0 else ANY)
