"""Finding which files have changed since they were indexed, without reading any."""

# A Path for each of a million files is slow, and its tests raise where access is denied.
# ruff: noqa: PTH100, PTH112, PTH116, PTH119, PTH120

import os
import stat
import time
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Final

from msgspec import Struct

from kula_log.formats.files import StrPath, find_logs
from kula_log.support.files import FileStamp

_SECOND: Final = 10**9
# How long a file's times may stand still: on a disk that keeps whole seconds, and on any other.
_COARSE_TICK: Final = 2 * _SECOND
_FINE_TICK: Final = _SECOND // 50


class IndexedFile(Struct, frozen=True, gc=False):
    """What the archive remembers of a file."""

    stamp: str | None = None
    problem: str | None = None


class FileChanges:
    """The difference between the files under some paths and what the archive knows of them.

    With `only`, the archive is to hold what these paths give now, as a new one would, and no more.
    """

    def __init__(self, known: Mapping[str, IndexedFile], *, only: bool = False) -> None:
        self.known = known
        self._only = only
        self.roots: list[str] = []  # the paths given, in full
        self.missing: list[tuple[str, bool]] = []  # each as given, and whether it was indexed
        self.to_read: dict[str, int] = {}  # with their sizes
        self.gone: set[str] = set()  # their games are to be forgotten
        self.entries: dict[str, IndexedFile | None] = {}  # what to remember now, where that differs
        self._seen: set[str] = set()
        self._settled_at = 0

    def look(self, paths: Sequence[StrPath]) -> None:
        for given in paths:
            root = _in_full(given)
            # A folder that is not there may be on a disk that is not plugged in.
            if _is_absent(root) and (root not in self.known or _is_absent(os.path.dirname(root))):
                self.missing.append((os.fspath(given), bool(self._known_under([root]))))
            else:
                self.roots.append(root)
        for log in find_logs(self.roots, on_error=self._unlisted):
            self._look_at(os.fspath(log))
        if self._only:
            for file in self.known.keys() - self._seen:
                self._drop(file)
        else:
            self._look_at_unlisted()
        self._outwait_tick()

    def forget(self, paths: Sequence[StrPath]) -> None:
        for given in paths:
            # The name as typed comes first: a folder's old place may now be a link to its new one.
            files = self._spelt_under([os.path.abspath(given)])
            files = files or self._known_under([_in_full(given)])
            if not files:
                self.missing.append((os.fspath(given), False))
            for file in files:
                self._drop(file)

    def cannot_read(self, file: str, problem: str) -> None:
        """Note a failure. The file's games stay unless `only` is set, and the next run retries."""
        self.to_read.pop(file, None)
        if self._only:
            self._drop(file)
        self._remember(file, IndexedFile(None, problem))

    def lost_folders(self) -> list[str]:
        """Return the outermost folders that have gone, though the archive has their games."""
        lost = set()
        for folder in {os.path.dirname(file) for file in self.known.keys() - self.gone}:
            if _is_absent(folder):
                while (above := os.path.dirname(folder)) != folder and _is_absent(above):
                    folder = above
                lost.add(folder)
        return sorted(lost)

    def _look_at_unlisted(self) -> None:
        """Settle the known files that the listing did not give under their known names."""
        unlisted = [file for file in self._known_under(self.roots) if file not in self._seen]
        listed = set(map(_place_of, self._seen)) - {None} if unlisted else set()
        for file in unlisted:
            if _place_of(file) in listed:  # it has just been found under another name
                self._drop(file)
            else:  # only the system's word that a file is gone counts
                self._look_at(file)

    def _look_at(self, file: str) -> None:
        if file in self._seen:
            return
        self._seen.add(file)
        try:
            status = os.stat(file)
            if stat.S_ISDIR(status.st_mode):
                self._drop(file)
            elif not stat.S_ISREG(status.st_mode):
                self.cannot_read(file, "This is a pipe or a device, not a file.")
            else:
                self._compare(file, status)
        except OSError as error:
            if _is_absent(file):
                self._drop(file)
            else:
                self.cannot_read(file, f"{error.strerror}.")

    def _compare(self, file: str, status: os.stat_result) -> None:
        stamp = str(FileStamp.of(status))
        if self.known.get(file) == IndexedFile(stamp):
            return
        os.close(os.open(file, os.O_RDONLY))  # a file that stays unreadable is no change
        self.to_read[file] = status.st_size
        self._remember(file, IndexedFile(stamp))
        touched = max(status.st_mtime_ns, status.st_ctime_ns)
        tick = _FINE_TICK if touched % _SECOND else _COARSE_TICK
        self._settled_at = max(self._settled_at, min(touched, time.time_ns()) + tick)

    def _outwait_tick(self) -> None:
        """Wait for the file system's clock to tick, since an edit in one tick keeps its stamp."""
        time.sleep(max(0, self._settled_at - time.time_ns()) / _SECOND)

    def _unlisted(self, error: OSError) -> None:
        self._seen.add(error.filename)
        self.cannot_read(error.filename, f"This folder cannot be listed: {error.strerror}.")

    def _drop(self, file: str) -> None:
        if file in self.known:
            self.gone.add(file)
            self._remember(file, None)

    def _remember(self, file: str, entry: IndexedFile | None) -> None:
        if entry == self.known.get(file):
            self.entries.pop(file, None)
        else:
            self.entries[file] = entry

    def _known_under(self, roots: Sequence[str]) -> list[str]:
        """Return the known files under these paths, by whatever name they were indexed.

        A folder has other names through links, and in another letter case on macOS and Windows.
        """
        folders = {_identity(root) for root in roots if os.path.isdir(root)} - {None}
        files = [root for root in roots if not os.path.isdir(root)]
        names = {os.path.basename(file).casefold() for file in files}
        places = set(map(_place_of, files)) - {None}

        @cache
        def is_inside(folder: str) -> bool:
            real = Path(os.path.realpath(folder))
            return any(_identity(each) in folders for each in (real, *real.parents))

        spelt = set(self._spelt_under(roots))
        return [
            file
            for file in self.known
            if file in spelt
            or is_inside(os.path.dirname(file))
            or (os.path.basename(file).casefold() in names and _place_of(file) in places)
        ]

    def _spelt_under(self, roots: Sequence[str]) -> list[str]:
        files, folders = set(roots), tuple(root.rstrip(os.sep) + os.sep for root in roots)
        return [file for file in self.known if file in files or file.startswith(folders)]


def as_text(file: str) -> str:
    """Return a path with any bytes that are not UTF-8 spelt out."""
    return os.fsencode(file).decode(errors="backslashreplace")


def _in_full(given: StrPath) -> str:
    """Resolve links to folders. A link to a file keeps its name, as it does in a listing."""
    path = Path(given)
    if os.path.isdir(path):
        return os.path.realpath(path)
    return os.fspath(Path(os.path.realpath(path.parent), path.name))


def _identity(path: StrPath) -> tuple[int, int] | None:
    """Return what is the same for every name of a file or folder, if the disk has such a thing."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if status.st_ino else None


def _place_of(file: str) -> tuple[object, ...] | None:
    """Identify a file's entry in its folder. A link to the file is another entry."""
    folder, name = os.path.split(file)
    identities = _identity(folder), _identity(file)
    return None if None in identities else (*identities, name.casefold())


def _is_absent(path: str) -> bool:
    try:
        os.lstat(path)
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False
