"""A read-only SQL console, whose rows lead into the replay."""

import time
from typing import TYPE_CHECKING, NamedTuple

import streamlit as st

from dashboard import archive_pages, page_state, widgets
from engine.problems import KulaError
from engine.words import count
from kula_log.archive.exports import with_plain_values
from kula_log.questions.examples import EXAMPLES
from kula_log.support.escaping import printable
from kula_log.tables import TABLES

if TYPE_CHECKING:
    import polars as pl

SECONDS, ROWS = (2, 10, 30, 120), (100, 1_000, 10_000, 100_000)


class Ran(NamedTuple):
    """A request's outcome. It is kept, so that a click on a row runs nothing again."""

    request: int
    result: "pl.DataFrame | str"
    limit: int
    took: float


def take_draft() -> None:
    page_state.request_sql(state.sql_draft)


def take_example() -> None:
    if example := EXAMPLES.get(state.sql_example):
        page_state.request_sql(example)
        state.sql_example = None


def run(request: int, query: str, seconds: int, rows: int) -> Ran:
    started = time.perf_counter()
    result: pl.DataFrame | str
    try:
        with st.spinner("Running…"):
            result = archive.sql(query, seconds=seconds, limit=rows + 1)
    except KulaError as error:
        result = str(error)
    return Ran(request, result, rows, time.perf_counter() - started)


def show(whole: "pl.DataFrame", ran: Ran) -> None:
    frame = with_plain_values(whole.head(ran.limit))
    columns = {name.lower(): name for name in reversed(frame.columns)}
    opens = "game_id" in columns and frame.height > 0
    remarks = [f"{count(frame.height, 'row')} in {ran.took:.2f} s."]
    if whole.height > frame.height:
        remarks.append("There are more: raise the row limit, or use kula sql.")
    if opens:
        remarks.append(f"Click a row to replay that {'moment' if 'seq' in columns else 'game'}.")
    st.caption(" ".join(remarks))
    row = widgets.table(frame, "query", pick=opens)
    if row is None:
        return
    game_id = row[columns["game_id"]]
    seq = str(row[columns["seq"]]).removesuffix(".0") if "seq" in columns else ""
    if game_id is None:
        widgets.notice("This row names no game.")
    else:
        page_state.open_moment(str(game_id), int(seq) if seq.isdecimal() else None)


state = st.session_state
archive = archive_pages.opened()[0]
if "sql_request" not in state:
    page_state.request_sql(next(iter(EXAMPLES.values())))
request, query = state.sql_request

console, schema = st.columns([5, 2], gap="large")
with console:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.header("SQL", anchor=False)
        st.selectbox(
            "Examples",
            EXAMPLES,
            index=None,
            placeholder="Start from an example",
            key="sql_example",
            on_change=take_example,
            label_visibility="collapsed",
            width=320,
        )
    with st.form("sql", border=False):
        st.text_area(
            "Query",
            key="sql_draft",
            height=150,
            label_visibility="collapsed",
            persist_state="session",
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.form_submit_button(
                "Run", on_click=take_draft, type="primary", icon=":material/play_arrow:"
            )
            st.space("stretch")
            seconds = st.selectbox(
                "Time limit",
                SECONDS,
                1,
                "{} seconds".format,
                width=150,
                key="sql_seconds",
                persist_state="session",
            )
            rows = st.selectbox(
                "Row limit",
                ROWS,
                1,
                "{:,} rows".format,
                width=150,
                key="sql_limit",
                persist_state="session",
            )
    ran = state.get("sql_ran")
    if ran is None or ran.request != request:
        ran = state.sql_ran = run(request, query, seconds, rows)
    if isinstance(result := ran.result, str):
        first, _, rest = result.partition("\n")
        widgets.notice(first, "error")
        if rest.strip():  # DuckDB points at the fault, which needs letters of one width
            st.code(printable(rest.strip("\n"), lines=True), None)
    else:
        show(result, ran)

with schema:
    table = TABLES[st.selectbox("Tables", TABLES, key="sql_table", persist_state="session")]
    widgets.text(table.comment, caption=True)
    with st.container(height=470):
        st.markdown(
            "\n\n".join(
                f"`{column.name}` :small[:gray[{column.type.lower()}]]  \n"
                f":small[{widgets.plain(column.comment)}]"
                for column in table.columns
            )
        )
st.html("<style>.st-key-sql_draft textarea { font: 0.85rem/1.4 monospace; }</style>")
