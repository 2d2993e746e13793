"""The Open page: upload or paste a log, and see what is open already."""

from collections.abc import Sequence
from pathlib import Path

import streamlit as st

from dashboard import page_state, widgets
from dashboard.library import GameSummary
from dashboard.pages import page
from engine.words import count, join, quote
from kula_log.formats.files import FORMATS

EXAMPLE = """players Ana, Ben, Cy
Ana explores Fiji > Tonga
Ben explores Samoa > Tonga"""
MOST_READ = 1000  # games of one upload
MOST_SHOWN = 10  # games of one list

library, state = page_state.library(), st.session_state


def show_new(logs: Sequence[Path]) -> None:
    """Open a single game at once. Several are listed, so that none goes unnoticed."""
    library.refresh(now=True)
    games = [game for log in logs for game in library.games_in(log, 2)]
    if len(games) == 1:
        page_state.open_moment(games[0].link)
    st.rerun()


def upload() -> None:
    st.subheader("Upload a log", anchor=False)
    kinds = f"One file or several: {', '.join(FORMATS)}, .txt, or gzipped"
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


def tally(games: Sequence[GameSummary], has_more: bool) -> str:
    """Return "3 games, of which 1 is broken and 2 have hints"."""
    broken = sum(game.error is not None for game in games)
    hinted = sum(bool(game.hints) for game in games)
    remarks = []
    if broken:
        remarks.append(count(broken, "is broken", "are broken"))
    if hinted:
        remarks.append(count(hinted, "has hints", "have hints"))
    text = count(len(games), "game")
    if has_more:
        text = f"more than {text}"
    if not remarks:
        return text
    return (
        f"{text}. Of those listed, {join(remarks)}"
        if has_more
        else f"{text}, of which {join(remarks)}"
    )


def show_games(games: Sequence[GameSummary]) -> None:
    """Link to the first few games, with their errors and hints. Those with any come first."""
    for game in sorted(games, key=lambda game: (not game.error, not game.hints))[:MOST_SHOWN]:
        page_state.moment_link(game.title, game.link)
        widgets.problems([game.error] if game.error else [])
        widgets.problems(game.hints)
    if len(games) > MOST_SHOWN:
        st.caption(f"{count(len(games) - MOST_SHOWN, 'more is', 'more are')} not shown here.")


def uploaded() -> None:
    if library.uploads.logs:
        st.subheader("Uploaded and pasted", anchor=False)
    for log in library.uploads.logs:
        games = library.games_in(log, MOST_READ + 1)
        with st.container(border=True):
            with st.container(horizontal=True, vertical_alignment="center"):
                told = tally(games[:MOST_READ], len(games) > MOST_READ)
                st.markdown(f"**{widgets.plain(log.name)}**: {told}.", width="stretch")
                if st.button("Remove", key=f"remove-{log}", type="tertiary"):
                    library.uploads.remove(log)
                    library.refresh(now=True)
                    st.rerun()
            show_games(games)


def already_open() -> None:
    st.subheader("Open now", anchor=False)
    listed = library.game_list()
    games = [game for game in listed.games.values() if not game.link.is_upload]
    if library.shows_samples:
        widgets.text(f"The samples, all invented or simulated: {tally(games, listed.has_more)}.")
        st.markdown("To open your own folder, start with `kula dashboard FOLDER`.")
    else:
        widgets.text(f"{library.path or library.named_archive}: {tally(games, listed.has_more)}.")
    if library.path:
        st.caption("Save a log there, new or edited, and the dashboard picks it up.")
    for reason in listed.unreadable:
        widgets.notice(reason, "warning")
    for game_id in filter(listed.shares_id, listed.by_id):
        places = join(f"{Path(game.path or '').name}:{game.line}" for game in listed.by_id[game_id])
        widgets.notice(
            f"Different games have the id {quote(game_id)}: {places}. Games, Questions and SQL"
            " count only one of them. Give each its own id, or remove the one that is out of date.",
            "warning",
        )
    if doubtful := [game for game in games if game.error or game.hints]:
        with st.expander("The games with errors or hints"):
            show_games(doubtful)
    if listed.games:
        st.page_link(page("games"), label="Find a game", icon=":material/search:")


left, right = st.columns(2, gap="large")
with right:
    paste()
with left:
    upload()
    uploaded()
    already_open()
