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
from kula_log.formats.files import read, split_games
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

    if game is None and _holds_many(path):
        from kula_log.present.balance_report import balance_report

        if archive or notes:
            option = "--archive" if archive else "--notes"
            raise UsageError(f"{option} is for a report on one game. Choose one with --game.")
        with _opened(path, jobs) as games:
            _save(balance_report(games, title=path.resolve().name), out, "balance report")
        return

    from kula_log.present.report import game_report

    result = replay(_chosen(path, game, jobs))
    _save(game_report(result, _like(result, path, archive, jobs), notes=notes), out, "post-mortem")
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


def _holds_many(path: Path) -> bool:
    return path.is_dir() or _is_archive(path) or len(list(islice(split_games(path), 2))) > 1


@contextmanager
def _opened(path: Path, jobs: int | None) -> Iterator["Archive"]:
    """Yield the archive at this path, or a temporary one of the logs there."""
    from kula_log.archive import Archive, temporary

    if _is_archive(path):
        yield Archive(path)
        return
    with ExitStack() as stack:
        with progress("Reading the games") as advance:
            games = stack.enter_context(temporary(path, jobs=jobs, progress=advance))
        yield games


def _chosen(path: Path, game: str | None, jobs: int | None) -> Game:
    if game is None or not (path.is_dir() or _is_archive(path)):
        return read(path, game)
    with _opened(path, jobs) as games:
        if games.sql("SELECT 1 FROM games WHERE game_id = ?", [printable(game)]).is_empty():
            raise UsageError(
                f'{path} has no game with the id {quote(game)}. List them with: kula sql "SELECT'
                ' game_id, title FROM games"'
            )
        return games.game(game)


def _like(result: Replay, path: Path, archive: Path | None, jobs: int | None) -> "LikeGames | str":
    """Compare with the games named, or else the archive that it came from, or the usual one."""
    from kula_log.analysis.postmortem.like_games import is_comparable, like_games

    unasked = path if _is_archive(path) else DEFAULT_ARCHIVE
    if is_comparable(result) and (archive or unasked.is_file()):
        try:
            with _opened(archive or unasked, jobs) as games:
                return like_games(result, games)
        except KulaError as error:
            if archive:
                raise
            complain(f"{error} The report goes without a comparison.")
    return "No archive was given to compare with. Name one with --archive."


def _save(page: str, out: Path, what: str) -> None:
    with replacing(out) as scratch:
        scratch.write_bytes(page.encode())
    complain(f"Wrote the {what} to {out}.")
