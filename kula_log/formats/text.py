"""A file as people save it, to blocks of whole UTF-8 lines."""

import codecs
from collections.abc import Iterator
from io import BufferedIOBase
from itertools import chain
from typing import Final

from kula_log.formats.errors import UnreadableError

MAX_LINE: Final = 1 << 20
MAX_GAME: Final = 64 << 20  # the unpacked text of one game; a file may hold any number
MAX_LINES: Final = 1_000_000  # of one game, blank ones too
TOO_MANY_LINES: Final = f"This game is past the limit of {MAX_LINES:,} lines. Remove blank ones."

_READ: Final = MAX_LINE // 2
_BOM: Final = codecs.BOM_UTF8


def blocks(stream: BufferedIOBase) -> Iterator[bytes]:
    """Yield the text as UTF-8, in blocks whose every line ends in a line feed."""
    rest = b""
    for raw in _without_utf16(stream):
        text = rest + raw
        # A final CR waits, since its LF may begin the next read.
        cut = max(text.rfind(b"\n"), text.rfind(b"\r", 0, -1)) + 1
        text, rest = text[:cut], text[cut:]
        if text:
            text = _tidy(text)
            if text.find(b"\n") > MAX_LINE:  # only the first line can span two reads
                raise _too_long()
            yield text
        if len(rest) > MAX_LINE + 1:
            raise _too_long()
    if rest:
        yield _tidy(rest.removesuffix(b"\r") + b"\n")


def whole_text(stream: BufferedIOBase, limit: int = MAX_LINE) -> str:
    """Return all of a small file that has to be read at once."""
    text = bytearray()
    for block in blocks(stream):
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


def _without_utf16(stream: BufferedIOBase) -> Iterator[bytes]:
    reads = _reads(stream)
    head = next(reads)
    encoding = _wide_encoding(head[:4])
    if encoding is None:
        yield from chain([head], reads)
        return
    decoder = codecs.getincrementaldecoder(encoding)()
    try:
        for raw in chain([head], reads):
            yield decoder.decode(raw).encode()
        decoder.decode(b"", final=True)
    except UnicodeError:
        raise UnreadableError("The UTF-16 text is damaged here. Save it as UTF-8.") from None


def _wide_encoding(head: bytes) -> str | None:
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    # Without a mark, the zero halves of the first letters give UTF-16 away.
    zeros = tuple(byte == 0 for byte in head)
    if zeros == (False, True, False, True):
        return "utf-16-le"
    return "utf-16-be" if zeros == (True, False, True, False) else None


def _tidy(text: bytes) -> bytes:
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if text.isascii():
        return text
    # Files joined end to end have a mark at each seam, and may differ in encoding.
    text = text.removeprefix(_BOM).replace(b"\n" + _BOM, b"\n")
    try:
        text.decode()
    except UnicodeDecodeError:
        return b"\n".join(map(_utf8_line, text.split(b"\n")))
    return text


def _utf8_line(line: bytes) -> bytes:
    try:
        line.decode()
    except UnicodeDecodeError:
        return line.decode("cp1252", "replace").encode()
    return line
