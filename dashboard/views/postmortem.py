"""The Post-mortem page: the story of the game on show."""

from typing import TYPE_CHECKING, Final

import streamlit as st

from dashboard import page_state, widgets
from dashboard.background import Job
from dashboard.document_view import show
from engine.problems import KulaError
from engine.replay import Replay
from kula_log.reports.postmortem.comparison import LikeGames, has_course, like_games
from kula_log.reports.postmortem.page import RECORD_TITLE, game_report, sections
from kula_log.reports.review.board import can_embed
from kula_log.reports.review.document import record_of_archive, record_sentences

if TYPE_CHECKING:
    from kula_log.archive import Archive

PAGE_WIDTH: Final = 1400  # pixels; longer lines are hard to read
UNREADABLE: Final = "The archive cannot be read:"
NOT_READY: Final = "The archive is not ready yet. The comparison will appear here when it is."


def games_like(result: Replay) -> LikeGames | str:
    try:
        archive = page_state.archive_if_ready(seconds=1) if has_course(result) else None
        return NOT_READY if archive is None else like_games(result, archive)
    except KulaError as error:
        return f"{UNREADABLE} {error}"


def record_in(archive: "Job[Archive]") -> list[str]:
    """Say how well the chances foretold the archive's games. That takes some seconds."""
    try:
        return list(record_sentences(record_of_archive(archive.result())))
    except KulaError as error:
        return [f"{UNREADABLE} {error}"]


def offer_file(result: Replay, like: LikeGames | str) -> None:
    with st.popover("Report", icon=":material/download:"):
        board = can_embed(result) and st.checkbox("With the board, to step through the game", True)
        notes = st.checkbox("With the scribe's notes")
        archive = page_state.library().archive()

        def file() -> str:
            record = [] if isinstance(like, str) else record_in(archive)
            return game_report(result, like, record=record, notes=notes, board=board)

        st.download_button(
            "Download as one HTML file",
            file,
            widgets.file_name("post-mortem", "html"),
            "text/html",
            on_click="ignore",
        )


def main() -> None:
    result = page_state.current()
    like = games_like(result)
    first, *later = sections(result, like, notes=True)
    with st.container(width=PAGE_WIDTH):
        headline, *opening = first.blocks
        with st.container(horizontal=True, vertical_alignment="center"):
            show([headline], result.game)
            offer_file(result, like)
        show(opening, result.game)
        if not result.players:
            widgets.empty("Fix the log and save it, or open another.", "open", "Open a log")
        show(later, result.game)
        if (record := st.expander(RECORD_TITLE, key="record", on_change="rerun")).open:
            with record, st.spinner("Trying the chances on each finished game…"):
                widgets.text("\n".join(record_in(page_state.library().archive())))
    # Wait for a large archive only now, so that it does not hold up the rest of the page.
    if like == NOT_READY and has_course(result):
        try:
            page_state.archive()
        except KulaError as error:
            widgets.notice(f"{UNREADABLE} {error}", "warning")
        else:
            st.rerun()


main()
