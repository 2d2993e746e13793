"""The archive as its users see it."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from engine.game import Game
from engine.problems import KulaError, UsageError
from engine.replay import Replay
from engine.words import quote
from kula_log.archive import queries
from kula_log.archive.connections import reading
from kula_log.archive.folder_cache import index_with_cache
from kula_log.archive.index_report import IndexReport
from kula_log.archive.indexing import index
from kula_log.archive.stored_logs import stored_logs, unpack
from kula_log.formats.detection import is_archive
from kula_log.formats.files import StrPath
from kula_log.support.workers import Progress

if TYPE_CHECKING:
    import polars as pl

    from kula_log.archive.own_tables import Files, OwnTable


class Archive:
    """An archive file, which `index` creates. It is open only during a call, so every call sees
    the latest data, and any number of threads and processes may share it.
    """

    def __init__(self, path: StrPath = "kula.duckdb") -> None:
        self.path = Path(path)

    def __repr__(self) -> str:
        return f"Archive({os.fspath(self.path)!r})"

    def index(
        self,
        paths: StrPath | Iterable[StrPath],
        *,
        jobs: int | None = None,
        scheduler: str | None = None,
        progress: Progress | None = None,
        waiting: Callable[[], None] | None = None,
    ) -> IndexReport:
        """Make the archive match the logs in these files and folders. Other games stay.

        `waiting` is called if another program has to finish with the archive first. A path that
        does not exist raises `MissingPathError`, after the others have been indexed.
        """
        paths = _several(paths)
        return index(
            self.path, paths, jobs=jobs, scheduler=scheduler, progress=progress, waiting=waiting
        )

    def forget(
        self, paths: StrPath | Iterable[StrPath], *, waiting: Callable[[], None] | None = None
    ) -> IndexReport:
        """Drop what was indexed from these files and folders. The logs are not touched."""
        return index(self.path, _several(paths), forget=True, waiting=waiting)

    def sql(
        self,
        query: str,
        parameters: queries.Parameters = None,
        *,
        seconds: float | None = None,
        limit: int | None = None,
        with_files: "Files" = (),
    ) -> "pl.DataFrame":
        """Run a query that can read the archive and nothing else, or raise `QueryError`.

        `parameters` fill its `?` or `$name` marks. It is stopped after `seconds`, and only the
        first `limit` rows are fetched. `with_files` adds CSV, Excel or Parquet files as tables,
        each named after its file or by its key in a dict.
        """
        own = _own_tables(with_files)
        parts = queries.parts(self.path, query, parameters, seconds=seconds, limit=limit, own=own)
        return queries.whole(parts)

    def stream(
        self,
        query: str,
        parameters: queries.Parameters = None,
        *,
        seconds: float | None = None,
        with_files: "Files" = (),
    ) -> Iterator["pl.DataFrame"]:
        """Yield the result of `sql` in parts, of which there is at least one."""
        own = _own_tables(with_files)
        return queries.parts(self.path, query, parameters, seconds=seconds, own=own)

    def game(self, game_id: str) -> Game:
        """Return a game as it was when indexed, even if its file has since gone."""
        with reading(self.path) as db:
            found = list(stored_logs(db, [game_id.encode(errors="replace").decode()]).values())
        if not found:
            raise KulaError(f"{self.path} has no game with the id {quote(game_id)}.")
        return unpack(found[0])

    def export(self, folder: StrPath, *, force: bool = False) -> list[Path]:
        """Write each table to a Parquet file in this folder, and return the files."""
        from kula_log.archive.exports import export_tables

        return export_tables(self.path, Path(folder), force=force)


@contextmanager
def temporary_archive(
    paths_or_games: StrPath | Game | Replay | Iterable[StrPath | Game | Replay],
    *,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Iterator[Archive]:
    """Yield an archive of these logs, folders or games, which is deleted afterwards."""
    one = isinstance(paths_or_games, str | os.PathLike | Game | Replay)
    given = [paths_or_games] if one else list(paths_or_games)  # type: ignore[arg-type]
    paths = [each for each in given if isinstance(each, str | os.PathLike)]
    games = [
        each.game if isinstance(each, Replay) else each
        for each in given
        if isinstance(each, Game | Replay)
    ]
    with _deleted_afterwards() as archive:
        index(archive.path, paths, games=games, jobs=jobs, progress=progress)
        yield archive


@contextmanager
def archive_or_logs(
    paths: Sequence[Path], *, jobs: int | None = None, progress: Progress | None = None
) -> Iterator[Archive]:
    """Yield the one archive that is named, or else a temporary archive of these logs."""
    if not any(map(is_archive, paths)):
        with _deleted_afterwards() as archive:
            index_with_cache(archive.path, paths, jobs=jobs, progress=progress)
            yield archive
    elif len(paths) == 1:
        yield Archive(paths[0])
    else:
        raise UsageError("Give logs or one archive, not both.")


@contextmanager
def _deleted_afterwards() -> Iterator[Archive]:
    with TemporaryDirectory(prefix="kula-", ignore_cleanup_errors=True) as folder:
        yield Archive(Path(folder, "games.duckdb"))


def _own_tables(files: "Files") -> list["OwnTable"]:
    if not files:
        return []
    from kula_log.archive.own_tables import NameTakenError, read_files, with_names

    try:
        tables = read_files(with_names(files))
    except NameTakenError as error:
        raise KulaError(f'{error} For example: with_files={{"mine": FILE}}') from None
    for table in tables:
        for remark in table.remarks:
            warnings.warn(f"{table.source}: {remark}", stacklevel=3)
    return tables


def _several(paths: StrPath | Iterable[StrPath]) -> list[StrPath]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)
