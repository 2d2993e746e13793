"""Logs that were uploaded or pasted. They are kept in a scratch folder while the dashboard runs."""

import re
from hashlib import blake2b
from pathlib import Path

from kula_log.support.atomic_write import atomic_write


class Uploads:
    """Each upload has a folder of its own, so none replaces another of the same name."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir()
        self.folder = folder
        self.logs: tuple[Path, ...] = ()  # the latest first
        self._pastes: dict[str, int] = {}

    def add(self, name: str, data: bytes) -> Path:
        """Save a file. No extension is added, so that its content can tell its format."""
        plain = re.sub(r"[^\w .()-]", "_", re.split(r"[/\\]", name)[-1])[-50:].strip(". ")
        log = self.folder / blake2b(data, digest_size=6).hexdigest() / (plain or "log")
        if log not in self.logs:
            with atomic_write(log) as scratch:
                scratch.write_bytes(data)
        self.logs = (log, *(other for other in self.logs if other != log))
        return log

    def paste(self, text: str) -> Path:
        number = self._pastes.setdefault(text, len(self._pastes) + 1)
        return self.add(f"paste {number}", text.encode(errors="replace"))

    def remove(self, log: Path) -> None:
        if log in self.logs:
            self.logs = tuple(other for other in self.logs if other != log)
            log.unlink()
