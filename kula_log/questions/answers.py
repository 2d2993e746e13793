"""Asking a question of an archive."""

from collections.abc import Container, Iterable, Mapping
from pathlib import Path
from typing import Any

import polars as pl
from msgspec import Struct, structs

from engine.problems import KulaError, UsageError
from engine.words import quote, suggest
from kula_log.analysis.groups import Group, name_and_settings
from kula_log.analysis.stats import ANY, FRACTION, NOT_NEGATIVE, Estimate, mean_of_moments, share
from kula_log.archive import Archive
from kula_log.questions.comparisons import Comparison, comparisons
from kula_log.questions.filters import Filters, make_filters
from kula_log.questions.game_search import people, person_called
from kula_log.questions.groups import GameGroups, census, group_names
from kula_log.questions.query import filters_for, question_sql
from kula_log.questions.question_files import Part, Question, find_question
from kula_log.questions.sentences import AnswerSection, Line, capital, headlines, sentences


class Answer(Struct, frozen=True):
    """A question's figures. A part of which the logs say nothing has no section."""

    question: Question
    filters: Filters
    census: GameGroups
    sections: list[AnswerSection]
    sql: str
    sentences: dict[Group, str] = {}  # each group's answer in words, and how far to trust it
    comparisons: list[Comparison] = []  # of each group with the next, if `by` was given

    @property
    def sentence(self) -> str:
        """The answer in words, for the largest group of table games, or else the largest group."""
        return next(iter(self.openings()), "Cannot tell: no game counts.")

    def openings(self) -> list[str]:
        """Return `sentences` in the census's ranking, each with its group's name if need be."""
        if len(self.census.groups) == 1:
            return [self.sentences[group] for group in self.census.groups]
        names = group_names(self.census.groups)
        return [
            f"{capital(names[group].short)}: {self.sentences[group]}"
            for group in self.census.ranked()
        ]

    def headlines(self, group: Group) -> list[tuple[AnswerSection, Line]]:
        """Return the figures that the question's file picks out, or else the first."""
        return headlines(self.question, self.sections, group)

    def only(self, groups: Container[Group]) -> "Answer":
        """Return the answer for some of its groups."""
        sections = []
        for section in self.sections:
            lines = [
                structs.replace(line, estimates=kept)
                for line in section.lines
                if (kept := {g: each for g, each in line.estimates.items() if g in groups})
            ]
            sections += [structs.replace(section, lines=lines)] if lines else []
        said = {group: text for group, text in self.sentences.items() if group in groups}
        compared = [c for c in self.comparisons if c.before in groups and c.after in groups]
        counted = self.census.only(groups)
        return Answer(self.question, self.filters, counted, sections, self.sql, said, compared)

    def rows(self) -> list[dict[str, Any]]:
        """Return a row for each figure of each group, with its 95% interval and its games."""
        return [
            {
                **group.columns(),
                "part": section.part.title,
                "label": line.label,
                "turn": line.turn,
                "unit": section.part.unit,
                "value": estimate.value,
                "low": estimate.low,
                "high": estimate.high,
                "games": estimate.n,
                "even_chance": section.even_chance(group),
                **name_and_tag(group),
            }
            for section in self.sections
            for line in section.lines
            for group in self.census.groups
            if (estimate := line.estimates.get(group))
        ]

    def frame(self) -> pl.DataFrame:
        """Return `rows` as a Polars frame."""
        schema = {
            **{
                field.name: field.type for field in structs.fields(Group) if "tag" not in field.name
            },
            "part": str,
            "label": str,
            "turn": int,
            "unit": str,
            "value": float,
            "low": float,
            "high": float,
            "games": int,
            "even_chance": float,
            "rules_name": str,
            "tag_value": str,
        }
        return pl.DataFrame(self.rows(), schema=schema)


def ask(
    archive: Archive,
    question: str | int | Path,
    *,
    rules: str | Iterable[str] = (),
    players: int | Iterable[int] = (),
    origin: str | Iterable[str] = (),
    tags: str | Iterable[str] | Mapping[str, str | None] = (),
    include: str | Iterable[str] = (),
    by: str | None = None,
    person: str | Iterable[str] = (),
) -> Answer:
    """Answer a question, given by name, number or file, for each group of like games.

    Broken games never count. "unfinished" and "partial" ones count if they are in `include`.
    `by` compares each rule set with the next if it is "rules", or else each value of that tag.
    `person` keeps the games that this person played, however the logs spell the name.
    """
    filters = make_filters(rules, players, origin, tags, include, by, person)
    return answer(archive, find_question(question), filters)


def answer(
    archive: Archive, question: Question, filters: Filters, counted: GameGroups | None = None
) -> Answer:
    """Answer for the groups in `counted`, or for all that the filters allow."""
    filters = filters_for(question, filters)
    if filters.people:
        filters = structs.replace(filters, people=_as_known(archive, filters.people))
    counted = counted or census(archive, filters)
    sql = question_sql(question, filters)
    rows = archive.sql(sql).to_dicts()
    for row in rows:
        if row["games"] > row["cohort_games"]:
            raise KulaError(
                f"{question.name}: {quote(row['part'])} has more rows for a figure than there are"
                " games. An interval needs one row for each game: add them up with GROUP BY game."
            )
    sections = sections_of(question, rows)
    # Verdicts allow for every group, so that they do not change with the groups that are shown.
    said = sentences(question, sections, counted, *filters.people[:1])
    compared = comparisons(question, sections, counted) if filters.by else []
    return Answer(question, filters, counted, sections, sql, said, compared).only(counted.groups)


def _as_known(archive: Archive, names: Iterable[str]) -> tuple[str, ...]:
    """Return the person whom each name means, or refuse it."""
    known = []
    for name in names:
        if (person := person_called(archive, name)) is None:
            raise UsageError(f"No person is called {quote(name)}. {suggest(name, people(archive))}")
        known.append(person)
    return tuple(known)


def name_and_tag(group: Group) -> dict[str, str | None]:
    """Return what a group has besides its `columns`."""
    name, _ = name_and_settings(group.ruleset)
    return {"rules_name": name or None, "tag_value": group.tag_value or None}


def sections_of(question: Question, rows: Iterable[Mapping[str, Any]]) -> list[AnswerSection]:
    """Turn the rows of a question's query into figures with intervals."""
    # Lines have one order for all groups: that of their turn, their place, and the largest group.
    rows = sorted(rows, key=lambda row: (row["turn"] or 0, row["place"] or 0))
    sections = []
    for part in question.parts:
        lines: dict[str, Line] = {}
        absent_is_zero = False
        for row in rows:
            if row["part"] == part.title:
                label = row["label"] if row["turn"] is None else f"Turn {row['turn']}"
                line = lines.setdefault(label, Line(label or part.title, row["turn"], {}))
                group, absent_is_zero = Group.of_row(row), row["is_among"]
                line.estimates[group] = _estimate(part, row)
                if not _is_yes_or_no(part, row):
                    line.deviations[group] = row["deviation"]
        if lines:
            sections.append(AnswerSection(part, list(lines.values()), absent_is_zero))
    return sections


def _estimate(part: Part, row: Mapping[str, Any]) -> Estimate:
    value, games = row["value"], row["games"]
    if _is_yes_or_no(part, row):
        return share(value * games, games)
    bounds = FRACTION if part.is_share else NOT_NEGATIVE
    bounds = bounds if row["smallest"] >= 0 else ANY
    return mean_of_moments(value, row["deviation"], games, bounds, skewed=row["is_skewed"])


def _is_yes_or_no(part: Part, row: Mapping[str, Any]) -> bool:
    return part.is_share and not row["is_ratio"] and 0 <= row["value"] <= 1
