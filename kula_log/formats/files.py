"""Reading and writing logs. The format goes by the file's extension."""

import io
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Final

from engine.game import Game
from engine.problems import KulaError, Problem
from engine.words import count, quote
from kula_log.formats.passages import Passage
from kula_log.formats.text import blocks
from kula_log.output import replacing

StrPath = str | os.PathLike[str]

FORMATS: Final = {".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "json", ".kula": "kula"}
_GZIP_MARK: Final = b"\x1f\x8b"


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
        if more := sum(1 for _ in pieces):
            raise KulaError(f"{path} holds {more + 1:,} games. Choose one with --game N or ID.")
        return parse_piece(first)
    wanted, number = str(game), 0
    if isinstance(game, int) or (wanted.isdecimal() and len(wanted) < 10):
        for number, piece in enumerate(pieces, 1):
            if number == int(wanted):
                return parse_piece(piece)
    for number, found in enumerate(read_games(path), 1):  # noqa: B007 - for the message
        if found.id == wanted:
            return found
    raise KulaError(
        f"{path} holds {count(number, 'game')}, and none is number or id {quote(game)}."
    )


def parse(data: str | bytes, name: str | None = None) -> list[Game]:
    """Return the games in pasted text or an upload. `name` gives the format and labels problems."""
    raw = data.encode(errors="replace") if isinstance(data, str) else data
    return list(map(parse_piece, _split(io.BufferedReader(io.BytesIO(raw)), name)))


def split_games(path: StrPath) -> Iterator[Passage | Game]:
    """Yield a file's games with as little parsing as their format allows."""
    try:
        with Path(path).open("rb") as stream:
            yield from _split(stream, os.fspath(path))
    except OSError as error:
        cause = "This is a folder. Name a log in it" if Path(path).is_dir() else error.strerror
        raise FileError(path, f"{cause}.") from None


def parse_piece(piece: Passage | Game) -> Game:
    return piece.parse() if isinstance(piece, Passage) else piece


def write(games: Game | Iterable[Game], path: StrPath) -> int:
    """Write games in the format of the path's extension, whole or not at all. Return how many."""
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

    with _writing(Path(path)) as stream:
        _dump(whole([games] if isinstance(games, Game) else games), kind, stream)
    return written


def format_of(path: StrPath) -> str | None:
    """Return the format that a name's extension stands for, gzipped or not."""
    name = os.fspath(path).lower().removesuffix(".gz")
    if name.endswith((".kula.txt", ".jsonl.txt")):  # Notepad adds its own extension
        name = name.removesuffix(".txt")
    return FORMATS.get(name[name.rfind(".") :])


def find_logs(paths: Iterable[StrPath]) -> Iterator[Path]:
    """Yield the files named and the logs under the folders named, in a stable order."""
    for path in map(Path, paths):
        if not path.is_dir():
            yield path
            continue
        for folder, subfolders, names in os.walk(path):
            subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
            for name in sorted(names):
                # Editors and office suites leave hidden and "~$" copies beside a file.
                if format_of(name) and not name.startswith((".", "~$")):
                    yield Path(folder, name)


def _split(stream: io.BufferedReader, name: str | None) -> Iterator[Passage | Game]:
    if stream.peek(2).startswith(_GZIP_MARK):
        from gzip import GzipFile

        unpacked: io.BufferedIOBase = GzipFile(fileobj=stream)
        head = b""
    else:
        unpacked, head = stream, stream.peek(1)
    # A text log shows its format in its first character, whatever it is called.
    start = head.lstrip(b" \t\r\n\0\xef\xbb\xbf\xff\xfe")
    kind = format_of(name or "")
    if start.startswith(b"{") or kind in ("jsonl", "json") or (not kind and start[:1] == b"["):
        from kula_log.formats import jsonl

        return jsonl.split(blocks(unpacked), name)
    from kula_log.formats.notation import reader

    return reader.split(blocks(unpacked), name)


def _dump(games: Iterator[Game], kind: str, stream: io.BufferedIOBase) -> None:
    from kula_log.formats import jsonl
    from kula_log.formats.notation import writer

    if kind == "json":
        stream.write(b"[")
    for index, game in enumerate(games):
        if kind == "kula":
            stream.write(b"\n" * bool(index) + writer.dump(game).encode())
        elif kind == "json":
            objects = jsonl.dump(game)[:-1].replace(b"\n", b",\n")
            stream.write(b"," * bool(index) + b"\n" + objects)
        else:
            stream.write(jsonl.dump(game))
    if kind == "json":
        stream.write(b"\n]\n")


@contextmanager
def _writing(path: Path) -> Iterator[io.BufferedIOBase]:
    with replacing(path) as scratch, scratch.open("wb") as stream:
        if path.suffix.lower() != ".gz":
            yield stream
            return
        from gzip import GzipFile

        # No name or time in the gzip header, so that the same games give the same bytes.
        with GzipFile("", "wb", compresslevel=6, fileobj=stream, mtime=0) as packed:
            yield packed
