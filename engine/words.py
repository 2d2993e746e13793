"""Matching names as people type them, and the small phrases that messages share."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby

from engine.limits import MAX_NAME

_APOSTROPHES = dict.fromkeys(map(ord, "‘’ʻʼ`´"), "'")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff"))


@lru_cache(maxsize=8192)
def fold(name: str) -> str:
    """Return the key under which two spellings of one name are equal."""
    if name.isascii() and "`" not in name:
        return " ".join(name.lower().split())
    plain = unicodedata.normalize("NFKD", name.translate(_APOSTROPHES | _INVISIBLE))
    return " ".join(unicodedata.normalize("NFC", plain.casefold()).split())


def nearest(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    """Return the choice that `word` is most likely a slip for, if any is close."""
    from difflib import get_close_matches  # only a mistake should pay for the import

    by_key = {fold(choice): choice for choice in choices}
    close = get_close_matches(fold(word[:MAX_NAME]), by_key, n=1, cutoff=cutoff)
    return by_key[close[0]] if close else None


def suggest(word: str, choices: Iterable[str]) -> str:
    """Return a sentence that offers the nearest choice, or else lists them."""
    known = list(choices)
    if close := nearest(word, known):
        return f'Did you mean "{close}"?'
    more = f" and {len(known) - 14:,} more" if len(known) > 14 else ""
    return f"Write one of: {', '.join(known[:14])}{more}." if known else ""


def quote(text: object) -> str:
    """Quote a user's words for a message, cut short if they would swamp it."""
    shown = str(text)
    return f'"{shown}"' if len(shown) <= 60 else f'"{shown[:57]}..."'


def count(number: int, one: str, many: str | None = None) -> str:
    """Return "1 route" or "2 routes"."""
    return f"{number:,} {one if abs(number) == 1 else many or one + 's'}"


def spans(numbers: Iterable[int], last: str = "and") -> str:
    """Return "5, 6 and 9 to 12"."""
    said: list[str] = []
    for _, run in groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0]):
        each = [str(number) for _, number in run]
        said += [f"{each[0]} to {each[-1]}"] if len(each) > 2 else each
    return join(said, last)


def join(words: Iterable[str], last: str = "and") -> str:
    """Return "Ana, Ben and Cy"."""
    *first, final = list(words) or [""]
    return f"{', '.join(first)} {last} {final}" if first else final
