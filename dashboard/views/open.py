"""Upload or paste a log."""

import streamlit as st

from dashboard import session, widgets
from kula_log.formats.files import FORMATS

EXAMPLE = """players Ana, Ben, Cy
Ana explores Fiji > Tonga
Ben explores Samoa > Tonga"""

library = session.library()
st.header("Open a log", anchor=False)
upload_side, paste_side = st.columns(2, gap="large")

with upload_side:
    st.subheader("Upload", anchor=False)
    uploads = st.file_uploader(f"Logs: {', '.join(FORMATS)}", accept_multiple_files=True)
    st.caption("Uploaded and pasted logs stay on this machine, and last until the dashboard stops.")
    if uploads:
        kept = [library.keep(upload.name, upload.getvalue()) for upload in uploads]
        session.open_log(kept[0])

with paste_side:
    st.subheader("Paste", anchor=False)
    with st.form("paste", border=False):
        pasted = st.text_area("The notation, or JSON Lines", placeholder=EXAMPLE, height=220)
        if st.form_submit_button("Replay it", type="primary"):
            if pasted.strip():
                session.open_log(library.keep("pasted", pasted.encode(errors="replace")))
            widgets.notice("Paste a log into the box first.")
