"""The designer's questions, as charts with intervals."""

import polars as pl
import streamlit as st
from msgspec.structs import replace

from dashboard import archive_pages, widgets
from dashboard.page_state import dark, request_sql
from dashboard.pages import page
from engine.words import count
from kula_log.questions.answers import answer
from kula_log.questions.filters import BY_RULES, INCLUDABLE
from kula_log.questions.group_names import group_names
from kula_log.questions.question_files import questions
from kula_log.render.wording import ASSUMED_BRACKETS
from kula_log.reports.answers.chart import GROUP_COLOURS, answer_chart, chart_note, key_chart
from kula_log.reports.answers.words import cautions, left_out, nothing_compared, pooled
from kula_log.support.escaping import printable

ACROSS = 3

archive, offered = archive_pages.opened()
by_name = {question.name: question for question in questions()}
st.header("Questions", anchor=False)
if "question" not in st.session_state and st.query_params.get("question") in by_name:
    st.session_state.question = st.query_params["question"]
asking, comparing = st.columns([10, 3], vertical_alignment="bottom")
name = asking.selectbox(
    "Question",
    by_name,
    format_func=lambda name: f"{by_name[name].number or '+'}. {by_name[name].title}",
    key="question",
    label_visibility="collapsed",
    persist_state="session",
)
st.query_params["question"] = name
tags = {f"tag:{tag.lower()}": f"Tag: {tag}" for tag, _ in offered.tags}
ways = {"": "Nothing", BY_RULES: "Rule set", **tags}
by = comparing.selectbox(
    "Compare by",
    ways,
    format_func=lambda way: printable(ways[way]),
    key="compare-by",
    persist_state="session",
)
question, places = by_name[name], st.columns([3, 2, 2, 3, 3])
filters = replace(
    archive_pages.filter_boxes(offered, places),
    by=by,
    include=tuple(
        places[4].multiselect(
            "Also count",
            INCLUDABLE,
            placeholder="Only whole games",
            key="include",
            persist_state="session",
        )
    ),
)
with st.spinner("Counting…"):
    whole = archive_pages.looked_up(answer, archive, question, filters)

census, names = whole.census, group_names(whole.census.groups)
if not census.groups:
    advice = "Clear a filter, or count unfinished and partial games too."
    widgets.empty(f"No game counts. {left_out(census) or ''} {advice}")
shown = whole
if len(census.groups) > 1:
    charted = st.multiselect(
        f"Groups to chart, of {len(census.groups):,}",
        census.groups,
        default=list(census.foremost(len(GROUP_COLOURS)).groups),
        format_func=lambda group: printable(f"{names[group].short} ({census.groups[group]:,})"),
        max_selections=len(GROUP_COLOURS),
        placeholder="Choose a group",
    )
    shown = whole.only(charted)

for opening in shown.openings():
    widgets.text(opening)
for comparison in shown.comparisons:
    widgets.notice(comparison.sentence)
for remark in filter(None, (nothing_compared(whole), pooled(census, '"Compare by"'))):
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
assumed = shown.census.assumes_brackets and question.needs_winners
brackets = [ASSUMED_BRACKETS] if assumed else []
widgets.text("\n".join([*cautions(shown.census, shown.sections), *brackets]), caption=True)

if whole.sections:
    frame = whole.frame()
    ahead = ["part", "label", "value", "low", "high", "games", "unit"]
    frame = frame.select(*ahead, *(column for column in frame.columns if column not in ahead))
    with st.expander("The figures"):
        widgets.table(frame, name)
differences = [
    (comparison.title, each.name, *each.cells(), each.verdict)
    for comparison in whole.comparisons
    for each in comparison.differences
]
if differences:
    headings = [
        "groups",
        "figure",
        "before",
        "after",
        "difference",
        "95% interval",
        "can tell from luck",
    ]
    with st.expander("The differences", expanded=True):
        widgets.table(pl.DataFrame(differences, headings, orient="row"), f"{name}-differences")
with st.expander("The query"):
    if st.button("Open it in the SQL console", icon=":material/database:"):
        request_sql(whole.sql)
        st.switch_page(page("sql"))
    st.code(whole.sql, "sql", height=360)
