"""Changing an archive whole or not at all.

DuckDB lets a file have one writer or many readers. So an indexer changes a copy, the draft, and
renames it over the archive at the end. Readers never wait, and a crash spoils only the draft.

Copying a large archive takes seconds, so a small change to one is made in place if nobody is
reading. DuckDB puts new rows in free blocks, and only its last write makes them count.
"""

import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

import duckdb
from duckdb import DuckDBPyConnection
from filelock import FileLock, Timeout

from engine.problems import KulaError
from kula_log.archive import schema
from kula_log.archive.connections import attach, connect, folder_lock
from kula_log.support.files import share_owner, take_after

# The oldest storage, so that every DuckDB 1.x opens it. With no recovery log, a change that is
# not checkpointed is no change.
_OPTIONS: Final = "STORAGE_VERSION 'v1.0.0', RECOVERY_MODE no_wal_writes"
_SETTINGS: Final[dict[str, str | int]] = {
    "memory_limit": "500MB",  # past this, DuckDB spills into the scratch folder
    "write_buffer_row_group_count": 1,
    "disabled_compression_methods": "fsst",  # slow to try, and a dictionary does as well
}
_WASTEFUL: Final = (  # one deletion for every two copies kept
    "SELECT 2 * waste > (SELECT count(*) FROM bookkeeping.copies) FROM bookkeeping.about"
)
SLOW_TO_COPY = 250_000_000  # bytes
# Windows cannot replace a file that is open. This is how many seconds a query gets to finish.
PATIENCE: Final = 15 if os.name == "nt" else 0


@contextmanager
def only_indexer(archive: Path, waiting: Callable[[], None] | None) -> Iterator[None]:
    """Hold the archive's lock, which the system releases if this process dies."""
    with _explained(archive):
        archive.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(f"{archive}.lock")
        try:
            lock.acquire(timeout=0)
        except Timeout:
            if waiting:
                waiting()
            lock.acquire()
        share_owner(Path(lock.lock_file), archive)
    try:
        shutil.rmtree(_scratch(archive), ignore_errors=True)  # left by an indexer that was killed
        yield
    finally:
        lock.release()


@contextmanager
def changing(
    archive: Path, threads: int, waiting: Callable[[], None] | None, is_small: Callable[[], bool]
) -> Iterator[DuckDBPyConnection]:
    """Yield a connection whose changes all reach the archive if the block succeeds, or none do."""
    if archive.exists() and archive.stat().st_size >= SLOW_TO_COPY and is_small():
        with _explained(archive), _in_place(archive, threads) as db:
            if db:
                yield db
                db.execute("CHECKPOINT archive")
                return
    with _drafting(archive, threads, waiting) as db:
        yield db


@contextmanager
def _in_place(archive: Path, threads: int) -> Iterator[DuckDBPyConnection | None]:
    """Yield the archive itself, or None if it is in use or is due to be copied anyway."""
    with folder_lock(archive, alone=True) as alone, connect(threads=threads, **_SETTINGS) as db:
        is_open = False
        if alone and not _recovery_log(archive).exists() and "?" not in os.fspath(archive):
            db.execute("PRAGMA disable_checkpoint_on_shutdown; SET checkpoint_threshold = '1TB'")
            db.execute("SET temp_directory = ?", [os.fspath(_scratch(archive))])
            with suppress(duckdb.Error):  # another client has it open, or it is read-only
                attach(db, archive, "archive", _OPTIONS)
                db.execute("USE archive")
                is_open = db.execute(_WASTEFUL).fetchone() == (False,)
        yield db if is_open else None


@contextmanager
def _drafting(
    archive: Path, threads: int, waiting: Callable[[], None] | None
) -> Iterator[DuckDBPyConnection]:
    """Yield a connection to a draft, which becomes the archive if the block succeeds."""
    scratch, exists = _scratch(archive), archive.exists()
    try:
        with _explained(archive), _workplace(scratch) as folder:
            draft = folder / "draft.duckdb"
            if exists:
                shutil.copyfile(archive, draft)
                if _recovery_log(archive).exists():  # another client's unfinished business
                    shutil.copyfile(_recovery_log(archive), _recovery_log(draft))
            with connect(threads=threads, **_SETTINGS) as db:
                attach(db, draft, "archive", _OPTIONS)
                db.execute("SET temp_directory = ?", [os.fspath(folder / "spill")])
                db.execute("USE archive")
                if not exists:
                    db.begin()
                    schema.create(db)
                    db.commit()
                yield db
                db.execute("CHECKPOINT archive")
                draft = _compacted(db, draft)
            finished = Path(shutil.move(draft, scratch / "finished.duckdb"))
            _publish(finished, archive, waiting)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


@contextmanager
def _workplace(scratch: Path) -> Iterator[Path]:
    """Make the scratch folder, and yield it unless DuckDB cannot write a database there."""
    scratch.mkdir()
    if "?" not in os.fspath(scratch):  # DuckDB takes what follows for the query of a URL
        yield scratch
        return
    with TemporaryDirectory(prefix="kula-") as elsewhere:
        yield Path(elsewhere)


def _compacted(db: DuckDBPyConnection, draft: Path) -> Path:
    """Return the draft, or a fresh copy if it is wasteful, since DuckDB never shrinks a file."""
    if db.execute(_WASTEFUL).fetchone() != (True,):
        return draft
    schema.drop_unused_labels(db)
    compact = draft.with_name("compact.duckdb")
    attach(db, compact, "compact", _OPTIONS)
    db.execute("COPY FROM DATABASE archive TO compact")
    db.execute("UPDATE compact.bookkeeping.about SET waste = 0; CHECKPOINT compact")
    return compact


def _publish(draft: Path, archive: Path, waiting: Callable[[], None] | None) -> None:
    with draft.open("rb+") as written:
        os.fsync(written.fileno())
    take_after(draft, archive)
    _recovery_log(archive).unlink(missing_ok=True)  # it would not fit the new file
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            draft.replace(archive)
            return
        except PermissionError:
            if time.monotonic() >= deadline:
                raise KulaError(
                    f"{archive} cannot be replaced, and is as it was. Another program may have it"
                    " open: close it there, and index again."
                ) from None
            if waiting:
                waiting()
                waiting = None  # once is enough
            time.sleep(0.05)


@contextmanager
def _explained(archive: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, duckdb.OperationalError, duckdb.FatalException) as error:
        cause = getattr(error, "strerror", None) or str(error).splitlines()[0].rstrip(".")
        raise KulaError(
            f"{archive} cannot be written, and is as it was: {cause}."
            " Indexing needs a folder that it may write in, with room for a second copy."
        ) from None


def _scratch(archive: Path) -> Path:
    return archive.with_name(f".{archive.name}.draft")


def _recovery_log(database: Path) -> Path:
    return database.with_name(f"{database.name}.wal")
