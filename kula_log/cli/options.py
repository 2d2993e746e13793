"""The arguments and options that commands share, so that each is spelt and read in one way."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Final

import typer

from engine.game import Game
from engine.problems import KulaError, Problem, UsageError
from engine.rules import PRESETS, Rules
from engine.settings import SettingError, settings_of
from engine.words import quote
from kula_log.formats.files import FileError, games_under, read

DEFAULT_ARCHIVE: Final = Path("kula.duckdb")


# Typer offers those of a completer's values that begin with what has been typed.
def setting_names() -> list[str]:
    from engine.selfplay.model import Model

    return [f"{name}=" for name in (*settings_of(Rules), *settings_of(Model))]


def rule_sets() -> list[str]:
    return [*PRESETS, *map(str, Path().glob("*.toml"))]


Log = Annotated[Path, typer.Argument(metavar="LOG", help="A log, in any format.")]
Paths = Annotated[list[Path], typer.Argument(metavar="PATH...", help="Logs, or folders of them.")]
WhichGame = Annotated[
    str | None, typer.Option("--game", metavar="N|ID", help="Which game, in a file of many.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Force = Annotated[bool, typer.Option("--force", help="Overwrite what is already there.")]
# With no default, so that naming the usual archive beside logs is noticed too.
ArchiveFile = Annotated[
    Path | None,
    typer.Option("--archive", metavar="FILE", help=f"The archive. [default: {DEFAULT_ARCHIVE}]"),
]
Html = Annotated[
    Path | None, typer.Option("--html", metavar="FILE", help="Also write this as a web page.")
]
Jobs = Annotated[
    int | None,
    typer.Option(
        "--jobs", "-j", min=1, max=1024, metavar="N", help="Worker processes. [default: all cores]"
    ),
]
Scheduler = Annotated[
    str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
]
RuleSet = Annotated[
    str | None,
    typer.Option(
        "--rules",
        metavar="NAME|FILE",
        help='A preset, a TOML file, or as in a log: "advanced, prestige_end 39".',
        autocompletion=rule_sets,
    ),
]
GroupBy = Annotated[
    str | None,
    typer.Option(
        "--by",
        metavar="rules|TAG",
        help="Compare each rule set, or each value of a tag, with the next by date.",
    ),
]
Settings = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="KEY=VALUE",
        help='Change a setting; see "kula rules".',
        autocompletion=setting_names,
    ),
]


def require_page(out: Path | None, *, force: bool = False, as_json: bool = False) -> None:
    """Refuse to write a page over anything but an earlier one of ours, unless forced."""
    if out is None:
        return
    from kula_log.render.html_page import is_report

    if as_json:
        raise UsageError("Give --html or a format for programs, not both.")
    if out.suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"{out}: a report is a web page. End its name in .html.")
    if out.exists() and not out.is_file():
        raise KulaError(f"{out} is not a file. Give the report another name.")
    if out.exists() and not force and not is_report(out):
        raise KulaError(f"{out} exists, and is not a report of ours. Add --force to overwrite it.")


def assignments(settings: list[str] | None) -> dict[str, str]:
    """Split each `--set` into its name and its text."""
    values: dict[str, str] = {}
    for setting in settings or ():
        name, equals, value = (part.strip() for part in setting.partition("="))
        if not equals:
            raise SettingError(f"{quote(setting)} has no value. Write --set prestige_end=39.")
        if name in values:
            raise SettingError(f"{quote(name)} is set twice. Keep one.")
        values[name] = value
    return values


def bot_names(incomplete: str) -> list[str]:
    """Complete the last name in a list."""
    from engine.selfplay.bots import BOTS

    earlier, comma, _ = incomplete.rpartition(",")
    return [earlier + comma + name for name in BOTS]


Games = Annotated[int, typer.Option("--games", metavar="N", help="How many games.")]
Players = Annotated[int, typer.Option("--players", metavar="N", help="Players, from 3 to 5.")]
Seed = Annotated[int, typer.Option("--seed", metavar="N", help="The same seed, the same games.")]
BotNames = Annotated[
    str,
    typer.Option(
        "--bots",
        metavar="NAME,...",
        help="From random, default, generous, taker, merchant and searcher."
        " The last takes any seats left.",
        autocompletion=bot_names,
    ),
]


_WORLDS = typer.Option(
    "--worlds",
    metavar="NAME|FILE",
    help='What bots assume: "diary", the one "usual" world, or a file from "kula fit".',
    autocompletion=lambda: ["diary", "usual", *map(str, Path().glob("*.toml"))],
)
WorldSet = Annotated[str, _WORLDS]
# For playing on from a log, where the default depends on the log.
LogsWorlds = Annotated[str | None, _WORLDS]


def chosen_games(path: Path, game: str | None, errors: list[Problem]) -> Iterator[Game]:
    """Yield the one game named, or else all. A file that gives no text is added to `errors`."""
    for found in games_under(path) if game is None else [read(path, game)]:
        if isinstance(found, FileError):
            errors.append(found.problem)
        else:
            yield found
