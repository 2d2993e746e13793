"""Opening an archive to read it, so that no query can change it or reach anything else."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Final

import duckdb
from duckdb import DuckDBPyConnection

from engine.problems import KulaError
from kula_log.archive.schema import APPLICATION, VERSION
from kula_log.archive.sql_literals import literal
from kula_log.formats.detection import is_database
from kula_log.formats.files import MISSING
from kula_log.support.files import cause_of

# DuckDB overshoots its limit, and the result needs room too. At its default of 80%, the system
# may kill the process before the query is refused.
QUERY_MEMORY: Final = "50%"
_IN_USE: Final = ("set lock", "already open in", "handle conflict", "used by another process")


@contextmanager
def connect(**config: str | int) -> Iterator[DuckDBPyConnection]:
    """Yield an empty database that fetches no extension and sees no Python variable."""
    off = (
        *("autoinstall_known_extensions", "autoload_known_extensions"),
        *("python_enable_replacements", "allow_persistent_secrets"),
    )
    with duckdb.connect(":memory:", config={**dict.fromkeys(off, False), **config}) as db:
        db.execute("SET enable_progress_bar = false")
        try:
            yield db
        except RuntimeError as error:
            if str(error) != "Query interrupted":  # which is how DuckDB reports a signal
                raise
            db.interrupt()
            if isinstance(error.__cause__, SystemExit):
                raise error.__cause__ from None
            raise KeyboardInterrupt from None


def attach(db: DuckDBPyConnection, path: Path, name: str, options: str) -> None:
    full = os.fspath(path.resolve())
    try:
        full.encode()
    except UnicodeError:
        raise _refusal(f"{full}: DuckDB needs a path in UTF-8.") from None
    db.execute(f"ATTACH {literal(full)} AS {name} (TYPE duckdb, {options})")


@contextmanager
def reading(
    path: Path, *, seconds: float | None = None, sealed: bool = True
) -> Iterator[DuckDBPyConnection]:
    """Yield a read-only connection. Unless `sealed` is off, it can touch no other file."""
    _check_magic(path)
    # Attached to a new database each time: a plain `connect` would keep showing a replaced file.
    with folder_lock(path, alone=False), connect(temp_directory="") as db:
        try:
            attach(db, path, "archive", "READ_ONLY")
            db.execute("USE archive")
            _check_version(db, path)
            db.execute(f"SET memory_limit = {literal(QUERY_MEMORY)}")
            if seconds is not None:
                db.execute(f"SET max_execution_time = {max(1, round(seconds * 1000))}")
            if sealed:
                db.execute(
                    "SET enable_external_access = false;"
                    "SET disabled_filesystems = 'LocalFileSystem';"
                    "SET lock_configuration = true"
                )
            yield db
        except duckdb.Error as error:
            raise _unusable(path, error) from None


def _check_magic(path: Path) -> None:
    try:
        if path.is_file() and is_database(path):
            return
        path.stat()
    except (FileNotFoundError, NotADirectoryError):
        advice = 'Make one with "kula index FOLDER", or name another with --archive.'
        missing = KulaError(f"{path}: {MISSING} An archive is needed.")
        raise missing.with_flag_advice(advice) from None
    except OSError as error:
        raise KulaError(f"{path}: cannot be read: {cause_of(error)}.") from None
    raise _foreign(path)


def _check_version(db: DuckDBPyConnection, path: Path) -> None:
    try:
        about = db.execute("SELECT application, schema_version FROM bookkeeping.about").fetchone()
    except (duckdb.CatalogException, duckdb.BinderException):
        about = None
    if about is None or about[0] != APPLICATION:
        raise _foreign(path)
    if about[1] > VERSION:
        raise _refusal(
            f"{path} was made by a newer kula-log (schema version {about[1]}; this release"
            f" reads up to {VERSION}). Upgrade kula-log to read it."
        )


def _foreign(path: Path) -> KulaError:
    return _refusal(f"{path} is not a kula-log archive, and is left alone.")


def _refusal(message: str) -> KulaError:
    return KulaError(message).with_flag_advice("Use another --archive.")


def _unusable(path: Path, error: duckdb.Error) -> KulaError:
    if any(sign in str(error) for sign in _IN_USE):
        return KulaError(
            f"Another program has {path} open for writing. Close it, or have it open the archive"
            " read-only (duckdb -readonly)."
        )
    return KulaError(
        f"{path} cannot be read: {str(error).splitlines()[0].rstrip('.')}."
        " If it is damaged, move it aside and index the logs again."
    )


@contextmanager
def folder_lock(archive: Path, *, alone: bool) -> Iterator[bool]:
    """Yield whether the lock is held. A reader waits for it, and one who wants it `alone` not.

    DuckDB's lock is not enough: it refuses a reader instead of letting it wait, and all the threads
    of a process lose it when one of them closes the file. This lock is on the folder, since on
    macOS a second one on the file would clash with DuckDB's.
    """
    with ExitStack() as opened:
        held = False
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):  # it is taken, or this disk has no locks
                folder = os.open(Path(os.path.realpath(archive)).parent, os.O_RDONLY)
                opened.callback(os.close, folder)
                fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB if alone else fcntl.LOCK_SH)
                held = True
        yield held
