"""The Open page: upload or paste a log, and see what is open already."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import streamlit as st

from dashboard import page_state, sheet_panel, widgets
from dashboard.archive_pages import looked_up
from dashboard.pages import page
from engine.words import count, join, quote
from kula_log.archive import catalogue
from kula_log.formats.detection import FORMATS, READ_ONLY
from kula_log.questions.game_search import left_out

EXAMPLE = """players Ana, Ben, Cy
Ana explores Fiji > Tonga
Ben explores Samoa > Tonga"""

library, state = page_state.library(), st.session_state


def show_new(logs: Sequence[Path]) -> None:
    """Open a single game at once. Several are listed, so that none goes unnoticed."""
    upload, *others = (library.uploads.logs[log] for log in logs)
    if upload.games == 1 and not others and not sheet_panel.needs_choice(logs[0]):
        page_state.open_moment(library.link_to(upload.first[0]))
    st.rerun()


def upload() -> None:
    st.subheader("Upload a log", anchor=False)
    kinds = f"One file or several: {', '.join((*FORMATS, *READ_ONLY))}, .txt, or gzipped"
    batch = state.get("upload_batches", 0)
    if files := st.file_uploader(kinds, accept_multiple_files=True, key=f"upload-{batch}"):
        logs = [library.uploads.add(file.name, file.getvalue()) for file in files]
        state.upload_batches = batch + 1  # which empties the box
        show_new(logs)
    st.caption("What you upload or paste stays on this machine, until the dashboard stops.")


def paste() -> None:
    st.subheader("Paste a log", anchor=False)
    pasted = st.text_area(
        "The notation, JSON Lines, or the cells of a score sheet",
        placeholder=EXAMPLE,
        height=320,
        key="pasted",
        persist_state="session",  # to come back and fix a line
    )
    if st.button("Replay it", type="primary"):
        if pasted.strip():
            show_new([library.uploads.paste(pasted)])
        widgets.notice("Paste a log into the box first.")


def tally(games: catalogue.Overview) -> str:
    """Return "3 games, of which 1 is broken and 2 have hints"."""
    remarks = []
    if games.broken:
        remarks.append(count(games.broken, "is broken", "are broken"))
    if games.warned:
        remarks.append(count(games.warned, "has warnings", "have warnings"))
    if games.hinted:
        remarks.append(count(games.hinted, "has hints", "have hints"))
    text = count(games.games, "game")
    if games.has_more:
        return f"more than {text}" + (f". Of those, {join(remarks)}" if remarks else "")
    return f"{text}, of which {join(remarks)}" if remarks else text


def show_games(games: catalogue.Overview, total: int) -> None:
    """Link to a few of `total` games, with their problems and hints."""
    for result in games.examples:
        page_state.moment_link(result.game.title, library.link_to(result.game))
        widgets.problems(result.errors[:1])
        widgets.problems([*result.warnings, *result.hints])
    if (more := total - len(games.examples)) > 0:
        st.caption(f"{count(more, 'more is', 'more are')} not shown here.")


def uploaded() -> None:
    if library.uploads.logs:
        st.subheader("Uploaded and pasted", anchor=False)
    for log, games in library.uploads.logs.items():
        with st.container(border=True):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(f"**{widgets.plain(log.name)}**: {tally(games)}.", width="stretch")
                if st.button("Remove", key=f"remove-{log}", type="tertiary"):
                    library.uploads.remove(log)
                    st.rerun()
            show_games(games, games.games)
            if settled := sheet_panel.show(log):
                library.uploads.remove(log)
                show_new([library.uploads.add(f"{log.stem}.jsonl", settled)])


def already_open() -> None:
    st.subheader("Open now", anchor=False)
    archive = page_state.archive()
    games = looked_up(catalogue.overview, archive, library.root)
    if library.shows_samples:
        widgets.text(f"The samples, all invented or simulated: {tally(games)}.")
        st.markdown("To open your own folder, start with `kula dashboard FOLDER`.")
    else:
        widgets.text(f"{library.path or library.named_archive}: {tally(games)}.")
    if library.path:
        st.caption("Save a log there, new or edited, and the dashboard picks it up.")
    widgets.problems([each for each in looked_up(left_out, archive) if each.code == "unreadable"])
    for game_id, places in islice(library.shared_ids.items(), catalogue.EXAMPLES):
        widgets.notice(
            f"Different games have the id {quote(game_id)}: {join(places)}. Games, Questions and"
            " SQL count only one. Give each its own id, or remove the one that is out of date.",
            "warning",
        )
    if games.examples:
        with st.expander("The games with problems or hints"):
            show_games(games, games.doubtful)
    if games.games:
        st.page_link(page("games"), label="Find a game", icon=":material/search:")


left, right = st.columns(2, gap="large")
with right:
    paste()
with left:
    upload()
uploaded()
already_open()
