"""Printing. Results go to standard output and all else to standard error, always as plain text."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Final

import msgspec

from engine.problems import Problem
from kula_log.support.escaping import printable

if TYPE_CHECKING:
    from rich.console import Console

_MOST_HINTS: Final = 20


def say(text: str = "", style: str | None = None) -> None:
    """Print a line of the result. Only a terminal gets Rich's `style`, and long lines wrapped."""
    if not sys.stdout.isatty():
        print(printable(text))
        return
    output = console()
    for line in _wrapped(printable(text), output.width):
        output.print(line, style=style, soft_wrap=True)


def _wrapped(line: str, width: int) -> list[str]:
    """Break a line between words, and hang the rest a little further in than it began."""
    if len(line) <= width:
        return [line]
    from textwrap import wrap

    indent = len(line) - len(line.lstrip())
    hang = " " * (indent + 2) if indent else ""
    return wrap(line, width, subsequent_indent=hang, break_on_hyphens=False, break_long_words=False)


def complain(text: str) -> None:
    """Print anything that is not the result."""
    print(printable(text, lines=True), file=sys.stderr)


def show_hints(hints: Sequence[Problem]) -> None:
    """Print the first hints beside a result."""
    for hint in hints[:_MOST_HINTS]:
        complain(str(hint))
    if len(hints) > _MOST_HINTS:
        complain('There are more hints. "kula check" lists them all.')


def say_json(value: object) -> None:
    import json

    # ASCII only, so that the output is safe on a terminal and in any locale.
    print(json.dumps(msgspec.to_builtins(value), indent=2))


def say_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a table. Numbers go to the right, None is blank, and the first column stays whole."""
    from rich import box
    from rich.table import Table
    from rich.text import Text

    body = list(rows)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for index, heading in enumerate(headings):
        numeric = any(type(row[index]) in (int, float) for row in body)
        table.add_column(
            Text(printable(heading)),
            justify="right" if numeric else "left",
            overflow="fold",
            no_wrap=index == 0 and max((len(str(row[0])) for row in body), default=0) <= 32,
        )
    for row in body:
        table.add_row(*(Text("" if cell is None else printable(str(cell))) for cell in row))
    output = console()
    with output.capture() as captured:
        output.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))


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

    # A pipe has no width, and a folded cell would spoil it for grep.
    width = None if (sys.stderr if stderr else sys.stdout).isatty() else 10_000
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False, width=width)
