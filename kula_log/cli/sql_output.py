"""Where the result of `kula sql` goes, and in what form."""

import sys
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from itertools import chain, takewhile
from pathlib import Path
from shutil import get_terminal_size
from typing import IO, Final

import polars as pl
from rich.cells import cell_len

from engine.problems import UsageError
from engine.words import count, quote, suggest
from kula_log.archive import Archive
from kula_log.archive.exports import (
    csv_text,
    json_text,
    nested_text,
    with_plain_values,
    write_parquet,
)
from kula_log.archive.own_tables import OwnTable, every_table
from kula_log.archive.queries import parts, split
from kula_log.cli.terminal import print_data, print_stderr, reader_has_gone, say, show
from kula_log.render import document as d
from kula_log.render.terminal import table_row
from kula_log.support.files import atomic_write, require_room
from kula_log.support.text import printable

SCREEN_ROWS: Final = 1000


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"
    PARQUET = "parquet"


@dataclass(frozen=True)
class Output:
    form: Format
    file: Path | None = None
    raw: bool = False

    @classmethod
    def chosen(cls, form: Format | None, file: Path | None, *, raw: bool, force: bool) -> "Output":
        if file is None:
            if form == Format.PARQUET and sys.stdout.isatty():
                raise UsageError("Parquet is not for the screen. Add -o FILE.parquet.")
            return cls(form or Format.TABLE, None, raw)
        extension = file.suffix.lower().removeprefix(".")
        if form is None and extension not in list(Format):
            raise UsageError(f"End {file} in .csv, .json or .parquet, or add --format.")
        require_room([file], force=force)
        return cls(form or Format(extension), file, raw)

    def answer(self, archive: Archive, script: str, own: Sequence[OwnTable]) -> None:
        """Write a query's result. Only tables can follow one another, for a script of several."""
        queries = split(archive.path, script) if self.form == Format.TABLE else [script]
        if self.file and len(queries) > 1:
            raise UsageError("-o takes the result of one query. Give one at a time.")
        for number, query in enumerate(queries):
            if number:
                say()
            self.write(parts(archive.path, query, None, seconds=None, own=own, tell=print_stderr))

    def write(self, parts: Iterator[pl.DataFrame]) -> None:
        if self.file:
            with atomic_write(self.file) as scratch, scratch.open("wb") as stream:
                if self.form == Format.CSV and not self.raw:
                    stream.write(BOM_UTF8)  # without which Excel garbles accents
                self._send(parts, stream)
            print_stderr(f"Wrote {self.file}.")
        elif sys.stdout.isatty():
            print_data(self._text(parts, screen=True))
        else:
            sys.stdout.flush()
            first, rest = next(parts), takewhile(lambda _: not reader_has_gone(), parts)
            self._send(chain([first], rest), sys.stdout.buffer)

    def _send(self, parts: Iterator[pl.DataFrame], stream: IO[bytes]) -> None:
        if self.form == Format.PARQUET:
            write_parquet(parts, stream)
        else:
            stream.writelines(text.encode() for text in self._text(parts, screen=False))

    def _text(self, parts: Iterator[pl.DataFrame], *, screen: bool) -> Iterator[str]:
        if self.form == Format.CSV:
            return csv_text(parts, raw=self.raw)
        if self.form == Format.JSON:
            return json_text(parts)
        first = _first_rows(parts)
        if first.columns == ["explain_key", "explain_value"]:  # a drawing, of many lines
            return (printable(plan, lines=True) + "\n" for plan in first["explain_value"])
        return _screenful(first) if screen else _table_text(chain([first], parts))


def say_schema(names: Sequence[str], output: Output, own: Sequence[OwnTable]) -> None:
    known = every_table(own)
    names = [name.strip('"') for name in names]
    for name in names:
        if name.lower() not in known:
            raise UsageError(f"There is no table {quote(name)}. {suggest(name, known)}")
    tables = [known[name.lower()] for name in names or known]
    if output == Output(Format.TABLE):
        described = [
            d.Table(
                each.name,
                f"{each.name}: {each.comment}",
                ("column", "type", "meaning"),
                [(column.name, column.type, column.comment) for column in each.columns],
            )
            for each in tables
        ]
        show(d.Document("", described))
        return
    rows = [(t.name, t.comment, c.name, c.type, c.comment) for t in tables for c in t.columns]
    headings = ["table", "table_comment", "column", "type", "comment"]
    output.write(iter([pl.DataFrame(rows, headings, orient="row")]))


def _first_rows(parts: Iterator[pl.DataFrame]) -> pl.DataFrame:
    """Take parts until they overfill a screen. DuckDB may send even a few rows in several."""
    rows = next(parts)
    while rows.height <= SCREEN_ROWS and (part := next(parts, None)) is not None:
        rows = pl.concat([rows, part], how="vertical_relaxed")
    return rows


def _screenful(rows: pl.DataFrame) -> Iterator[str]:
    """Yield the first rows: as a table, or one under another if a table would be too wide."""
    shown = rows.head(SCREEN_ROWS)
    table = "".join(_table_text([shown]))
    if max(map(cell_len, table.split("\n"))) <= get_terminal_size().columns or shown.width < 3:
        yield table
    else:
        width = max(map(cell_len, shown.columns))
        for row in zip(*_cells(shown), strict=True):
            for name, cell in zip(shown.columns, row, strict=True):
                yield table_row((printable(name), cell), (width, 0), (True, False)) + "\n"
            yield "\n"
    if rows.height > SCREEN_ROWS:
        print_stderr(
            f"These are the first {SCREEN_ROWS:,} rows. For all, add -o FILE.csv or a pipe."
        )
    else:
        print_stderr(f"{count(rows.height, 'row')}.")


def _table_text(parts: Iterable[pl.DataFrame]) -> Iterator[str]:
    """Yield a table as its parts arrive. The first part sets the widths."""
    widths: list[int] = []
    for part in parts:
        columns = _cells(part)
        lines: Iterable[Sequence[str]] = zip(*columns, strict=True)
        if not widths:
            names = list(map(printable, part.columns))
            widths = [max(map(cell_len, {n, *c})) for n, c in zip(names, columns, strict=True)]
            lines = [names, ["-" * width for width in widths], *lines]
        numeric = [kind.is_numeric() for kind in part.dtypes]
        yield "".join(table_row(line, widths, numeric) + "\n" for line in lines)


def _cells(part: pl.DataFrame) -> list[list[str]]:
    def shown(value: object) -> str:
        if value is None:
            return ""
        if isinstance(value, float):  # six digits, but all of those before the point
            return f"{value:.0f}" if 1e5 <= abs(value) < 1e15 else f"{value:.6g}"
        if type(value) is int or isinstance(value, Decimal):
            return str(value)
        return printable(value if isinstance(value, str) else nested_text(value))

    return [list(map(shown, column.to_list())) for column in with_plain_values(part)]
