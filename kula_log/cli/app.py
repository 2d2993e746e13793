"""The list of commands, as a Typer app."""

import re
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, Final

import typer

# Each is a module here, with a function `command` whose docstring is the help, and `EXAMPLES`.
COMMANDS: Final = (
    *("dashboard", "replay", "check", "report", "record", "convert", "index", "sql", "ask"),
    *("whatif", "simulate", "sweep", "tournament", "rules", "template", "schema"),
)


def build_app(arguments: Sequence[str] = ()) -> typer.Typer:
    """Return the app. If the arguments name a command, only that one is imported."""
    app = typer.Typer(
        name="kula",
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 100},
    )
    app.callback()(_options)
    for name in [arguments[0]] if arguments and arguments[0] in COMMANDS else COMMANDS:
        module = import_module(f"kula_log.cli.{name}")
        examples = "".join(f"\n  {example}" for example in module.EXAMPLES)
        app.command(name, epilog=f"\b\nExamples:{examples}")(module.command)
    return app


def spread_settings(arguments: Sequence[str]) -> list[str]:
    """Let one `--set` take several KEY=VALUE pairs, which Typer cannot express."""
    spread: list[str] = []
    for argument in arguments:
        if spread[-2:-1] == ["--set"] and re.match(r"\w[\w.-]*=", argument):
            spread.append("--set")
        spread.append(argument)
    return spread


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"kula-log {version('kula-log')}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True),
    ] = False,
) -> None:
    """Replay, query and analyse games of 'Ohana Proa. Start with: kula dashboard"""
