"""The designer's questions, as charts with intervals."""

import streamlit as st
from msgspec.structs import replace

from dashboard import archive_pages, widgets
from dashboard.choice_boxes import one_of
from dashboard.page_state import fill_address, request_sql
from dashboard.pages import page
from kula_log.questions.answers import answer
from kula_log.questions.filters import BY_RULES
from kula_log.questions.question_files import questions
from kula_log.reports.answers import left_out

archive, offered = archive_pages.opened()
by_name = {question.name: question for question in questions() if not question.follows_person}
st.header("Questions", anchor=False)
if st.query_params.get("question") in by_name:
    st.session_state.question = st.query_params["question"]
tags = {f"tag:{tag.lower()}": f"Tag: {tag}" for tag, _ in offered.tags}
ways = {"": "Nothing", BY_RULES: "Rule set", **tags}
asking, comparing = st.columns([10, 3], vertical_alignment="bottom")
with asking:
    name = one_of(
        "Question",
        by_name,
        "question",
        lambda name: f"{by_name[name].number or '+'}. {by_name[name].title}",
        lambda name: st.query_params.update(question=name),
        label_visibility="collapsed",
    )
with comparing:
    by = one_of("Compare by", ways, "compare-by", ways.__getitem__) or ""
assert name
fill_address({"question": name})
question, places = by_name[name], st.columns([3, 2, 2, 3, 3])
filters = replace(archive_pages.counting_boxes(offered, places), by=by)
with st.spinner("Counting…"):
    whole = archive_pages.looked_up(answer, archive, question, filters)

if not whole.census.groups:
    advice = "Clear a filter, or count unfinished and partial games too."
    widgets.empty(f"No game counts. {left_out(whole.census) or ''} {advice}")
archive_pages.show_answer(whole, "questions", '"Compare by"')
if question.sweeps:
    st.page_link(page("design"), label="Let bots try other settings", icon=":material/casino:")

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
