"""The games that `kula sql` and `kula ask` look at: an archive, or logs read on the spot."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from engine.problems import UsageError
from kula_log.cli.options import DEFAULT_ARCHIVE
from kula_log.cli.terminal import progress
from kula_log.formats.detection import is_archive

if TYPE_CHECKING:
    from kula_log.archive import Archive


def archive_or_logs(archive: Path | None, paths: Sequence[Path]) -> Path | Sequence[Path]:
    """Return the archive that is meant, which may be the only path, or else the logs."""
    if not paths:
        return archive or DEFAULT_ARCHIVE
    named = [path for path in paths if is_archive(path)]
    if archive or (named and len(paths) > 1):
        raise UsageError("Give logs or one archive, not both.")
    return named[0] if named else paths


@contextmanager
def opened(games: Path | Sequence[Path]) -> Iterator["Archive"]:
    """Yield what `archive_or_logs` chose, as an archive."""
    from kula_log.archive import Archive, temporary_archive

    if isinstance(games, Path):
        yield Archive(games)
        return
    with ExitStack() as stack:
        with progress("Reading") as advance:
            source = stack.enter_context(temporary_archive(games, progress=advance))
        yield source
