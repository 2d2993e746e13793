"""A form with every rule setting, which starts from a game's own."""

from typing import Final

import streamlit as st

from dashboard import widgets
from engine.limits import MAX_NUMBER
from engine.rules import PRESETS, Rules
from engine.settings import Setting, settings_of, show_value, values_of

IN_VIEW: Final = ("prestige_end", "multiplier_steps", "eliminate_lowest_prestige", "returns")
RECORDED: Final = "as recorded"


def rule_form(recorded: Rules) -> dict[str, object]:
    """Show the form, and return every setting's value, not yet checked."""
    edition = st.session_state.setdefault("rules_edition", 0)
    base = st.selectbox(
        "Start from the rules", [RECORDED, *PRESETS], key=f"base-{edition}", persist_state="session"
    )
    rules = PRESETS.get(base, recorded)
    groups: dict[str | None, list[Setting]] = {None: []}
    for setting in settings_of(Rules).values():
        groups.setdefault(_group(setting.name), []).append(setting)

    values = values_of(rules)
    for title, settings in groups.items():
        with st.expander(title) if title else st.container():
            for setting in settings:
                key = f"rule-{edition}-{rules.label}-{setting.name}"
                values[setting.name] = _field(setting, values[setting.name], key)
    st.button(
        "Reset",
        icon=":material/undo:",
        on_click=lambda: st.session_state.update(rules_edition=edition + 1),
    )
    return values


def _group(name: str) -> str | None:
    if name in IN_VIEW:
        return None
    if name.startswith("points."):
        return "Points for each clause"
    return "Kula values and prices" if name.endswith(("_value", "_price")) else "Other rules"


def _field(setting: Setting, value: object, key: str) -> object:
    assumed = " (assumed)" if setting.source.startswith("assumed") else ""
    label = f"{setting.description[0].upper()}{setting.description[1:]}{assumed}"
    tip = f"`{setting.name}`. Source: {widgets.plain(setting.source)}."
    if isinstance(value, bool):
        return st.toggle(label, value, key, tip, persist_state="session")
    if isinstance(value, int):
        return st.number_input(
            label, 0, MAX_NUMBER, value, key=key, help=tip, persist_state="session"
        )
    typed = st.text_input(label, show_value(value), key=key, help=tip, persist_state="session")
    return typed.replace(",", " ")
