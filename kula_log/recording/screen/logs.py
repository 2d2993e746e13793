"""Which logs a screen can reach: one for `kula table`, and a folder's for the dashboard."""

import threading
from abc import ABC, abstractmethod
from datetime import date
from itertools import islice
from pathlib import Path
from typing import Final

from engine.game import Game
from kula_log.recording import log_folder
from kula_log.recording.screen.shared_log import SharedLog
from kula_log.recording.screen.view import Json

_MOST_OFFERED: Final = 20


class Logs(ABC):
    """`name` is the address's `log` parameter, or "" without one."""

    @abstractmethod
    def open(self, name: str) -> SharedLog: ...

    def choices(self, name: str) -> Json | None:
        """Return the logs to choose from, if one has yet to be chosen."""
        return None

    def study_address(self, path: Path, game: Game) -> str | None:
        """Return the address of a better post-mortem than the screen's own, if there is one."""
        return None


class OneLog(Logs):
    def __init__(self, path: Path) -> None:
        self._log = SharedLog(path)

    def open(self, name: str) -> SharedLog:
        return self._log


class LogsInFolder(Logs):
    """With `deep`, the logs in its subfolders are offered too."""

    def __init__(self, folder: Path, *, deep: bool) -> None:
        self._folder, self._deep = folder, deep
        self._opened: dict[Path, SharedLog] = {}
        self._lock = threading.Lock()

    def open(self, name: str) -> SharedLog:
        path = log_folder.log_in(self._folder, name)
        if not path.is_file():
            path = log_folder.new_log_in(self._folder, name)
        with self._lock:
            return self._opened.setdefault(path.resolve(), SharedLog(path))

    def choices(self, name: str) -> Json | None:
        if name:
            return None
        games = islice(log_folder.latest_games(self._folder, deep=self._deep), _MOST_OFFERED)
        return {
            "folder": str(self._folder),
            "freeName": log_folder.free_name(self._folder, date.today()),
            "logs": [
                {"name": path.relative_to(self._folder).as_posix(), "about": log_folder.about(game)}
                for path, game in games
            ],
        }
