"""One person's results, habits, exchanges and games, and whether experience wins."""

import streamlit as st
from msgspec.structs import replace

from dashboard import archive_pages, widgets
from dashboard.archive_pages import GAMES_AT_ONCE, looked_up
from dashboard.choice_boxes import one_of
from dashboard.page_state import fill_address
from engine.problems import KulaError
from engine.words import count, quote, suggest
from kula_log.questions.answers import Answer, answer
from kula_log.questions.game_search import Search, count_games, people, person_called, spellings
from kula_log.questions.question_files import find_question
from kula_log.reports.answers import left_out, overall_record


def show(found: Answer) -> None:
    if found.census.groups:
        archive_pages.show_answer(found, found.question.name, "the Tag filter")
    else:
        widgets.notice(f"No game counts. {left_out(found.census) or ''}")


archive, offered = archive_pages.opened()
st.header("People", anchor=False)
try:
    known = looked_up(people, archive)
except KulaError:
    widgets.empty('This archive is from another release. "kula index" brings it up to date.')
if not known:
    widgets.empty("No log here names its players.")
asked = st.query_params.get("person") or st.session_state.get("person") or known[0]
person = st.session_state.person = looked_up(person_called, archive, asked)
one_of(
    "Person",
    [*known, *filter(None, [person])],
    "person",
    offered.with_spellings,
    lambda person: st.query_params.update(person=person),
    placeholder="Choose a person",
    width=420,
)
if person is None:
    widgets.empty(f"No person is called {quote(asked)}. {suggest(asked, known)}")
fill_address({"person": person})
filters = archive_pages.counting_boxes(offered, st.columns([3, 2, 2, 3, 3]))

with st.spinner("Counting…"):
    theirs = looked_up(answer, archive, find_question("person"), replace(filters, people=(person,)))
st.subheader(widgets.plain(person), anchor=False)
widgets.text(
    f"{looked_up(spellings, archive, person)} A people.toml beside the logs can give other names.",
    caption=True,
)
for record in overall_record(theirs):
    widgets.text(record)
show(theirs)

search = Search(filters=filters, players=(person,))
if total := looked_up(count_games, archive, search):
    st.subheader(widgets.plain(f"{person}'s games"), anchor=False)
    listed = f"The latest {GAMES_AT_ONCE} of " if total > GAMES_AT_ONCE else ""
    st.caption(f"{listed}{count(total, 'game')}, whole or not. Click one to replay it.")
    archive_pages.list_games(archive, search)

experience = find_question("experience")
st.subheader(experience.title, anchor=False)
st.caption("This counts everyone's games.")
with st.spinner("Counting…"):
    everyone = looked_up(answer, archive, experience, filters)
show(everyone)
