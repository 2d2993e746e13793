"""One person's results, habits and exchanges, and whether experience wins."""

import streamlit as st
from msgspec.structs import replace

from dashboard import answer_panel, archive_pages, widgets
from engine.problems import KulaError
from kula_log.questions.answers import Answer, answer
from kula_log.questions.game_search import people, spellings
from kula_log.questions.question_files import find_question
from kula_log.reports.answers import left_out, overall_record
from kula_log.support.text import printable


def show(found: Answer) -> None:
    if found.census.groups:
        answer_panel.show(found, found.question.name, "the Tag filter")
    else:
        widgets.notice(f"No game counts. {left_out(found.census) or ''}")


archive, offered = archive_pages.opened()
st.header("People", anchor=False)
try:
    known = archive_pages.looked_up(people, archive)
except KulaError:
    widgets.empty('This archive is from another release. "kula index" brings it up to date.')
if not known:
    widgets.empty("No log here names its players.")
if "person" not in st.session_state and st.query_params.get("person") in known:
    st.session_state.person = st.query_params["person"]
person = st.selectbox(
    "Person", known, format_func=printable, key="person", persist_state="session", width=320
)
st.query_params["person"] = person
filters = archive_pages.counting_boxes(offered, st.columns([3, 2, 2, 3, 3]))

with st.spinner("Counting…"):
    theirs = archive_pages.looked_up(
        answer, archive, find_question("person"), replace(filters, people=(person,))
    )
st.subheader(widgets.plain(person), anchor=False)
widgets.text(
    f"{archive_pages.looked_up(spellings, archive, person)}"
    " A people.toml beside the logs can give other names.",
    caption=True,
)
for record in overall_record(theirs):
    widgets.text(record)
show(theirs)

experience = find_question("experience")
st.subheader(experience.title, anchor=False)
st.caption("This counts everyone's games.")
with st.spinner("Counting…"):
    everyone = archive_pages.looked_up(answer, archive, experience, filters)
show(everyone)
