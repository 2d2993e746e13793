"""A small sweep by self-play, with progress. Larger ones are for `kula sweep`."""

import streamlit as st

from dashboard import downloads, widgets
from dashboard.background import Job, StoppedError
from dashboard.document_view import show
from engine.problems import KulaError
from engine.rule_changes import model_of, rule_values
from engine.rules import Rules
from engine.selfplay.model import Model
from engine.selfplay.play import PLAYER_COUNTS
from engine.settings import Setting, settings_of, show_value, values_of
from kula_log.reports.sweep import glossary, heading, sweep_blocks
from kula_log.simulation.sweep import Sweep, sweep

MOST_VALUES, MOST_GAMES = 8, 500
NOT_SWEPT = ("name", "about", "on")


def sweep_panel(rules: Rules, players: int) -> None:
    """Ask for a setting and its values, play them on top of `rules`, and show the last result."""
    form, results = st.columns([1, 3], gap="large")
    with form:
        settings = settings_of(Rules) | settings_of(Model)
        present = rule_values(rules) | values_of(Model()) | model_of(rules)
        names = [name for name in present if name.rpartition(".")[2] not in NOT_SWEPT]
        name = st.selectbox(
            "Setting to vary",
            names,
            names.index("prestige_end"),
            key="sweep-setting",
            persist_state="session",
        )
        if setting := settings.get(name):
            widgets.text(f"{setting.meaning}. Source: {setting.source}.", caption=True)
        # Not in a form, which would lose what was typed on a change of tab.
        suggested = _around(setting, present[name])
        values = st.text_input(
            "Values, with commas between",
            suggested,
            key=f"sweep-values-{name}-{suggested}",
            persist_state="session",
        )
        games = _number("Games for each value", 2, MOST_GAMES, 40, step=10)
        seats = _number("Players", PLAYER_COUNTS[0], PLAYER_COUNTS[-1], _nearest(players))
        seed = _number("Seed", 0, 2**31, 1)
        asked = st.button("Run the sweep", type="primary")
        widgets.text(f"The other rules: {rules.label}.", caption=True)

    def play(job: Job[Sweep]) -> Sweep:
        if values.count(",") >= MOST_VALUES:
            raise KulaError(f'Give at most {MOST_VALUES} values here, or use "kula sweep".')
        return sweep(
            {name: values}, games=games, players=seats, seed=seed, rules=rules, progress=job.advance
        )

    state = st.session_state
    if asked:
        if "sweep_job" in state:
            state.sweep_job.stop()
        state.sweep_job = Job(play)
    with results:
        with st.container():
            if "sweep_job" in state:
                _follow(state.sweep_job)
            else:
                widgets.notice(
                    "Choose a setting and run the sweep. Bots play whole games under each value, on"
                    " the same deals, so here the choices do change with the rules."
                )
        if "last_sweep" in state:
            _show(state.last_sweep)


def _number(label: str, least: int, most: int, usual: int, step: int = 1) -> int:
    return st.number_input(
        label, least, most, usual, step, key=f"sweep-{label}-{usual}", persist_state="session"
    )


def _follow(job: Job[Sweep]) -> None:
    """Show how the latest sweep stands. Only one that finishes replaces the last result."""
    if not job.done():
        widgets.running(job, "Starting the bots…", "Played {done:,} of {total:,} simulated games")
        return
    earlier = " The result below is the earlier one." if "last_sweep" in st.session_state else ""
    try:
        st.session_state.last_sweep = job.result()
    except StoppedError:
        widgets.notice(f"The sweep was stopped.{earlier}")
    except KulaError as error:
        widgets.notice(f"{error}{earlier}", "error")


def _show(result: Sweep) -> None:
    st.badge("Simulated games", color="violet")
    st.subheader(widgets.plain(heading(result)), anchor=False)
    varied = (f"{name} {' '.join(map(show_value, each))}" for name, each in result.varied.items())
    downloads.name_after(*varied, f"{result.games} games", f"seed {result.seed}")
    show([*sweep_blocks(result), glossary()])


def _around(setting: Setting | None, value: object) -> str:
    """Suggest values on either side of the present one."""
    if isinstance(value, bool):
        return "true, false"
    if not isinstance(value, int):
        return show_value(value)
    allowed = []
    for near in (value - max(1, value // 8), value, value + max(1, value // 8)):
        try:
            allowed.append(show_value(setting.parse(near) if setting else near))
        except KulaError:
            continue
    return ", ".join(allowed)


def _nearest(players: int) -> int:
    return min(PLAYER_COUNTS, key=lambda allowed: abs(allowed - players))
