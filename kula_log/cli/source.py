"""The games that `kula sql` and `kula ask` look at: an archive, or logs read on the spot."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from engine.problems import UsageError
from kula_log.archive import Archive, archive_or_logs
from kula_log.cli.options import DEFAULT_ARCHIVE
from kula_log.cli.terminal import progress


@contextmanager
def opened(archive: Path | None, paths: Sequence[Path]) -> Iterator[Archive]:
    """Yield the games under `paths`, or with no paths the archive named or the usual one."""
    if archive and paths:
        raise UsageError("Give logs or --archive, not both.")
    if not paths:
        yield Archive(archive or DEFAULT_ARCHIVE)
        return
    with ExitStack() as stack:
        with progress("Reading") as advance:
            games = stack.enter_context(archive_or_logs(paths, progress=advance))
        yield games
