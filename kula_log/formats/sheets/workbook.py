"""Excel workbooks (.xlsx), to rows and back."""

import datetime
import io
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Final, NamedTuple

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.worksheet.datavalidation import DataValidation

from engine.limits import MAX_EVENTS
from engine.problems import KulaError
from kula_log.formats.sheets.cells import (
    MAX_COLUMNS,
    UNCOMPUTED,
    BrokenSheetError,
    Cell,
    Row,
    column_name,
    filled,
)
from kula_log.formats.sheets.rows import Rows
from kula_log.formats.sheets.workbook_zip import unpack
from kula_log.formats.text import MAX_GAME

MAX_ROWS: Final = 1_048_576  # as in Excel
_MAX_CELL: Final = 32_767  # characters; Excel's limit
_MAX_AREA: Final = 20_000_000  # empty cells before a filled one take time too
_TOO_LARGE = "These games are too large for one workbook. Write them as .csv or .jsonl."


class Worksheet(NamedTuple):
    name: str
    rows: Rows
    hidden: bool = False


def read_worksheets(stream: io.BufferedIOBase) -> list[Worksheet]:
    """Return the worksheets, whose rows are read when they are asked for."""
    with _as_damage():
        package = unpack(stream if stream.seekable() else io.BytesIO(stream.read(MAX_GAME)))
        # openpyxl parses through defusedxml, and gives either a formula or its result.
        book = openpyxl.load_workbook(
            package.stream, read_only=True, data_only=True, keep_links=False
        )
        formulas = None
        if package.has_formulas:
            formulas = openpyxl.load_workbook(package.stream, read_only=True, keep_links=False)
        sheets = []
        for sheet in book.worksheets:
            cells = _cells(sheet)
            if formulas:
                cells = _marking_uncomputed(
                    cells, _cells(formulas[sheet.title]), package.zero_is_placeholder
                )
            rows = Rows(_rows(cells), book.epoch.date())
            sheets.append(Worksheet(sheet.title, rows, sheet.sheet_state != "visible"))
        return sheets


def write_workbook(
    rows: Iterable[list[Cell]],
    stream: io.BufferedIOBase,
    widths: Sequence[int],
    choices: Mapping[int, Sequence[str]],
    *,
    as_text: bool,
) -> None:
    """Write one worksheet whose first row is its headings. `choices` are menus, by column."""
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Log")
    sheet.freeze_panes = "A2"
    for column, width in enumerate(widths):
        sheet.column_dimensions[column_name(column)].width = width
        if as_text:  # so that a "+2 vp" typed later is not taken for a formula
            sheet.column_dimensions[column_name(column)].number_format = "@"
    for column, words in choices.items():
        menu = DataValidation(type="list", formula1=f'"{",".join(words)}"', allow_blank=True)
        menu.add(f"{column_name(column)}2:{column_name(column)}{MAX_ROWS}")
        sheet.data_validations.append(menu)
    packed = io.BytesIO()
    try:
        for number, row in enumerate(rows):
            if number > MAX_EVENTS:
                raise KulaError(_TOO_LARGE)
            sheet.append([_cell(sheet, value, bold=number == 0) for value in row])
    finally:
        book.save(packed)  # which also removes openpyxl's scratch file
    try:
        unpack(packed)
    except BrokenSheetError:
        raise KulaError(_TOO_LARGE) from None
    stream.write(packed.getvalue())


def _cell(sheet: Any, value: Cell, *, bold: bool) -> object:
    if not isinstance(value, str) or not value:
        return None if value == "" else value
    if len(value) > _MAX_CELL:
        raise KulaError(f"A workbook's cell holds {_MAX_CELL:,} characters at most. Use .jsonl.")
    cell = WriteOnlyCell(sheet, value)
    cell.data_type = "s"  # or a leading "=" would make it a formula
    cell.number_format = "@"
    if bold:
        cell.font = Font(name="Calibri", size=11, bold=True)
    return cell


def _cells(sheet: Any) -> Iterator[Sequence[Any]]:
    sheet.reset_dimensions()  # the stated size may be wrong, and would then hide cells
    yield from sheet.iter_rows()


def _marking_uncomputed(
    results: Iterator[Sequence[Any]], formulas: Iterator[Sequence[Any]], zero_is_placeholder: bool
) -> Iterator[Sequence[Any]]:
    """Mark each formula that has no result. Read as empty, it would leave a score standing."""
    for row, written in zip(results, formulas, strict=True):
        for cell, formula in zip(row, written, strict=True):
            if formula.data_type == "f":
                empty = cell.value is None and cell.data_type == "n"  # text may rightly be empty
                if empty or (zero_is_placeholder and cell.value is not None):
                    cell._value = UNCOMPUTED + cell.coordinate  # a read-only cell has no setter
        yield row


def _rows(sheet: Iterator[Sequence[Any]]) -> Iterator[Row]:
    area = 0
    for line in range(1, MAX_ROWS + 2):
        with _as_damage(line):
            row = next(sheet, None)
            if row is None:
                return
            area += len(row)
            if area > _MAX_AREA or len(row) > MAX_COLUMNS:
                break
            cells = filled(
                (at, _text(cell)) for at, cell in enumerate(row) if cell.value is not None
            )
            struck = tuple(at for at in cells if row[at].has_style and row[at].font.strike)
        if cells:
            yield Row(line, cells, struck)
    raise BrokenSheetError(
        f"The worksheet is past the limit of {MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns or"
        f" {_MAX_AREA:,} cells. Clear what lies far below and to the right of the table.",
        line,
    )


def _text(cell: Any) -> str:
    value = cell.value
    if type(value) is int and cell.has_style and cell.number_format.lstrip('"\\').startswith("+"):
        return f"{value:+}"  # a gain, as the sheet shows it
    if isinstance(value, float):
        return f"{value:.15g}"  # the digits that a spreadsheet shows
    if isinstance(value, datetime.datetime):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, datetime.time):
        return value.isoformat("auto" if value.second or value.microsecond else "minutes")
    return str(value).replace("_x000D_", "")  # Excel's spelling of the CR in a line break


@contextmanager
def _as_damage(line: int = 1) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # of features that we do not read
            yield
    except (KulaError, MemoryError):
        raise
    except Exception as error:  # openpyxl has no error of its own: a damaged part raises anything
        kind = "is not a workbook" if isinstance(error, zipfile.BadZipFile) else "is damaged"
        raise BrokenSheetError(
            f"This file {kind} ({str(error)[:100] or type(error).__name__}). Open it in a"
            " spreadsheet program and save it as .xlsx or .csv.",
            line,
        ) from None
