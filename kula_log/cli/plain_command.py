"""What every command does differently from Typer's: its help, and its wildcards on Windows."""

import glob
import os
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from typer.core import TyperArgument, TyperCommand, TyperOption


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
