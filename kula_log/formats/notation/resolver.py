"""Resolving a line's words to players, islands, colours and the parts of an item.

A `NameResolver` wants names in full, as a log has them. Shorthand has a subclass that takes less.
"""

import re
from collections.abc import Iterable
from typing import ClassVar, Final, Literal

from engine.header import COLOURS
from engine.limits import MAX_LIST
from engine.problems import UnreadableError
from engine.words import fold, quote, suggest
from kula_log.formats.notation.tokens import ARROWS, END, Known, Words
from kula_log.formats.vocabulary import GAINS, KINDS, LOSSES, MINUS_SIGNS, SIZES, SOURCES, TRACKS

Role = Literal["recipient", "explore", "deliver", "gift", "reciprocate", "enhance", "other"]

ARTICLES: Final = ("a", "an", "the")
ITEM_PARTS: Final = {"source": SOURCES, "size": SIZES, "kind": KINDS}
ITEM_FILLERS: Final = (*ARTICLES, "kula", "with", "his", "her", "their", "my")
ITEM_WORDS: Final = frozenset({*KINDS, *SIZES, *SOURCES, *ITEM_FILLERS})
COMMA: Final = frozenset({","})
AFTER_ISLAND: Final = ARROWS | {",", ":", END}
_BEFORE_AN_AMOUNT: Final = GAINS | LOSSES | {"for"}
_ABBREVIATION = re.compile(r"(\w\.)+|(isl?s?|isld|st|pt|mt|jr|sr)\.", re.IGNORECASE)


class NameResolver:
    """The names that a game's lines have used so far."""

    terse: ClassVar[bool] = False  # whether a delivery's gains may go without their sign

    def __init__(
        self, players: Iterable[str], islands: Iterable[str] = (), colours: Iterable[str] = ()
    ) -> None:
        self.players = Known(players)
        self.islands = Known(islands)
        self.colours = Known((*colours, *COLOURS))
        self.mover: str | None = None  # of the last delivery
        self.abbreviations: set[str] = set()  # words whose full stop is their own
        self.doubts: list[tuple[str, str]] = []  # a code and a message, for the reader to place

    def take_doubts(self) -> list[tuple[str, str]]:
        doubts, self.doubts = self.doubts, []
        return doubts

    def player(self, words: Words) -> str | None:
        """Take a player's name, if one stands here."""
        return self.players.take(words)

    def anyone(self, words: Words) -> str:
        """Take a name. One that is not a player's is left for the engine to refuse."""
        if name := self.player(words):
            return name
        length = 0
        while words.peek(length) not in (END, ",", ":") and not words.at_number(length):
            length += 1
        return self.name(words, words.index + length, "a player's name")

    def recipient(self, words: Words) -> str | None:
        """Take the name before an item, if there is one."""
        if name := self.players.take(words, ITEM_WORDS | {END}):
            return name
        if words.peek() in ITEM_WORDS:
            return None
        name = self.players.take(words)
        if name is None or words.find(ITEM_WORDS) == words.stop:
            words.skip("to")
        return name or self.name(words, words.find(ITEM_WORDS), "the recipient")

    def obvious(self, role: Role, kind: str | None = None) -> str:
        """Return the player whom a line leaves out. A log has to name everyone."""
        raise UnreadableError('Say who gets the gift, as in "Ana gives Ben small fish".')

    def item_word(self, words: Words) -> list[tuple[str, str]]:
        """Take a word of an item, and return what it says of the source, size or kind."""
        for part, meanings in ITEM_PARTS.items():
            if words.peek() in meanings:
                return [(part, meanings[words.take()])]
        choices = ("fish", "shell", "small", "large", "bought", "fresh", "stale")
        raise words.unexpected("a word for a kula item", choices)

    def colour(self, words: Words) -> str:
        """Take a colour that is usual, listed, or in quotes."""
        if words.at_quote():
            return words.phrase(words.index + 1, "a colour")
        if name := self.colours.take(words):
            return name
        if words.peek() == END:
            raise words.unexpected("a colour")
        word = words.tokens[words.index].strip()
        raise UnreadableError(
            f"{quote(word)} is not a colour. {suggest(word, self.colours.names)}"
            f' If it is one, add "colours {fold(word)}" to the header.'
        )

    def cargo(self, words: Words) -> str | None:
        """Take the colour before a delivery's path, if there is one."""
        if words.peek() in ARROWS or self.at_island(words):
            return None
        start = words.index
        words.skip(*ARTICLES)
        colour = self.colours.take(words)
        is_market = words.peek() == "market" and (colour or words.peek(1) in ("from", "to"))
        if is_market and not self.at_island(words):
            words.index += 1
        elif colour is None:
            words.index = start
        return colour

    def at_island(self, words: Words) -> bool:
        start = words.index
        found = self.islands.take(words, AFTER_ISLAND)
        words.index = start
        return found is not None

    def island(self, words: Words, before: frozenset[str] = frozenset(), new: bool = True) -> str:
        """Take an island, which also ends `before` these words. `new` matters only to shorthand."""
        stops = AFTER_ISLAND | before if before else AFTER_ISLAND
        if name := self.islands.take(words, stops):
            return name
        stop, length = words.find(stops), 0
        while words.index + length < stop and not _ends_island(words, length):
            length += 1
        name = self.name(words, words.index + length, "an island's name")
        words.skip("again")
        is_amount = words.at_number() and (words.unit_of() or words.peek(1)) in TRACKS
        if is_amount and length > 1 and name.split()[-1] in self.players.names:
            raise UnreadableError(
                f"{quote(name)} runs an island into a player. Put a colon between."
            )
        self.islands.add(name)
        return name

    def path(
        self, words: Words, before: frozenset[str] = frozenset(), new: bool = True
    ) -> tuple[str, ...]:
        islands = [self.island(words, before)]
        while words.peek() in ARROWS and not _at_dash_and_amount(words):
            words.index += 1
            islands.append(self.island(words, before))
            require_short(len(islands), "islands in a path")
        return tuple(islands)

    def voyage(self, words: Words) -> tuple[str, ...]:
        """Take a delivery's path, or only its destination."""
        to_first = words.peek() in ARROWS
        if to_first or (words.peek() == "from" and not self.at_island(words)):
            words.index += 1
        certain = to_first or self.at_island(words) or words.at_quote()
        path = self.path(words, frozenset({"from"} if to_first else ()))
        if to_first and len(path) > 1:
            raise UnreadableError('Write "to" before a lone destination, or else the whole path.')
        if to_first and words.skip("from"):
            path = (self.island(words), *path)
        if len(path) == 2 and words.skip("via"):
            path = (path[0], *self.path(words), path[1])
        if len(path) == 1 and not certain:
            raise UnreadableError(
                f'{quote(path[0])} is not a path. Write as in "red Fiji > Tonga" or "red to Tonga".'
            )
        return path

    def name(self, words: Words, stop: int, what: str) -> str:
        """Take a new name. A full stop that ends the line is not part of it, unless it is short."""
        last = words.tokens[stop - 1].strip() if stop > words.index else ""
        own_stop = fold(last) in self.abbreviations or _ABBREVIATION.fullmatch(last)
        return words.phrase(stop, what, as_typed=bool(own_stop))


def require_short(length: int, what: str) -> None:
    if length > MAX_LIST:
        raise UnreadableError(f"This is past the limit of {MAX_LIST:,} {what}.")


def _ends_island(words: Words, ahead: int) -> bool:
    """Whether what stands here, with no colon before it, is no longer an island's name."""
    key = words.peek(ahead)
    if words.at_number(ahead):
        is_signed = not key[0].isdigit() and key[0] != "?"
        return is_signed or words.peek(ahead + 1) in TRACKS or words.unit_of(ahead) in TRACKS
    if key in _BEFORE_AN_AMOUNT and words.at_number(ahead + 1):
        return ahead > 0
    if key == "and" and words.peek(ahead + 1) in _BEFORE_AN_AMOUNT:
        return ahead > 0
    if ahead and key in ("for", "paying", "stood"):
        return True
    return ahead > 0 and words.tokens[words.index + ahead].strip(" .") in ("again", "via")


def _at_dash_and_amount(words: Words) -> bool:
    return words.peek() in MINUS_SIGNS and words.at_number(1) and _ends_island(words, 1)
