"""What every command does differently from Typer's: its help, and its wildcards on Windows."""

import re
from typing import Any

from typer.core import TyperArgument, TyperCommand, TyperOption

from kula_log.cli import wildcards


class PlainCommand(TyperCommand):
    """Gives help in the user's terms. Typer's own shows Python types and every number's bounds."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if not wildcards.SHELL_EXPANDS:
            options = (each for each in self.get_params(ctx) if isinstance(each, TyperOption))
            with_values = {name for each in options if not each.is_flag for name in each.opts}
            args = list(wildcards.expanded(args, with_values))
        return super().parse_args(ctx, args)

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        arguments = (each for each in self.get_params(ctx) if isinstance(each, TyperArgument))
        return [*map(_as_typed, arguments), "[OPTIONS]"]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
        for parameter in self.get_params(ctx):
            if record := parameter.get_help_record(ctx):
                name, text = record
                if isinstance(parameter, TyperArgument):
                    sections["Arguments"].append((_as_typed(parameter), _plain(text)))
                else:
                    sections["Options"].append((re.sub(r"<int.*>", "N", name), _plain(text)))
        for title, rows in sections.items():
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows)


def _as_typed(argument: TyperArgument) -> str:
    name = (argument.metavar or argument.name or "").upper().strip("[].")
    if argument.nargs != 1:
        name += "..."
    return name if argument.required else f"[{name}]"


def _plain(text: str) -> str:
    return (
        re.sub(r"(; )?[\d<=]*\bx[<>]=\d+", "", text).replace("  []", "").replace("  [required]", "")
    )
