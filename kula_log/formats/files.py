"""Reading and writing logs. A name's extension picks the format, unless the content shows it."""

import io
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Final

from engine.game import Game
from engine.problems import KulaError, Problem, UsageError
from engine.words import count, quote
from kula_log.formats import json_lines
from kula_log.formats.chunks import Chunk
from kula_log.formats.detection import (
    FORMATS,
    format_of,
    is_log_name,
    split,
)
from kula_log.formats.text import MAX_GAME
from kula_log.support.files import atomic_write

StrPath = str | os.PathLike[str]

# `parse` holds all that it reads. Files are streamed, and may hold any number of games.
MAX_PARSED_GAMES: Final = 20_000
MAX_PARSED_EVENTS: Final = 2_000_000
MAX_PARSED_TEXT: Final = 4 * MAX_GAME
_WORTH_COUNTING: Final = 1_000

MISSING: Final = "No such file or folder."


class FileError(KulaError):
    """A path that gives no text at all."""

    def __init__(self, path: StrPath, message: str) -> None:
        super().__init__(path, message)
        self.problem = Problem("error", "unreadable", message, path=os.fspath(path))

    def __str__(self) -> str:
        return str(self.problem)


def read_games(path: StrPath) -> Iterator[Game]:
    """Yield a file's games one at a time. One that cannot be read is yielded too, as broken."""
    return map(parse_piece, split_games(path))


def read(path: StrPath, game: int | str | None = None) -> Game:
    """Return a file's only game, or the one with this id or number (from 1).

    Text such as "1" means the game with that id if there is one. An integer means the place first.
    """
    pieces = split_games(path)
    if game is None:
        first = next(pieces)
        if more := sum(1 for _ in islice(pieces, _WORTH_COUNTING)):
            many = f"over {more:,}" if more == _WORTH_COUNTING else more + 1
            raise UsageError(f"{path} holds {many} games. Choose one with --game N or ID.")
        return parse_piece(first)
    wanted, number = str(game), 0
    place = int(wanted) if wanted.removeprefix("-").isdecimal() and len(wanted) < 10 else None
    at_place = None
    for number, piece in enumerate(pieces, 1):
        if number == place:
            at_place = piece
            if isinstance(game, int):
                break
        if (place is None or _may_have_id(piece, wanted)) and parse_piece(piece).id == wanted:
            if not isinstance(game, int):
                return parse_piece(piece)
            at_place = piece  # unless a game has that number
    if at_place is not None:
        return parse_piece(at_place)
    raise UsageError(
        f"{path} holds {count(number, 'game')}, and none is number or id {quote(game)}."
    )


def _may_have_id(piece: Chunk | Game, digits: str) -> bool:
    """Rule out most games of a long file without parsing them."""
    if isinstance(piece, Game):
        return piece.header.id == digits
    return re.search(rb"(?i)id\W*" + digits.encode(), piece.text) is not None


def parse(data: str | bytes, name: str | None = None) -> list[Game]:
    """Return the games in pasted text or an upload. `name` gives the format and labels problems."""
    raw = data.encode(errors="replace") if isinstance(data, str) else data
    games: list[Game] = []
    events = size = 0
    for piece in split(io.BufferedReader(io.BytesIO(raw)), name):
        games.append(parse_piece(piece))
        events += len(games[-1].events) + len(games[-1].source.unreadable)
        size += len(piece.text) if isinstance(piece, Chunk) else 0
        if len(games) > MAX_PARSED_GAMES or events > MAX_PARSED_EVENTS or size > MAX_PARSED_TEXT:
            raise KulaError(
                f"{name or 'This text'} is past the limit of {MAX_PARSED_GAMES:,} games,"
                f" {MAX_PARSED_EVENTS:,} events or {MAX_PARSED_TEXT >> 20} MB for reading at once."
                " Open it by its path."
            )
    return games


def split_games(path: StrPath) -> Iterator[Chunk | Game]:
    """Yield a file's games with as little parsing as their format allows."""
    try:
        with Path(path).open("rb") as stream:
            yield from split(stream, os.fspath(path))
    except (FileNotFoundError, NotADirectoryError):
        raise FileError(path, MISSING) from None
    except OSError as error:
        cause = "This is a folder. Name a log in it" if _is_folder(path) else error.strerror
        raise FileError(path, f"{cause}.") from None


def parse_piece(piece: Chunk | Game) -> Game:
    return piece.parse() if isinstance(piece, Chunk) else piece


def write(games: Game | Iterable[Game], path: StrPath) -> int:
    """Write games in the format of the path's extension, whole or not at all. Return how many."""

    kind = format_of(path)
    if kind is None:
        raise KulaError(f"{path}: the format is unknown. End the name in {', '.join(FORMATS)}.")
    return write_games([games] if isinstance(games, Game) else games, kind, Path(path))


def find_logs(
    paths: Iterable[StrPath], *, on_error: Callable[[OSError], None] | None = None
) -> Iterator[Path]:
    """Yield the files named and the logs under the folders named, in a stable order.

    `on_error` hears of each folder that cannot be listed.
    """
    for path in map(Path, paths):
        if not _is_folder(path):
            yield path
            continue
        for folder, subfolders, names in os.walk(path, onerror=on_error):
            subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
            for name in sorted(names):
                if is_log_name(name):
                    yield Path(folder, name)


def games_under(given: StrPath) -> Iterator[Game | FileError]:
    """Yield the games of a log or a folder, and an error for each place that gives no text."""
    closed: list[OSError] = []
    logs = list(find_logs([given], on_error=closed.append))
    for refusal in closed:
        yield FileError(refusal.filename, f"This folder cannot be read: {refusal.strerror}.")
    if not logs and not closed:
        yield FileError(given, "This folder has no logs.")
    for log in logs:
        try:
            yield from read_games(log)
        except FileError as error:
            yield error


def _is_folder(path: StrPath) -> bool:
    return os.path.isdir(path)  # noqa: PTH112 - Path.is_dir raises where it may not look


def write_games(games: Iterable[Game], kind: str, path: Path) -> int:
    """Write the games and return how many. The file appears only once it has been read back."""
    written = 0

    def whole() -> Iterator[Game]:
        nonlocal written
        for game in games:
            if game.source.unreadable:
                lines = "\n".join(map(str, game.source.unreadable))
                raise KulaError(f"{lines}\nNothing was written, since these lines would be lost.")
            written += 1
            yield game

    with atomic_write(path) as scratch:
        with _packing(scratch, path) as stream:
            dump(whole(), kind, stream)
        if written:
            _require_readable(scratch, path)
    return written


def _require_readable(scratch: Path, path: Path) -> None:
    """Each format has limits of its own, and its reader is the one place that knows them all."""
    with scratch.open("rb") as stream:
        for number, piece in enumerate(split(stream, path.name), 1):
            game = piece.parse() if isinstance(piece, Chunk) else piece
            for fault in game.source.unreadable:
                raise KulaError(
                    f"{path} was not written, since game {number:,} could not be read from it"
                    f" again. Line {fault.line} would be refused: {fault.message}"
                )


def dump(games: Iterator[Game], kind: str, stream: io.BufferedIOBase) -> None:
    if kind in ("csv", "tsv", "xlsx"):
        from kula_log.formats.sheets import writer as sheets

        sheets.write_sheet(sheets.rows(games), kind, stream)
    elif kind == "kula":
        from kula_log.formats.notation import writer

        for index, game in enumerate(games):
            stream.write(b"\n" if index else b"")
            stream.write(writer.dump(game).encode())
    elif kind == "json":
        stream.write(b"[")
        for index, game in enumerate(games):
            stream.write(b",\n" if index else b"\n")
            stream.write(json_lines.dump(game)[:-1].replace(b"\n", b",\n"))
        stream.write(b"\n]\n")
    else:
        stream.writelines(map(json_lines.dump, games))


@contextmanager
def writing(path: Path) -> Iterator[io.BufferedIOBase]:
    """Yield a stream whose bytes become the file, gzipped if its name says so."""
    with atomic_write(path) as scratch, _packing(scratch, path) as stream:
        yield stream


@contextmanager
def _packing(scratch: Path, path: Path) -> Iterator[io.BufferedIOBase]:
    if path.name.lower().endswith(".xlsx.gz"):
        raise KulaError(f"{path}: a workbook is packed already. Leave out the .gz.")
    with scratch.open("wb") as stream:
        if path.suffix.lower() != ".gz":
            yield stream
            return
        from gzip import GzipFile

        # No name or time in the gzip header, so that the same games give the same bytes.
        with GzipFile("", "wb", compresslevel=6, fileobj=stream, mtime=0) as packed:
            yield packed
