"""What every page shares: the game on show, the archive, the theme, and the way to a moment.

The URL names the game (`?game=ID`), and on the Replay page the event too (`&event=SEQ`).
"""

from concurrent.futures import wait
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import streamlit as st

from dashboard import widgets
from dashboard.library import Library
from dashboard.pages import page
from engine.game import Game
from engine.problems import KulaError
from engine.replay import Replay, replay

if TYPE_CHECKING:
    from kula_log.archive import Archive

_library: Library


class Cue(NamedTuple):
    """An order to the replay board. The board obeys each `number` once."""

    number: int
    seq: int | None  # None for the last event


def use(opened: Library) -> None:
    """Set what all browser tabs see. The server calls this once."""
    global _library
    _library = opened


def library() -> Library:
    return _library


def folder() -> Path | None:
    """Return the folder that the user opened, or their log's. None for samples or an archive."""
    path = _library.path
    return path if path is None or path.is_dir() else path.parent


def dark() -> bool:
    """Whether the page is in the dark theme."""
    return st.context.theme.type == "dark"


def current() -> Replay:
    """Return the whole replay of the game on show. With none, say what to do and stop the page.

    It is the same object for as long as the log is unchanged, so it can key an `lru_cache`.
    It may be broken, or have no players or no events.
    """
    result = current_if_any()
    if result is None:
        if _library.shelf().entries:
            widgets.empty("Choose a game above.")
        place = f"Save a log in {folder()}, and it will appear here." if folder() else ""
        widgets.empty(f"There is no game to show yet. {place}", "open", "Upload or paste a log")
    return result


def current_if_any() -> Replay | None:
    result: Replay | None = st.session_state.get("current_replay")
    return result


def archive() -> "Archive":
    """Return the archive of what was opened, up to date, with a progress bar while it fills."""
    filling = _library.archive()
    if not wait([filling], timeout=0.5).done:
        bar = st.empty()
        while not wait([filling], timeout=0.25).done:
            done, total = _library.progress
            bar.progress(min(done / (total or 1), 1.0), "Indexing the logs…")
        bar.empty()
    return filling.result()


def archive_if_ready(seconds: float) -> "Archive | None":
    """Return the archive, or None if it takes longer to fill. For pages that can do without."""
    filling = _library.archive()
    return filling.result() if wait([filling], seconds).done else None


def choose(game_id: str, seq: int | None = None) -> None:
    """Make this the game on show, at event `seq` or else at its end. It may be a callback."""
    st.session_state.update(game_id=game_id, seq=seq)
    st.session_state.cue = Cue(cue().number + 1, seq)
    st.query_params.from_dict(_moment(game_id, seq))


def cue() -> Cue:
    """Return the latest order to the replay board."""
    latest: Cue = st.session_state.get("cue", Cue(0, None))
    return latest


def open_moment(game_id: str, seq: int | None = None) -> None:
    """Go to the Replay page at this event, or at the game's end. Not for use in a callback."""
    choose(game_id, seq)
    st.switch_page(page("replay"), query_params=_moment(game_id, seq))


def request_sql(query: str) -> None:
    """Put a query in the SQL console, and have it run when that page next does."""
    # Counted, not flagged: a run that Streamlit cuts short must leave the request to the next.
    # It has its own copy of the query, since the browser may yet send the box's older text.
    number = st.session_state.get("sql_request", (0,))[0] + 1
    st.session_state.update(sql_draft=query, sql_request=(number, query))


def open_log(log: Path, seq: int | None = None) -> None:
    """Go to the Replay page with the first game of this file, which may be new."""
    open_moment(_library.games_in(log)[0].game_id, seq)


def moment_link(label: str, game_id: str, seq: int | None = None) -> None:
    """Show a link to a moment in the replay. The label may hold users' text."""
    st.page_link(
        page("replay"),
        label=widgets.plain(label),
        icon=":material/play_circle:",
        query_params=_moment(game_id, seq),
    )


def settle(*, arrived: bool) -> KulaError | None:
    """Load the game that the URL names, or else the last one shown. The page frame calls this.

    `arrived` is true on the first run after a change of page. Returns why, if the game is missing.
    """
    state, asked = st.session_state, st.query_params.get("game")
    state.current_replay = None
    if asked and (arrived or asked != state.get("game_id")):
        event = st.query_params.get("event", "")
        resumed = state.get("seq") if asked == state.get("game_id") else None
        choose(asked, int(event) if event.isdecimal() and len(event) < 10 else resumed)
    elif (arrived or "game_id" not in state) and (last := state.get("game_id") or _library.first()):
        choose(last, state.get("seq"))
    if "game_id" not in state:
        return None
    try:
        game = _library.game(state.game_id)
    except KulaError as error:
        return error
    state.current_replay = _replayed(_Same(game))
    if game.id != state.game_id:  # an edit has changed a game whose id comes from its content
        state.game_id = game.id
        st.query_params.from_dict(_moment(game.id, state.get("seq")))
    return None


def _moment(game_id: str, seq: int | None) -> dict[str, str]:
    return {"game": game_id} | ({} if seq is None else {"event": str(seq)})


class _Same:
    """A game as a cache key. Equal games would not do: their line numbers may differ."""

    def __init__(self, game: Game) -> None:
        self.game = game

    def __hash__(self) -> int:
        return id(self.game)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.game is self.game


@lru_cache(maxsize=8)
def _replayed(key: _Same) -> Replay:
    return replay(key.game)
