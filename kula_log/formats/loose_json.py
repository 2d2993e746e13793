"""JSON as people edit it: spread over many lines, with a message for each way of being wrong."""

import json
import re
from collections.abc import Iterator
from typing import Any, Final

from engine.game import Game
from engine.header import Header
from engine.problems import UnreadableError
from engine.words import fold, quote
from kula_log.formats.fields import from_fields
from kula_log.formats.game_builder import GameBuilder
from kula_log.formats.json_lines import NO_HEADER
from kula_log.formats.text import MAX_GAME, MAX_LINE, too_large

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


_NEXT = re.compile(r"[^\s,]")


def read_games(blocks: Iterator[bytes], path: str | None) -> Iterator[Game]:
    """Yield each game, with its objects placed at their first lines."""
    values = _Values(blocks)
    builder, fresh = GameBuilder(path, 1), True
    try:
        for fields in values:
            if _is_header(fields):
                if not fresh:
                    yield builder.finish()
                builder = GameBuilder(path, values.line)
                values.begin_game()
            elif fresh:
                builder.give_up(values.line, NO_HEADER)
            fresh = False
            _take(builder, values.line, fields)
            if builder.given_up:
                break
    except UnreadableError as error:
        builder.refuse(values.line, str(error))
    yield builder.finish()


def _take(builder: GameBuilder, line: int, fields: Any) -> None:
    try:
        entry = from_fields(fields)
    except UnreadableError as error:
        builder.refuse(line, str(error))
        return
    if isinstance(entry, Header):
        builder.header = entry
    else:
        builder.add(line, entry)


def _is_header(fields: Any) -> bool:
    named = {fold(key): value for key, value in fields.items()} if type(fields) is dict else {}
    return fold(str(named.get("type"))) == "game" or type(named.get("players")) is list


class _Values:
    """The top-level values of a text, of which only a window is held."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self.line = 1  # of the value last yielded, or of the fault
        self._blocks = blocks
        self._text, self._offset = "", 0
        self._cut_columns = 0  # of the window's first line, which have left the window
        self._game_size = 0

    def begin_game(self) -> None:
        self._game_size = 0

    def __iter__(self) -> Iterator[Any]:
        depth = 0  # an array of games, each an array, is as plain as an array of their objects
        while mark := self._skip_to_mark():
            if (mark == "[" and depth < 2) or (mark == "]" and depth):
                depth += 1 if mark == "[" else -1
                self._advance(self._offset + 1)
            else:
                value, end = self._value()
                yield value
                self._advance(end)
        if depth:
            self.line -= 1
            raise UnreadableError('The file ends inside its array. Close it with "]".')

    def _skip_to_mark(self) -> str:
        while not (found := _NEXT.search(self._text, self._offset)):
            self._advance(len(self._text))
            if not self._read_more():
                return ""
        self._advance(found.start())
        return found[0]

    def _value(self) -> tuple[Any, int]:
        while True:
            try:
                return value_at(self._text, self._offset, self._cut_columns)
            except NotJsonError as error:
                # The window ends after a line or a comma, so a value that it cuts fails there.
                cut = error.offset == len(self._text)
                if cut and len(self._text) - self._offset > 4 * MAX_LINE:
                    limit = f"This object is past the limit of {4 * MAX_LINE >> 20} MB."
                    raise UnreadableError(f"{limit} Is a closing brace missing?") from None
                if not (cut and self._read_more()):
                    self._advance(min(error.offset or self._offset, len(self._text) - 1))
                    raise

    def _read_more(self) -> bool:
        if block := next(self._blocks, None):
            line_start = self._text.rfind("\n", 0, self._offset) + 1
            self._cut_columns = self._offset - line_start + (0 if line_start else self._cut_columns)
            self._text, self._offset = plain_spaces(self._text[self._offset :] + block.decode()), 0
        return block is not None

    def _advance(self, offset: int) -> None:
        self.line += self._text.count("\n", self._offset, offset)
        self._game_size += offset - self._offset
        self._offset = offset
        if self._game_size > MAX_GAME:
            raise too_large("This game")
