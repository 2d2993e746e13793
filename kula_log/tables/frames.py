"""Tables as Polars frames, with declared schemas so that empty and null columns keep their type."""

from collections.abc import Iterable
from typing import Any

import polars as pl

from engine.game import Game
from engine.problems import KulaError
from engine.replay import Replay, replay
from engine.words import quote, suggest
from kula_log.tables import TABLES
from kula_log.tables.table import SqlType, Table

_POLARS_TYPES: dict[SqlType, pl.DataType] = {
    "VARCHAR": pl.String(),
    "INTEGER": pl.Int32(),
    "BIGINT": pl.Int64(),
    "DOUBLE": pl.Float64(),
    "BOOLEAN": pl.Boolean(),
    "DATE": pl.Date(),
}


def frames(games: Game | Replay | Iterable[Game | Replay], *names: str) -> dict[str, pl.DataFrame]:
    """Return the archive's tables for these games, by name: all of them, or those named."""
    for name in names:
        if name not in TABLES:
            raise KulaError(f"There is no table {quote(name)}. {suggest(name, TABLES)}")
    batch = Batch(TABLES[name] for name in names or TABLES)
    for game in [games] if isinstance(games, Game | Replay) else games:
        batch.add(replay(game) if isinstance(game, Game) else game)
    return batch.frames()


class Batch:
    """Gathers the rows of many games, to become frames at once."""

    def __init__(self, tables: Iterable[Table] = TABLES.values()) -> None:
        self._tables = list(tables)
        self._ids: dict[str, list[str]] = {table.name: [] for table in self._tables}
        self._rows: dict[str, list[tuple[Any, ...]]] = {name: [] for name in self._ids}

    def add(self, result: Replay, game_id: str | None = None) -> None:
        game_id = game_id or result.game.id
        for table in self._tables:
            ids, rows = self._ids[table.name], self._rows[table.name]
            rows += table.rows(result)
            ids += [game_id] * (len(rows) - len(ids))

    def frames(self) -> dict[str, pl.DataFrame]:
        return {table.name: self._frame(table) for table in self._tables}

    def _frame(self, table: Table) -> pl.DataFrame:
        rows = self._rows[table.name]
        values = zip(*rows, strict=True) if rows else [()] * (len(table.columns) - 1)
        return pl.DataFrame(
            pl.Series(column.name, cells, _POLARS_TYPES[column.type])
            for column, cells in zip(table.columns, (self._ids[table.name], *values), strict=True)
        )
