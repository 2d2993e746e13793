"""Tables as Polars frames, with declared schemas so that empty and null columns keep their type."""

import os
from collections.abc import Iterable, Iterator
from typing import Any

import polars as pl

from engine.game import Game
from engine.problems import KulaError
from engine.replay import Replay, replay
from engine.words import quote, suggest
from kula_log.formats.files import StrPath, find_logs, read_games
from kula_log.tables import TABLES
from kula_log.tables.table import SqlType, Table

Games = Game | Replay | StrPath

_POLARS_TYPES: dict[SqlType, pl.DataType] = {
    "VARCHAR": pl.String(),
    "INTEGER": pl.Int32(),
    "BIGINT": pl.Int64(),
    "DOUBLE": pl.Float64(),
    "BOOLEAN": pl.Boolean(),
    "DATE": pl.Date(),
}


def frames(games: Games | Iterable[Games], *names: str) -> dict[str, pl.DataFrame]:
    """Return the archive's tables for these games, logs or folders: all, or those named."""
    for name in names:
        if name not in TABLES:
            raise KulaError(f"There is no table {quote(name)}. {suggest(name, TABLES)}")
    batch = Batch(TABLES[name] for name in names or TABLES)
    for result in _replays(games):
        batch.add(result)
    return batch.frames()


def _replays(games: Games | Iterable[Games]) -> Iterator[Replay]:
    if isinstance(games, Replay):
        yield games
    elif isinstance(games, Game):
        yield replay(games)
    elif isinstance(games, str | os.PathLike):
        for log in find_logs([games]):
            yield from map(replay, read_games(log))
    else:
        for each in games:
            yield from _replays(each)


class Batch:
    """Gathers the rows of many games, to become frames at once."""

    def __init__(self, tables: Iterable[Table] = TABLES.values()) -> None:
        self._ids: list[str] = []
        # Each table's cells row after row, so that a column is a slice; and each game's row count.
        self._tables: list[tuple[Table, list[Any], list[int]]] = [(each, [], []) for each in tables]

    def add(self, result: Replay, game_id: str | None = None) -> None:
        self._ids.append(game_id or result.game.id)
        for table, cells, counts in self._tables:
            before = len(cells)
            for row in table.rows(result):
                cells += row
            rows, spare = divmod(len(cells) - before, len(table.columns) - 1)
            assert not spare, f"The rows of {table.name} do not fit its columns"
            counts.append(rows)

    def frames(self) -> dict[str, pl.DataFrame]:
        return {table.name: self._frame(table, *filled) for table, *filled in self._tables}

    def _frame(self, table: Table, cells: list[Any], counts: list[int]) -> pl.DataFrame:
        first, *columns = table.columns
        ids: list[str] = []
        for game_id, rows in zip(self._ids, counts, strict=True):
            ids += [game_id] * rows
        return pl.DataFrame(
            [pl.Series(first.name, ids, pl.String)]
            + [
                pl.Series(column.name, cells[index :: len(columns)], _POLARS_TYPES[column.type])
                for index, column in enumerate(columns)
            ]
        )
