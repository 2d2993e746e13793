"""A user's own CSV files, workbooks and Parquet files, as tables beside the archive's.

They are read here, before any query, so that SQL itself never has a file within reach.
"""

import csv
import io
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from itertools import islice
from pathlib import Path, PurePath
from typing import Any, Final, NamedTuple

import duckdb
import polars as pl
import pyarrow as pa
from duckdb import DuckDBPyConnection
from polars.exceptions import PanicException, PolarsError
from pyarrow.parquet import read_metadata

from engine.problems import KulaError, UnreadableError
from engine.words import count, fold, quote
from kula_log.archive.connections import connect
from kula_log.archive.sql_literals import identifier
from kula_log.formats.detection import GZIP, OLD_OFFICE, ZIP, format_of
from kula_log.formats.files import MISSING, StrPath
from kula_log.formats.sheets import csv_rows
from kula_log.formats.sheets.cells import BrokenSheetError, Rows
from kula_log.formats.sheets.plain_table import (
    MAX_CELLS,
    MAX_COLUMNS,
    TOO_MANY_CELLS,
    PlainTable,
    plain_table,
)
from kula_log.formats.text import MAX_GAME, Blocks
from kula_log.support.files import cause_of
from kula_log.tables import ALL_TABLES
from kula_log.tables.declaration import AnyTable

MAX_BYTES: Final = 20 << 20
_PARQUET: Final = b"PAR1"
_NOT_A_TABLE: Final = "This is not a CSV, Excel or Parquet file. Save it as .csv or .xlsx."

Files = StrPath | Iterable[StrPath] | Mapping[str, StrPath]


class OwnColumn(NamedTuple):
    name: str
    type: str
    comment: str = ""


class OwnTable(NamedTuple):
    """It can be described as the archive's tables are: by `name`, `comment` and `columns`."""

    name: str
    source: str  # the file, and the worksheet if it has several
    frame: pl.DataFrame
    columns: tuple[OwnColumn, ...]
    remarks: tuple[str, ...]  # on what was left out, or may not be as the user expects

    @property
    def comment(self) -> str:
        return f"{count(self.frame.height, 'row')} from {self.source}."


class NameTakenError(KulaError):
    """A file's table would hide another. How to give it a new name is for the caller to say."""

    def __init__(self, table: OwnTable, holder: str) -> None:
        super().__init__(table, holder)
        self.table, self.holder = table, holder

    def __str__(self) -> str:
        return (
            f"{self.table.source} would be the table {self.table.name}, but {self.holder} has"
            " that name. Give it another."
        )


def read_files(files: Iterable[tuple[str | None, StrPath]]) -> list[OwnTable]:
    """Read each file under the name beside it, or else its own."""
    tables = []
    for name, file in files:
        try:
            with Path(file).open("rb") as stream:
                data = stream.read(MAX_BYTES + 1)
        except FileNotFoundError:
            raise KulaError(f"{file}: {MISSING}") from None
        except OSError as error:
            raise KulaError(f"{file}: cannot be read: {cause_of(error)}.") from None
        tables += read_tables(data, os.fspath(file), name)
    require_free_names(tables)
    return tables


def with_names(files: Files) -> Iterable[tuple[str | None, StrPath]]:
    if isinstance(files, Mapping):
        return files.items()
    return [(None, file) for file in ([files] if isinstance(files, str | os.PathLike) else files)]


def read_tables(data: bytes, file: str, name: str | None = None) -> list[OwnTable]:
    """Return a file's table, and one more for each further worksheet."""
    name = table_name(name or PurePath(file).stem)
    file = file.encode(errors="replace").decode()
    try:
        if len(data) > MAX_BYTES:
            raise UnreadableError(
                f"This file is past the limit of {MAX_BYTES >> 20} MB."
                " Keep only the rows and columns that you need."
            )
        if data.startswith(_PARQUET):
            tables = [_table(name, file, _parquet(data))]
        elif data.startswith((ZIP, OLD_OFFICE)):
            tables = list(_worksheets(data, file, name))
        else:
            tables = _delimited(data, file, name)
    except BrokenSheetError as error:
        raise KulaError(f"{file}:{error.line}: {error}") from None
    except UnreadableError as error:
        raise KulaError(f"{file}: {error}") from None
    if not tables:
        raise KulaError(f"{file}: There is no table here. It needs at least a row of headings.")
    return tables


def every_table(own: Iterable[OwnTable]) -> dict[str, AnyTable | OwnTable]:
    return {**ALL_TABLES, **{table.name: table for table in own}}


def table_name(words: str) -> str:
    """Return "anas_survey_2" for "Ana's survey (2)"."""
    return "_".join(re.findall(r"\w+", fold(words).replace("'", ""))) or "data"


def require_free_names(tables: Iterable[OwnTable], taken: Iterable[str] = ALL_TABLES) -> None:
    holders = dict.fromkeys(taken, "a table of the archive")
    for table in tables:
        if table.name in holders:
            raise NameTakenError(table, holders[table.name])
        holders[table.name] = f"the table from {table.source}"


def add_tables(db: DuckDBPyConnection, tables: Iterable[OwnTable]) -> None:
    """Copy the tables into the connection's memory."""
    for table in tables:
        there = db.execute("SELECT lower(name) FROM (SHOW TABLES)").fetchall()
        require_free_names([table], (name for (name,) in there))  # another client may add tables
        db.register("own rows", table.frame)
        db.execute(f'CREATE TEMP TABLE {identifier(table.name)} AS FROM "own rows"')
        db.unregister("own rows")


def _delimited(data: bytes, file: str, name: str) -> list[OwnTable]:
    if data.startswith(GZIP) or format_of(file) in ("kula", "json", "jsonl"):
        raise UnreadableError(_NOT_A_TABLE)
    blocks = Blocks(io.BytesIO(data))
    text = b"".join(blocks)
    if b"\0" in text:
        raise UnreadableError(_NOT_A_TABLE)
    separator, rows = csv_rows.read_plain_rows(iter([text]))
    _require_few_cells(text.decode(), separator)
    # Where commas separate the cells, 1.234 is not a thousand.
    table = plain_table(Rows(rows), "." if separator == "," else "")
    if not blocks.is_unicode:
        table.remarks.append("It was read as Windows-1252. If accents are wrong, save it as UTF-8.")
    return [_table(name, file, _frame(table), table.remarks)] if table.columns else []


def _require_few_cells(text: str, separator: str) -> None:
    """Refuse a file that is plainly too large at once, since making its rows takes far longer."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    with suppress(csv.Error):  # which reading the rows explains
        first = list(islice(rows := filter(any, reader), 100))
        width = max((sum(map(bool, row)) for row in first), default=1)
        if next(islice(rows, max(MAX_CELLS // width - len(first), 0), None), None):
            raise BrokenSheetError(TOO_MANY_CELLS, reader.line_num)


def _worksheets(data: bytes, file: str, name: str) -> Iterator[OwnTable]:
    """Yield the first worksheet under the file's name, and the others under theirs as well."""
    from kula_log.formats.sheets.workbook import read_worksheets

    sheets = read_worksheets(io.BytesIO(data))
    hidden = [f"The hidden worksheet {quote(s.name)} is left out." for s in sheets if s.hidden]
    room, names = MAX_CELLS, list[str]()
    for number, sheet in enumerate(sheets, 1):
        if sheet.hidden:
            continue
        source = f"{file} (worksheet {quote(sheet.name)})" if len(sheets) > 1 else file
        try:
            table = plain_table(sheet.rows, ".", room)
        except BrokenSheetError as error:
            raise KulaError(f"{source}:{error.line}: {error}") from None
        if table.columns:
            frame = _frame(table)
            room -= frame.height * frame.width
            own = f"{name}_{table_name(sheet.name)}" if names else name
            names.append(f"{own}_{number}" if own in names else own)
            yield _table(names[-1], source, frame, table.remarks + hidden)
            hidden = []


def _parquet(data: bytes) -> pl.DataFrame:
    try:
        about = read_metadata(io.BytesIO(data))
        groups = [about.row_group(number) for number in range(about.num_row_groups)]
        cells = sum(g.column(at).num_values for g in groups for at in range(g.num_columns))
        if cells > MAX_CELLS or about.num_columns > MAX_COLUMNS:
            raise UnreadableError(TOO_MANY_CELLS)
        if sum(group.total_byte_size for group in groups) > MAX_GAME:
            raise UnreadableError(f"This file is past the limit of {MAX_GAME >> 20} MB unpacked.")
        return pl.read_parquet(io.BytesIO(data))
    except (OSError, ValueError, pa.ArrowException, PolarsError, PanicException) as error:
        cause = str(error).partition("\n")[0][:100]
        raise UnreadableError(f"This Parquet file is damaged ({cause}). Export it again.") from None


def _frame(table: PlainTable) -> pl.DataFrame:
    def series(name: str, values: list[Any]) -> pl.Series:
        kinds: set[Any] = set(map(type, values)) - {type(None)} or {str}
        widest: Any = next((kind for kind in (float, datetime) if kind in kinds), kinds.pop())
        return pl.Series(name, values, widest, strict=False)

    return pl.DataFrame([series(name, values) for name, values in table.columns.items()])


def _table(name: str, source: str, frame: pl.DataFrame, remarks: Iterable[str] = ()) -> OwnTable:
    with connect() as db:
        try:
            db.register("given", frame)
            described = db.execute("DESCRIBE given").fetchall()
        except duckdb.Error as error:
            raise UnreadableError(f"SQL cannot take its columns: {error}") from None
    columns = tuple(OwnColumn(column, kind) for column, kind, *_ in described)
    return OwnTable(name, source, frame, columns, tuple(remarks))
