"""The names and contents of downloaded files."""

import re
from typing import TYPE_CHECKING, Final

import streamlit as st

if TYPE_CHECKING:
    import polars as pl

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
