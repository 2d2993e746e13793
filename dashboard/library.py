"""What a user opened: a log, a folder or an archive, kept in step with the disk.

Only the most recently changed games are read to choose from. The rest are reached through the
archive, which is filled in the background when it is first asked for.
"""

import re
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Final
from zlib import crc32

from msgspec import Struct

from engine.game import Game
from engine.problems import KulaError
from engine.words import quote
from kula_log.formats.chunks import Chunk
from kula_log.formats.detection import is_archive
from kula_log.formats.files import (
    MISSING,
    find_logs,
    format_of,
    parse_piece,
    read_games,
    split_games,
)
from kula_log.support.atomic_write import replacing
from kula_log.support.samples import samples_folder

if TYPE_CHECKING:
    from kula_log.archive import Archive

SHELF_SIZE: Final = 100
_FEW: Final = 3  # a file with more games than this is a collection, and is offered last
Stamp = tuple[int, int]  # a file's time of change and its size


class Entry(Struct, frozen=True):
    """A game to choose."""

    game_id: str
    title: str
    date: str | None
    origin: str
    path: str | None
    line: int | None
    digest: str = ""


class Shelf(Struct, frozen=True):
    """The games offered first, and why any among them had to be left out."""

    entries: dict[str, Entry]
    refused: list[str]
    has_more: bool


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
        self.version = 0  # rises whenever a log changes
        self.progress = (0, 0)  # of the indexing under way
        self._scratch = scratch
        self._uploads = scratch / "uploads"
        self._uploads.mkdir()
        opened = samples_folder() if self.shows_samples else self.path
        self._opened = [opened] if opened else []
        self._lock = threading.RLock()
        self._files: dict[Path, Stamp] = {}  # the latest first
        self._archive_stamp = archive and _stamp(archive)
        self._next_look = 0.0
        self._shelf: Shelf | None = None
        self._seen: dict[str, Entry] = {}
        self._archived_at: dict[str, Stamp | None] = {}
        self._indexing: tuple[int, Future[Archive]] | None = None
        if path is None and archive is not None:
            self.shelf()  # a file that is no archive is refused now, not on the first page

    def refresh(self, *, now: bool = False) -> int:
        """Look for changed logs, and return `version`. A large folder is looked at less often."""
        with self._lock:
            started = time.monotonic()
            if now or started >= self._next_look:
                logs = find_logs([*self._opened, self._uploads])
                files = {log: stamp for log in logs if (stamp := _stamp(log))}
                # An archive that is only browsed may be indexed anew by someone else.
                browsed = self.named_archive if self.path is None else None
                archive_stamp = _stamp(browsed) if browsed else self._archive_stamp
                if files != self._files or archive_stamp != self._archive_stamp:
                    self._archive_stamp = archive_stamp
                    self._files = dict(sorted(files.items(), key=self._order))
                    self._shelf = None
                    self.version += 1
                self._next_look = started + 30 * (time.monotonic() - started)
            return self.version

    def shelf(self) -> Shelf:
        """Return the games of the most recently changed files, about `SHELF_SIZE` of them."""
        with self._lock:
            if self._shelf is None:
                self._shelf = self._fill_shelf()
                self._seen |= self._shelf.entries
            return self._shelf

    def first(self) -> str | None:
        """Return the id of the game to show when none has been chosen."""
        entries = self.shelf().entries
        if self.shows_samples:
            wanted = (entry for entry in entries.values() if entry.origin == "simulated")
        else:
            latest = str(next(iter(self._files), ""))
            wanted = (entry for entry in entries.values() if entry.path == latest)
        return next((entry.game_id for entry in wanted), next(iter(entries), None))

    def game(self, game_id: str) -> Game:
        """Return a game as its file now has it. After an edit, its id may be a new one."""
        self.shelf()
        entry = self._seen.get(game_id)
        stamp = self._files.get(Path(entry.path)) if entry and entry.path else None
        # The archive finds a game deep in a large file at once, so use it until that file changes.
        if entry and stamp and stamp != self._archived_at.get(game_id):
            game = _reread(entry, stamp)
        else:
            archive = self.archive().result()
            try:
                game = _archived(archive.path, game_id, _stamp(archive.path))
            except KulaError:
                raise KulaError(f"No game here has the id {quote(game_id)}.") from None
            self._archived_at.setdefault(game_id, self._files.get(Path(game.source.path or "")))
        self._seen[game_id] = self._seen[game.id] = entry_of(game)
        return game

    def games_in(self, log: Path) -> list[Entry]:
        """Return the first games of a log, which may be new, and follow it from now on."""
        log = log.absolute()
        with self._lock:
            self.refresh(now=True)
            if log not in self._files:
                self._opened.append(log)
                self.refresh(now=True)
            self.shelf()
            entries = _entries(log, self._files.get(log), SHELF_SIZE)
            self._seen |= {entry.game_id: entry for entry in entries}
        return entries

    def keep(self, name: str, data: bytes) -> Path:
        """Save an upload for as long as the library lasts. It replaces one of the same name."""
        given = re.split(r"[/\\]", name)[-1]
        plain = re.sub(r"[^\w .()-]", "_", given)[-50:].lstrip(". ")
        if plain != given:  # two names may have become one
            plain = f"{crc32(given.encode(errors='replace')):08x} {plain}"
        log = self._uploads / (plain if format_of(plain) else f"{plain or 'log'}.kula")
        with replacing(log) as scratch:
            scratch.write_bytes(data)
        return log

    def archive(self) -> "Future[Archive]":
        """Return the archive, which is ready once it holds the logs as they are now."""
        with self._lock:
            version, filling = self._indexing or (None, None)
            if filling and (
                not filling.done() or (version == self.version and not filling.exception())
            ):
                return filling
            filling = Future()
            self._indexing = (self.version, filling)
            threading.Thread(target=self._index, args=[filling], daemon=True).start()
            return filling

    def _order(self, file: tuple[Path, Stamp]) -> int:
        """Put the latest change first. When the samples were installed is of no interest."""
        log, (changed, _) = file
        return 0 if self.shows_samples and self._uploads not in log.parents else -changed

    def _index(self, done: "Future[Archive]") -> None:
        from kula_log.archive import Archive

        def note(made: int, total: int) -> None:
            self.progress = (made, total)

        try:
            archive = Archive(self.named_archive or self._scratch / "opened.duckdb")
            if self.named_archive is None:
                logs = [path for path in (*self._opened, self._uploads) if path.exists()]
                archive.index(logs, progress=note)
            elif self.path is not None:
                archive.index([self.path], progress=note)
            done.set_result(archive)
        except Exception as error:
            done.set_exception(error)

    def _fill_shelf(self) -> Shelf:
        found: list[Entry] = []
        refused, collections = [], []
        for log, stamp in islice(self._files.items(), SHELF_SIZE):
            try:
                firsts = _entries(log, stamp, _FEW + 1)
            except KulaError as error:
                refused.append(str(error))
                continue
            if len(firsts) > _FEW:
                collections.append((log, stamp))
            else:
                found += firsts
        has_more = len(self._files) > SHELF_SIZE
        share = max(_FEW, (SHELF_SIZE - len(found)) // (len(collections) or 1))
        for log, stamp in collections:
            firsts = _entries(log, stamp, share + 1)
            found += firsts[:share]
            has_more |= len(firsts) > share

        entries: dict[str, Entry] = {}
        for entry in found:
            kept = entries.setdefault(entry.game_id, entry)
            if kept.digest != entry.digest:
                refused.append(
                    f"{entry.path}:{entry.line}: another game, in {kept.path}, has the id"
                    f" {quote(entry.game_id)}, and only that one is shown. Change one id."
                )
        if self.path is None and self.named_archive is not None:
            rows = self.archive().result().sql(_LATEST).rows()
            entries |= {row[0]: Entry(*row) for row in rows[:SHELF_SIZE] if row[0] not in entries}
            has_more |= len(rows) > SHELF_SIZE
        return Shelf(entries, refused, has_more)


_LATEST: Final = f"""
    SELECT game_id, coalesce(title, 'Game ' || game_id), date::VARCHAR, origin, path, line
    FROM games ORDER BY origin = 'table' DESC, date DESC NULLS LAST, path, line
    LIMIT {SHELF_SIZE + 1}
"""


def entry_of(game: Game) -> Entry:
    header, source = game.header, game.source
    date = header.date.isoformat() if header.date else None
    return Entry(game.id, game.title, date, header.origin, source.path, source.line, game.digest)


def _stamp(log: Path) -> Stamp | None:
    with suppress(OSError):
        status = log.stat()
        return status.st_mtime_ns, status.st_size
    return None


@lru_cache(maxsize=4 * SHELF_SIZE)
def _entries(log: Path, _: Stamp | None, most: int) -> list[Entry]:
    return [entry_of(game) for game in islice(read_games(log), most)]


@lru_cache(maxsize=16)
def _archived(archive: Path, game_id: str, _: Stamp | None) -> Game:
    from kula_log.archive import Archive

    return Archive(archive).game(game_id)


@lru_cache(maxsize=16)
def _reread(entry: Entry, _: Stamp) -> Game:
    """Find a game in a file that may have been edited: by its id, or else by where it stood."""
    assert entry.path is not None
    line = entry.line or 1
    nearby: list[Chunk | Game] = []
    for piece in split_games(entry.path):
        begins = (piece.source.line if isinstance(piece, Game) else piece.line) or 1
        nearby = [*nearby[-3:], piece] if begins <= line else [*nearby, piece]
        if len(nearby) > 8:
            break
    games = [parse_piece(piece) for piece in nearby]
    if not games:
        raise KulaError(f"{entry.path} no longer holds {quote(entry.title)}.")
    return min(games, key=lambda g: (g.id != entry.game_id, abs((g.source.line or 1) - line)))
