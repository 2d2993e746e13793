"""Writing a rule set as a commented TOML file, for a designer to start from."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping

from engine.clauses import FACTS
from engine.journal import NOTE_CLAUSES
from engine.rule_changes import model_of
from engine.rules import PRESETS, Rules
from engine.selfplay.model import Model
from engine.settings import Setting, settings_of, values_of

_OPENING = """\
# A rule set for "--rules". Check it with "kula rules FILE".
# A setting behind a # has its usual value. To change it, remove the # and edit the value.
"""
_EXAMPLE = """\
# Clauses of your own look like this. "on" is gift, return, discard, deliver, explore, build, rot
# or end. A clause may also forbid its move, or end the game at this "turn" or "now".
# [clauses.pair]
# about = "every second gift of a delivery"
# on = "gift"
# to = "giver"
# when = "gifts % 2 == 0"
# prestige = 1
"""


def rule_file_text(rules: Rules) -> str:
    """Return a file that needs no other, and that loads as an equal rule set."""
    return "\n".join(_lines(rules))


def _lines(rules: Rules) -> Iterator[str]:
    yield _OPENING
    yield f"base = {_toml(rules.base)}\n"
    usual = values_of(PRESETS[rules.base])
    changed = {name: value for name, value in values_of(rules).items() if value != usual[name]}
    name_first = sorted(settings_of(Rules).values(), key=lambda setting: setting.name != "name")
    yield from _settings(name_first, changed, usual)
    yield _comment(f"off may list {', '.join(NOTE_CLAUSES)}.") + "\n"

    if not rules.clauses:
        yield _EXAMPLE
    for name, clause in rules.clauses.items():
        yield f"[clauses.{name if re.fullmatch(r'[A-Za-z0-9_-]+', name) else _toml(name)}]"
        yield from (f"{key} = {_toml(value)}" for key, value in clause.fields().items())
        yield _comment(f"It may ask: {', '.join(FACTS[clause.on])}.") + "\n"

    yield "# Only self-play reads the settings below. Recorded games state their own amounts."
    yield "[model]"
    yield from _settings(settings_of(Model).values(), model_of(rules), values_of(Model()))


def _settings(
    settings: Iterable[Setting], given: Mapping[str, object], usual: Mapping[str, object]
) -> Iterator[str]:
    for setting in settings:
        name = setting.name
        line = f"{name} = {_toml(given.get(name, usual[name]))}"
        yield _comment(f"{setting.meaning} [{setting.source}]")
        yield f"{line}\n" if name in given else f"# {line}\n"


def _comment(text: str) -> str:
    from textwrap import fill

    return fill(text, 100, initial_indent="# ", subsequent_indent="# ")


def _toml(value: object) -> str:
    """Spell a value. JSON's spelling is also TOML's, once unprintable characters are escaped."""
    text = json.dumps(value, ensure_ascii=False)
    return "".join(each if each.isprintable() else f"\\U{ord(each):08x}" for each in text)
