"""The parts that lines share: names, paths, items, amounts and changes."""

import re
from collections.abc import Iterable, Mapping
from typing import cast

from engine.events import Change, Kind, Size, Source
from engine.header import COLOURS
from engine.limits import MAX_LIST, MAX_NUMBER, MAX_TEXT
from engine.words import fold, quote, suggest
from kula_log.formats.errors import UnreadableError
from kula_log.formats.notation.tokens import ARROWS, END, Known, Words
from kula_log.formats.vocabulary import KINDS, SIZES, SOURCES, TRACKS, VERBS

COMMA = frozenset({","})
ARTICLES = ("a", "an")
ITEM_WORDS = frozenset({*KINDS, *SIZES, *SOURCES, *ARTICLES, "kula"})
AFTER_ISLAND = ARROWS | {",", ":", END}
# No island has these in its name, so they show a forgotten colon or two events on one line.
_NOT_IN_AN_ISLAND = {*(verb for verb in VERBS if verb.endswith("s")), "stood", "paying", "for"}
# In a label, this shows a forgotten comma, and the points would be lost.
STRAY_CHANGE = re.compile(rf"(?<!\w)[-+−–] ?[0-9]{{1,20}} ?({'|'.join(TRACKS)})\b", re.IGNORECASE)


class Cast:
    """The names that a game's lines have used so far."""

    def __init__(
        self, players: Iterable[str], islands: Iterable[str] = (), colours: Iterable[str] = ()
    ) -> None:
        self.players = Known(players)
        self.islands = Known(islands)
        self.colours = Known((*colours, *COLOURS))


def player_before_number(words: Words, cast_: Cast) -> str:
    """Take a player's name. One that is not in the header is left for the engine to refuse."""
    if name := cast_.players.take(words):
        return name
    length = 0
    while words.peek(length) not in (END, ",", ":") and not words.at_number(length):
        length += 1
    return words.phrase(words.index + length, "a player's name")


def island(words: Words, cast_: Cast, also_before: frozenset[str] = frozenset()) -> str:
    stops = AFTER_ISLAND | also_before if also_before else AFTER_ISLAND
    if name := cast_.islands.take(words, stops):
        return name
    start, stop = words.index, words.find(stops)
    for ahead in range(stop - start):
        key = words.peek(ahead)
        amount = words.at_number(ahead) and (
            not key[0].isdigit() or words.peek(ahead + 1) in TRACKS
        )
        if amount or (ahead and key in _NOT_IN_AN_ISLAND) or (key[0] != '"' and ";" in key):
            raise UnreadableError(
                f"{quote(words.text(start, stop))} is not an island's name. Put a colon before"
                ' changes, as in "Tonga: +2 vp", and each event on a line of its own.'
            )
    name = words.phrase(stop, "an island's name")
    cast_.islands.add(name)
    return name


def path(words: Words, cast_: Cast, also_before: frozenset[str] = frozenset()) -> tuple[str, ...]:
    islands = [island(words, cast_, also_before)]
    while words.peek() in ARROWS:
        words.index += 1
        islands.append(island(words, cast_, also_before))
        require_short(islands, "islands in a path")
    return tuple(islands)


def route(words: Words, cast_: Cast, also_before: frozenset[str] = frozenset()) -> tuple[str, str]:
    words.skip("from")
    ends = path(words, cast_, also_before)
    if len(ends) != 2:
        raise UnreadableError(
            f'A route joins two islands, and this has {len(ends)}. Write as in "Fiji > Tonga".'
        )
    return ends[0], ends[1]


def item(words: Words, *, sized: bool = True) -> tuple[Kind, Size, Source]:
    """Take an item's words, in any order."""
    found: dict[str, str] = {}
    while words.peek() not in (END, ",", ":", "paying", "stood", "to"):
        if words.skip("a", "an", "kula"):
            continue
        key = words.peek()
        for part, meanings in (("kind", KINDS), ("size", SIZES), ("source", SOURCES)):
            if key in meanings:
                if part in found and {found[part], meanings[key]} != {"bought", "fresh"}:
                    both = f'"{found[part]}" and "{key}"'
                    raise UnreadableError(f"The item is called both {both}. Keep one.")
                found[part] = "bought" if part in found else meanings[key]
                break
        else:
            choices = ("fish", "shell", "small", "large", "bought", "fresh", "stale")
            raise words.unexpected("a word for a kula item", choices)
        words.index += 1
    if "kind" not in found:
        raise UnreadableError('The item has no kind. Add "fish" or "shell".')
    if sized and "size" not in found:
        raise UnreadableError('The item has no size. Add "small" or "large".')
    return (
        cast(Kind, found["kind"]),
        cast(Size, found.get("size", "small")),
        cast(Source, found.get("source", "held")),
    )


def amounts(
    words: Words, units: Mapping[str, str], *, signed: bool = False, least: int = -MAX_NUMBER
) -> dict[str, int]:
    """Take one or more amounts, as in `2 vp 1 fish`."""
    found: dict[str, int] = {}
    while True:
        number = words.number('an amount, such as "+2 vp" or "5 fish"', signed=signed, least=least)
        unit = words.expect(units, "something that can be counted here")
        if unit in found:
            raise UnreadableError(f'"{unit}" stands twice. Add the amounts up.')
        found[unit] = number
        # Among changes a comma begins the next group.
        if (words.peek() == "and" or (words.peek() == "," and not signed)) and words.at_number(1):
            words.index += 1
        if not words.at_number():
            return found


def changes(words: Words, cast_: Cast, actor: str | None) -> tuple[Change, ...]:
    """Take groups of changes. One without a name is the actor's."""
    groups: list[Change] = []
    while True:
        name = cast_.players.take(words)
        if name is None:
            name = actor if words.at_number() else player_before_number(words, cast_)
        if name is None:
            raise UnreadableError('Say whose change this is, as in "Ana -3 fish".')
        words.skip(":")
        moved = amounts(words, TRACKS, signed=True)
        why = label(words) if words.skip("for") else ""
        groups.append(Change(name, why=why, **moved))
        require_short(groups, "changes on a line")
        if words.peek() != "," or (words.peek(1), words.peek(2)) == ("stood", END):
            return tuple(groups)
        words.index += 1


def label(words: Words, like_a_change: re.Pattern[str] = STRAY_CHANGE) -> str:
    """Take the words after `for`."""
    start, stop = words.index, words.find(COMMA)
    in_quotes = stop == start + 1 and words.peek().startswith('"')
    text = words.phrase(stop, "a label", MAX_TEXT)
    if not in_quotes and (stray := like_a_change.search(text)):
        raise UnreadableError(
            f"Is {quote(stray[0])} a change, or part of the label? Put a comma before the next"
            " change, or the label in quotes."
        )
    return text


def colour(words: Words, cast_: Cast) -> str:
    """Take a colour that is usual, listed, or in quotes."""
    if words.peek().startswith('"'):
        return words.phrase(words.index + 1, "a colour")
    if name := cast_.colours.take(words):
        return name
    if words.peek() == END:
        raise words.unexpected("a colour")
    word = words.tokens[words.index].strip()
    raise UnreadableError(
        f"{quote(word)} is not a colour. {suggest(word, cast_.colours.names)}"
        f' If it is one, add "colours {fold(word)}" to the header.'
    )


def require_short(entries: list[str] | list[Change], what: str) -> None:
    if len(entries) > MAX_LIST:
        raise UnreadableError(f"This is past the limit of {MAX_LIST:,} {what}.")
