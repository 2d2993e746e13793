"""Turning bytes into text, and keeping users' text as text."""

import codecs
import json
import re
from collections.abc import Callable, Sequence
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

    Each line is judged alone, since the first release added UTF-8 lines to logs in Windows-1252.
    """
    if is_unicode(line):
        return line
    return line.encode("utf-8", "surrogateescape").decode("cp1252", "replace")


# Control codes, and the marks that reorder a line or break it.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA = ("=", "+", "-", "@", "\t", "\r")


def printable(text: str, *, lines: bool = False) -> str:
    """Spell out control codes, as `\\x1b`, so that no terminal or page acts on them."""
    if lines:
        return "\n".join(map(printable, text.split("\n")))
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def not_a_formula(text: str) -> str:
    """Put the spreadsheet's text mark before a CSV cell that it would otherwise compute."""
    return f"'{text}" if text.lstrip("'").startswith(_FORMULA) else text


def without_text_mark(cell: str) -> str:
    """Undo `not_a_formula`."""
    return cell[1:] if cell.startswith("'") and cell.lstrip("'").startswith(_FORMULA) else cell


def distinct_names(names: Sequence[str], key: Callable[[str], str] = str) -> list[str]:
    """Number the repeats among columns' names, passing over any name that is there already."""
    given, distinct = set(map(key, names)), dict[str, str]()
    for name in names:
        unique, repeat = name, 0
        while key(unique) in distinct or (repeat and key(unique) in given):
            repeat += 1
            unique = f"{name}_{repeat}"
        distinct[key(unique)] = unique
    return list(distinct.values())
