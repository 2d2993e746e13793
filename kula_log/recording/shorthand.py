"""What the scribe types, to events. A line with two readings is refused, never guessed."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Final

from msgspec import Struct

from engine.events import Deliver, Enhance, Event, islands_of
from engine.header import COLOURS
from engine.problems import UnreadableError
from engine.turns import next_to_open
from engine.words import fold, join, quote, suggest
from kula_log.formats.notation.events import VERB_WORDS, parse_event, read_action, timed
from kula_log.formats.notation.exchange import Events
from kula_log.formats.notation.punctuation import plain_marks, split_time
from kula_log.formats.notation.resolver import ITEM_PARTS, NameResolver, Role
from kula_log.formats.notation.tokens import ARROWS, END, Known, Words
from kula_log.formats.vocabulary import KEYWORDS, VERBS
from kula_log.recording import next_moves, prefixes
from kula_log.recording.live_game import LiveGame
from kula_log.recording.prefixes import AmbiguousError, ShortWords

_ITEM_CODE: Final = re.compile(r"([bfs]?)([sle])([fs])")
_CODED: Final = (
    {"b": "bought", "f": "fresh", "s": "stale"},
    {"s": "small", "l": "large", "e": "enhanced"},
    {"f": "fish", "s": "shell"},
)
_ITEM_WORDS: Final = {
    word: (part, term) for part, terms in ITEM_PARTS.items() for word, term in terms.items()
} | {"enhanced": ("size", "enhanced")}
_SHORTEST_NEW_NAME: Final = 3  # anything shorter is more likely a slip for a prefix


class PrefixResolver(NameResolver):
    """With `bare_kinds`, "f" and "s" are a fish and a shell, as after "enhances"."""

    terse = True

    def __init__(self, game: LiveGame, *, bare_kinds: bool = False) -> None:
        super().__init__(game.header.players, game.islands, game.header.colours)
        self._game, self._bare_kinds = game, bare_kinds
        self.mover = game.state.exchange.mover if game.state.exchange else None

    def player(self, words: Words) -> str | None:
        return None if words.at_number() else self.anyone(words)

    def anyone(self, words: Words) -> str:
        return prefixes.take(words, self.players.names, "a player")

    def recipient(self, words: Words) -> str | None:
        others = [name for name in self.players.names if name != self.mover]
        at_item = words.peek() in _ITEM_WORDS or _ITEM_CODE.fullmatch(words.peek())
        if at_item and words.peek() not in map(fold, others):
            return None
        if prefixes.beginning_with(words.peek(), others):
            return prefixes.take(words, others, "a player")
        return self.anyone(words)

    def obvious(self, role: Role, kind: str | None = None) -> str:
        able = self._able(role, kind)
        if len(able) == 1:
            return able[0]
        if role == "gift":
            raise UnreadableError("No delivery is open, and kula changes hands only in one.")
        if role == "reciprocate" and not able:
            raise UnreadableError("No gift is waiting for an answer.")
        among = f" ({join(able, 'or')})" if able else ""
        if role == "recipient":
            raise UnreadableError(f'Say who gets the gift{among}, as in "g ben bls".')
        raise UnreadableError(f"Say who does this{among}: begin with a player's first letters.")

    def item_word(self, words: Words) -> list[tuple[str, str]]:
        key = words.peek()
        if self._bare_kinds and key in _CODED[-1]:
            return [("kind", _CODED[-1][words.take()])]
        if code := _ITEM_CODE.fullmatch(key):
            words.index += 1
            coded = zip(ITEM_PARTS, _CODED, code.groups(), strict=True)
            return [(part, meanings[letter]) for part, meanings, letter in coded if letter]
        what = "an item's word, or a code such as bls for bought large shell"
        if len(key) == 1:  # not ambiguous but no item at all, so "m r f" can be a market
            raise UnreadableError(f"{quote(key)} is not {what}.")
        usual = [word for word, (_, term) in _ITEM_WORDS.items() if word == term]
        return [_ITEM_WORDS[prefixes.take(words, [key] if key in _ITEM_WORDS else usual, what)]]

    def colour(self, words: Words) -> str:
        """Take a colour. Those that the game has named are the ones to tell apart."""
        named, key = self._game.colours, words.peek()
        if prefixes.beginning_with(key, named) and key not in COLOURS:
            return prefixes.take(words, named, "a colour")
        usual = COLOURS if key == "gray" else next_moves.colours(self._game)
        return prefixes.take(words, usual, "a colour")

    def cargo(self, words: Words) -> str | None:
        alone = words.peek(1) in (END, ":", ",", ">") or words.at_number(1)
        colours = [*next_moves.colours(self._game), "gray"]
        if alone or not prefixes.beginning_with(words.peek(), colours):
            return None
        return self.colour(words)

    def island(self, words: Words, before: frozenset[str] = frozenset(), new: bool = True) -> str:
        found = self.path(words, before, new)
        if len(found) != 1:
            raise UnreadableError("Name one island, in quotes if it is new and has spaces.")
        return found[0]

    def path(
        self, words: Words, before: frozenset[str] = frozenset(), new: bool = True
    ) -> tuple[str, ...]:
        """Take islands up to the changes: a word for each, or any words between arrows."""
        stop = words.index
        while not _ends_islands(words, stop - words.index):
            stop += 1
        arrows = [at for at in range(words.index, stop) if words.keys[at] in ARROWS - {"to"}]
        found: list[str] = []
        while words.index < stop:
            if words.index in arrows or self._at_word_to(words):
                words.index += 1
                continue
            end = min(stop, words.index + prefixes.name_length(words, self._game.islands))
            if arrows:
                end = next(at for at in (*arrows, stop) if at > words.index)
            found.append(self._island_up_to(words, end, new))
        return tuple(found)

    def voyage(self, words: Words) -> tuple[str, ...]:
        if not (path := self.path(words, new=False)):
            raise words.unexpected("the path, or its last island")
        return path

    def _able(self, role: Role, kind: str | None) -> list[str]:
        state = self._game.state
        match role:
            case "explore":
                return list(filter(None, [next_to_open(state)]))
            case "gift":
                return list(filter(None, [self.mover]))
            case "recipient":
                return list(next_moves.gifts(state))
            case "reciprocate":
                return next_moves.due_to_return(state)
            case "enhance":
                offers = *next_moves.gifts(state).values(), *next_moves.returns(state).values()
                firsts = (move[0] for moves in offers for move in moves)
                owners = (e.player for e in firsts if isinstance(e, Enhance) and e.kind == kind)
                return list(dict.fromkeys(owners))
        return []

    def _at_word_to(self, words: Words) -> bool:
        """Whether "to" stands here as in "to Tonga", and not as the start of Tonga."""
        if words.peek() != "to" or _ends_islands(words, 1):
            return False
        islands, rest = self._game.islands, Words(words.text(words.index + 1, words.stop))
        name = fold(rest.text(0, prefixes.name_length(rest, islands)))
        in_full = not VERBS.keys().isdisjoint(words.keys[: words.index])
        rivals = prefixes.beginning_with("to", islands)
        if rivals and not in_full and name not in map(fold, islands):
            meanings = join(["the word itself", *rivals], "or")
            raise AmbiguousError(f'"to" could be {meanings}. Leave it out, or type more of it.')
        return True

    def _island_up_to(self, words: Words, end: int, may_be_new: bool) -> str:
        islands, listed = self._game.islands, self._game.header.islands
        quoted = words.at_quote()
        word = self.name(words, end, "an island")
        if quoted:
            return word
        if known := prefixes.find(word, islands):
            return known
        if may_be_new and not listed and len(word) >= _SHORTEST_NEW_NAME:
            return " ".join(part[0].upper() + part[1:] for part in word.split())
        message = f"{quote(word)} begins no island of this game. {suggest(word, islands)}".strip()
        raise UnreadableError(message if listed else f"{message} If it is new, put it in quotes.")


def _ends_islands(words: Words, ahead: int) -> bool:
    return words.peek(ahead) in (END, ":", ",") or words.at_number(ahead)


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
    resolver = NameResolver(game.header.players, game.islands, game.header.colours)
    resolver.mover = game.state.exchange.mover if game.state.exchange else None
    try:
        event = parse_event(line, resolver)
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
        words, resolver = ShortWords(rest), PrefixResolver(game, bare_kinds=action == "enhance")
        words.index = opening.length
        try:
            player = opening.who and prefixes.find(opening.who, game.header.players)
            readings[timed(read_action(action, player, words, resolver), time, resolver)] = None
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
