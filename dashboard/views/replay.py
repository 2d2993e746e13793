"""The Replay page: the board of the game on show, or of one of its branches."""

import streamlit as st

from dashboard import page_state, widgets
from dashboard.board import banner, board, chosen


def main() -> None:
    result = page_state.current()
    in_header = any(not error.seq for error in result.errors)
    if in_header or not result.players:
        widgets.problems(result.errors)
        widgets.problems(result.hints)
        advice = "There is no game to show before this. Fix the log and save it, or open another."
        widgets.empty(advice, "open", "Upload or paste a log")
    branch = chosen(result)
    with st.container():  # always there, so that the board keeps its place and is not drawn anew
        branched = branch and banner(branch)
    board(result, branched, branch.decision.seq if branch else None)
    if not result.events:
        widgets.empty("This log has no events yet. Any that you save to it will appear here.")


main()
