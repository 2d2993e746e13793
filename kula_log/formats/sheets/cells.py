"""Rows and cells, whatever kind of file they came from."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from datetime import date, timedelta
from functools import lru_cache
from typing import Final, NamedTuple

from engine.problems import UnreadableError
from engine.words import fold, quote
from kula_log.formats.dates import date_readings, parse_date, spell_date
from kula_log.formats.notation.tokens import ESCAPED, escaped, unescaped
from kula_log.support.text import without_text_mark

MAX_COLUMNS: Final = 16_384  # as in Excel

UNCOMPUTED: Final = "#UNCOMPUTED "  # and a cell's place: what a formula with no result reads as

# A spreadsheet's error values, in any language: #REF!, #¡VALOR!, #N/A, #NV, Err:502, ####.
_FAILED = re.compile(
    r"#[¡¿]?[^\W\da-z_][^\sa-z]+[!?]|#[^\W\d][/.][^\W\d]\.?|#(NV|YOK|HIÁNYZIK|NENÍ_K_DISPOZICI)"
    r"|(Err|Fehler|Errore?|Erro|Fout) ?:\d{3}|#{3,}"
)
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
# What a spreadsheet would take for a number or a date, and save in its own spelling.
_CONVERTED = re.compile(rf"(?=.*\d)([\W\d_etz]|[ap]m?|{_MONTH}+)++", re.IGNORECASE)
_UNCHANGED = re.compile(r"0|[1-9][0-9]{0,8}")
_WORKBOOK_ESCAPE = re.compile(r"x[0-9a-fA-F]{4}_")
_SCIENTIFIC = re.compile(r"[0-9]([.,][0-9]{1,15})?[eE]\+0?[0-9]")
_TRUTHS: Final = {
    **dict.fromkeys(("true", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar"), True),
    **dict.fromkeys(("false", "falsch", "faux", "falso", "onwaar", "☐"), False),
}

Cell = str | int | None


class Row(NamedTuple):
    """A row's line, and the text of its filled cells by their column, from 0."""

    line: int
    cells: dict[int, str]
    struck: tuple[int, ...] = ()  # the columns whose text is struck out
    hidden: tuple[int, ...] = ()  # those of its filled cells that the workbook does not show
    merged: Mapping[int, str] = {}  # the text of merged cells that reach down into this row
    apart: bool = False  # whether an empty row stands above it

    @property
    def size(self) -> int:
        """About how much memory the row takes."""
        return sum(map(len, self.cells.values())) + 16 * len(self.cells) + 100


class BrokenSheetError(UnreadableError):
    """The file cannot be read past this line."""

    def __init__(self, message: str, line: int = 1) -> None:
        super().__init__(message)
        self.line = line


def filled(cells: Iterable[tuple[int, str]]) -> dict[int, str]:
    """Tidy the spaces in each cell, and leave out those that hold nothing."""
    return {column: tidy for column, text in cells if text and (tidy := _tidy(text))}


def protect(text: str) -> str:
    """Return a cell that comes back from a spreadsheet program, and `restore`, as this text."""
    altered = (
        text != _tidy(text)
        or not text.isprintable()
        or text.startswith((ESCAPED, "#"))
        or is_error(text)
        or checkbox(text) is not None
        or (_CONVERTED.fullmatch(text) and not _UNCHANGED.fullmatch(text))
        or _WORKBOOK_ESCAPE.search(text)
    )
    return escaped(text).replace("_", "\\u005f") if altered else text


def restore(cell: str) -> str:
    """Return the text that a cell stands for, and refuse a formula that failed."""
    if cell.startswith(UNCOMPUTED):
        raise UnreadableError(
            f"The formula in cell {cell.removeprefix(UNCOMPUTED)} has no saved result. Open the"
            " workbook in a spreadsheet program, recalculate it and save it again."
        )
    if _FAILED.fullmatch(cell):
        raise UnreadableError(
            f"A cell shows {quote(cell)}: the spreadsheet tried to compute it. Format it as text,"
            " and type it again."
        )
    return unescaped(cell)


def is_error(cell: str) -> bool:
    return cell.startswith(UNCOMPUTED) or bool(_FAILED.fullmatch(cell))


def checkbox(cell: str) -> bool | None:
    """Return whether a checkbox is ticked, or None for any other cell."""
    return _TRUTHS.get(cell.lower())


def plain_number(cell: str) -> str:
    """Return "3" for "3E+00", and any other cell as it is."""
    return f"{float(cell.replace(',', '.')):.15g}" if _SCIENTIFIC.fullmatch(cell) else cell


@lru_cache(maxsize=1024)
def _heading_key(text: str) -> str:
    return "#" if text[0] == "#" else " ".join(re.findall(r"[^\W_]+", fold(text)))


def heading_key(text: str) -> str:
    """Return a heading's words without case or punctuation, or "#" for a comment."""
    return _heading_key(text[:200]) if text else ""


def column_name(column: int) -> str:
    """Return "A" for 0 and "AA" for 26."""
    rest, letter = divmod(column, 26)
    return (column_name(rest - 1) if rest else "") + chr(ord("A") + letter)


def no_heading(column: int, text: str) -> UnreadableError:
    return UnreadableError(
        f"{quote(text)} stands in column {column_name(column)}, which has no heading. Move it, or"
        ' head the column "comment". In CSV, put quotes around a cell that holds a comma.'
    )


def _tidy(text: str) -> str:
    lines: Iterator[str] = (" ".join(line.split()) for line in text.split("\n"))
    return without_text_mark("\n".join(lines).strip())


DAY_ZERO: Final = date(1899, 12, 30)  # from which most workbooks count their days
_MAX_AHEAD: Final = 1_000_000  # characters
_MAX_HINTS: Final = 50
# The byte order mark, as a program shows it that has taken UTF-8 for Windows-1252.
_GARBLED_MARK: Final = "ï»¿"
_LOCAL_DATE = re.compile(r"[0-9]{1,2}[/.-][0-9]{1,2}[/.-][0-9]{2,4}\b")
DAY_NUMBER = re.compile(r"[3-6][0-9]{4}(\.[0-9]+)?")  # a date that has lost its format


class Rows:
    """An iterator of rows. Damage met while looking ahead is raised when its row is reached."""

    def __init__(self, rows: Iterator[Row], day_zero: date = DAY_ZERO) -> None:
        self.hints: list[tuple[int, str, str]] = []  # line, code and message
        self.day_zero = day_zero
        self._rows = rows
        self._waiting: deque[Row] = deque()
        self._waiting_size = 0
        self.damage: BrokenSheetError | None = None
        self._unread_columns: set[tuple[int, str | None]] = set()
        self._date_orders: set[str] = set()  # that some date on the sheet proves

    def __iter__(self) -> Iterator[Row]:
        return self

    def __next__(self) -> Row:
        if not self._waiting and not self._fetch():
            raise self.damage or StopIteration
        self._waiting_size -= self._waiting[0].size
        return self._waiting.popleft()

    def ahead(self, most: int) -> Iterator[Row]:
        """Yield some of the coming rows without using them up."""
        for index in range(most):
            if index == len(self._waiting) and not self._fetch():
                return
            yield self._waiting[index]

    def hint(self, line: int, code: str, message: str) -> None:
        if len(self.hints) < _MAX_HINTS:
            self.hints.append((line, code, message))

    def take_hints(self, before: int | None = None) -> list[tuple[int, str, str]]:
        """Hand over the hints on the lines above this one, or all of them."""
        taken = [hint for hint in self.hints if before is None or hint[0] < before]
        self.hints[:] = [hint for hint in self.hints if hint not in taken]
        return taken

    def pass_over_column(self, headings: Row, column: int) -> None:
        heading = headings.cells.get(column)
        which = f"{quote(heading)} in column" if heading else "Column"
        advice = 'To leave it out without this hint, begin its heading with "#".'
        hint = (
            headings.line,
            "unread-column",
            f"{which} {column_name(column)} is not read. {advice}",
        )
        if (column, heading) not in self._unread_columns:
            self._unread_columns.add((column, heading))
            self.hint(*hint)

    def read_date(self, text: str) -> date:
        """Read a date. If it could be two days, the sheet's other dates may settle which."""
        if DAY_NUMBER.fullmatch(text):
            return self.day_zero + timedelta(int(text[:5]))
        readings = date_readings(text)
        if len(set(readings.values())) > 1:
            while not self._date_orders and self._fetch():
                pass
            if len(self._date_orders) == 1 and self._date_orders <= readings.keys():
                return readings[min(self._date_orders)]
            days = " or ".join(spell_date(day) for day in sorted(set(readings.values())))
            raise UnreadableError(
                f"The date {quote(text)} could be {days}. A spreadsheet respells dates so when"
                ' it saves CSV: use .xlsx, or name the month, as in "4 March 2026".'
            )
        return parse_date(text)

    def _fetch(self) -> bool:
        if self.damage or self._waiting_size > _MAX_AHEAD:
            return False
        try:
            row = next(filter(self._counts, self._rows), None)
        except BrokenSheetError as error:
            self.damage, row = error, None
        if row is None:
            return False
        if row.cells.get(0, "").startswith(_GARBLED_MARK):
            row.cells[0] = row.cells[0].removeprefix(_GARBLED_MARK) or "#"
            self.hint(
                row.line,
                "encoding",
                "A program opened this UTF-8 file as Windows-1252 and saved it, so names with"
                " accents may be garbled. Import the original file as UTF-8.",
            )
        for text in filter(_LOCAL_DATE.match, row.cells.values()):
            if len(readings := date_readings(text)) == 1:
                self._date_orders.update(readings)
        self._waiting.append(row)
        self._waiting_size += row.size
        return True

    def _counts(self, row: Row) -> bool:
        if 2 * len(row.struck) > len(row.cells):
            self.hint(row.line, "struck-out", "This row is struck out, so it was not read.")
            return False
        if row.struck:
            cell = f"{column_name(row.struck[0])}{row.line}"
            message = f"Cell {cell} is struck out, but was read. Clear it if it does not count."
            self.hint(row.line, "struck-out", message)
        return True
