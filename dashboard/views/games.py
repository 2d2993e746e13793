"""Find games by player, rule set, tag and date, and open one."""

from typing import get_args

import streamlit as st

from dashboard import archive_pages, page_state, widgets
from engine.replay import Status
from engine.words import count
from kula_log.questions.game_search import Search, count_games, find_games

PAGE = 200
COLUMNS = {
    "title": st.column_config.TextColumn("Title", width=260),
    "date": st.column_config.DateColumn("Date", format="YYYY-MM-DD", width=95),
    "origin": "Origin",
    "players": "Players",
    "winners": "Winners",
    "status": "Status",
    "turns": "Turns",
    "ruleset": st.column_config.TextColumn("Rule set", width=170),
    "tags": st.column_config.TextColumn("Tags", width=130),
    "warnings": "Warnings",
    "file": "File",
    "game_id": "Id",
}

archive, offered = archive_pages.opened()
st.header("Games", anchor=False)
first, second = st.columns([4, 4, 4, 2, 2]), st.columns([4, 4, 4, 2, 2])
words = first[0].text_input("Title, file or id", key="games-words", persist_state="session")
players = archive_pages.pick(first[1], "Player", offered.players)
filters = archive_pages.filter_boxes(offered, [second[0], second[3], second[1], first[2]])
since, until = (
    place.date_input(
        label,
        None,
        "1900-01-01",
        "2200-01-01",
        key=f"games-{label}",
        format="YYYY-MM-DD",
        persist_state="session",
    )
    for place, label in ((first[3], "From"), (first[4], "To"))
)
statuses = archive_pages.pick(second[2], "Status", get_args(Status))
search = Search(
    filters=filters, players=players, statuses=statuses, since=since, until=until, words=words
)

total = archive_pages.looked_up(count_games, archive, search)
if not total:
    undated = " A game with no date matches no dates." if since or until else ""
    widgets.empty(f"None of the {count(offered.games, 'game')} matches. Clear a filter.{undated}")
pages, page = -(-total // PAGE), 1
if pages > 1:
    page = second[4].number_input(f"Page, of {pages:,}", 1, pages)
offset = (page - 1) * PAGE
found = archive_pages.looked_up(find_games, archive, search, PAGE, offset)

span = f"Games {offset + 1:,} to {offset + found.height:,} of {total:,}"
st.caption(f"{span if pages > 1 else count(total, 'game')}, latest first. Click one to replay it.")
row = widgets.table(
    found, "games", pick=True, column_config=COLUMNS, height=min(found.height + 1, 13) * 35 + 3
)
if row is not None:
    page_state.open_moment(row["game_id"])
