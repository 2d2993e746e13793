"""Reading a designer's own rule set from a TOML file, which may extend another."""

import json
import os
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from io import BufferedIOBase
from pathlib import Path
from typing import Any, Final

from engine.clauses import FACTS
from engine.journal import NOTE_CLAUSES
from engine.problems import KulaError, UnreadableError, UsageError
from engine.rule_changes import (
    change_rules,
    is_model_setting,
    make_rules,
    model_of,
    preset_named,
    with_model,
)
from engine.rules import PRESETS, Rules
from engine.selfplay.model import Model
from engine.settings import Setting, SettingError, key_of, settings_of, values_of
from engine.words import quote, suggest
from kula_log.formats.fields import each_once
from kula_log.formats.files import StrPath
from kula_log.formats.loose_json import MAX_DEPTH
from kula_log.formats.notation.rules import read_rules
from kula_log.formats.notation.tokens import Words
from kula_log.formats.text import whole_text

MAX_RULE_FILE: Final = 256 << 10
MAX_EXTENDS: Final = 100  # files in a chain

_STRAIGHT = str.maketrans("“”‘’", "\"\"''")  # as before a phone or a word processor had it
_TOO_DEEP = f"This is nested past the limit of {MAX_DEPTH} levels"
_EXAMPLE = 'Write lines such as base = "advanced" and prestige_end = 39.'
_SLASHES = 'Write "/" between the folders of a path.'
# What to do, by words in the TOML parser's message.
_ADVICE = {
    "Invalid value": 'Put words and expressions in straight quotes, as in when = "gifts > 1".'
    " Write true and false in small letters, and a minus as a hyphen.",
    "Cannot overwrite": "This is set twice. Keep one.",
    "table declaration": 'Put a name that has spaces in quotes, as in [clauses."big gift"].',
    "Unescaped": _SLASHES,
    "hex value": _SLASHES,
}
_TABLE = re.compile(r"\s*\[([^\]]*)\]")


class RuleFileError(KulaError):
    """A fault in a rule file. `cause` is the message without its place."""

    def __init__(self, path: StrPath, line: int | None, cause: str) -> None:
        super().__init__(path, line, cause)
        self.line, self.cause = line, cause

    def __str__(self) -> str:
        place = f"{self.args[0]}:{self.line}" if self.line else self.args[0]
        return f"{place}: error unreadable: {self.cause}"


def load_rules(name: StrPath) -> Rules:
    """Return a preset, the rule set in a TOML file, or one spelt as in a log's `rules` line."""
    if str(name).strip().lower() in PRESETS:
        return make_rules({"base": name})
    try:
        return _load(Path(name), ())
    except (OSError, ValueError):  # which no path, or a NUL in one, raises
        return _as_in_a_log(str(name))


def parse_rules(stream: BufferedIOBase, path: Path, chain: tuple[Path, ...] | None = None) -> Rules:
    """Return the rules in a file. `chain` has the files that extend this one.

    Without a chain the file is an upload, and may not reach for other files.
    """
    try:
        text = whole_text(stream, MAX_RULE_FILE)
    except UnreadableError as error:
        raise RuleFileError(path, None, str(error)) from None
    if text.startswith(("{\\rtf", "PK\x03\x04")):
        raise RuleFileError(path, None, "This is a word processor's file. Save it as plain text.")
    try:
        settings = each_once(parse_toml(text).items())
        _refuse_misplaced(settings)
        extended = _take(settings, "extends")
        model = {
            key_of(key).removeprefix("model."): settings.pop(key)
            for key in list(settings)
            if key_of(key).startswith("model.")
        }
        if "map" in model and key_of(str(model["map"])) != Model().map:
            if chain is None:
                raise SettingError("An uploaded file cannot name a map file.", "map")
            model["map"] = str(path.parent / str(model["map"]))
        if extended is None:
            return with_model(make_rules(settings), model)
        if _take(settings, "base") is not None:
            raise SettingError('"base" and "extends" both say where to start. Keep one.', "base")
        return with_model(change_rules(_extended(str(extended), path, chain), settings), model)
    except SettingError as error:
        raise RuleFileError(path, _line_of(error.setting or "", text), str(error)) from None
    except (ValueError, UnreadableError) as error:
        place = re.search(r"\(at line (\d+),", str(error))
        advice = next((said for sign, said in _ADVICE.items() if sign in str(error)), _EXAMPLE)
        cause = f"{str(error).removesuffix('.')}. {advice}"
        raise RuleFileError(path, place and int(place[1]), cause) from None


def _load(path: Path, chain: tuple[Path, ...]) -> Rules:
    with path.open("rb") as stream:
        return parse_rules(stream, path, chain)


def _extended(name: str, path: Path, chain: tuple[Path, ...] | None) -> Rules:
    if preset_named(name):
        return make_rules({"base": name})
    if chain is None:
        advice = "Load the other file, change it here, and save the rules as one."
        raise SettingError(f"An uploaded file cannot extend another. {advice}", "extends")
    parent, chain = path.parent / name, (*chain, path)
    if not os.path.isfile(parent):  # noqa: PTH113 - Path.is_file raises for too long a name
        raise SettingError(f"There is no rule file {quote(parent)} to extend.", "extends")
    if any(each.exists() and parent.samefile(each) for each in chain):
        loop = " extends ".join(each.name for each in (*chain, parent))
        raise SettingError(f'These files go round in a loop: {loop}. Give one a "base".', "extends")
    if len(chain) == MAX_EXTENDS:
        raise SettingError(f"This is past the limit of {MAX_EXTENDS} files in a chain.", "extends")
    try:
        return _load(parent, chain)
    except OSError as error:
        raise SettingError(f"{parent} cannot be read: {error.strerror}.", "extends") from None


def parse_toml(text: str) -> dict[str, Any]:
    lines = text.replace("\u00a0", " ").split("\n")
    # tomllib takes time and memory by the square of a dotted key's length.
    unquoted = (re.sub(r'"(?:\\.|[^"\\])*+"?|#.*', "", line) for line in lines)
    if any(line.count(".") > MAX_DEPTH for line in unquoted):
        raise UnreadableError(_TOO_DEEP)
    typed = (line if '"' in line else line.translate(_STRAIGHT) for line in lines)
    try:
        return tomllib.loads("\n".join(typed))
    except RecursionError:
        raise UnreadableError(_TOO_DEEP) from None


def _refuse_misplaced(settings: dict[str, Any]) -> None:
    """In TOML every line below a [table] belongs to it, which is easy to overlook."""
    for name in settings:
        table, _, key = key_of(name).rpartition(".")
        if not table and is_model_setting(key):
            raise SettingError(f"{quote(name)} is self-play's. Put it under [model].", name)
        if table and key != "name" and key in (*settings_of(Rules), "base", "extends"):
            cause = f"{quote(key)} is not part of [{table}]. Move it above the first [table]."
            raise SettingError(cause, name)


def _take(settings: dict[str, Any], key: str) -> object:
    return next((settings.pop(name) for name in list(settings) if key_of(name) == key), None)


def _line_of(setting: str, text: str) -> int | None:
    """Return the line that sets this dotted name, or else the one that opens its table."""
    wanted, table, best = key_of(setting), "", None
    for number, line in enumerate(text.split("\n"), 1):
        opens = _TABLE.match(line)
        key = key_of(re.sub(r"""["']""", "", opens[1] if opens else line.partition("=")[0]))
        table, name = (f"{key}.", key) if opens else (table, table + key)
        if key and wanted in (name, name.removeprefix("model.")):
            return number
        if key and wanted.startswith(f"{name}."):
            best = number
    return best


def _as_in_a_log(text: str) -> Rules:
    if not re.search("[ ,]", text.strip()) or text.lower().endswith(".toml"):
        hint = suggest(text, PRESETS)
        raise UsageError(f"{quote(text)} is neither a preset nor a TOML file. {hint}") from None
    try:
        return read_rules(Words(" ".join(text.split())))
    except UnreadableError as error:
        raise UsageError(str(error)) from None


_OPENING = """\
# A rule set for "--rules". Check it with "kula rules FILE".
# A setting behind a # has its usual value. To change it, remove the # and edit the value.
"""
_CLAUSE_EXAMPLE = """\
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
        yield _CLAUSE_EXAMPLE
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
