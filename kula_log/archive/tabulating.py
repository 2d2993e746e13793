"""A worker's part of indexing: from the text of some games to the rows that the archive stores."""

import os
from typing import Final

import polars as pl
from msgspec import Struct

from engine.replay import replay
from kula_log.archive.layout import STORED
from kula_log.archive.stored_logs import Copy, pack
from kula_log.tables.frames import Batch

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
