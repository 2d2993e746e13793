"""Making and changing rule sets by the names that people give, as `clauses.pair.prestige`."""

import re
from collections.abc import Mapping
from typing import Any

from msgspec import structs

from engine.clauses import Clause, checked_clauses
from engine.journal import NOTE_CLAUSES
from engine.rules import PRESETS, Rules, RulesWithModel
from engine.selfplay.model import Model
from engine.settings import SettingError, flatten, key_of, settings_of, values_of, with_settings
from engine.words import fold, quote, suggest


def make_rules(settings: Mapping[str, object]) -> Rules:
    """Build a rule set from a `base` preset and overrides, or raise `SettingError`."""
    overrides = {name: value for name, value in settings.items() if key_of(name) != "base"}
    given = (str(value) for name, value in settings.items() if key_of(name) == "base")
    name = next(given, "advanced")
    if (base := preset_named(name)) is None:
        raise SettingError(f"There is no preset {quote(name)}. {suggest(name, PRESETS)}", "base")
    return change_rules(PRESETS[base], overrides)


def preset_named(name: str) -> str | None:
    """Return the preset that a name stands for, as "the Beginner's Game" does for "beginner"."""
    found = re.fullmatch(r"(the )?(\w+?)('?s'?)?( game| rules)?", fold(name[:50]))
    return found[2] if found and found[2] in PRESETS else None


def change_rules(rules: Rules, changes: Mapping[str, object]) -> Rules:
    """Return a copy with these settings and clauses changed. Names may be dotted or nested."""
    settings: dict[str, object] = {}
    clauses: dict[str, Any] = {name: each.fields() for name, each in rules.clauses.items()}
    for name, value in flatten(changes).items():
        if is_clause_setting(name):
            _change_clause(clauses, name, value)
        elif is_model_setting(name):
            raise SettingError(
                f"{quote(name)} is a setting of self-play, and has no effect on a recorded game."
                ' To see what it changes, let bots play with it: "kula sweep".',
                name,
            )
        elif key_of(name) == "off":
            settings[name] = _switch_off(clauses, value)
        elif "." in name and key_of(name).rpartition(".")[2] in Clause.__struct_fields__:
            advice = "A clause is [clauses.NAME] in a file, with the settings clauses.NAME.KEY."
            raise SettingError(f"There is no setting {quote(name)}. {advice}", name)
        else:
            settings[name] = value
    for name, fields in clauses.items():
        if "on" not in fields and len(fields) == 1:  # one key alone means to change a clause
            known = f" {suggest(name, rules.clauses)}".rstrip()
            cause = f'These rules have no clause {quote(name)}.{known} A new one needs an "on".'
            raise SettingError(cause, f"clauses.{name}")
    return with_settings(structs.replace(rules, clauses=checked_clauses(clauses)), settings)


def rule_values(rules: Rules) -> dict[str, Any]:
    """Return every setting's value, and each key of each clause, by its dotted name."""
    clauses = {name: clause.fields() for name, clause in rules.clauses.items()}
    return values_of(rules) | (flatten({"clauses": clauses}) if clauses else {})


def with_model(rules: Rules, model: Mapping[str, object]) -> Rules:
    """Return the rules with these settings for self-play, on top of any that they have."""
    with_settings(Model(), model)  # so that a wrong one is refused now
    given = model_of(rules) | {key_of(name): value for name, value in model.items()}
    if not given:
        return rules
    return RulesWithModel(**structs.asdict(rules.logged()), model=tuple(given.items()))


def model_of(rules: Rules | None) -> dict[str, object]:
    """Return the settings for self-play that came with a rule set."""
    return dict(rules.model) if isinstance(rules, RulesWithModel) else {}


def is_clause_setting(name: str) -> bool:
    return key_of(name).partition(".")[0] == "clauses"


def is_model_setting(name: str) -> bool:
    key = key_of(name)
    return key in (*settings_of(Model), "bots", "model") or key.startswith("model.")


def _change_clause(clauses: dict[str, Any], setting: str, value: object) -> None:
    _, _, path = setting.strip().partition(".")
    typed, _, key = path.partition(".")
    name = next((known for known in clauses if fold(known) == fold(typed)), typed)
    if key:
        is_cleared = key_of(key) in ("to", "when", "ends") and value == "none"
        clauses.setdefault(name, {})[key_of(key)] = None if is_cleared else value
    elif isinstance(value, Clause):
        clauses[name] = value.fields()
    elif name and value == {}:
        clauses.setdefault(name, {})
    elif fold(str(value)) in ("none", "off", "false", "{}") and (not name or name in clauses):
        for dropped in [name] if name else list(clauses):
            del clauses[dropped]
    else:
        raise SettingError(
            f"{quote(setting)} cannot be {quote(value)}. Name a clause and its key, as in"
            " clauses.pair.prestige, or set a clause that the rules have to none.",
            setting,
        )


def _switch_off(clauses: dict[str, Any], value: object) -> object:
    """Drop the designer's own clauses that `off` names, and return the rest of it."""
    names = value.replace(",", " ").split() if isinstance(value, str) else value
    if not isinstance(names, list | tuple):
        return value
    own = {name for name in map(str, names) if name in clauses and name not in NOTE_CLAUSES}
    for name in own:
        del clauses[name]
    return [key_of(str(name)) for name in names if str(name) not in (*own, "none")]
