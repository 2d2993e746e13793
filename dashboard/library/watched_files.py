"""Noticing when the opened logs change, and naming them in links."""

import threading
import time
from pathlib import Path
from typing import Final

from dashboard.library.uploads import Uploads
from kula_log.formats.files import find_logs
from kula_log.formats.people_files import places
from kula_log.support.file_stamp import FileStamp, file_stamp

UPLOADED: Final = "uploaded:"  # begins the name of an upload
_REST: Final = 30  # times as long as a look took, before the next one


class WatchedFiles:
    """The logs under `opened` and among the uploads, and an archive that others may index."""

    def __init__(self, opened: Path | None, uploads: Uploads, archive: Path | None) -> None:
        self.version = 0  # rises whenever a file changes
        self.stamps: dict[Path, FileStamp] = {}  # of the logs
        self.archive_stamp = file_stamp(archive) if archive else None
        self._alias_stamps: list[FileStamp | None] = []
        self._uploads, self._archive = uploads, archive
        # Paths are spelt as the indexer spells them, so that the archive's can be looked up here.
        self._roots: list[Path] = []
        self._folder = Path()
        if opened and opened.is_dir():
            self._folder = opened.resolve()
            self._roots = [self._folder]
        elif opened:
            self._folder = opened.parent.resolve()
            self._roots = [self._folder / opened.name]
        self._next_look = 0.0
        self._lock = threading.Lock()

    def refresh(self, *, now: bool = False) -> int:
        """Look for changes, and return `version`. A large folder is looked at less often."""
        with self._lock:
            started = time.monotonic()
            if now or started >= self._next_look:
                logs = find_logs([*self._roots, *self._uploads.logs])
                stamps = {log: stamp for log in logs if (stamp := file_stamp(log))}
                archive_stamp = file_stamp(self._archive) if self._archive else None
                seen = stamps, archive_stamp, list(map(file_stamp, places(stamps)))
                if seen != (self.stamps, self.archive_stamp, self._alias_stamps):
                    self.stamps, self.archive_stamp, self._alias_stamps = seen
                    self.version += 1
                self._next_look = started + _REST * (time.monotonic() - started)
            return self.version

    def is_upload(self, log: Path) -> bool:
        return log in self._uploads.logs

    def name_of(self, log: Path) -> str | None:
        """Return a watched log's name for a link. It is the same after a restart."""
        if log not in self.stamps:
            return None
        if log.is_relative_to(self._uploads.folder):
            return UPLOADED + log.relative_to(self._uploads.folder).as_posix()
        return log.relative_to(self._folder).as_posix()

    def named(self, name: str) -> Path | None:
        """Return the watched log with this name. A link can reach no other file."""
        folder = self._uploads.folder if name.startswith(UPLOADED) else self._folder
        log = folder / name.removeprefix(UPLOADED)
        return log if log in self.stamps else None
