"""The list of commands, as a Typer app, and what each does differently from Typer's own."""

import glob
import os
import re
from collections.abc import Collection, Iterator, Sequence
from importlib import import_module
from inspect import cleandoc
from textwrap import indent
from typing import Annotated, Any, Final

import typer
from typer.core import TyperArgument, TyperCommand, TyperGroup, TyperOption


class PlainCommand(TyperCommand):
    """Gives help in the user's terms. Typer's own shows Python types and every number's bounds."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if not SHELL_EXPANDS:
            options = (each for each in self.get_params(ctx) if isinstance(each, TyperOption))
            with_values = {name for each in options if not each.is_flag for name in each.opts}
            args = list(_expanded(args, with_values))
        return super().parse_args(ctx, args)

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        arguments = (each for each in self.get_params(ctx) if isinstance(each, TyperArgument))
        return [*map(_as_typed, arguments), "[OPTIONS]"]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        arguments, options = [], []
        for each in self.get_params(ctx):
            if isinstance(each, TyperArgument):
                arguments.append((_as_typed(each), each.help or ""))
            elif isinstance(each, TyperOption) and (record := each.get_help_record(ctx)):
                shown = each.show_default and not each.is_flag and each.default not in (None, "")
                default = f"  [default: {each.default}]" if shown else ""
                options.append((record[0], f"{each.help or ''}{default}".strip()))
        for title, rows in ("Arguments", arguments), ("Options", options):
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows)


def _as_typed(argument: TyperArgument) -> str:
    name = (argument.metavar or "").strip("[].") + ("" if argument.nargs == 1 else "...")
    return name if argument.required else f"[{name}]"


SHELL_EXPANDS = os.name != "nt"  # shells on Windows leave `*`, `?` and `~` to the program


def _expanded(arguments: Sequence[str], options_with_values: Collection[str]) -> Iterator[str]:
    """Yield the arguments, with each pattern that matches files replaced by those files.

    Typer's own expansion would also rewrite a title, and the `$name` or `%text%` in a query.
    """
    for before, argument in zip(["", *arguments], arguments, strict=False):
        if argument.startswith(("~/", "~\\")):
            argument = os.path.expanduser(argument)  # noqa: PTH111 - the rest stays as typed
        if before in options_with_values or not {"*", "?"} & set(argument):
            yield argument
        else:
            pattern = argument.replace("[", "[[]")  # a bracket is an ordinary letter on Windows
            yield from sorted(glob.glob(pattern, recursive=True)) or [argument]  # noqa: PTH207


# Each has its module here, and its summary. Its help is the docstring of NAME_command.
COMMANDS: Final = {
    "dashboard": ("serve", "Step through games, chart them and query them."),
    "replay": ("logs", "Tell a game event by event."),
    "check": ("logs", "List every problem in some logs."),
    "report": ("report", "Write a post-mortem or a balance report."),
    "review": ("review", "Say which moves decided a game, and what was better."),
    "branch": ("review", "Write a log that leaves a game at some event."),
    "record": ("record", "Record a game as it is played."),
    "table": ("serve", "Record a game by tapping its map."),
    "convert": ("logs", "Write a log in another format."),
    "index": ("archive", "Bring the archive up to date."),
    "sql": ("sql", "Query games in read-only SQL."),
    "ask": ("ask", "Answer one of the designer's questions."),
    "whatif": ("whatif", "Rescore recorded games under other rules."),
    "simulate": ("selfplay", "Have bots play games, and write their logs."),
    "sweep": ("selfplay", "Compare rule variants by self-play."),
    "fit": ("design", "Teach self-play what your own games are like."),
    "tune": ("design", "Search for rules that meet your goals."),
    "audit": ("design", "Find dead or harmful options, and loops."),
    "tournament": ("selfplay", "Rank bots against each other."),
    "rules": ("rules", "Show the settings and their sources."),
    "template": ("logs", "Write an empty log or score sheet."),
    "schema": ("logs", "Print the JSON Schema of a log's line."),
}


def load_command(name: str) -> Any:
    function = getattr(import_module(f"kula_log.cli.{COMMANDS[name][0]}"), f"{name}_command")
    about, _, examples = cleandoc(function.__doc__).partition("\n\nExamples:")
    epilog = f"\b\nExamples:{indent(examples, '  ')}"
    alone = typer.Typer(add_completion=False, rich_markup_mode=None)
    alone.command(name, cls=PlainCommand, help=about, epilog=epilog)(function)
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
for _name, (_, _summary) in COMMANDS.items():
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
