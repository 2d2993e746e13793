"""The Replay page: the board, and beneath it the race and the points so far."""

from pathlib import Path
from typing import Literal

import streamlit as st
from msgspec import structs

from dashboard import page_state, widgets
from dashboard.board import board
from engine.replay import Replay
from kula_log.render.charts.race import race_chart
from kula_log.render.charts.sources import sources_chart

MOST_PROBLEMS = 20
TRACKS: tuple[Literal["prestige", "vp"], ...] = ("prestige", "vp")


def charts(result: Replay, seq: int) -> None:
    dark, so_far = page_state.dark(), result.at(seq)
    st.subheader("The race", anchor=False)
    st.caption("Click a chart to go to that moment.")
    for column, track in zip(st.columns(2, gap="large"), TRACKS, strict=True):
        with column:
            spec = race_chart(result, track, dark=dark, cursor=seq)
            if (clicked := widgets.chart(spec, f"race-{track}")) is not None:
                page_state.choose(result.game.id, clicked)
                st.rerun()
    st.subheader("Points by source", anchor=False)
    st.caption("In the whole log." if seq == len(result.events) else f"Up to event {seq}.")
    for column, track in zip(st.columns(2, gap="large"), TRACKS, strict=True):
        with column:
            widgets.chart(sources_chart(so_far, track, dark=dark))


def main() -> None:
    result = page_state.current()
    in_header = any(found.severity == "error" and not found.seq for found in result.problems)
    if in_header or not result.players:
        for problem in result.problems[:MOST_PROBLEMS]:
            file = problem.path and Path(problem.path).name
            widgets.notice(structs.replace(problem, path=file), "error")
        advice = "There is no game to show before this. Mend the log and save it, or open another."
        widgets.empty(advice, "open", "Upload or paste a log")
    seq = board(result)
    if result.events:
        charts(result, seq)
    else:
        widgets.empty("This log has no events yet. Any that you save to it will appear here.")


main()
