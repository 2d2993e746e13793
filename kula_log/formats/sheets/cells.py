"""Rows and cells, whatever kind of file they came from."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Final, NamedTuple

from engine.words import fold, quote
from kula_log.formats.errors import UnreadableError
from kula_log.formats.notation.tokens import ESCAPED, escaped, unescaped
from kula_log.support.escaping import without_text_mark

MAX_COLUMNS: Final = 16_384  # as in Excel

# The byte order mark, as a program shows it that has taken our UTF-8 for Windows-1252.
_MISDECODED_MARK: Final = "ï»¿"
_FAILED = re.compile(r"#(N/A|(NAME|REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC)[!?])|Err:\d{3}|#{3,}")
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
# What a spreadsheet would take for a number, a date or a truth, and save in its own spelling.
_CONVERTED = re.compile(rf"true|false|(?=.*\d)([\W\d_etz]|[ap]m?|{_MONTH}+)++", re.IGNORECASE)
_UNCHANGED = re.compile(r"0|[1-9][0-9]{0,8}|[0-9]{4}-[0-9]{2}-[0-9]{2}")
_WORKBOOK_ESCAPE = re.compile(r"x[0-9a-fA-F]{4}_")

Cell = str | int | None


class Row(NamedTuple):
    """A row's line, and the text of its filled cells by their column, from 0."""

    line: int
    cells: dict[int, str]


class BrokenSheetError(UnreadableError):
    """The file cannot be read past this line."""

    def __init__(self, message: str, line: int = 1) -> None:
        super().__init__(message)
        self.line = line


class Tidier:
    """Tidies the cells of one sheet, row by row."""

    def __init__(self) -> None:
        self._misdecoded: bool | None = None

    def filled(self, cells: Iterable[tuple[int, str]]) -> dict[int, str]:
        """Tidy the spaces in each cell, and leave out those that hold nothing."""
        texts = {column: text for column, text in cells if text}
        if self._misdecoded is None and texts:
            self._misdecoded = texts.get(0, "").startswith(_MISDECODED_MARK)
        if self._misdecoded:
            texts = {column: _decoded_again(text) for column, text in texts.items()}
        return {column: tidy for column, text in texts.items() if (tidy := _tidy(text))}


def protect(text: str) -> str:
    """Return a cell that comes back from a spreadsheet program, and `restore`, as this text."""
    altered = (
        text != _tidy(text)
        or not text.isprintable()
        or text.startswith((ESCAPED, "#", "Err:"))
        or (_CONVERTED.fullmatch(text) and not _UNCHANGED.fullmatch(text))
        or _WORKBOOK_ESCAPE.search(text)
    )
    return escaped(text).replace("_", "\\u005f") if altered else text


def restore(cell: str) -> str:
    if _FAILED.fullmatch(cell):
        raise UnreadableError(
            f"A cell shows {quote(cell)}: the spreadsheet tried to compute it. Format it as text,"
            " and type it again."
        )
    return unescaped(cell)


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


def _decoded_again(text: str) -> str:
    try:
        raw = b"".join(char.encode("latin-1" if char <= "\xff" else "cp1252") for char in text)
        return raw.decode("utf-8-sig")
    except UnicodeError:  # typed after the file was opened
        return text


def _tidy(text: str) -> str:
    lines: Iterator[str] = (" ".join(line.split()) for line in text.split("\n"))
    return without_text_mark("\n".join(lines).strip())
