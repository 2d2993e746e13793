"""Bytes to text. Every file and pipe is decoded here."""

import codecs
import json
from collections.abc import Callable
from typing import Final

BOM: Final = "\ufeff"


def codec_of(start: bytes) -> str:
    """Return the Unicode codec that a text's first bytes show. It leaves a BOM in the text."""
    # Not a statistical detector, which takes a short log for UTF-16 now and then.
    codec = json.detect_encoding(start[:4]).removesuffix("-sig")
    if codec in ("utf-16", "utf-32"):
        return f"{codec}-le" if start[0] == 0xFF else f"{codec}-be"
    return codec


def decoder(start: bytes) -> Callable[[bytes, bool], str]:
    """Return a function that decodes a text piece by piece. Give its lines to `readable`."""
    codec = codec_of(start)
    errors = "surrogateescape" if codec == "utf-8" else "strict"
    return codecs.getincrementaldecoder(codec)(errors).decode


def is_unicode(text: str) -> bool:
    """Whether decoded text came through whole, with no byte left over."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True


def readable(line: str) -> str:
    """Return a decoded line, read as Windows-1252 if it was not UTF-8.

    Each line is judged alone, since release 0.1 added UTF-8 lines to logs in Windows-1252.
    """
    if is_unicode(line):
        return line
    return line.encode("utf-8", "surrogateescape").decode("cp1252", "replace")
