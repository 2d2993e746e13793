"""Which names can stand in a line as they are."""

import re
from functools import lru_cache

from engine.header import COLOURS
from engine.limits import MAX_NAME
from engine.words import fold
from kula_log.formats import vocabulary as words
from kula_log.formats.notation.tokens import ARROWS, quoted

_PLAIN_WORD = re.compile(r"['‘’ʻ]?[^\W\d_][\w'‘’ʻ.\-]*(?<!-)")
_RESERVED = {
    *(words.VERBS | words.KEYWORDS | words.HEADER_WORDS | words.TRACKS | words.PIECES),
    *(words.KINDS | words.SIZES | words.SOURCES),
    *(*ARROWS, *COLOURS, "a", "an", "and", "at", "on", "from", "for", "kula", "turn", "yields"),
    *(words.GAINS | words.LOSSES | words.BUYS | words.VERSUS),
    *("stood", "colour", "color", "the", "route", "again", "via"),
    *("with", "his", "her", "their", "my"),
}


@lru_cache(maxsize=4096)
def is_plain(name: str) -> bool:
    """Whether a name is made of ordinary words, none of which means anything in the notation."""
    if len(name) > MAX_NAME or name.endswith("."):
        return False
    return all(
        _PLAIN_WORD.fullmatch(word) and fold(word) not in _RESERVED for word in name.split(" ")
    )


def bare_or_quoted(name: str) -> str:
    return name if is_plain(name) else quoted(name)
