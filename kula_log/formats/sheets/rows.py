"""The rows of one sheet, with a look ahead and the doubts that belong to no one game."""

import re
from collections import deque
from collections.abc import Iterator
from datetime import date, timedelta
from typing import Final

from engine.words import quote
from kula_log.formats.dates import date_readings, parse_date, spell_date
from kula_log.formats.errors import UnreadableError
from kula_log.formats.sheets.cells import BrokenSheetError, Row, column_name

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
