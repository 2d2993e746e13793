"""The Design page: from the designer's games, through what is wrong, to the next rules to try."""

from collections.abc import Callable
from io import BytesIO
from itertools import islice
from typing import Any, Final, TypeVar

import streamlit as st

from dashboard import page_state, widgets
from dashboard.background import Job, StoppedError
from dashboard.choice_boxes import any_of
from dashboard.document_view import show
from dashboard.rule_form import sample_rules, save_buttons
from engine.problems import KulaError
from engine.replay import Replay, replay
from engine.rule_changes import model_of, rule_values
from engine.rules import Rules
from engine.selfplay.model import Model
from engine.selfplay.play import PLAYER_COUNTS
from engine.settings import settings_of, show_value, values_of
from engine.words import count
from kula_log.render.document import Document
from kula_log.reports.design import audit_document, fit_document, revival, tuning_document
from kula_log.reports.measure_words import MEASURE_NAMES, OPTION_NAMES, glossary
from kula_log.reports.sweep import heading, sweep_blocks
from kula_log.simulation.auditing import audit
from kula_log.simulation.fitting import fit, why_unusable
from kula_log.simulation.sweep import sweep
from kula_log.simulation.tuning import MOST_VARIED, tune
from kula_log.simulation.variants import listed_values
from kula_log.simulation.worlds import Worlds, load_worlds, parse_worlds, worlds_text
from kula_log.support.text import printable

T = TypeVar("T")

MOST_VALUES, MOST_GAMES = 8, 500
NOT_VARIED: Final = ("name", "about", "on", "to", "replaces", "forbid", "ends", "map")
RULE_SETS: Final = "whole rule sets"
USUAL_GOALS: Final = {"turns": "8..12", "last_turn_share": "..0.3"}
SETTINGS: Final = settings_of(Rules) | settings_of(Model)
KEPT: Final[dict[str, Any]] = {"persist_state": "session"}


@st.cache_resource
def kept_work() -> dict[str, Any]:
    """Return the jobs and results. They take minutes, so they outlast a reload of the tab."""
    return {}


state, work_done = st.session_state, kept_work()


def run(name: str, label: str, work: Callable[[Job[T]], T], *, disabled: bool = False) -> T | None:
    """Show a button that starts some work, and then its progress. Return its last result."""
    if st.button(label, type="primary", key=f"run-{name}", disabled=disabled):
        if "job" in work_done:  # one at a time, since each takes every core
            work_done["job"][1].stop()
        work_done["job"] = name, Job(work)
    running, job = work_done.get("job", (None, None))
    if running == name:
        earlier = " The result below is the earlier one." * (name in work_done)
        if not job.done():
            widgets.running(
                job, "Starting the bots…", "Played {done:,} of {total:,} simulated games"
            )
        else:
            try:
                work_done[name] = job.result()
            except StoppedError:
                widgets.notice(f"It was stopped.{earlier}")
            except KulaError as error:
                widgets.notice(f"{error}{earlier}", "error")
    result: T | None = work_done.get(name)
    return result


def show_result(document: Document) -> None:
    st.subheader(widgets.plain(document.title), anchor=False)
    show(document.blocks)


def chosen_games(key: str, most: int) -> list[Replay]:
    """Let the user choose among the open games. The latest that people played come ready."""
    games = {
        link: game for link, game in page_state.library().games().items() if game.header.players
    }
    played = (
        link
        for link, game in games.items()
        if game.header.origin == "table" and not why_unusable(replay(game))
    )
    chosen = any_of(
        "Games",
        games,
        key,
        lambda link: f"{games[link].title} · {link.file or link.game_id}",
        usual=list(islice(played, most)),
    )
    return [replay(games[link]) for link in chosen]


def worlds_in_use() -> Worlds:
    fitted = work_done.get("fit")
    own: Worlds | None = state.get("design_worlds") or (fitted and fitted.worlds)
    return own or load_worlds("diary")


def learn() -> None:
    widgets.text(
        "Bots must guess the prices, and how your group plays. Fitting keeps the sets of guesses,"
        " called worlds, whose games look like yours. The next steps then play in those."
    )
    results = chosen_games("fit-games", 20)

    def work(job: Job[Any]) -> Any:
        return fit(results, progress=job.advance)

    if found := run("fit", "Fit worlds to these games", work, disabled=not results):
        show_result(fit_document(found))
        text = worlds_text(
            found.worlds, f"Worlds that were fitted to {count(found.games, 'game')}."
        )
        st.download_button("Save these worlds", text, "worlds.toml", on_click="ignore")

    def load() -> None:
        state.design_worlds, state.design_fault, file = None, None, state["worlds-file"]
        try:
            state.design_worlds = file and parse_worlds(BytesIO(file.getvalue()), file.name)
        except KulaError as error:
            state.design_fault = error

    st.file_uploader("Or use worlds that you saved before", key="worlds-file", on_change=load)
    if fault := state.get("design_fault"):
        widgets.notice(fault, "error")


def find_faults(rules: Rules, players: int, worlds: Worlds) -> None:
    widgets.text("One seat does without each option in turn, to see which of them matter.")

    def work(job: Job[Any]) -> Any:
        return audit(rules, players=players, worlds=worlds, progress=job.advance), rules

    if found := run("audit", "Audit these rules", work):
        show_result(audit_document(*found))
        for each in found[0].options:
            if vary := each.verdict == "dead" and revival(each.option, found[1]):
                goal = MEASURE_NAMES[f"uses_{each.option}"]
                widgets.text(
                    f'To revive {OPTION_NAMES[each.option]}, go to "Find rules",'
                    f' vary {vary}, and set a goal for "{goal}".'
                )


def settings_in(rules: Rules) -> dict[str, object]:
    present = rule_values(rules) | values_of(Model()) | model_of(rules)
    return {name: value for name, value in present.items() if name.split(".")[-1] not in NOT_VARIED}


def described(name: str) -> str:
    """The name comes first, since rule files and results use it."""
    return printable(f"{name}: {SETTINGS[name].meaning}" if name in SETTINGS else name)


def values_box(name: str, value: object, key: str, *, as_range: bool) -> str:
    """Ask for a setting's values, and suggest some on either side of the present one."""
    suggested = show_value(value)
    if isinstance(value, bool):
        suggested = "true, false"
    elif isinstance(value, int):
        step = max(1, value // (3 if as_range else 8))
        low = max(value - step, int(value > 0 and name == "prestige_end"))
        suggested = f"{low}..{value + step}" if as_range else f"{low}, {value}, {value + step}"
        suggested = ", ".join(dict.fromkeys(suggested.split(", ")))
    setting = SETTINGS.get(name)
    about = f"{setting.meaning}. Source: {setting.source}." if setting else None
    label = widgets.plain(f"Values of {name}")
    return str(st.text_input(label, suggested, key=f"{key}-{name}-{suggested}", help=about, **KEPT))


def compare(rules: Rules, recorded: Rules, players: int, worlds: Worlds) -> None:
    present, row = settings_in(rules), st.columns([3, 2, 2])
    names = [RULE_SETS, *present]
    name = row[0].selectbox(
        "Setting to vary", names, names.index("prestige_end"), described, key="sweep", **KEPT
    )
    vary, rule_sets = {}, [rules]
    with row[1]:
        if name == RULE_SETS:
            edited = state.get("edited_rules", {}).get(recorded, recorded)
            own = {"from What-if": edited} if edited != recorded else {}
            offered = {"as recorded": recorded} | own | sample_rules("cures")
            chosen = any_of("Rule sets", offered, "sweep-rules", usual=list(offered)[:2])
            rule_sets = [offered[each] for each in chosen]
        else:
            vary[name] = values_box(name, present[name], "sweep", as_range=False)
    games = row[2].number_input("Games for each value", 2, MOST_GAMES, 100, 20, key="games", **KEPT)

    def work(job: Job[Any]) -> Any:
        if vary and len(listed_values(name, vary[name])) > MOST_VALUES:
            raise KulaError(f"Give at most {MOST_VALUES} values, or search a range by tuning.")
        table = {"players": players, "rules": rule_sets, "worlds": worlds}
        return sweep(vary, games=games, progress=job.advance, **table)  # type: ignore[arg-type]

    if found := run("sweep", "Run the sweep", work, disabled=not rule_sets):
        varied = (
            f"{name} {' '.join(map(show_value, each))}" for name, each in found.varied.items()
        )
        widgets.name_after(*varied, f"{found.games} games", f"seed {found.seed}")
        show_result(Document(heading(found), [*sweep_blocks(found), glossary()]))


def search(rules: Rules, recorded: Rules, players: int, worlds: Worlds) -> None:
    present, (left, right) = settings_in(rules), st.columns(2)
    with left:
        usual = ["prestige_end", "returns", "small_price"]
        names = st.multiselect(
            "Settings to vary",
            list(present),
            usual,
            described,
            max_selections=MOST_VARIED,
            key="vary",
            **KEPT,
        )
        vary = {name: values_box(name, present[name], "tune", as_range=True) for name in names}
    with right:
        measures = st.multiselect(
            "Goals",
            MEASURE_NAMES,
            list(USUAL_GOALS),
            MEASURE_NAMES.__getitem__,
            key="goals",
            **KEPT,
        )
        goals = {
            name: st.text_input(
                f"Range for {MEASURE_NAMES[name]}",
                USUAL_GOALS.get(name, ""),
                placeholder="8..12, ..0.25 or 3..",
                key=f"goal-{name}",
                **KEPT,
            )
            for name in measures
        }

    def work(job: Job[Any]) -> Any:
        table = {"players": players, "rules": rules, "worlds": worlds}
        return tune(vary, goals, progress=job.advance, **table), recorded  # type: ignore[arg-type]

    if found := run("tune", "Search for rules", work):
        show_result(tuning_document(found[0]))
        widgets.name_after("tuned")
        save_buttons(found[0].rules, found[1])


def look_back(worlds: Worlds) -> None:
    widgets.text("After a playtest under the new rules, see whether these worlds foretold it.")
    results = chosen_games("check-games", 1)

    def work(job: Job[Any]) -> Any:
        return fit(results, check=worlds, progress=job.advance)

    if found := run("check", "Check the prediction", work, disabled=not results):
        show_result(fit_document(found))


def main() -> None:
    found = page_state.found()
    recorded, seats = Rules(), 4
    if found and found.result.names:
        recorded, seats = found.result.rules, len(found.result.names)
    players = min(PLAYER_COUNTS, key=lambda allowed: abs(allowed - seats))
    rules: Rules = state.get("edited_rules", {}).get(recorded, recorded)
    label = "Play with the changes made on the What-if page"
    if rules != recorded and not st.toggle(label, key="design-edited", **KEPT):
        rules = recorded
    above, worlds = st.container(), worlds_in_use()
    steps: dict[str, Callable[[], None]] = {
        "1. Your games": learn,
        "2. What is wrong": lambda: find_faults(rules, players, worlds),
        "3. Compare": lambda: compare(rules, recorded, players, worlds),
        "4. Find rules": lambda: search(rules, recorded, players, worlds),
        "5. Did it hold?": lambda: look_back(worlds),
    }
    tabs = st.tabs(list(steps), key="design-step", on_change="rerun")
    for tab, step in zip(tabs, steps.values(), strict=True):
        if tab.open:
            with tab:
                step()
    with above:
        worlds = worlds_in_use()  # which a fit may just have changed
        where = f'the {count(len(worlds), "world")} of "{worlds.name}"'
        widgets.text(f"{players} bots play {rules.title}, in {where}.", caption=True)


main()
