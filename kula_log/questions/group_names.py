"""Naming groups of like games, by what tells them apart."""

from collections import Counter
from collections.abc import Iterable
from typing import Final

from msgspec import Struct

from engine.selfplay.model import Model
from engine.settings import show_value, values_of
from engine.words import count
from kula_log.analysis.groups import Group, name_and_settings, rule_set_names

_DEFAULTS: Final = {f"{name} {show_value(value)}" for name, value in values_of(Model()).items()}


class GroupName(Struct, frozen=True):
    """Ways to name a group of like games. All but `difference` say if they are not table games."""

    difference: str  # only what tells it from the other groups
    short: str
    full: str
    side: str  # the value of the tag that splits the games, or else the rule set
    rest: tuple[str, ...]  # what else tells it from the other groups


def group_names(groups: Iterable[Group]) -> dict[Group, GroupName]:
    groups = list(groups)
    called = rule_set_names(group.ruleset for group in groups)
    setups = {group: _setup(group, called[group.ruleset]) for group in groups}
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
        side = _tagged(group) or called[group.ruleset]
        in_side = [side] if group.tag else [side, *name_and_settings(group.ruleset)[1]]
        names[group] = GroupName(
            difference=", ".join([*telling, *again]) or called[group.ruleset],
            short=", ".join(dict.fromkeys([setup[0], *telling, *again])),
            full=", ".join([full, *again]),
            side=side,
            rest=tuple(fact for fact in telling if fact not in in_side),
        )
    return names


def _setup(group: Group, called: str) -> list[str]:
    unusual = [] if group.status == "finished" else [group.status]
    if group.partial:
        unusual.append("partial")
    name, settings = name_and_settings(group.ruleset)
    rules, tagged = [called] if name else settings, [_tagged(group)] if group.tag else []
    return [group.origin, *unusual, *tagged, *rules, count(group.player_count, "player")]


def _tagged(group: Group) -> str:
    if not group.tag:
        return ""
    return f"{group.tag} {group.tag_value}" if group.tag_value else f"no {group.tag}"


def simulation_facts(group: Group) -> list[str]:
    """Return its bots and the model settings that are not the defaults, if it is simulated."""
    bots = Counter(filter(None, group.bots.split(", ")))
    seats = [f"{seats} {bot}" if len(bots) > 1 else bot for bot, seats in bots.items()]
    changes = [each for each in group.model.split(", ") if each and each not in _DEFAULTS]
    return [f"{' + '.join(seats)} bots", *changes] if bots else changes


def _shared(facts: Iterable[list[str]]) -> set[str]:
    first, *others = list(facts) or [[]]
    return set(first).intersection(*others)
