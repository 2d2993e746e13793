"""The games offered in the chooser: those of the latest files. The archive has the rest."""

import os
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Final, NamedTuple

from msgspec import Struct

from dashboard.library.watched_files import UPLOADED, WatchedFiles
from engine.problems import KulaError, Problem
from engine.replay import Replay, replay
from kula_log.formats.files import read_games
from kula_log.support.file_stamp import FileStamp

if TYPE_CHECKING:
    from kula_log.archive import Archive

LIST_SIZE: Final = 100
_FEW: Final = 3  # a file with more games than this is a collection, and is offered last
_LATEST: Final = f"""
    SELECT game_id, coalesce(title, 'Game ' || game_id), date::VARCHAR, origin, path, line
    FROM games ORDER BY origin = 'table' DESC, date DESC NULLS LAST, path, line
    LIMIT {LIST_SIZE + 1}
"""


class GameLink(NamedTuple):
    """Names a game. An id alone is not enough: logs may share one, and an edit may change it."""

    game_id: str
    file: str | None = None  # as `WatchedFiles.name_of` gives it

    @property
    def is_upload(self) -> bool:
        return (self.file or "").startswith(UPLOADED)


class GameSummary(Struct, frozen=True):
    """What a list says of a game."""

    link: GameLink
    title: str
    date: str | None
    origin: str
    path: str | None
    line: int | None
    digest: str = ""
    error: Problem | None = None
    hints: tuple[Problem, ...] = ()


class GameList(Struct, frozen=True):
    games: dict[GameLink, GameSummary]
    by_id: dict[str, list[GameSummary]]  # first the one that the id alone opens
    unreadable: list[str]  # why each file that gave no text did not
    has_more: bool

    def shares_id(self, game_id: str) -> bool:
        """Whether different games have this id."""
        return len({game.digest for game in self.by_id.get(game_id, ())}) > 1


def list_games(files: WatchedFiles, logs: Sequence[Path], archive: "Archive | None") -> GameList:
    """List about `LIST_SIZE` games from the first of these logs, and then from the archive."""
    # Uploads are listed apart, so that they take no room from the opened logs.
    uploads = [log for log in logs if files.is_upload(log)]
    found, _, _ = _from_logs(files, uploads)
    opened, unreadable, has_more = _from_logs(files, [log for log in logs if log not in uploads])
    found += opened
    if archive:
        rows = archive.sql(_LATEST).rows()
        found += [GameSummary(GameLink(game_id), *rest) for game_id, *rest in rows[:LIST_SIZE]]
        has_more |= len(rows) > LIST_SIZE

    by_id: dict[str, list[GameSummary]] = defaultdict(list)
    for game in sorted(found, key=_precedence):
        by_id[game.link.game_id].append(game)
    games = {game.link: game for game in found if _is_offered(game, by_id[game.link.game_id])}
    return GameList(games, dict(by_id), unreadable, has_more)


def _from_logs(
    files: WatchedFiles, logs: Sequence[Path]
) -> tuple[list[GameSummary], list[str], bool]:
    """Return the first games, why any log gave no text, and whether there are more games."""
    found: list[GameSummary] = []
    unreadable, collections = [], []
    for log in logs[:LIST_SIZE]:
        try:
            firsts = first_games(files, log, _FEW + 1)
        except KulaError as error:
            unreadable.append(str(error))
            continue
        if len(firsts) > _FEW:
            collections.append(log)
        else:
            found += firsts
    has_more = len(logs) > LIST_SIZE
    share = max(_FEW, (LIST_SIZE - len(found)) // (len(collections) or 1))
    for log in collections:
        firsts = first_games(files, log, share + 1)
        found += firsts[:share]
        has_more |= len(firsts) > share
    return found, unreadable, has_more


def first_games(files: WatchedFiles, log: Path, most: int) -> list[GameSummary]:
    return _first_games(log, files.stamps.get(log), files.name_of(log), most)


def summarise(result: Replay, link: GameLink) -> GameSummary:
    game, date = result.game, result.header.date
    return GameSummary(
        link,
        game.title,
        date.isoformat() if date else None,
        result.header.origin,
        game.source.path,
        game.source.line,
        game.digest,
        next(iter(result.errors), None),
        tuple(result.hints),
    )


@lru_cache(maxsize=4 * LIST_SIZE)
def _first_games(log: Path, _: FileStamp | None, name: str | None, most: int) -> list[GameSummary]:
    games = islice(read_games(log), most)
    return [summarise(replay(game), GameLink(game.id, name)) for game in games]


def _precedence(game: GameSummary) -> tuple[bool, bool, bytes, int]:
    """Order the games that share an id as the archive does, but with uploads last."""
    return game.link.is_upload, bool(game.error), os.fsencode(game.path or ""), game.line or 0


def _is_offered(game: GameSummary, same_id: list[GameSummary]) -> bool:
    """Leave out a mere copy of a game, and a second one that its link could not tell apart."""
    first = next(each for each in same_id if each.digest == game.digest or each.link == game.link)
    return first is game
