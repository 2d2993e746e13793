"""A small sweep by self-play, with progress. Larger ones are for `kula sweep`."""

from itertools import cycle
from typing import Final

import polars as pl
import streamlit as st

from dashboard import page_state, widgets
from engine.problems import KulaError
from engine.rules import Rules
from engine.selfplay.model import Model
from engine.selfplay.play import PLAYER_COUNTS
from engine.settings import Setting, settings_of, show_value, values_of
from kula_log.render.charts.style import config
from kula_log.reports.sweep import CAVEAT, findings, heading, table
from kula_log.reports.sweep_chart import sweep_chart
from kula_log.simulation.sweep import Sweep, sweep

MOST_VALUES, MOST_GAMES = 8, 500
SETTINGS: Final = settings_of(Rules) | settings_of(Model)


def sweep_panel(rules: Rules, players: int) -> None:
    """Ask for a setting and its values, play them on top of `rules`, and show the last result."""
    form, results = st.columns([1, 3], gap="large")
    with form:
        name = st.selectbox(
            "Setting to vary",
            list(SETTINGS),
            list(SETTINGS).index("prestige_end"),
            key="sweep-setting",
            persist_state="session",
        )
        setting = SETTINGS[name]
        widgets.text(f"{setting.description}. Source: {setting.source}.", caption=True)
        with st.form("sweep", border=False):
            now = (values_of(rules) | values_of(Model()))[name]
            values = st.text_input("Values, with commas between", _around(setting, now))
            games = st.number_input("Games for each value", 2, MOST_GAMES, 40, step=10)
            seats = st.number_input(
                "Players", PLAYER_COUNTS[0], PLAYER_COUNTS[-1], _nearest(players)
            )
            seed = st.number_input("Seed", 0, 2**31, 1)
            asked = st.form_submit_button("Run the sweep", type="primary")
        widgets.text(f"The other rules: {rules.label}.", caption=True)

    with results:
        if asked:
            st.session_state.pop("swept", None)
            try:
                st.session_state.swept = _play(name, values, rules, games, seats, seed)
            except KulaError as error:
                widgets.notice(error, "error")
        if "swept" in st.session_state:
            _show(st.session_state.swept)
        elif not asked:
            widgets.notice(
                "Choose a setting and run the sweep. Bots play whole games under each value, on"
                " the same deals, so here the choices do change with the rules."
            )


def _play(name: str, values: str, rules: Rules, games: int, players: int, seed: int) -> Sweep:
    if values.count(",") >= MOST_VALUES:
        raise KulaError(f'Give at most {MOST_VALUES} values here, or use "kula sweep".')
    running = st.empty()
    with running.container():
        bar = st.progress(0.0, "Starting the bots…")
        st.button("Stop")  # any click starts the page again, which ends the sweep

    def advance(done: int, total: int) -> None:
        bar.progress(done / total, f"Played {done:,} of {total:,} simulated games")

    try:
        return sweep(
            {name: values}, games=games, players=players, seed=seed, rules=rules, progress=advance
        )
    finally:
        running.empty()


def _show(result: Sweep) -> None:
    st.badge("Simulated games", color="violet")
    st.subheader(widgets.plain(heading(result)), anchor=False)
    st.markdown("\n".join(f"- {widgets.plain(finding)}" for finding in findings(result)))
    st.caption(f"{CAVEAT} Bars and brackets are 95% intervals.")
    # Drawn one by one, the panels fit any width of page.
    panels, columns = sweep_chart(result)["concat"], st.columns(3)
    frame = {
        "config": config(page_state.dark()),
        "autosize": {"type": "fit-x", "contains": "padding"},
    }
    for column, panel in zip(cycle(columns), panels):
        with column:
            widgets.chart({key: part for key, part in panel.items() if key != "width"} | frame)
    headings, rows = table(result)
    widgets.table(pl.DataFrame(rows, headings, orient="row"), "sweep", height="content")


def _around(setting: Setting, value: object) -> str:
    """Suggest values on either side of the present one."""
    if isinstance(value, bool):
        return "true, false"
    if not isinstance(value, int):
        return show_value(value)
    allowed = []
    for near in (value - max(1, value // 8), value, value + max(1, value // 8)):
        try:
            allowed.append(show_value(setting.parse(near)))
        except KulaError:
            continue
    return ", ".join(allowed)


def _nearest(players: int) -> int:
    return min(PLAYER_COUNTS, key=lambda allowed: abs(allowed - players))
