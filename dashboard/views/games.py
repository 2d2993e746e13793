"""Find games by player, rule set, tag and date, and open one."""

import datetime
from typing import get_args

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard import archive_pages, widgets
from dashboard.archive_pages import GAMES_AT_ONCE
from engine.problems import KulaError
from engine.replay import Status
from engine.words import count
from kula_log.questions.game_search import (
    Search,
    count_games,
    count_undated,
    days_of,
    person_called,
)


def typed(place: DeltaGenerator, label: str, example: str | None = None) -> str:
    """Offer a box that applies as it is typed in, so that the rows settle before a click."""
    return place.text_input(
        label, key=f"games-{label}", placeholder=example, live=True, persist_state="session"
    )


def days(place: DeltaGenerator, label: str) -> tuple[datetime.date | None, datetime.date | None]:
    """Return the first and last day of the year, month or day that was typed."""
    if text := typed(place, label, "YYYY-MM-DD").strip():
        try:
            return days_of(text)
        except KulaError as error:
            with place:
                widgets.text(error, caption=True)
    return None, None


def person_now(name: str) -> str:
    """A new log or alias may change the spelling by which somebody is known."""
    return archive_pages.looked_up(person_called, archive, name) or name


archive, offered = archive_pages.opened()
st.header("Games", anchor=False)
first, second = st.columns([4, 4, 4, 3, 3]), st.columns([4, 4, 4, 3, 3])
search = Search(
    words=typed(first[0], "Title, file or id"),
    players=archive_pages.pick(
        first[1], "People (all of)", offered.players, offered.with_spellings, person_now
    ),
    filters=archive_pages.filter_boxes(offered, [second[0], second[2], second[1], first[2]]),
    since=days(first[3], "From")[0],
    until=days(first[4], "To")[1],
    statuses=archive_pages.pick(second[3], "Status (any of)", get_args(Status)),
)

total = archive_pages.looked_up(count_games, archive, search)
undated = archive_pages.looked_up(count_undated, archive, search)
left_out = f" The dates leave out {count(undated, 'game')} with no date." if undated else ""
if not total:
    widgets.empty(f"None of the {count(offered.games, 'game')} matches. Clear a filter.{left_out}")
pages, page = -(-total // GAMES_AT_ONCE), 1
if pages > 1:
    page = second[4].number_input(
        f"Page, of {pages:,}",
        1,
        pages,
        key=f"games-page-{hash(search)}-{pages}",  # another search begins at its first page
        persist_state="session",
    )
offset = (page - 1) * GAMES_AT_ONCE
span = f"Games {offset + 1:,} to {min(offset + GAMES_AT_ONCE, total):,} of {total:,}"
listed = span if pages > 1 else count(total, "game")
st.caption(f"{listed}, latest first. Click one to replay it.{left_out}")
widgets.name_after(*search.terms())
archive_pages.list_games(archive, search, offset)
