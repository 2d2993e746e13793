"""The replay board on the page, and the branch that was chosen on it.

The board steps in the browser, and reports where it comes to rest.
"""

from functools import cache, lru_cache
from hashlib import blake2b
from pathlib import Path
from typing import Final, NamedTuple

import msgspec
import streamlit as st
from streamlit.components.v2.types import ComponentRenderer

from dashboard import page_state, widgets
from dashboard.play_on_panel import play_on_panel
from engine.problems import KulaError
from engine.replay import Replay, replay
from kula_log.analysis.review.decisions import Decision, Option
from kula_log.formats.notation.writer import dump
from kula_log.render.board.frames import MOST_FRAMES, board_frames, board_sources
from kula_log.reports.review.board import commentary
from kula_log.reports.review.moments import option_label
from kula_log.simulation.branching import branch
from kula_log.simulation.reviewing import review


def board(game: Replay, branch: Replay | None, branched_at: int | None) -> None:
    """Show the board of a game, or of its branch."""
    result = branch or game
    events = len(result.events)
    request = page_state.seek_request()
    resting = st.session_state.get("seq")
    seq = events if resting is None else min(resting, events)
    is_branch = branched_at is not None
    drawing, drawn = _drawn(result, seq - seq % MOST_FRAMES, is_branch=is_branch)
    # The data leaves out `seq`. It is then the same after a step, and Streamlit does not resend it.
    address = page_state.address(st.session_state.link, branched_at)
    data = {"address": address, "request": request._asdict(), "drawing": drawing, "frames": drawn}
    _component()(
        key="board",
        data=data | {"isBranch": is_branch, "aliases": page_state.aliases()},
        on_place_change=_note_place,
        on_option_change=lambda: _open_option(game),
    )


def _note_place() -> None:
    place = st.session_state.board.get("place")
    # A later request may have overtaken it.
    if place and place["request"] == page_state.seek_request().number:
        st.session_state.seq = max(0, int(place["seq"]))


def _open_option(game: Replay) -> None:
    """Show the alternative that was chosen. The browser's Back chooses none, and names an event."""
    chosen = st.session_state.board.get("option")
    if not chosen or chosen["request"] != page_state.seek_request().number:
        return
    if "decision" in chosen:
        show(Branch(game, int(chosen["decision"]), int(chosen["alternative"])))
    else:
        go_to(None, max(0, int(chosen["seq"])))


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


KEEP, PLAY = "Keep the rest", "Bots play on"
_RESTS_ON: Final = {
    KEEP: "Everyone then does as they did, and a move that is no longer legal is dropped.",
    PLAY: "Bots then finish the game. This is one way that it could go, and not a forecast.",
}


class Branch(NamedTuple):
    """One alternative of one decision in a game's review, by their places in it."""

    game: Replay
    number: int
    alternative: int

    @property
    def decision(self) -> Decision:
        return review(self.game).decisions[self.number]

    @property
    def option(self) -> Option:
        return self.decision.alternatives[self.alternative]

    @property
    def first_seq(self) -> int:
        """Where the option begins. A move that was enhanced began with its enhancement."""
        return self.decision.seq - max(len(self.decision.made.events) - 1, 0)


def show(shown: Branch) -> None:
    """Put a branch on the board, at its new move. It may be a callback."""
    go_to(shown, shown.first_seq + len(shown.option.events) - 1)


def chosen(game: Replay) -> Branch | None:
    """Return the branch on show. Any later order to the board, or an edit, returns to the game."""
    shown: Branch | None = st.session_state.get("branch")
    is_current = st.session_state.get("branch_request") == page_state.seek_request().number
    return shown if shown and is_current and shown.game is game else None


def go_to(shown: Branch | None, seq: int) -> None:
    """Move the board to an event of this branch, or of the game itself for None."""
    page_state.seek(seq)
    st.session_state.update(branch=shown, branch_request=page_state.seek_request().number)


def banner(shown: Branch) -> Replay | None:
    """Say what the branch is, with the ways on, back and to save it. Return it, if there is one."""
    decision = shown.decision
    with st.container(
        border=True, horizontal=True, vertical_alignment="center", key="branch-banner"
    ):
        heading = st.container(gap=None, key="branch-heading")
        with st.container(horizontal=True, vertical_alignment="center", width="content"):
            st.button(
                "Back to the game",
                icon=":material/undo:",
                type="primary",
                on_click=go_to,
                args=(None, decision.seq),
            )
            rest = st.segmented_control(
                "What follows",
                (KEEP, PLAY),
                default=KEEP,
                required=True,
                label_visibility="collapsed",
                on_change=show,
                args=(shown,),
            )
            try:
                result = _replayed(shown, play=rest == PLAY)
            except KulaError as error:
                with heading:
                    widgets.notice(f"This branch cannot be shown. {error}", "warning")
                return None
            st.download_button(
                "Save this branch",
                lambda: dump(result.game),
                widgets.file_name(f"branch-at-{decision.seq}", "kula"),
                on_click="ignore",
                icon=":material/download:",
            )
        with heading:
            move = widgets.plain(option_label(decision, shown.option))
            st.markdown(f"**A branch at event {decision.seq}, which was never played:** {move}")
            widgets.text(_RESTS_ON[rest], caption=True)
    if shown.game.status == "finished":
        play_on_panel(result, result.rules, result)
    return result


@lru_cache(maxsize=4)
def _replayed(shown: Branch, *, play: bool) -> Replay:
    decision, events = shown.decision, shown.option.events
    if play:
        passes = None if events or decision.kind == "delivery" else decision.kind
        return replay(branch(shown.game, shown.first_seq, events, play=True, passes=passes))
    return replay(branch(shown.game, decision.seq, events, keep=True, insert=decision.passed))
