"""The box that chooses the game on show."""

from pathlib import Path
from typing import Final

import streamlit as st

from dashboard import page_state, widgets
from dashboard.choice_boxes import one_of
from dashboard.game_links import GameLink
from dashboard.pages import page
from engine.game import Game
from kula_log.render.wording import origin_label

_LONGEST_TITLE: Final = 70


def game_chooser() -> None:
    library, found = page_state.library(), page_state.found()
    games, is_filling = library.games(), not (library.stamp or library.fault)
    if found and found.link not in games:
        games = {found.link: found.result.game} | games
    if not games:
        return
    st.session_state.game_chooser = found and found.link
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        one_of(
            "Game",
            games,
            "game_chooser",
            lambda link: _label(link, games[link]),
            page_state.choose,
            label_visibility="collapsed",
            placeholder="Choose a game",
            disabled=is_filling,
            width=430,
        )
        if found and (label := origin_label(found.result.header)):
            st.badge(label, color="violet")
        if found and found.result.names:
            st.caption(f"Rules: {widgets.plain(found.result.header.rules.label)}", wrap=False)
        if is_filling:
            st.caption("Indexing…", wrap=False)
        if library.has_more:
            st.page_link(page("games"), label="More", icon=":material/search:")


def _label(link: GameLink, game: Game) -> str:
    title, header, source = game.title, game.header, game.source
    if len(title) > _LONGEST_TITLE:
        title = f"{title[: _LONGEST_TITLE - 1]}…"
    origin = None if header.origin == "table" or header.origin in title.lower() else header.origin
    file = Path(source.path or "").name
    if (source.line or 0) > 9:  # not the first game of its file
        file += f":{source.line}"
    parts = title, origin, header.date, file, link.is_upload and "uploaded"
    return " · ".join(str(part) for part in parts if part)
