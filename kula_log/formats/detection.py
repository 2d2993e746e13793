"""Telling a file's format from its first bytes and its name, and handing it to that reader."""

import io
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Final

from msgspec import structs

from engine.game import Game
from engine.problems import UnreadableError
from kula_log.formats.chunks import Chunk
from kula_log.formats.game_builder import GameBuilder
from kula_log.formats.hints import with_encoding_hint
from kula_log.formats.text import Blocks

if TYPE_CHECKING:
    from kula_log.formats.sheets.reader import Reading

FORMATS: Final = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "json",
    ".kula": "kula",
    ".csv": "csv",
    ".tsv": "tsv",
    ".xlsx": "xlsx",
}
READ_ONLY: Final = (".ods", ".xls")  # workbooks that are never written

GZIP: Final = b"\x1f\x8b"
ZIP: Final = b"PK\x03\x04"
OLD_OFFICE: Final = b"\xd0\xcf\x11\xe0"
_FIRST_MARK = re.compile(rb"[\s\xc2\xa0]*+(\{|\[[\s\xc2\xa0]*+[\[{\]])")
_PLAYERS = re.compile(rb"^[ \t]*+players[: ]", re.IGNORECASE | re.MULTILINE)


def format_of(path: str | os.PathLike[str]) -> str | None:
    """Return the format that a name's extension stands for, gzipped or not."""
    name = os.fspath(path).lower().removesuffix(".gz")
    if name.endswith((".kula.txt", ".jsonl.txt", ".csv.txt")):  # Notepad adds its own extension
        name = name.removesuffix(".txt")
    return FORMATS.get(name[name.rfind(".") :])


def is_log_name(name: str) -> bool:
    # Editors and office suites leave hidden and "~$" copies beside a file.
    is_known = bool(format_of(name)) or name.lower().endswith(READ_ONLY)
    return is_known and not name.startswith((".", "~$"))


def is_archive(path: Path) -> bool:
    """Whether a file is meant as an archive, by its name or else by its first bytes."""
    return path.is_file() and (path.suffix.lower() == ".duckdb" or is_database(path))


def is_database(file: Path) -> bool:
    with file.open("rb") as stream:
        return stream.read(12)[8:] == b"DUCK"  # after an 8-byte checksum


def split(
    stream: io.BufferedReader, name: str | None, reading: "Reading | None" = None
) -> Iterator[Chunk | Game]:
    """Yield at least one game, or the text of one. `reading` learns how score sheets were read."""
    kind, mark = format_of(name or ""), stream.peek(4)
    unpacked: io.BufferedIOBase = stream
    if mark.startswith(GZIP):
        from gzip import GzipFile

        unpacked = GzipFile(fileobj=stream)
    elif mark.startswith((ZIP, OLD_OFFICE)):
        from kula_log.formats.sheets.reader import read_workbook

        return read_workbook(stream, name, reading)
    text = Blocks(unpacked)
    return (_doubted(piece, text) for piece in _split_text(text, kind, name, reading))


def _doubted(piece: Chunk | Game, text: Blocks) -> Chunk | Game:
    if text.is_unicode:
        return piece
    if isinstance(piece, Chunk):
        return structs.replace(piece, is_unicode=False)
    return with_encoding_hint(piece)


def _split_text(
    text: Iterator[bytes], kind: str | None, name: str | None, reading: "Reading | None"
) -> Iterator[Chunk | Game]:
    try:
        head = next(text, b"")
    except UnreadableError as error:
        return _refused(name, str(error))
    if head.count(b"\0", 0, 4096) > 8:
        return _refused(name, "This is not a text file. Save the log as text or as .xlsx.")
    whole = _again(head, text)
    # JSON shows in its first characters, whatever the file is called.
    if kind in ("jsonl", "json") or _FIRST_MARK.match(head):
        from kula_log.formats import json_lines

        return json_lines.split(head, whole, name)
    # Excel saves "Unicode text" as .txt, and cells pasted from it have no name at all.
    if kind in ("csv", "tsv", "xlsx") or (not kind and _is_sheet(head)):
        from kula_log.formats.sheets.reader import read_delimited

        return read_delimited(whole, name, reading)
    from kula_log.formats.notation import reader

    return reader.split(whole, name)


def _is_sheet(head: bytes) -> bool:
    from kula_log.formats.sheets.reader import is_sheet

    # The notation always has a "players" line, and a sheet may have one as a title.
    return is_sheet(
        head[: head.rfind(b"\n", 0, 50_000) + 1], has_players=bool(_PLAYERS.search(head))
    )


def _again(head: bytes, rest: Iterator[bytes]) -> Iterator[bytes]:
    if head:
        yield head
    yield from rest


def _refused(name: str | None, message: str) -> Iterator[Game]:
    builder = GameBuilder(name, 1)
    builder.give_up(1, message)
    yield builder.finish()
