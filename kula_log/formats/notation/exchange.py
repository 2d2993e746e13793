"""The grammar of the kula exchange: gifts, returns and enhancements."""

from typing import Any

from engine import events as e
from engine.events import Event, Resources
from engine.problems import UnreadableError
from kula_log.formats.notation import phrases
from kula_log.formats.notation.phrases import RESOURCES
from kula_log.formats.notation.resolver import COMMA, ITEM_WORDS, NameResolver
from kula_log.formats.notation.tokens import END, Words
from kula_log.formats.vocabulary import LOSSES, TRACKS

Events = tuple[Event, ...]


def gift(words: Words, resolver: NameResolver, player: str | None) -> Events:
    player = player or resolver.obvious("gift")
    to = resolver.recipient(words)
    item = phrases.item_parts(words, resolver)
    if to is None and words.skip("to"):
        to = resolver.player(words) or resolver.name(words, words.find(COMMA), "a name")
    return _hand_over(words, item, player, to or resolver.obvious("recipient"))


def reciprocate(words: Words, resolver: NameResolver, player: str | None) -> Events:
    player = player or resolver.obvious("reciprocate")
    to = None if words.peek() in ITEM_WORDS else resolver.players.take(words, ITEM_WORDS)
    item = phrases.item_parts(words, resolver)
    if words.skip("to"):
        to = resolver.anyone(words)
    if to and resolver.mover and to != resolver.mover:
        raise UnreadableError(
            f"A return goes to whoever made the last delivery, and that is {resolver.mover},"
            f' not {to}. Add the missing "{to} delivers" line, or correct the name.'
        )
    return _hand_over(words, item, player, None)


def _hand_over(words: Words, item: dict[str, Any], player: str, to: str | None) -> Events:
    phrases.require_size(item)
    terms, before = _terms(words), list[Event]()
    if item["size"] == "enhanced":  # shorthand's one word for two events
        before.append(_enhancement(player, item, terms))
        item, terms = {"kind": item["kind"], "size": "large"}, {"stood": "stood" in terms}
    fields = {"player": player, **item, **terms}
    return (*before, e.Gift(to=to, **fields) if to else e.Reciprocate(**fields))


def enhance(words: Words, resolver: NameResolver, player: str | None) -> Event:
    item = phrases.item_parts(words, resolver)
    if item.get("size") == "large":
        raise UnreadableError(f'Only a small item is enhanced. Write "enhances {item["kind"]}".')
    return _enhancement(player or resolver.obvious("enhance", item["kind"]), item, _terms(words))


def _enhancement(player: str, item: dict[str, Any], terms: dict[str, Any]) -> Event:
    kind, source = item["kind"], item.get("source", "held")
    if source == "bought":
        raise UnreadableError(f'Only a held item is enhanced. Give a "bought large {kind}".')
    return e.Enhance(player, kind, source, **terms)


def _terms(words: Words) -> dict[str, Any]:
    """Take what may follow an item: how it was paid for, and `stood`."""
    terms: dict[str, Any] = {}
    while words.peek() != END:
        words.skip(",", "and")
        ahead = words.keys[words.index : words.stop]
        if words.skip("stood"):
            terms["stood"] = True
        elif ":" in ahead or any(TRACKS.get(key) in ("vp", "prestige") for key in ahead):
            raise UnreadableError(
                "Kula points are computed, never written. Remove what follows the item; use"
                ' ", paying 4 fish 3 shells" for the price, and "adjust" for anything else.'
            )
        elif "paid" not in terms and (words.skip("for", *LOSSES) or words.at_number()):
            terms["paid"] = Resources(**phrases.amounts(words, RESOURCES, least=0))
        else:
            raise words.unexpected("something that follows an item", ("paying", "stood"))
    return terms
