"""A user's own rule set: a small TOML file."""

import tomllib
from pathlib import Path

from engine.problems import KulaError
from engine.rules import PRESETS, Rules, make_rules
from engine.settings import SettingError, flatten
from engine.words import quote, suggest
from kula_log.formats.files import StrPath
from kula_log.formats.text import UnreadableError, whole_text


def load_rules(name: StrPath) -> Rules:
    """Return a preset by its name, or the rule set in a TOML file."""
    if preset := PRESETS.get(str(name).lower()):
        return preset
    try:
        with Path(name).open("rb") as stream:
            text = whole_text(stream).replace("\u00a0", " ")
        settings = flatten(tomllib.loads(text))
    except OSError:
        hint = suggest(str(name), PRESETS)
        raise KulaError(f"{quote(name)} is neither a preset nor a TOML file. {hint}") from None
    except (ValueError, RecursionError, UnreadableError) as error:
        advice = 'Write lines such as base = "advanced" and prestige_end = 39.'
        raise KulaError(f"{name}: error unreadable: {error}. {advice}") from None
    for key, value in settings.items():
        try:
            make_rules({key: value})
        except SettingError as error:
            raise KulaError(f"{name}:{_line_of(key, text)}: error unreadable: {error}") from None
    return make_rules(settings)


def _line_of(key: str, text: str) -> int:
    word = key.rpartition(".")[2]
    keys = (line.partition("=")[0].strip().rpartition(".")[2] for line in text.split("\n"))
    return next((number for number, found in enumerate(keys, 1) if found == word), 1)
