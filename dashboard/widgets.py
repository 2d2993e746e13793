"""The pieces that pages share.

Streamlit reads Markdown, and fetches its images, in labels, captions, headings, alerts, metrics,
tabs, radio and pills options and `st.table`. Pass users' text to those through `plain`.
`st.text`, `st.code`, `st.dataframe` and selectbox options need only `printable`.
"""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, NoReturn

import streamlit as st

from dashboard.pages import PageName, page
from kula_log.render.colours import SEAT_COLOURS
from kula_log.support.escaping import printable

if TYPE_CHECKING:
    import polars as pl

# Streamlit finds links, emoji codes and arrows in text even after Markdown's escapes are undone.
# An invisible word joiner breaks each of them.
_AFTER_ESCAPES = re.compile(
    r"(?<=:)(?=//|[\w+/-]+:)|(?<=\w)(?=@)|(?<=www)(?=\.)|(?<=[-<>~])(?=[->=])", re.IGNORECASE
)
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def plain(text: object) -> str:
    """Return Markdown that shows this text as it was typed, on one line."""
    joined = _AFTER_ESCAPES.sub("\u2060", printable(str(text)).strip())
    return _PUNCTUATION.sub(r"\\\g<0>", joined)


def text(words: object, *, caption: bool = False) -> None:
    """Show a paragraph, or a small grey one, that may hold users' text."""
    (st.caption if caption else st.markdown)(_lines(words))


def notice(words: object, kind: Literal["info", "success", "warning", "error"] = "info") -> None:
    """Show a coloured box that may hold users' text, such as a `KulaError` or a `Problem`."""
    icon = "check_circle" if kind == "success" else kind
    getattr(st, kind)(_lines(words), icon=f":material/{icon}:")


def empty(why: str, go_to: PageName | None = None, label: str | None = None) -> NoReturn:
    """Say why there is nothing to show and what to do next, link to a page, and stop."""
    notice(why)
    if go_to:
        st.page_link(page(go_to), label=label, icon=":material/arrow_forward:")
    st.stop()


def table(
    frame: "pl.DataFrame",
    name: str,
    *,
    pick: bool = False,
    players: Sequence[str] = (),
    **options: Any,
) -> int | None:
    """Show a table with a button that downloads it as NAME.csv. `name` is unique on the page.

    With `pick`, return the index of the row that was clicked. Given a game's `players`, its
    "Player" column has their colours. `options` go to `st.dataframe`.
    """
    cells = _printable(frame)
    if players and "Player" in cells.columns:
        # A list of chips is the only kind of cell that Streamlit colours by its value.
        cells = cells.with_columns(cells["Player"].reshape((-1, 1)).arr.to_list())
        chips = st.column_config.MultiselectColumn(
            options=[*map(printable, players)], color=SEAT_COLOURS[: len(players)]
        )
        options["column_config"] = {**options.get("column_config", {}), "Player": chips}
    if pick:
        options |= {"on_select": "rerun", "selection_mode": ["single-row", "single-cell"]}
    options = {"hide_index": True, "placeholder": "", "key": f"table-{name}", **options}
    shown: Any = st.dataframe(cells, **options)
    st.download_button(
        "Download CSV",
        lambda: _csv(frame),
        f"{name}.csv",
        "text/csv",
        key=f"download-{name}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )
    if not pick:
        return None
    return next(iter([*shown.selection.rows, *(row for row, _ in shown.selection.cells)]), None)


def chart(spec: dict[str, Any], key: str | None = None) -> int | None:
    """Draw a ready Vega-Lite dict at the width of its column, in its own theme.

    Given a `key`, it must have a point selection named `moment`. The `seq` of a clicked point is
    then returned, once, on the run that the click causes.
    """
    if key is None:
        st.vega_lite_chart(spec=spec, theme=None, width="stretch")
        return None

    # A chart that kept its selection would not report a second click on the same point.
    clicks = st.session_state.get(f"{key}-clicks", 0)
    edition = f"{key}-{clicks}" if clicks else key

    def note_click() -> None:
        points = st.session_state[edition].selection.get("moment") or [{}]
        st.session_state[f"{key}-clicked"] = points[0].get("seq")
        st.session_state[f"{key}-clicks"] = clicks + 1

    st.vega_lite_chart(
        spec=spec,
        theme=None,
        width="stretch",
        key=edition,
        on_select=note_click,
        selection_mode="moment",
    )
    seq = st.session_state.pop(f"{key}-clicked", None)
    return None if seq is None else int(seq)


def _lines(words: object) -> str:
    return "  \n".join(map(plain, str(words).split("\n")))


def _printable(frame: "pl.DataFrame") -> "pl.DataFrame":
    import polars as pl

    columns = []
    for column in frame.iter_columns():
        if column.dtype == pl.String:
            cells = column.drop_nulls().unique()
            if changed := {cell: new for cell in cells if (new := printable(cell)) != cell}:
                column = column.replace(changed)
        columns.append(column.alias(printable(column.name)))
    return pl.DataFrame(columns)


def _csv(frame: "pl.DataFrame") -> bytes:
    from kula_log.archive.exports import csv_text

    return "".join(csv_text([frame])).encode("utf-8-sig")  # Excel needs the mark to read accents
