"""The What-if page: the game on show rescored under other rules, and a small sweep."""

from collections.abc import Sequence

import polars as pl
import streamlit as st

from dashboard import downloads, page_state, widgets
from dashboard.play_on_panel import play_on_panel
from dashboard.rule_form import rule_form
from dashboard.sweep_panel import sweep_panel
from engine.rule_changes import model_of
from engine.rules import Rules
from kula_log.analysis.score_history import Basis
from kula_log.analysis.stated_payments import DoublePay
from kula_log.analysis.whatif import WhatIf, whatif
from kula_log.formats.rule_file_writer import rule_file_text
from kula_log.render.charts.race import BASIS_NAMES, race_chart
from kula_log.render.results import outcome
from kula_log.reports import whatif as words

USUAL_PLAYERS = 4
BASES: tuple[Basis, ...] = ("prestige", "vp", "score")


def frame(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> pl.DataFrame:
    return pl.DataFrame(rows, list(headings), orient="row")


def verdict(what: WhatIf) -> None:
    if not what.changed:
        widgets.notice(
            "Change a setting on the left, and the game is rescored beside the original."
        )
        return
    st.subheader(widgets.plain(" ".join(words.verdict(what))), anchor=False)
    widgets.text("\n".join([*words.changes(what), words.CAVEAT]), caption=True)
    for warning in words.paid_twice(DoublePay().add(what.recorded, what.rescored)):
        widgets.notice(warning, "warning")
    if breach := words.first_breach(what):
        widgets.notice(breach, "warning")
        page_state.moment_link("See that move", what.recorded.game.id, what.breaches[0].seq)


def side_by_side(what: WhatIf) -> None:
    sides = {"As recorded": what.recorded, "What-if": what.rescored}
    totals = frame(words.TOTALS_HEADINGS, words.totals_rows(what))
    changed = " ".join(f"{name} {new}" for name, (_, new) in what.changed.items())
    downloads.name_also(what.rescored.rules.name if "name" in what.changed else changed)
    widgets.table(
        totals,
        "what-if",
        players=what.recorded.names,
        csv=lambda: downloads.as_csv(pl.DataFrame(words.totals_columns(what))),
        height="content",
    )
    basis = st.segmented_control(
        "The race in",
        BASES,
        default="prestige",
        required=True,
        format_func=BASIS_NAMES.__getitem__,
        key="whatif-basis",
        persist_state="session",
    )
    for column, (title, side) in zip(st.columns(2, gap="medium"), sides.items(), strict=True):
        with column:
            st.markdown(f"**{title}**")
            seq = widgets.chart(race_chart(side, basis, dark=page_state.dark()), f"whatif-{title}")
            widgets.text(outcome(side, advice=False), caption=True)
        if seq is not None:
            recorded = what.recorded_seqs[seq - 1] if seq and side is what.rescored else seq
            page_state.open_moment(what.recorded.game.id, min(recorded, len(what.recorded.events)))


def details(what: WhatIf) -> None:
    if moved := words.moved_rows(what):
        st.markdown("**The clauses that moved**")
        players = what.recorded.header.players
        widgets.table(frame(words.MOVED_HEADINGS, moved), "clauses-moved", players=players)
    if breaches := what.breaches:
        st.markdown("**Recorded moves that these rules forbid**")
        rows = [(found.seq, found.line, found.code, found.cause) for found in breaches]
        row = widgets.table(frame(("Event", "Line", "Code", "Why"), rows), "breaches", pick=True)
        if row is not None:
            page_state.open_moment(what.recorded.game.id, row["Event"])


def save_button(rules: Rules) -> None:
    st.download_button(
        "Save these rules as a file",
        rule_file_text(rules),
        downloads.file_name(rules.name or "rules", "toml"),
        "application/toml",
        on_click="ignore",
        icon=":material/download:",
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
        save_button(rules)
        widgets.problems(result.hints, "Check these lines of the log before you trust the result.")
        side_by_side(what)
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
