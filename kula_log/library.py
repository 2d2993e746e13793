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

from msgspec import Struct

from engine.game import Game
from engine.problems import KulaError
from engine.words import quote
from kula_log.formats.files import (
    FileError,
    find_logs,
    format_of,
    parse_piece,
    read_games,
    split_games,
)
from kula_log.output import replacing
from kula_log.samples import samples_folder

if TYPE_CHECKING:
    from kula_log.archive import Archive

SHELF_SIZE: Final = 100
Stamp = tuple[int, int]  # a file's time of change and its size


class Entry(Struct, frozen=True):
    """A game to choose."""

    game_id: str
    title: str
    date: str | None
    origin: str
    path: str | None
    line: int | None


class Shelf(Struct, frozen=True):
    """The games offered first, and the files among them that gave none."""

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
            raise KulaError(f"{path}: there is no such log or folder.")
        if path is not None and archive is None and path.suffix.lower() == ".duckdb":
            path, archive = None, path
        if path is None and archive is not None and not archive.is_file():
            raise KulaError(f'{archive}: there is no such archive. Make one with "kula index".')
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
        self._next_look = 0.0
        self._shelf: Shelf | None = None
        self._seen: dict[str, Entry] = {}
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
                if files != self._files:
                    self._files = dict(sorted(files.items(), key=lambda file: -file[1][0]))
                    self._shelf = None
                    self.version += 1
                self._next_look = started + 30 * (time.monotonic() - started)
            return self.version

    def shelf(self) -> Shelf:
        """Return the games of the most recently changed files, and no more than `SHELF_SIZE`."""
        with self._lock:
            if self._shelf is None:
                self._shelf = self._fill_shelf()
                self._seen |= self._shelf.entries
            return self._shelf

    def first(self) -> str | None:
        """Return the id of the game to show when none has been chosen."""
        entries = self.shelf().entries
        if self.shows_samples:
            simulated = (entry for entry in entries.values() if entry.origin == "simulated")
            if best := min(simulated, key=lambda entry: (entry.path, entry.line), default=None):
                return best.game_id
        return next(iter(entries), None)

    def game(self, game_id: str) -> Game:
        """Return a game as its file now has it. After an edit, its id may be a new one."""
        self.shelf()
        entry = self._seen.get(game_id)
        if entry and entry.path and (stamp := self._files.get(Path(entry.path))):
            game = _reread(entry, stamp)
        else:
            game = self.archive().result().game(game_id)
        self._seen[game_id] = self._seen[game.id] = entry_of(game)
        return game

    def games_in(self, log: Path) -> list[Entry]:
        """Return the first games of one of the opened logs, which may have just been written."""
        self.refresh(now=True)
        log = log.absolute()
        if log not in self._files:
            with self._lock:
                self._opened.append(log)
            self.refresh(now=True)
        entries = _entries(log, self._files.get(log))
        self._seen |= {entry.game_id: entry for entry in entries}
        return entries

    def keep(self, name: str, data: bytes) -> Path:
        """Save an upload for as long as the library lasts. It replaces one of the same name."""
        plain = re.sub(r"[^\w .()-]", "_", re.split(r"[/\\]", name)[-1])[-60:].lstrip(". ")
        log = self._uploads / (plain if format_of(plain) else f"{plain or 'log'}.kula")
        with replacing(log) as scratch:
            scratch.write_bytes(data)
        return log

    def archive(self) -> "Future[Archive]":
        """Return the archive, which is ready once it holds the logs as they are now."""
        with self._lock:
            if self._indexing is None or (
                self._indexing[0] != self.version and self._indexing[1].done()
            ):
                self._indexing = (self.version, Future())
                threading.Thread(target=self._index, args=self._indexing[1:], daemon=True).start()
            return self._indexing[1]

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
        entries: dict[str, Entry] = {}
        refused = []
        for log, stamp in self._files.items():
            if len(entries) > SHELF_SIZE:
                break
            try:
                for entry in _entries(log, stamp):
                    entries.setdefault(entry.game_id, entry)
            except FileError as error:
                refused.append(str(error))
        if self.path is None and self.named_archive is not None:
            latest = self.archive().result().sql(_LATEST)
            entries |= {row[0]: Entry(*row) for row in latest.rows() if row[0] not in entries}
        return Shelf(dict(islice(entries.items(), SHELF_SIZE)), refused, len(entries) > SHELF_SIZE)


_LATEST: Final = f"""
    SELECT game_id, coalesce(title, game_id), date::VARCHAR, origin, path, line FROM games
    ORDER BY origin = 'table' DESC, date DESC NULLS LAST, path, line LIMIT {SHELF_SIZE + 1}
"""


def entry_of(game: Game) -> Entry:
    header, source = game.header, game.source
    date = header.date.isoformat() if header.date else None
    return Entry(game.id, game.title, date, header.origin, source.path, source.line)


def _stamp(log: Path) -> Stamp | None:
    with suppress(OSError):
        status = log.stat()
        return status.st_mtime_ns, status.st_size
    return None


@lru_cache(maxsize=4 * SHELF_SIZE)
def _entries(log: Path, _: Stamp | None) -> list[Entry]:
    return [entry_of(game) for game in islice(read_games(log), SHELF_SIZE + 1)]


@lru_cache(maxsize=16)
def _reread(entry: Entry, _: Stamp) -> Game:
    """Find a game in a file that may have been edited: by its id, or else by where it stood."""
    assert entry.path is not None
    line = entry.line or 1
    nearby = []
    for piece in split_games(entry.path):
        begins = (piece.source.line if isinstance(piece, Game) else piece.line) or 1
        nearby = [*nearby[-3:], piece] if begins <= line else [*nearby, piece]
        if len(nearby) > 8:
            break
    games = [parse_piece(piece) for piece in nearby]
    if not games:
        raise KulaError(f"{entry.path} no longer holds {quote(entry.title)}.")
    return min(games, key=lambda g: (g.id != entry.game_id, abs((g.source.line or 1) - line)))
