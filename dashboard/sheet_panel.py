"""How an uploaded score sheet was read: each cell's role, and the choice that it leaves open."""

import io
from functools import lru_cache
from html import escape
from itertools import islice
from pathlib import Path
from typing import Final

import streamlit as st

from dashboard import widgets
from engine.game import Game
from kula_log.formats.detection import split
from kula_log.formats.files import dump
from kula_log.formats.sheets.cells import column_name
from kula_log.formats.sheets.reader import Reading
from kula_log.formats.sheets.score_grid import UNREAD, Grid
from kula_log.support.text import printable

_MOST_ROWS, _MOST_COLUMNS, _MOST_WORKSHEETS = 60, 30, 5
_TINTS: Final = {
    **dict.fromkeys(("prestige", "vp", "points", "pair", "fish", "shells"), "#2a9d8f26"),
    **dict.fromkeys((UNREAD, "left out", "sum", "fault"), "#e9a21a38"),
}
_ROLES: Final = {"vp": "VP", "marker": "game", "name": "player"}
_CELL: Final = "border:1px solid #8884;padding:2px 8px;white-space:nowrap;text-align:left"


def needs_choice(log: Path) -> bool:
    return bool(_read(log, ())[0].choices)


def show(log: Path) -> bytes | None:
    """Show a score sheet's grid. Once the user's choices settle it, return its games as JSON."""
    key = f"sheet-words-{log}"
    chosen: tuple[str, ...] = st.session_state.get(key, ())
    reading, games = _read(log, chosen)
    if not reading.grids:
        return None
    faults = [fault for game in games for fault in game.source.unreadable]
    if chosen and not faults:
        del st.session_state[key]
        dump(iter(games), "jsonl", settled := io.BytesIO())
        return settled.getvalue()
    if chosen:
        widgets.problems(faults, f"Read with {', '.join(chosen)}:")
    if reading.choices:
        with st.container(horizontal=True):
            for words in reading.choices:
                if st.button(widgets.plain(words), key=f"{key}-{words}", type="primary"):
                    st.session_state[key] = (*chosen, words)
                    st.rerun()
        st.caption("Choose how to read it. To settle your own file, write that above the headings.")
    with st.expander("How the sheet was read", expanded=bool(faults)):
        if told := games[0].source.reading:
            widgets.text(told)
        for grid in reading.grids[:_MOST_WORKSHEETS]:
            if grid.is_one_of_many:
                widgets.text(grid.name, caption=True)
            st.html(_table(grid))
            if len(grid.rows) > _MOST_ROWS:
                st.caption(f"These are the first {_MOST_ROWS} rows.")
    return None


@lru_cache(maxsize=8)  # an upload's path changes with its content
def _read(log: Path, chosen: tuple[str, ...]) -> tuple[Reading, list[Game]]:
    reading = Reading(chosen)
    with log.open("rb") as stream:
        pieces = split(stream, log.name, reading)
        first = list(islice(pieces, 1))
        games = (
            [each for each in (*first, *pieces) if isinstance(each, Game)] if reading.grids else []
        )
    return reading, games


def _table(grid: Grid) -> str:
    rows = grid.rows[:_MOST_ROWS]
    columns = sorted({at for row in rows for at in row.cells})[:_MOST_COLUMNS]
    lines = [
        "".join(f"<th style='{_CELL}'>{name}</th>" for name in ("", *map(column_name, columns)))
    ]
    for row in rows:
        cells = [f"<th style='{_CELL}'>{row.line}</th>"]
        for at in columns:
            role = grid.roles.get((row.line, at), "") if at in row.cells else ""
            text = escape(printable(row.cells.get(at, "")[:40]))
            style = f"{_CELL};background:{_TINTS.get(role, 'none')}"
            told = f"<br><small style='opacity:.75'>{_ROLES.get(role, role)}</small>"
            cells.append(f"<td style='{style}'>{text}{told}</td>")
        lines.append("".join(cells))
    table = "".join(f"<tr>{line}</tr>" for line in lines)
    return (
        "<div tabindex='0' style='overflow:auto;max-height:26rem'>"
        f"<table style='border-collapse:collapse;font-size:.875rem;line-height:1.2'>{table}</table>"
        "</div>"
    )
