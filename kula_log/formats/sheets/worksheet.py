"""A worksheet of any kind of workbook: its cells as text, and which are hidden or merged."""

import datetime
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Final, NamedTuple

from kula_log.formats.sheets.cells import DAY_ZERO, MAX_COLUMNS, BrokenSheetError, Row, Rows, filled

MAX_ROWS: Final = 1_048_576  # as in Excel
MAX_AREA: Final = 20_000_000  # empty cells before a filled one take time too

RawRow = tuple[int, dict[int, str], Collection[int]]  # its line, texts and struck-out columns


class Worksheet(NamedTuple):
    name: str
    rows: Rows
    hidden: bool = False


class Merge(NamedTuple):
    """A cell that is merged with those below it."""

    line: int
    last_line: int
    column: int


@dataclass
class Cells:
    """What a workbook says of one worksheet."""

    rows: list[RawRow] = field(default_factory=list)
    merges: list[Merge] = field(default_factory=list)
    hidden_lines: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)

    def as_rows(self, day_zero: datetime.date = DAY_ZERO, more: Iterable[RawRow] = ()) -> Rows:
        """Return the rows, or those of `more`, which are read when they are asked for."""
        return Rows(self._marked(self.rows or more), day_zero)

    def _marked(self, rows: Iterable[RawRow]) -> Iterator[Row]:
        merges = defaultdict(list)
        for merge in self.merges:
            merges[merge.line].append(merge)
        reaching: dict[int, tuple[int, str]] = {}  # by column: a merged cell's last line and text
        previous = area = 0
        for line, texts, struck in rows:
            if not (cells := filled(texts.items())):
                continue
            area += len(reaching)
            if line > MAX_ROWS or max(cells) >= MAX_COLUMNS or area > MAX_AREA:
                raise too_many_cells(line)
            reaching = {at: merged for at, merged in reaching.items() if merged[0] >= line}
            yield Row(
                line,
                cells,
                struck=tuple(at for at in cells if at in struck),
                hidden=tuple(
                    at for at in cells if line in self.hidden_lines or at in self.hidden_columns
                ),
                merged={at: text for at, (_, text) in reaching.items() if at not in cells},
                apart=line > previous + 1,
            )
            previous = line
            for _, last_line, column in merges.get(line, ()):
                if column in cells:
                    reaching[column] = last_line, cells[column]


def cell_text(value: object, number_format: str = "") -> str:
    if isinstance(value, int | float) and not isinstance(value, bool):
        sign = "+" if number_format.lstrip('"\\').startswith("+") else ""  # a gain, as it is shown
        return format(value, f"{sign}.15g" if isinstance(value, float) else sign)
    if isinstance(value, datetime.datetime):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, datetime.time):
        return value.isoformat("auto" if value.second or value.microsecond else "minutes")
    return str(value).replace("_x000D_", "")  # Excel's spelling of the CR in a line break


def too_many_cells(line: int, most: int = MAX_AREA) -> BrokenSheetError:
    return BrokenSheetError(
        f"The worksheet is past the limit of {MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns or"
        f" {most:,} cells. Clear what lies far below and to the right of the table.",
        line,
    )
