"""Expanding `*`, `?` and `~` in paths, which shells on Windows leave to the program.

Typer's own expansion would also rewrite a title, and the `$name` or `%text%` in a query.
"""

import glob
import os
from collections.abc import Collection, Iterator, Sequence

SHELL_EXPANDS = os.name != "nt"


def expanded(arguments: Sequence[str], options_with_values: Collection[str]) -> Iterator[str]:
    """Yield the arguments, with each pattern that matches files replaced by those files."""
    for before, argument in zip(["", *arguments], arguments, strict=False):
        if argument.startswith(("~/", "~\\")):
            argument = os.path.expanduser(argument)  # noqa: PTH111 - the rest stays as typed
        if before in options_with_values or not {"*", "?"} & set(argument):
            yield argument
        else:
            pattern = argument.replace("[", "[[]")  # a bracket is an ordinary letter on Windows
            yield from sorted(glob.glob(pattern, recursive=True)) or [argument]  # noqa: PTH207
