"""A sheet that is no log, such as a questionnaire, as named and typed columns."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import takewhile
from typing import Any, Final, NamedTuple

from engine.problems import UnreadableError
from engine.words import quote
from kula_log.formats.sheets.cells import (
    DAY_NUMBER,
    UNCOMPUTED,
    BrokenSheetError,
    Row,
    Rows,
    column_name,
    heading_key,
    restore,
)
from kula_log.formats.sheets.column_types import conventions, is_value, may_be_ticks, typed
from kula_log.support.text import distinct_names

MAX_CELLS: Final = 2_000_000
MAX_COLUMNS: Final = 1_000
TOO_MANY_CELLS: Final = (
    f"This file is past the limit of {MAX_CELLS:,} cells or {MAX_COLUMNS:,} columns."
    " Keep only the rows and columns that you need."
)
# These join text in the archive, even where every game's id happens to be a number.
_IDS: Final = frozenset({"game id", "gameid", "game", "parent id"})
_TOTALS: Final = frozenset({"total", "totals", "grand total", "sum"})
_MEANS: Final = frozenset({"average", "mean"})  # which may also be answers
_STATISTICS: Final = _TOTALS | _MEANS | {"avg", "median", "mode", "count", "sd", "stdev", "std dev"}
_EXTREMES: Final = frozenset({"max", "maximum", "min", "minimum"})  # which may also be names
_MOST_TITLES: Final = 20  # rows above the headings
_MOST_SUBHEADINGS: Final = 3  # rows
_CODE: Final = re.compile(r"[A-Za-z]{1,3}[0-9][\w.#]*")  # a heading such as Q1
_SURVEY_HEADING: Final = re.compile(r'\{"ImportId".*|(Open-Ended )?Response')


class PlainTable(NamedTuple):
    columns: dict[str, list[Any]]
    remarks: list[str]  # on what was left out, or may not be as the user expects


def plain_table(sheet: Rows, marks: Collection[str], room: int = MAX_CELLS) -> PlainTable:
    """Read a sheet of at most `room` cells. `marks` are the decimal marks that its format allows.

    A sheet with nothing in it has no columns.
    """
    rows, places = _within_limits(sheet, room)
    if not rows:
        return PlainTable({}, [])
    remarks = [f"Line {line}: {message}" for line, _, message in sheet.take_hints()]
    titles = _titles(rows)
    headings, *body = rows[titles:]
    if titles:
        remarks.append(f"The headings are taken from line {headings.line}, and nothing above it.")
    elif all(text[0].isdecimal() for text in headings.cells.values()):
        remarks.append(f"Line {headings.line} is taken for the headings. Add some if it is data.")
    for row in body[: _subheadings(headings, body)]:
        remarks.append(f"Line {row.line} looks like more headings, and is left out.")
        headings = headings._replace(cells=row.cells | headings.cells)
        body.pop(0)
    body = [row for row in body if row.cells != headings.cells or len(row.cells) == 1]
    for row in list(_totals(body, len(headings.cells))):
        remarks.append(f"Line {row.line} looks like totals, and is left out.")
        body.pop()
    if hidden := next((row for row in body if len(row.hidden) == len(row.cells)), None):
        remarks.append(f"Line {hidden.line} is hidden, but is read, as are any others like it.")
    body = [row._replace(cells={**row.merged, **row.cells}) if row.merged else row for row in body]

    lines: dict[int, dict[str, int]] = {at: {} for at in places}
    for row in body:
        for at, text in row.cells.items():
            lines[at].setdefault(text, row.line)
    places = [at for at in places if lines[at] or at in headings.cells]
    proved = conventions(lines.values())
    ticks = {
        at: cell
        for at in (places if "." in {*marks, *proved} else ())
        if (cell := may_be_ticks(lines[at], beside_points="." in proved))
    }
    if ticks:  # their commas say nothing of the other columns' numbers
        proved = conventions(cells for at, cells in lines.items() if at not in ticks)
    remarks += (
        f"Column {column_name(at)} has no heading, so it is called {_unnamed(at)}."
        for at in places
        if at not in headings.cells
    )
    usual = proved | (set() if proved & {".", ","} else set(marks))
    columns = {}
    for at, name in zip(places, _names(headings, places), strict=True):
        values, remark = (None, None) if heading_key(name) in _IDS else typed(lines[at], usual)
        if values and at in ticks:
            said = f"{quote(ticks[at])} on line {lines[at][ticks[at]]}"
            values = None
            remark = f"is text, since {said} could be two options. A number needs a point here."
        if heading_key(name) == "date" and all(map(DAY_NUMBER.fullmatch, lines[at])):
            values = {text: sheet.read_date(text) for text in lines[at]}
        remarks += [f"The column {quote(name)} {remark}"] if remark else []
        cells = [row.cells.get(at) for row in body]
        if (at == places[0] or heading_key(name) in _IDS) and None in cells and cells[0]:
            remarks.append(
                f"The column {quote(name)} is empty on line {body[cells.index(None)].line}, so a"
                " join on it leaves that row out. Fill in every row."
            )
        columns[name] = [values.get(cell or "") for cell in cells] if values else list(cells)
    return PlainTable(columns, remarks)


def _within_limits(sheet: Rows, room: int) -> tuple[list[Row], list[int]]:
    rows: list[Row] = []
    places: set[int] = set()
    for row in sheet:
        rows.append(row)
        places.update(row.cells)
        if len(places) > MAX_COLUMNS or len(rows) * len(places) > room:
            raise BrokenSheetError(TOO_MANY_CELLS, row.line)
        try:
            for text in row.cells.values():
                if text.startswith(UNCOMPUTED):
                    restore(text)
        except UnreadableError as error:
            raise BrokenSheetError(str(error), row.line) from None
    return rows, sorted(places)


def _titles(rows: Sequence[Row]) -> int:
    """Count the short rows above the headings, such as a title and a date."""
    top = rows[:_MOST_TITLES]
    widest = max(top, key=lambda row: len(row.cells))

    def is_short(row: Row) -> bool:
        # Headings over the right half of a table only lack one for the rows' labels.
        return 2 * len(row.cells) <= len(widest.cells) and min(row.cells) < max(widest.cells)

    short = len(list(takewhile(is_short, top)))
    # A short row with numbers under it is the headings, of which some are blank.
    is_data = any(text.isdecimal() for text in top[short].cells.values())
    return short - 1 if short and is_data else short


def _subheadings(headings: Row, body: Sequence[Row]) -> int:
    """Count the rows that go on with the headings, as a survey's export has its questions."""
    sample = body[: _MOST_SUBHEADINGS + 20]

    def is_heading(row: Row, at: int) -> bool:
        text, above = row.cells[at], headings.cells.get(at, "")
        tops_values = any(is_value(each.cells.get(at, "")) for each in sample)
        return bool(
            _SURVEY_HEADING.fullmatch(text)
            or (text != above and text.replace(" ", "") == above)  # "Start Date" under StartDate
            or (tops_values and _CODE.fullmatch(above) and (text[-1] == "?" or text.count(" ") > 1))
            or (tops_values and not above and min(headings.cells) not in row.cells)
        )

    wordy = takewhile(lambda row: not any(map(is_value, row.cells.values())), sample)
    rows = list(wordy)[:_MOST_SUBHEADINGS]
    found = (n for n, row in enumerate(rows, 1) if any(is_heading(row, at) for at in row.cells))
    return max(found, default=0)


def _totals(body: Sequence[Row], width: int) -> Iterator[Row]:
    """Yield the last rows, if they add up the others. Queried with those, all would count twice."""

    def says(row: Row, labels: Collection[str]) -> bool:
        label, *figures = row.cells.values()
        return heading_key(label) in labels and any(text[-1].isdecimal() for text in figures)

    def is_total(row: Row) -> bool:
        return says(row, _TOTALS if len(row.cells) >= width else _TOTALS | _MEANS)

    # Below an empty row, any statistic is one.
    block = list(takewhile(lambda row: says(row, _STATISTICS | _EXTREMES), reversed(body)))
    for size in range(min(len(block), len(body) - 1), 0, -1):
        is_apart = body[-size].line > body[-size - 1].line + 1
        if is_apart and any(says(row, _STATISTICS) for row in block[:size]):
            return iter(block[:size])
    return takewhile(is_total, reversed(body))


def _unnamed(column: int) -> str:
    return f"column_{column_name(column)}"


def _names(headings: Row, places: Sequence[int]) -> list[str]:
    """Name a column after its heading or else its letter. SQL tells no names apart by case."""
    given = [" ".join(headings.cells.get(at, _unnamed(at)).split()) for at in places]
    return distinct_names(given, str.lower)
