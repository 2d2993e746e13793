"""Listing an archive's games by their logs, with the copies that its tables leave out.

`root` is the file or folder whose games are wanted, or None for all. The queries use only what
the archives of every release have.
"""

import os
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Final, Literal

from msgspec import Struct

from engine.game import Game
from engine.replay import Replay, replay
from kula_log.archive.archive import Archive
from kula_log.archive.changed_files import as_text
from kula_log.archive.sql_literals import expression
from kula_log.archive.stored_logs import unpack

EXAMPLES: Final = 10
Order = Literal["changed", "played", "path"]

# A file of more than three games is a collection, which must not crowd out the other files.
_ORDERS: Final[dict[Order, str]] = {
    "changed": "greatest(number, 3), try_cast(split_part(stamp, ' ', 2) AS HUGEINT) DESC",
    "played": "origin = 'table' DESC, date DESC NULLS LAST",
    "path": "greatest(number, 3)",
}
# As the indexer chooses among copies.
_FIRST_OF: Final = "QUALIFY row_number() OVER (PARTITION BY {} ORDER BY broken, file, number) = 1"


class Overview(Struct):
    """How sound some games are. `examples` are a few of them, with the least sound first."""

    games: int = 0
    broken: int = 0
    hinted: int = 0
    doubtful: int = 0  # with an error, a warning or a hint
    warned: int = 0
    examples: list[Replay] = []
    first: list[Game] = []  # those that `of` read
    has_more: bool = False  # than were counted

    @classmethod
    def of(cls, games: Iterator[Game], most: int) -> "Overview":
        """Count the first of some games that need not be in an archive."""
        told = cls()
        for result in map(replay, islice(games, most)):
            told.first.append(result.game)
            told.games += 1
            told.broken += bool(result.errors)
            told.hinted += bool(result.hints)
            told.warned += bool(result.warnings)
            told.doubtful += bool(result.problems or result.hints)
            told.examples = _worst_first([*told.examples, result])
        told.has_more = next(games, None) is not None
        return told


def overview(archive: Archive, root: Path | None) -> Overview:
    """Count the different games. Only those with a problem or a hint are examples."""
    has_hints = archive.sql("FROM duckdb_tables() WHERE table_name = 'hints'").height
    hinted = "game_id IN (SELECT game_id FROM hints)" if has_hints else "false"
    games = f"""(
        SELECT *, in_tables AND {hinted} AS hinted,
            in_tables AND game_id IN (SELECT game_id FROM games WHERE warnings > 0) AS warned
        FROM {_different_games(root)}
    )"""
    either = "broken OR hinted OR warned"
    counts = (f"count(*) FILTER ({each})" for each in ("broken", "hinted", either, "warned"))
    total, broken, hints, doubtful, warned = archive.sql(
        f"SELECT count(*), {', '.join(counts)} FROM {games}"
    ).row(0)
    worst = _stored(archive, f"{games} WHERE {either}", "NOT broken, NOT warned", EXAMPLES)
    return Overview(total, broken, hints, doubtful, warned, _worst_first(map(replay, worst)))


def first_games(archive: Archive, root: Path | None, order: Order, most: int) -> list[Game]:
    """Return each different game once, the latest first or else by path."""
    # Of two with one id, only another file can tell a link which is meant.
    twins = "game_id, file" if root else "game_id"
    games = f"""(FROM {_different_games(root)} {_FIRST_OF.format(twins)})
        LEFT JOIN (SELECT file, stamp FROM bookkeeping.files) USING (file)
        LEFT JOIN (SELECT game_id, origin, date FROM games) USING (game_id)"""
    return _stored(archive, games, _ORDERS[order], most)


def copies_of(archive: Archive, game_id: str) -> list[Game]:
    """Return the first copies that have this id, beginning with the one that the tables show."""
    wanted = expression(game_id.encode(errors="replace").decode())
    return _stored(archive, f"bookkeeping.copies WHERE game_id = {wanted}", "broken", EXAMPLES)


def shared_ids(archive: Archive) -> dict[str, list[str]]:
    """Return the ids that different games have, with the file's name and the line of each game."""
    found = archive.sql(f"""
        SELECT game_id, list(concat_ws(':', parse_filename(path), line) ORDER BY file, number)
        FROM {_different_games(None)} GROUP BY game_id HAVING count(*) > 1 ORDER BY game_id
    """)
    return dict(found.iter_rows())


def _different_games(root: Path | None) -> str:
    """Return a table with the first copy of each different game."""
    inside = "true"
    if root:
        folder = expression(as_text(os.path.join(root, "")))  # noqa: PTH118 - Path drops the slash
        inside = f"starts_with(path || {expression(os.sep)}, {folder})"
    return f"""(
        SELECT mark, file, path, number, line, game_id, broken,
            digest IN (SELECT digest FROM bookkeeping.indexed) AS in_tables
        FROM bookkeeping.copies WHERE {inside}
        {_FIRST_OF.format("digest")}
    )"""


def _stored(archive: Archive, copies: str, order: str, most: int) -> list[Game]:
    """Return the first of these copies. Only their logs are fetched, and not those of the rest."""
    place = f"row_number() OVER (ORDER BY {order}, file, number)"
    found = archive.sql(f"""
        SELECT log FROM (SELECT mark, {place} AS place FROM {copies} QUALIFY place <= {most})
        JOIN bookkeeping.copies USING (mark) ORDER BY place
    """)
    return list(map(unpack, found["log"]))


def _worst_first(results: Iterable[Replay]) -> list[Replay]:
    return sorted(results, key=lambda r: (not r.errors, not r.warnings, not r.hints))[:EXAMPLES]
