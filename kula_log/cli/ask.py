import shutil
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Final

import polars as pl
import typer

from engine.problems import UsageError
from kula_log.archive.exports import csv_text
from kula_log.cli import options as o
from kula_log.cli.archive import opened
from kula_log.cli.terminal import print_data, print_stderr, say, say_json, show
from kula_log.questions.answers import Answer, answer
from kula_log.questions.filters import INCLUDABLE, ORIGINS, make_filters
from kula_log.questions.query import question_sql
from kula_log.questions.question_files import find_question, questions
from kula_log.render import document as d
from kula_log.render.terminal import lines
from kula_log.reports.answers import (
    answer_document,
    answer_summary,
    left_out,
    nothing_counts,
    pooled,
)

_WIDEST: Final = 100


class AnswerFormat(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


def _question_names() -> list[str]:
    return [question.name for question in questions()]


def _origins() -> list[str]:
    return list(ORIGINS)


def _includable() -> list[str]:
    return list(INCLUDABLE)


def ask_command(
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="[NAME]",
            help="A question's name or number, or a .sql file of your own. With none, lists them.",
            autocompletion=_question_names,
        ),
    ] = None,
    logs: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[PATH]...", help="Logs or folders to ask, in place of the archive."
        ),
    ] = None,
    archive: o.ArchiveFile = None,
    rules: Annotated[
        list[str] | None,
        typer.Option(
            "--rules",
            metavar="NAME|RULES|FILE",
            help='Only this rule set: its name, its file, or as in "advanced, prestige_end 39".'
            " Repeat to allow more.",
            autocompletion=o.rule_sets,
        ),
    ] = None,
    players: Annotated[
        list[int] | None,
        typer.Option(metavar="N", min=2, max=6, help="Only this player count. Repeat for more."),
    ] = None,
    origin: Annotated[
        list[str] | None,
        typer.Option(
            metavar="table|simulated|invented",
            help="Only games of this origin.",
            autocompletion=_origins,
        ),
    ] = None,
    tag: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME[=VALUE]", help="Only games with this tag. Repeat to narrow."),
    ] = None,
    include: Annotated[
        list[str] | None,
        typer.Option(
            metavar="unfinished|partial",
            help="Count these too, in groups of their own.",
            autocompletion=_includable,
        ),
    ] = None,
    person: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="Only this person's games, under any spelling. Repeat to narrow."
        ),
    ] = None,
    by: o.GroupBy = None,
    show_sql: Annotated[
        bool, typer.Option("--show-sql", help="Print the query, and do not run it.")
    ] = False,
    form: Annotated[
        AnswerFormat, typer.Option("--format", help="How to print it.")
    ] = AnswerFormat.table,
    as_json: o.AsJson = False,
    html: o.Html = None,
    force: o.Force = False,
) -> None:
    """Answer one of the designer's questions, with sample sizes and 95% intervals.

    Examples:
    kula ask
    kula ask seats --players 4 --origin table
    kula ask 5 playtests --rules "advanced, prestige_end 39" --tag group=club
    kula ask length --by rules
    kula ask person --person Ana
    kula ask runaway --show-sql
    """
    o.require_page(html, force=force, as_json=as_json or form is not AnswerFormat.table)
    if as_json and form is AnswerFormat.csv:
        raise UsageError("Give --json or --format csv, not both.")
    form = AnswerFormat.json if as_json else form
    filters = make_filters(
        rules or (), players or (), origin or (), tag or (), include or (), by, person or ()
    )
    if name is None:
        if show_sql:
            raise UsageError("--show-sql needs a question, as in: kula ask seats --show-sql")
        _list(form)
        return
    question = find_question(name)
    if show_sql:
        for line in f"{question_sql(question, filters)};".split("\n"):
            say(line.expandtabs(4))
        return

    with opened(archive, logs or ()) as source:
        _show(found := answer(source, question, filters), form, html)
        if not found.census.groups:
            print_stderr(nothing_counts(found.census))


def _list(form: AnswerFormat) -> None:
    rows: list[dict[str, d.Cell]] = [
        {"number": q.number, "name": q.name, "question": q.title} for q in questions()
    ]
    if form is AnswerFormat.json:
        say_json(rows)
    elif form is AnswerFormat.csv:
        print_data(csv_text([pl.DataFrame(rows)]))
    else:
        table = d.Table("questions", "", list(rows[0]), [list(row.values()) for row in rows])
        show(d.Document("", [table, d.Remark("Ask one by name or number: kula ask seats")]))


def _show(answer: Answer, form: AnswerFormat, html: Path | None) -> None:
    if form is AnswerFormat.json:
        say_json(answer_summary(answer))
    elif form is AnswerFormat.csv:
        print_data(csv_text([answer.frame()]))
        said = [left_out(answer.census), *(each.sentence for each in answer.comparisons)]
        remarks = [*pooled(answer.census), *map(d.Remark, filter(None, said))]
        for line, _ in lines(d.Document("", remarks), None):
            print_stderr(line)
    else:
        show(answer_document(answer), html, min(shutil.get_terminal_size().columns, _WIDEST))
