"""The What-if page: the game on show rescored under other rules, and played on by bots."""

from collections.abc import Hashable
from typing import Final

import streamlit as st

from dashboard import downloads, page_state, widgets
from dashboard.background import Job, StoppedError
from dashboard.document_view import show
from dashboard.rule_form import rule_form, save_buttons
from engine.problems import KulaError
from engine.replay import Replay
from engine.rule_changes import model_of
from engine.rules import Rules
from kula_log.analysis.loops import find_loops
from kula_log.analysis.score_history import Basis
from kula_log.analysis.stated_payments import DoublePay
from kula_log.analysis.whatif import WhatIf, whatif
from kula_log.render.charts.race import BASIS_NAMES
from kula_log.render.results import outcome
from kula_log.reports import whatif as words
from kula_log.reports.measure_words import loop_blocks
from kula_log.simulation.playing_on import PlayedOn, play_on

GAMES: Final = 200  # that bots play on
BASES: Final[tuple[Basis, ...]] = ("prestige", "vp", "score")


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
            _show_played_on(job)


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


def _show_played_on(job: Job[PlayedOn]) -> None:
    try:
        show(words.played_on_blocks(job.result()))
    except KulaError as error:
        widgets.notice(f"Bots cannot play on. {error}", "warning")


def verdict(what: WhatIf) -> None:
    if not what.changed:
        widgets.notice(
            "Change a setting on the left, and the game is rescored beside the original."
        )
        return
    show(words.verdict_blocks(what))
    for warning in words.paid_twice(DoublePay().add(what.recorded, what.rescored)):
        widgets.notice(warning, "warning")
    if what.breaches:
        page_state.moment_link("See that move", what.recorded.game.id, what.breaches[0].seq)


def details(what: WhatIf) -> None:
    changed = " ".join(f"{name} {new}" for name, (_, new) in what.changed.items())
    downloads.name_also(what.rescored.rules.name if "name" in what.changed else changed)
    above = st.container()
    basis = st.segmented_control(
        "The race in",
        BASES,
        default="prestige",
        required=True,
        format_func=BASIS_NAMES.__getitem__,
        key="whatif-basis",
        persist_state="session",
    )
    totals, *rest = words.detail_blocks(what, basis)
    with above:
        show([totals], what.recorded.game)
    show(rest, what.recorded.game)


def rescore() -> None:
    result = page_state.current()
    if not result.events:
        why = f"{outcome(result)} There are no events to rescore."
        widgets.empty(why, "replay", "See the log in the replay")
    form, results = st.columns([1, 2.4], gap="medium")
    with form, st.container(key="rule-form"):
        rules = rule_form(result.rules)
    with results:
        if rules is None:
            widgets.notice("Fix the mistake marked on the left, and the game is rescored.")
            return
        st.session_state.edited_rules = {result.rules: rules}  # for the Design page
        what = whatif(result.game, rules)
        show(loop_blocks(find_loops(rules)))
        verdict(what)
        play_on_panel(result, rules, what.rescored)
        if model_of(rules) and what.rescored.status != "unfinished":  # playing on uses them
            widgets.text(words.MODEL_PASSED_OVER, caption=True)
        save_buttons(rules, result.rules)
        widgets.problems(result.hints, "Check these lines of the log before you trust the result.")
        details(what)


rescore()
