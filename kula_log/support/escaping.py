"""Keeping users' text as text."""

import re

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
