import os
import sys
from io import BytesIO
from pathlib import Path
from typing import Annotated, Literal

import typer

from engine.problems import UsageError
from engine.words import count
from kula_log.archive import Archive
from kula_log.archive.indexing import files_with_games
from kula_log.archive.own_tables import NameTakenError, OwnTable, read_files
from kula_log.archive.sql_literals import identifier
from kula_log.cli import options as o
from kula_log.cli.archive import opened
from kula_log.cli.sql_output import Format, Output, say_schema
from kula_log.cli.terminal import print_stderr
from kula_log.formats.detection import format_of
from kula_log.formats.text import whole_text
from kula_log.questions.question_files import read_sql
from kula_log.support.files import require_not_input
from kula_log.tables import ALL_TABLES


def _table_names(ctx: typer.Context) -> list[str]:
    return list(ALL_TABLES) if ctx.params.get("schema") else []


def sql_command(
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="QUERY PATH",
            help="The SQL, a .sql file, or - for standard input; with none, a prompt opens."
            " Logs or folders after it are queried directly, in place of the archive.",
            autocompletion=_table_names,
        ),
    ] = None,
    archive: o.ArchiveFile = None,
    file: Annotated[
        Path | None, typer.Option("--file", "-f", metavar="FILE", help="Read the SQL from here.")
    ] = None,
    with_files: Annotated[
        list[str] | None,
        typer.Option(
            "--with",
            metavar="[NAME=]FILE",
            help="Add a CSV, Excel or Parquet file as a table, named after it. Can be repeated.",
        ),
    ] = None,
    form: Annotated[
        Format | None, typer.Option("--format", help="[default: table, or the extension of -o]")
    ] = None,
    as_json: o.AsJson = False,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", metavar="FILE", help="Write the result here.")
    ] = None,
    raw: Annotated[
        bool, typer.Option("--raw", help="CSV for a program: no marks for spreadsheets.")
    ] = False,
    schema: Annotated[
        bool, typer.Option("--schema", help="Describe every table and column, or the tables named.")
    ] = False,
    export: Annotated[
        Path | None,
        typer.Option("--export", metavar="DIR", help="Write every table here as Parquet."),
    ] = None,
    force: o.Force = False,
) -> None:
    """Query the archive, or logs directly, in read-only SQL.

    Examples:
    kula sql "SELECT person, avg(score) FROM players GROUP BY person"
    kula sql "FROM gifts" friday.kula
    kula sql "FROM players JOIN survey USING (game_id, player)" --with survey.csv
    kula sql --file pace.sql -o pace.csv
    kula sql --schema gifts
    kula sql --export tables
    kula sql
    """
    if as_json and form not in (None, Format.JSON):
        raise UsageError(f"Give --json or --format {form}, not both.")
    if export and (schema or file or out or with_files):
        raise UsageError("--export writes whole tables. For a query's result, use -o FILE.parquet.")
    output = Output.chosen(Format.JSON if as_json else form, out, raw=raw, force=force)
    own = _own_tables(with_files, out) if with_files else []
    if schema:
        say_schema(words or [], output, own)
        return
    query, names = _query_and_logs(words or [], file, takes_query=export is None)
    logs = list(map(Path, names))
    if query is None and export is None and not sys.stdin.isatty():
        query = _piped()
    if query is None and out:
        raise UsageError("-o takes the result of one query. Give the query too.")
    if query is not None and not query.strip():
        raise UsageError('There is no query. Try: kula sql "SELECT * FROM games"')
    with opened(archive, logs) as source:
        if out and out.exists():
            named = filter(None, [file, *map(Path, words or ())])
            require_not_input(out, [source.path, *named, *files_with_games(source.path)])
        if logs and source.path not in logs:
            _mention_doubts(source)
        if export:
            written = source.export(export, force=force)
            print_stderr(f"Wrote {count(len(written), 'table')} to {export}.")
        elif query is None:
            from kula_log.cli.sql_prompt import converse

            converse(source, output, own)
        else:
            output.answer(source, query, own)


def _own_tables(given: list[str], out: Path | None) -> list[OwnTable]:
    files = list(map(_name_and_file, given))
    if out:
        require_not_input(out, [file for _, file in files])
    try:
        tables = read_files(files)
    except NameTakenError as error:
        raise UsageError(f"{error} For example: --with mine=FILE") from None
    expected = {name or file.stem.lower() for name, file in files}
    for table in tables:
        if (typed := identifier(table.name)) not in expected:
            print_stderr(f"{table.source} is the table {typed}.")
        for remark in table.remarks:
            print_stderr(f"{table.source}: {remark}")
    return tables


def _name_and_file(given: str) -> tuple[str | None, Path]:
    name, _, file = given.partition("=")
    if file and name.isidentifier() and not os.path.exists(given):  # noqa: PTH110 - never raises
        return name, Path(os.path.expanduser(file))  # noqa: PTH111 - as a shell would have
    return None, Path(given)


def _mention_doubts(games: Archive) -> None:
    if errors := games.sql("SELECT count(*) FROM problems WHERE severity = 'error'").item():
        print_stderr(f"These logs have {count(errors, 'error')}, listed in the table problems.")
    if hints := games.sql("SELECT count(*) FROM hints").item():
        print_stderr(f"These logs have {count(hints, 'hint')}, listed in the table hints.")


def _query_and_logs(
    words: list[str], file: Path | None, *, takes_query: bool
) -> tuple[str | None, list[str]]:
    """Tell the query from the logs. There is no query if every word is a path."""
    if file:
        return read_sql(file), words
    kinds = list(map(_kind, words))
    place = next((index for index, kind in enumerate(kinds) if kind != "logs"), None)
    if place is None or not takes_query:
        return None, words
    query, logs = words[place], words[:place] + words[place + 1 :]
    if query.isalpha() and kinds.count("query") > 1:
        raise UsageError('Put the query in quotes: kula sql "SELECT * FROM games"')
    if query == "-":
        return _piped(), logs
    return read_sql(Path(query)) if kinds[place] == "script" else query, logs


def _kind(word: str) -> Literal["query", "script", "logs"]:
    exists = os.path.exists(word)  # noqa: PTH110 - Path.exists raises on a long query
    if not exists and len(word.split()) > 1:
        return "query"
    if word.lower().endswith(".sql"):
        return "script"
    return "logs" if exists or format_of(word) else "query"


def _piped() -> str:
    return whole_text(BytesIO(sys.stdin.buffer.read()))
