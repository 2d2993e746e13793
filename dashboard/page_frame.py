"""The frame around every page: the navigation, the game chooser and the watch on the logs."""

from pathlib import Path
from typing import Final

import streamlit as st

from dashboard import page_state, widgets
from dashboard.library import Entry, entry_of
from dashboard.pages import PAGES, page
from engine.problems import KulaError
from kula_log.render.wording import origin_label
from kula_log.support.escaping import printable

ASSETS: Final = Path(__file__).with_name("assets")
ABOUT: Final = (
    "**kula-log** is an unofficial toolkit for 'Ohana Proa, a board game by J C Lawrence."
    " It runs on this machine alone."
)
WATCH_SECONDS: Final = 1.5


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

    arrived = st.session_state.get("page_name") != name
    st.session_state.page_name = name
    version = page_state.library().refresh()
    if PAGES[name].follows_files:
        with st.container(key="watch"):
            _watch(version, page_state.dark())
    try:
        if PAGES[name].about_a_game:
            with st.container(key="chooser"):
                missing = page_state.settle(arrived=arrived)
                _chooser()
            if missing:
                widgets.notice(missing, "warning")
        chosen.run()
    except KulaError as error:
        widgets.notice(error, "error")


@st.fragment(run_every=WATCH_SECONDS)
def _watch(version: int, dark: bool) -> None:
    if page_state.library().refresh() != version or page_state.dark() != dark:
        st.rerun()


def _chooser() -> None:
    shelf, result = page_state.library().shelf(), page_state.current_if_any()
    entries = shelf.entries
    if result and result.game.id not in entries:
        entries = {result.game.id: entry_of(result.game)} | entries
    if not entries:
        return
    labels = _labels(list(entries.values()))
    shown = result and result.game.id
    if st.session_state.get("game_chooser", "") != shown:  # setting it closes an open list
        st.session_state.game_chooser = shown
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.selectbox(
            "Game",
            list(entries),
            format_func=labels.__getitem__,
            key="game_chooser",
            on_change=_choose,
            label_visibility="collapsed",
            placeholder="Choose a game",
            width=430,
        )
        if result and (label := origin_label(result.header)):
            st.badge(label, color="violet")
        if result and result.header.players:
            rules = result.header.rules.label
            st.caption(f"Rules: {widgets.plain(rules)}", wrap=False)
        if shelf.has_more:
            st.page_link(page("games"), label="More", icon=":material/search:")


def _choose() -> None:
    if st.session_state.game_chooser:
        page_state.choose(st.session_state.game_chooser)


def _labels(entries: list[Entry]) -> dict[str, str]:
    """Name each game so that no two are alike: Streamlit tells options apart by their labels."""
    labels: dict[str, str] = {}
    for entry in entries:
        title = entry.title if len(entry.title) <= 70 else f"{entry.title[:69]}…"
        origin = entry.origin if entry.origin not in f"table {title.lower()}" else None
        file = Path(entry.path or "").name + (f":{entry.line}" if (entry.line or 0) > 9 else "")
        label = printable(" · ".join(filter(None, (title, origin, entry.date, file))))
        labels[entry.game_id] = f"{label} · {entry.game_id}" if label in labels.values() else label
    return labels
