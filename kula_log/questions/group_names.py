"""Naming groups of like games, by what tells them apart."""

from collections import Counter
from collections.abc import Iterable
from typing import Final

from msgspec import Struct

from engine.selfplay.model import Model
from engine.settings import show_value, values_of
from engine.words import count
from kula_log.analysis.groups import Group

_DEFAULTS: Final = {f"{name} {show_value(value)}" for name, value in values_of(Model()).items()}


class GroupName(Struct, frozen=True):
    """Ways to name a group of like games. All but `difference` say if they are not table games."""

    difference: str  # only what tells it from the other groups
    short: str
    full: str


def group_names(groups: Iterable[Group]) -> dict[Group, GroupName]:
    setups = {group: _setup(group) for group in groups}
    # Bots and model tell simulated games only from each other.
    simulations = {group: simulation_facts(group) for group in setups if group.bots or group.model}
    same_setup, same_simulation = _shared(setups.values()), _shared(simulations.values())
    names, uses = {}, Counter[str]()
    for group, setup in setups.items():
        simulation = simulations.get(group, [])
        telling = [fact for fact in setup if fact not in same_setup]
        telling += [fact for fact in simulation if fact not in same_simulation]
        # Models that list different settings can read alike once the defaults are left out.
        uses[full := ", ".join([*setup, *simulation])] += 1
        again = [f"model {uses[full]}"] if uses[full] > 1 else []
        names[group] = GroupName(
            difference=", ".join([*telling, *again]) or group.ruleset,
            short=", ".join(dict.fromkeys([setup[0], *telling, *again])),
            full=", ".join([full, *again]),
        )
    return names


def _setup(group: Group) -> list[str]:
    unusual = [] if group.status == "finished" else [group.status]
    if group.partial:
        unusual.append("partial")
    return [group.origin, *unusual, *group.ruleset.split(", "), count(group.player_count, "player")]


def simulation_facts(group: Group) -> list[str]:
    """Return its bots and the model settings that are not the defaults, if it is simulated."""
    bots = Counter(filter(None, group.bots.split(", ")))
    seats = [f"{seats} {bot}" if len(bots) > 1 else bot for bot, seats in bots.items()]
    changes = [each for each in group.model.split(", ") if each and each not in _DEFAULTS]
    return [f"{' + '.join(seats)} bots", *changes] if bots else changes


def _shared(facts: Iterable[list[str]]) -> set[str]:
    first, *others = list(facts) or [[]]
    return set(first).intersection(*others)
