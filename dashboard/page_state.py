"""What every page shares: the game on show, the archive, and the way to a moment.

The address names the game (`?game=ID`), its file where the id would not be enough (`&file=NAME`),
and on the Replay page the event (`&event=SEQ`).
"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Final, NamedTuple

import streamlit as st

from dashboard import widgets
from dashboard.game_links import Found, GameLink
from dashboard.library import Library
from dashboard.pages import page
from engine.problems import KulaError
from engine.replay import Replay

if TYPE_CHECKING:
    from kula_log.archive import Archive

_library: Library
_FILL_ADDRESS: Final = """export default ({ data }) => {
  const query = new URLSearchParams(location.search || data.query);
  const isAsked = ([game, file]) => game === query.get("game") && file === query.get("file");
  if (data.aliases.some(isAsked)) {
    query.delete("file");
    for (const name of ["game", "file"]) if (data.query[name]) query.set(name, data.query[name]);
  }
  if (`?${query}` !== location.search) history.replaceState(history.state, "", `?${query}`);
}"""


class SeekRequest(NamedTuple):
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


def current() -> Replay:
    """Return the whole replay of the game on show. With none, say what to do and stop the page.

    It is the same object for as long as the log is unchanged, so it can key an `lru_cache`.
    It may be broken, or have no players or no events.
    """
    shown = found()
    if shown is None:
        if _library.games():
            widgets.empty("Choose a game above.")
        place = f"Save a log in {folder()}, and it will appear here." if folder() else ""
        widgets.notice(f"There is no game to show yet. {place}")
        st.page_link(page("record"), label="Record a game", icon=":material/arrow_forward:")
        st.page_link(page("open"), label="Upload or paste a log", icon=":material/arrow_forward:")
        st.stop()
    return shown.result


def found() -> Found | None:
    """Return the game on show and the link to it, if there is one."""
    shown: Found | None = st.session_state.get("found")
    return shown


def archive() -> "Archive":
    """Return the archive of what was opened, up to date, with a progress bar while it fills."""
    filling = _library.archive()
    if not filling.ends_within(0.5):
        bar = st.empty()
        while not filling.ends_within(0.25):
            done, total = filling.progress
            bar.progress(min(done / (total or 1), 1.0), "Indexing the logs…")
        bar.empty()
    return filling.result()


def archive_if_ready(seconds: float) -> "Archive | None":
    """Return the archive, or None if it takes longer to fill. For pages that can do without."""
    filling = _library.archive()
    return filling.result() if filling.ends_within(seconds) else None


def choose(game: GameLink | str, seq: int | None = None) -> None:
    """Make this the game on show, at event `seq` or else at its end. It may be a callback."""
    link = _link(game)
    parameters = address(link, seq)
    st.session_state.update(link=link, aliases={_link_in(parameters)})
    seek(seq)
    if st.query_params:  # or else it is for `fill_address`
        st.query_params.from_dict(parameters)


def seek(seq: int | None) -> None:
    """Move the board within the game on show. The board itself puts that in the address."""
    st.session_state.update(seq=seq, seek_request=SeekRequest(seek_request().number + 1, seq))


def seek_request() -> SeekRequest:
    """Return the latest order to the replay board."""
    latest: SeekRequest = st.session_state.get("seek_request", SeekRequest(0, None))
    return latest


def open_moment(game: GameLink | str, seq: int | None = None) -> None:
    """Go to the Replay page at this event, or at the game's end. Not for use in a callback."""
    choose(game, seq)
    st.switch_page(page("replay"), query_params=address(_link(game), seq))


def open_archived(game_id: str, seq: int | None = None) -> None:
    """Go to the game that a row of the archive describes."""
    open_moment(_library.link_from_archive(game_id), seq)


def request_sql(query: str) -> None:
    """Put a query in the SQL console, and have it run when that page next does."""
    # Counted, not flagged: a run that Streamlit cuts short must leave the request to the next.
    # It has its own copy of the query, since the browser may yet send the box's older text.
    number = st.session_state.get("sql_request", (0,))[0] + 1
    st.session_state.update(sql_draft=query, sql_request=(number, query))


def moment_link(label: str, game: GameLink | str, seq: int | None = None) -> None:
    """Show a link to a moment in the replay. The label may hold users' text."""
    st.page_link(
        page("replay"),
        label=widgets.plain(label),
        icon=":material/play_circle:",
        query_params=address(_link(game), seq),
    )


def address(link: GameLink, seq: int | None = None) -> dict[str, str]:
    """Return the query parameters that lead to a game. The file is left out where it can be."""
    parameters = {"game": link.game_id}
    if link.file and not _library.id_is_enough(link):
        parameters["file"] = link.file
    if seq is not None:
        parameters["event"] = str(seq)
    return parameters


def aliases() -> list[GameLink]:
    """Return each way in which the address has named the game on show."""
    return sorted(st.session_state.get("aliases", ()), key=str)


def fill_address(parameters: dict[str, str], outdated: Sequence[GameLink] = ()) -> None:
    """Have an address that is bare, or has one of the `outdated` links, say what the page shows.

    `st.query_params` would add a step to the history, even under the last page's path.
    """
    # The script runs again only if its data changes, and a change of page empties the address.
    run = st.session_state.page_name, not st.query_params
    fill = st.components.v2.component("fill_address", js=_FILL_ADDRESS)
    fill(
        key="address",
        data={"query": parameters, "aliases": outdated, "run": run},
    )


def load_game(*, arrived: bool) -> KulaError | None:
    """Load the game that the address names, or else the last one shown. Each run begins so.

    `arrived` is true on the first run after a change of page. Returns why, if the game is missing.
    """
    state, parameters = st.session_state, st.query_params
    asked = GameLink(parameters.get("game", ""), parameters.get("file"))
    is_new = asked not in aliases()
    if asked.game_id and (arrived or is_new):
        event = parameters.get("event", "")
        seq = None if is_new else state.get("seq")
        if is_new:  # or else the session's link knows the file, where the address may not
            state.update(link=asked, aliases={asked})
        seek(int(event) if event.isdecimal() and len(event) < 10 else seq)
    elif (arrived or "link" not in state) and (last := state.get("link") or _library.first()):
        choose(last, state.get("seq"))
    state.found = None
    if "link" not in state:
        return None
    try:
        state.found = shown = _library.find(state.link, archive)
    except KulaError as error:
        return error
    if shown.guessed:
        state.guessed = shown.link
    state.link = shown.link
    # An edit may have changed the game's id, or given that id to another game as well.
    state.aliases.add(_link_in(address(shown.link)))
    fill_address(address(shown.link, state.get("seq")), aliases())
    return None


def _link(game: GameLink | str) -> GameLink:
    """An id alone means the game on show, if that has it."""
    if isinstance(game, GameLink):
        return game
    shown = found()
    return shown.link if shown and shown.link.game_id == game else GameLink(game)


def _link_in(parameters: dict[str, str]) -> GameLink:
    return GameLink(parameters["game"], parameters.get("file"))
