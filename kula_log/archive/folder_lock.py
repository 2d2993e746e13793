"""Keeping our own readers out of an archive for the moment that it is changed in place.

DuckDB's lock is not enough: it refuses a reader instead of letting it wait, and all the threads of
a process lose it when one of them closes the file. This lock is on the folder, since on macOS a
second one on the file would clash with DuckDB's.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path


@contextmanager
def folder_lock(archive: Path, *, alone: bool) -> Iterator[bool]:
    """Yield whether the lock is held. A reader waits for it, and one who wants it `alone` not."""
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
