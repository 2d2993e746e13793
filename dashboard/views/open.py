"""The Open page: upload or paste a log, and see what is open already."""

import streamlit as st

from dashboard import page_state, widgets
from dashboard.pages import page
from engine.words import count
from kula_log.formats.files import FORMATS

EXAMPLE = """players Ana, Ben, Cy
Ana explores Fiji > Tonga
Ben explores Samoa > Tonga"""

library = page_state.library()


def upload() -> None:
    st.subheader("Upload a log", anchor=False)
    kinds = f"One file or several: {', '.join(FORMATS)}, or gzipped"
    if uploads := st.file_uploader(kinds, accept_multiple_files=True):
        kept = [library.keep(file.name, file.getvalue()) for file in uploads]
        page_state.open_log(kept[0])
    st.caption("What you upload or paste stays on this machine, until the dashboard stops.")


def paste() -> None:
    st.subheader("Paste a log", anchor=False)
    with st.form("paste", border=False):
        pasted = st.text_area(
            "The notation, or JSON Lines",
            placeholder=EXAMPLE,
            height=320,
            key="pasted",
            persist_state="session",  # to come back and mend a line
        )
        if st.form_submit_button("Replay it", type="primary"):
            if pasted.strip():
                page_state.open_log(library.keep("pasted", pasted.encode(errors="replace")))
            widgets.notice("Paste a log into the box first.")


def already_open() -> None:
    st.subheader("Open now", anchor=False)
    shelf = library.shelf()
    games = f"{'more than ' * shelf.has_more}{count(len(shelf.entries), 'game')}"
    if library.shows_samples:
        widgets.text(f"The samples, all invented or simulated, and what you have added: {games}.")
        st.markdown("To open your own folder, start with `kula dashboard FOLDER`.")
    else:
        widgets.text(f"{library.path or library.named_archive}: {games}.")
    if library.path:
        st.caption("Save a log there, new or edited, and the dashboard picks it up.")
    for reason in shelf.refused:
        widgets.notice(reason, "warning")
    if shelf.entries:
        st.page_link(page("games"), label="Find a game", icon=":material/search:")


left, right = st.columns(2, gap="large")
with right:
    paste()
with left:
    upload()
    already_open()
