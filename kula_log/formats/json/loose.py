"""One JSON value as people edit it, with a message for each way in which it can be wrong."""

import json
import re
from typing import Any, Final

from engine.words import quote
from kula_log.formats.errors import UnreadableError

MAX_DEPTH: Final = 20

# The closing quote is optional, or each quote of an open string would scan the line again.
_ODD_SPACE = re.compile(r'("(?:[^"\\\n]|\\.)*+"?)|[^\S \t\n]')
_TOO_DEEP = f"This is nested past the limit of {MAX_DEPTH} levels. Write one plain object."


class NotJsonError(UnreadableError):
    """`offset` is the place of the fault in the text, if it is known."""

    def __init__(self, message: str, offset: int | None = None) -> None:
        super().__init__(message)
        self.offset = offset


def parse_json(text: str) -> Any:
    """Parse one line of JSON, or raise `UnreadableError`."""
    value, end = value_at(text := plain_spaces(text), 0)
    if text[end:].strip(" \t,"):
        raise UnreadableError(f"There is more after column {end}. Write one object on each line.")
    return value


def value_at(text: str, offset: int, cut_columns: int = 0) -> tuple[Any, int]:
    """Return the value that begins at this offset, and where it ends.

    `cut_columns` is how much of its first line the text lacks.
    """
    try:
        value, end = _decoder.raw_decode(text, offset)
    except json.JSONDecodeError as error:
        cause = f"{error.msg[0].lower()}{error.msg[1:].removesuffix(' at')}"
        column = error.colno + (cut_columns if error.lineno == 1 else 0)
        raise NotJsonError(
            f"This is not JSON: {cause} at column {column}. Write an object in straight"
            ' double quotes, as in {"type":"rot"}.',
            len(text) if error.msg.startswith("Unterminated") else error.pos,
        ) from None
    except RecursionError:
        raise NotJsonError(_TOO_DEEP) from None
    except ValueError:
        raise NotJsonError("A number here is far too long. Shorten it.") from None
    if _deeper_than(value, MAX_DEPTH):
        raise NotJsonError(_TOO_DEEP)
    return value, end


def plain_spaces(text: str) -> str:
    """Turn no-break and other odd spaces between JSON's tokens into plain ones."""
    return text if text.isascii() else _ODD_SPACE.sub(lambda match: match[1] or " ", text)


def _deeper_than(value: Any, depth: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return depth == 0 or any(_deeper_than(item, depth - 1) for item in inner)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise NotJsonError(f"{quote(key)} stands twice in one object. Keep one.")
        fields[key] = value
    return fields


_decoder = json.JSONDecoder(object_pairs_hook=_without_repeats, strict=False)
