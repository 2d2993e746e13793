"""Rule sets in words: their settings as a table, their clauses, and how two of them differ."""

from collections.abc import Iterator, Mapping

from msgspec import Struct

from engine.clauses import Clause
from engine.journal import NOTE_CLAUSES
from engine.rule_changes import model_of, rule_values
from engine.rules import Rules
from engine.selfplay.model import Model
from engine.settings import settings_of, show_value, values_of, with_settings
from engine.words import quote
from kula_log.reports.clause_words import clause_in_words
from kula_log.reports.players_sheet import changes


def for_the_designer(clause: Clause) -> str:
    instead = f" It replaces what a log states for {quote(clause.replaces)}."
    return clause_in_words(clause) + instead * bool(clause.replaces)


def clause_title(name: str, clause: Clause) -> str:
    return f"{quote(name)} ({clause.about})" if clause.about else quote(name)


def clause_changes(before: Rules, after: Rules) -> Iterator[str]:
    """Yield a sentence or two for each clause, the note's or one's own, that is not as it was."""
    for name, words in NOTE_CLAUSES.items():
        if (name in before.off) != (name in after.off):
            state = "no longer pays" if name in after.off else "pays again"
            yield f"The note's clause {quote(name)} ({words}) {state}."
    for name in before.clauses | after.clauses:
        old, new = before.clauses.get(name), after.clauses.get(name)
        if new is None:
            yield f"The clause {clause_title(name, before.clauses[name])} is gone."
        elif old is None:
            yield f"The clause {clause_title(name, new)} is new. {for_the_designer(new)}"
        elif (now := for_the_designer(new)) != (was := for_the_designer(old)):
            yield f"The clause {clause_title(name, new)} has changed. Now: {now} Before: {was}"
        elif old != new:
            yield f"The clause {clause_title(name, new)} is only described in other words."


def differing_values(before: Rules, after: Rules) -> dict[str, tuple[object, object]]:
    """Return both values of each setting, key of a clause and setting of self-play that differs."""
    old, new = (
        rule_values(rules) | values_of(with_settings(Model(), model_of(rules)))
        for rules in (before, after)
    )
    pairs = {name: (old.get(name), new.get(name)) for name in old | new}
    return {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}


def differences(before: Rules, after: Rules) -> list[str]:
    """Say how `after` plays differently from `before`. Their names are left out."""
    differing = differing_values(before, after)

    said = list(changes(before, after))
    for name, setting in settings_of(Model).items():
        if name in differing:
            old, new = map(show_value, differing[name])
            said.append(f"In self-play only. {setting.meaning}: {name} is {new}, not {old}.")
    return said


SOURCES = (
    "Sources: the designer's note; his diary; a ruling, which is our reading of them; or assumed,"
    " where he gave nothing."
)


def settings_table(columns: Mapping[str, Struct]) -> tuple[list[str], list[list[object]]]:
    """Return headings, and a row for each setting with its value in each of these structs."""
    owners = list(columns.values())
    rows: list[list[object]] = [
        [name, *map(setting.value_in, owners), setting.meaning, setting.source]
        for name, setting in settings_of(type(owners[0])).items()
    ]
    return ["setting", *columns, "meaning", "source"], rows
