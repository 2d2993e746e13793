"""Changing a log durably, one writer at a time.

The lock is the system's own, on the open file, and is held only for one change. So every name
for the file shares it, and it cannot outlive a killed process or a closed browser. A log's end is
changed in place, which keeps its links and permissions, and lets an undo work on a full disk.
"""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import FileIO
from pathlib import Path
from typing import Final

from filelock import lock_descriptor, unlock_descriptor

from engine.problems import KulaError
from kula_log.support.files import FileStamp, atomic_write, cause_of, take_after

PATIENCE: Final = 10.0  # seconds; another recorder needs the lock for one write
_COMPARED: Final = 64 << 10  # bytes; all of a game as a table plays it
# A lock on Windows keeps readers out of the bytes that it covers, so it covers one past any log.
_LOCKED_BYTE: Final = (1 << 31) - 2
_REPLACES_OPEN_FILES: Final = sys.platform != "win32"


@contextmanager
def locked(path: Path, *, create: bool = False) -> Iterator[FileIO]:
    """Yield the file, open and locked. A failure of the system is raised as `KulaError`."""
    try:
        if path.exists() and not path.is_file():
            raise KulaError(f"{path} is not an ordinary file. Name a log, such as friday.kula.")
        if create:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
            _sync_folder(path.resolve().parent)
        with _acquire(path) as stream:
            try:
                yield stream
            finally:
                if not stream.closed:
                    _unlock(stream)
    except OSError as error:
        cause = cause_of(error)
        raise KulaError(f"{path}: cannot be recorded into: {cause}. Nothing was changed.") from None


def stamp(stream: FileIO) -> FileStamp:
    """Return what the system says of the file, which changes when the file does."""
    return FileStamp.of(os.fstat(stream.fileno()))


def holds(stream: FileIO, data: bytearray, *, same_stamp: bool) -> bool:
    """Whether the file is these bytes.

    With the same stamp, only its end is read, so that a long log costs no more than a short one.
    The stamp alone would not do: another recorder can change the end within a tick of the clock.
    """
    start = max(len(data) - _COMPARED, 0) if same_stamp else 0
    stream.seek(start)
    return stream.readall() == data[start:]


def replace_end(stream: FileIO, offset: int, old: bytes, new: bytes, newline: bytes) -> None:
    """Put `new` for `old`, which runs from `offset` to the end. If that fails, `old` stays."""
    # A kill between the write and the cut must leave blank lines, not the rest of an old one.
    padding = newline * -((len(new) - len(old)) // len(newline)) if new else b""
    try:
        _write(stream, offset, new + padding)
        stream.truncate(offset + len(new))
        _sync(stream.fileno())
    except BaseException:
        stream.truncate(offset + len(old))
        _write(stream, offset, old)
        with suppress(OSError):
            _sync(stream.fileno())
        raise


def replace_whole(stream: FileIO, path: Path, data: bytes) -> None:
    """Put a new file in a locked one's place, so that a kill leaves the old or the new.

    The stream is of no more use afterwards.
    """
    real = path.resolve()
    with atomic_write(real) as scratch:
        with FileIO(scratch, "w") as new:
            take_after(scratch, real)  # before it holds anything
            _write(new, 0, data)
            _sync(new.fileno())
        if not _REPLACES_OPEN_FILES:  # then the lock has to go first, at the last moment
            _unlock(stream)
            stream.close()
    _sync_folder(real.parent)


def keep_aside(path: Path, text: bytes) -> None:
    """Add text to the end of a file of scraps, durably."""
    with path.open("ab") as scraps:
        scraps.write(text)
        scraps.flush()
        _sync(scraps.fileno())
    _sync_folder(path.parent)


def _acquire(path: Path) -> FileIO:
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        # Opened afresh each time, since an editor saves by putting a new file in its place.
        stream = FileIO(path, "r+")
        try:
            if _try_lock(stream) and os.path.samestat(os.fstat(stream.fileno()), path.stat()):
                return stream
        except BaseException:
            stream.close()
            raise
        stream.close()
        time.sleep(0.005)
    raise KulaError(f"{path} is locked by another program, and nothing was changed. Try again.")


def _try_lock(stream: FileIO) -> bool:
    if sys.platform == "win32":
        import msvcrt

        stream.seek(_LOCKED_BYTE)
        try:
            msvcrt.locking(stream.fileno(), msvcrt.LK_NBLCK, 1)
        except PermissionError:
            return False
        stream.seek(0)
        return True
    return lock_descriptor(stream.fileno(), blocking=False)


def _unlock(stream: FileIO) -> None:
    if sys.platform == "win32":
        import msvcrt

        stream.seek(_LOCKED_BYTE)
        msvcrt.locking(stream.fileno(), msvcrt.LK_UNLCK, 1)
    else:
        unlock_descriptor(stream.fileno())


def _write(stream: FileIO, offset: int, data: bytes) -> None:
    stream.seek(offset)
    while data:  # a disk that is filling up takes a part
        data = data[stream.write(data) :]


def _sync(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":  # there, fsync stops at the drive's cache
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


def _sync_folder(folder: Path) -> None:
    """Make a new file's name durable, where the system can: Windows opens no folders."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
