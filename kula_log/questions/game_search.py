"""Finding the games and the people in an archive, and what it offers to search by."""

import calendar
import datetime
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Final

from msgspec import Struct, structs

from engine.problems import Problem, UsageError
from engine.words import count, join
from kula_log.analysis.groups import rule_set_names
from kula_log.archive import Archive, QueryError
from kula_log.archive.sql_literals import expression
from kula_log.questions.filters import GAMES, Filters, where

if TYPE_CHECKING:
    import polars as pl

MOST_CHOICES: Final = 500
_MOST_SPELLINGS: Final = 8
# An archive of the first release has no `person`, and each spelling there is one.
_SEATS: Final = """(
    SELECT game_id, player, coalesce(person, player) AS person
    FROM (FROM players UNION ALL BY NAME SELECT NULL::VARCHAR AS person WHERE false)
)"""


class Search(Struct, frozen=True, kw_only=True):
    """A game must have all the `players`, one of the `statuses`, and all the `words`.

    A player is found under every spelling and alias.
    A word may be any part of the title or of the file's name, or else the whole id.
    """

    filters: Filters = Filters()
    players: tuple[str, ...] = ()
    statuses: tuple[str, ...] = ()
    since: datetime.date | None = None
    until: datetime.date | None = None
    words: str = ""

    def conditions(self) -> list[str]:
        found = self.filters.conditions()
        for name in self.players:
            match = f"lower({expression(name)}) IN (lower(player), lower(person))"
            meant = f"person IN (SELECT person FROM {_SEATS} WHERE {match})"
            found.append(f"game_id IN (SELECT game_id FROM {_SEATS} WHERE {meant})")
        if self.statuses:
            found.append(f"status IN ({', '.join(map(expression, self.statuses))})")
        if self.since:
            found.append(f"date >= {expression(self.since)}")
        if self.until:
            found.append(f"date <= {expression(self.until)}")
        text = "lower(concat_ws(' ', title, parse_filename(path)))"
        for word in map(expression, self.words.split()):
            found.append(f"(contains({text}, lower({word})) OR lower(game_id) = lower({word}))")
        return found

    def terms(self) -> list[object]:
        """Return what is searched for, to name a file after."""
        filters = self.filters
        return [
            self.words,
            *self.players,
            *rule_set_names(filters.rulesets).values(),
            *(f"{players} players" for players in filters.player_counts),
            *filters.origins,
            *(value or tag for tag, value in filters.tags),
            *self.statuses,
            self.since and f"from {self.since}",
            self.until and f"to {self.until}",
        ]


def days_of(text: str) -> tuple[datetime.date, datetime.date]:
    """Return the first and last day of "2026", "2026-03" or "2026-03-06"."""
    if match := re.fullmatch(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?[-/.]?", text):
        year, month, day = match.groups()
        with suppress(ValueError):
            first = datetime.date(int(year), int(month or 1), int(day or 1))
            last_month = int(month or 12)
            last_day = int(day or calendar.monthrange(first.year, last_month)[1])
            return first, datetime.date(first.year, last_month, last_day)
    raise UsageError("This is not a date, and is ignored. Write 2026, 2026-03 or 2026-03-06.")


class Choices(Struct, frozen=True):
    """What an archive offers to filter by. Each list has the commonest `MOST_CHOICES`, sorted."""

    games: int
    rulesets: list[str]
    player_counts: list[int]
    origins: list[str]
    players: list[str]
    tags: list[tuple[str, str]]
    other_spellings: dict[str, list[str]]  # by person

    def with_spellings(self, person: str) -> str:
        """Return "Robert (Bob, Rob)", so that a search of the list finds any of them."""
        others = self.other_spellings.get(person, [])[:_MOST_SPELLINGS]
        return f"{person} ({', '.join(others)})" if others else person


def choices(archive: Archive) -> Choices:
    def commonest(value: str, table: str) -> str:
        top = f"SELECT {value} AS v FROM {table} GROUP BY v ORDER BY count(*) DESC, v"
        return f"(SELECT coalesce(list(v ORDER BY v), []) FROM ({top} LIMIT {MOST_CHOICES}))"

    games, rulesets, counts, origins, players, tags = archive.sql(
        f"""SELECT (SELECT count(*) FROM games), {commonest("ruleset", "games")},
        {commonest("player_count", "games WHERE player_count > 0")}, {commonest("origin", "games")},
        {commonest("person", _SEATS)}, {commonest("[tag, value]", "tags")}"""
    ).row(0)
    spelt = archive.sql(
        f"SELECT person, list(DISTINCT player ORDER BY player) FROM {_SEATS}"
        " WHERE player <> person GROUP BY person"
    )
    pairs = [(tag, text) for tag, text in tags]
    return Choices(games, rulesets, counts, origins, players, pairs, dict(spelt.iter_rows()))


def person_called(archive: Archive, name: str) -> str | None:
    """Return the person whom a name means, in any spelling or alias."""
    with suppress(QueryError):  # an archive of the first release knows no people
        person: str | None = archive.sql(f"SELECT person_of({expression(name)})").item()
        return person
    return None


def people(archive: Archive) -> list[str]:
    """Return the people who have played most, by their table games and then by all."""
    return archive.sql(f"""
        SELECT person FROM players JOIN games USING (game_id) GROUP BY person
        ORDER BY count_if(origin = 'table') DESC, count(*) DESC, person LIMIT {MOST_CHOICES}
    """)["person"].to_list()


def spellings(archive: Archive, person: str) -> str:
    """Say under which names the logs have a person, and in how many games."""
    rows = archive.sql(
        "SELECT player, count(*) FROM players WHERE person = ? GROUP BY 1 ORDER BY 2 DESC, 1",
        [person],
    ).rows()
    told = [f"{name} in {count(games, 'game')}" for name, games in rows]
    if len(told) > _MOST_SPELLINGS:
        told[_MOST_SPELLINGS - 1 :] = [f"{len(told) - _MOST_SPELLINGS + 1} other spellings"]
    return f"The logs have {join(told)}."


def count_games(archive: Archive, search: Search) -> int:
    return _count(archive, *search.conditions())


def count_undated(archive: Archive, search: Search) -> int:
    """Count the games that a search's dates leave out only because they have no date."""
    if not (search.since or search.until):
        return 0
    others = structs.replace(search, since=None, until=None).conditions()
    return _count(archive, *others, "date IS NULL")


def count_under(archive: Archive, folder: Path) -> int:
    return _count(archive, f"starts_with(path, {expression(f'{folder}{os.sep}')})")


def _count(archive: Archive, *conditions: str) -> int:
    return int(archive.sql(f"SELECT count(*) FROM games {where(conditions)}").item())


def left_out(archive: Archive) -> list[Problem]:
    """Say why a game or a file that was indexed is not among the archive's games."""
    rows = archive.sql(
        "SELECT code, message, line, path FROM problems"
        " WHERE code = 'duplicate-id' OR game_id IS NULL ORDER BY path, line"
    ).rows()
    return [Problem("warning", code, message, 0, line, path) for code, message, line, path in rows]


def find_games(
    archive: Archive, search: Search, limit: int | None = None, offset: int = 0
) -> "pl.DataFrame":
    """Return the games that match, or `limit` of them, the latest first."""
    page = "" if limit is None else f"LIMIT {limit} OFFSET {offset}"
    order = "ORDER BY date DESC NULLS LAST, origin = 'simulated', path, line, game_id"
    # The counts are chosen by a pattern, since an archive of the first release has no hints.
    return archive.sql(f"""
        WITH found AS MATERIALIZED (
            SELECT * FROM {GAMES} {where(search.conditions())} {order} {page}
        )
        SELECT title, date, origin,
            (SELECT string_agg(player, ', ' ORDER BY seat) FROM players
                WHERE players.game_id = found.game_id) AS players,
            if(winner_basis = 'unknown', 'unknown', winners)
                || coalesce(' (or ' || other_winners || ')', '') AS winners,
            status || if(partial, ', partial', '') AS status, turns,
            COLUMNS('^(warnings|hints)$'), ruleset,
            (SELECT string_agg(trim(tag || ' ' || value), ', ' ORDER BY tag) FROM tags
                WHERE tags.game_id = found.game_id) AS tags,
            parse_filename(path) AS file, game_id
        FROM found {order}
    """)
