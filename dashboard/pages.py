"""The list of pages. Each is a script in views/, which runs from top to bottom on every rerun."""

from pathlib import Path
from typing import Final, Literal, NamedTuple

import streamlit as st

PageName = Literal[
    "replay",
    "postmortem",
    "whatif",
    "design",
    "games",
    "questions",
    "people",
    "sql",
    "record",
    "open",
]


class Listing(NamedTuple):
    title: str
    about_a_game: bool = False  # the page frame puts the game chooser above it
    follows_files: bool = True  # it runs again when a log changes


PAGES: Final[dict[PageName, Listing]] = {
    "replay": Listing("Replay", about_a_game=True),
    "postmortem": Listing("Post-mortem", about_a_game=True),
    "whatif": Listing("What-if", about_a_game=True),
    "design": Listing("Design", about_a_game=True),
    "games": Listing("Games"),
    "questions": Listing("Questions"),
    "people": Listing("People"),
    "sql": Listing("SQL"),
    "record": Listing("Record", follows_files=False),
    "open": Listing("Open"),
}


def page(name: PageName) -> st.Page:
    """Return a page for `st.switch_page` or `st.page_link`. Its URL is /NAME, and Replay's is /."""
    script = Path(__file__).with_name("views") / f"{name}.py"
    # No icon: Streamlit would fetch it from a font host, for the browser's tab.
    return st.Page(script, title=PAGES[name].title, url_path=name, default=name == "replay")
