"""JSON Lines, the canonical format: a header, then an event on each line."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import msgspec

from engine.events import EVENT_TYPES, Event
from engine.game import Game, event_lines, header_fields, rule_fields
from engine.header import Header
from engine.limits import MAX_EVENTS
from engine.problems import UnreadableError
from kula_log.formats.chunks import Chunk, chunks
from kula_log.formats.game_builder import GameBuilder
from kula_log.formats.spelling import declares

_decode_header = msgspec.json.Decoder(Header).decode
_decode_event = msgspec.json.Decoder(Event).decode
_encoder = msgspec.json.Encoder()

# A quote inside a string is escaped, so these match only keys. Either marks a header, so that a
# damaged one still starts its own game. An event with "players" for "player" has no list there.
_HEADER = re.compile(rb'"type"_:_"game"|"players"_:_\['.replace(b"_", rb"[\s\xc2\xa0]*+"))
_NOT_PLAINLY_AN_EVENT = re.compile(
    rb'\n(?!\{"type": ?"(?:%b)")(.++)' % "|".join(EVENT_TYPES).encode()
)
_PRETTY = re.compile(rb"[\s\xc2\xa0]*+(\[|\{[ \t\xc2\xa0]*+\n)")
_FORMAT = re.compile(rb'"format" *: *[123]')  # the decoder would fill a missing one in
_MOST_KNOWN, _LONGEST_KNOWN = 20_000, 2_000  # lines to remember, and bytes of each
NO_HEADER = 'The header is missing. Begin with {"type":"game","format":1,"players":["Ana","Ben"]}.'


def split(head: bytes, blocks: Iterator[bytes], path: str | None) -> Iterator[Chunk | Game]:
    """Yield the games in these blocks, of which `head` is a look at the first."""
    if _PRETTY.match(head):
        from kula_log.formats.loose_json import read_games

        return read_games(blocks, path)
    return chunks(blocks, _boundaries, _read, path)


def dump(game: Game) -> bytes:
    return dump_header(game.header, game.format) + game.event_lines()


def dump_header(header: Header, version: int = 1) -> bytes:
    return (
        _encoder.encode(spelt_out(header) | {"format": max(version, header.oldest_format)}) + b"\n"
    )


def line_of(entry: Header | Event) -> str:
    """Return a header or an event as a line without its end."""
    line = dump_header(entry) if isinstance(entry, Header) else event_lines([entry])
    return line.decode()[:-1]


def spelt_out(header: Header) -> dict[str, Any]:
    """Return the header with its format and every setting written out, defaults too."""
    always = {"type": "game", "format": header.format}
    return always | header_fields(header) | {"rules": rule_fields(header.rules)}


def json_schema() -> dict[str, Any]:
    """Return the JSON Schema of one line of a canonical log."""
    schema = msgspec.json.schema(Header | Event)
    schema["$defs"]["Header"]["required"].append("format")
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, "title": "A line of a kula-log game", **schema}


def _boundaries(text: bytes, seen: int) -> Iterator[int]:
    first = text.find(b"{")  # words above the first object are no game of their own
    for found in _NOT_PLAINLY_AN_EVENT.finditer(text, max(seen - 1, 0)):
        line = found[1].lower()
        may_be = found.start() > first >= 0 and (b'"game"' in line or b'"players"' in line)
        if may_be and _HEADER.search(line):
            yield found.start(1)


def _read(lines: list[bytes], first: int, builder: GameBuilder) -> None:
    if not _read_canonical(lines, first, builder):
        _read_loosely(lines, first, builder)


def _read_canonical(lines: list[bytes], first: int, builder: GameBuilder) -> bool:
    """Read a game as programs write it, at the decoder's full speed, or say that it is not."""
    if not 0 < len(lines) <= MAX_EVENTS or not _FORMAT.search(lines[0]):
        return False
    try:
        header = _decode_header(lines[0])
        known = _known_lines(header.players, header.islands, header.colours)
        new = {line: _decode_event(line) for line in lines[1:] if line not in known}
    except (msgspec.DecodeError, RecursionError):
        return False
    builder.header = header
    events = [new.get(line) or known[line] for line in lines[1:]]
    is_spelt = declares(header, new.values())
    builder.add_all(range(first + 1, first + len(lines)), events, is_spelt=is_spelt)
    if is_spelt and len(known) < _MOST_KNOWN and max(map(len, new), default=0) < _LONGEST_KNOWN:
        known.update(new)
    return True


@lru_cache(maxsize=4)
def _known_lines(*names: tuple[str, ...]) -> dict[bytes, Event]:
    """Return the lines read so far that use only these names. Most of a season's lines recur."""
    return {}


def _read_loosely(lines: list[bytes], first: int, builder: GameBuilder) -> None:
    started = False
    for number, line in enumerate(lines, first):
        if not (text := line.decode().strip()):
            continue
        if not started:
            builder.line = number
        try:
            entry = _entry(text, may_be_header=not started)
            if isinstance(entry, Header):
                if started:
                    raise UnreadableError('Write this header plainly, with "type":"game".')
                builder.header = entry
            elif not started:
                raise UnreadableError(NO_HEADER)
            else:
                builder.add(number, entry)
        except UnreadableError as error:
            # Text that is not JSON from its first line gets one message, not one for each line.
            (builder.refuse if started or text[0] == "{" else builder.give_up)(number, str(error))
        started = True
        if builder.given_up:
            return


def _entry(text: str, may_be_header: bool) -> Header | Event:
    from kula_log.formats.fields import from_fields
    from kula_log.formats.loose_json import parse_json

    if not may_be_header:
        try:
            event: Event = _decode_event(text)
        except (msgspec.DecodeError, RecursionError):
            pass
        else:
            return event
    return from_fields(parse_json(text))
