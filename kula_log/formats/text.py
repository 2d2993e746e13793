"""A file as people save it, to blocks of whole UTF-8 lines."""

import codecs
from collections.abc import Iterator
from io import BufferedIOBase
from itertools import chain
from typing import Final

from engine.problems import KulaError

MAX_LINE: Final = 1 << 20
MAX_GAME: Final = 64 << 20  # the unpacked text of one game; a file may hold any number

_BOM: Final = codecs.BOM_UTF8


class UnreadableError(KulaError):
    """Text that cannot be read with certainty. The reader that catches it knows the line."""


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
        if len(rest) > MAX_LINE:
            raise _too_long()
    if rest:
        yield _tidy(rest.removesuffix(b"\r") + b"\n")


def whole_text(stream: BufferedIOBase) -> str:
    """Return all of a file that has to be read at once."""
    return join_blocks(blocks(stream)).decode()


def join_blocks(parts: Iterator[bytes]) -> bytes:
    text = bytearray()
    for part in parts:
        text += part
        if len(text) > MAX_GAME:
            raise too_large("This file")
    return bytes(text)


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

    try:
        # read1, so that what precedes the damage in a gzip file still arrives.
        yield stream.read(4)
        while raw := stream.read1(MAX_LINE // 2):
            yield raw
    except (OSError, EOFError, zlib_error) as error:
        raise UnreadableError(
            f"The file is damaged or cut off here ({error}). Copy it again from its source."
        ) from None


def _without_utf16(stream: BufferedIOBase) -> Iterator[bytes]:
    reads = _reads(stream)
    head = next(reads)
    encoding = _wide_encoding(head)
    if encoding is None:
        yield from chain([head], reads)
        return
    try:
        for text in codecs.iterdecode(chain([head], reads), encoding):
            yield text.encode()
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
