"""The prompt of `kula sql`, with history and completion."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Final

import typer
from prompt_toolkit import PromptSession
from prompt_toolkit.application import get_app
from prompt_toolkit.completion import (
    CompleteEvent,
    Completer,
    Completion,
    ConditionalCompleter,
    WordCompleter,
    merge_completers,
)
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

from engine.problems import KulaError, UsageError
from engine.words import count
from kula_log.archive import Archive
from kula_log.archive.own_tables import OwnTable, every_table
from kula_log.archive.sql_literals import identifier
from kula_log.cli.sql_output import Format, Output, say_schema
from kula_log.cli.terminal import print_error, print_stderr, show
from kula_log.render import document as d
from kula_log.tables import ALL_TABLES

_HELP: Final = """\
End a query with ; or an empty line. Tab completes, and the up arrow recalls.
  .tables          list the tables
  .schema TABLE    describe its columns
  .format NAME     table, csv or json
  .quit            leave, as does Ctrl-D"""
_COMMANDS: Final = (".tables", ".schema", ".format", ".help", ".quit")
_LEAVE: Final = (".quit", ".exit", "quit", "exit")
_KEYWORDS: Final = (
    "SELECT, DISTINCT, FROM, JOIN, LEFT JOIN, USING, WHERE, GROUP BY, HAVING, QUALIFY, ORDER BY,"
    " DESC, LIMIT, WITH, FILTER, PARTITION BY, DESCRIBE, SUMMARIZE, PIVOT, count, sum, avg, median"
)


def converse(archive: Archive, output: Output, own: Sequence[OwnTable]) -> None:
    games = archive.sql("SELECT count(*) FROM games").item()
    print_stderr(f"{count(games, 'game')}. {_HELP}")
    session = PromptSession[str](
        "sql> ",
        multiline=True,
        prompt_continuation="...> ",
        history=_history(),
        completer=_completer(own),
        complete_while_typing=False,
        key_bindings=_enter_when_complete(),
    )
    while True:
        try:
            entry = session.prompt().strip()
            if entry.rstrip(";").lower() in _LEAVE:
                return
            if entry.startswith("."):
                output = _obey(entry.rstrip(";").lower().split(), output, own)
            elif entry:
                output.answer(archive, entry, own)
        except EOFError:
            return
        except KeyboardInterrupt:
            continue
        except KulaError as error:
            print_error(error)


def _obey(words: list[str], output: Output, own: Sequence[OwnTable]) -> Output:
    """Carry out a dot command, and return the output to use from now on."""
    match words:
        case [".tables"]:
            rows = [(identifier(each.name), each.comment) for each in every_table(own).values()]
            show(d.Document("", [d.Table("tables", "", ("table", "meaning"), rows)]))
        case [".schema", *names]:
            say_schema(names, Output(Format.TABLE), own)
        case [".format", "table" | "csv" | "json" as name]:
            return Output(Format(name), raw=output.raw)
        case [".help"]:
            print_stderr(_HELP)
        case _:
            raise UsageError(f"That is not a command. {_HELP}")
    return output


def _enter_when_complete() -> KeyBindings:
    keys = KeyBindings()

    @keys.add("enter")
    def _(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        text = buffer.text.strip()
        ended = text.endswith(";") or not buffer.text.rpartition("\n")[2].strip()
        if ended or text.startswith(".") or text.lower() in _LEAVE:
            buffer.validate_and_handle()
        else:
            buffer.insert_text("\n")

    return keys


class _OwnNames(Completer):
    """Completes the names in the user's files from any word in them, and adds their quotes."""

    def __init__(self, own: Sequence[OwnTable]) -> None:
        self._meanings = {c.name: f"In {table.name}." for table in own for c in table.columns}
        self._meanings |= {table.name: table.comment for table in own}

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterator[Completion]:
        before = document.text_before_cursor
        if before.count('"') % 2:
            typed = before[before.rindex('"') :]
        else:
            typed = document.get_word_before_cursor(pattern=re.compile(r"^\w*"))
        start = re.compile(r"(?i)(?<!\w)" + re.escape(typed.removeprefix('"')))
        for name, meaning in self._meanings.items():
            if start.search(name):
                yield Completion(identifier(name), -len(typed), display_meta=meaning)


def _completer(own: Sequence[OwnTable]) -> Completer:
    meanings = {c.name: c.comment for table in reversed(ALL_TABLES.values()) for c in table.columns}
    meanings |= {table.name: table.comment for table in ALL_TABLES.values()}
    words = dict.fromkeys([*ALL_TABLES, *sorted(meanings), *_KEYWORDS.split(", "), *_COMMANDS])
    # A dot begins a word only at the start, so that `games.ti` completes its column.
    ours = WordCompleter(
        list(words), ignore_case=True, meta_dict=meanings, pattern=re.compile(r"^\w*(\.$)?")
    )
    outside_quotes = ConditionalCompleter(ours, Condition(_is_outside_quotes))
    return merge_completers([_OwnNames(own), outside_quotes], deduplicate=True)


def _is_outside_quotes() -> bool:
    return get_app().current_buffer.document.text_before_cursor.count('"') % 2 == 0


def _history() -> History:
    file = Path(typer.get_app_dir("kula-log"), "sql-history")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.open("ab").close()
    except OSError:
        return InMemoryHistory()
    return FileHistory(file)
