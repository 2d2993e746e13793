"""The short forms of a line's parts: islands, colours, items and amounts."""

import re
from typing import Any, Final

from engine.events import TRACKS, Change, Resources
from engine.header import COLOURS
from engine.words import fold, join, quote, suggest
from kula_log.formats import vocabulary
from kula_log.formats.errors import UnreadableError
from kula_log.formats.notation.phrases import STRAY_CHANGE, label
from kula_log.formats.notation.tokens import ARROWS, END, Words
from kula_log.recording import next_moves, prefixes
from kula_log.recording.live_game import Table
from kula_log.recording.prefixes import AmbiguousError

_ITEM_CODE: Final = re.compile(r"([bfs]?)([sle])([fs])")
_CODED: Final = (
    {"b": "bought", "f": "fresh", "s": "stale"},
    {"s": "small", "l": "large", "e": "enhanced"},
    {"f": "fish", "s": "shell"},
)
_ITEM_PARTS: Final = {
    "source": vocabulary.SOURCES,
    "size": vocabulary.SIZES | {"enhanced": "enhanced"},
    "kind": vocabulary.KINDS,
}
_ITEM_WORDS: Final = {
    word: (part, term) for part, terms in _ITEM_PARTS.items() for word, term in terms.items()
}
_AFTER_ITEM: Final = (END, ",", "paying", "stood", "to")
_STRAY_CHANGE: Final = re.compile(
    rf"{STRAY_CHANGE.pattern}|(?<!\S)[-+−–]?[0-9]{{1,20}}(vp|[pvfs])\b", re.IGNORECASE
)
_SHORTEST_NEW_NAME: Final = 3  # anything shorter is more likely a slip for a prefix


def player(words: Words, table: Table) -> str:
    return prefixes.take(words, table.header.players, "a player")


def colour(words: Words, table: Table) -> str:
    """Take a colour. As with islands, those that the game has named are the ones to tell apart."""
    in_play = prefixes.beginning_with(words.peek(), table.colours) and words.peek() not in COLOURS
    usual = COLOURS if words.peek() == "gray" else next_moves.colours(table)
    return prefixes.take(words, table.colours if in_play else usual, "a colour")


def islands(words: Words, table: Table, *, may_be_new: bool = False) -> list[str]:
    """Take islands up to the changes: a word for each, or any words between arrows."""
    stop = words.index
    while not _ends_islands(words, stop - words.index):
        stop += 1
    arrows = [at for at in range(words.index, stop) if words.keys[at] in ARROWS - {"to"}]
    found: list[str] = []
    while words.index < stop:
        if words.index in arrows or _at_word_to(words, table):
            words.index += 1
            continue
        end = min(stop, words.index + prefixes.name_length(words, table.islands))
        if arrows:
            end = next(at for at in (*arrows, stop) if at > words.index)
        found.append(_island(words, end, table, may_be_new))
    return found


def item(words: Words) -> dict[str, Any]:
    """Take a code such as `bls`, or an item's words. Return its kind, size and source, if said."""
    found: dict[str, Any] = {}
    while words.peek() not in _AFTER_ITEM and not words.at_number():
        for part, term in _item_parts(words):
            if found.setdefault(part, term) != term:
                raise UnreadableError(f'The item is both "{found[part]}" and "{term}". Keep one.')
    return found


def at_item(words: Words) -> bool:
    return words.peek() in _ITEM_WORDS or _ITEM_CODE.fullmatch(words.peek()) is not None


def terms(words: Words) -> dict[str, Any]:
    """Take what may follow an item: how it was paid for, and `stood`."""
    found: dict[str, Any] = {}
    while words.peek() != END:
        words.skip(",")
        if words.skip("stood"):
            found["stood"] = True
        elif "paid" not in found and (words.skip("paying") or words.at_number()):
            found["paid"] = Resources(**amounts(words, ("fish", "shells")))
        else:
            raise words.unexpected("something that follows an item", ("paying", "stood"))
    return found


def amounts(words: Words, units: tuple[str, ...], *, signed: bool = False) -> dict[str, Any]:
    """Take amounts such as `2v -1f`."""
    found: dict[str, Any] = {}
    while not found or words.at_number():
        number = words.number('an amount, such as "+2v"', signed=signed)
        unit = prefixes.take(words, units, f"one of {', '.join(units)}")
        if unit in found:
            raise UnreadableError(f'"{unit}" stands twice. Add the amounts up.')
        found[unit] = number
    return found


def changes(
    words: Words, table: Table, actor: str | None, *, signed: bool = True
) -> tuple[Change, ...]:
    """Take the rest of the line as changes. A group without a name is the actor's."""
    groups = []
    while words.skip(":", ",") or words.peek() != END:
        if words.peek() == "stood":
            break
        name = actor if words.at_number() else player(words, table)
        if name is None:
            raise UnreadableError('Say whose change this is, as in "Ana -3f".')
        moved = amounts(words, TRACKS, signed=signed)
        why = label(words, _STRAY_CHANGE) if words.skip("for") else ""
        groups.append(Change(name, why=why, **moved))
    return tuple(groups)


def _ends_islands(words: Words, ahead: int) -> bool:
    return words.peek(ahead) in (END, ":", ",") or words.at_number(ahead)


def _at_word_to(words: Words, table: Table) -> bool:
    """Whether "to" stands here as in "to Tonga", and not as the start of Tonga."""
    if words.peek() != "to" or _ends_islands(words, 1):
        return False
    rest = Words(words.text(words.index + 1, words.stop))
    name = fold(rest.text(0, prefixes.name_length(rest, table.islands)))
    in_full = not vocabulary.VERBS.keys().isdisjoint(words.keys[: words.index])
    rivals = prefixes.beginning_with("to", table.islands)
    if rivals and not in_full and name not in map(fold, table.islands):
        meanings = join(["the word itself", *rivals], "or")
        raise AmbiguousError(f'"to" could be {meanings}. Leave it out, or type more of the name.')
    return True


def _island(words: Words, end: int, table: Table, may_be_new: bool) -> str:
    quoted = words.peek().startswith('"')
    word = words.phrase(end, "an island")
    if quoted:
        return word
    if known := prefixes.find(word, table.islands):
        return known
    if may_be_new and not table.header.islands and len(word) >= _SHORTEST_NEW_NAME:
        return " ".join(part[0].upper() + part[1:] for part in word.split())
    new = "" if table.header.islands else " If it is new, put it in quotes."
    hint = suggest(word, table.islands)
    raise UnreadableError(f"{quote(word)} begins no island of this game. {hint}".strip() + new)


def _item_parts(words: Words) -> list[tuple[str, str]]:
    key = words.peek()
    if words.skip("a", "an", "kula"):
        return []
    if code := _ITEM_CODE.fullmatch(key):
        words.index += 1
        coded = zip(_ITEM_PARTS, _CODED, code.groups(), strict=True)
        return [(part, meanings[letter]) for part, meanings, letter in coded if letter]
    usual = [word for word, (_, term) in _ITEM_WORDS.items() if word == term]
    what = "an item's word, or a code such as bls for bought large shell"
    if len(key) == 1:  # not ambiguous but no item at all, so "m r f" can be a market
        raise UnreadableError(f"{quote(key)} is not {what}.")
    return [_ITEM_WORDS[prefixes.take(words, [key] if key in _ITEM_WORDS else usual, what)]]
