"""Standard output and error, set up so that whatever is at their other end cannot stop a command.

A reader such as `head` may close its pipe at any moment. The command still does all of its work
and exits with its true code, and only the rest of what it prints is dropped.
"""

import errno
import io
import sys
from typing import Any, TextIO


class _Redirected(io.FileIO):
    """A pipe or a file, which drops what is written once nobody reads it."""

    abandoned = False

    def write(self, data: Any) -> int:
        if not self.abandoned:
            try:
                return super().write(data)
            except OSError as error:
                # Windows reports a closed pipe as an invalid argument.
                if not isinstance(error, ConnectionError) and error.errno != errno.EINVAL:
                    raise
                self.abandoned = True
        return len(data)


def prepare_streams() -> None:
    # A stream may be missing, and a program that has put its own in place keeps it.
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout is sys.__stdout__:
        sys.stdout = _prepared(sys.stdout)
    if isinstance(sys.stderr, io.TextIOWrapper) and sys.stderr is sys.__stderr__:
        sys.stderr = _prepared(sys.stderr)


def reader_has_gone() -> bool:
    """Whether the result is no longer read, so that work which only prints may stop."""
    raw = getattr(sys.stdout.buffer, "raw", None)
    return isinstance(raw, _Redirected) and raw.abandoned


def _prepared(stream: io.TextIOWrapper) -> TextIO:
    if stream.isatty():
        stream.reconfigure(errors="backslashreplace")  # a name must not crash an ASCII console
        return stream
    return io.TextIOWrapper(
        io.BufferedWriter(_Redirected(stream.fileno(), "w", closefd=False)),
        encoding="utf-8",  # Windows would choose a code page that lacks most names
        errors="backslashreplace",
        line_buffering=stream.line_buffering or stream.write_through,
    )
