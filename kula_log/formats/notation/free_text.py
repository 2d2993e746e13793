"""The check that a line's free text hides no entry. A label or a new name may be any words."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Final, Literal

from engine.header import COLOURS
from engine.problems import UnreadableError
from engine.words import fold, quote
from kula_log.formats.notation.resolver import ITEM_WORDS, NameResolver
from kula_log.formats.notation.tokens import Words
from kula_log.formats.vocabulary import BUYS, GAINS, LOSSES, MINUS_SIGNS, PIECES, TRACKS, VERBS

LABEL: Final = "a label"


def any_of(words: Iterable[str]) -> str:
    """Return a pattern for one of these, as whole words."""
    longest_first = sorted(words, key=lambda word: (-len(word), word))
    return rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?![\w'’])"


# These are also nouns, as in "for kahuna move", or are too common to show an event by themselves.
_WEAK: Final = {"gift", "gifts", "return", "move", "pass", "build", "upgrade", "discard", "bids"}
_WEAK.update(word for word, action in VERBS.items() if action == "has")
_VERB: Final = any_of({*VERBS, *BUYS, *GAINS, *LOSSES})
_STRONG: Final = any_of({*VERBS, *BUYS} - _WEAK)
UNIT: Final = rf"(?:{'|'.join(TRACKS)})\b"
_SIGNED: Final = rf"(?<![\w)])[+{re.escape(MINUS_SIGNS)}]"
_OBJECT: Final = any_of({*ITEM_WORDS, *PIECES, *COLOURS, "to"} - {"the", "with"})
_JOINT: Final = rf"(?:{any_of(['and', 'then', 'but'])}|[&;,./]| -) ?(?:(?:also|s?he|they) )?"
STRAY_CHANGE: Final = re.compile(rf"(?<!\w)[-+−–] ?[0-9]{{1,20}} ?{UNIT}", re.IGNORECASE)
# In these, @ stands for a player's name.
_ENTRY: Final = re.compile(
    rf"{_JOINT}(?:(?:@ )?{_STRONG} (?:@|{_OBJECT}|.{{1,80}}>)|(?:rot|(?:@ )?passes|@ passed)[.!]?$"
    rf"|(?:@:?|@ {_VERB}|{any_of(GAINS | LOSSES)}) [0-9]+ ?{UNIT}|@ ha[sd] (?:route|kahuna)\b)"
)
_LIKE_AN_ENTRY: Final = re.compile(
    rf"{_SIGNED}[0-9]|[0-9] ?(?:vps?|prestige|points?|pts)\b|^(?=.*@).*[0-9]|@ {_VERB}"
    rf"|^{_STRONG} (?:@|{_OBJECT})"
    rf"| {_STRONG}(?!(?<=ed|lt|ht)$)"  # a last participle only describes: "markets delivered"
)


@lru_cache(maxsize=4096)
def hidden_entry(text: str, players: tuple[str, ...]) -> Literal["sure", "possible"] | None:
    """Say whether text holds an event, an amount, or a player's name with a number."""
    marked = fold(text).replace("@", "at")
    if named := [key for key in map(fold, players) if key in marked]:
        marked = re.sub(any_of(named), "@", marked)
    if _ENTRY.search(marked) or STRAY_CHANGE.search(marked):
        return "sure"
    return "possible" if _LIKE_AN_ENTRY.search(marked) else None


def account_for(words: Words, resolver: NameResolver) -> None:
    """Refuse or doubt whatever looks like an entry in the free text that a line has taken."""
    for what, text in words.free:
        found = hidden_entry(text, tuple(resolver.players.names))
        if found == "possible" and what == LABEL:
            message = (
                f"{quote(text)} is read as a label, and nothing in it is played or scored. Give"
                " each change its own group and each event its own line, or put it in quotes."
            )
            resolver.doubts.append(("doubtful-label", message))
        elif found:
            raise UnreadableError(
                f"{quote(text)} is more than {what}. Put a colon before the first change, a comma"
                f" before the next, and each event on a line of its own. If it is {what}, put it"
                " in quotes."
            )
