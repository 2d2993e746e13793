"""The grammar of an event's line. Logs, sheets and the recorder's shorthand all read with it."""

import re
from collections.abc import Callable
from typing import Any, Final

from msgspec import structs

from engine import events as e
from engine.events import Event
from engine.problems import UnreadableError
from engine.words import nearest, quote
from kula_log.formats.dates import read_time
from kula_log.formats.notation import exchange, phrases
from kula_log.formats.notation.exchange import Events
from kula_log.formats.notation.free_text import STRAY_CHANGE, account_for
from kula_log.formats.notation.punctuation import (
    NUMBER_WORDS,
    plain_marks,
    split_time,
    without_list_mark,
)
from kula_log.formats.notation.resolver import ARTICLES, NameResolver
from kula_log.formats.notation.tokens import END, Words
from kula_log.formats.vocabulary import (
    BUYS,
    GAINS,
    HEADER_WORDS,
    KEYWORDS,
    LOSSES,
    MINUS_SIGNS,
    PIECES,
    TRACKS,
    VERBS,
)

VERB_WORDS: Final = frozenset(VERBS)
_USUAL_VERBS: Final = ("explores", "delivers", "gives", "returns", "enhances", "builds", "moves")
_CASHES: Final = frozenset({"cashes", "cashed", "sells", "sold", "converts", "trades", "traded"})
_DOES_NOT: Final = frozenset({"doesn't", "didn't", "can't", "cannot", "declines", "refuses"})
_FREE_TEXT: Final = ("note", "end")
_NUMBERS = "|".join((r"\d+", *NUMBER_WORDS))
_WHOSE = r"the|my|his|her|their|this|.+['’]s"
END_OF_TURN = re.compile(rf"(of )?(({_WHOSE}) )?(turn|round)( ({_NUMBERS}))?[.!]?", re.IGNORECASE)
_PART_OF_A_GAME = re.compile(
    r"(of )?(\S+ ){0,2}(turn|round|go|phase|opening|delivery|deliveries|exchange)\b", re.IGNORECASE
)
_WHOLE_GAME = re.compile(r"\b(game|after|last|final|in|at|on|no|cap)\b", re.IGNORECASE)


def parse_event(line: str, resolver: NameResolver) -> Event:
    """Read one event, or raise `UnreadableError`. New islands are added to the resolver."""
    time, rest = split_time(without_list_mark(" ".join(line.split())))
    return read_event(time, words_of(rest, resolver), resolver)


def words_of(line: str, resolver: NameResolver) -> Words:
    """Cut up a line that has no time. Free text is left as it was typed."""
    words = Words(line)
    is_free = KEYWORDS.get(words.peek()) in _FREE_TEXT and not resolver.players.take(
        words, VERB_WORDS
    )
    words.index = 0
    if not is_free and (plain := plain_marks(line)) != line:
        words = Words(plain)
        words.had_brackets = any(line.count(mark) > plain.count(mark) for mark in "([")
    return words


def read_event(time: str | None, words: Words, resolver: NameResolver) -> Event:
    action, player = _opening(words, resolver)
    (event,) = timed(read_action(action, player, words, resolver), time, resolver)
    return event


def read_action(action: str, player: str | None, words: Words, resolver: NameResolver) -> Events:
    """Read what follows a line's verb or keyword. Only shorthand may leave the player out."""
    read, example = _GRAMMAR[action]
    events = read(words, resolver, player)
    account_for(words, resolver)
    words.finish(example)
    return events if isinstance(events, tuple) else (events,)


def timed(events: Events, typed: str | None, resolver: NameResolver) -> Events:
    if typed is None:
        return events
    if (time := read_time(typed)) is None:
        message = f"{quote(typed)} is not a time, so it is left out. Write as in [19:42]."
        resolver.doubts.append(("doubtful-time", message))
    return tuple(structs.replace(event, time=time) for event in events)


def _opening(words: Words, resolver: NameResolver) -> tuple[str, str | None]:
    """Take a line's first words, and return its action and its player."""
    if player := resolver.players.take(words, VERB_WORDS):
        action = VERBS[words.take()]
        return "reciprocate" if action == "gift" and _skip_back(words, resolver) else action, player
    if words.skip_phrase("game over"):
        words.skip(*MINUS_SIGNS, ",")
        return "end", None
    if words.peek() in KEYWORDS or words.peek() == "resume":
        return KEYWORDS.get(words.take(), "resume"), None
    if player := resolver.players.take(words):
        words.skip(":")
        if words.peek() in BUYS and not PIECES.keys().isdisjoint(words.keys[words.index :]):
            words.index += 1
            return "build", player
        _refuse_other_verb(words, player)
        words.index = 0
    verb = words.find(VERB_WORDS)
    if verb == 0:
        raise UnreadableError(f'Say who does this, as in "Ana {words.text(0, words.stop)[:60]}".')
    if verb == words.stop:
        starts = [*resolver.players.names, *KEYWORDS.values(), *HEADER_WORDS.values(), "turn"]
        close = nearest(words.text(0, 1), starts, cutoff=0.7)
        hint = f'Did you mean "{close}"?' if close else 'Begin a remark with "note" or "#".'
        raise UnreadableError(f"{quote(words.text(0, words.stop))} is not an event. {hint}")
    # Whatever stands before the verb is left for the engine to refuse as an unknown player.
    stranger = words.phrase(verb - (words.keys[verb - 1] == ":" and verb > 1), "a player's name")
    parts = stranger.replace(",", " ").split()
    if words.free and parts[1:] and not resolver.players.names.keys().isdisjoint(parts):
        raise UnreadableError(f"{quote(stranger)} is not a player. Begin with one name alone.")
    words.skip(":")
    return VERBS[words.take()], stranger


def _skip_back(words: Words, resolver: NameResolver) -> bool:
    """Step over the "back" of "gives back", unless it begins a player's name."""
    start = words.index
    is_name = resolver.players.take(words)
    words.index = start
    return not is_name and bool(words.skip("back"))


def _refuse_other_verb(words: Words, player: str) -> None:
    verb = words.peek()
    if verb in BUYS:
        raise UnreadableError(
            "Kula is bought only to be handed over at once, so it takes one line. Write as in"
            f' "{player} gives NAME bought small fish", or "{player} returns bought small fish".'
        )
    if verb in _DOES_NOT:
        raise UnreadableError('What did not happen needs no line. Delete it, or begin it with "#".')
    if verb in _CASHES:
        raise UnreadableError(
            f'For VP that are cashed in, write as in "adjust {player} -2 vp +2 fish". For an item,'
            f' write as in "{player} discards small fish".'
        )
    if verb in GAINS | LOSSES or words.at_number():
        raise UnreadableError(
            'Put a change on the line of its event, as in "delivers red to Tonga: +2 vp", or write'
            f' "adjust {player} +2 vp". Kula points are computed, and never written. For what the'
            f' pegs show, write "{player} has 12 prestige".'
        )
    if KEYWORDS.get(verb) == "end":
        raise UnreadableError('A player\'s go needs no end. To end the whole turn, write "rot".')
    if words.find(VERB_WORDS) == words.stop:
        raise words.unexpected("something that a player does", (*_USUAL_VERBS, "passes", "has"))


def _explore(words: Words, resolver: NameResolver, player: str | None) -> Event:
    player = player or resolver.obvious("explore")
    route = phrases.route(words, resolver)
    return e.Explore(player, route, *_changes_and_stood(words, resolver, player, usual=-1))


def _deliver(words: Words, resolver: NameResolver, player: str | None) -> Event:
    player = player or resolver.obvious("deliver")
    if words.peek() in ("colour", "color") and words.at_quote(1):
        words.index += 1
        colour: str | None = resolver.colour(words)
    else:
        colour = resolver.cargo(words)
    resolver.mover = player
    path = resolver.voyage(words)
    return e.Deliver(player, path, colour, phrases.changes(words, resolver, player, usual=1))


def _discard(words: Words, resolver: NameResolver, player: str | None) -> Event:
    player = player or resolver.obvious("other")
    kind, size, source = phrases.item(words, resolver)
    if source == "bought" or size not in e.SIZES:
        raise UnreadableError('Only a held item is discarded. Write as in "stale small fish".')
    changes, stood = _changes_and_stood(words, resolver, player, usual=1)
    return e.Discard(player, kind, size, source, changes, stood)


def _build(words: Words, resolver: NameResolver, player: str | None) -> Event:
    player = player or resolver.obvious("other")
    if words.peek(1) != END:
        words.skip(*ARTICLES, "another")
    piece: Any = words.expect(PIECES, "a piece")
    at, this_turn = None, False
    if piece == "kahuna":
        if words.peek() in (END, ":"):
            raise UnreadableError('Say where the kahuna goes, as in "builds kahuna at Tonga".')
        phrases.skip_at(words)
        at = resolver.island(words, new=False)
    else:
        this_turn = words.skip_phrase("for this turn") or words.skip_phrase("this turn")
    changes, stood = _changes_and_stood(words, resolver, player, usual=-1)
    return e.Build(player, piece, at, changes=changes, this_turn=this_turn, stood=stood)


def _move(words: Words, resolver: NameResolver, player: str | None) -> Event:
    player = player or resolver.obvious("other")
    if words.peek(1) == "kahuna":
        words.skip(*ARTICLES, "his", "her", "their")
    if not words.skip("kahuna") and not resolver.terse:
        raise words.unexpected("a piece that moves", ["kahuna"])
    leaving, at = phrases.route(words, resolver, new=False)
    changes, stood = _changes_and_stood(words, resolver, player, usual=-1)
    return e.Build(player, "kahuna", at, leaving, changes, stood=stood)


def _has(words: Words, resolver: NameResolver, player: str | None) -> Event:
    player = player or resolver.obvious("other")
    return e.Has(
        player, **{} if words.skip_phrase("nothing new") else phrases.holdings(words, resolver)
    )


def _pass(words: Words, resolver: NameResolver, player: str | None) -> Event:
    return e.Pass(player or resolver.obvious("other"))


def _rot(words: Words, resolver: NameResolver, _: str | None) -> Event:
    return e.Rot(*_changes_and_stood(words, resolver, None))


def _changes_and_stood(
    words: Words, resolver: NameResolver, actor: str | None, usual: int = 0
) -> tuple[tuple[e.Change, ...], bool]:
    before = phrases.changes(words, resolver, actor, usual=usual)
    stood = words.skip_phrase(", stood") or words.skip_phrase(": stood") or words.skip("stood")
    return before + phrases.changes(words, resolver, actor, usual=usual), stood


def _market(words: Words, resolver: NameResolver, _: str | None) -> Event:
    words.skip(":")
    colour = resolver.colour(words)
    phrases.skip_at(words)
    at = resolver.island(words, _before_count(words, resolver))
    words.skip(":")
    return e.Market(colour, at, words.number("a number of markets") if words.peek() != END else 1)


def _before_count(words: Words, resolver: NameResolver) -> frozenset[str]:
    """Return the word at which a market's island ends, if a number of markets follows it."""
    start, ahead = words.index, words.stop - words.index - 1
    if ahead < 1 or not words.at_number(ahead) or words.unit_of(ahead):
        return frozenset()
    last = frozenset({words.peek(ahead)})
    marked = words.at_signed(ahead) or words.at_quote() or ":" in words.keys[start : words.stop]
    if not marked and not resolver.terse and not resolver.islands.take(words, last | {END}):
        raise UnreadableError(
            f"Is {words.peek(ahead)} a number of markets, or part of the island's name? Write"
            f" +{words.peek(ahead)}, or put the name in quotes."
        )
    words.index = start
    return last


def _adjust(words: Words, resolver: NameResolver, _: str | None) -> Event:
    words.skip(":")
    start = words.index
    actor = resolver.player(words)
    words.index = start
    if not (changes := phrases.changes(words, resolver, actor)):
        raise UnreadableError('Say what changes, as in "adjust Ana -2 vp +4 fish for cash-in".')
    return e.Adjust(changes)


def _check(words: Words, resolver: NameResolver, _: str | None) -> Event:
    words.skip(":")
    player = resolver.anyone(words)
    words.skip(":", "has")
    return e.Check(player, **phrases.amounts(words, TRACKS) if words.peek() != END else {})


def _gap(words: Words, resolver: NameResolver, _: str | None) -> Event:
    if words.peek() != END:
        raise UnreadableError(
            'Write "gap" alone, with any remark after "#". If a turn ended in the gap, write as in'
            ' "resume turn 6" instead.'
        )
    return e.Gap()


def _resume(words: Words, resolver: NameResolver, _: str | None) -> Event:
    return e.Gap(resumed_turn(words))


def resumed_turn(words: Words) -> int:
    words.skip(":")
    words.skip("at", "from", "in", "on")
    words.skip("turn")
    words.skip(":")
    return words.number("a turn's number", least=1)


def _note(words: Words, resolver: NameResolver, _: str | None) -> Event:
    words.skip(":")
    text = words.free_text()
    if change := STRAY_CHANGE.search(text):
        message = f'{quote(change[0])} is in a note, and scores nothing. To book it, use "adjust".'
        resolver.doubts.append(("points-in-remark", message))
    return e.Note(text)


def _end(words: Words, resolver: NameResolver, _: str | None) -> Event:
    words.skip(":")
    said = words.text(words.index, words.stop)
    if END_OF_TURN.fullmatch(said):
        raise UnreadableError(
            '"end" ends the whole game. To end a turn, write "rot". A player\'s go needs no end.'
        )
    if _PART_OF_A_GAME.match(said) and not _WHOLE_GAME.search(said):
        message = 'This "end" ends the whole game. If only a turn ended, write "rot".'
        resolver.doubts.append(("doubtful-end", message))
    return e.End(words.free_text())


# Each action's reader, and a line to show when something is left over.
_GRAMMAR: Final[
    dict[str, tuple[Callable[[Words, NameResolver, str | None], Event | Events], str]]
] = {
    "explore": (_explore, "Ana explores Fiji > Tonga"),
    "deliver": (_deliver, "Ana delivers red to Tonga: +2 vp"),
    "gift": (exchange.gift, "Ana gives Ben bought small fish"),
    "reciprocate": (exchange.reciprocate, "Ben returns small shell"),
    "enhance": (exchange.enhance, "Ana enhances fish"),
    "discard": (_discard, "Ana discards stale small fish: +2 vp"),
    "build": (_build, "Ana builds proa: -5 fish"),
    "move": (_move, "Ana moves kahuna Fiji > Tonga"),
    "has": (_has, "Ana has 21 prestige 30 vp"),
    "pass": (_pass, "Ana passes"),
    "rot": (_rot, "rot: Ana -3 fish"),
    "market": (_market, "market red at Tonga -5"),
    "adjust": (_adjust, "adjust Ana -2 vp +4 fish for cash-in"),
    "check": (_check, "check Ana 12 prestige 9 vp"),
    "gap": (_gap, "gap"),
    "resume": (_resume, "resume turn 6"),
    "note": (_note, "note Cy finds enhancing too cheap"),
    "end": (_end, "end out of time"),
}
