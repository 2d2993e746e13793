"""The box that chooses the game on show."""

from collections.abc import Iterable
from pathlib import Path
from typing import Final

import streamlit as st

from dashboard import page_state, widgets
from dashboard.library import GameLink, GameSummary
from dashboard.library.game_list import summarise
from dashboard.pages import page
from kula_log.render.wording import origin_label
from kula_log.support.text import printable

_LONGEST_TITLE: Final = 70


def game_chooser() -> None:
    listed, found = page_state.library().game_list(), page_state.found()
    games = listed.games
    if found and found.link not in games:
        games = {found.link: summarise(found.result, found.link)} | games
    if not games:
        return
    links = _by_label(games.values())
    shown = list(links.values()).index(found.link) if found else None
    # The browser reports a choice by its label, and an edit may change the labels. So another list
    # makes another widget, and a choice is looked up in the list from which it was made.
    key = f"game-chooser-{hash((*links.items(), shown))}"

    def choose() -> None:
        link = links.get(st.session_state[key])
        if link and link != st.session_state.get("link"):  # the browser may report a choice twice
            page_state.choose(link)

    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.selectbox(
            "Game",
            links,
            shown,
            key=key,
            on_change=choose,
            label_visibility="collapsed",
            placeholder="Choose a game",
            width=430,
        )
        if found and (label := origin_label(found.result.header)):
            st.badge(label, color="violet")
        if found and found.result.names:
            st.caption(f"Rules: {widgets.plain(found.result.header.rules.label)}", wrap=False)
        if listed.has_more:
            st.page_link(page("games"), label="More", icon=":material/search:")


def _by_label(games: Iterable[GameSummary]) -> dict[str, GameLink]:
    links: dict[str, GameLink] = {}
    for game in games:
        label = wanted = printable(_label(game))
        number = 1
        while label in links:
            number += 1
            label = f"{wanted} ({number})"
        links[label] = game.link
    return links


def _label(game: GameSummary) -> str:
    title = game.title
    if len(title) > _LONGEST_TITLE:
        title = f"{title[: _LONGEST_TITLE - 1]}…"
    origin = None if game.origin == "table" or game.origin in title.lower() else game.origin
    file = Path(game.path or "").name
    if (game.line or 0) > 9:  # not the first game of its file
        file += f":{game.line}"
    uploaded = "uploaded" if game.link.is_upload else None
    return " · ".join(filter(None, (title, origin, game.date, file, uploaded)))
