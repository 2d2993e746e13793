"""The arguments and options that commands share, so that each is spelt and explained once."""

from pathlib import Path
from typing import Annotated, Final

import typer

from engine.rules import PRESETS, Rules
from engine.settings import SettingError, settings_of
from engine.words import quote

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
Jobs = Annotated[
    int | None,
    typer.Option("--jobs", "-j", min=1, max=1024, help="Worker processes. [default: all cores]"),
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
