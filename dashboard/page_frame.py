"""The frame around every page: the navigation, the game chooser and the watch on the logs."""

import json
from collections.abc import Hashable
from pathlib import Path
from typing import Final

import streamlit as st

from dashboard import page_state, widgets
from dashboard.choice_boxes import one_of
from dashboard.game_links import GameLink
from dashboard.pages import PAGES, page
from engine.game import Game
from engine.problems import KulaError
from engine.words import quote
from kula_log.render.wording import origin_label

ASSETS: Final = Path(__file__).with_name("assets")
ABOUT: Final = (
    "**kula-log** is an unofficial toolkit for 'Ohana Proa, a board game by J C Lawrence."
    " It runs on this machine alone."
)
WATCH_SECONDS: Final = 1.5
_ID_IN_A_NAME: Final = 16  # letters
# Streamlit remembers a theme only for the path at which the tab was loaded. This gives it to all.
_SHARE_THEME: Final = """<script>
for (const leaving of ["pagehide", "visibilitychange"]) window.addEventListener(leaving, () => {
  const key = (path) => `stActiveTheme-${path}-v2`;
  const loaded = new URL(performance.getEntriesByType("navigation")[0].name).pathname;
  const theme = localStorage.getItem(key(loaded));
  if (theme) for (const name of PAGES) localStorage.setItem(key(`/${name}`), theme);
});
</script>""".replace("PAGES", json.dumps(["", *PAGES]))


def main() -> None:
    """Run the page that the browser asked for. A `KulaError` from it is shown as a notice."""
    names = list(PAGES)
    pages = [page(name) for name in names]
    chosen = st.navigation(pages, position="top")
    name = names[pages.index(chosen)]
    icon = (ASSETS / "logo.svg").read_text(encoding="utf-8")
    st.set_page_config(f"{chosen.title} · kula-log", icon, "wide", menu_items={"About": ABOUT})
    st.logo(icon, size="large")
    st.html(ASSETS / "page_frame.css")
    with st.container(key="theme"):
        st.html(_SHARE_THEME, unsafe_allow_javascript=True)

    arrived = st.session_state.get("page_name") != name
    st.session_state.page_name = name
    if PAGES[name].follows_files:
        with st.container(key="watch"):
            st.session_state.page_begins = True
            _watch(page_state.library().version(), widgets.is_dark(), PAGES[name].about_a_game)
    widgets.name_after()
    try:
        if PAGES[name].about_a_game:
            with st.container(key="chooser"):
                missing = page_state.load_game(arrived=arrived)
                _game_chooser()
            _about_the_game(missing)
        chosen.run()
    except KulaError as error:
        widgets.notice(error, "error")
    finally:
        page_state.library().archive()  # only now, so that indexing does not slow the first page


@st.fragment(run_every=WATCH_SECONDS)
def _watch(version: Hashable, dark: bool, about_a_game: bool) -> None:
    """Run the page again when the archive, the theme or the file of the game on show changes."""
    if st.session_state.pop("page_begins", False):  # this call only sets the timer
        return
    library, found = page_state.library(), page_state.found() if about_a_game else None
    library.archive()  # which looks for changes
    if (library.version(), widgets.is_dark()) != (version, dark) or (found and found.is_stale()):
        st.rerun()


def _about_the_game(missing: KulaError | None) -> None:
    """Say if the game on show may not be the one that was meant, and name downloads after it."""
    library, found = page_state.library(), page_state.found()
    if library.fault:
        widgets.notice(f"The list of games is not up to date. {library.fault}", "warning")
    if found is None:
        if missing:
            widgets.notice(missing, "warning")
        return
    game = found.result.game
    widgets.name_after(game.title, game.header.date, game.id[:_ID_IN_A_NAME])
    if st.session_state.get("guessed") == found.link:
        widgets.notice(
            "This log has been edited since the link was made. It is shown as it is now, so an"
            ' event may have another number. Give it an "id" line, and its id will stay the same.'
        )
    if not found.link.is_upload and game.id in library.shared_ids:
        widgets.notice(
            f"Another game has the id {quote(game.id)} too, and Games, Questions and SQL count only"
            " one of them. The Open page names both.",
            "warning",
        )


_LONGEST_TITLE: Final = 70


def _game_chooser() -> None:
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
            lambda link: _game_label(link, games[link]),
            page_state.choose,
            label_visibility="collapsed",
            placeholder="Choose a game",
            disabled=is_filling,
            width=360,
        )
        if found and (label := origin_label(found.result.header)):
            st.badge(label, color="violet")
        if found and found.result.names:
            st.caption(f"Rules: {widgets.plain(found.result.header.rules.label)}", wrap=False)
        if is_filling:
            st.caption("Indexing…", wrap=False)
        if library.has_more:
            st.page_link(page("games"), label="More", icon=":material/search:")


def _game_label(link: GameLink, game: Game) -> str:
    title, header, source = game.title, game.header, game.source
    if len(title) > _LONGEST_TITLE:
        title = f"{title[: _LONGEST_TITLE - 1]}…"
    origin = None if header.origin == "table" or header.origin in title.lower() else header.origin
    file = Path(source.path or "").name
    if (source.line or 0) > 9:  # not the first game of its file
        file += f":{source.line}"
    parts = title, origin, header.date, file, link.is_upload and "uploaded"
    return " · ".join(str(part) for part in parts if part)
