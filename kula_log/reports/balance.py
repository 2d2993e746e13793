"""The report on many games: every ready-made question about the rules, as one HTML file."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from engine.words import count
from kula_log.analysis.groups import name_and_settings
from kula_log.questions.answers import answer
from kula_log.questions.census import census
from kula_log.questions.filters import INCLUDABLE, make_filters
from kula_log.questions.group_names import group_names
from kula_log.questions.question_files import questions
from kula_log.questions.sections import Figures, capital
from kula_log.reports.answers import words
from kula_log.reports.answers.chart import GROUP_COLOURS, answer_chart, chart_note, key_chart
from kula_log.reports.html_page import render
from kula_log.reports.season import revisions, season_notes

if TYPE_CHECKING:
    from kula_log.archive import Archive


def balance_report(
    archive: "Archive", title: str = "Playtests", *, by: str | None = None, notes: bool = False
) -> str:
    """Return the page. Its charts have room for only so many groups, and it lists the others.

    Unfinished and partial games are left out, unless they are all that there is.
    """
    everything = census(archive, filters := make_filters(by=by))
    if not everything.groups:
        everything = census(archive, filters := replace(filters, include=INCLUDABLE))
    shown = everything.foremost(len(GROUP_COLOURS))
    names = group_names(everything.groups)
    about_rules = [question for question in questions() if not question.about_people]
    answers = [answer(archive, q, filters, shown) for q in about_rules] if shown.groups else []
    return render(
        "balance.html",
        title=title,
        everything=everything,
        shown=shown,
        names=names,
        main=next(iter(shown.foremost(1).groups), None),
        key_chart=key_chart(shown),
        left_out=words.left_out(everything),
        cautions=words.cautions(shown, (section for each in answers for section in each.sections)),
        answers=answers,
        pooled=words.pooled(everything),
        revisions=revisions(archive, filters, everything),
        nothing_compared=words.nothing_compared,
        notes=season_notes(archive, filters) if notes else None,
        name_and_settings=name_and_settings,
        answer_chart=answer_chart,
        chart_note=chart_note,
        figures_of=Figures,
        capital=capital,
        count=count,
    )
