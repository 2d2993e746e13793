"""The prompt of `kula sql`, with history and completion."""

import re
from pathlib import Path
from typing import Final

import typer
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import WordCompleter
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

from engine.problems import KulaError, UsageError
from engine.words import count
from kula_log.archive import Archive
from kula_log.cli.sql_output import Format, Output, say_schema
from kula_log.cli.terminal import complain, say_table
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


def converse(archive: Archive, output: Output) -> None:
    games = archive.sql("SELECT count(*) FROM games").item()
    complain(f"{count(games, 'game')}. {_HELP}")
    session = PromptSession[str](
        "sql> ",
        multiline=True,
        prompt_continuation="...> ",
        history=_history(),
        completer=_completer(),
        complete_while_typing=False,
        key_bindings=_enter_when_complete(),
    )
    while True:
        try:
            entry = session.prompt().strip()
            if entry.rstrip(";").lower() in _LEAVE:
                return
            if entry.startswith("."):
                output = _obey(entry.rstrip(";").lower().split(), output)
            elif entry:
                output.answer(archive, entry)
        except EOFError:
            return
        except KeyboardInterrupt:
            continue
        except KulaError as error:
            complain(str(error))


def _obey(words: list[str], output: Output) -> Output:
    """Carry out a dot command, and return the output to use from now on."""
    match words:
        case [".tables"]:
            say_table(("table", "meaning"), [(t.name, t.comment) for t in ALL_TABLES.values()])
        case [".schema", *names]:
            say_schema(names, Output(Format.TABLE))
        case [".format", "table" | "csv" | "json" as name]:
            return Output(Format(name), raw=output.raw)
        case [".help"]:
            complain(_HELP)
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


def _completer() -> WordCompleter:
    meanings = {c.name: c.comment for table in reversed(ALL_TABLES.values()) for c in table.columns}
    meanings |= {table.name: table.comment for table in ALL_TABLES.values()}
    words = dict.fromkeys([*ALL_TABLES, *sorted(meanings), *_KEYWORDS.split(", "), *_COMMANDS])
    # A dot begins a word only at the start, so that `games.ti` completes its column.
    return WordCompleter(
        list(words), ignore_case=True, meta_dict=meanings, pattern=re.compile(r"^\w*(\.$)?")
    )


def _history() -> History:
    file = Path(typer.get_app_dir("kula-log"), "sql-history")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.open("ab").close()
    except OSError:
        return InMemoryHistory()
    return FileHistory(file)
