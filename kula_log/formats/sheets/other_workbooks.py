"""LibreOffice's workbooks (.ods) and Excel's old ones (.xls), to rows.

No one library shows their hidden, merged and struck-out cells, which can change a result.
"""

import datetime
import io
from collections.abc import Iterator
from typing import Any, Final
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import iterparse

from kula_log.formats.sheets.cells import DAY_ZERO, MAX_COLUMNS, UNCOMPUTED, column_name
from kula_log.formats.sheets.worksheet import Cells, Merge, Worksheet, cell_text, too_many_cells

_MAX_FILLED: Final = 2_000_000  # cells of a workbook, which is read whole


def read_ods(content: bytes) -> Iterator[Worksheet]:
    """Yield the worksheets in an OpenDocument's content.xml."""
    off: set[str] = set()  # the styles that strike out a cell, or hide a worksheet
    cells, styles, line, room = Cells(), list[str](), 1, _MAX_FILLED
    for _, element in iterparse(io.BytesIO(content)):
        tag = _local(element.tag)
        if tag not in ("style", "table-column", "table-row", "table"):
            continue
        said = _attributes(element)
        if tag == "style":
            for looks in map(_attributes, element):
                is_struck = looks.get("text-line-through-style", "none") != "none"
                if is_struck or looks.get("display") == "false":
                    off.add(said["name"])
        elif tag == "table-column":
            end = min(len(styles) + int(said.get("number-columns-repeated", 1)), MAX_COLUMNS)
            if said.get("visibility") == "collapse":
                cells.hidden_columns.update(range(len(styles), end))
            styles += [said.get("default-cell-style-name", "")] * (end - len(styles))
        elif tag == "table-row":
            times = int(said.get("number-rows-repeated", 1))
            texts, struck = _ods_row(element, line, styles, off, cells.merges)
            if (room := room - times * _weight(texts)) < 0:
                raise too_many_cells(line, _MAX_FILLED)
            for each in range(line, line + times) if texts else ():
                cells.rows.append((each, texts, struck))
                if said.get("visibility") == "collapse":  # and not "filter"
                    cells.hidden_lines.add(each)
            line += times
        else:
            yield Worksheet(said["name"], cells.as_rows(), said.get("style-name") in off)
            cells, styles, line = Cells(), [], 1
        element.clear()


def _weight(texts: dict[int, str]) -> int:
    """Count a row's cells. A long text counts as many, since a small file can repeat it."""
    return sum(1 + len(text) // 32 for text in texts.values()) + 4 * bool(texts)


def _ods_row(
    row: Element, line: int, styles: list[str], off: set[str], merges: list[Merge]
) -> tuple[dict[int, str], set[int]]:
    texts, struck, column = dict[int, str](), set[int](), 0
    for cell in row:
        said = _attributes(cell)
        columns = range(column, column + int(said.get("number-columns-repeated", 1)))
        column = columns.stop
        if _local(cell.tag) != "table-cell":
            continue
        if (height := int(said.get("number-rows-spanned", 1))) > 1:
            merges.append(Merge(line, line + height - 1, columns.start))
        text = "\n".join(_ods_text(each) for each in cell if _local(each.tag) == "p")
        if "formula" in said and not len(cell) and "value-type" not in said:
            text = f"{UNCOMPUTED}{column_name(columns.start)}{line}"
        elif said.get("value-type") in ("float", "currency", "percentage"):
            text = cell_text(float(said["value"]), text)
        elif said.get("value-type") in ("date", "boolean"):
            text = said[f"{said['value-type']}-value"].removesuffix("T00:00:00")
        for at in columns[: MAX_COLUMNS + 1 - min(columns.start, MAX_COLUMNS)] if text else ():
            texts[at] = text
            if said.get("style-name", "".join(styles[at : at + 1])) in off:
                struck.add(at)
    return texts, struck


def _ods_text(element: Element) -> str:
    space = {"s": " ", "tab": " ", "line-break": "\n"}.get(_local(element.tag), "")
    inner = (_ods_text(each) + (each.tail or "") for each in element)
    return space + (element.text or "") + "".join(inner)


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _attributes(element: Element) -> dict[str, str]:
    return {_local(name): value for name, value in element.items()}


def read_xls(data: bytes) -> Iterator[Worksheet]:
    import xlrd

    room = _MAX_FILLED
    book = xlrd.open_workbook(
        file_contents=data,
        logfile=io.StringIO(),
        formatting_info=True,
        on_demand=True,
        ragged_rows=True,
    )
    for number in range(book.nsheets):
        sheet, cells = book.sheet_by_index(number), Cells()
        cells.merges += (Merge(top + 1, end, left) for top, end, left, _ in sheet.merged_cells)
        cells.hidden_lines.update(at + 1 for at, row in sheet.rowinfo_map.items() if row.hidden)
        cells.hidden_columns.update(at for at, column in sheet.colinfo_map.items() if column.hidden)
        for line in range(1, sheet.nrows + 1):
            row = {at: cell for at, cell in enumerate(sheet.row(line - 1)) if cell.value != ""}
            fonts = {at: book.xf_list[cell.xf_index].font_index for at, cell in row.items()}
            struck = {at for at, font in fonts.items() if book.font_list[font].struck_out}
            texts = {at: _xls_text(cell, book) for at, cell in row.items()}
            if (room := room - max(_weight(texts), sheet.row_len(line - 1))) < 0:
                raise too_many_cells(line, _MAX_FILLED)
            cells.rows.append((line, texts, struck))
        day_zero = datetime.date(1904, 1, 1) if book.datemode else DAY_ZERO
        yield Worksheet(sheet.name, cells.as_rows(day_zero), bool(sheet.visibility))
        book.unload_sheet(number)


def _xls_text(cell: Any, book: Any) -> str:
    import xlrd

    if cell.ctype == xlrd.XL_CELL_ERROR:
        return str(xlrd.error_text_from_code[cell.value])
    if cell.ctype == xlrd.XL_CELL_DATE:
        moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
        return cell_text(moment.time() if cell.value < 1 else moment)
    style = book.format_map[book.xf_list[cell.xf_index].format_key].format_str or ""
    return cell_text(bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value, style)
