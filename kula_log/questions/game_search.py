"""Finding games in an archive, a page at a time."""

import datetime
from typing import TYPE_CHECKING, Final

from msgspec import Struct

from kula_log.archive.sql_literals import expression
from kula_log.questions.filters import Filters, where

if TYPE_CHECKING:
    import polars as pl

    from kula_log.archive import Archive

MOST_CHOICES: Final = 500


class Search(Struct, frozen=True, kw_only=True):
    """A game must have all the `players`, and all the `words` in its title, id or path."""

    filters: Filters = Filters()
    players: tuple[str, ...] = ()
    statuses: tuple[str, ...] = ()
    since: datetime.date | None = None
    until: datetime.date | None = None
    words: str = ""

    def conditions(self) -> list[str]:
        found = self.filters.conditions()
        for name in self.players:
            match = f"lower(player) = lower({expression(name)})"
            found.append(f"game_id IN (SELECT game_id FROM players WHERE {match})")
        if self.statuses:
            found.append(f"status IN ({', '.join(map(expression, self.statuses))})")
        if self.since:
            found.append(f"date >= {expression(self.since)}")
        if self.until:
            found.append(f"date <= {expression(self.until)}")
        text = "lower(concat_ws(' ', title, game_id, path))"
        return found + [
            f"contains({text}, lower({expression(word)}))" for word in self.words.split()
        ]


class Choices(Struct, frozen=True):
    """What an archive offers to filter by. Each list has the commonest `MOST_CHOICES`, sorted."""

    games: int
    rulesets: list[str]
    player_counts: list[int]
    origins: list[str]
    players: list[str]
    tags: list[tuple[str, str]]


def choices(archive: "Archive") -> Choices:
    def commonest(value: str, table: str) -> str:
        top = f"SELECT {value} AS v FROM {table} GROUP BY v ORDER BY count(*) DESC, v"
        return f"(SELECT coalesce(list(v ORDER BY v), []) FROM ({top} LIMIT {MOST_CHOICES}))"

    games, rulesets, counts, origins, players, tags = archive.sql(
        f"""SELECT (SELECT count(*) FROM games), {commonest("ruleset", "games")},
        {commonest("player_count", "games WHERE player_count > 0")}, {commonest("origin", "games")},
        {commonest("player", "players")}, {commonest("[tag, value]", "tags")}"""
    ).row(0)
    return Choices(games, rulesets, counts, origins, players, [(tag, text) for tag, text in tags])


def count_games(archive: "Archive", search: Search) -> int:
    return int(archive.sql(f"SELECT count(*) FROM games {where(search.conditions())}").item())


def find_games(archive: "Archive", search: Search, limit: int, offset: int = 0) -> "pl.DataFrame":
    """Return some of the games that match, the latest first."""
    order = "ORDER BY date DESC NULLS LAST, origin = 'simulated', path, line, game_id"
    return archive.sql(f"""
        WITH found AS MATERIALIZED (
            SELECT * FROM games {where(search.conditions())} {order} LIMIT {limit} OFFSET {offset}
        )
        SELECT title, date, origin,
            (SELECT string_agg(player, ', ' ORDER BY seat) FROM players
                WHERE players.game_id = found.game_id) AS players,
            winners, status || if(partial, ', partial', '') AS status, turns, ruleset,
            (SELECT string_agg(trim(tag || ' ' || value), ', ' ORDER BY tag) FROM tags
                WHERE tags.game_id = found.game_id) AS tags,
            warnings, parse_filename(path) AS file, game_id
        FROM found {order}
    """)
