"""The What-if page: the game on show rescored under other rules, and a small sweep."""

import streamlit as st

from dashboard import downloads, page_state, widgets
from dashboard.document_view import show
from dashboard.play_on_panel import play_on_panel
from dashboard.rule_form import rule_form
from dashboard.sweep_panel import sweep_panel
from engine.rule_changes import model_of
from engine.rules import Rules
from kula_log.analysis.score_history import Basis
from kula_log.analysis.stated_payments import DoublePay
from kula_log.analysis.whatif import WhatIf, whatif
from kula_log.formats.rule_file_writer import rule_file_text
from kula_log.render.charts.race import BASIS_NAMES
from kula_log.render.html_page import html_page
from kula_log.render.results import outcome
from kula_log.reports import whatif as words
from kula_log.reports.players_sheet import players_sheet

USUAL_PLAYERS = 4
BASES: tuple[Basis, ...] = ("prestige", "vp", "score")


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


def save_buttons(rules: Rules, recorded: Rules) -> None:
    row = st.container(horizontal=True)
    row.download_button(
        "Save these rules as a file",
        rule_file_text(rules),
        downloads.file_name(rules.name or "rules", "toml"),
        "application/toml",
        on_click="ignore",
        icon=":material/download:",
    )
    row.download_button(
        "A sheet for the players",
        lambda: html_page(players_sheet(rules, recorded if rules != recorded else None)),
        downloads.file_name(f"{rules.name or 'rules'} sheet", "html"),
        "text/html",
        on_click="ignore",
        icon=":material/print:",
    )


def rules_to_sweep(recorded: Rules) -> Rules:
    edited: Rules = st.session_state.get("edited_rules", {}).get(recorded, recorded)
    label = "Play with the changes made under “Rescore this game”"
    if edited != recorded and st.toggle(label, key="sweep-edited", persist_state="session"):
        return edited
    return recorded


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
        st.session_state.edited_rules = {result.rules: rules}  # for the sweep
        what = whatif(result.game, rules)
        verdict(what)
        play_on_panel(result, rules, what.rescored)
        if model_of(rules) and what.rescored.status != "unfinished":  # playing on uses them
            widgets.text(words.MODEL_PASSED_OVER, caption=True)
        save_buttons(rules, result.rules)
        widgets.problems(result.hints, "Check these lines of the log before you trust the result.")
        details(what)


def main() -> None:
    rescoring, sweeping = st.tabs(
        ["Rescore this game", "Sweep by self-play"], key="whatif-tab", on_change="rerun"
    )
    if sweeping.open:
        found = page_state.found()
        with sweeping:
            if found and found.result.names:
                sweep_panel(rules_to_sweep(found.result.rules), len(found.result.names))
            else:
                sweep_panel(Rules(), USUAL_PLAYERS)
    else:
        with rescoring:
            rescore()


main()
