"""Printing. Results go to standard output and all else to standard error, always as plain text."""

import errno
import io
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from shutil import get_terminal_size
from typing import TYPE_CHECKING, Any, Final, TextIO

import msgspec

from engine.problems import KulaError, Problem
from kula_log.render.document import Document
from kula_log.render.terminal import Styled, lines, wrapped
from kula_log.support.files import atomic_write
from kula_log.support.text import printable

if TYPE_CHECKING:
    from rich.console import Console


_MOST_HINTS: Final = 20


def say(text: str = "", style: str | None = None) -> None:
    """Print a line of the result. Only a terminal gets Rich's `style`, and long lines wrapped."""
    _print(wrapped(text, _terminal_width(), style))


def show(document: Document, html: Path | None = None, width: int | None = None) -> None:
    """Print a document, and write it as a page if `html` names one. A pipe has no `width`."""
    try:
        if html:
            from kula_log.render.html_page import html_page

            write_file(html, html_page(document))
    finally:  # a file that cannot be written must not cost the results
        _print(lines(document, _terminal_width() or width))


def write_file(path: Path, text: str) -> None:
    with atomic_write(path) as scratch:
        scratch.write_bytes(text.encode())
    print_stderr(f"Wrote {path}.")


def _terminal_width() -> int | None:
    return max(get_terminal_size().columns, 40) if sys.stdout.isatty() else None


def _print(styled: Iterable[Styled]) -> None:
    output = console() if sys.stdout.isatty() else None
    for line, style in styled:
        if output:
            output.print(line, style=style, soft_wrap=True)
        else:
            print(line)


def print_stderr(text: str) -> None:
    """Print anything that is not the result."""
    print(printable(text, lines=True), file=sys.stderr)


def print_error(error: KulaError) -> None:
    print_stderr(" ".join([str(error), *getattr(error, "__notes__", ())]))


def print_data(parts: Iterable[str]) -> None:
    """Print CSV or the like: exactly for a program, and with no control code for a terminal."""
    for text in parts:
        print(printable(text, lines=True) if sys.stdout.isatty() else text, end="")


def show_hints(hints: Sequence[Problem]) -> None:
    """Print the first hints beside a result."""
    for hint in hints[:_MOST_HINTS]:
        print_stderr(str(hint))
    if len(hints) > _MOST_HINTS:
        print_stderr('There are more hints. "kula check" lists them all.')


def say_json(value: object) -> None:
    # ASCII only, so that the output is safe on a terminal and in any locale.
    print(json.dumps(msgspec.to_builtins(value), indent=2))


@contextmanager
def progress(doing: str) -> Iterator[Callable[[int, int], None]]:
    """Show a bar on a terminal. Yields the function that takes the amounts done and to do."""
    from rich.progress import Progress

    errors = console(stderr=True)
    with Progress(console=errors, transient=True, disable=not errors.is_terminal) as bar:
        task = bar.add_task(doing, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def console(*, stderr: bool = False) -> "Console":
    from rich.console import Console

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


class _Redirected(io.FileIO):
    """A pipe or a file, which drops what is written once nobody reads it.

    So after `| head` a command still does all of its work, and exits with its true code.
    """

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
