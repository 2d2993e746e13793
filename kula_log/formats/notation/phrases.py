"""The parts that lines share: routes, items, amounts, changes and holdings."""

import re
from collections.abc import Callable, Mapping
from typing import Any, Final

from engine.events import Change, Kind, Kula, Route, Size, Source
from engine.limits import MAX_NUMBER, MAX_TEXT
from engine.problems import UnreadableError
from engine.words import quote
from kula_log.formats.notation.free_text import LABEL, STRAY_CHANGE
from kula_log.formats.notation.resolver import (
    ARTICLES,
    COMMA,
    ITEM_FILLERS,
    NameResolver,
    require_short,
)
from kula_log.formats.notation.tokens import END, Words
from kula_log.formats.vocabulary import GAINS, LOSSES, MINUS_SIGNS, SOURCES, TRACKS

RESOURCES: Final = {word: track for word, track in TRACKS.items() if track in ("fish", "shells")}
_TERSE_CHANGE = re.compile(r"(?<!\S)[-+−–]?[0-9]{1,20}(vp|[pvfs])\b", re.IGNORECASE)
_COUNTABLE: Final = TRACKS | {"proa": "proas", "proas": "proas"}
_COUNTABLE.update(explorer="explorers", explorers="explorers")
_AFTER_ITEM: Final = frozenset({END, ",", ":", "stood", "to", "for", "and", *LOSSES, *GAINS})
_IN_FULL: Final = NameResolver(())


def route(
    words: Words, resolver: NameResolver, before: frozenset[str] = frozenset(), new: bool = True
) -> Route:
    if not resolver.at_island(words):
        if words.peek() in ARTICLES and words.peek(1) == "route":
            words.index += 1
        if words.tokens[words.index : words.index + 1] == [" route"]:
            words.index += 1
        words.skip("from")
    ends = resolver.path(words, before, new)
    if len(ends) != 2:
        raise UnreadableError(
            f'A route joins two islands, and this has {len(ends)}. Write as in "Fiji > Tonga".'
        )
    return ends[0], ends[1]


def item_parts(words: Words, resolver: NameResolver) -> dict[str, Any]:
    """Take an item's words, in any order. Return its `kind`, and any `size` and `source`."""
    found: dict[str, Any] = {}
    while (words.peek() not in _AFTER_ITEM or _skip_comma_in_item(words)) and not words.at_number():
        if words.skip(*ITEM_FILLERS):
            continue
        for part, term in resolver.item_word(words):
            if {found.get(part), term} == {"bought", "fresh"}:
                found[part] = "bought"
            elif part == "kind" and found.get(part) == term:
                raise UnreadableError("A line takes one item. Give the other a line of its own.")
            elif found.setdefault(part, term) != term:
                raise UnreadableError(f'The item is both "{found[part]}" and "{term}". Keep one.')
    if "kind" not in found:
        raise UnreadableError('The item has no kind. Add "fish" or "shell".')
    return found


def _skip_comma_in_item(words: Words) -> bool:
    """Step over the comma of "large shell, bought". Before more words, it begins another item."""
    return words.peek(1) in SOURCES and words.peek(2) in _AFTER_ITEM and bool(words.skip(","))


def item(
    words: Words, resolver: NameResolver = _IN_FULL, *, sized: bool = True
) -> tuple[Kind, Size, Source]:
    found = item_parts(words, resolver)
    if sized:
        require_size(found)
    return found["kind"], found.get("size", "small"), found.get("source", "held")


def require_size(parts: Mapping[str, Any]) -> None:
    if "size" not in parts:
        raise UnreadableError('The item has no size. Add "small" or "large".')


def amounts(words: Words, units: Mapping[str, str], *, least: int = -MAX_NUMBER) -> dict[str, Any]:
    """Take one or more amounts, as in `2 vp 1 fish`."""
    what = 'an amount, such as "5 fish"'
    return _each_unit(words, units, lambda: words.number(what, least=least), (",", "and"))


def changes(
    words: Words, resolver: NameResolver, actor: str | None, *, usual: int = 0
) -> tuple[Change, ...]:
    """Take groups of changes. One without a name is the actor's.

    `usual` is 1 if the event usually pays its player, and -1 if it costs them.
    """
    groups: list[Change] = []
    if words.peek() in MINUS_SIGNS and words.at_signed(1):
        words.index += 1
    if words.at_number() and words.peek() in MINUS_SIGNS and usual >= 0 and not resolver.terse:
        raise UnreadableError("Is the dash a minus? Put a colon before changes, and give a sign.")
    while words.has_amount_ahead():
        start = words.index
        while words.skip(":", ",", "and"):
            pass
        if words.peek() == "stood" and not words.at_number(1):
            words.index = start
            break
        groups.append(_change(words, resolver, actor, usual, groups))
        require_short(len(groups), "changes on a line")
    while words.peek(1) in (END, ":", ",") and words.skip(":", ","):
        pass
    return tuple(groups)


def holdings(words: Words, resolver: NameResolver) -> dict[str, Any]:
    """Take what follows "has", as the fields of `Holdings`."""
    held: dict[str, Any] = {}
    while True:
        words.skip(*ARTICLES)
        if words.skip("route"):
            held.setdefault("routes", []).append(route(words, resolver))
        elif words.skip("kahuna"):
            skip_at(words)
            held.setdefault("kahuna", []).append(resolver.island(words))
        elif words.at_number():
            start, counted = words.index, amounts(words, _COUNTABLE)
            _require_totals(words.text(start, words.index), resolver)
            for unit, amount in counted.items():
                if amount < 0 and unit not in TRACKS:
                    raise UnreadableError(f"Nobody has {amount} {unit}. Write 0 or more.")
                if held.setdefault(unit, amount) != amount:
                    raise UnreadableError(f'"{unit}" stands twice. Keep one.')
        else:
            kind, size, source = item(words, resolver)
            held.setdefault("kula", []).append(Kula(kind, size, stale=source == "stale"))
        require_short(
            max(len(each) if type(each) is list else 0 for each in held.values()), "things"
        )
        if not words.skip(",", "and"):
            return {key: tuple(each) if type(each) is list else each for key, each in held.items()}
        words.skip("and")


def _require_totals(said: str, resolver: NameResolver) -> None:
    if "+" in said:
        raise UnreadableError(
            f'"has" sets a total, but {quote(said)} looks like a gain, which takes "adjust".'
        )
    if STRAY_CHANGE.search(said):
        message = f'{quote(said)} is read as a total below zero. For a loss, use "adjust".'
        resolver.doubts.append(("doubtful-amount", message))


def skip_at(words: Words) -> None:
    """Step over "at" or "on", unless it is all there is of an island, as "at" is of Atiu."""
    if words.peek(1) not in (END, ":") and (words.peek(2) != END or not words.at_signed(1)):
        words.skip("at", "on")


def _each_unit(
    words: Words, units: Mapping[str, str], number: Callable[[], int | None], joins: tuple[str, ...]
) -> dict[str, Any]:
    found: dict[str, Any] = {}
    while not found or words.at_number():
        amount, unit = number(), words.expect(units, "something that can be counted here")
        if unit in found:
            raise UnreadableError(f'"{unit}" stands twice. Add the amounts up.')
        found[unit] = amount
        if words.peek() in joins and words.at_number(1):
            words.index += 1
    return found


def _change(
    words: Words, resolver: NameResolver, actor: str | None, usual: int, earlier: list[Change]
) -> Change:
    name = None if _sign(words, usual) else resolver.player(words)
    if name is None and not (words.at_number() or _sign(words, usual)):
        name = resolver.anyone(words)
    words.skip(":")
    sign = _sign(words, usual)
    is_bare = not sign and not words.at_signed()
    if sign:
        words.index += 1
    elif usual > 0 and (resolver.terse or _counts_points(words)):
        sign = 1
    moved = _each_unit(words, TRACKS, lambda: words.change(sign), ("and",))
    known = {track: amount for track, amount in moved.items() if amount is not None}
    if name is None and min(known.values(), default=0) >= 0:
        name = _beneficiary(words, resolver, actor)
    if is_bare and earlier:
        _doubt_total(words, resolver, name, known, earlier)
    name = name or actor
    if name is None:
        raise UnreadableError('Say whose change this is, as in "Ana -3 fish".')
    why = _label(words, resolver, name) if words.skip("for") else ""
    unknown: Any = tuple(track for track in moved if track not in known)
    return Change(name, why=why, unknown=unknown, **known)


def _doubt_total(
    words: Words,
    resolver: NameResolver,
    name: str | None,
    bare: dict[str, int],
    earlier: list[Change],
) -> None:
    """Question an amount with no sign that follows a change, since it may be the new total."""
    own = [each for each in earlier if name == each.player or name not in resolver.players.names]
    for track, amount in bare.items():
        gains = [gain for each in own if (gain := getattr(each, track))]
        could_be_total = gains and amount >= gains[-1] and words.peek() != "for"
        question = f"Is {amount} {track} a further gain, or a total? Give a gain its sign."
        if amount and (could_be_total or (gains and words.had_brackets)):
            raise UnreadableError(f'{question} Put a total on a line that begins with "check".')
        if amount and words.had_brackets:
            resolver.doubts.append(("doubtful-amount", f"{question} It is read as a gain."))


def _counts_points(words: Words) -> bool:
    """Whether the rest of this change is one amount of points. Fish and shells go either way."""
    unit = words.unit_of(0)
    is_alone = not words.at_number(1 if unit else 2)
    return is_alone and TRACKS.get(unit or words.peek(1)) in ("vp", "prestige")


def _sign(words: Words, usual: int) -> int:
    """Return the sign that a word gives the amount after it, as in "pays 5 fish", or else 0."""
    if not words.at_number(1):
        return 0
    if words.peek() == "for":
        is_resource = (words.unit_of(1) or words.peek(2)) in RESOURCES
        return usual if is_resource == (usual < 0) else 0
    if words.peek() in GAINS:
        return 1
    return -1 if words.peek() in LOSSES else 0


def _beneficiary(words: Words, resolver: NameResolver, actor: str | None) -> str | None:
    """Take "for Ben" or "to Ben" after a gain that names nobody."""
    start, word = words.index, words.peek()
    if words.skip("for", "to") and (name := resolver.players.take(words, COMMA | {END, "for"})):
        if word == "to":
            return name
        if name != actor and words.peek() != "for":
            advice = f"If {quote(name)} was meant as a label, put it in quotes."
            resolver.doubts.append(("doubtful-label", f"The gain is read as {name}'s. {advice}"))
            return name
    words.index = start
    return None


def _label(words: Words, resolver: NameResolver, owner: str) -> str:
    """Take the words after `for`."""
    start, stop = words.index, words.find(COMMA)
    if stop == start + 1 and words.at_quote():
        return words.phrase(stop, LABEL, MAX_TEXT)
    rival = resolver.players.take(words, COMMA | {END, "and", "&", "too", "each"})
    words.index = start
    text = words.phrase(stop, LABEL, MAX_TEXT)
    if resolver.terse and (stray := STRAY_CHANGE.search(text) or _TERSE_CHANGE.search(text)):
        raise UnreadableError(
            f"Is {quote(stray[0])} a change, or part of the label? Put a comma before the next"
            " change, or the label in quotes."
        )
    if rival and rival != owner:
        message = (
            f"{quote(text)} is read as a label of {owner}'s change, and pays nobody else. Give each"
            ' change its own group, as in "+2 vp, Ben +3 vp", or put the label in quotes.'
        )
        resolver.doubts.append(("doubtful-label", message))
    return text
