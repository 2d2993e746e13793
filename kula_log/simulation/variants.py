"""The variants of a sweep: every combination of the values given."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from math import prod
from typing import Final

from msgspec import Struct

from engine.rule_changes import is_clause_setting, model_of
from engine.rules import Rules
from engine.selfplay.model import Model
from engine.selfplay.play import Setup
from engine.settings import SettingError, key_of, show_value, values_of, with_settings
from engine.words import fold, quote
from kula_log.analysis.groups import rule_set_names
from kula_log.formats.files import StrPath
from kula_log.formats.rule_files import load_rules
from kula_log.simulation.setups import Bots, by_setting_name, make_setup, make_setups
from kula_log.simulation.worlds import USUAL, Worlds

MAX_VARIANTS: Final = 500

Values = dict[str, object]
# One rule set or several, each as itself or as `load_rules` takes it.
RuleSets = Rules | StrPath | Sequence[Rules | StrPath]


class SettingGrid(Struct, frozen=True):
    """A setting with several values is varied, and one with a single value is fixed."""

    varied: dict[str, list[object]]
    fixed: Values
    variants: list[tuple[Values, list[Setup]]]  # with a setup for each world
    baseline: Values  # what each varied setting is otherwise, or else its first value
    worlds: Worlds


def make_grid(
    values: Mapping[str, object],
    players: int,
    bots: Bots | None,
    rules: RuleSets | None,
    worlds: Worlds = USUAL,
) -> SettingGrid:
    """Several rule sets are one more setting to vary, "rules", whose values are their names."""
    rule_sets = _by_name(rules)
    given = {name: listed_values(name, each) for name, each in by_setting_name(values).items()}
    if (size := len(rule_sets) * prod(map(len, given.values()))) > MAX_VARIANTS:
        raise SettingError(f"That is {size:,} variants, and a sweep takes {MAX_VARIANTS} at most.")
    variants: list[tuple[Values, list[Setup]]] = []
    for (title, start), combination in product(rule_sets.items(), product(*given.values())):
        try:
            settings = dict(zip(given, combination, strict=True))
            setups = make_setups(players, settings, bots, start, worlds)
        except SettingError as error:
            if len(rule_sets) == 1:
                raise
            raise SettingError(f"Under the rule set {quote(title)}: {error}") from None
        chosen = {name: value_in(setups[0], name, start) for name in given}
        variants.append(({"rules": title, **chosen}, setups))

    taken = {name: list(dict.fromkeys(each[name] for each, _ in variants)) for name in given}
    for name, listed in given.items():
        if len(taken[name]) < len(listed):
            raise SettingError(f"{name} is given the same value twice. Keep one.")
    everything: dict[str, list[object]] = {"rules": list(rule_sets), **taken}
    varied = {name: each for name, each in everything.items() if len(each) > 1}
    start = next(iter(rule_sets.values()))
    plain = make_setup(players, {}, bots, start)
    usual = {name: value_in(plain, name, start) for name in varied if name != "rules"}
    return SettingGrid(
        varied,
        {name: each[0] for name, each in taken.items() if name not in varied},
        [({name: settings[name] for name in varied}, setups) for settings, setups in variants],
        {
            name: usual[name] if usual.get(name) in each else each[0]
            for name, each in varied.items()
        },
        worlds,
    )


def label(settings: Mapping[str, object]) -> str:
    """Return "prestige_end 39, returns false"."""
    return ", ".join(f"{name} {show_value(value)}" for name, value in settings.items())


def _by_name(rules: RuleSets | None) -> Mapping[str, Rules | None]:
    """Name the rule sets. Two that differ only in their settings for self-play are two."""
    given = rules if isinstance(rules, Sequence) and not isinstance(rules, str) else [rules]
    usual, spelt = values_of(Model()), {}
    for each in filter(None, given):
        loaded = each if isinstance(each, Rules) else load_rules(each)
        model = values_of(with_settings(Model(), model_of(loaded)))
        changed = label({name: value for name, value in model.items() if value != usual[name]})
        if (text := f"{loaded.label}, {changed}" if changed else loaded.label) in spelt:
            raise SettingError(f"The rule set {quote(loaded.title)} is given twice. Keep one.")
        spelt[text] = loaded
    names = rule_set_names(spelt)
    return {names[text]: each for text, each in spelt.items()} if spelt else {"": None}


def _split(values: str) -> list[str]:
    """Split at commas, but not at those of an expression such as "min(gifts, 2)"."""
    parts: list[str] = []
    for piece in values.split(","):
        if parts and parts[-1].count("(") > parts[-1].count(")"):
            parts[-1] += f",{piece}"
        else:
            parts.append(piece)
    return parts


def _spelt_out(name: str, value: str) -> Sequence[object]:
    """Return each whole number of a range such as "27..42", or else the value itself."""
    if not (ends := re.fullmatch(r"(-?[0-9]{1,9}) ?\.\. ?(-?[0-9]{1,9})", value)):
        return [value]
    numbers = range(int(ends[1]), int(ends[2]) + 1)
    if not 0 < len(numbers) <= MAX_VARIANTS:
        raise SettingError(f"{name}: a range rises, through at most {MAX_VARIANTS} whole numbers.")
    return numbers


def listed_values(name: str, values: object) -> list[object]:
    if isinstance(values, str):
        listed = [value for part in _split(values) for value in _spelt_out(name, part.strip())]
        if "" in listed:
            raise SettingError(f"{name} has an empty value in {quote(values)}. Fill or drop it.")
        return listed
    listed = list(values) if isinstance(values, Iterable) else [values]
    if not listed:
        raise SettingError(f"{name} has no values. Give it one or more.")
    return listed


def value_in(setup: Setup, name: str, start: Rules | None) -> object:
    """Return a value as the game has it, however it was spelt."""
    if name == "players":
        return len(setup.bots)
    if name == "base":
        return setup.rules.base
    if name == "bots":
        return lineup(setup)
    if name == "off" and start:  # which drops a designer's own clause from the rules
        return (*setup.rules.off, *(own for own in start.clauses if own not in setup.rules.clauses))
    if is_clause_setting(name):
        typed, _, key = name.partition(".")[2].partition(".")
        clauses = {fold(own): clause for own, clause in setup.rules.clauses.items()}
        return getattr(clauses.get(fold(typed)), key_of(key), "none")
    return (values_of(setup.model) | values_of(setup.rules))[name]


def lineup(setup: Setup) -> tuple[str, ...]:
    """Name the bots as `--bots` would: the last one stands for all the seats after it."""
    names = [bot.name for bot in setup.bots]
    while len(names) > 1 and names[-1] == names[-2]:
        names.pop()
    return tuple(names)
