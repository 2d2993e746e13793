"""Loosely written fields, from JSON or a sheet's row, to a checked header or event."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any, TypeVar, cast

import msgspec
from msgspec import inspect

from engine.events import EVENT_TYPES, Event
from engine.header import NEWEST_FORMAT, Header
from engine.limits import MAX_NUMBER
from engine.problems import UnreadableError
from engine.rule_changes import make_rules
from engine.rules import Rules
from engine.settings import SettingError, flatten, show_value
from engine.words import fold, quote, suggest
from kula_log.formats import vocabulary
from kula_log.formats.dates import parse_date, plain_time

S = TypeVar("S", bound=msgspec.Struct)

TYPE_WORDS = vocabulary.VERBS | vocabulary.KEYWORDS | {"move": "build", "moves": "build"}
_SYNONYMS = vocabulary.SIZES | vocabulary.SOURCES | vocabulary.PIECES | vocabulary.KINDS
_FIELD_SYNONYMS = {"color": "colour", "colors": "colours", "shell": "shells"}
# Not three zeros, since 1.000 is a thousand in much of the world.
_WHOLE = re.compile(r" *([+-]?[0-9]{1,20})([.,]00?)? *")
_MINUS = str.maketrans(dict.fromkeys(vocabulary.MINUS_SIGNS, "-"))
_TRUTH = {"true": True, "yes": True, "false": False, "no": False}
_TYPES_FOR: dict[type, tuple[type, ...]] = {
    bool: (inspect.BoolType,),
    int: (inspect.IntType,),
    float: (inspect.FloatType,),
    str: (inspect.StrType, inspect.LiteralType),
    dict: (inspect.StructType, inspect.DictType),
}
_type_info: Callable[[type], inspect.Type] = cache(inspect.type_info)


def from_fields(fields: object) -> Header | Event:
    """Build what the fields' `type` names, or raise `UnreadableError` with how to fix it."""
    if not isinstance(fields, Mapping):
        raise UnreadableError('An event is an object, as in {"type":"rot"}.')
    named = _keyed(fields, "the line")
    if "type" not in named:
        raise UnreadableError('There is no "type". Add one, as in {"type":"rot"}.')
    word = fold(str(named.pop("type")))
    if word == "game":
        require_known_format(named.get("format"))
        return build(Header, named)
    if TYPE_WORDS.get(word) not in EVENT_TYPES:
        hint = suggest(word, ["game", *EVENT_TYPES])
        raise UnreadableError(f"{quote(word)} is not a type of event. {hint}")
    return build(EVENT_TYPES[TYPE_WORDS[word]], named)


def build(kind: type[S], fields: Mapping[str, Any]) -> S:
    """Build one of the log's structs from loose fields, checking every limit."""
    return cast(S, _read(fields, _type_info(kind), f"the {kind.__name__.lower()}"))


def whole_number(
    value: object, where: str, least: int = -MAX_NUMBER, most: int = MAX_NUMBER
) -> int:
    """Read a number that may be written as text, and as 3.0 or 3,00 for 3."""
    whole = _WHOLE.fullmatch(unicodedata.normalize("NFKC", str(value)[:99]).translate(_MINUS))
    if not whole or not least <= int(whole[1]) <= most:
        raise _refusal(value, where, f"a whole number from {least:,} to {most:,}")
    return int(whole[1])


def require_known_format(version: object) -> None:
    if version is None:
        raise UnreadableError('The header has no "format". Add "format":1.')
    if re.fullmatch(r"[0-9]{1,30}(\.0)?", str(version)) and float(str(version)) > NEWEST_FORMAT:
        raise UnreadableError(
            f"This log is in format {version}, and this kula-log reads 1 to {NEWEST_FORMAT}."
            " Upgrade kula-log to open it."
        )


def each_once(settings: Iterable[tuple[str, object]]) -> dict[str, object]:
    """Return the settings by their dotted names. One may not have two values, however spelt."""
    flat: dict[str, object] = {}
    by_key: dict[str, object] = {}
    for outer, nested in settings:
        for name, value in flatten({outer: nested}).items():
            key = name.strip().lower().replace("-", "_")
            if key in by_key and by_key[key] != value:
                raise UnreadableError(f"{quote(name)} is set twice. Keep one.")
            flat[name] = by_key[key] = value
    return flat


def _keyed(fields: Mapping[Any, Any], where: str) -> dict[str, Any]:
    named: dict[str, Any] = {}
    for key, value in fields.items():
        name = fold(str(key)).replace(" ", "_")
        name = _FIELD_SYNONYMS.get(name, name)
        if name in named:
            raise UnreadableError(f"{quote(name)} stands twice in {where}. Keep one.")
        named[name] = value
    return named


def _read(value: Any, kind: inspect.Type, where: str) -> Any:
    """Walk the value beside its type, so that a refusal can name the field and what it takes."""
    match kind:
        case inspect.Metadata():
            return _read(value, kind.type, where)
        case inspect.UnionType():
            if value is None and kind.includes_none:
                return None
            return _one_of(value, kind, where)
        case inspect.StructType():
            return _struct(value, kind, where)
        case inspect.VarTupleType() | inspect.TupleType():
            return _list(value, kind, where)
        case inspect.DictType() if isinstance(value, Mapping):
            _require_length(value, kind.min_length, kind.max_length, where, "entries")
            return {
                _read(key, kind.key_type, f"a name in {where}"): _read(
                    item, kind.value_type, f"{quote(key)} in {where}"
                )
                for key, item in value.items()
            }
        case inspect.DictType():
            raise _refusal(value, where, "names with their values")
        case inspect.LiteralType():
            return _word(value, kind.values, where)
        case inspect.IntType():
            least = -MAX_NUMBER if kind.ge is None else kind.ge
            return whole_number(value, where, least, MAX_NUMBER if kind.le is None else kind.le)
        case inspect.FloatType() if isinstance(value, float) and math.isfinite(value):
            return value
        case inspect.BoolType() if isinstance(value, bool | str) and fold(str(value)) in _TRUTH:
            return _TRUTH[fold(str(value))]
        case inspect.BoolType():
            raise _refusal(value, where, "true or false")
        case inspect.DateType():
            return parse_date(str(value))
        case inspect.StrType():
            return _text(value, kind, where)
    raise _refusal(value, where, "a value of another type")


def _one_of(value: Any, kind: inspect.UnionType, where: str) -> Any:
    options = [option for option in kind.types if not isinstance(option, inspect.NoneType)]
    if len(options) > 1:  # no loose reading here: the value's own type picks
        wanted = _TYPES_FOR.get(type(value), inspect.VarTupleType)
        options = [option for option in options if isinstance(option, wanted)] or options
    return _read(value, options[0], where)


def _struct(value: Any, kind: inspect.StructType, where: str) -> Any:
    if isinstance(value, kind.cls):
        return value
    if kind.cls is Rules and isinstance(value, Mapping | str):
        try:
            return make_rules({"base": value} if isinstance(value, str) else _listless(value))
        except SettingError as error:
            raise UnreadableError(str(error)) from None
    if not isinstance(value, Mapping):
        raise _refusal(value, where, "an object")
    named, known = _keyed(value, where), {field.encode_name: field for field in kind.fields}
    for name in named:
        if name not in known:
            raise UnreadableError(
                f"{quote(name)} is not a field of {where}. {suggest(name, known)}"
            )
    values = {}
    for name, field in known.items():
        if named.get(name) is not None:
            values[field.name] = _read(named[name], field.type, f'"{name}"')
        elif name in named and getattr(field.type, "includes_none", False):
            values[field.name] = None
        elif field.required:
            raise UnreadableError(f'"{name}" is missing from {where}. Add it.')
    try:
        return kind.cls(**values)
    except ValueError as error:
        raise UnreadableError(f"{error}.") from None


def _listless(settings: Mapping[str, object]) -> dict[str, object]:
    """Spell each list out, since a setting's text may have 3.0 for 3."""
    return {
        name: show_value(value) if isinstance(value, list) else value
        for name, value in each_once(settings.items()).items()
    }


def _list(value: Any, kind: inspect.VarTupleType | inspect.TupleType, where: str) -> Any:
    if not isinstance(value, list | tuple):
        raise _refusal(value, where, "a list")
    if isinstance(kind, inspect.TupleType):
        types = kind.item_types
        _require_length(value, len(types), len(types), where, "entries")
    else:
        _require_length(value, kind.min_length, kind.max_length, where, "entries")
        types = (kind.item_type,) * len(value)
    inner = f"an entry of {where}"
    return tuple(_read(item, type_, inner) for item, type_ in zip(value, types, strict=True))


def _word(value: Any, words: tuple[Any, ...], where: str) -> Any:
    key = fold(str(value)).removesuffix(".0")
    by_key = {str(word): word for word in words}
    for spelling in (key, _SYNONYMS.get(key), vocabulary.TRACKS.get(key)):
        if spelling in by_key:
            return by_key[spelling]
    raise UnreadableError(f"{quote(value)} is not valid for {where}. {suggest(key, by_key)}")


def _text(value: Any, kind: inspect.StrType, where: str) -> str:
    if type(value) is int:  # an id or a tag that looks like a number
        value = str(value)
    if not isinstance(value, str):
        raise _refusal(value, where, "text")
    _require_length(value, kind.min_length, kind.max_length, where, "characters")
    if kind.pattern and not re.search(kind.pattern, value := plain_time(value).upper()):
        raise _refusal(value, where, "a time such as 19:42 or 2026-03-13T19:42:10")
    try:
        msgspec.json.encode(value)
    except UnicodeEncodeError:
        raise UnreadableError(f"There is half a character in {where}. Type it again.") from None
    return value


def _require_length(value: Any, least: int | None, most: int | None, where: str, unit: str) -> None:
    least, size = least or 0, len(value)
    if size < least or (most is not None and size > most):
        span = f"{most:,}" if least == most else f"{least} to {most:,}"
        raise UnreadableError(f"There must be {span} {unit} in {where}, not {size:,}.")


def _refusal(value: Any, where: str, wanted: str) -> UnreadableError:
    return UnreadableError(f"{quote(value)} is not valid for {where}. Write {wanted}.")
