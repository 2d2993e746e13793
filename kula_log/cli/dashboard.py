from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

EXAMPLES = (
    "kula dashboard",
    "kula dashboard playtests/",
    "kula dashboard --archive kula.duckdb --port 8600 --no-browser",
)


def command(
    path: Annotated[
        Path | None,
        typer.Argument(metavar="[PATH]", help="A log or a folder. [default: the samples]"),
    ] = None,
    archive: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Browse this archive. With a PATH, index that into it."),
    ] = None,
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, metavar="N", help="[default: the first free from 8501]"),
    ] = None,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the address.")
    ] = False,
) -> None:
    """Step through games, chart them and query them, in your browser."""
    # Started by name, like a program: the dashboard depends on this package and not the reverse.
    import_module("dashboard.server").serve(path, archive, port, open_browser=not no_browser)
