"""The entry point. Errors become messages and exit codes here and nowhere else."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, Final

import typer

from engine.problems import KulaError, UsageError
from kula_log.cli.terminal import complain

# Each is a module here, with a function `command` whose docstring is the help, and `EXAMPLES`.
COMMANDS: Final = (
    *("dashboard", "replay", "check", "report", "record", "convert", "index", "sql", "ask"),
    *("whatif", "simulate", "sweep", "tournament", "rules", "template", "schema"),
)
BAD_DATA, BAD_USAGE, INTERRUPTED = 1, 2, 130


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


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a name must not crash an ASCII console
            stream.reconfigure(errors="backslashreplace")
    try:
        try:
            build_app(sys.argv[1:])(prog_name="kula")
        finally:
            sys.stdout.flush()
    except KulaError as error:
        complain(str(error))
        sys.exit(BAD_USAGE if isinstance(error, UsageError) else BAD_DATA)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(0)
    except Exception as error:
        if os.environ.get("KULA_DEBUG"):
            raise
        if isinstance(error, OSError | MemoryError):
            complain(f"The system refused: {error or 'out of memory'}.")
        else:
            complain(f"A fault in kula-log: {error!r}. Set KULA_DEBUG=1 to see where.")
        sys.exit(BAD_DATA)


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
