"""Which names some first letters may mean."""

from collections.abc import Iterable, Mapping

from engine.events import TRACKS
from engine.problems import UnreadableError
from engine.words import fold, join, quote, suggest
from kula_log.formats.notation.tokens import END, Words
from kula_log.formats.spelling import letters_of


class AmbiguousError(UnreadableError):
    """Shorthand that could mean more than one thing."""


def beginning_with(word: str, names: Iterable[str]) -> list[str]:
    """Return the names that begin so. Accents, spaces and apostrophes need not be typed."""
    start = letters_of(word)
    if not start:
        return [name for name in names if fold(name).startswith(fold(word))]
    return [name for name in names if letters_of(name).startswith(start)]


def find(word: str, names: Iterable[str]) -> str | None:
    """Return the name that is this word, or else the only one that begins with it."""
    found = beginning_with(word, names)
    found = [name for name in found if fold(name) == fold(word)] or found
    if len(found) > 1:
        raise AmbiguousError(f"{quote(word)} could be {join(found, 'or')}. Type more of it.")
    return found[0] if found else None


def take(words: Words, names: Iterable[str], what: str) -> str:
    """Take the next word as one of these names."""
    if words.peek() == END:
        raise words.unexpected(what)
    choices = list(names)
    word = words.phrase(words.index + name_length(words, choices), what, as_typed=False)
    if name := find(word, choices):
        return name
    raise UnreadableError(f"{quote(word)} is not {what}. {suggest(word, choices)}".strip())


def name_length(words: Words, names: Iterable[str]) -> int:
    """Return how many words the next name has: one, unless a longer name is written out."""
    rest = f"{fold(words.text(words.index, words.stop))} ".replace(",", " ").replace(":", " ")
    return max(
        (len(name.split()) for name in names if rest.startswith(f"{fold(name)} ")), default=1
    )


class ShortWords(Words):
    """Words in which the first letters of a unit or a piece are enough."""

    __slots__ = ()

    def expect(self, meanings: Mapping[str, str], what: str) -> str:
        if self.peek() in meanings:
            return super().expect(meanings, what)
        # Points come before pieces, so that "p" is prestige even where proas could be counted.
        terms = dict.fromkeys(meanings.values())
        tracks = beginning_with(self.peek(), [term for term in terms if term in TRACKS])
        return take(self, tracks or terms, what)
