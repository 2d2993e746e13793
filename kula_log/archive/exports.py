"""Writing results as CSV, JSON or Parquet, a part at a time."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import IO, Final

import duckdb
import msgspec
import polars as pl
import pyarrow as pa
from pyarrow.compute import replace_substring_regex
from pyarrow.parquet import ParquetWriter

from engine.problems import KulaError
from kula_log.archive.connections import reading
from kula_log.archive.sql_literals import literal
from kula_log.support.files import atomic_write, require_room
from kula_log.support.text import not_a_formula
from kula_log.tables import TABLES

_encode: Final = msgspec.json.Encoder(decimal_format="number").encode
# How Arrow spells DuckDB's infinite dates and times.
_INFINITE: Final = r"<value out of range: (-?)(2147483647|9223372036854775807)>"
_BEYOND_ASCII: Final = re.compile("[\x7f-\U0010ffff]+")


def csv_text(parts: Iterable[pl.DataFrame], *, raw: bool = False) -> Iterator[str]:
    """Yield CSV. Unless `raw`, text that a spreadsheet would compute is marked as text."""
    for number, part in enumerate(parts):
        cells = pl.DataFrame(map(_flat, with_plain_values(part)))
        if not raw:
            cells = pl.DataFrame(map(_no_formulas, cells)).rename(not_a_formula)
        yield cells.write_csv(include_header=not number)


def json_text(parts: Iterable[pl.DataFrame]) -> Iterator[str]:
    """Yield a list of objects, one to a line. It is ASCII, so it is safe on any terminal."""
    opening = "[\n"
    for part in parts:
        if part.height:
            rows = b",\n".join(map(_encode, with_plain_values(part).iter_rows(named=True)))
            yield opening + _BEYOND_ASCII.sub(_escaped, rows.decode())
            opening = ",\n"
    yield "[]\n" if opening == "[\n" else "\n]\n"


def write_parquet(parts: Iterator[pl.DataFrame], stream: IO[bytes]) -> None:
    first = next(parts)
    with ParquetWriter(stream, first.to_arrow().schema, compression="zstd") as writer:
        for part in chain([first], parts):
            try:
                writer.write_table(part.cast(first.schema).to_arrow())
            except pl.exceptions.InvalidOperationError:
                raise KulaError("A sum outgrew 64 bits part-way. Cast it to DOUBLE.") from None


def export_tables(archive: Path, folder: Path, *, force: bool) -> list[Path]:
    files = {name: folder / f"{name}.parquet" for name in TABLES}
    require_room(files.values(), force=force)
    # One connection, so that all the tables are of one moment.
    with reading(archive, sealed=False) as db:
        held = {name for (name,) in db.execute("SHOW TABLES").fetchall()}
        files = {name: file for name, file in files.items() if name in held}
        for name, file in files.items():
            with atomic_write(file) as scratch:
                target = literal(str(scratch.absolute()))
                try:
                    db.execute(f"COPY {name} TO {target} (FORMAT parquet, COMPRESSION zstd)")
                except duckdb.IOException as error:
                    raise OSError(str(error)) from None
    return list(files.values())


def with_plain_values(part: pl.DataFrame) -> pl.DataFrame:
    """Return values that Python and JSON can hold, at any depth.

    Dates and times become text, since SQL has some, such as 'infinity', that Python lacks. So do
    a map's keys, unless they are lists or the like: then the map becomes a list of pairs.
    """
    return pl.DataFrame(map(_plain_column, part))


def nested_text(value: object) -> str:
    """Return a list or struct as JSON, for a cell."""
    return _encode(value).decode()


def _plain_column(column: pl.Series) -> pl.Series:
    if not (column.dtype.is_temporal() or column.dtype.is_nested()):
        return column
    # Copied, since Arrow cannot put the parts of a slice together again.
    return pl.Series(column.name, _plain_array(pa.concat_arrays([column.to_arrow()])))


def _plain_array(values: pa.Array) -> pa.Array:
    kind, nulls = values.type, values.is_null()
    if pa.types.is_temporal(kind):
        return replace_substring_regex(values.cast("string"), _INFINITE, r"\1infinity")
    if pa.types.is_struct(kind):
        fields = map(_plain_array, values.flatten())
        return pa.StructArray.from_arrays(list(fields), kind.names, mask=nulls)
    if pa.types.is_map(kind):
        keys, items = _plain_array(values.keys), _plain_array(values.items)
        if pa.types.is_nested(keys.type) or pa.types.is_large_binary(keys.type):
            pairs = pa.StructArray.from_arrays([keys, items], ["key", "value"])
            return pa.ListArray.from_arrays(values.offsets, pairs, mask=nulls)
        return pa.MapArray.from_arrays(values.offsets, keys.cast("string"), items, mask=nulls)
    if pa.types.is_nested(kind):
        lists = values.cast(pa.large_list(kind.value_type))
        return pa.LargeListArray.from_arrays(lists.offsets, _plain_array(lists.values), mask=nulls)
    return values


def _flat(column: pl.Series) -> pl.Series:
    if column.dtype.is_nested():
        cells = [None if cell is None else nested_text(cell) for cell in column.to_list()]
        return pl.Series(column.name, cells, pl.String)
    if column.dtype == pl.Binary:
        return column.bin.encode("base64")
    return column.cast(pl.String) if column.dtype in (pl.Categorical, pl.Enum) else column


def _no_formulas(column: pl.Series) -> pl.Series:
    if column.dtype != pl.String:
        return column
    texts = column.drop_nulls().unique().to_list()
    marked = {text: safe for text in texts if (safe := not_a_formula(text)) != text}
    return column.replace(marked) if marked else column


def _escaped(match: re.Match[str]) -> str:
    return json.dumps(match[0])[1:-1]
