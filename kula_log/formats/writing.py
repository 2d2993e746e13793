"""Games to a file of any format, whole or not at all."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from engine.game import Game
from engine.problems import KulaError
from kula_log.formats.json import lines as json_lines
from kula_log.support.atomic_write import replacing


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
    if path.name.lower().endswith(".xlsx.gz"):
        raise KulaError(f"{path}: a workbook is packed already. Leave out the .gz.")
    with replacing(path) as scratch, scratch.open("wb") as stream:
        if path.suffix.lower() != ".gz":
            yield stream
            return
        from gzip import GzipFile

        # No name or time in the gzip header, so that the same games give the same bytes.
        with GzipFile("", "wb", compresslevel=6, fileobj=stream, mtime=0) as packed:
            yield packed
