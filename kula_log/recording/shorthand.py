"""What the scribe types, to events. A line with two readings is refused, never guessed."""

import re
from collections.abc import Callable, Iterator
from typing import Any, Final, cast

from msgspec import Struct, structs

from engine import events as e
from engine.events import TRACKS, Event, Piece
from engine.turns import next_to_open
from engine.words import fold, join, quote
from kula_log.formats.errors import UnreadableError
from kula_log.formats.notation.events import parse_event, split_time
from kula_log.formats.notation.phrases import Cast
from kula_log.formats.notation.tokens import END, Known, Words
from kula_log.formats.spelling import islands_of
from kula_log.formats.vocabulary import KEYWORDS, VERBS
from kula_log.recording import abbreviations as short, next_moves, prefixes
from kula_log.recording.live_game import Table
from kula_log.recording.prefixes import AmbiguousError

Events = tuple[Event, ...]

# Each with the fewest letters that it takes. A slip of one letter must not end a turn.
PLAYER_VERBS: Final = {
    "explores": 1,
    "delivers": 1,
    "gives": 1,
    "returns": 1,
    "enhances": 2,
    "builds": 1,
    "moves": 1,
}
TABLE_VERBS: Final = {"market": 1, "check": 1, "adjust": 2, "rot": 3}
_MEANINGS: Final = VERBS | KEYWORDS
_RUN_ON: Final = re.compile(r" \d+(vp?|p|f|s)\b", re.IGNORECASE)  # the amount in "to Tonga 2v"


class Opening(Struct, frozen=True):
    """One way to read a line's first words: its verb, and the word for its player if any."""

    verb: str
    who: str | None
    length: int


def expand(line: str, table: Table) -> Events:
    """Return the events of a line of notation or shorthand, or raise `UnreadableError`."""
    line = " ".join(line.split())
    try:
        event = parse_event(line, Cast(table.header.players, table.islands, table.header.colours))
    except UnreadableError as error:
        return _expand_short(line, table, error)
    if not _has_prefixes(event, table):
        return (event,)
    try:
        return _expand_short(line, table, None)
    except AmbiguousError:
        raise
    except UnreadableError:
        return (event,)  # the engine names the stranger best


def openings(words: Words, table: Table) -> Iterator[Opening]:
    for verb in _verbs(words.peek(), PLAYER_VERBS | TABLE_VERBS):
        yield Opening(verb, None, 1)
    length = prefixes.name_length(words, table.header.players)
    who = words.text(0, length).strip('"')
    if prefixes.beginning_with(who, table.header.players):
        for verb in _verbs(words.peek(length), PLAYER_VERBS):
            yield Opening(verb, who, length + 1)


def _verbs(word: str, verbs: dict[str, int]) -> list[str]:
    return [
        verb
        for verb, fewest in verbs.items()
        if (len(word) >= fewest and verb.startswith(word)) or _MEANINGS.get(word) == _MEANINGS[verb]
    ]


def _has_prefixes(event: Event, table: Table) -> bool:
    """Whether a line that reads as notation still has names to fill out."""
    named = [getattr(event, field) for field in ("player", "to") if hasattr(event, field)]
    named += [change.player for change in getattr(event, "changes", ())]
    if {fold(name) for name in named} - {fold(name) for name in table.header.players}:
        return True
    known = {fold(island) for island in table.islands}
    if any(fold(name) not in known and _RUN_ON.search(name) for name in islands_of(event)):
        return True
    if isinstance(event, e.Deliver) and event.colour is None and len(event.path) > 1:
        first = event.path[0]  # as in "delivers r to Tonga"
        colours = prefixes.beginning_with(first.split()[0], next_moves.colours(table))
        if colours and first.islower() and fold(first) not in known:
            return True
    # Written in full, Rapa is a new island beside Rapa Iti. Only "rapa" can be short for it.
    return any(
        table.header.islands or (island.islower() and not longer.islower())
        for island in islands_of(event)
        if fold(island) not in known
        for longer in prefixes.beginning_with(island, table.islands)
    )


def _expand_short(line: str, table: Table, as_notation: UnreadableError | None) -> Events:
    readings: dict[Events, None] = {}
    failures: list[tuple[bool, int, UnreadableError]] = []
    for opening in openings(split_time(line)[1], table):
        time, words = split_time(line)
        words.index = opening.length
        try:
            events = _READERS[opening.verb](words, table, opening.who)
            words.finish(_EXAMPLES[opening.verb])
            readings[tuple(structs.replace(event, time=time) for event in events)] = None
        except UnreadableError as error:
            failures.append((isinstance(error, AmbiguousError), words.index, error))
    if len(readings) > 1:
        meanings = join((quote(table.wording(events[-1])) for events in readings), "or")
        raise AmbiguousError(f"This could be {meanings}. Type more of its first words.")
    if readings and not any(ambiguous for ambiguous, _, _ in failures):
        return next(iter(readings))
    if not failures:
        raise as_notation or UnreadableError(f"{quote(line)} is not an event.")
    # The reading that got furthest is the one that the scribe meant.
    ambiguous, _, failure = max(reversed(failures), key=lambda failure: failure[:2])
    words = split_time(line)[1]
    in_full = Known(table.header.players).take(words, frozenset(VERBS))
    raise as_notation if as_notation and in_full and not ambiguous else failure


def _actor(table: Table, who: str | None, obvious: list[str], example: str) -> str:
    if who is not None:
        return prefixes.find(who, table.header.players) or who
    if len(obvious) == 1:
        return obvious[0]
    among = f" ({join(obvious, 'or')})" if obvious else ""
    raise UnreadableError(f'Say who does this{among}, as in "{_EXAMPLES[example]}".')


def _route(words: Words, table: Table, *, may_be_new: bool) -> tuple[str, str]:
    ends = short.islands(words, table, may_be_new=may_be_new)
    if len(ends) != 2:
        raise UnreadableError(
            f'A route joins two islands, and this has {len(ends)}. Put ">" between them if a name'
            " has spaces."
        )
    return ends[0], ends[1]


def _one_island(words: Words, table: Table, *, may_be_new: bool = False) -> str:
    if words.peek(1) not in (END, ":") and not words.at_number(1):  # else it begins Atiu
        words.skip("at")
    found = short.islands(words, table, may_be_new=may_be_new)
    if len(found) != 1:
        raise UnreadableError("Name one island, in quotes if it is new and has spaces.")
    return found[0]


def _explore(words: Words, table: Table, who: str | None) -> Events:
    due = next_to_open(table.state)
    player = _actor(table, who, [due] if due else [], "explores")
    route = _route(words, table, may_be_new=True)
    return (e.Explore(player, route, short.changes(words, table, player)),)


def _deliver(words: Words, table: Table, who: str | None) -> Events:
    player = _actor(table, who, [], "delivers")
    alone = words.peek(1) in (END, ":", ",", ">") or words.at_number(1)
    coloured = not alone and prefixes.beginning_with(
        words.peek(), [*next_moves.colours(table), "gray"]
    )
    colour = short.colour(words, table) if coloured else None
    if not (path := short.islands(words, table)):
        raise words.unexpected("the path, or its last island")
    # What a delivery pays is a gain, so its sign may be left out.
    return (
        e.Deliver(player, tuple(path), colour, short.changes(words, table, player, signed=False)),
    )


def _give(words: Words, table: Table, who: str | None) -> Events:
    exchange = table.state.exchange
    if exchange is None and who is None:
        raise UnreadableError("No delivery is open, and kula changes hands only in one.")
    to = None
    others = [name for name in table.header.players if exchange is None or name != exchange.mover]
    if not short.at_item(words) or words.peek() in map(fold, others):
        by_prefix = others if prefixes.beginning_with(words.peek(), others) else None
        to = prefixes.take(words, by_prefix or table.header.players, "a player")
    item = short.item(words)
    if to is None and words.skip("to"):
        to = short.player(words, table)
    player = _actor(table, who, [exchange.mover] if exchange else [], "gives")
    if to is None:
        open_to = list(next_moves.gifts(table.state))
        if len(open_to) != 1:
            among = f" ({join(open_to, 'or')})" if open_to else ""
            raise UnreadableError(f'Say who gets the gift{among}, as in "{_EXAMPLES["gives"]}".')
        to = open_to[0]
    return _hand_over(words, item, player, to)


def _return(words: Words, table: Table, who: str | None) -> Events:
    item = short.item(words)
    waiting = next_moves.due_to_return(table.state)
    if who is None and not waiting:
        raise UnreadableError("No gift is waiting for an answer.")
    player = _actor(table, who, waiting, "returns")
    return _hand_over(words, item, player, None)


def _hand_over(words: Words, item: dict[str, Any], player: str, to: str | None) -> Events:
    if "kind" not in item or "size" not in item:
        raise UnreadableError(
            "Give the item's size and kind: sf, lf, ss or ls, after b if it was bought."
        )
    terms, before = short.terms(words), cast(Events, ())
    if item["size"] == "enhanced":
        before = (_enhancement(player, item, terms),)
        item, terms = {"kind": item["kind"], "size": "large"}, {"stood": "stood" in terms}
    fields = {"player": player, **item, **terms}
    return (*before, e.Gift(to=to, **fields) if to else e.Reciprocate(**fields))


def _enhance(words: Words, table: Table, who: str | None) -> Events:
    words.index += (bare := words.peek() in ("f", "s"))
    item = {"kind": "fish" if words.peek(-1) == "f" else "shell"} if bare else short.item(words)
    if "kind" not in item or item.get("size") == "large":
        raise UnreadableError('Say which small item is enhanced, as in "en fish".')
    state = table.state
    able = {
        move[0].player: None
        for moves in (*next_moves.gifts(state).values(), *next_moves.returns(state).values())
        for move in moves
        if isinstance(move[0], e.Enhance) and move[0].kind == item["kind"]
    }
    return (_enhancement(_actor(table, who, list(able), "enhances"), item, short.terms(words)),)


def _enhancement(player: str, item: dict[str, Any], terms: dict[str, Any]) -> Event:
    if item.get("source") == "bought":
        raise UnreadableError(
            f'Only a held item is enhanced. Give a "bought large {item["kind"]}".'
        )
    return e.Enhance(player, item["kind"], item.get("source", "held"), **terms)


def _build(words: Words, table: Table, who: str | None) -> Events:
    player = _actor(table, who, [], "builds")
    piece = cast(Piece, prefixes.take(words, ("proa", "explorer", "kahuna"), "a piece"))
    at = _one_island(words, table) if piece == "kahuna" else None
    return (e.Build(player, piece, at, changes=short.changes(words, table, player)),)


def _move(words: Words, table: Table, who: str | None) -> Events:
    player = _actor(table, who, [], "moves")
    words.skip("kahuna")
    leaving, at = _route(words, table, may_be_new=False)
    return (e.Build(player, "kahuna", at, leaving, short.changes(words, table, player)),)


def _market(words: Words, table: Table, _: str | None) -> Events:
    colour, at = short.colour(words, table), _one_island(words, table, may_be_new=True)
    change = words.number("a number of markets", signed=True) if words.peek() != END else 1
    return (e.Market(colour, at, change),)


def _check(words: Words, table: Table, _: str | None) -> Events:
    return (e.Check(short.player(words, table), **short.amounts(words, TRACKS)),)


def _adjust(words: Words, table: Table, _: str | None) -> Events:
    player = short.player(words, table)
    if not (changes := short.changes(words, table, player)):
        raise words.unexpected('a change, such as "-2v"')
    return (e.Adjust(changes),)


def _rot(words: Words, table: Table, _: str | None) -> Events:
    before = short.changes(words, table, None)
    stood = words.skip("stood")
    return (e.Rot(before + short.changes(words, table, None), stood),)


_READERS: dict[str, Callable[[Words, Table, str | None], Events]] = {
    "explores": _explore,
    "delivers": _deliver,
    "gives": _give,
    "returns": _return,
    "enhances": _enhance,
    "builds": _build,
    "moves": _move,
    "market": _market,
    "check": _check,
    "adjust": _adjust,
    "rot": _rot,
}
_EXAMPLES: Final = {
    "explores": "ana e fiji tonga",
    "delivers": "ana d red fiji tonga 2v",
    "gives": "g ben bls",
    "returns": "ben r sf",
    "enhances": "ana en fish",
    "builds": "ana b proa -5f",
    "moves": "ana m fiji tonga",
    "market": "m red tonga",
    "check": "c ana 12p 9v",
    "adjust": "ad ana -2v +4f",
    "rot": "rot ana -3f",
}
