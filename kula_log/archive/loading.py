"""Replaying copies on the workers, and adding their rows to a draft."""

import os
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import Final

import polars as pl
from duckdb import DuckDBPyConnection

from engine.replay import replay
from kula_log.archive.copies import Copy, pack
from kula_log.archive.survey import as_text
from kula_log.tables import TABLES
from kula_log.tables.frames import Batch
from kula_log.workers import run_tasks

TASK_BYTES: Final = 2 << 20  # of text: about as much work as starting a worker
_INSERT_BYTES: Final = 48 << 20  # of frames: every statement has a cost, however few its rows

_COPIES: Final = "bookkeeping.copies"
_INDEXED: Final = "bookkeeping.indexed"
_COPY_COLUMNS: Final = pl.Schema(
    {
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
)

Frames = dict[str, pl.DataFrame]  # by the table that each goes into


def load(
    db: DuckDBPyConnection, copies: Iterable[Copy], jobs: int | None, scheduler: str | None
) -> None:
    """Store each new copy, and fill the public tables from the first of each game not in them."""
    filled = {game_id for (game_id,) in db.execute(f"SELECT game_id FROM {_INDEXED}").fetchall()}
    waiting: list[Frames] = []
    size = 0.0
    with closing(run_tasks(tabulate, _tasks(copies), jobs=jobs, scheduler=scheduler)) as results:
        for frames in results:
            ids = frames[_INDEXED]["game_id"].to_list()
            if again := list(filled.intersection(ids)):
                for name in (_INDEXED, *TABLES):
                    frames[name] = frames[name].filter(~pl.col("game_id").is_in(again))
            filled.update(ids)
            waiting.append(frames)
            size += sum(frame.estimated_size() for frame in frames.values())
            if size > _INSERT_BYTES:
                _insert(db, waiting)
                waiting, size = [], 0
    if waiting:
        _insert(db, waiting)


def tabulate(copies: list[Copy]) -> Frames:
    """Return the rows of these copies. This is a worker's task."""
    batch, stored = Batch(), []
    indexed: dict[str, tuple[str, str, str]] = {}
    for copy in copies:
        game = copy.game()
        digest, result = game.digest, replay(game)
        game_id = game.header.id or digest
        if game_id not in indexed:
            indexed[game_id] = game_id, copy.mark, digest
            batch.add(result, game_id)
        if not copy.stored:
            path = game.source.path and as_text(game.source.path)
            place = copy.mark, os.fsencode(copy.file), path, copy.number, game.source.line
            stored.append((*place, game_id, digest, result.status == "broken", pack(game)))
    return batch.frames() | {
        _COPIES: pl.DataFrame(stored, _COPY_COLUMNS, orient="row"),
        _INDEXED: pl.DataFrame(list(indexed.values()), ["game_id", "mark", "digest"], orient="row"),
    }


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


def _insert(db: DuckDBPyConnection, batches: list[Frames]) -> None:
    for name in batches[0]:
        rows = pl.concat(batch[name] for batch in batches)
        if rows.height:
            db.register("arriving", rows.to_arrow(compat_level=pl.CompatLevel.newest()))
            db.execute(f"INSERT INTO {name} FROM arriving")
            db.unregister("arriving")
