import shutil
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Final

import typer

from engine.problems import UsageError
from kula_log.cli.options import ArchiveFile, AsJson, GroupBy, rule_sets
from kula_log.cli.source import opened
from kula_log.cli.terminal import complain, say, say_json

if TYPE_CHECKING:
    from kula_log.questions.answers import Answer

EXAMPLES = (
    "kula ask",
    "kula ask seats --players 4 --origin table",
    'kula ask 5 playtests --rules "advanced, prestige_end 39" --tag group=club',
    "kula ask length --by rules",
    "kula ask person --person Ana",
    "kula ask runaway --show-sql",
)
_WIDEST: Final = 100


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


def _question_names() -> list[str]:
    from kula_log.questions.question_files import questions

    return [question.name for question in questions()]


def _origins() -> list[str]:
    from kula_log.questions.filters import ORIGINS

    return list(ORIGINS)


def _includable() -> list[str]:
    from kula_log.questions.filters import INCLUDABLE

    return list(INCLUDABLE)


def command(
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
    archive: ArchiveFile = None,
    rules: Annotated[
        list[str] | None,
        typer.Option(
            "--rules",
            metavar="NAME|RULES|FILE",
            help='Only this rule set: its name, its file, or as in "advanced, prestige_end 39".'
            " Repeat to allow more.",
            autocompletion=rule_sets,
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
    by: GroupBy = None,
    show_sql: Annotated[
        bool, typer.Option("--show-sql", help="Print the query, and do not run it.")
    ] = False,
    form: Annotated[Format, typer.Option("--format", help="How to print it.")] = Format.table,
    as_json: AsJson = False,
) -> None:
    """Answer one of the designer's questions, with sample sizes and 95% intervals."""
    from kula_log.questions.filters import make_filters
    from kula_log.questions.query import question_sql
    from kula_log.questions.question_files import find_question

    if as_json and form is Format.csv:
        raise UsageError("Give --json or --format csv, not both.")
    form = Format.json if as_json else form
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

    from kula_log.questions.answers import answer
    from kula_log.reports.answers.words import nothing_counts

    with opened(archive, logs or ()) as source:
        _show(found := answer(source, question, filters), form)
        if not found.census.groups:
            complain(nothing_counts(found.census))


def _list(form: Format) -> None:
    from kula_log.questions.question_files import questions
    from kula_log.reports.answers.terminal import catalogue_lines

    rows = [{"number": q.number, "name": q.name, "question": q.title} for q in questions()]
    if form is Format.json:
        say_json(rows)
    elif form is Format.csv:
        import polars as pl

        from kula_log.archive.exports import csv_text

        print(*csv_text([pl.DataFrame(rows)]), end="")
    else:
        _say(catalogue_lines(questions(), _width()))
        say()
        say("Ask one by name or number: kula ask seats", "dim")


def _show(answer: "Answer", form: Format) -> None:
    from kula_log.archive.exports import csv_text
    from kula_log.reports.answers.terminal import answer_lines
    from kula_log.reports.answers.words import answer_summary, left_out, pooled

    if form is Format.json:
        say_json(answer_summary(answer))
    elif form is Format.csv:
        print(*csv_text([answer.frame()]), end="")
        compared = (each.sentence for each in answer.comparisons)
        for remark in filter(None, (left_out(answer.census), pooled(answer.census), *compared)):
            complain(remark)
    else:
        _say(answer_lines(answer, _width()))


def _say(lines: Iterable[tuple[str, str | None]]) -> None:
    for text, style in lines:
        say(text, style)


def _width() -> int:
    return max(40, min(shutil.get_terminal_size().columns, _WIDEST))
