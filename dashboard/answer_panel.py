"""An answer on a page: its sentences, its charts and its cautions."""

import streamlit as st

from dashboard import widgets
from dashboard.page_state import dark
from engine.words import count
from kula_log.questions.answers import Answer
from kula_log.questions.group_names import group_names
from kula_log.reports.answers.chart import GROUP_COLOURS, answer_chart, chart_note, key_chart
from kula_log.reports.answers.words import cautions, left_out, nothing_compared, pooled
from kula_log.support.escaping import printable

ACROSS = 3


def show(whole: Answer, name: str, compare_at: str) -> None:
    """Show an answer that has at least one group.

    `name` is unique on the page, and `compare_at` says where to split the games by a tag.
    """
    question, census, names = whole.question, whole.census, group_names(whole.census.groups)
    shown = whole
    if len(census.groups) > 1:
        charted = st.multiselect(
            f"Groups to chart, of {len(census.groups):,}",
            census.groups,
            default=list(census.foremost(len(GROUP_COLOURS)).groups),
            format_func=lambda group: printable(f"{names[group].short} ({census.groups[group]:,})"),
            max_selections=len(GROUP_COLOURS),
            placeholder="Choose a group",
            key=f"groups-{name}-{hash(tuple(census.groups))}",
        )
        shown = whole.only(charted)

    for opening in shown.openings():
        widgets.text(opening)
    for comparison in shown.comparisons:
        widgets.notice(comparison.sentence)
    for remark in filter(None, (nothing_compared(whole), pooled(census, compare_at))):
        widgets.notice(remark, "warning")
    counted = count(sum(census.groups.values()), "game")
    if len(census.groups) > 1:
        counted += f", in {len(census.groups):,} groups that are never pooled"
    widgets.text(f"{counted}. {left_out(census) or ''}", caption=True)
    widgets.text(f"{question.note} A line through a point is its 95% interval.", caption=True)

    if shown.sections:
        widgets.chart(key_chart(shown.census, dark=dark(), letters=150))
    across = max(min(ACROSS, len(shown.sections)), 2)
    for start in range(0, len(shown.sections), across):
        for place, section in zip(
            st.columns(across, gap="large"), shown.sections[start:], strict=False
        ):
            with place:
                st.markdown(f"**{widgets.plain(section.part.title)}**")
                widgets.chart(answer_chart(section, shown.census, dark=dark()))
                if note := chart_note(section):
                    widgets.text(note, caption=True)

    for sweep in question.sweeps:
        widgets.text(f"{sweep.purpose}:")
        st.code(sweep.command, "bash", wrap_lines=True)
    widgets.text("\n".join(cautions(shown.census, shown.sections)), caption=True)
