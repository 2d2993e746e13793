"""The pieces that pages share.

Streamlit reads Markdown, and fetches its images, in labels, captions, headings, alerts, metrics,
tabs, radio and pills options and `st.table`. Pass users' text to those through `plain`.
`st.text`, `st.code`, `st.dataframe` and selectbox options need only `printable`.
"""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final, Literal, NoReturn

import streamlit as st
from msgspec import structs

from dashboard.background import Job
from dashboard.pages import PageName, page
from engine.problems import Problem
from kula_log.render.charts.style import themed
from kula_log.render.colours import SEAT_COLOURS
from kula_log.support.text import printable

if TYPE_CHECKING:
    import polars as pl


# Streamlit finds links, emoji codes and arrows in text even after Markdown's escapes are undone.
# An invisible word joiner breaks each of them.
_AFTER_ESCAPES = re.compile(
    r"(?<=:)(?=//|[\w+/-]+:)|(?<=\w)(?=@)|(?<=www)(?=\.)|(?<=[-<>~])(?=[->=])", re.IGNORECASE
)
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
_MOST_PROBLEMS = 8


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


def problems(found: Sequence[Problem], heading: str | None = None) -> None:
    """Show the first few errors, warnings or hints in one box. All are of one severity."""
    if not found:
        return
    lines = [heading] if heading else []
    for problem in found[:_MOST_PROBLEMS]:
        lines.append(str(structs.replace(problem, path=problem.path and Path(problem.path).name)))
    if len(found) > _MOST_PROBLEMS:
        lines.append(f"And {len(found) - _MOST_PROBLEMS:,} more.")
    severity = found[0].severity
    notice("\n".join(lines), "info" if severity == "hint" else severity)


@st.fragment(run_every=0.4)
def running(job: Job[Any], words: str, counted: str = "") -> None:
    """Show a job's progress and a Stop button, and run the page again when the job ends.

    Once the job has told its total, `counted` replaces `words`. It may use {done} and {total}.
    """
    if job.done():
        st.rerun()
    done, total = job.progress
    st.progress(done / (total or 1), counted.format(done=done, total=total) if total else words)
    st.button("Stop", on_click=job.stop, icon=":material/stop:", key="stop-job")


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
    csv: Callable[[], str] | None = None,
    **options: Any,
) -> dict[str, Any] | None:
    """Show a table with a button that downloads it. `name` is unique on the page.

    With `pick`, return the row that was clicked, once. Given a game's `players`, its "Player"
    column has their colours. `csv` makes the download, where that is more than the table shows.
    `options` go to `st.dataframe`.
    """
    cells = _printable(frame)
    if players and "Player" in cells.columns:
        # A list of chips is the only kind of cell that Streamlit colours by its value.
        cells = cells.with_columns(cells["Player"].reshape((-1, 1)).arr.to_list())
        chips = st.column_config.MultiselectColumn(
            options=[*map(printable, players)], color=SEAT_COLOURS[: len(players)]
        )
        options["column_config"] = {**options.get("column_config", {}), "Player": chips}
    key = f"table-{name}"
    if pick:
        # Other rows make another widget, so a click is never looked up in rows that came after it.
        key += f"-{hash(tuple(frame.hash_rows()))}-{_clicks(name)}"

        def note_click() -> None:
            selection = st.session_state[key].selection
            if rows := [*selection.rows, *(row for row, _ in selection.cells)]:
                _note_click(name, frame.row(rows[0], named=True))

        options |= {"on_select": note_click, "selection_mode": ["single-row", "single-cell"]}
    st.dataframe(cells, key=key, **{"hide_index": True, "placeholder": "", **options})
    download_table(frame, name, csv)
    row: dict[str, Any] | None = take_click(name)
    return row


def download_table(frame: "pl.DataFrame", name: str, csv: Callable[[], str] | None) -> None:
    def contents() -> bytes:  # Excel needs the byte order mark to read accents
        return (csv() if csv else as_csv(frame)).encode("utf-8-sig")

    st.download_button(
        "Download CSV",
        # A file that is made on the click is lost if the page runs again just then.
        contents if csv else contents(),
        file_name(name, "csv"),
        "text/csv",
        key=f"download-{name}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def chart(spec: dict[str, Any], key: str | None = None) -> int | None:
    """Draw a ready Vega-Lite dict at the width of its column, in the page's theme.

    Given a `key`, it must have a point selection named `moment`. The `seq` of a clicked point is
    then returned, once, on the run that the click causes.
    """
    spec = themed(spec, dark=is_dark())
    if key is None:
        st.vega_lite_chart(spec=spec, theme=None, width="stretch")
        return None
    widget = f"{key}-{_clicks(key)}"

    def note_click() -> None:
        points = st.session_state[widget].selection.get("moment") or [{}]
        _note_click(key, points[0].get("seq"))

    st.vega_lite_chart(
        spec=spec,
        theme=None,
        width="stretch",
        key=widget,
        on_select=note_click,
        selection_mode="moment",
    )
    seq = take_click(key)
    return None if seq is None else int(seq)


def is_dark() -> bool:
    return st.context.theme.type == "dark"


def take_click(name: str) -> Any:
    """Return what was clicked in this table or chart, once, even if it is no longer drawn."""
    return st.session_state.pop(f"clicked-{name}", None)


def _note_click(name: str, clicked: object) -> None:
    st.session_state.update({f"clicked-{name}": clicked, f"clicks-{name}": _clicks(name) + 1})


def _clicks(name: str) -> int:
    """This goes in a widget's key: one that kept its selection would miss a second click there."""
    return int(st.session_state.get(f"clicks-{name}", 0))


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


_LONGEST_PART: Final = 40


def name_after(*subject: object) -> None:
    """Say what the page is about in this run. Its downloads' names begin with these words."""
    st.session_state.download_subject = subject


def name_also(detail: str) -> None:
    """Add to what the page is about."""
    st.session_state.download_subject += (detail,)


def file_name(name: str, extension: str) -> str:
    """Return a name that every file system takes, such as "friday-2026-03-06-what-if.csv"."""
    parts = [part for part in (*st.session_state.get("download_subject", ()), name) if part]
    words = (re.sub(r"\W+", "-", str(part).lower())[:_LONGEST_PART].strip("-") for part in parts)
    stem = "-".join(dict.fromkeys(filter(None, words)))
    return f"{stem.encode()[-200:].decode(errors='ignore')}.{extension}"


def as_csv(frame: "pl.DataFrame") -> str:
    from kula_log.archive.exports import csv_text

    return "".join(csv_text([frame]))
