"""Which report a path calls for, and the games that it draws on."""

from collections.abc import Callable
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Final, Literal

from msgspec import Struct

from engine.game import Game
from engine.problems import KulaError, Problem, UsageError
from engine.replay import Replay, replay
from engine.words import quote
from kula_log.formats.detection import is_archive
from kula_log.formats.files import MISSING, read, read_games
from kula_log.render.document import MOST_EVENTS
from kula_log.reports.postmortem.comparison import LikeGames, has_course, like_games
from kula_log.reports.postmortem.page import game_report
from kula_log.reports.review.board import can_embed
from kula_log.reports.review.document import record_of_archive, record_sentences
from kula_log.support.text import printable

if TYPE_CHECKING:
    from kula_log.archive import Archive


_NO_ARCHIVE: Final = "Not compared: this report was made from the one game alone."


class Report(Struct, frozen=True):
    """A page, with what its maker should be told about it."""

    kind: Literal["post-mortem", "balance report"]
    html: str
    errors: tuple[Problem, ...] = ()  # of a broken log
    caution: str | None = None
    hints: tuple[Problem, ...] = ()


def report_on(
    path: Path,
    game: str | None = None,
    *,
    archive: Path | None = None,
    usual_archive: Path | None = None,
    notes: bool = False,
    board: bool = False,
    by: str | None = None,
    jobs: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """Tell the game chosen or the only one, or else report on the balance of them all.

    A game is compared with `archive`, or else with the folder or archive that it came from, or
    else with `usual_archive` if that is there and sound.
    """
    for given in filter(None, (path, archive)):
        if not given.exists():
            raise KulaError(f"{given}: {MISSING}")
    with ExitStack() as stack:

        def opened(games: Path) -> "Archive":
            from kula_log.archive import archive_or_logs

            return stack.enter_context(archive_or_logs([games], jobs=jobs, progress=progress))

        others = None
        chosen = None if path.is_dir() or is_archive(path) else _from_log(path, game)
        if by and (chosen or game):
            raise UsageError("--by is for a report on many games. Give a folder, and no --game.")
        if chosen is None:
            if game is None and (archive or board):
                option = "--archive" if archive else "--replay"
                raise UsageError(f"{option} is for a report on one game. Choose one with --game.")
            others = opened(path)
            if game is None:
                return _balance(others, path, by, notes)
            chosen = _from_archive(others, path, game)
        others = opened(archive) if archive else others
        return _postmortem(chosen, others, usual_archive, notes, board)


def _from_log(path: Path, game: str | None) -> Game | None:
    """Return the game asked for, or the only one, or None if there are many to choose from."""
    if game is not None:
        return read(path, game)
    first, *more = islice(read_games(path), 2)
    return None if more else first


def _from_archive(games: "Archive", path: Path, game_id: str) -> Game:
    if games.sql("FROM games WHERE game_id = ?", [printable(game_id)]).is_empty():
        raise UsageError(
            f"{path} has no game with the id {quote(game_id)}. The table games lists the ids;"
            ' see "kula sql".'
        )
    return games.game(game_id)


def _balance(games: "Archive", path: Path, by: str | None, notes: bool) -> Report:
    from kula_log.archive.index_report import first_hints
    from kula_log.reports.balance import balance_report

    if games.sql("FROM games LIMIT 1").is_empty():
        raise KulaError(f"{path} has no games to report on.")
    html = balance_report(games, title=path.resolve().name, by=by, notes=notes)
    return Report("balance report", html, hints=first_hints(games.path))


def _against(result: Replay, others: "Archive") -> tuple[LikeGames | str, list[str]]:
    """Return the like games, and how well the win chances foretold the archive's games."""
    like = like_games(result, others) if has_course(result) else ""
    return like, list(record_sentences(record_of_archive(others)))


def _postmortem(
    game: Game, others: "Archive | None", usual: Path | None, notes: bool, board: bool
) -> Report:
    result, caution = replay(game), None
    if board and len(result.events) > MOST_EVENTS:
        raise KulaError(
            f"The game has {len(result.events):,} events, and a replay to send holds at most"
            f" {MOST_EVENTS:,}. Leave out --replay, or step through it in the dashboard."
        )
    like: LikeGames | str = _NO_ARCHIVE
    record: list[str] = []
    if others is not None:
        like, record = _against(result, others)
    elif usual and usual.is_file():
        from kula_log.archive import Archive

        try:
            like, record = _against(result, Archive(usual))
        except KulaError as error:
            caution = f"{error} The report goes without a comparison."
    elif has_course(result):
        caution = "To compare this game with others, name their folder or archive with --archive."
    html = game_report(result, like, record=record, notes=notes, board=board and can_embed(result))
    return Report("post-mortem", html, tuple(result.errors), caution, tuple(result.hints))
