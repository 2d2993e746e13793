"""What the user opened and uploaded. The archive lists the games, and its indexer sees changes."""

import re
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from hashlib import blake2b
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Final

from dashboard.background import Job
from dashboard.game_links import Found, GameLink, LinkedFiles
from engine.game import Game
from engine.problems import KulaError
from engine.words import quote
from kula_log.formats.detection import is_archive
from kula_log.formats.files import MISSING, find_logs, read_games
from kula_log.support.files import FileStamp, atomic_write, file_stamp, samples_folder

# The archive is imported where it is used, since the first page need not wait for DuckDB.
if TYPE_CHECKING:
    from kula_log.archive import Archive
    from kula_log.archive.catalogue import Order, Overview

LIST_SIZE: Final = 100
_MOST_CHECKED: Final = 1000  # games of one upload
_REST: Final = 20  # times the work of a look that changed nothing, before the next look
_SHORTEST_REST, _LONGEST_REST = 0.5, 60  # seconds
_WHY_IDS_CHANGE: Final = (
    'Editing a log that has no "id" line changes its id. Give it one, and links will last.'
)


class Uploads:
    """Uploaded and pasted logs. Each has a folder of its own, so none replaces another.

    They never change, and a named archive never has them, so each is read once as it arrives.
    """

    def __init__(self, folder: Path, changed: Callable[[], object]) -> None:
        folder.mkdir()
        self.folder, self._changed = folder, changed
        self.logs: dict[Path, Overview] = {}  # the latest first; replaced whole, for other threads
        self._pastes: dict[str, int] = {}

    def add(self, name: str, data: bytes) -> Path:
        """Save a file. No extension is added, so that its content can tell its format."""
        from kula_log.archive.catalogue import Overview

        plain = re.sub(r"[^\w .()-]", "_", re.split(r"[/\\]", name)[-1])[-50:].strip(". ")
        log = self.folder / blake2b(data, digest_size=6).hexdigest() / (plain or "log")
        with atomic_write(log) as scratch:
            scratch.write_bytes(data)
        self.logs = {log: Overview.of(read_games(log), _MOST_CHECKED)} | self.logs
        self._changed()
        return log

    def paste(self, text: str) -> Path:
        number = self._pastes.setdefault(text, len(self._pastes) + 1)
        return self.add(f"paste {number}", text.encode(errors="replace"))

    def remove(self, log: Path) -> None:
        self.logs = {other: games for other, games in self.logs.items() if other != log}
        log.unlink(missing_ok=True)
        self._changed()


class Library:
    """The games of one run of the dashboard. Its methods may be called from any thread.

    A named archive is kept up to date with `path`, and without one it is only read.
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
        root = samples_folder() if self.shows_samples else path
        if root:  # spelt as the indexer spells it, so that the archive's paths lie under it
            root = root.resolve() if root.is_dir() else root.parent.resolve() / root.name
        self.root = root
        self.uploads = Uploads(scratch.resolve() / "uploads", lambda: self.archive(now=True))
        self._files = LinkedFiles(self.root, self.uploads.folder)
        self.link_to = self._files.link_to
        self._archive_file = self.named_archive or scratch / "opened.duckdb"

        self.stamp: FileStamp | None = None  # of the archive, when the next three were read from it
        self._listed: dict[GameLink, Game] = {}
        self.has_more = False
        self.shared_ids: dict[str, list[str]] = {}
        self.fault = ""  # why the latest look failed
        self._look: Job[Archive] | None = None
        self._next_look = 0.0
        self._lock = threading.Lock()
        if self.root is None:
            self.archive().result()  # a file that is no archive is refused now, not on a page

    def version(self) -> Hashable:
        """Return something that changes whenever a page should run again."""
        return self.stamp, self.fault, tuple(self.uploads.logs)

    def archive(self, *, now: bool = False) -> "Job[Archive]":
        """Look for changes if that is due. The look ends when the archive holds what it found."""
        with self._lock:
            earlier = self._look
            if earlier and not now and (not earlier.done() or time.monotonic() < self._next_look):
                return earlier
            self._look = Job(lambda job: self._update(job, earlier))
            return self._look

    def games(self) -> dict[GameLink, Game]:
        """Return the games to choose from. Until the first look ends, those are only uploads."""
        return dict(islice(self._uploaded(), LIST_SIZE)) | self._listed

    def first(self) -> GameLink | None:
        """Return the game to show when none has been chosen."""
        games = self._latest_games()
        if self.shows_samples:
            games = (game for game in games if game.header.origin == "simulated")
        return next(chain(map(self.link_to, games), self.games()), None)

    def id_is_enough(self, link: GameLink) -> bool:
        """Whether the id leads to this game, and still will after an edit and a restart."""
        game = self._listed.get(link)
        return bool(game and game.header.id) and link.game_id not in self.shared_ids

    def find(self, link: GameLink, wait: "Callable[[], Archive] | None" = None) -> Found:
        """Return a game as its file now has it, perhaps with a new id, or say why there is none.

        Only if the link does not lead straight to the game is `wait` asked for the archive.
        """
        if link.file is None and self.stamp is None:
            latest = set(map(self.link_to, self._latest_games()))
            if len(same_id := [each for each in latest if each.game_id == link.game_id]) == 1:
                link = same_id[0]
        listed = (dict(self._uploaded()) if link.is_upload else self._listed).get(link)
        if found := self._files.read(link, listed.source.line if listed else None):
            return found
        if link.is_upload and not self._files.log_of(link):
            raise KulaError(
                "This link is to an uploaded or pasted log that is no longer here. Those last"
                " only until the dashboard stops. Upload or paste it again, and the link will work."
            )
        look = self.archive(now=link in self._files.seen)  # its log has changed, or has gone
        if found := self._through_archive(link, wait() if wait else look.result()):
            return found
        if (log := self._files.log_of(link)) is None:
            raise KulaError(
                f"No game here has the id {quote(link.game_id)}. Its log may have been moved, or"
                f" uploaded before the dashboard last stopped, or edited. {_WHY_IDS_CHANGE}"
            )
        first, *others = map(self.link_to, islice(read_games(log), 2))
        if not others and link not in self._files.seen and (found := self._files.read(first)):
            return found._replace(guessed=True)
        raise KulaError(
            f"{link.file} has changed, and no game in it has the id {quote(link.game_id)} now."
            f" {_WHY_IDS_CHANGE}"
        )

    def link_from_archive(self, game_id: str) -> GameLink:
        """Return a link to the very game that a row of the archive describes."""
        from kula_log.archive import Archive

        with suppress(KulaError):  # the row is out of date, and `find` will say why
            return self.link_to(Archive(self._archive_file).game(game_id))
        return GameLink(game_id)

    def _through_archive(self, link: GameLink, archive: "Archive") -> Found | None:
        """Read the game where the archive has it, or where it was last seen, or as it is stored."""
        from kula_log.archive.catalogue import copies_of

        def distance(game: Game) -> tuple[bool, bool, bool]:
            its = self.link_to(game)
            return its.file is None, its != link, its.is_upload

        stamp = file_stamp(archive.path)
        copies = sorted(copies_of(archive, link.game_id), key=distance)
        places = [(self.link_to(game), game.source.line) for game in copies]
        places += [(seen, None) for seen in list(self._files.seen) if seen.game_id == link.game_id]
        for place, line in places:
            if found := self._files.read(place, line):
                return found
        return self._files.keep(copies[0], archive.path, stamp) if copies else None

    def _uploaded(self) -> Iterator[tuple[GameLink, Game]]:
        return ((self.link_to(g), g) for games in self.uploads.logs.values() for g in games.first)

    def _latest_games(self) -> Iterator[Game]:
        """Yield the first game of each of the latest logs, without waiting for the archive."""
        logs = find_logs([self.root] if self.root else [])
        changed = {log: stamp.modified for log in logs if (stamp := file_stamp(log))}
        latest = list(changed)
        if not self.shows_samples:  # when those were installed is of no interest
            latest.sort(key=changed.__getitem__, reverse=True)
        for log in filter(Path.is_file, latest[:LIST_SIZE]):  # reading a pipe would never end
            with suppress(KulaError):
                yield next(read_games(log))

    def _update(self, job: "Job[Archive]", earlier: "Job[Archive] | None") -> "Archive":
        from kula_log.archive import Archive

        while earlier and not earlier.ends_within(0.25):
            job.progress = earlier.progress
        archive, before, started = Archive(self._archive_file), self.stamp, time.thread_time()
        try:
            if self.root:
                self._index(self.root, job)
            if (stamp := file_stamp(archive.path)) is None or stamp != before:
                self._list(archive)
            self.stamp, self.fault = stamp, ""
            return archive
        except KulaError as error:
            self.fault = str(error)
            raise
        finally:
            work = time.thread_time() - started if self.stamp == before else 0
            self._next_look = time.monotonic() + min(_SHORTEST_REST + _REST * work, _LONGEST_REST)

    def _index(self, root: Path, job: "Job[Archive]") -> None:
        from kula_log.archive import MissingPathError
        from kula_log.archive.folder_cache import index_with_cache
        from kula_log.archive.indexing import index, is_current

        ours = self.named_archive is None  # a named archive keeps its other games
        paths = [path for path in (root, *self.uploads.logs) if path.exists()] if ours else [root]
        with suppress(MissingPathError):
            if ours and self.stamp is None and root in paths:
                index_with_cache(self._archive_file, [root], progress=job.advance)  # no uploads
            if not is_current(self._archive_file, paths, only=ours):
                index(self._archive_file, paths, only=ours, progress=job.advance)

    def _list(self, archive: "Archive") -> None:
        from kula_log.archive import catalogue

        order: Order = "path" if self.shows_samples else "changed" if self.root else "played"
        games = catalogue.first_games(archive, self.root, order, LIST_SIZE + 1)
        self.shared_ids = catalogue.shared_ids(archive)
        self._listed = {self.link_to(game): game for game in games[:LIST_SIZE]}
        self.has_more = len(games) > LIST_SIZE
