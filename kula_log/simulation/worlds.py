"""Worlds: values for what the reconstruction assumes, and files that hold sets of them."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from io import BufferedIOBase, BytesIO
from pathlib import Path
from typing import Final, NamedTuple

from msgspec import Struct

from engine.problems import KulaError, UnreadableError
from engine.rules import Rules
from engine.selfplay.model import Model
from engine.settings import SettingError, find_setting, key_of
from engine.words import fold, quote
from kula_log.formats.files import StrPath
from kula_log.formats.rule_files import MAX_RULE_FILE, parse_toml
from kula_log.formats.text import whole_text

MAX_WORLDS: Final = 200
BRACKETS: Final = "multiplier_steps"  # the one assumed rule, which logs may settle

Assumptions = dict[str, object]  # one world: the settings in which it is not the usual one


class Worlds(Struct, frozen=True):
    """Game number n is played in world n, modulo their number."""

    name: str
    members: Sequence[Assumptions]

    def __len__(self) -> int:
        return len(self.members)


USUAL: Final = Worlds("usual", [{}])
AnyWorlds = Worlds | StrPath | None


class Dial(NamedTuple):
    """The values that a setting could plausibly have, spread over the numbers from 0 to 1."""

    name: str
    values: Sequence[object]

    def at(self, place: float) -> object:
        return self.values[min(int(place * len(self.values)), len(self.values) - 1)]


PLAUSIBLE: Final = (
    Dial("start_markets", (1, 1, 2)),
    Dial("least_bid", range(2, 21)),
    Dial("must_match", (False, False, False, True)),
    Dial("match_first", (False, True, True, True)),
    Dial("unexplored_yield", (False, False, False, True)),
    Dial("mover_collects", (False, False, True)),
    Dial("max_explorers", (3, 4, 5)),
    Dial("proa_price", range(4, 37)),
    Dial("explorer_price", range(3, 17)),
    Dial("kahuna_price", range(6, 41)),
    Dial("kahuna_move_price", range(1, 9)),
    Dial("start_fish", range(11)),
    Dial("start_shells", range(13)),
    Dial("spoil_percent", range(25, 101, 5)),
    Dial("cash_in_rate", (0, 0.5, 1, 1, 1.5, 2)),
    Dial("spent_colours", (1, 2, 3, 4, 0)),
    Dial("habit_giving", [round(0.4 * 1.1**step, 2) for step in range(23)]),
    Dial("habit_returning", (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1, 1, 1, 1)),
    Dial("habit_envy", [step / 4 for step in range(11)]),
    Dial("habit_error", (0.5, 1, 1, 2, 3, 4, 6, 9, 14)),
)


def load_worlds(given: AnyWorlds) -> Worlds:
    """Return the set in a file, the shipped "diary", or the one "usual" world."""
    if isinstance(given, Worlds):
        return given
    if given is None or fold(str(given)) == USUAL.name:
        return USUAL
    if fold(str(given)) == "diary":
        return parse_worlds(BytesIO((files(__package__) / "diary.toml").read_bytes()), "diary")
    try:
        with (path := Path(given)).open("rb") as stream:
            return parse_worlds(stream, str(given), path.parent)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        advice = 'Name "diary", "usual", or a file that "kula fit" wrote.'
        raise KulaError(f"{quote(given)} is no set of worlds: {cause}. {advice}") from None


def parse_worlds(stream: BufferedIOBase, name: str, folder: Path | None = None) -> Worlds:
    """Read a set. Without a `folder` it is an upload, which may not reach for a map."""
    place = name
    try:
        given = {key_of(k): v for k, v in parse_toml(whole_text(stream, MAX_RULE_FILE)).items()}
        listed = given.pop("world", None) or given.pop("worlds", None)
        if not isinstance(listed, list) or not all(isinstance(each, dict) for each in listed):
            raise SettingError("It has no worlds. Begin each with a line [[world]].")
        if len(listed) > MAX_WORLDS:
            raise SettingError(f"It is past the limit of {MAX_WORLDS} worlds.")
        shared, members = dict(_checked(given, folder)), []
        for number, world in enumerate(listed, 1):
            place = f"{name}, world {number}"
            members.append(shared | dict(_checked(world, folder)))
    except (ValueError, UnreadableError, SettingError) as error:
        raise KulaError(f"{place}: {error}") from None
    return Worlds(Path(name).stem, members)


def _checked(given: Mapping[str, object], folder: Path | None) -> Iterator[tuple[str, object]]:
    for name, value in given.items():
        setting = find_setting(name, Rules if key_of(name) == BRACKETS else Model)
        if setting.name == "map" and value != Model().map:
            if folder is None:
                raise SettingError("An uploaded file cannot name a map file.")
            value = str(folder / str(value))
        yield setting.name, setting.parse(value)


def worlds_text(worlds: Worlds, about: str, folder: Path = Path()) -> str:
    """Return a set as a file for `folder`. What all its worlds share stands once, at the top."""
    first = worlds.members[0]
    shared = [n for n in first if all(each.get(n) == first[n] for each in worlds.members)]

    def line(name: str, value: object) -> str:
        if name == "map":
            value = Path(os.path.relpath(str(value), folder)).as_posix()
        return f"{name} = {json.dumps(value, ensure_ascii=False)}"

    lines = [f"# {about}", '# Use it with --worlds. "kula rules model" explains each setting.']
    lines += (line(name, first[name]) for name in shared)
    for world in worlds.members:
        lines += ["", "[[world]]", *(line(n, v) for n, v in world.items() if n not in shared)]
    return "\n".join([*lines, ""])
