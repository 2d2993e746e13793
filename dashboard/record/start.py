"""The Record page before a game is chosen: resume one, or begin one."""

from datetime import date
from itertools import islice
from pathlib import Path

import streamlit as st

from dashboard import widgets
from engine.header import Header
from engine.limits import MAX_TEXT
from engine.rules import PRESETS
from kula_log.recording import log_folder as logs
from kula_log.recording.header_editing import NOBODY, with_line
from kula_log.recording.recorder import Recorder

MOST_OFFERED = 12
_MORE = "start 5 fish 5 shells\nrules advanced, prestige_end 39\nislands Fiji, Tonga, Bora Bora"


def choose_log(folder: Path, *, deep: bool) -> str | None:
    """Return the name of the log to record into, once there is one."""
    st.header("Record a game", anchor=False)
    widgets.text(f"Logs are saved in {folder}", caption=True)
    if waiting := list(islice(logs.unfinished(folder, deep=deep), MOST_OFFERED)):
        st.subheader("Resume", anchor=False)
        for name, about in waiting:
            if st.button(f"**{widgets.plain(name)}** · {widgets.plain(about)}", f"resume-{name}"):
                return name

    st.subheader("New game", anchor=False)
    with st.form("new-game", border=False, enter_to_submit=False):
        players = st.text_input("Players, in seat order", placeholder="Ana, Ben, Cy")
        preset = st.pills("Rules", list(PRESETS), default="advanced", required=True)
        left, right = st.columns(2)
        title = left.text_input("Title (optional)", max_chars=MAX_TEXT)
        suggested = st.session_state.setdefault("record_name", logs.free_name(folder, date.today()))
        name = right.text_input("File", suggested)
        more = st.text_area("More header lines (optional)", placeholder=_MORE)
        if not st.form_submit_button("Start recording", type="primary"):
            return None
    draft = Header(players=NOBODY, title=title.strip(), date=date.today(), rules=PRESETS[preset])
    for line in (f"players {players}", *more.splitlines()):
        draft = with_line(draft, line)
    return Recorder(logs.new_log_in(folder, name), draft).path.name
