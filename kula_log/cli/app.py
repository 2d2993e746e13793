"""The list of commands, as a Typer app."""

import re
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, Any, Final

import typer
from typer.core import TyperGroup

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


def load_command(name: str) -> Any:
    module = import_module(f"kula_log.cli.{name}")
    examples = "".join(f"\n  {example}" for example in module.EXAMPLES)
    alone = typer.Typer(add_completion=False, rich_markup_mode=None)
    alone.command(name, cls=PlainCommand, epilog=f"\b\nExamples:{examples}")(module.command)
    return typer.main.get_command(alone)


class _LazyGroup(TyperGroup):
    """Imports only the command that is run, since some need libraries that are slow to load."""

    def resolve_command(self, ctx: Any, args: list[str]) -> tuple[str | None, Any, list[str]]:
        name, _, rest = super().resolve_command(ctx, args)
        return name, load_command(name) if name else None, rest


app: Final = typer.Typer(
    name="kula",
    cls=_LazyGroup,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 100},
)
for _name, _summary in COMMANDS.items():
    app.command(_name, short_help=_summary)(lambda: None)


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


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True),
    ] = False,
) -> None:
    """Replay, query and analyse games of 'Ohana Proa. Start with: kula dashboard"""
