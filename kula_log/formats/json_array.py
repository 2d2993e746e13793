"""JSON as people edit it: loosely spaced, or a pretty-printed array of a log's objects."""

import json
import re
from collections.abc import Iterator
from typing import Any, Final

from engine.game import Game
from engine.header import Header
from engine.words import fold, quote
from kula_log.formats.draft import Draft
from kula_log.formats.fields import from_fields
from kula_log.formats.jsonl import NO_HEADER
from kula_log.formats.text import UnreadableError, join_blocks

MAX_DEPTH: Final = 20

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_ODD_SPACE = re.compile(rf"({_STRING})|[^\S \t\n]")
_BETWEEN = re.compile(r"[\s,]*")


def parse_json(text: str) -> Any:
    """Parse one line of JSON, or raise `UnreadableError`."""
    value, end = _value_at(text := _plain_spaces(text), 0)
    if text[end:].strip(" \t,"):
        raise UnreadableError(f"There is more after column {end}. Write one object on each line.")
    return value


def read_games(blocks: Iterator[bytes], path: str | None) -> Iterator[Game]:
    """Read a whole file of objects, in an array or not, each placed at its first line."""
    draft, fresh = Draft(path, 1), True
    try:
        for line, fields in _objects(_plain_spaces(join_blocks(blocks).decode())):
            if _is_header(fields):
                if not fresh:
                    yield draft.finish()
                draft = Draft(path, line)
            elif fresh:
                draft.refuse(line, NO_HEADER)
            fresh = False
            if not draft.given_up:
                _take(draft, line, fields)
    except _SyntaxError as error:
        draft.refuse(error.line, str(error))
    except UnreadableError as error:
        draft.refuse(draft.line, str(error))
    yield draft.finish()


class _SyntaxError(UnreadableError):
    line = 1


def _take(draft: Draft, line: int, fields: Any) -> None:
    try:
        entry = from_fields(fields)
    except UnreadableError as error:
        draft.refuse(line, str(error))
        return
    if isinstance(entry, Header):
        draft.header = entry
    else:
        draft.add(line, entry)


def _is_header(fields: Any) -> bool:
    return isinstance(fields, dict) and any(
        fold(key) == "players" or (fold(key), fold(str(value))) == ("type", "game")
        for key, value in fields.items()
    )


def _objects(text: str) -> Iterator[tuple[int, Any]]:
    offset, counted, line, in_array = 0, 0, 1, False
    while True:
        offset = _BETWEEN.match(text, offset).end()  # type: ignore[union-attr]
        line, counted = line + text.count("\n", counted, offset), offset
        try:
            if offset == len(text):
                if in_array:
                    line -= 1
                    raise _syntax_error('The file ends inside its array. Close it with "]".', 1)
                return
            if text[offset] == ("]" if in_array else "["):
                offset, in_array = offset + 1, not in_array
                continue
            value, offset = _value_at(text, offset)
        except _SyntaxError as error:
            error.line = max(error.line, line)
            raise
        yield line, value


def _value_at(text: str, offset: int) -> tuple[Any, int]:
    too_deep = f"This is nested past the limit of {MAX_DEPTH} levels. Write one plain object."
    try:
        value, end = _decoder.raw_decode(text, offset)
    except json.JSONDecodeError as error:
        cause = f"This is not JSON: {error.msg[0].lower()}{error.msg[1:].removesuffix(' at')}"
        advice = 'Write an object in straight double quotes, as in {"type":"rot"}.'
        raise _syntax_error(f"{cause} at column {error.colno}. {advice}", error.lineno) from None
    except RecursionError:
        raise _syntax_error(too_deep, 1) from None
    except ValueError:
        raise _syntax_error("A number here is far too long. Shorten it.", 1) from None
    if _deeper_than(value, MAX_DEPTH):
        raise _syntax_error(too_deep, 1)
    return value, end


def _deeper_than(value: Any, depth: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return depth == 0 or any(_deeper_than(item, depth - 1) for item in inner)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise _syntax_error(f"{quote(key)} stands twice in one object. Keep one.", 1)
        fields[key] = value
    return fields


def _plain_spaces(text: str) -> str:
    """Turn no-break and other odd spaces between JSON's tokens into plain ones."""
    return text if text.isascii() else _ODD_SPACE.sub(lambda match: match[1] or " ", text)


def _syntax_error(message: str, line: int) -> _SyntaxError:
    error = _SyntaxError(message)
    error.line = line
    return error


_decoder = json.JSONDecoder(object_pairs_hook=_without_repeats, strict=False)
