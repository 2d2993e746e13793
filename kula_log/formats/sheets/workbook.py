"""Workbooks to rows, and rows to an Excel workbook (.xlsx)."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Final, NamedTuple

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import range_boundaries
from openpyxl.worksheet.datavalidation import DataValidation

from engine.limits import MAX_EVENTS
from engine.problems import KulaError
from kula_log.formats.detection import OLD_OFFICE
from kula_log.formats.sheets.cells import (
    MAX_COLUMNS,
    UNCOMPUTED,
    BrokenSheetError,
    Cell,
    column_name,
)
from kula_log.formats.sheets.other_workbooks import read_ods, read_xls
from kula_log.formats.sheets.worksheet import (
    MAX_AREA,
    MAX_ROWS,
    Cells,
    Merge,
    RawRow,
    Worksheet,
    cell_text,
    too_many_cells,
)
from kula_log.formats.text import MAX_GAME, MAX_LINE, too_large

_MAX_CELL: Final = 32_767  # characters; Excel's limit
_TOO_LARGE = "These games are too large for one workbook. Write them as .csv or .jsonl."
# openpyxl tells of hidden and merged cells only if it holds the whole workbook in memory.
_HIDDEN = re.compile(rb'<(?:\w+:)?(row|col) (?=[^<>]*hidden="(?:1|true)")([^<>]*)>')
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+[0-9]+:[A-Z]+[0-9]+)"')


def read_worksheets(stream: io.BufferedIOBase) -> list[Worksheet]:
    """Return the worksheets of an .xlsx, .ods or .xls file."""
    if len(data := stream.read(MAX_GAME + 1)) > MAX_GAME:
        raise BrokenSheetError(str(too_large("This workbook")))
    with _as_damage():
        if data.startswith(OLD_OFFICE):
            if "EncryptedPackage".encode("utf-16-le") in data:
                raise BrokenSheetError("This workbook has a password. Save it without one.")
            return list(read_xls(data))
        package = unpack(io.BytesIO(data))
        if package.open_document:
            return list(read_ods(package.open_document))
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
            rows = _hidden_and_merged(sheet).as_rows(book.epoch.date(), _rows(cells))
            sheets.append(Worksheet(sheet.title, rows, sheet.sheet_state != "visible"))
        return sheets


def write_workbook(
    rows: Iterable[list[Cell]],
    stream: io.BufferedIOBase,
    widths: Sequence[int],
    choices: Mapping[int, Sequence[str]],
    *,
    as_text: bool,
    titles: int,
) -> None:
    """Write one worksheet whose headings follow its titles. `choices` are menus, by column."""
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Log")
    sheet.freeze_panes = f"A{titles + 2}"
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
            sheet.append([_cell(sheet, value, bold=number <= titles) for value in row])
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


def _hidden_and_merged(sheet: Any) -> Cells:
    cells, xml = Cells(), sheet._get_source().read()
    is_filtered = b"filterColumn" in xml  # a filter hides rows that still count
    for number, (tag, attributes) in enumerate(map(re.Match.groups, _HIDDEN.finditer(xml))):
        said = {k: int(n) for k, n in re.findall(rb'\b(r|min|max)="([0-9]+)"', attributes)}
        if tag == b"col" and number < 1_000:
            cells.hidden_columns.update(range(said[b"min"] - 1, min(said[b"max"], MAX_COLUMNS)))
        elif not is_filtered:
            cells.hidden_lines.add(said.get(b"r", 0))
    for place in _MERGED.findall(xml):
        left, top, _, bottom = (bound or 0 for bound in range_boundaries(place.decode()))
        cells.merges.append(Merge(top, bottom, left - 1))
    return cells


def _rows(sheet: Iterator[Sequence[Any]]) -> Iterator[RawRow]:
    area = 0
    for line in range(1, MAX_ROWS + 2):
        with _as_damage(line):
            row = next(sheet, None)
            if row is None:
                return
            area += len(row)
            if area > MAX_AREA or len(row) > MAX_COLUMNS:
                break
            texts = {
                at: cell_text(cell.value, cell.number_format if cell.has_style else "")
                for at, cell in enumerate(row)
                if cell.value is not None
            }
            struck = {at for at in texts if row[at].has_style and row[at].font.strike}
        yield line, texts, struck
    raise too_many_cells(line)


@contextmanager
def _as_damage(line: int = 1) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # of features that we do not read
            yield
    except (KulaError, MemoryError):
        raise
    except Exception as error:  # the libraries have no one error: a damaged part raises anything
        kind = "is not a workbook" if isinstance(error, zipfile.BadZipFile) else "is damaged"
        raise BrokenSheetError(
            f"This file {kind} ({str(error)[:100] or type(error).__name__}). Open it in a"
            " spreadsheet program and save it as .xlsx or .csv.",
            line,
        ) from None


MAX_PARTS: Final = 2_000
MAX_TAGS: Final = 8_000_000  # more than the largest workbook of real rows has
# openpyxl streams rows and shared strings, and holds all other elements in memory.
MAX_HELD_TAGS: Final = 300_000
_STREAMED_END = re.compile(rb"</(?:\w+:)?(?:row|si|table-row)>")
_LONG_TAG = re.compile(rb"<[^<]{%d}" % MAX_LINE)
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
_RESULT = re.compile(rb"</f><v>(?!0?</v>)")
_RECALCULATE = re.compile(rb'fullCalcOnLoad="(?:1|true)"')
# Strict Open XML differs from the usual kind in the names of its namespaces.
_STRICT = re.compile(rb'(?<=")http://purl\.oclc\.org/ooxml/(spreadsheetml|officeDocument)/')
_USUAL = rb"http://schemas.openxmlformats.org/\1/2006/"


class Package(NamedTuple):
    """A workbook that is safe to open."""

    stream: io.BytesIO
    has_formulas: bool
    zero_is_placeholder: bool  # XlsxWriter stores 0 for every formula, and asks for recalculation
    open_document: bytes = b""  # the cells of an .ods file


def unpack(stream: io.BufferedIOBase) -> Package:
    """Return the workbook in the form that openpyxl reads, or raise `BrokenSheetError`."""
    with zipfile.ZipFile(stream) as packed:
        _require_small_zip(packed)
        # With a size, a part that understates its own is never unpacked whole.
        parts = {name: packed.open(name).read(MAX_GAME) for name in packed.namelist()}
    xml = [content for name, content in parts.items() if "/media/" not in name]
    _require_small_xml(xml)
    if "content.xml" in parts:
        return Package(io.BytesIO(), False, False, parts["content.xml"])
    with zipfile.ZipFile(unpacked := io.BytesIO(), "w") as copy:
        for name, content in parts.items():
            copy.writestr(
                name, _STRICT.sub(_USUAL, content) if b"purl.oclc" in content else content
            )
    never_computed = any(map(_RECALCULATE.search, xml)) and not any(map(_RESULT.search, xml))
    return Package(unpacked, any(map(_FORMULA.search, xml)), never_computed)


def _require_small_zip(packed: zipfile.ZipFile) -> None:
    parts = packed.infolist()
    if {"[Content_Types].xml", "content.xml"}.isdisjoint(packed.namelist()):
        raise BrokenSheetError("This is a zip file, but no .xlsx or .ods workbook. Unpack it.")
    if len(parts) > MAX_PARTS:
        raise _past(f"{MAX_PARTS:,} parts")
    if sum(part.file_size for part in parts) > MAX_GAME:
        raise BrokenSheetError(str(too_large("This workbook")))
    if any(part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for part in parts):
        raise BrokenSheetError("This workbook is packed in an odd way. Save it again.")


def _require_small_xml(parts: list[bytes]) -> None:
    if sum(content.count(b"<") for content in parts) > MAX_TAGS:
        raise _past(f"{MAX_TAGS:,} XML tags")
    for content in parts:
        if _LONG_TAG.search(content):
            raise _past(f"{MAX_LINE >> 20} MB in one XML tag")
        if any(piece.count(b"<") > MAX_HELD_TAGS for piece in _STREAMED_END.split(content)):
            raise _past(f"{MAX_HELD_TAGS:,} XML tags in one row or list of styles")


def _past(limit: str) -> BrokenSheetError:
    return BrokenSheetError(f"This workbook is past the limit of {limit}. Save the log as .csv.")
