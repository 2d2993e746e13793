"""Reading and writing logs. A name's extension picks the format, unless the content shows it."""

import io
import os
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Final

from engine.game import Game
from engine.problems import KulaError, Problem, UsageError
from engine.words import count, quote
from kula_log.formats.chunks import Chunk
from kula_log.formats.detection import FORMATS as FORMATS, format_of as format_of, split
from kula_log.formats.text import MAX_GAME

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
    """Return a file's only game, or the one with this number (from 1) or id."""
    pieces = split_games(path)
    if game is None:
        first = next(pieces)
        if more := sum(1 for _ in islice(pieces, _WORTH_COUNTING)):
            many = f"over {more:,}" if more == _WORTH_COUNTING else more + 1
            raise UsageError(f"{path} holds {many} games. Choose one with --game N or ID.")
        return parse_piece(first)
    wanted, number = str(game), 0
    if isinstance(game, int) or (wanted.isdecimal() and len(wanted) < 10):
        for number, piece in enumerate(pieces, 1):
            if number == int(wanted):
                return parse_piece(piece)
    for number, found in enumerate(read_games(path), 1):  # noqa: B007 - for the message
        if found.id == wanted:
            return found
    raise UsageError(
        f"{path} holds {count(number, 'game')}, and none is number or id {quote(game)}."
    )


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
    from kula_log.formats.writing import dump, writing

    kind = format_of(path)
    if kind is None:
        raise KulaError(f"{path}: the format is unknown. End the name in {', '.join(FORMATS)}.")
    written = 0

    def whole(games: Iterable[Game]) -> Iterator[Game]:
        nonlocal written
        for game in games:
            if game.source.unreadable:
                lines = "\n".join(map(str, game.source.unreadable))
                raise KulaError(f"{lines}\nNothing was written, since these lines would be lost.")
            written += 1
            yield game

    with writing(Path(path)) as stream:
        dump(whole([games] if isinstance(games, Game) else games), kind, stream)
    return written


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
                # Editors and office suites leave hidden and "~$" copies beside a file.
                if format_of(name) and not name.startswith((".", "~$")):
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
