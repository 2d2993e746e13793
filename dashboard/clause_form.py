"""Forms for a designer's own clauses, which mark a mistake as it is typed."""

from collections.abc import Mapping
from typing import Any, Final, get_args

import streamlit as st

from dashboard import widgets
from engine.clauses import FACTS, FORBIDDABLE, Clause, Clauses, Side, checked_clauses
from engine.events import TRACKS
from engine.limits import MAX_CLAUSES
from engine.settings import SettingError
from engine.words import fold
from kula_log.reports.rules import for_the_designer

NEW: Final = Clause(on="gift", to="giver", prestige=1)
_PAYS, _FORBIDS = "pays", "forbids the move"
_ENDS: Final = {"turn": "makes the turn the last", "now": "ends the game at once"}


def clause_forms(start: Mapping[str, Clause], prefix: str) -> Clauses | None:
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
