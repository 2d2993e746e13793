"""The list of commands, as a Typer app."""

import re
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, Final

import typer

from kula_log.cli.plain_command import PlainCommand

# Each is a module here, with a function `command` whose docstring is the help, and `EXAMPLES`.
COMMANDS: Final = {
    "dashboard": "Step through games, chart them and query them.",
    "replay": "Tell a game event by event.",
    "check": "List every problem in some logs.",
    "report": "Write a post-mortem or a balance report.",
    "review": "Say which moves decided a game, and what was better.",
    "branch": "Write a log that leaves a game at some event.",
    "record": "Record a game as it is played.",
    "table": "Record a game by tapping its map.",
    "convert": "Write a log in another format.",
    "index": "Bring the archive up to date.",
    "sql": "Query games in read-only SQL.",
    "ask": "Answer one of the designer's questions.",
    "whatif": "Rescore recorded games under other rules.",
    "simulate": "Have bots play games, and write their logs.",
    "sweep": "Compare rule variants by self-play.",
    "tournament": "Rank bots against each other.",
    "rules": "Show the settings and their sources.",
    "template": "Write an empty log or score sheet.",
    "schema": "Print the JSON Schema of a log's line.",
}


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
        epilog = f"\b\nExamples:{examples}"
        app.command(name, cls=PlainCommand, short_help=COMMANDS[name], epilog=epilog)(
            module.command
        )
    return app


def as_typer_takes(arguments: Sequence[str]) -> list[str]:
    """Allow `kula help NAME`, and several KEY=VALUE pairs after one `--set`."""
    if arguments and arguments[0] == "help":
        return [*arguments[1:2], "--help"]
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
