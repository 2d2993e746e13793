"""Cutting a line into words, and reading them from left to right."""

import json
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from engine.header import COLOURS
from engine.limits import MAX_NAME, MAX_NUMBER, MAX_TEXT
from engine.problems import UnreadableError
from engine.words import fold, quote, suggest
from kula_log.formats import vocabulary as words
from kula_log.formats.vocabulary import MINUS_SIGNS

# Each token keeps the space before it, so that a run of them gives back the text as typed.
_TOKEN = re.compile(
    r"""[ ]?(?:
        "(?:[^"\\]|\\.)*+"(?=[\s,:>→\#-]|\.?$)    # a name in quotes
        | -{1,2}> | => | [>→,:\#]                 # an arrow or a mark
        | (?:[^\s,:>→\#=-]|-(?!-?>)|=(?!>))++     # a word
    )""",
    re.VERBOSE,
)
_NUMBER = re.compile(rf"([{MINUS_SIGNS}+]?)([0-9]{{1,20}}|\?{{1,3}})(?:\.0)?([a-z]*)")
_FULL_STOPS = ".!"
_SIGNS = frozenset("+" + MINUS_SIGNS)

ARROWS = frozenset({">", "->", "-->", "=>", "→", "to", *MINUS_SIGNS})
END = ""
ESCAPED = 'json:"'  # begins free text that cannot stand as it is


class Words:
    """A line's tokens and a place among them.

    `keys` are the tokens folded for matching, and without a full stop that ends the line.
    `free` is what has been taken as a name or a label without quotes, each with what it is.
    """

    __slots__ = ("free", "had_brackets", "has_comment", "index", "keys", "stop", "tokens")

    def __init__(self, text: str) -> None:
        self.tokens: list[str] = _TOKEN.findall(text)
        self.keys: list[str] = list(map(fold, self.tokens))
        if END in self.keys:  # a word of invisible marks must not pass for the line's end
            self.keys = [key or "\u200b" for key in self.keys]
        self.stop = self.keys.index("#") if "#" in self.keys else len(self.keys)
        self.has_comment = self.stop < len(self.keys)
        self.index = 0
        self.free: list[tuple[str, str]] = []
        self.had_brackets = False  # around amounts, which were taken out of them
        if self.stop and (last := self.keys[self.stop - 1])[-1] in _FULL_STOPS:
            if last.rstrip(_FULL_STOPS):
                self.keys[self.stop - 1] = last.rstrip(_FULL_STOPS)
            elif self.stop > 1 and self.keys[self.stop - 2].startswith('"'):
                self.stop -= 1

    def copy(self) -> "Words":
        twin = object.__new__(Words)
        twin.tokens, twin.keys, twin.free = self.tokens[:], self.keys[:], self.free[:]
        twin.index, twin.stop = self.index, self.stop
        twin.has_comment, twin.had_brackets = self.has_comment, self.had_brackets
        return twin

    def peek(self, ahead: int = 0) -> str:
        at = self.index + ahead
        return self.keys[at] if at < self.stop else END

    def take(self) -> str:
        key = self.peek()
        self.index += 1
        return key

    def skip(self, *keys: str) -> bool:
        """Step over the next word if it is one of these."""
        if self.index < self.stop and self.keys[self.index] in keys:
            self.index += 1
            return True
        return False

    def skip_phrase(self, phrase: str) -> bool:
        """Step over these words if they all come next."""
        keys = phrase.split()
        if any(self.peek(ahead) != key for ahead, key in enumerate(keys)):
            return False
        self.index += len(keys)
        return True

    def expect(self, meanings: Mapping[str, str], what: str) -> str:
        """Return the meaning of the next word, which must have one."""
        if self.peek() not in meanings:
            raise self.unexpected(what, dict.fromkeys(meanings.values()))
        return meanings[self.take()]

    def finish(self, example: str) -> None:
        """Refuse anything that is left, but a comment."""
        if self.index < self.stop:
            rest = self.text(self.index, self.stop)
            raise UnreadableError(f'{quote(rest)} was not understood. Write as in "{example}".')

    def unexpected(self, what: str, choices: Iterable[str] = ()) -> UnreadableError:
        if self.index >= self.stop:
            listed = ", ".join(choices)
            return UnreadableError(f"The line ends early. Add {what}{listed and f' ({listed})'}.")
        word = self.tokens[self.index].strip()
        return UnreadableError(f"{quote(word)} is not {what}. {suggest(word, choices)}".strip())

    def text(self, start: int, stop: int) -> str:
        return "".join(self.tokens[start:stop]).strip()

    def phrase(self, stop: int, what: str, limit: int = MAX_NAME, *, as_typed: bool = True) -> str:
        """Take the words before `stop` as a name or label. One quoted word is unquoted.

        Unless `as_typed`, a full stop that ends the line is left out.
        """
        text = self.text(self.index, stop)
        if stop == self.stop and not as_typed:
            text = text.rstrip(_FULL_STOPS).rstrip() or text
        if stop == self.index + 1 and len(text) > 1 and text[0] == text[-1] == '"':
            text = unquote(text)
        else:
            self.free.append((what, text))
        if not text:
            raise self.unexpected(what)
        if len(text) > limit:
            raise UnreadableError(f"{quote(text)} is past the limit of {limit:,} characters.")
        self.index = stop
        return text

    def find(self, keys: frozenset[str], stop: int | None = None) -> int:
        """Return where the next of these words is, or else `stop`, which is the line's end."""
        at, stop = self.index, self.stop if stop is None else stop
        while at < stop and self.keys[at] not in keys:
            at += 1
        return at

    def free_text(self) -> str:
        """Take the rest of the line as it was typed, with any `#` in it."""
        text = self.text(self.index, len(self.tokens))
        self.index = self.stop = len(self.tokens)
        self.has_comment = False
        text = unescaped(text)
        if len(text) > MAX_TEXT:
            raise UnreadableError(f"This text is past the limit of {MAX_TEXT:,} characters.")
        return text

    def comment(self) -> str:
        return self.text(self.stop, len(self.tokens)) if self.has_comment else ""

    def at_quote(self, ahead: int = 0) -> bool:
        return self.peek(ahead).startswith('"')

    def at_number(self, ahead: int = 0) -> bool:
        """Whether a number stands here, or the question mark for one that is unknown."""
        key = self.peek(ahead)
        return _NUMBER.fullmatch(key) is not None or (
            key in _SIGNS and _NUMBER.fullmatch(key + self.peek(ahead + 1)) is not None
        )

    def at_signed(self, ahead: int = 0) -> bool:
        return self.peek(ahead)[:1] in _SIGNS and self.at_number(ahead)

    def has_amount_ahead(self) -> bool:
        ahead = self.keys[self.index : self.stop]
        return any(key[0] in _SIGNS or key[0] == "?" or key[0].isdigit() for key in ahead)

    def unit_of(self, ahead: int = 0) -> str:
        """Return the word that is run on to a number, as in `+2vp`."""
        found = _NUMBER.fullmatch(self.peek(ahead))
        return found[3] if found else ""

    def number(self, what: str, *, least: int = -MAX_NUMBER) -> int:
        """Take a whole number. A word run on to it is left to be read next."""
        start = self.index
        sign, digits = self._sign_and_digits(what)
        if not digits.isdecimal():
            self.index = start
            raise UnreadableError(f"Only a change may be unknown. Write {what}, or leave it out.")
        return _within(int(digits) if sign in ("", "+") else -int(digits), least)

    def change(self, usual_sign: int) -> int | None:
        """Take an amount that needs its sign unless there is a usual one. None is unknown."""
        sign, digits = self._sign_and_digits('an amount, such as "+2 vp"')
        if not digits.isdecimal():
            return None
        if not sign and not usual_sign and int(digits):
            raise UnreadableError(f"Is {digits} a gain or a loss? Write +{digits} or -{digits}.")
        is_loss = sign != "+" if sign else usual_sign < 0
        return _within(-int(digits) if is_loss else int(digits), -MAX_NUMBER)

    def _sign_and_digits(self, what: str) -> tuple[str, str]:
        if not self.at_number():
            raise self.unexpected(what)
        key = self.take()
        match = _NUMBER.fullmatch(key) or _NUMBER.fullmatch(key + self.take())
        assert match is not None
        sign, digits, unit = match.groups()
        if unit:
            self.index -= 1
            self.keys[self.index] = self.tokens[self.index] = unit
        return sign, digits


def _within(number: int, least: int) -> int:
    if not least <= number <= MAX_NUMBER:
        raise UnreadableError(f"{number} is out of range. Write {least:,} to {MAX_NUMBER:,}.")
    return number


class Known:
    """Names that a line may use. They are found by their words, whatever those words are."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self.names: dict[str, None] = {}
        self._by_keys: dict[tuple[str, ...], str] = {}
        self._lengths: dict[str, list[int]] = {}  # by first word, longest first
        for name in names:
            self.add(name)

    def copy(self) -> "Known":
        twin = Known()
        twin.names, twin._by_keys = self.names.copy(), self._by_keys.copy()
        twin._lengths = self._lengths.copy()
        return twin

    def add(self, name: str) -> None:
        if name in self.names:
            return
        self.names[name] = None
        # What begins with a quote is always read as a name in quotes.
        if (keys := keys_of(name)) and keys[0][0] != '"':
            self._by_keys.setdefault(keys, name)
            first = keys[0].rstrip(_FULL_STOPS)  # as it is if it ends a line
            self._lengths[first] = sorted({len(keys), *self._lengths.get(first, ())}, reverse=True)

    def keep_first(self, count: int) -> None:
        """Forget the names that were added after these."""
        while len(self.names) > count:
            name, _ = self.names.popitem()
            if self._by_keys.get(keys := keys_of(name)) == name:
                del self._by_keys[keys]

    def take(self, words: Words, followed_by: frozenset[str] | None = None) -> str | None:
        """Take the longest known name that stands here, before one of these words if given."""
        start = words.index
        for length in self._lengths.get(words.peek().rstrip(_FULL_STOPS), ()):
            if start + length > words.stop:
                continue
            keys = tuple(words.keys[start : start + length])
            name = self._by_keys.get(keys)
            if start + length == words.stop:  # a full stop there may be the name's own
                name = self._by_keys.get((*keys[:-1], fold(words.tokens[words.stop - 1])), name)
            if name and (followed_by is None or words.peek(length) in followed_by):
                words.index += length
                return name
        return None


@lru_cache(maxsize=4096)
def keys_of(name: str) -> tuple[str, ...]:
    return tuple(Words(" ".join([*name.split(), ","])).keys[:-1])  # so that a full stop is kept


def quoted(text: str) -> str:
    return without_odd_spaces(json.dumps(text, ensure_ascii=False))


def escaped(text: str) -> str:
    return ESCAPED[:-1] + quoted(text)


def unescaped(text: str) -> str:
    """Undo `escaped`, and leave any other text as it is."""
    is_escaped = text.startswith(ESCAPED) and text.endswith('"')
    return unquote(text[len(ESCAPED) - 1 :]) if is_escaped else text


def without_odd_spaces(text: str) -> str:
    """Escape whatever in JSON a reader would tidy into one space, or a person could not see."""
    shown = "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in text)
    return shown.replace("  ", " \\u0020")


def unquote(text: str) -> str:
    try:
        plain: str = json.loads(text)
        plain.encode()
    except ValueError:
        raise UnreadableError(
            f'{quote(text)} has a stray quote or backslash. Write \\" or \\\\ for one.'
        ) from None
    return plain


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
