"""Replaying copies on the workers, and adding their rows to a draft."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import Final

import polars as pl
from duckdb import DuckDBPyConnection

from engine.replay import replay
from kula_log.archive.stored_logs import Copy, pack
from kula_log.support.workers import run_tasks
from kula_log.tables.frames import Batch

TASK_BYTES: Final = 2 << 20  # of text: about as much work as starting a worker
_INSERT_BYTES: Final = 48 << 20  # of frames: every statement has a cost, however few its rows

_COPIES: Final = "bookkeeping.copies"
_INDEXED: Final = "bookkeeping.indexed"


def load(
    db: DuckDBPyConnection, copies: Iterable[Copy], jobs: int | None, scheduler: str | None
) -> None:
    """Store each new copy, and fill the public tables from the first of each game not in them."""
    import pyarrow as pa  # here, since a worker does not need it

    filled = {game_id for (game_id,) in db.execute(f"SELECT game_id FROM {_INDEXED}").fetchall()}
    waiting: dict[str, list[pa.Table]] = defaultdict(list)
    size = 0

    def insert() -> None:
        while waiting:
            name, parts = waiting.popitem()
            # As a stream, since for a table DuckDB would import pandas.
            db.register("arriving", pa.concat_tables(parts).__arrow_c_stream__())
            db.execute(f"INSERT INTO {name} FROM arriving")

    db.begin()  # one transaction, so that each row is compressed only once
    with closing(run_tasks(tabulate, _tasks(copies), jobs=jobs, scheduler=scheduler)) as results:
        for ids, tables in results:
            again = list(filled.intersection(ids))
            filled.update(ids)
            for name, packed in tables.items():
                rows = _without(again, packed) if again and name != _COPIES else packed
                waiting[name].append(pa.ipc.open_stream(rows).read_all())
                size += len(rows)
            if size > _INSERT_BYTES:
                insert()
                size = 0
    insert()
    db.commit()


def tabulate(copies: list[Copy]) -> tuple[list[str], dict[str, bytes]]:
    """Return the ids of these games, and their rows in Arrow by table. This is a worker's task."""
    batch, stored = Batch(), []
    indexed: dict[str, tuple[str, str, str]] = {}
    for copy in copies:
        game = copy.game()
        result, lines = replay(game), game.event_lines()
        digest = game.digest_with(lines)
        game_id = game.header.id or digest
        if game_id not in indexed:
            indexed[game_id] = game_id, copy.mark, digest
            batch.add(result, game_id)
        if not copy.stored:
            place = copy.mark, os.fsencode(copy.file), game.source.path, copy.number
            broken = result.status == "broken"
            stored.append((*place, game.source.line, game_id, digest, broken, pack(game, lines)))
    text, number = pl.String, pl.Int32
    kept = {"mark": text, "file": pl.Binary, "path": text, "number": number, "line": number}
    kept |= {"game_id": text, "digest": text, "broken": pl.Boolean, "log": pl.Binary}
    frames = batch.frames() | {
        _COPIES: pl.DataFrame(stored, kept, orient="row"),
        _INDEXED: pl.DataFrame([*indexed.values()], ["game_id", "mark", "digest"], orient="row"),
    }
    return list(indexed), {name: _packed(rows) for name, rows in frames.items() if rows.height}


def _packed(rows: pl.DataFrame) -> bytes:
    return rows.write_ipc_stream(None, compat_level=pl.CompatLevel.newest()).getvalue()


def _without(ids: list[str], packed: bytes) -> bytes:
    return _packed(pl.read_ipc_stream(packed).filter(~pl.col("game_id").is_in(ids)))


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
