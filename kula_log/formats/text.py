"""A file as people save it, to blocks of whole UTF-8 lines."""

import re
from collections.abc import Iterator
from io import BufferedIOBase
from itertools import chain
from typing import Final

from engine.problems import UnreadableError
from kula_log.support.text import BOM, decoder, is_unicode, readable

MAX_LINE: Final = 1 << 20
MAX_GAME: Final = 64 << 20  # the unpacked text of one game; a file may hold any number
MAX_LINES: Final = 1_000_000  # of one game, blank ones too
TOO_MANY_LINES: Final = f"This game is past the limit of {MAX_LINES:,} lines. Remove blank ones."

_READ: Final = MAX_LINE // 2
_JSON_ARRAY: Final = re.compile(rf"{BOM}?\s*\[\s*[\[{{]")


class Blocks(Iterator[bytes]):
    """A stream's text as UTF-8, in blocks whose every line ends in a line feed.

    From a `live` stream, each line is passed on as soon as it has come. A JSON array may be all on
    one line, so its blocks may also end after a comma.
    """

    def __init__(self, stream: BufferedIOBase, *, live: bool = False) -> None:
        self.is_unicode = True  # so far
        reads = iter(lambda: stream.read1(_READ), b"") if live else _reads(stream)
        self._blocks = map(self._tidy, _whole_lines(_decoded(reads)))

    def __next__(self) -> bytes:
        return next(self._blocks)

    def _tidy(self, text: str) -> bytes:
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        # Files joined end to end have a mark at each seam.
        text = text.removeprefix(BOM).replace(f"\n{BOM}", "\n")
        if not is_unicode(text):
            self.is_unicode = False
            text = "\n".join(map(readable, text.split("\n")))
        if text.find("\n") > MAX_LINE:  # only the first line can span two reads
            raise _too_long()
        return text.encode()


def whole_text(stream: BufferedIOBase, limit: int = MAX_LINE) -> str:
    """Return all of a small file that has to be read at once."""
    text = bytearray()
    for block in Blocks(stream):
        text += block
        if len(text) > limit:
            raise UnreadableError(f"This file is past the limit of {limit >> 10:,} kB")
    return text.decode()


def too_large(what: str) -> UnreadableError:
    return UnreadableError(
        f"{what} is past the limit of {MAX_GAME >> 20} MB unpacked. Split it, or use JSON Lines."
    )


def _too_long() -> UnreadableError:
    return UnreadableError(
        f"This line is past the limit of {MAX_LINE >> 20} MB. Write one event on each line."
    )


def _reads(stream: BufferedIOBase) -> Iterator[bytes]:
    from zlib import error as zlib_error

    # Gathered, since gzip gives little at a time and a game's text is copied for each block.
    gathered: list[bytes] = []
    room = _READ
    try:
        # read1, so that what precedes the damage in a gzip file still arrives.
        while raw := stream.read1(room):
            gathered.append(raw)
            if not (room := room - len(raw)):
                yield b"".join(gathered)
                gathered, room = [], _READ
        yield b"".join(gathered)
    except (OSError, EOFError, zlib_error) as error:
        yield b"".join(gathered)
        raise UnreadableError(
            f"The file is damaged or cut off here ({error}). Copy it again from its source."
        ) from None


def _decoded(reads: Iterator[bytes]) -> Iterator[str]:
    head = next(reads, b"")
    decode = decoder(head)
    try:
        yield from (decode(raw, False) for raw in chain([head], reads))
        yield decode(b"", True)
    except UnicodeError:
        raise UnreadableError(
            "This is not a text file, or its UTF-16 is damaged here. Save it as UTF-8."
        ) from None


def _whole_lines(pieces: Iterator[str]) -> Iterator[str]:
    rest, first = "", next(pieces, "")
    is_array = _JSON_ARRAY.match(first)
    for piece in chain([first], pieces):
        text = rest + piece
        # A final CR waits, since its LF may begin the next read.
        cut = max(text.rfind("\n"), text.rfind("\r", 0, -1)) + 1
        if is_array and len(text) - cut > _READ:
            cut = max(cut, text.rfind(",") + 1)
        text, rest = text[:cut], text[cut:]
        if text:
            yield text
        if len(rest) > MAX_LINE + 1:
            raise _too_long()
    if rest:
        yield rest.removesuffix("\r") + "\n"
