"""The Post-mortem page: the story of the game on show."""

from typing import TYPE_CHECKING, Final, assert_never

import polars as pl
import streamlit as st

from dashboard import downloads, page_state, widgets
from dashboard.background import Job
from engine.game import Game
from engine.problems import KulaError
from engine.replay import Replay
from kula_log.reports.embedded_board import can_embed
from kula_log.reports.postmortem import blocks
from kula_log.reports.postmortem.like_games import LikeGames, has_course, like_games
from kula_log.reports.postmortem.page import game_report
from kula_log.reports.postmortem.sections import RECORD_TITLE, sections
from kula_log.reports.review_record import record_of_archive, record_sentences

if TYPE_CHECKING:
    from kula_log.archive import Archive

PAGE_WIDTH: Final = 1400  # pixels; longer lines are hard to read
ROWS_IN_VIEW: Final = 12
LINKS: Final = {blocks.EVENT: "moment", blocks.GAME_ID: "game"}  # what a row opens, by column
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


def show(block: blocks.Block, game: Game) -> None:
    match block:
        case blocks.Headline():
            st.subheader(widgets.plain(block.text), anchor=False)
        case blocks.Remark():
            widgets.text(block.text, caption=True)
        case blocks.Notice():
            widgets.notice(block.text, block.tone)
        case blocks.Findings():
            for question, answer in block.answers.items():
                left, right = st.columns([1, 5])
                left.markdown(f"**{question}**")
                right.markdown(widgets.plain(answer))
        case blocks.Story():
            with st.container(key="story"):
                left, right = st.columns([5, 6], gap="medium")
            with left:
                show_figure(block.figure, game)
            with right, st.container(gap="xsmall"):
                for number, moment in enumerate(block.moments, 1):
                    show_highlight(moment, game, f"{number} · ")
        case blocks.PlayerNote():
            left, right = st.columns([1, 5])
            left.markdown(f"**{widgets.plain(block.name)}**")
            with right:
                widgets.text(block.text)
                for mistake in block.mistakes:
                    show_highlight(mistake, game)
        case blocks.Figure():
            show_figure(block, game)
        case blocks.Pair():
            for column, figure in zip(st.columns(2, gap="large"), block.figures, strict=False):
                with column:
                    show_figure(figure, game)
        case blocks.Table(folded=True):
            with st.expander(f"{block.title} ({len(block.rows):,})"):
                show_table(block, game)
        case blocks.Table():
            st.markdown(f"**{block.title}**")
            show_table(block, game)
        case _:
            assert_never(block)


def show_highlight(moment: blocks.Highlight, game: Game, number: str = "") -> None:
    with st.container(gap=None):
        st.markdown(f"**{number}{widgets.plain(moment.title)}** {widgets.plain(moment.text)}")
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            page_state.moment_link(moment.place, game.id, moment.seq)
            st.caption(moment.basis, width="content")


def show_figure(figure: blocks.Figure, game: Game) -> None:
    st.markdown(f"**{figure.title}**")
    hint = "Click the chart to open that moment in the replay." if figure.key else ""
    if caption := f"{figure.caption} {hint}".strip():
        widgets.text(caption, caption=True)
    seq = widgets.chart(figure.spec, figure.key and f"postmortem-{figure.key}")
    if seq is not None:
        page_state.open_moment(game.id, seq)


def show_table(table: blocks.Table, game: Game) -> None:
    links = next((LINKS[heading] for heading in table.headings if heading in LINKS), None)
    hint = f"Click a row to open that {links} in the replay." if links else ""
    if caption := f"{table.caption} {hint}".strip():
        widgets.text(caption, caption=True)
    frame = pl.DataFrame(table.rows, list(table.headings), orient="row", infer_schema_length=None)
    height = "content" if len(frame) <= ROWS_IN_VIEW else "auto"
    figures = {
        name: st.column_config.NumberColumn(format="%.2f")
        for name, kind in frame.schema.items()
        if kind.is_float()
    }
    players = game.header.players
    row = widgets.table(
        frame, table.name, pick=bool(links), players=players, height=height, column_config=figures
    )
    if row and (seq := row.get(blocks.EVENT)) is not None:
        page_state.open_moment(game.id, seq)
    if row and (other := row.get(blocks.GAME_ID)):
        page_state.open_archived(other)


def show_section(section: blocks.Section, game: Game) -> None:
    if not section.folded:
        st.header(section.title, anchor=section.anchor, divider="gray")
        place = st.container()
    elif not (place := st.expander(section.title, key=section.anchor, on_change="rerun")).open:
        return  # its charts are not drawn until they are asked for
    with place:
        for block in section.blocks:
            show(block, game)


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
            downloads.file_name("post-mortem", "html"),
            "text/html",
            on_click="ignore",
        )


def main() -> None:
    result = page_state.current()
    like = games_like(result)
    first, *later = sections(result, like, dark=page_state.dark(), notes=True)
    with st.container(width=PAGE_WIDTH):
        headline, *opening = first.blocks
        with st.container(horizontal=True, vertical_alignment="center"):
            show(headline, result.game)
            offer_file(result, like)
        for block in opening:
            show(block, result.game)
        if not result.players:
            widgets.empty("Fix the log and save it, or open another.", "open", "Open a log")
        for section in later:
            show_section(section, result.game)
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
