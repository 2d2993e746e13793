"""The variants of a sweep: every combination of the values given."""

from collections.abc import Iterable, Mapping
from itertools import product
from math import prod
from typing import Final

from msgspec import Struct

from engine.rule_changes import is_clause_setting, rule_values
from engine.rules import Rules
from engine.selfplay.play import Setup
from engine.settings import SettingError, key_of, show_value, values_of
from engine.words import quote
from kula_log.simulation.setups import Bots, by_setting_name, make_setup

MAX_VARIANTS: Final = 500

Values = dict[str, object]


class Grid(Struct, frozen=True):
    """A setting with several values is varied, and one with a single value is fixed."""

    varied: dict[str, list[object]]
    fixed: Values
    variants: list[tuple[Values, Setup]]


def make_grid(
    values: Mapping[str, object], players: int, bots: Bots | None, rules: Rules | None
) -> Grid:
    given = {name: _listed(name, each) for name, each in by_setting_name(values).items()}
    if (size := prod(map(len, given.values()))) > MAX_VARIANTS:
        raise SettingError(f"That is {size:,} variants, and a sweep takes {MAX_VARIANTS} at most.")
    variants = []
    for combination in product(*given.values()):
        settings = dict(zip(given, combination, strict=True))
        setup = make_setup(players, settings, bots, rules)
        variants.append(({name: _value_in(setup, name) for name in given}, setup))

    taken = {name: list(dict.fromkeys(each[name] for each, _ in variants)) for name in given}
    for name, listed in given.items():
        if len(taken[name]) < len(listed):
            raise SettingError(f"{name} is given the same value twice. Keep one.")
    varied = {name: each for name, each in taken.items() if len(each) > 1}
    return Grid(
        varied,
        {name: each[0] for name, each in taken.items() if name not in varied},
        [({name: settings[name] for name in varied}, setup) for settings, setup in variants],
    )


def label(settings: Mapping[str, object]) -> str:
    """Return "prestige_end 39, returns false"."""
    return ", ".join(f"{name} {show_value(value)}" for name, value in settings.items())


def _listed(name: str, values: object) -> list[object]:
    if isinstance(values, str):
        listed: list[object] = [part.strip() for part in values.split(",")]
        if "" in listed:
            raise SettingError(f"{name} has an empty value in {quote(values)}. Fill or drop it.")
        return listed
    listed = list(values) if isinstance(values, Iterable) else [values]
    if not listed:
        raise SettingError(f"{name} has no values. Give it one or more.")
    return listed


def _value_in(setup: Setup, name: str) -> object:
    """Return a value as the game has it, however it was spelt."""
    if name == "players":
        return len(setup.bots)
    if name == "base":
        return setup.rules.base
    if name == "bots":
        return lineup(setup)
    values = values_of(setup.model) | rule_values(setup.rules)
    if name.count(".") == 1 and is_clause_setting(name):  # a whole clause, which can be dropped
        return "none"
    return {key_of(key): value for key, value in values.items()}.get(key_of(name), 0)


def lineup(setup: Setup) -> tuple[str, ...]:
    """Name the bots as `--bots` would: the last one stands for all the seats after it."""
    names = [bot.name for bot in setup.bots]
    while len(names) > 1 and names[-1] == names[-2]:
        names.pop()
    return tuple(names)
