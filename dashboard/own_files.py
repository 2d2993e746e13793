"""The files that a user adds to the SQL console as tables. They last as long as the session."""

import streamlit as st

from dashboard import widgets
from engine.problems import KulaError
from kula_log.archive.own_tables import (
    MAX_BYTES,
    NameTakenError,
    OwnTable,
    read_tables,
    require_free_names,
)
from kula_log.archive.sql_literals import identifier


def tables() -> list[OwnTable]:
    return [table for of_file in _added().values() for table in of_file]


def show() -> None:
    """List the files that were added, with a box to add more."""
    for file, of_file in _added().items():
        for table in of_file:
            name = widgets.plain(identifier(table.name))
            st.markdown(f"**{name}** :small[{widgets.plain(table.comment)}]")
            if table.remarks:
                widgets.notice("\n".join(table.remarks))
        label = widgets.plain(f"Remove {file}")
        st.button(label, f"sql-remove-{file}", on_click=_remove, args=(file,), type="tertiary")
    for refusal in st.session_state.get("sql_refusals", ()):
        widgets.notice(refusal, "error")
    key = f"sql-upload-{st.session_state.get('sql_uploads', 0)}"
    st.file_uploader(
        "Add a CSV, Excel or Parquet file as a table",
        accept_multiple_files=True,
        key=key,
        on_change=_take,
        args=(key,),
        max_upload_size=MAX_BYTES >> 20,
    )


def _added() -> dict[str, list[OwnTable]]:
    added: dict[str, list[OwnTable]] = st.session_state.setdefault("sql_files", {})
    return added


def _take(key: str) -> None:
    state = st.session_state
    state.sql_refusals = []
    for upload in state[key]:
        try:
            _add(upload.name, upload.getvalue())
        except KulaError as error:
            state.sql_refusals.append(str(error))
    state.sql_uploads = state.get("sql_uploads", 0) + 1  # which empties the box


def _add(file: str, data: bytes) -> None:
    """Add a file, or replace its earlier upload. A name that is taken gets "my_" before it."""
    others = [table for name, each in _added().items() if name != file for table in each]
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
    _added()[file] = new
    st.session_state.sql_table = new[0].name


def _remove(file: str) -> None:
    _added().pop(file, None)
    st.session_state.sql_refusals = []
