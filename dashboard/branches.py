"""The branch on the Replay page: an alternative that was chosen on the board, and what followed."""

from functools import lru_cache
from typing import Final, NamedTuple

import streamlit as st

from dashboard import downloads, page_state, widgets
from dashboard.play_on_panel import play_on_panel
from engine.problems import KulaError
from engine.replay import Replay, replay
from kula_log.analysis.review.decisions import Decision, Option
from kula_log.formats.notation.writer import dump
from kula_log.render.results import outcome
from kula_log.reports.review.moments import option_label
from kula_log.simulation.branching import branch
from kula_log.simulation.reviewing import review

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
    is_current = st.session_state.get("branch_cue") == page_state.cue().number
    return shown if shown and is_current and shown.game is game else None


def go_to(shown: Branch | None, seq: int) -> None:
    """Move the board to an event of this branch, or of the game itself for None."""
    page_state.seek(seq)
    st.session_state.update(branch=shown, branch_cue=page_state.cue().number)


def banner(shown: Branch) -> Replay | None:
    """Say what the branch is, with the ways on, back and to save it. Return it, if there is one."""
    decision = shown.decision
    with st.container(border=True, gap="xsmall"):
        heading = st.container(gap=None)
        with st.container(horizontal=True, vertical_alignment="center"):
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
                downloads.file_name(f"branch-at-{decision.seq}", "kula"),
                on_click="ignore",
                icon=":material/download:",
            )
        with heading:
            move = widgets.plain(option_label(decision, shown.option))
            st.markdown(f"**A branch at event {decision.seq}, which was never played:** {move}")
            widgets.text(f"{_RESTS_ON[rest]} {outcome(result)}", caption=True)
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
