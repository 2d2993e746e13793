"""A document's blocks on a Streamlit page. Clicks on its events lead into the replay."""

import re
from collections.abc import Iterable, Sequence
from html import escape
from typing import Final, assert_never

import polars as pl
import streamlit as st

from dashboard import page_state, widgets
from engine.game import Game
from kula_log.render import document as d
from kula_log.render.colours import SEAT_COLOURS
from kula_log.render.html_page import bars_and_style
from kula_log.support.text import printable

_ROWS_IN_VIEW: Final = 12
_LONG_WORD: Final = re.compile(r"[^\W\d]{13}")  # which may be broken, as a number may not
_LINKS: Final = {d.EVENT: "moment", d.GAME_ID: "game"}  # what a row opens, by column
_SHOW_BARS: Final = """export default ({ data, parentElement, setTriggerValue }) => {
  const place = parentElement.querySelector("figure");
  place.innerHTML = data;
  place.onclick = (click) => {
    click.preventDefault();
    if (click.target.hash) setTriggerValue("event", click.target.hash.replace("#event-", ""));
  };
}"""


def show(blocks: Iterable[d.Block], game: Game | None = None) -> None:
    """Show blocks. `game` is the one whose events they link to."""
    for block in blocks:
        match block:
            case d.Headline():
                st.subheader(widgets.plain(block.text), anchor=False)
            case d.Paragraph() | d.EventLine() | d.Remark():
                widgets.text(block.text, caption=isinstance(block, d.Remark))
            case d.Notice():
                widgets.notice(block.text, block.tone)
            case d.Bullets():
                st.markdown("\n".join(f"- {widgets.plain(item)}" for item in block.items))
            case d.Highlights():
                with st.container(gap="xsmall"):
                    for number, moment in enumerate(block.items, 1):
                        _highlight(moment, game, f"{number} · ")
            case d.Definition():
                left, right = st.columns([1, 5])
                left.markdown(f"**{widgets.plain(block.term)}**")
                with right:
                    widgets.text(block.text)
                    for moment in block.highlights:
                        _highlight(moment, game)
            case d.Table():
                _table(block, game)
            case d.Chart():
                _chart(block, game)
            case d.Bars():
                _bars(block, game)
            case d.Columns():
                _columns(block, game)
            case d.Section():
                _section(block, game)
            case d.Command() | d.EmbeddedBoard():
                pass  # pages have controls in place of commands, and the Replay page has the board
            case _:
                assert_never(block)


def _section(section: d.Section, game: Game | None) -> None:
    title, place = widgets.plain(section.title), st.container()
    if section.folded:
        place = place.expander(title, key=section.anchor, on_change="rerun")
        if not place.open:
            return  # its charts are not drawn until they are asked for
    elif title:
        place.header(title, anchor=section.anchor, divider="gray")
    with place:
        show(section.blocks, game)


def _columns(columns: d.Columns, game: Game | None) -> None:
    is_story = isinstance(columns.blocks[-1], d.Highlights)
    for start in range(0, len(columns.blocks), columns.across):
        with st.container(key="story" if is_story else None):
            places = st.columns([5, 6] if is_story else columns.across, gap="large")
        for place, block in zip(places, columns.blocks[start:], strict=False):
            with place:
                show([block], game)


def _highlight(moment: d.Highlight, game: Game | None, number: str = "") -> None:
    with st.container(gap=None):
        st.markdown(f"**{number}{widgets.plain(moment.title)}** {widgets.plain(moment.text)}")
        if game:
            page_state.moment_link(moment.place, game.id, moment.seq)


def _chart(chart: d.Chart, game: Game | None) -> None:
    _heading(chart.title, chart.caption, chart.key and "Click the chart to open that moment.")
    seq = widgets.chart(chart.spec, chart.key and f"chart-{chart.key}")
    if game and seq is not None:
        page_state.open_moment(game.id, chart.seqs[seq] if chart.seqs else seq)


def _bars(bars: d.Bars, game: Game | None) -> None:
    html, css = bars_and_style(bars)
    _heading(bars.title, "Click a name to open that moment." if 'href="#' in html else None)
    component = st.components.v2.component(
        "bars", html='<figure style="margin: 0"/>', css=css, js=_SHOW_BARS
    )
    clicked = component(key=f"bars-{bars.title}", data=html, on_event_change=lambda: None)
    if game and clicked.event is not None:
        page_state.open_moment(game.id, int(clicked.event))


def _table(table: d.Table, game: Game | None) -> None:
    links = next((_LINKS[heading] for heading in table.headings if heading in _LINKS), None)
    title = f"{widgets.plain(table.title)} ({len(table.rows):,})"
    with st.expander(title) if table.folded else st.container():
        hint = links and f"Click a row to open that {links} in the replay."
        _heading("" if table.folded else table.title, table.caption, hint)
        frame = _frame(table)
        if not links and (len(frame) <= _ROWS_IN_VIEW or table.figures):
            st.html(_short_table(table, game.header.players if game else ()))
            widgets.download_table(frame, table.name, table.csv)
            return
        figures = {
            name: st.column_config.NumberColumn(format="%.2f")
            for name, kind in frame.schema.items()
            if kind.is_float()
        }
        row = widgets.table(
            frame,
            table.name,
            pick=bool(links),
            players=game.header.players if game else (),
            csv=table.csv,
            height="content" if len(frame) <= _ROWS_IN_VIEW else "auto",
            column_config=figures,
        )
    if row and game and (seq := row.get(d.EVENT)) is not None:
        page_state.open_moment(game.id, seq)
    if row and (other := row.get(d.GAME_ID)):
        page_state.open_archived(other)


def _short_table(table: d.Table, players: Sequence[str]) -> str:
    colours, right = dict(zip(players, SEAT_COLOURS, strict=False)), table.to_the_right()

    def cell(tag: str, at: int, value: d.Cell) -> str:
        text, heading = printable(d.cell_text(value)), table.headings[at]
        kind = "figure" * right[at] + " long" * bool(_LONG_WORD.search(text))
        mark = ""
        if heading == d.PLAYER and isinstance(value, str) and value in colours:
            mark, heading = f'<span style="color: {colours[value]}">●</span> ', ""
        about = f'class="{kind}" data-heading="{escape(printable(heading))}"'
        return f"<{tag} {about}>{mark}{escape(text)}</{tag}>"

    def row(tag: str, values: Sequence[d.Cell]) -> str:
        return f"<tr>{''.join(cell(tag, *each) for each in enumerate(values))}</tr>"

    head, body = row("th", table.headings), "".join(row("td", each) for each in table.rows)
    return f'<table class="short-table"><thead>{head}</thead><tbody>{body}</tbody></table>'


def _frame(table: d.Table) -> pl.DataFrame:
    """A column may mix numbers with words, and a player may be named as another column is."""
    columns: dict[str, list[d.Cell]] = {}
    for at, heading in enumerate(table.headings):
        while heading in columns:
            heading += " "
        columns[heading] = [row[at] for row in table.rows]
    return pl.DataFrame(columns, strict=False)


def _heading(title: str, *captions: str | None) -> None:
    if title:
        st.markdown(f"**{widgets.plain(title)}**")
    if caption := " ".join(filter(None, captions)):
        widgets.text(caption, caption=True)
