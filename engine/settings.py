"""Listing and changing the settings of a struct, for the rules and the self-play model alike."""

import re
from collections.abc import Mapping
from datetime import date
from functools import cache
from typing import Any, TypeVar

import msgspec
from msgspec import Meta, Struct, inspect

from engine.problems import UsageError
from engine.words import quote, suggest

S = TypeVar("S", bound=Struct)

_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class SettingError(UsageError, ValueError):
    """An unknown setting, or a value that it cannot take. `setting` is its dotted name."""

    def __init__(self, message: str, setting: str | None = None) -> None:
        super().__init__(message)
        self.setting = setting


def about(description: str, source: str) -> Meta:
    """Mark a field as a setting. `source` begins with note, diary, ruling or assumed."""
    return Meta(description=description, extra={"source": source})


class Setting(Struct, frozen=True):
    """One setting, named as people write it: `prestige_end` or `points.held`."""

    name: str
    description: str
    source: str
    annotation: Any
    attributes: tuple[str, ...]

    @property
    def meaning(self) -> str:
        """The description on its own. Those of the note's clauses are worded to follow "for"."""
        is_clause = self.name.startswith("points.")
        return f"Points for {self.description}" if is_clause else self.description

    def value_in(self, owner: Struct) -> Any:
        value: Any = owner
        for attribute in self.attributes:
            value = getattr(value, attribute)
        return value

    def parse(self, value: object) -> Any:
        """Check a value, given as itself or as text, and return it in the setting's type."""
        kind = inspect.type_info(self.annotation)
        while isinstance(kind, inspect.Metadata):
            kind = kind.type
        try:
            return msgspec.convert(_from_text(value, kind), self.annotation)
        except ValueError:  # includes msgspec's ValidationError
            shown = show_value(value)
            advice = f"It takes {_allowed(kind)}."
            if self.name == "multipliers" and re.search(r"\d\.\d", shown):
                advice = "Scale them all to whole numbers: 2 3 4 ranks players as 1 1.5 2 would."
            raise SettingError(
                f"{self.name} cannot be {quote(shown)}. {advice}", self.name
            ) from None


@cache
def settings_of(owner: type[Struct]) -> dict[str, Setting]:
    """Return the settings that a struct declares with `about`, nested ones included."""
    found = {}
    for field in msgspec.structs.fields(owner):
        if isinstance(field.type, type) and issubclass(field.type, Struct):
            for inner in settings_of(field.type).values():
                name = f"{field.encode_name}.{inner.name}"
                attributes = (field.name, *inner.attributes)
                found[name] = msgspec.structs.replace(inner, name=name, attributes=attributes)
        for meta in getattr(field.type, "__metadata__", ()):
            if meta.extra:
                found[field.encode_name] = Setting(
                    field.encode_name,
                    meta.description,
                    meta.extra["source"],
                    field.type,
                    (field.name,),
                )
    return found


def values_of(owner: Struct) -> dict[str, Any]:
    """Return every setting's value by its dotted name."""
    return {name: setting.value_in(owner) for name, setting in settings_of(type(owner)).items()}


def find_setting(name: str, *owners: type[Struct]) -> Setting:
    """Look a setting up in any of these structs, or fail with the nearest name."""
    known = {key: setting for owner in owners for key, setting in settings_of(owner).items()}
    key = key_of(name)
    if key not in known:
        raise SettingError(f"There is no setting {quote(name)}. {suggest(key, known)}", name)
    return known[key]


def key_of(name: str) -> str:
    return name.strip().lower().replace("-", "_")


def with_settings(owner: S, changes: Mapping[str, object]) -> S:
    """Return a copy with these settings changed. Names may be dotted or nested."""
    fields: dict[str, object] = {}  # replaced at once, since some must agree with others
    for name, value in flatten(changes).items():
        setting = find_setting(name, type(owner))
        first, *inner = setting.attributes
        value = setting.parse(value)
        if inner:
            nested: Any = fields.get(first, getattr(owner, first))
            value = msgspec.structs.replace(nested, **{inner[0]: value})
        fields[first] = value
    return msgspec.structs.replace(owner, **fields)


def flatten(changes: Mapping[str, object]) -> dict[str, object]:
    """Turn {"points": {"held": 2}} into {"points.held": 2}."""
    flat: dict[str, object] = {}
    for name, value in changes.items():
        if isinstance(value, Mapping) and value:
            flat.update({f"{name}.{inner}": item for inner, item in flatten(value).items()})
        elif isinstance(value, Mapping) and key_of(name) in ("points", "clauses", "model"):
            continue  # an empty table changes nothing
        else:
            flat[name] = value
    return flat


def show_value(value: object) -> str:
    """Write a value as `Setting.parse` reads it."""
    if value is None:
        return "none"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, tuple | list):
        return " ".join(map(str, value)) or "none"
    return str(value)


def _number_in(kind: inspect.UnionType) -> inspect.Type:
    return next(each for each in kind.types if isinstance(each, inspect.IntType))


def _from_text(value: object, kind: inspect.Type) -> object:
    if isinstance(kind, inspect.UnionType):  # a number, or the word none
        is_none = value is None or str(value).strip().lower() == "none"
        return "none" if is_none else _from_text(value, _number_in(kind))
    if isinstance(kind, inspect.StrType) and type(value) in (str, int, date):
        return str(value)
    if isinstance(kind, inspect.IntType) and isinstance(value, float) and value.is_integer():
        return int(value)
    if not isinstance(value, str):
        return value
    text = value.strip().lower()
    match kind:
        case inspect.BoolType():
            return _TRUTH.get(text)
        case inspect.IntType():
            return int(text.partition(".")[0]) if re.fullmatch(r"[+-]?\d+(\.0)?", text) else None
        case inspect.FloatType():
            return float(text)
        case inspect.VarTupleType():
            words = [] if text == "none" else text.split()
            return [_from_text(word, kind.item_type) for word in words]
    return text


def _allowed(kind: inspect.Type) -> str:
    match kind:
        case inspect.BoolType():
            return "true or false"
        case inspect.IntType() | inspect.FloatType():
            number = "a whole number" if isinstance(kind, inspect.IntType) else "a number"
            return f"{number} from {kind.ge:,} to {kind.le:,}"
        case inspect.UnionType():
            return f"{_allowed(_number_in(kind))}, or none"
        case inspect.StrType():
            return f"text of at most {kind.max_length} characters"
        case inspect.VarTupleType():
            each = _allowed(kind.item_type)
            return f"a list of at most {kind.max_length}, separated by spaces, each {each}"
        case inspect.LiteralType():
            return f"one of: {', '.join(map(str, kind.values))}"
    return "text"
