"""Letting bots finish a what-if whose log runs out before the game's end."""

from collections.abc import Hashable
from typing import Final

import streamlit as st

from dashboard import widgets
from dashboard.background import Job, StoppedError
from dashboard.document_view import show
from engine.problems import KulaError
from engine.replay import Replay
from engine.rule_changes import model_of
from engine.rules import Rules
from kula_log.reports.whatif import played_on_blocks
from kula_log.simulation.playing_on import PlayedOn, play_on

GAMES: Final = 200


def play_on_panel(recorded: Replay, rules: Rules, rescored: Replay) -> None:
    """Offer to play on, and show the answer for as long as the game and the rules stay the same."""
    question = recorded, rules
    job = _job_for(question)
    if rescored.status != "unfinished":
        return

    def start() -> None:
        model = model_of(rules)
        playing = Job[PlayedOn](
            lambda job: play_on(rescored, GAMES, model=model, progress=job.advance)
        )
        st.session_state.playing_on = question, playing

    with st.container(border=True):
        st.markdown("**Who would have won?**")
        if job and not job.done():
            widgets.running(job, "Starting the bots…", "Played on {done:,} of {total:,} times")
        elif job is None or isinstance(job.exception(), StoppedError):
            st.button(f"Let bots finish this game {GAMES} times", on_click=start, type="primary")
        else:
            _show(job)


def _job_for(question: Hashable) -> Job[PlayedOn] | None:
    """Return the job that answers this question. One for an earlier question is stopped."""
    if "playing_on" not in st.session_state:
        return None
    latest: tuple[Hashable, Job[PlayedOn]] = st.session_state.playing_on
    asked, job = latest
    if asked == question:
        return job
    job.stop()
    return None


def _show(job: Job[PlayedOn]) -> None:
    try:
        show(played_on_blocks(job.result()))
    except KulaError as error:
        widgets.notice(f"Bots cannot play on. {error}", "warning")
