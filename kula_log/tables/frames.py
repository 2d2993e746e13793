"""Tables as Polars frames, with declared schemas so that empty and null columns keep their type."""

import os
from collections.abc import Iterable, Iterator
from typing import Any, Final

import polars as pl

from engine.game import Game
from engine.problems import KulaError
from engine.replay import Replay, replay
from engine.words import quote, suggest
from kula_log.formats.files import FileError, StrPath, games_under
from kula_log.formats.people_files import parse_aliases, places, read_texts
from kula_log.tables import ALL_TABLES, TABLES
from kula_log.tables.declaration import GAME_ID, AnyTable, DerivedTable, SqlType, TableDefinition
from kula_log.tables.people import persons

Games = Game | Replay | StrPath

# Rows take several times more room in Python than in a frame, so only so many are held at once.
_BATCH_EVENTS: Final = 20_000

POLARS_TYPES: dict[SqlType, pl.DataType] = {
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
        if name not in ALL_TABLES:
            raise KulaError(f"There is no table {quote(name)}. {suggest(name, ALL_TABLES)}")
    logs: set[str] = set()
    made = list(_in_batches(_replays(games, logs), [ALL_TABLES[name] for name in names or TABLES]))
    whole = {name: pl.concat([each[name] for each in made], rechunk=False) for name in made[0]}
    if "players" in whole:
        person, _ = persons(whole["players"], parse_aliases(read_texts(places(logs))))
        whole["players"] = whole["players"].with_columns(person)
    return whole


def _in_batches(
    results: Iterable[Replay], tables: list[AnyTable]
) -> Iterator[dict[str, pl.DataFrame]]:
    """Yield the frames of some games at a time, and at least once."""
    batch, events = Batch(tables), 0
    for result in results:
        if events >= _BATCH_EVENTS:
            yield batch.frames()
            batch, events = Batch(tables), 0
        batch.add(result)
        events += len(result.game.events) + 1
    yield batch.frames()


def _replays(games: Games | Iterable[Games], logs: set[str]) -> Iterator[Replay]:
    """Yield the games replayed, and add the files that they are read from to `logs`."""
    if isinstance(games, Replay):
        yield games
    elif isinstance(games, Game):
        yield replay(games)
    elif isinstance(games, str | os.PathLike):
        for found in games_under(games):
            if isinstance(found, FileError):
                raise found
            logs.add(found.source.path or os.fspath(games))
            yield replay(found)
    else:
        for each in games:
            yield from _replays(each, logs)


class Batch:
    """Gathers the rows of many games, to become frames at once."""

    def __init__(self, tables: Iterable[AnyTable] = TABLES.values()) -> None:
        self._wanted = list(tables)
        self._ids: list[str] = []
        self._gathered = {table.name: _Cells(table) for table in _gathered_for(self._wanted)}

    def add(self, result: Replay, game_id: str | None = None) -> None:
        for cells in self._gathered.values():
            cells.add(result, len(self._ids))
        self._ids.append(game_id or result.game.id)

    def frames(self) -> dict[str, pl.DataFrame]:
        ids = pl.Series(GAME_ID.name, self._ids, pl.String)
        return {
            name: pl.DataFrame([ids.gather(rows["game"]), *rows.get_columns()[1:]])
            for name, rows in self.numbered().items()
        }

    def numbered(self) -> dict[str, pl.DataFrame]:
        """Return the frames with each game's place in the batch, as `game`, for its id."""
        made = {name: cells.frame() for name, cells in self._gathered.items()}
        return {table.name: _frame(table, made) for table in self._wanted}


def _frame(table: AnyTable, made: dict[str, pl.DataFrame]) -> pl.DataFrame:
    """Return a table's frame, and add it to `made` if it has yet to be derived."""
    if table.name not in made and isinstance(table, DerivedTable):
        rows = table.derive(*(_frame(source, made).lazy() for source in table.sources))
        typed = (pl.col(c.name).cast(POLARS_TYPES[c.type]) for c in table.columns[1:])
        made[table.name] = rows.select("game", *typed).collect(engine="in-memory")
    return made[table.name]


def _gathered_for(tables: Iterable[AnyTable]) -> Iterator[TableDefinition]:
    for table in tables:
        yield from [table] if isinstance(table, TableDefinition) else _gathered_for(table.sources)


class _Cells:
    """A table's cells row after row, so that a column is a slice."""

    def __init__(self, table: TableDefinition) -> None:
        self._table = table
        self._columns = table.columns[1:]
        self._cells: list[Any] = []
        self._games: list[int] = []  # of each row

    def add(self, result: Replay, game: int) -> None:
        cells, before = self._cells, len(self._cells)
        for row in self._table.rows(result):
            cells += row
        rows, spare = divmod(len(cells) - before, len(self._columns))
        assert not spare, f"The rows of {self._table.name} do not fit its columns"
        self._games += [game] * rows

    def frame(self) -> pl.DataFrame:
        width = len(self._columns)
        return pl.DataFrame(
            [pl.Series("game", self._games, pl.UInt32)]
            + [
                pl.Series(column.name, self._cells[index::width], POLARS_TYPES[column.type])
                for index, column in enumerate(self._columns)
            ]
        )
