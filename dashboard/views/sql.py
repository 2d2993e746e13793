"""A read-only SQL console, whose rows lead into the replay. A user's own files can be tables."""

import time
from typing import NamedTuple
from zlib import crc32

import polars as pl
import streamlit as st

from dashboard import archive_pages, page_state, widgets
from dashboard.background import Job, StoppedError
from dashboard.choice_boxes import one_of
from engine.problems import KulaError
from engine.words import count
from kula_log.archive import queries
from kula_log.archive.exports import with_plain_values
from kula_log.archive.own_tables import (
    MAX_BYTES,
    NameTakenError,
    OwnColumn,
    OwnTable,
    every_table,
    read_tables,
    require_free_names,
)
from kula_log.archive.sql_literals import identifier
from kula_log.questions.examples import EXAMPLES
from kula_log.support.files import FileStamp, file_stamp
from kula_log.support.text import printable
from kula_log.tables.declaration import Column

SECONDS, ROWS = (2, 10, 30, 120), (100, 1_000, 10_000, 100_000)

state = st.session_state


def own_tables() -> list[OwnTable]:
    return [table for of_file in added_files().values() for table in of_file]


def show_own_files() -> None:
    """List the files that were added, with a box to add more."""
    for file, of_file in added_files().items():
        for table in of_file:
            name = widgets.plain(identifier(table.name))
            st.markdown(f"**{name}** :small[{widgets.plain(table.comment)}]")
            if table.remarks:
                widgets.notice("\n".join(table.remarks))
        label = widgets.plain(f"Remove {file}")
        st.button(label, f"sql-remove-{file}", on_click=remove_file, args=(file,), type="tertiary")
    for refusal in state.get("sql_refusals", ()):
        widgets.notice(refusal, "error")
    key = f"sql-upload-{state.get('sql_uploads', 0)}"
    st.file_uploader(
        "Add a CSV, Excel or Parquet file as a table",
        accept_multiple_files=True,
        key=key,
        on_change=take_files,
        args=(key,),
        max_upload_size=MAX_BYTES >> 20,
    )


def added_files() -> dict[str, list[OwnTable]]:
    added: dict[str, list[OwnTable]] = state.setdefault("sql_files", {})
    return added


def take_files(key: str) -> None:
    state.sql_refusals = []
    for upload in state[key]:
        try:
            add_file(upload.name, upload.getvalue())
        except KulaError as error:
            state.sql_refusals.append(str(error))
    state.sql_uploads = state.get("sql_uploads", 0) + 1  # which empties the box


def add_file(file: str, data: bytes) -> None:
    """Add a file, or replace its earlier upload. A name that is taken gets "my_" before it."""
    others = [table for name, each in added_files().items() if name != file for table in each]
    new = read_tables(data, file)
    while True:
        try:
            require_free_names(others + new)
            break
        except NameTakenError as taken:
            remark = f"It is not called {taken.table.name}, since {taken.holder} has that name."
            renamed = taken.table._replace(
                name=f"my_{taken.table.name}", remarks=(remark, *taken.table.remarks)
            )
            new = [renamed if table is taken.table else table for table in new]
    added_files()[file] = new
    state.sql_table = new[0].name


def remove_file(file: str) -> None:
    added_files().pop(file, None)
    state.sql_refusals = []


class QueryResult(NamedTuple):
    rows: pl.DataFrame
    has_more: bool
    seconds: float


class Run(NamedTuple):
    """A request and its job. It is kept, so that a click or a return to the page runs nothing."""

    request: int
    query: str
    job: Job[QueryResult]
    archive_stamp: FileStamp | None


def take_draft() -> None:
    page_state.request_sql(state.sql_draft)


def take_example() -> None:
    if example := EXAMPLES.get(state.sql_example):
        page_state.request_sql(example)
        state.sql_example = None


def start(request: int, query: str, seconds: int, limit: int) -> Run:
    own = own_tables()

    def work(job: Job[QueryResult]) -> QueryResult:
        started = time.perf_counter()
        parts = queries.parts(
            archive.path, query, None, seconds=seconds, limit=limit + 1, own=own, check=job.check
        )
        rows = queries.whole(parts)
        took = time.perf_counter() - started
        return QueryResult(with_plain_values(rows.head(limit)), rows.height > limit, took)

    return Run(request, query, Job(work), file_stamp(archive.path))


def show_run(run: Run) -> None:
    try:
        answer = run.job.result()
    except StoppedError:
        widgets.notice("The query was stopped. Press Run to start it again.")
        return
    except KulaError as error:
        first, _, rest = str(error).partition("\n")
        widgets.notice(first, "error")
        if rest.strip():  # DuckDB points at the fault, which needs letters of one width
            st.code(printable(rest.strip("\n"), lines=True), None)
        return
    if run.archive_stamp != file_stamp(archive.path):
        widgets.notice("The logs have changed since this query ran. Run it again.", "warning")
    # Its first words, and a checksum for queries that begin alike.
    widgets.name_after(run.query, f"{crc32(run.query.encode(errors='replace')):08x}")
    show_rows(answer, edited=run.query != state.sql_draft)


def show_rows(answer: QueryResult, *, edited: bool) -> None:
    frame = answer.rows
    columns = {name.lower(): name for name in reversed(frame.columns)}
    opens = "game_id" in columns and frame.height > 0
    remarks = [f"{count(frame.height, 'row')} in {answer.seconds:.2f} s."]
    if edited:
        remarks.append("They are from the query as it was before your edit.")
    if answer.has_more:
        remarks.append("There are more: raise the row limit, or ask for fewer.")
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
        page_state.open_archived(str(game_id), int(seq) if seq.isdecimal() else None)


def described(column: Column | OwnColumn) -> str:
    """Show a column as it is typed. Only a plain name is safe between backticks."""
    name = column.name
    typed = f"`{name}`" if name.isidentifier() else widgets.plain(identifier(name))
    label = f"{typed} :small[:gray[{widgets.plain(column.type.lower())}]]"
    return f"{label}  \n:small[{widgets.plain(column.comment)}]" if column.comment else label


def choose_limit(label: str, options: tuple[int, ...], unit: str) -> int:
    return st.selectbox(
        label,
        options,
        1,
        lambda number: f"{number:,} {unit}",
        width=150,
        key=f"sql-{unit}",
        persist_state="session",
    )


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
    # Not in a form, which would hold its text back from the server and lose it on leaving the page.
    st.text_area(
        "Query", key="sql_draft", height=150, label_visibility="collapsed", persist_state="session"
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.button(
            "Run",
            on_click=take_draft,
            type="primary",
            icon=":material/play_arrow:",
            shortcut="Ctrl+Enter",
        )
        st.space("stretch")
        seconds = choose_limit("Time limit", SECONDS, "seconds")
        rows = choose_limit("Row limit", ROWS, "rows")
    run: Run | None = state.get("sql_run")
    if run is None or run.request != request:
        if run:
            run.job.stop()
        run = state.sql_run = start(request, query, seconds, rows)
        run.job.ends_within(0.5)
    if run.job.done():
        show_run(run)
    else:
        widgets.running(run.job, "Running the query…")

with schema:
    tables = every_table(own_tables())
    table = tables[one_of("Tables", tables, "sql_table") or ""]
    widgets.text(table.comment, caption=True)
    with st.container(height=470):
        st.markdown("\n\n".join(map(described, table.columns)))
    show_own_files()
st.html("<style>.st-key-sql_draft textarea { font: 0.85rem/1.4 monospace; }</style>")
