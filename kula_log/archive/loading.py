"""Having the workers turn copies into rows, and adding those to an archive."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import Final

import polars as pl
from duckdb import DuckDBPyConnection
from msgspec import Struct

from engine.replay import replay
from kula_log.archive.schema import STORED, Storage
from kula_log.archive.stored_logs import Copy, pack
from kula_log.support.workers import run_tasks
from kula_log.tables.frames import POLARS_TYPES, Batch

_COPY: Final[dict[str, type[pl.DataType]]] = {
    "mark": pl.String,
    "file": pl.Binary,
    "path": pl.String,
    "number": pl.Int32,
    "line": pl.Int32,
    "game_id": pl.String,
    "digest": pl.String,
    "broken": pl.Boolean,
    "log": pl.Binary,
}


class Tabulated(Struct):
    """Frames in Arrow's format. `game` and `label` are places in `games` and in a `labels` list."""

    games: list[tuple[str, str, str]]  # each one's id, its copy's mark, and its digest
    copies: bytes
    rows: dict[str, bytes] = {}
    labels: dict[str, list[tuple[object, ...]]] = {}


def tabulate(copies: list[Copy]) -> Tabulated:
    batch, stored = Batch(each.table for each in STORED), []
    games: dict[str, tuple[str, str, str]] = {}
    for copy in copies:
        game = copy.game()
        result, lines = replay(game), game.event_lines()
        digest = game.digest_with(lines)
        game_id = game.id if game.header.score_sheet else game.header.id or digest
        if game_id not in games:
            games[game_id] = game_id, copy.mark, digest
            batch.add(result, game_id)
        if not copy.stored:
            place = copy.mark, os.fsencode(copy.file), game.source.path, copy.number
            broken = result.status == "broken"
            stored.append((*place, game.source.line, game_id, digest, broken, pack(game, lines)))
    made = Tabulated(list(games.values()), _packed(pl.DataFrame(stored, _COPY, orient="row")))
    for each, rows in zip(STORED, batch.numbered().values(), strict=True):
        if rows.height and each.words:
            labelled, made.labels[each.name] = _labelled(rows, each.words)
            made.rows[each.name] = _packed(labelled)
        elif rows.height:
            made.rows[each.name] = _packed(rows)
    return made


def _labelled(
    rows: pl.DataFrame, words: tuple[str, ...]
) -> tuple[pl.DataFrame, list[tuple[object, ...]]]:
    """Return the rows with a label in place of these columns, and what each label stands for."""
    place, first = rows.with_row_index().select("index", first=pl.first("index").over(words))
    is_first = place == first
    label = (is_first.cum_sum() - 1).gather(first).alias("label")
    return rows.drop(words).insert_column(1, label), rows.select(words).filter(is_first).rows()


def _packed(rows: pl.DataFrame) -> bytes:
    return rows.write_ipc_stream(None, compat_level=pl.CompatLevel.newest()).getvalue()


TASK_BYTES: Final = 4 << 20  # of text: worth starting a worker for, and a pass through Polars
_INSERT_BYTES: Final = 48 << 20  # of frames: every statement has a cost, however few its rows
# Of one table's labels. One that has been forgotten is merely stored again, under a new number.
_MOST_REMEMBERED: Final = 100_000


def load(
    db: DuckDBPyConnection, copies: Iterable[Copy], jobs: int | None, scheduler: str | None
) -> None:
    """Store each new copy, and fill the tables from the first of each game that is not in them."""
    loader = _Loader(db)
    db.begin()  # one transaction, so that each row is compressed only once
    with closing(run_tasks(tabulate, _tasks(copies), jobs=jobs, scheduler=scheduler)) as results:
        for made in results:
            loader.add(made)
    loader.insert()
    db.commit()


class _Loader:
    """Turns each task's own numbers for games and labels into the archive's."""

    def __init__(self, db: DuckDBPyConnection) -> None:
        self._db = db
        known = db.execute("SELECT game_id, game FROM bookkeeping.indexed").fetchall()
        self._games: dict[str, int] = dict(known)
        self._last_game = max(self._games.values(), default=0)
        self._labels = {each.name: _Labels(db, each) for each in STORED if each.words}
        self._waiting: dict[str, list[pl.DataFrame]] = defaultdict(list)
        self._size = 0

    def add(self, made: Tabulated) -> None:
        games = self._numbered(made.games)
        self._waiting["bookkeeping.indexed"].append(games.drop_nulls("game"))
        self._waiting["bookkeeping.copies"].append(pl.read_ipc_stream(made.copies))
        for each in STORED:
            if each.name not in made.rows:
                continue
            rows = pl.read_ipc_stream(made.rows[each.name])
            if games["game"].has_nulls():
                rows = rows.filter(games["game"].is_not_null().gather(rows["game"]))
            key = games["game" if each.numbered else "game_id"]
            rows.replace_column(0, key.gather(rows["game"]))
            if each.words:
                labels = self._labels[each.name].numbers(made.labels[each.name])
                rows.replace_column(1, labels.gather(rows["label"]))
            self._waiting[each.rows].append(rows)
        self._size += len(made.copies) + sum(map(len, made.rows.values()))
        if self._size > _INSERT_BYTES:
            self.insert()

    def insert(self) -> None:
        for labels in self._labels.values():
            self._waiting[labels.storage.labels].append(labels.take_new())
        while self._waiting:
            name, parts = self._waiting.popitem()
            if (rows := pl.concat(parts, rechunk=False)).height:
                # As a stream, since for a frame DuckDB would import pandas.
                self._db.register("arriving", rows.__arrow_c_stream__())
                self._db.execute(f"INSERT INTO {name} FROM arriving")
        self._size = 0

    def _numbered(self, games: list[tuple[str, str, str]]) -> pl.DataFrame:
        """Return these games as `indexed` has them. One that is there already gets no number."""
        numbers: list[int | None] = []
        for game_id, _, _ in games:
            if game_id in self._games:
                numbers.append(None)
            else:
                self._last_game = self._games[game_id] = self._last_game + 1
                numbers.append(self._last_game)
        frame = pl.DataFrame(games, ["game_id", "mark", "digest"], orient="row")
        return frame.with_columns(pl.Series("game", numbers, pl.Int32))


class _Labels(dict[tuple[object, ...], int]):
    """The number of each combination of one table's words."""

    def __init__(self, db: DuckDBPyConnection, storage: Storage) -> None:
        latest = f"FROM {storage.labels} ORDER BY label DESC LIMIT {_MOST_REMEMBERED // 2}"
        super().__init__((row[1:], row[0]) for row in db.execute(latest).fetchall())
        self.storage = storage
        self._last = max(self.values(), default=0)
        self._new: list[tuple[object, ...]] = []

    def __missing__(self, words: tuple[object, ...]) -> int:
        if len(self) == _MOST_REMEMBERED:
            self.clear()
        self._last = self[words] = self._last + 1
        self._new.append((self._last, *words))
        return self._last

    def numbers(self, combinations: list[tuple[object, ...]]) -> pl.Series:
        return pl.Series("label", list(map(self.__getitem__, combinations)), pl.Int32)

    def take_new(self) -> pl.DataFrame:
        types = {column.name: POLARS_TYPES[column.type] for column in self.storage.table.columns}
        schema = {"label": pl.Int32()} | {name: types[name] for name in self.storage.words}
        new, self._new = self._new, []
        return pl.DataFrame(new, schema, orient="row")


def _tasks(copies: Iterable[Copy]) -> Iterator[list[Copy]]:
    task, size = [], 0
    for copy in copies:
        task.append(copy)
        size += copy.size + 2000  # a game has rows even if it has no events
        if size >= TASK_BYTES:
            yield task
            task, size = [], 0
    if task:
        yield task
