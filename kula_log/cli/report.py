from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from engine.game import Game
from engine.problems import KulaError, UsageError
from engine.replay import Replay, replay
from engine.words import quote
from kula_log.cli.options import DEFAULT_ARCHIVE, Force, Jobs, WhichGame
from kula_log.cli.terminal import complain, progress
from kula_log.formats.files import read, read_games
from kula_log.output import replacing
from kula_log.present.text import printable

if TYPE_CHECKING:
    from kula_log.analysis.postmortem.like_games import LikeGames
    from kula_log.archive import Archive

EXAMPLES = (
    "kula report friday.kula -o friday.html",
    "kula report friday.kula -o friday.html --archive kula.duckdb --notes",
    "kula report playtests/ -o balance.html",
)


def command(
    path: Annotated[
        Path, typer.Argument(metavar="PATH", help="A log, a folder of logs, or an archive.")
    ],
    out: Annotated[
        Path,
        typer.Option("--out", "--output", "-o", metavar="FILE.html", help="The file to write."),
    ],
    game: WhichGame = None,
    archive: Annotated[
        Path | None,
        typer.Option(
            "--archive",
            metavar="FILE",
            help="An archive or a folder of games to compare one game with."
            f" [default: {DEFAULT_ARCHIVE}, if it is there]",
        ),
    ] = None,
    notes: Annotated[bool, typer.Option("--notes", help="Include the scribe's notes.")] = False,
    force: Force = False,
    jobs: Jobs = None,
) -> None:
    """Write a post-mortem of one game, or a balance report on many, as one HTML file."""
    inputs = [given for given in (path, archive) if given]
    for given in inputs:
        if not given.exists():
            raise KulaError(f"{given}: there is no such log, folder or archive.")
    _require_room(out, inputs, force)

    chosen = None if path.is_dir() or _is_archive(path) else _from_log(path, game)
    if chosen is None and game is None:
        if archive or notes:
            option = "--archive" if archive else "--notes"
            raise UsageError(f"{option} is for a report on one game. Choose one with --game.")
        from kula_log.present.balance_report import balance_report

        with _opened(path, jobs) as games:
            if games.sql("FROM games LIMIT 1").is_empty():
                raise KulaError(f"{path} has no games to report on.")
            _save(balance_report(games, title=path.resolve().name), out, "balance report")
        return

    from kula_log.present.report import game_report

    with ExitStack() as stack:
        fellows = None
        if chosen is None:
            fellows = stack.enter_context(_opened(path, jobs))
            chosen = _from_archive(fellows, path, str(game))
        if archive:
            fellows = stack.enter_context(_opened(archive, jobs))
        result = replay(chosen)
        page = game_report(result, _like(result, fellows), notes=notes)
    _save(page, out, "post-mortem")
    if result.status == "broken":
        errors = "\n".join(str(p) for p in result.problems if p.severity == "error")
        raise KulaError(f"{errors}\nThe log is broken, so the report stops before its error.")


def _require_room(out: Path, inputs: list[Path], force: bool) -> None:
    from kula_log.present.report_page import is_report

    if out.suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"{out}: a report is a web page. End its name in .html.")
    if not out.exists():
        return
    if any(out.samefile(given) for given in inputs):
        raise KulaError(f"{out} is the input itself. Give the report another name.")
    if not out.is_file():
        raise KulaError(f"{out} is not a file. Give the report another name.")
    if not force and not is_report(out):
        raise KulaError(f"{out} exists, and is not a report of ours. Add --force to overwrite it.")


def _is_archive(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return path.suffix.lower() == ".duckdb" or file.read(12).endswith(b"DUCK")


@contextmanager
def _opened(path: Path, jobs: int | None) -> Iterator["Archive"]:
    """Yield the archive at this path, or a temporary one of the logs there."""
    from kula_log.archive import Archive, temporary_archive

    if _is_archive(path):
        yield Archive(path)
        return
    with ExitStack() as stack:
        with progress("Reading the games") as advance:
            games = stack.enter_context(temporary_archive(path, jobs=jobs, progress=advance))
        yield games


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


def _like(result: Replay, games: "Archive | None") -> "LikeGames | str":
    """Compare with these games, or else with the usual archive if that is there and sound."""
    from kula_log.analysis.postmortem.like_games import is_comparable, like_games

    if is_comparable(result) and games is not None:
        return like_games(result, games)
    if is_comparable(result) and DEFAULT_ARCHIVE.is_file():
        from kula_log.archive import Archive

        try:
            return like_games(result, Archive(DEFAULT_ARCHIVE))
        except KulaError as error:
            complain(f"{error} The report goes without a comparison.")
    return "No archive was given to compare with. Name one with --archive."


def _save(page: str, out: Path, what: str) -> None:
    with replacing(out) as scratch:
        scratch.write_bytes(page.encode())
    complain(f"Wrote the {what} to {out}.")
