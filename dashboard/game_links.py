"""Links to games, and reading a linked game from its file, which may have been edited since."""

import os
from collections import deque
from itertools import chain
from pathlib import Path
from typing import Final, NamedTuple

from engine.game import Game
from engine.replay import Replay, replay
from kula_log.formats.chunks import Chunk
from kula_log.formats.detection import is_log_name
from kula_log.formats.files import parse_piece, split_games
from kula_log.support.files import FileStamp, file_stamp

UPLOADED: Final = "uploaded:"  # begins the name of an upload
_SEARCHED: Final = 50  # games on each side of the place where one last stood
_NEAREST: Final = 3  # games, of which one may be the wanted game under a new id
_KEPT: Final = 16  # replays


class GameLink(NamedTuple):
    """Names a game. An id alone is not enough: logs may share one, and an edit may change it."""

    game_id: str
    file: str | None = None  # within what was opened, and the same after a restart

    @property
    def is_upload(self) -> bool:
        return (self.file or "").startswith(UPLOADED)


class Found(NamedTuple):
    result: Replay
    link: GameLink  # with the game's present id, and its file
    source: Path  # the log or the archive that it was read from
    stamp: FileStamp | None  # of the source, from before it was read
    guessed: bool = False  # no game has the link's id, and this one stands in its place

    def is_stale(self) -> bool:
        return file_stamp(self.source) != self.stamp


class LinkedFiles:
    """The logs under `root` and `uploads`. It remembers where each game was last seen in them."""

    def __init__(self, root: Path | None, uploads: Path) -> None:
        self._root, self._uploads = root, uploads
        self._folder = root if root is None or root.is_dir() else root.parent
        self.seen: dict[GameLink, tuple[int, frozenset[str]]] = {}  # its line, and the ids nearby
        self._recent: deque[Found] = deque(maxlen=_KEPT)

    def link_to(self, game: Game) -> GameLink:
        log, name = Path(game.source.path or ""), None
        if log.is_relative_to(self._uploads):
            name = UPLOADED + log.relative_to(self._uploads).as_posix()
        elif self._root and self._folder and log.is_relative_to(self._root):
            name = log.relative_to(self._folder).as_posix()
        return GameLink(game.id, name and name.encode(errors="replace").decode())

    def log_of(self, link: GameLink) -> Path | None:
        """Return a link's file if it is there. A link reaches none that the indexer passes over."""
        folder = self._uploads if link.is_upload else self._folder
        name = Path((link.file or "").removeprefix(UPLOADED))
        if folder is None or not os.path.isfile(log := folder / name):  # noqa: PTH113 - never raises
            return None
        if log == self._root:
            return log
        is_listed = link.is_upload or (folder == self._root and is_log_name(log.name))
        is_hidden = bool(name.anchor) or any(part.startswith(".") for part in name.parts)
        return log if is_listed and not is_hidden and log.parent.resolve() == log.parent else None

    def read(self, link: GameLink, line: int | None = None) -> Found | None:
        """Return the game from where it was last seen, or else from near `line`, if it is there."""
        for found in list(self._recent):  # a copy, since another tab's thread may add to it
            if found.link == link and not found.is_stale():
                return found
        if (log := self.log_of(link)) is None:
            return None
        stamp = file_stamp(log)
        line, neighbours = self.seen.get(link, (line, None))
        pieces = _pieces_around(log, line or 1)
        nearest = [parse_piece(piece) for piece in pieces[: 2 * _NEAREST]]
        games = chain(nearest, map(parse_piece, pieces[len(nearest) :]))
        game = next((game for game in games if game.id == link.game_id), None)
        if game is None and neighbours is not None:
            # An edit has changed its id, unless the games there now are its old neighbours.
            game = next((game for game in nearest[:_NEAREST] if game.id not in neighbours), None)
        if game is None:
            return None
        if game not in nearest:
            nearest = list(
                map(parse_piece, _nearest_first(pieces, game.source.line)[: 2 * _NEAREST])
            )
        self.seen[self.link_to(game)] = game.source.line or 1, frozenset(g.id for g in nearest)
        return self.keep(game, log, stamp)

    def keep(self, game: Game, source: Path, stamp: FileStamp | None) -> Found:
        """Replay a game. `read` returns the same replay for as long as its source is unchanged."""
        found = Found(replay(game), self.link_to(game), source, stamp)
        self._recent.appendleft(found)
        return found


def _pieces_around(log: Path, line: int) -> list[Chunk | Game]:
    """Return the games of a file that begin near this line, unparsed, the nearest first."""
    pieces: deque[Chunk | Game] = deque(maxlen=2 * _SEARCHED)
    beyond = 0
    for piece in split_games(log):
        pieces.append(piece)
        beyond += _first_line(piece) > line
        if beyond == _SEARCHED:
            break
    return _nearest_first(list(pieces), line)


def _nearest_first(pieces: list[Chunk | Game], line: int | None) -> list[Chunk | Game]:
    return sorted(pieces, key=lambda piece: abs(_first_line(piece) - (line or 1)))


def _first_line(piece: Chunk | Game) -> int:
    return (piece.source.line if isinstance(piece, Game) else piece.line) or 1
