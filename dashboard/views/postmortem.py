"""The Post-mortem page: the story of the game on show."""

from typing import Final, assert_never

import polars as pl
import streamlit as st

from dashboard import downloads, page_state, widgets
from engine.game import Game
from engine.problems import KulaError
from engine.replay import Replay
from kula_log.reports.postmortem import blocks
from kula_log.reports.postmortem.like_games import LikeGames, is_comparable, like_games
from kula_log.reports.postmortem.page import game_report
from kula_log.reports.postmortem.sections import sections

PAGE_WIDTH: Final = 1400  # pixels; longer lines are hard to read
ROWS_IN_VIEW: Final = 12
NOT_READY: Final = "The archive is not ready yet. The comparison will appear here when it is."


def games_like(result: Replay) -> LikeGames | str:
    try:
        archive = page_state.archive_if_ready(seconds=1) if is_comparable(result) else None
        return NOT_READY if archive is None else like_games(result, archive)
    except KulaError as error:
        return f"The archive cannot be read: {error}"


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
        case blocks.Highlights():
            st.markdown(f"**{block.title}**")
            for number, event in enumerate(block.events, 1):
                title, text = widgets.plain(event.title), widgets.plain(event.text)
                with st.container(gap=None):  # the link has a whole line, so it is never cut short
                    st.markdown(f"**{number} · {title}** {text}")
                    page_state.moment_link(event.place, game.id, event.seq)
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


def show_figure(figure: blocks.Figure, game: Game) -> None:
    st.markdown(f"**{figure.title}**")
    hint = "Click the chart to open that moment in the replay." if figure.key else ""
    if caption := f"{figure.caption} {hint}".strip():
        widgets.text(caption, caption=True)
    seq = widgets.chart(figure.spec, figure.key and f"postmortem-{figure.key}")
    if seq is not None:
        page_state.open_moment(game.id, seq)


def show_table(table: blocks.Table, game: Game) -> None:
    links = blocks.EVENT in table.headings
    hint = "Click a row to open that moment in the replay." if links else ""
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
        frame, table.name, pick=links, players=players, height=height, column_config=figures
    )
    if row is not None and (seq := row[blocks.EVENT]) is not None:
        page_state.open_moment(game.id, seq)


def show_contents(later: list[blocks.Section], result: Replay, like: LikeGames | str) -> None:
    """Link to the sections below, and offer them all as a file."""
    with st.container(horizontal=True, vertical_alignment="center"):
        links = (f"[{section.title}](#{section.anchor})" for section in later)
        st.markdown(" · ".join(links), width="stretch")
        with st.popover("Report", icon=":material/download:"):
            notes = st.checkbox("With the scribe's notes")
            st.download_button(
                "Download as one HTML file",
                lambda: game_report(result, like, notes=notes),
                downloads.file_name("post-mortem", "html"),
                "text/html",
                on_click="ignore",
            )


def main() -> None:
    result = page_state.current()
    like = games_like(result)
    first, *later = sections(result, like, dark=page_state.dark(), notes=True)
    with st.container(width=PAGE_WIDTH):
        for block in first.blocks:
            show(block, result.game)
        if not result.players:
            widgets.empty("Fix the log and save it, or open another.", "open", "Open a log")
        show_contents(later, result, like)
        for section in later:
            st.header(section.title, anchor=section.anchor, divider="gray")
            for block in section.blocks:
                show(block, result.game)
    # Wait for a large archive only now, so that it does not hold up the rest of the page.
    if like == NOT_READY and is_comparable(result):
        page_state.archive()
        st.rerun()


main()
