"""CSV and TSV files, to rows and back."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Final

from engine.problems import UnreadableError
from kula_log.formats.sheets.cells import MAX_COLUMNS, BrokenSheetError, Cell, Row, filled
from kula_log.formats.text import MAX_LINE, MAX_LINES
from kula_log.support.text import not_a_formula

_SEPARATORS: Final = ",;\t|"
_STATED = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)  # Excel's hint, on the first line
_SPACES, _SPACED_CELL = re.compile(" {2,}"), re.compile(r"\S+(?: \S+)*")
_ADVICE = 'Put a cell that holds a quote or the separator in quotes, and write "" for a quote.'


def read_rows(blocks: Iterator[bytes], is_heading: Callable[[str], bool]) -> Iterator[Row]:
    """Yield the rows that hold anything. The separator is the one that splits the headings."""
    yield from _separated(blocks, lambda texts, mark: _fit(texts, mark, is_heading), spaces=True)[1]


def read_plain_rows(blocks: Iterator[bytes]) -> tuple[str, Iterator[Row]]:
    """Return the separator and the rows of a table whose headings may be any words."""
    return _separated(blocks, _evenness)


def _separated(
    blocks: Iterator[bytes],
    fit: Callable[[list[str], str], tuple[int, ...]],
    *,
    spaces: bool = False,
) -> tuple[str, Iterator[Row]]:
    lines = _Lines(blocks)
    head = list(islice(iter(lines.next_filled, None), 100))
    if head and (stated := _STATED.fullmatch(head[0][1])) and stated[1] in _SEPARATORS:
        separator, head = stated[1], head[1:]
    else:
        texts = [text for _, text in head]
        separator = max(_SEPARATORS, key=lambda mark: fit(texts, mark))
        spaced = [_SPACES.sub("\t", text.strip()) for text in texts]
        if spaces and fit(spaced, "\t") > fit(texts, separator) and "\t" not in "".join(texts):
            ruler = max(texts, key=lambda text: len(_SPACES.findall(text.strip())))
            return "\t", _rows(_aligned(chain(_with_gaps(head), lines), ruler), "\t")
    return separator, _rows(chain(_with_gaps(head), lines), separator)


def write_rows(rows: Iterable[list[Cell]], separator: str, stream: io.BufferedIOBase) -> None:
    # Excel takes a file for UTF-8 only if it begins with the byte order mark.
    text = io.TextIOWrapper(stream, "utf-8-sig", newline="")  # type: ignore[type-var]
    try:
        writer = csv.writer(text, delimiter=separator)
        for row in rows:
            writer.writerow(not_a_formula(cell) if isinstance(cell, str) else cell for cell in row)
    finally:
        text.detach()


class _Lines:
    """The file's lines with their numbers. Damage met while looking ahead waits its turn."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        texts = (io.StringIO(block.decode(), newline="\n") for block in blocks)
        self._numbered = enumerate(chain.from_iterable(texts), 1)
        self._damage: UnreadableError | None = None

    def next_filled(self) -> tuple[int, str] | None:
        try:
            for number, text in self._numbered:
                if text != "\n" or number > MAX_LINES:
                    return number, text
        except UnreadableError as error:
            self._damage = error
        return None

    def __iter__(self) -> Iterator[tuple[int, str]]:
        if self._damage:
            raise self._damage
        return self._numbered


def _with_gaps(head: list[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Put back the blank lines, which count inside a quoted cell."""
    expected = 1
    for number, text in head:
        yield from ((blank, "\n") for blank in range(expected, number))
        yield number, text
        expected = number + 1


def _aligned(lines: Iterator[tuple[int, str]], ruler: str) -> Iterator[tuple[int, str]]:
    """Put tabs between cells that spaces line up. In a short row, each goes under the nearest."""
    columns = [sum(cell.span()) for cell in _SPACED_CELL.finditer(ruler[:2000])]
    for number, text in lines:
        found, cells = list(_SPACED_CELL.finditer(text)), list[str]()
        for cell in found:
            if 1 < len(found) < len(columns):
                off = [abs(middle - sum(cell.span())) for middle in columns]
                cells += [""] * (off.index(min(off)) - len(cells))
            cells.append(cell[0])
        yield number, "\t".join(cells) + "\n"


def _fit(lines: list[str], separator: str, is_heading: Callable[[str], bool]) -> tuple[int, ...]:
    """Rank a separator by its best row of headings. A title has no row of cells under it."""
    rows = []
    for line in lines:
        with suppress(csv.Error):
            rows.append(
                next(csv.reader([line[:2000]], delimiter=separator, skipinitialspace=True), [])
            )
    fits = (
        (len(below) > 1, sum(map(is_heading, cells)), len(cells))
        for cells, below in zip(rows, [*rows[1:], *rows[-1:]], strict=True)
        if len(cells) > 1
    )
    return max(fits, default=(0,))


def _evenness(lines: list[str], separator: str) -> tuple[int, ...]:
    """Rank a separator by how many rows it splits into one number of cells.

    A comma loses a tie, since decimals and headings have commas far more often than the others.
    """
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True):
            widths[len(cells)] += 1
    fits = [(rows, separator != ",", width) for width, rows in widths.items() if width > 1]
    return max(fits, default=(0,))


def _rows(lines: Iterator[tuple[int, str]], separator: str) -> Iterator[Row]:
    start = 1  # of the row being read
    read = size = last_filled = 0

    def texts() -> Iterator[str]:
        nonlocal read, size
        for read, text in lines:
            size += len(text)
            if read - last_filled > MAX_LINES or size > 4 * MAX_LINE:
                raise UnreadableError(
                    "The empty rows or the open quote here are past the limit of"
                    f" {MAX_LINES:,} lines or {4 * MAX_LINE >> 20} MB. Remove them."
                )
            yield text

    try:
        for cells in csv.reader(texts(), delimiter=separator, skipinitialspace=True, strict=True):
            if cells and (found := filled(enumerate(cells))):
                if max(found) >= MAX_COLUMNS:
                    raise UnreadableError(f"This row is past the limit of {MAX_COLUMNS:,} columns.")
                yield Row(start, found, apart=start > last_filled + 1)
                size, last_filled = 0, read
            start = read + 1
    except csv.Error as error:
        raise BrokenSheetError(f"{_cause(error)} {_ADVICE}", start) from None
    except UnreadableError as error:
        raise BrokenSheetError(str(error), start) from None


def _cause(error: csv.Error) -> str:
    if "limit" in str(error):
        return f"A cell is past the limit of {csv.field_size_limit():,} characters."
    if "end of data" in str(error):
        return "A quote opens in this row and never closes."
    return "In this row there is more in a cell after its closing quote."
