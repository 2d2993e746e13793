"""The designer's questions, as charts with intervals."""

import streamlit as st
from msgspec.structs import replace

from dashboard import answer_panel, archive_pages, widgets
from dashboard.page_state import request_sql
from dashboard.pages import page
from kula_log.questions.answers import answer
from kula_log.questions.filters import BY_RULES
from kula_log.questions.question_files import questions
from kula_log.reports.answers import left_out
from kula_log.support.text import printable

archive, offered = archive_pages.opened()
by_name = {question.name: question for question in questions() if not question.follows_person}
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
filters = replace(archive_pages.counting_boxes(offered, places), by=by)
with st.spinner("Counting…"):
    whole = archive_pages.looked_up(answer, archive, question, filters)

if not whole.census.groups:
    advice = "Clear a filter, or count unfinished and partial games too."
    widgets.empty(f"No game counts. {left_out(whole.census) or ''} {advice}")
answer_panel.show(whole, "questions", '"Compare by"')

if whole.sections:
    frame = whole.frame()
    ahead = ["part", "label", "value", "low", "high", "games", "unit"]
    frame = frame.select(*ahead, *(column for column in frame.columns if column not in ahead))
    with st.expander("The figures"):
        widgets.table(frame, name)
with st.expander("The query"):
    if st.button("Open it in the SQL console", icon=":material/database:"):
        request_sql(whole.sql)
        st.switch_page(page("sql"))
    st.code(whole.sql, "sql", height=360)
