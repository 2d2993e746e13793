"""The archive of what was opened, filled in the background when a page first asks for it."""

import threading
from collections.abc import Callable
from concurrent.futures import wait
from pathlib import Path
from typing import TYPE_CHECKING

from dashboard.background import Job

if TYPE_CHECKING:
    from kula_log.archive import Archive


class BackgroundArchive:
    """Indexes `logs()` into the archive at `path`. With no logs, the archive is only read."""

    def __init__(self, path: Path, logs: Callable[[], list[Path]]) -> None:
        self._path, self._logs = path, logs
        self._latest: Job[Archive] | None = None
        self._version = -1
        self._lock = threading.Lock()

    def as_of(self, version: int) -> "Job[Archive]":
        """Return the job that ends when the archive holds this version of the files."""
        with self._lock:
            earlier = self._latest
            if earlier and version == self._version and not _failed(earlier):
                return earlier
            self._latest, self._version = Job(lambda job: self._index(job, earlier)), version
            return self._latest

    def _index(self, job: "Job[Archive]", earlier: "Job[Archive] | None") -> "Archive":
        from kula_log.archive import Archive

        while earlier and not wait([earlier], 0.25).done:
            job.progress = earlier.progress
        archive = Archive(self._path)
        if logs := self._logs():
            archive.index(logs, progress=job.advance)
        return archive


def _failed(job: "Job[Archive]") -> bool:
    return job.done() and job.exception() is not None
