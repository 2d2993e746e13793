"""The entry point. Errors become messages and exit codes here and nowhere else."""

import io
import os
import sys

from engine.problems import KulaError, UsageError
from kula_log.cli.terminal import complain

BAD_DATA, BAD_USAGE, INTERRUPTED = 1, 2, 130


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a name must not crash an ASCII console
            stream.reconfigure(errors="backslashreplace")
    try:
        try:
            _run(sys.argv[1:])
        finally:
            sys.stdout.flush()
    except KulaError as error:
        complain(str(error))
        sys.exit(BAD_USAGE if isinstance(error, UsageError) else BAD_DATA)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # A check that was cut short has not passed.
        sys.exit(BAD_DATA if sys.argv[1:2] == ["check"] else 0)
    except Exception as error:
        if os.environ.get("KULA_DEBUG"):
            raise
        if isinstance(error, OSError | MemoryError):
            complain(f"The system refused: {error or 'out of memory'}.")
        else:
            complain(f"A fault in kula-log: {error!r}. Set KULA_DEBUG=1 to see where.")
        sys.exit(BAD_DATA)


def _run(arguments: list[str]) -> None:
    # Editors and hooks run a plain check on every save, and Typer takes longer to start than
    # the check takes. Windows goes through Typer, which expands wildcards there.
    paths = arguments[1:]
    plain = paths and not any(path.startswith("-") for path in paths) and os.name != "nt"
    if arguments[:1] == ["check"] and plain:
        from kula_log.cli.check_output import say_findings

        sys.exit(say_findings(paths))
    from kula_log.cli.app import as_typer_takes, build_app

    taken = as_typer_takes(arguments)
    try:
        # Only when it is given no arguments does Typer expand Windows' wildcards in its own.
        build_app(taken)(None if taken == arguments else taken, prog_name="kula")
    except SystemExit as stop:
        # Typer and Rich answer a closed pipe with exit 1, which here means bad data.
        if isinstance(stop.__context__, BrokenPipeError):
            raise BrokenPipeError from None
        raise
