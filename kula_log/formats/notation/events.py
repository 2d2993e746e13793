"""One line of notation to one event."""

import re
from collections.abc import Callable
from typing import Any, cast

from msgspec import structs

from engine import events as e
from engine.events import TIME_PATTERN, Change, Event, Piece, Resources
from engine.words import nearest, quote
from kula_log.formats.errors import UnreadableError
from kula_log.formats.notation import phrases
from kula_log.formats.notation.phrases import ARTICLES, ITEM_WORDS, Cast
from kula_log.formats.notation.tokens import ARROWS, END, Words
from kula_log.formats.vocabulary import HEADER_WORDS, KEYWORDS, MINUS_SIGNS, PIECES, TRACKS, VERBS

VERB_WORDS = frozenset(VERBS)
RESOURCES = {word: track for word, track in TRACKS.items() if track in ("fish", "shells")}
_USUAL_VERBS = ("explores", "delivers", "gives", "returns", "enhances", "builds", "moves")
_NUMBERS = r"\d+|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
END_OF_TURN = re.compile(rf"(of )?(the )?(turn|round)( ({_NUMBERS}))?[.!]?", re.IGNORECASE)
_TIME = re.compile(TIME_PATTERN)
_STAMP = re.compile(r"\[([0-9][^\]]*)\] ?")
_LIKE_A_TIME = re.compile(r"\[ ?[0-9][^\]]*\]|[\[(]?[0-9]{1,2}[:.][0-9]{2}\S*")


def parse_event(line: str, cast_: Cast) -> Event:
    """Read one event, or raise `UnreadableError`. New islands are added to the cast."""
    time, words = split_time(" ".join(line.split()))
    return read_event(time, words, cast_)


def split_time(line: str) -> tuple[str | None, Words]:
    """Part a tidied line into its leading `[19:42]`, if it has one, and its words."""
    time, rest = without_time(line)
    return time, Words(rest)


def without_time(line: str) -> tuple[str | None, str]:
    if line[:1] == "[" and (stamp := _STAMP.match(line)) and _TIME.match(stamp[1].upper()):
        return stamp[1].upper(), line[stamp.end() :]
    return None, line


def read_event(time: str | None, words: Words, cast_: Cast) -> Event:
    event: Event
    if time and words.peek() == END:
        raise UnreadableError(
            f'This time has no event. Put one on its line, as in "[{time}] rot", or remove it.'
        )
    player = cast_.players.take(words, VERB_WORDS)
    if player is None and words.peek() in KEYWORDS:
        event = _BY_KEYWORD[KEYWORDS[words.take()]](words, cast_)
    else:
        player = player or _stranger(words, cast_)
        event = _BY_VERB[VERBS[words.take()]](words, cast_, player)
    return structs.replace(event, time=time) if time else event


def _stranger(words: Words, cast_: Cast) -> str:
    """Take whatever stands before the verb, for the engine to refuse as an unknown player."""
    if cast_.players.take(words):
        if not words.skip(":") and words.find(VERB_WORDS) == words.stop:
            raise words.unexpected("something that a player does", _USUAL_VERBS)
        words.index = 0
    elif stamp := _LIKE_A_TIME.match(words.text(0, words.stop)):
        raise UnreadableError(
            f"{quote(stamp[0])} cannot be read as this line's time. Begin with one time, in square"
            ' brackets and on the 24-hour clock, as in "[19:42] rot".'
        )
    verb = words.find(VERB_WORDS)
    if verb == 0:
        raise UnreadableError(f'Say who does this, as in "Ana {words.text(0, words.stop)[:60]}".')
    if verb == words.stop:
        starts = [*cast_.players.names, *KEYWORDS.values(), *HEADER_WORDS.values(), "turn"]
        close = nearest(words.text(0, 1), starts)
        hint = f'Did you mean "{close}"?' if close else 'Begin a remark with "note" or "#".'
        raise UnreadableError(f"{quote(words.text(0, words.stop))} is not an event. {hint}")
    name = words.phrase(verb - (words.keys[verb - 1] == ":" and verb > 1), "a player's name")
    words.skip(":")
    return name


def _explore(words: Words, cast_: Cast, player: str) -> Event:
    route = phrases.route(words, cast_)
    return e.Explore(player, route, _changes(words, cast_, player, "Ana explores Fiji > Tonga"))


def _deliver(words: Words, cast_: Cast, player: str) -> Event:
    colour = _delivered_colour(words, cast_)
    only_destination = words.peek() in ARROWS
    if only_destination or (words.peek() == "from" and not _at_island(words, cast_)):
        words.index += 1
    known = _at_island(words, cast_) or words.peek().startswith('"')
    path = phrases.path(words, cast_)
    if only_destination and len(path) > 1:
        raise UnreadableError('Write "to" before a lone destination, or else the whole path.')
    if len(path) == 1 and not only_destination and not known:
        raise UnreadableError(
            f'{quote(path[0])} is not a path. Write as in "red Fiji > Tonga" or "red to Tonga".'
        )
    changes = _changes(words, cast_, player, "Ana delivers red to Tonga: +2 vp")
    return e.Deliver(player, path, colour, changes)


def _delivered_colour(words: Words, cast_: Cast) -> str | None:
    if words.peek() in ("colour", "color") and words.peek(1).startswith('"'):
        words.index += 1
        return phrases.colour(words, cast_)
    if words.peek() in ARROWS or _at_island(words, cast_):
        return None
    start = words.index
    words.skip(*ARTICLES)
    colour = cast_.colours.take(words)
    if colour is None:
        words.index = start
    elif words.peek() == "market" and not _at_island(words, cast_):
        words.index += 1
    return colour


def _at_island(words: Words, cast_: Cast) -> bool:
    start = words.index
    found = cast_.islands.take(words, phrases.AFTER_ISLAND)
    words.index = start
    return found is not None


def _gift(words: Words, cast_: Cast, player: str) -> Event:
    recipient = cast_.players.take(words, ITEM_WORDS | {END})
    if recipient is None and words.peek() not in ITEM_WORDS:
        recipient = cast_.players.take(words)
        if recipient is None or words.find(ITEM_WORDS) == words.stop:
            words.skip("to")
            recipient = recipient or words.phrase(words.find(ITEM_WORDS), "the recipient")
    kind, size, source = phrases.item(words)
    if recipient is None:
        if not words.skip("to"):
            raise UnreadableError('Say who gets the gift, as in "Ana gives Ben small fish".')
        recipient = cast_.players.take(words) or words.phrase(words.find(phrases.COMMA), "a name")
    return e.Gift(player, recipient, kind, size, source, **_terms(words))


def _reciprocate(words: Words, cast_: Cast, player: str) -> Event:
    return e.Reciprocate(player, *phrases.item(words), **_terms(words))


def _enhance(words: Words, cast_: Cast, player: str) -> Event:
    kind, size, source = phrases.item(words, sized=False)
    if source == "bought":
        raise UnreadableError(f'Only a held item is enhanced. Give a "bought large {kind}".')
    if size == "large":
        raise UnreadableError(f'Only a small item is enhanced. Write "enhances {kind}".')
    return e.Enhance(player, kind, source, **_terms(words))


def _terms(words: Words) -> dict[str, Any]:
    terms: dict[str, Any] = {}
    while words.peek() != END:
        words.skip(",")
        if words.skip("stood"):
            terms["stood"] = True
        elif "paid" not in terms and words.skip("paying", "paid", "pays"):
            terms["paid"] = Resources(**phrases.amounts(words, RESOURCES, least=0))
        elif words.peek() == ":":
            raise UnreadableError(
                "Kula points are computed, never written. Remove the colon and what follows; use"
                ' ", paying 4 fish 3 shells" for the price, and "adjust" for anything else.'
            )
        else:
            raise words.unexpected("something that follows an item", ("paying", "stood"))
    return terms


def _build(words: Words, cast_: Cast, player: str) -> Event:
    words.skip(*ARTICLES)
    piece, at = cast(Piece, words.expect(PIECES, "a piece")), None
    if piece == "kahuna":
        if not words.skip("at", "on"):
            raise UnreadableError('Say where the kahuna goes, as in "builds kahuna at Tonga".')
        at = phrases.island(words, cast_)
    changes = _changes(words, cast_, player, "Ana builds proa: -5 fish")
    return e.Build(player, piece, at, changes=changes)


def _move(words: Words, cast_: Cast, player: str) -> Event:
    words.skip(*ARTICLES)
    words.expect({"kahuna": "kahuna"}, "a piece that moves")
    leaving, at = phrases.route(words, cast_)
    changes = _changes(words, cast_, player, "Ana moves kahuna Fiji > Tonga")
    return e.Build(player, "kahuna", at, leaving, changes)


def _changes(words: Words, cast_: Cast, actor: str, example: str) -> tuple[Change, ...]:
    changes = phrases.changes(words, cast_, actor) if words.skip(":") else ()
    words.finish(example)
    return changes


def _rot(words: Words, cast_: Cast) -> Event:
    def stood() -> bool:
        if words.peek() == "," and words.peek(1) == "stood":
            words.index += 1
        return words.skip("stood")

    before = stood()
    changes = phrases.changes(words, cast_, None) if words.skip(":") else ()
    after = stood()
    words.finish("rot: Ana -3 fish")
    return e.Rot(changes, before or after)


def _market(words: Words, cast_: Cast) -> Event:
    words.skip(":")
    colour = phrases.colour(words, cast_)
    words.expect({"at": "at", "on": "at"}, 'the word "at"')
    at = _market_island(words, cast_)
    words.skip(":")
    change = words.number("a number of markets") if words.peek() != END else 1
    words.finish("market red at Tonga -5")
    return e.Market(colour, at, change)


def _market_island(words: Words, cast_: Cast) -> str:
    """Take the island, and leave any number of markets that follows it."""
    last = words.keys[words.stop - 1]
    digits = last.lstrip("+" + MINUS_SIGNS).removesuffix(".0")
    if words.stop - words.index < 2 or not digits.isdecimal():
        return phrases.island(words, cast_)
    if not last[0].isdecimal():
        return phrases.island(words, cast_, frozenset({last}))
    if known := cast_.islands.take(words, phrases.AFTER_ISLAND | {last}):
        return known
    if words.peek().startswith('"') or ":" in words.keys[words.index : words.stop]:
        return phrases.island(words, cast_, frozenset({last}))
    raise UnreadableError(
        f"Is {last} a number of markets, or part of the island's name? Write +{last}, or put the"
        " name in quotes."
    )


def _adjust(words: Words, cast_: Cast) -> Event:
    words.skip(":")
    start = words.index
    actor = cast_.players.take(words)
    words.index = start
    changes = phrases.changes(words, cast_, actor)
    words.finish("adjust Ana -2 vp +4 fish for cash-in")
    return e.Adjust(changes)


def _check(words: Words, cast_: Cast) -> Event:
    words.skip(":")
    player = phrases.player_before_number(words, cast_)
    words.skip(":")
    totals: dict[str, Any] = phrases.amounts(words, TRACKS) if words.peek() != END else {}
    words.finish("check Ana 12 prestige 9 vp")
    return e.Check(player, **totals)


def _note(words: Words, cast_: Cast) -> Event:
    words.skip(":")
    return e.Note(words.free_text())


def _end(words: Words, cast_: Cast) -> Event:
    words.skip(":")
    if END_OF_TURN.fullmatch(words.text(words.index, words.stop)):
        raise UnreadableError('"end" ends the whole game. To end a turn, write "rot".')
    return e.End(words.free_text())


_BY_VERB: dict[str, Callable[[Words, Cast, str], Event]] = {
    "explore": _explore,
    "deliver": _deliver,
    "gift": _gift,
    "reciprocate": _reciprocate,
    "enhance": _enhance,
    "build": _build,
    "move": _move,
}
_BY_KEYWORD: dict[str, Callable[[Words, Cast], Event]] = {
    "rot": _rot,
    "market": _market,
    "adjust": _adjust,
    "check": _check,
    "note": _note,
    "end": _end,
}
