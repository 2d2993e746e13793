"""Rows and cells, whatever kind of file they came from."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Final, NamedTuple

from engine.words import fold, quote
from kula_log.formats.errors import UnreadableError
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
