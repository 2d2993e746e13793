"""The entry point. Errors become messages and exit codes here and nowhere else."""

import gc
import os
import signal
import sys

from engine.problems import KulaError, UsageError
from kula_log.cli.app import app, as_typer_takes
from kula_log.cli.terminal import prepare_streams, print_error, print_stderr

BAD_DATA, BAD_USAGE, INTERRUPTED = 1, 2, 130


def main() -> None:
    gc.set_threshold(50_000)  # imports and games make many objects, and hardly any in a cycle
    prepare_streams()
    signals = _clean_up_when_ended()
    try:
        try:
            app(as_typer_takes(sys.argv[1:]), prog_name="kula")
        finally:
            sys.stdout.flush()
    except KulaError as error:
        print_error(error)
        sys.exit(BAD_USAGE if isinstance(error, UsageError) else BAD_DATA)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except Exception as error:
        if os.environ.get("KULA_DEBUG"):
            raise
        if isinstance(error, OSError | MemoryError):
            print_stderr(f"The system refused: {error or 'out of memory'}.")
        else:
            print_stderr(f"A fault in kula-log: {error!r}. Set KULA_DEBUG=1 to see where.")
        sys.exit(BAD_DATA)
    finally:
        if signals:  # DuckDB swallows a handler's exit, and reports it as it does Ctrl-C
            sys.exit(128 + signals[0])


def _clean_up_when_ended() -> list[int]:
    """Have `kill` and a closed terminal unwind the program, which deletes its temporary files.

    Return the list to which each such signal is added.
    """
    signals: list[int] = []

    def end(received: int, _frame: object) -> None:
        signals.append(received)
        sys.exit(128 + received)

    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)  # Windows has no SIGHUP
        if number and signal.getsignal(number) == signal.SIG_DFL:  # nohup ignores it on purpose
            signal.signal(number, end)
    return signals
