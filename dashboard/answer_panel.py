"""An answer on a page: its sentences, its charts and its cautions."""

import streamlit as st

from dashboard import document_view
from kula_log.questions.answers import Answer
from kula_log.questions.groups import group_names
from kula_log.render.document import Remark
from kula_log.reports.answer_chart import GROUP_COLOURS
from kula_log.reports.answers import (
    answer_blocks,
    cautions,
    counted,
)
from kula_log.support.text import printable


def show(whole: Answer, name: str, compare_at: str) -> None:
    """Show an answer that has at least one group.

    `name` is unique on the page, and `compare_at` says where to split the games by a tag.
    """
    census, names = whole.census, group_names(whole.census.groups)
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

    blocks = answer_blocks(shown, name, counted(census, compare_at))
    document_view.show([*blocks, *map(Remark, cautions(shown.census, shown.sections))])
