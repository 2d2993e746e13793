"""One object that joins the parts of this package, for all pages and browser tabs."""

import threading
from pathlib import Path
from typing import TYPE_CHECKING

from dashboard.background import Job
from dashboard.library.background_archive import BackgroundArchive
from dashboard.library.game_finder import Found, GameFinder
from dashboard.library.game_list import GameLink, GameList, GameSummary, first_games, list_games
from dashboard.library.uploads import Uploads
from dashboard.library.watched_files import WatchedFiles
from engine.problems import KulaError
from kula_log.formats.detection import is_archive
from kula_log.formats.files import MISSING
from kula_log.support.samples import samples_folder

if TYPE_CHECKING:
    from kula_log.archive import Archive


class Library:
    """The games of one run of the dashboard. Its methods may be called from any thread.

    Nothing is written outside `scratch`, unless both a path and an archive are named: that
    archive is then kept up to date with the path.
    """

    def __init__(self, path: Path | None, archive: Path | None, scratch: Path) -> None:
        if path is not None and not path.exists():
            raise KulaError(f"{path}: {MISSING}")
        if path is not None and archive is None and is_archive(path):
            path, archive = None, path
        if path is None and archive is not None and not archive.is_file():
            raise KulaError(f'{archive}: {MISSING} Make an archive with "kula index".')
        self.path = path and path.absolute()
        self.named_archive = archive and archive.absolute()
        self.shows_samples = path is None and archive is None
        self.uploads = Uploads(scratch.resolve() / "uploads")
        self._opened = samples_folder() if self.shows_samples else self.path
        self._browsed = None if self.path else self.named_archive  # an archive that is only read
        self._files = WatchedFiles(self._opened, self.uploads, self._browsed)
        self._archive = BackgroundArchive(
            self.named_archive or scratch / "opened.duckdb", self._logs_to_index
        )
        self._finder = GameFinder(self._files, lambda: self.archive().result())
        self._listed: tuple[int, GameList] | None = None
        self._lock = threading.Lock()
        if self._browsed:
            self.game_list()  # a file that is no archive is refused now, not on the first page

    def refresh(self, *, now: bool = False) -> int:
        """Look for changed files, and return a number that rises whenever one has changed."""
        return self._files.refresh(now=now)

    def archive(self) -> "Job[Archive]":
        """Return the archive, which is ready once it holds the logs as they are now."""
        return self._archive.as_of(self._files.version)

    def game_list(self) -> GameList:
        with self._lock:
            version = self._files.version
            if self._listed is None or self._listed[0] != version:
                archive = self.archive().result() if self._browsed else None
                self._listed = version, list_games(self._files, self._latest_first(), archive)
            return self._listed[1]

    def games_in(self, log: Path, most: int) -> list[GameSummary]:
        """Return the first games of an opened or uploaded log."""
        return first_games(self._files, log, most)

    def first(self) -> GameLink | None:
        """Return the game to show when none has been chosen."""
        games = self.game_list().games
        if self.shows_samples:
            wanted = (link for link, game in games.items() if game.origin == "simulated")
        else:
            latest = str(next(iter(self._latest_first()), ""))
            wanted = (link for link, game in games.items() if game.path == latest)
        return next(wanted, next(iter(games), None))

    def find(self, link: GameLink) -> Found:
        """Return a game as its file now has it. After an edit, its id may be a new one."""
        return self._finder.find(link, self.game_list())

    def link_from_archive(self, game_id: str) -> GameLink:
        """Return a link to the very game that a row of the archive describes."""
        try:
            return self._finder.in_archive(game_id).link
        except KulaError:  # the row is out of date, and `find` will follow the game or say why not
            return GameLink(game_id)

    def _latest_first(self) -> list[Path]:
        stamps = self._files.stamps
        if self.shows_samples:  # when the samples were installed is of no interest
            return list(stamps)
        return sorted(stamps, key=lambda log: -stamps[log].modified)

    def _logs_to_index(self) -> list[Path]:
        if self.named_archive:
            return [self.path] if self.path else []
        # The uploads' folder drops those that were removed. Each is named too, since the indexer
        # passes over a file in a folder unless its extension is a log's.
        paths = (self._opened, self.uploads.folder, *self.uploads.logs)
        return [path for path in paths if path and path.exists()]
