"""Record a game with buttons. The address names the log, and the log holds all the rest."""

from pathlib import Path

import streamlit as st

from dashboard import page_state, widgets
from dashboard.page_frame import ASSETS
from dashboard.record import entry, start
from kula_log.recording import log_folder as logs
from kula_log.recording.page_session import Sitting
from kula_log.recording.recorder import Recorder


def leave() -> None:
    for kept in ("record_log", "record_sitting", "record_name"):
        st.session_state.pop(kept, None)
    st.query_params.pop("log", None)


st.html(ASSETS / "record.css")
folder = page_state.folder() or Path.cwd()
if logs.is_samples(folder):
    widgets.empty(
        "The bundled samples are never changed. To record, open a folder of your own:"
        " kula dashboard FOLDER"
    )

name = st.query_params.get("log") or st.session_state.get("record_log")
with st.container(key="record"):
    if not name:
        if chosen := start.choose_log(folder, deep=page_state.folder() is not None):
            st.session_state.record_log = chosen
            st.rerun()
        st.stop()

    st.query_params.log = st.session_state.record_log = name
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"Recording into **{widgets.plain(name)}**", width="stretch")
        st.button("Another game", on_click=leave, type="tertiary", icon=":material/swap_horiz:")
    path = logs.log_in(folder, name)
    sitting: Sitting | None = st.session_state.get("record_sitting")
    if sitting is None or sitting.recorder.path != path:
        sitting = st.session_state.record_sitting = Sitting(Recorder(path))
    sitting.catch_up()
    entry.show(sitting)
