"""A form for a whole rule set and its clauses, which marks a mistake as it is typed."""

from collections.abc import Mapping
from io import BytesIO
from pathlib import Path
from typing import Any, Final, get_args

import streamlit as st
from msgspec import structs

from dashboard import widgets
from dashboard.choice_boxes import one_of
from engine.clauses import FACTS, FORBIDDABLE, Clause, Clauses, Side, checked_clauses
from engine.events import TRACKS
from engine.journal import NOTE_CLAUSES
from engine.limits import MAX_CLAUSES, MAX_NUMBER
from engine.problems import KulaError
from engine.rule_changes import change_rules
from engine.rules import PRESETS, Rules
from engine.settings import Setting, SettingError, settings_of, show_value, values_of
from engine.words import fold
from kula_log.formats.rule_files import load_rules, parse_rules, rule_file_text
from kula_log.render.html_page import html_page
from kula_log.reports.players_sheet import players_sheet
from kula_log.reports.rules import for_the_designer
from kula_log.support.files import samples_folder

IN_VIEW: Final = ("prestige_end", "returns")
RESULT: Final = ("multiplier_steps", "multipliers", "eliminate_lowest_prestige")
RECORDED, LOADED = "as recorded", "of the loaded file"


def rule_form(recorded: Rules) -> Rules | None:
    """Show the form. Return its rules, or None while it marks a mistake."""
    edition = st.session_state.setdefault("rules_edition", 0)
    start = _starting_rules(recorded, edition)
    prefix = f"rule-{edition}-{hash(start)}"  # other rules to start from make other widgets
    groups: dict[str | None, list[Setting]] = {None: []}
    for setting in settings_of(Rules).values():
        groups.setdefault(_group(setting.name), []).append(setting)

    values, beneath = values_of(start), {}
    for title, settings in groups.items():
        with st.expander(title) if title else st.container():
            for setting in settings:
                name = setting.name
                values[name] = _field(setting, values[name], f"{prefix}-{name}")
                beneath[name] = st.empty()
    clauses = _clause_forms(start.clauses, prefix)
    st.button("Reset", icon=":material/undo:", on_click=_start_again)

    try:
        rules = change_rules(start, values)
    except SettingError as error:
        with beneath.get(error.setting or "", st.empty()):
            widgets.notice(error, "error")
        return None
    return None if clauses is None else structs.replace(rules, clauses=clauses)


def _starting_rules(recorded: Rules, edition: int) -> Rules:
    state = st.session_state
    choices: dict[str, Rules] = {LOADED: state.loaded_rules} if "loaded_rules" in state else {}
    choices |= {RECORDED: recorded, **PRESETS, **sample_rules("revisions")}
    chosen = one_of("Start from the rules", choices, f"base-{edition}") or RECORDED
    with st.expander("Load a rule file"):
        key = f"rule-file-{edition}"
        st.file_uploader("A .toml file", key=key, on_change=_load, args=[key], max_upload_size=1)
    if fault := state.get("rule_file_fault"):
        widgets.notice(fault, "error")
    return choices[chosen]


@st.cache_resource
def sample_rules(folder: str) -> dict[str, Rules]:
    files = sorted(samples_folder().glob(f"{folder}/*.toml"))
    return {f"sample: {rules.title}": rules for rules in map(load_rules, files)}


def _load(key: str) -> None:
    state = st.session_state
    if key != f"rule-file-{state.rules_edition}":  # the browser may report a used upload again
        return
    state.rule_file_fault = None
    if upload := state[key]:
        try:
            rules = parse_rules(BytesIO(upload.getvalue()), Path(upload.name))
        except KulaError as error:
            state.rule_file_fault = str(error)
        else:
            _start_again()
            state.loaded_rules = rules


def _start_again() -> None:
    st.session_state.rules_edition += 1
    for key in ("loaded_rules", "rule_file_fault"):
        st.session_state.pop(key, None)


def _group(name: str) -> str | None:
    if name in IN_VIEW:
        return None
    if name in RESULT:
        return "Multipliers and the result"
    if name.startswith("points.") or name == "off":
        return "The note's clauses"
    return "Kula values and prices" if name.endswith(("_value", "_price")) else "Other rules"


def _field(setting: Setting, value: object, key: str) -> object:
    label = setting.meaning + (" (assumed)" if setting.source.startswith("assumed") else "")
    tip = f"`{setting.name}`. Source: {widgets.plain(setting.source)}."
    if setting.name == "prestige_end":
        return _track_end(value, key, tip)
    if setting.name == "off":
        return st.multiselect(
            label, NOTE_CLAUSES, value, NOTE_CLAUSES.__getitem__, key, tip, persist_state="session"
        )
    if isinstance(value, bool):
        return st.toggle(label, value, key, tip, persist_state="session")
    if isinstance(value, int):
        return st.number_input(
            label, 0, MAX_NUMBER, value, key=key, help=tip, persist_state="session"
        )
    typed = st.text_input(
        label, show_value(value), key=key, help=tip, live=True, persist_state="session"
    )
    return typed if isinstance(value, str) else typed.replace(",", " ")


def _track_end(value: object, key: str, tip: str) -> object:
    endless = st.toggle(
        "The track has no end", value == "none", f"{key}-none", persist_state="session"
    )
    end = st.number_input(
        "Where the Prestige Track ends",
        1,
        MAX_NUMBER,
        value if isinstance(value, int) else Rules().track_end,
        key=key,
        help=tip,
        disabled=endless,
        persist_state="session",
    )
    return "none" if endless else end


def save_buttons(rules: Rules, before: Rules) -> None:
    """Offer the rules as a file, and as a sheet on which what differs from `before` is marked."""
    row, name = st.container(horizontal=True), rules.name or "rules"
    row.download_button(
        "Save these rules as a file",
        rule_file_text(rules),
        widgets.file_name(name, "toml"),
        "application/toml",
        on_click="ignore",
        icon=":material/download:",
    )
    row.download_button(
        "A sheet for the players",
        lambda: html_page(players_sheet(rules, before if rules != before else None)),
        widgets.file_name(f"{name} sheet", "html"),
        "text/html",
        on_click="ignore",
        icon=":material/print:",
    )


NEW: Final = Clause(on="gift", to="giver", prestige=1)
_PAYS, _FORBIDS = "pays", "forbids the move"
_ENDS: Final = {"turn": "makes the turn the last", "now": "ends the game at once"}


def _clause_forms(start: Mapping[str, Clause], prefix: str) -> Clauses | None:
    """Show a form for each clause. Return the clauses, or None while one has a mistake."""
    # A removed clause leaves None in its place, so that the others keep their widgets.
    begun: list[tuple[str, Clause] | None] = st.session_state.setdefault(
        f"{prefix}-clauses", list(start.items())
    )
    clauses, is_sound = Clauses(), True
    for number, each in enumerate(begun):
        if each is None:
            continue
        key = f"{prefix}-clause-{number}"
        with st.container(border=True):
            is_sound &= _add_from_form(clauses, *each, key)
            st.button(
                "Remove this clause",
                f"{key}-remove",
                on_click=begun.__setitem__,
                args=(number, None),
                type="tertiary",
                icon=":material/delete:",
            )
    st.button(
        "Add a clause",
        on_click=begun.append,
        args=[(f"clause {len(begun) + 1}", NEW)],
        icon=":material/add:",
        disabled=len(begun) - begun.count(None) >= MAX_CLAUSES,
    )
    return clauses if is_sound else None


def _add_from_form(clauses: Clauses, name: str, start: Clause, key: str) -> bool:
    """Show one clause's form and add what it holds to `clauses`. Return whether it could."""
    beneath = {}

    def text(field: str, label: str, value: object, **options: Any) -> str | None:
        typed = st.text_input(
            label, str(value), key=f"{key}-{field}", live=True, persist_state="session", **options
        )
        beneath[field] = st.empty()
        return typed.strip() or None

    def choice(field: str, label: str, choices: list[str], value: str) -> Any:
        return st.selectbox(
            label, choices, choices.index(value), key=f"{key}-{field}", persist_state="session"
        )

    name = text("name", "Name of the clause", name) or ""
    fields: dict[str, str | None] = {"about": text("about", "What it is about", start.about)}
    on = fields["on"] = choice("on", "At each", list(FACTS), start.on)
    does = [
        _PAYS,
        *([_FORBIDS] if on in FORBIDDABLE else []),
        *(_ENDS.values() if on != "end" else []),
    ]
    begun = _FORBIDS if start.forbid else _ENDS.get(start.ends or "", _PAYS)
    effect = choice(f"does-{on}", "It", does, begun if begun in does else _PAYS)
    fields["forbid"] = str(effect == _FORBIDS)
    fields["ends"] = next((ends for ends, words in _ENDS.items() if words == effect), None)
    fields["replaces"] = start.replaces
    if on in ("gift", "return") and effect != _FORBIDS:
        fields["to"] = choice("to", "It pays the", list(get_args(Side)), start.to or "giver")
    facts = "\n".join(f"- `{fact}`: {meaning}" for fact, meaning in FACTS[on].items())
    fields["when"] = text(
        "when",
        "Only when",
        "" if start.when == 1 else start.when,
        placeholder="always",
        help=f"A test, such as `turn > 3`. It and the amounts may use these facts:\n\n{facts}",
    )
    for track in TRACKS if effect != _FORBIDS else ():
        label = "VP" if track == "vp" else track.capitalize()
        fields[track] = text(track, label, getattr(start, track) or "", placeholder="0") or "0"

    try:
        if fold(name) in map(fold, clauses):
            raise SettingError("Another clause has this name. Choose another.")
        clauses.update(checked_clauses({name: fields}))
    except SettingError as error:
        field = (error.setting or "").removeprefix(f"clauses.{name}.")
        with beneath.get(field, beneath["name"]):
            widgets.notice(error, "error")
        return False
    widgets.text(for_the_designer(clauses[name]), caption=True)
    return True
