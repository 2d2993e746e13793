"""The Replay page: the board, and beneath it the race and the points so far."""

from typing import Literal

import streamlit as st

from dashboard import branches, page_state, widgets
from dashboard.board import board
from engine.replay import Replay
from kula_log.render.charts.matrix import sources_chart
from kula_log.render.charts.race import race_chart

TRACKS: tuple[Literal["prestige", "vp"], ...] = ("prestige", "vp")


def charts(result: Replay, seq: int, branch: branches.Branch | None) -> None:
    so_far = result.at(seq)
    st.subheader("The race", anchor=False)
    st.caption("Click a chart to go to that moment.")
    for column, track in zip(st.columns(2, gap="large"), TRACKS, strict=True):
        with column:
            spec = race_chart(result, track, cursor=seq)
            if (clicked := widgets.chart(spec, f"race-{track}")) is not None:
                branches.go_to(branch, clicked)
                st.rerun()
    st.subheader("Points by source", anchor=False)
    st.caption("In the whole log." if seq == len(result.events) else f"Up to event {seq}.")
    for column, track in zip(st.columns(2, gap="large"), TRACKS, strict=True):
        with column:
            widgets.chart(sources_chart(so_far, track))


def main() -> None:
    result = page_state.current()
    in_header = any(not error.seq for error in result.errors)
    if in_header or not result.players:
        widgets.problems(result.errors)
        widgets.problems(result.hints)
        advice = "There is no game to show before this. Fix the log and save it, or open another."
        widgets.empty(advice, "open", "Upload or paste a log")
    branch = branches.chosen(result)
    with st.container():  # always there, so that the board keeps its place and is not drawn anew
        branched = branch and branches.banner(branch)
    result = branched or result
    seq = board(result, branch.decision.seq if branch else None)
    if result.events:
        charts(result, seq, branch)
    else:
        widgets.empty("This log has no events yet. Any that you save to it will appear here.")


main()
