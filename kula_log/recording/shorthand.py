"""What the scribe types, to events. A line with two readings is refused, never guessed."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Final

from msgspec import Struct

from engine.events import Deliver, Event, islands_of
from engine.words import fold, join, quote
from kula_log.formats.errors import UnreadableError
from kula_log.formats.notation.cast import NameResolver
from kula_log.formats.notation.events import VERB_WORDS, Events, parse_event, read_action, timed
from kula_log.formats.notation.punctuation import plain_marks, split_time
from kula_log.formats.notation.tokens import Known, Words
from kula_log.formats.vocabulary import KEYWORDS, VERBS
from kula_log.recording import next_moves, next_moves as prefixes
from kula_log.recording.live_game import LiveGame
from kula_log.recording.next_moves import AmbiguousError, ShortWords
from kula_log.recording.short_cast import PrefixResolver

# Each with the fewest letters that it takes. A slip of one letter must not end a turn.
PLAYER_VERBS: Final = {
    "explores": 1,
    "delivers": 1,
    "gives": 1,
    "returns": 1,
    "enhances": 2,
    "builds": 1,
    "moves": 1,
    "discards": 3,
    "passes": 1,
    "has": 1,
}
TABLE_VERBS: Final = {"market": 1, "check": 1, "adjust": 2, "rot": 3}
_ACTIONS: Final = VERBS | KEYWORDS
_RUN_ON: Final = re.compile(r" \d+(vp?|p|f|s)\b", re.IGNORECASE)  # the amount in "to Tonga 2v"


class Opening(Struct, frozen=True):
    """One way to read a line's first words: its verb, and the word for its player if any."""

    verb: str
    who: str | None
    length: int


def expand(line: str, game: LiveGame) -> Events:
    """Return the events of a line of notation or shorthand, or raise `UnreadableError`."""
    line = " ".join(line.split())
    time, rest = split_time(line)
    if time and not rest:
        raise UnreadableError(f'This time has no event. Write as in "[{time}] rot".')
    cast = NameResolver(game.header.players, game.islands, game.header.colours)
    cast.mover = game.state.exchange.mover if game.state.exchange else None
    try:
        event = parse_event(line, cast)
    except UnreadableError as error:
        return _expand_short(line, game, error)
    if not _has_prefixes(event, game):
        return (event,)
    try:
        return _expand_short(line, game, None)
    except AmbiguousError:
        raise
    except UnreadableError:
        return (event,)  # the engine names the stranger best


def may_be_delivery(line: str, game: LiveGame) -> bool:
    """Whether a line that was refused looks like a delivery, in shorthand or in full."""
    with suppress(UnreadableError):
        words = Words(plain_marks(split_time(line)[1]))
        verbs = {opening.verb for opening in openings(words, game)}
        # A misspelt player leaves no opening.
        return "delivers" in (verbs or fold(line).split())
    return False


def openings(words: Words, game: LiveGame) -> Iterator[Opening]:
    for verb in _verbs(words.peek(), PLAYER_VERBS | TABLE_VERBS):
        yield Opening(verb, None, 1)
    length = prefixes.name_length(words, game.header.players)
    who = words.text(0, length).strip('"')
    if prefixes.beginning_with(who, game.header.players):
        for verb in _verbs(words.peek(length), PLAYER_VERBS):
            yield Opening(verb, who, length + 1)


def _verbs(word: str, verbs: dict[str, int]) -> list[str]:
    return [
        verb
        for verb, fewest in verbs.items()
        if (len(word) >= fewest and verb.startswith(word)) or _ACTIONS.get(word) == _ACTIONS[verb]
    ]


def _has_prefixes(event: Event, game: LiveGame) -> bool:
    """Whether a line that reads as notation still has names to fill out."""
    named = [getattr(event, field) for field in ("player", "to") if hasattr(event, field)]
    named += [change.player for change in getattr(event, "changes", ())]
    if {fold(name) for name in named} - {fold(name) for name in game.header.players}:
        return True
    known = {fold(island) for island in game.islands}
    new = [island for island in islands_of(event) if fold(island) not in known]
    if any(map(_RUN_ON.search, new)):
        return True
    if isinstance(event, Deliver) and event.colour is None and len(event.path) > 1:
        first = event.path[0]  # as in "delivers r to Tonga"
        colours = prefixes.beginning_with(first.split()[0], next_moves.colours(game))
        if colours and first.islower() and first in new:
            return True
    # Written in full, Rapa is a new island beside Rapa Iti. Only "rapa" can be short for it.
    return any(
        game.header.islands or (island.islower() and not longer.islower())
        for island in new
        for longer in prefixes.beginning_with(island.split()[0], game.islands)
        if prefixes.beginning_with(island, [longer]) or island.islower()
    )


def _expand_short(line: str, game: LiveGame, as_notation: UnreadableError | None) -> Events:
    time, rest = split_time(line)
    rest = plain_marks(rest)
    readings: dict[Events, None] = {}
    failures: list[tuple[bool, int, UnreadableError]] = []
    for opening in openings(Words(rest), game):
        action = _ACTIONS[opening.verb]
        words, cast = ShortWords(rest), PrefixResolver(game, bare_kinds=action == "enhance")
        words.index = opening.length
        try:
            player = opening.who and prefixes.find(opening.who, game.header.players)
            readings[timed(read_action(action, player, words, cast), time, cast)] = None
        except UnreadableError as error:
            failures.append((isinstance(error, AmbiguousError), words.index, error))
    if len(readings) > 1:
        meanings = join((quote(game.wording(events[-1])) for events in readings), "or")
        raise AmbiguousError(f"This could be {meanings}. Type more of its first words.")
    if readings and not any(ambiguous for ambiguous, _, _ in failures):
        return next(iter(readings))
    if not failures:
        raise as_notation or UnreadableError(f"{quote(line)} is not an event.")
    # The reading that got furthest is the one that the scribe meant.
    ambiguous, _, failure = max(reversed(failures), key=lambda failure: failure[:2])
    in_full = Known(game.header.players).take(Words(rest), VERB_WORDS)
    raise as_notation if as_notation and in_full and not ambiguous else failure
