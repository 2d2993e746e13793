"""Finding the game that a link names, in a file that may have been edited since."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Final, NamedTuple

from dashboard.library.game_list import GameLink, GameList
from dashboard.library.watched_files import WatchedFiles
from engine.game import Game
from engine.problems import KulaError
from engine.replay import Replay, replay
from engine.words import quote
from kula_log.formats.chunks import Chunk
from kula_log.formats.files import parse_piece, split_games
from kula_log.support.file_stamp import FileStamp

if TYPE_CHECKING:
    from kula_log.archive import Archive

_SEARCHED: Final = 50  # games on each side of the place where one last stood
_NEAREST: Final = 3  # games, of which one may be the wanted game under a new id
_KEPT: Final = 16  # replays
_WHY_IDS_CHANGE: Final = (
    'Editing a log that has no "id" line changes its id. Give it one, and links will last.'
)


class Found(NamedTuple):
    result: Replay
    link: GameLink  # with the game's present id, and its file
    guessed: bool = False  # no game has the link's id, and this one stands in its place


class _Place(NamedTuple):
    line: int
    neighbours: frozenset[str] | None = None  # the ids of the games beside it, if known


class GameFinder:
    """Remembers where each game was last seen, so that it can be followed through edits."""

    def __init__(self, files: WatchedFiles, archive: "Callable[[], Archive]") -> None:
        self._files, self._archive = files, archive
        self._places: dict[GameLink, _Place] = {}
        self._recent: deque[tuple[FileStamp | None, Found]] = deque(maxlen=_KEPT)

    def find(self, link: GameLink, listed: GameList) -> Found:
        """Return a game as its file now has it, or raise `KulaError` with the likely cause."""
        same_id = [game.link for game in listed.by_id.get(link.game_id, ())]
        same_id += [seen for seen in list(self._places) if seen.game_id == link.game_id]
        if link.is_upload:
            same_id = []
        for each in [link, *same_id] if link.file else [*same_id, link]:
            if found := self._cached(each) or self._in_file(each, listed):
                return found
        if link.is_upload:
            raise KulaError(
                "This link is to an uploaded or pasted log that is no longer here. Those last"
                " only until the dashboard stops. Upload or paste it again, and the link will work."
            )
        with suppress(KulaError):
            return self.in_archive(link.game_id)
        log = self._files.named(link.file or "")
        if (
            log
            and link not in self._places
            and len(pieces := list(islice(split_games(log), 2))) == 1
        ):
            return self._remember(parse_piece(pieces[0]), frozenset())._replace(guessed=True)
        if log:
            raise KulaError(
                f"{link.file} has changed, and no game in it has the id {quote(link.game_id)} now."
                f" {_WHY_IDS_CHANGE}"
            )
        raise KulaError(
            f"No game here has the id {quote(link.game_id)}. Its log may have been moved, or"
            f" uploaded before the dashboard last stopped, or edited. {_WHY_IDS_CHANGE}"
        )

    def in_archive(self, game_id: str) -> Found:
        """Return the game that the archive's tables describe, of all that may have this id."""
        return self._remember(self._archive().game(game_id), None)

    def _in_file(self, link: GameLink, listed: GameList) -> Found | None:
        log = self._files.named(link.file or "")
        if log is None:
            return None
        place = self._places.get(link)
        if place is None and link in listed.games:
            place = _Place(listed.games[link].line or 1)
        pieces = _pieces_around(log, place.line if place else 1)
        nearest = [parse_piece(piece) for piece in pieces[: 2 * _NEAREST]]
        ids = frozenset(game.id for game in nearest)
        for game in chain(nearest, map(parse_piece, pieces[len(nearest) :])):
            if game.id == link.game_id:
                return self._remember(game, ids if game in nearest else None)
        if place is None:
            return None
        # An edit has changed its id, unless the games that stand there now are its old neighbours.
        for game in nearest[:_NEAREST]:
            if game.id not in (place.neighbours or ()):
                return self._remember(game, ids)._replace(guessed=place.neighbours is None)
        return None

    def _remember(self, game: Game, neighbours: frozenset[str] | None) -> Found:
        link = GameLink(game.id, self._files.name_of(Path(game.source.path or "")))
        found = Found(replay(game), link)
        self._places[link] = _Place(game.source.line or 1, neighbours)
        self._recent.appendleft((self._stamp(link), found))
        return found

    def _cached(self, link: GameLink) -> Found | None:
        now = self._stamp(link)
        recent = list(self._recent)  # a copy, since another tab's thread may add to it
        return next((found for then, found in recent if (then, found.link) == (now, link)), None)

    def _stamp(self, link: GameLink) -> FileStamp | None:
        if link.file is None:
            return self._files.archive_stamp
        log = self._files.named(link.file)
        return self._files.stamps.get(log) if log else None


def _pieces_around(log: Path, line: int) -> list[Chunk | Game]:
    """Return the games of a file that begin near this line, unparsed, the nearest first."""
    pieces: deque[Chunk | Game] = deque(maxlen=2 * _SEARCHED)
    beyond = 0
    for piece in split_games(log):
        pieces.append(piece)
        beyond += _first_line(piece) > line
        if beyond == _SEARCHED:
            break
    return sorted(pieces, key=lambda piece: abs(_first_line(piece) - line))


def _first_line(piece: Chunk | Game) -> int:
    return (piece.source.line if isinstance(piece, Game) else piece.line) or 1
