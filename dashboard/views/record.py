"""The recording screen. It runs in the browser, and takes its log from the address."""

import streamlit as st

from dashboard import recording, widgets
from dashboard.page_frame import ASSETS
from kula_log.recording.log_folder import is_samples

MOUNT = """export default ({ data, parentElement }) => {
  const screen = import(`${location.origin}${data}screen.js`);
  const started = screen.then(({ start }) => start(parentElement, data));
  parentElement.stop?.(); // Streamlit may call this again without ending the last one
  return (parentElement.stop = () => started.then((stop) => stop()));
}"""

if is_samples(recording.folder()):
    widgets.empty(
        "The bundled samples are never changed. To record, open a folder of your own:"
        " kula dashboard FOLDER"
    )
st.html(ASSETS / "record.css")
st.components.v2.component("recording_screen", js=MOUNT)(key="record", data=recording.ADDRESS)
