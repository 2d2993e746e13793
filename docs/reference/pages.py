"""The reference pages, made from the code. A test fails when the files here are stale."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from typer.testing import CliRunner

import kula_log
from engine.clauses import FACTS
from engine.rules import PRESETS
from engine.selfplay.model import Model
from engine.settings import show_value
from kula_log.cli.app import COMMANDS, app
from kula_log.reports.rules import SOURCES, settings_table
from kula_log.tables import ALL_TABLES

FOLDER = Path(__file__).parent


def pages() -> dict[str, str]:
    texts = {"commands.md": _commands(), "settings.md": _settings(), "tables.md": _tables()}
    mark = "<!-- Made by `make docs`. Change the code, not this page. -->"
    made = {name: "\n\n".join([mark, *parts]) + "\n" for name, parts in texts.items()}
    return made | {"log.schema.json": json.dumps(kula_log.json_schema(), indent=1) + "\n"}


def _commands() -> Iterator[str]:
    yield "# Commands"
    yield (
        "Results go to standard output, and all else to standard error. The exit code is 0 for"
        " success, 1 for bad data, 2 for bad usage and 130 after Ctrl-C."
        " `kula --install-completion` sets up shell completion."
    )
    for name in COMMANDS:
        shown = CliRunner().invoke(app, [name, "--help"], terminal_width=100).output
        yield f"## kula {name}"
        yield f"```text\n{shown.rstrip()}\n```"


def _settings() -> Iterator[str]:
    yield "# Settings"
    yield SOURCES
    for title, columns in (("The rules", PRESETS), ("The self-play model", {"default": Model()})):
        headings, rows = settings_table(columns)
        yield f"## {title}"
        yield _table(headings, ([f"`{name}`", *map(show_value, rest)] for name, *rest in rows))
    yield "## Facts that a clause may ask"
    yield (
        "Each fact is as it stood just before the event, or just after it for a clause that ends"
        " the game. A yes is 1 and a no is 0. [Trying rules](../trying-rules.md#clauses) shows how"
        " to use them."
    )
    meanings = {fact: meaning for facts in FACTS.values() for fact, meaning in facts.items()}
    known = (
        (f"`{fact}`", ", ".join(on for on in FACTS if fact in FACTS[on]), meaning)
        for fact, meaning in meanings.items()
    )
    yield _table(("fact", "known on", "meaning"), known)


def _tables() -> Iterator[str]:
    yield "# Tables"
    yield "The archive and `kula_log.frames` have the same tables. `player` is always a name."
    for table in ALL_TABLES.values():
        yield f"## {table.name}"
        yield table.comment
        rows = ((f"`{column.name}`", column.type, column.comment) for column in table.columns)
        yield _table(("column", "type", "meaning"), rows)


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (headings, ["---"] * len(headings), *rows))
