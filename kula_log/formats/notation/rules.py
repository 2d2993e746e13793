"""A rule set in the notation: its `rules` line, and a `clause` line for each clause of its own."""

import re
from collections.abc import Iterator

from engine.clauses import Clause, checked_clauses
from engine.problems import UnreadableError
from engine.rule_changes import make_rules, preset_named
from engine.rules import PRESETS, Rules, spell_settings
from engine.settings import show_value
from engine.words import quote
from kula_log.formats.fields import each_once
from kula_log.formats.notation.punctuation import plain_marks
from kula_log.formats.notation.resolver import COMMA
from kula_log.formats.notation.tokens import END, Words, quoted

RULES_EXAMPLE = "rules advanced, prestige_end 39, multiplier_steps 15 30"
CLAUSE_EXAMPLE = "clause pair: on gift, to giver, when gifts % 2 == 0, prestige 1"
_BARE = re.compile(r"\w[\w %<>=!+*/()-]*(?<! )", re.ASCII)


def read_rules(words: Words) -> Rules:
    """Take a preset and the settings that differ from it."""
    return make_rules(read_settings(words))


def read_settings(words: Words) -> dict[str, object]:
    """Take the settings of a `rules` line. A preset is the setting "base"."""
    settings: list[tuple[str, str]] = []
    while words.peek() != END:
        if words.skip("name"):
            words.skip(":", "=")
            name, value = "name", words.phrase(words.find(COMMA), "the rule set's name")
        else:
            name, value = _setting(words, is_first=not settings)
        settings.append((name, value))
        words.skip(",")
    return each_once(settings)


def read_clause(words: Words) -> tuple[str, Clause]:
    """Take a clause's name, a colon, and its keys with their values."""
    name = words.phrase(words.find(frozenset({":"})), "the clause's name")
    if not words.skip(":"):
        raise UnreadableError(f'Put a colon after the clause\'s name, as in "{CLAUSE_EXAMPLE}".')
    fields: dict[str, object] = {}
    while words.peek() != END:
        key = words.take()
        words.skip(":", "=")
        if key in fields:
            raise UnreadableError(f"{quote(key)} stands twice in the clause. Keep one.")
        if key in ("forbid", "forbids", "forbidden") and words.peek() in (",", END):
            fields["forbid"] = True
        else:
            fields[key] = words.phrase(_value_end(words), f"a value for {quote(key)}", limit=2000)
        words.skip(",")
    return name, checked_clauses({name: fields})[name]


def rule_lines(rules: Rules) -> Iterator[str]:
    named = [f"name {_spelt(rules.name)}"] if rules.name else []
    yield f"rules {', '.join([*spell_settings(rules, rules.base), *named])}"
    for name, clause in rules.clauses.items():
        fields = sorted(clause.fields().items(), key=lambda field: field[0] == "about")
        yield f"clause {_spelt(name)}: {', '.join(f'{k} {_spelt(v)}' for k, v in fields)}"


def _setting(words: Words, *, is_first: bool) -> tuple[str, str]:
    said = words.phrase(words.find(COMMA), "a setting", limit=2000, as_typed=False)
    name, _, value = " ".join(said.replace("=", " ").replace(":", " ").split()).partition(" ")
    if preset_named(said) or (not value and is_first):
        return "base", said
    if name.lower() in PRESETS or name.isdecimal():
        raise UnreadableError(
            f'Put commas between settings, and spaces between a list\'s numbers: "{RULES_EXAMPLE}".'
        )
    return name.lower(), value


def _value_end(words: Words) -> int:
    """Return where a value ends: at the next comma that is not inside brackets."""
    depth = 0
    for at in range(words.index, words.stop):
        key = words.keys[at]
        if key == "," and depth <= 0:
            return at
        if not key.startswith('"'):
            depth += key.count("(") - key.count(")")
    return words.stop


def _spelt(value: object) -> str:
    text = show_value(value)
    is_bare = _BARE.fullmatch(text) and text.count("(") == text.count(")")
    is_bare = is_bare and plain_marks(text) == text
    return text if isinstance(value, int) or is_bare else quoted(text)
