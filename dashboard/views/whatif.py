"""The What-if page: the game on show rescored under other rules, and played on by bots."""

from typing import Final

import streamlit as st

from dashboard import page_state, widgets
from dashboard.document_view import show
from dashboard.play_on_panel import play_on_panel
from dashboard.rule_form import rule_form, save_buttons
from engine.problems import HARMLESS_HINTS
from engine.rule_changes import model_of
from kula_log.analysis.loops import find_loops
from kula_log.analysis.score_history import Basis
from kula_log.analysis.stated_payments import DoublePay
from kula_log.analysis.whatif import WhatIf, whatif
from kula_log.render.charts.race import BASIS_NAMES
from kula_log.render.wording import outcome
from kula_log.reports import whatif as words
from kula_log.reports.measure_words import loop_blocks
from kula_log.reports.whatif_verdict import paid_twice

BASES: Final[tuple[Basis, ...]] = ("prestige", "vp", "score")


def verdict(what: WhatIf) -> None:
    if not what.changed:
        widgets.notice(
            "Change a setting on the left, and the game is rescored beside the original."
        )
        return
    show(words.verdict_blocks(what))
    for warning in paid_twice(DoublePay().add(what.recorded, what.rescored)):
        widgets.notice(warning, "warning")
    if what.breaches:
        page_state.moment_link("See that move", what.recorded.game.id, what.breaches[0].seq)


def details(what: WhatIf) -> None:
    changed = " ".join(f"{name} {new}" for name, (_, new) in what.changed.items())
    widgets.name_also(what.rescored.rules.name if "name" in what.changed else changed)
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
        hints = [hint for hint in result.hints if hint.code not in HARMLESS_HINTS]
        widgets.problems(hints, "Check these lines of the log before you trust the result.")
        details(what)


rescore()
