"""A user's own rule set: a small TOML file."""

import re
import tomllib
from pathlib import Path
from typing import Final

from engine.problems import KulaError, UsageError
from engine.rules import PRESETS, Rules, make_rules
from engine.settings import SettingError
from engine.words import quote, suggest
from kula_log.formats.errors import UnreadableError
from kula_log.formats.fields import each_once
from kula_log.formats.files import StrPath
from kula_log.formats.json.loose import MAX_DEPTH
from kula_log.formats.notation.header import read_rules
from kula_log.formats.notation.tokens import Words
from kula_log.formats.text import whole_text

MAX_RULE_SET: Final = 16 << 10

_AS_TYPED = str.maketrans("\u00a0“”‘’", " \"\"''")  # before a phone or a word processor had it
_TOO_DEEP = f"This is nested past the limit of {MAX_DEPTH} levels"


def load_rules(name: StrPath) -> Rules:
    """Return a preset, the rule set in a TOML file, or one spelt as in a log's `rules` line."""
    if preset := PRESETS.get(str(name).strip().lower()):
        return preset
    try:
        with Path(name).open("rb") as stream:
            text = whole_text(stream, MAX_RULE_SET).translate(_AS_TYPED)
        settings = _settings(text)
    except OSError:
        return _as_in_a_log(str(name))
    except (ValueError, UnreadableError) as error:
        place = re.search(r"\(at line (\d+),", str(error))
        advice = 'Write lines such as base = "advanced" and prestige_end = 39.'
        where = f"{name}:{place[1]}" if place else name
        cause = str(error).removesuffix(".")
        raise KulaError(f"{where}: error unreadable: {cause}. {advice}") from None
    for key, value in settings.items():
        try:
            make_rules({key: value})
        except SettingError as error:
            raise KulaError(f"{name}:{_line_of(key, text)}: error unreadable: {error}") from None
    return make_rules(settings)


def _settings(text: str) -> dict[str, object]:
    # tomllib takes time and memory by the square of a dotted key's length.
    if any(line.partition("#")[0].count(".") > MAX_DEPTH for line in text.split("\n")):
        raise UnreadableError(_TOO_DEEP)
    try:
        return each_once(tomllib.loads(text).items())
    except RecursionError:
        raise UnreadableError(_TOO_DEEP) from None


def _line_of(key: str, text: str) -> int:
    word = key.rpartition(".")[2]
    keys = (line.partition("=")[0].strip().rpartition(".")[2] for line in text.split("\n"))
    return next((number for number, found in enumerate(keys, 1) if found == word), 1)


def _as_in_a_log(text: str) -> Rules:
    if not re.search("[ ,]", text.strip()) or text.lower().endswith(".toml"):
        hint = suggest(text, PRESETS)
        raise UsageError(f"{quote(text)} is neither a preset nor a TOML file. {hint}") from None
    try:
        return read_rules(Words(" ".join(text.split())))
    except UnreadableError as error:
        raise UsageError(str(error)) from None
