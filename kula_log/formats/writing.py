"""Games to a file of any format, whole or not at all."""

import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from engine.game import Game
from engine.problems import KulaError
from kula_log.formats.chunks import Chunk
from kula_log.formats.detection import split
from kula_log.formats.json import lines as json_lines
from kula_log.support.atomic_write import atomic_write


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
