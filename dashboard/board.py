"""The replay board on the page. It steps in the browser, and reports where it comes to rest."""

from functools import cache, lru_cache
from hashlib import blake2b
from pathlib import Path

import msgspec
import streamlit as st
from streamlit.components.v2.types import ComponentRenderer

from dashboard import branches, page_state
from engine.replay import Replay
from kula_log.render.board.frames import MOST_FRAMES, board_frames, board_sources
from kula_log.reports.review.board import commentary
from kula_log.simulation.reviewing import review


def board(game: Replay, branch: Replay | None, branched_at: int | None) -> None:
    """Show the board of a game, or of its branch."""
    result = branch or game
    events, cue, resting = len(result.events), page_state.cue(), st.session_state.get("seq")
    seq = events if resting is None else min(resting, events)
    is_branch = branched_at is not None
    drawing, drawn = _drawn(result, seq - seq % MOST_FRAMES, is_branch=is_branch)
    # The data leaves out `seq`. It is then the same after a step, and Streamlit does not resend it.
    address = page_state.address(st.session_state.link, branched_at)
    data = {"address": address, "cue": cue._asdict(), "drawing": drawing, "frames": drawn}
    _component()(
        key="board",
        data=data | {"isBranch": is_branch, "aliases": page_state.aliases()},
        on_place_change=_note_place,
        on_option_change=lambda: _open_option(game),
    )


def _note_place() -> None:
    place = st.session_state.board.get("place")
    if place and place["cue"] == page_state.cue().number:  # or else a later order has overtaken it
        st.session_state.seq = max(0, int(place["seq"]))


def _open_option(game: Replay) -> None:
    """Show the alternative that was chosen. The browser's Back chooses none, and names an event."""
    chosen = st.session_state.board.get("option")
    if not chosen or chosen["cue"] != page_state.cue().number:
        return
    if "decision" in chosen:
        branches.show(branches.Branch(game, int(chosen["decision"]), int(chosen["alternative"])))
    else:
        branches.go_to(None, max(0, int(chosen["seq"])))


@lru_cache(maxsize=8)
def _drawn(result: Replay, first: int, *, is_branch: bool) -> tuple[str, str]:
    told = commentary(review(result), can_branch=True)
    if is_branch:  # nobody is to be blamed for a game that was never played
        told = msgspec.structs.replace(told, marks={}, choices={})
    encoded = msgspec.json.encode(board_frames(result, told, first))
    return blake2b(encoded, digest_size=8).hexdigest(), encoded.decode()


@cache
def _component() -> ComponentRenderer:
    assets = Path(__file__).with_name("assets")
    html, css, js = board_sources(assets / "board.js")
    css += (assets / "board.css").read_text("utf-8")
    return st.components.v2.component("replay_board", html=html, css=css, js=js)
