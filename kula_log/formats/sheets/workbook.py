"""Excel workbooks (.xlsx), to rows and back."""

import datetime
import io
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from typing import Any, Final

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.worksheet.datavalidation import DataValidation

from engine.limits import MAX_EVENTS
from engine.problems import KulaError
from kula_log.formats.sheets.cells import BrokenSheetError, Cell, Row, Tidier, column_name
from kula_log.formats.sheets.package import MAX_ROWS, require_modest, unpacked_size
from kula_log.formats.text import MAX_GAME

_MAX_CELL: Final = 32_767  # characters; Excel's limit
_MAX_AREA: Final = 100_000_000  # empty cells before a filled one take time too
_TOO_LARGE = "These games are too large for one workbook. Write them as .csv or .jsonl."


def read_worksheets(stream: io.BufferedIOBase) -> Iterator[tuple[str, Iterator[Row]]]:
    """Yield each worksheet's name and the rows that hold anything."""
    with _as_damage():
        if not stream.seekable():
            stream = io.BytesIO(stream.read(MAX_GAME))
        require_modest(stream)
        book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
    with closing(book):
        for sheet in book.worksheets:
            yield sheet.title, _rows(sheet)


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
    if unpacked_size(packed) > MAX_GAME:
        raise KulaError(_TOO_LARGE)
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


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # the stated size may be wrong, and would then hide cells
    values, area, tidier = sheet.iter_rows(values_only=True), 0, Tidier()
    for line in range(1, MAX_ROWS + 2):
        with _as_damage(line):
            row = next(values, None)
            if row is None:
                return
            area += len(row)
            if row.count(None) == len(row) and area <= _MAX_AREA:
                continue
            cells = tidier.filled(
                (at, _text(value)) for at, value in enumerate(row) if value is not None
            )
        if area > _MAX_AREA:
            break
        if cells:
            yield Row(line, cells)
    raise BrokenSheetError(
        f"The worksheet is past the limit of {MAX_ROWS:,} rows or {_MAX_AREA:,} cells. Clear what"
        " lies far below and to the right of the table.",
        line,
    )


def _text(value: object) -> str:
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
