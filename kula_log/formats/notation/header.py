"""The header lines of the notation."""

from collections.abc import Callable, Sequence
from typing import Any, get_args

import msgspec

from engine.events import Resources
from engine.header import FORMAT, Header, Holdings, Kula, Origin, Simulation
from engine.limits import MAX_PLAYERS, MIN_PLAYERS
from engine.rules import PRESETS, Rules, make_rules
from engine.settings import SettingError
from engine.words import quote
from kula_log.formats.dates import parse_date
from kula_log.formats.errors import UnreadableError
from kula_log.formats.fields import build, each_once, require_known_format
from kula_log.formats.game_builder import GameBuilder
from kula_log.formats.notation import phrases
from kula_log.formats.notation.events import RESOURCES, VERB_WORDS
from kula_log.formats.notation.phrases import COMMA, Cast
from kula_log.formats.notation.shortcuts import BoardPart
from kula_log.formats.notation.tokens import END, Known, Words
from kula_log.formats.spelling import Names
from kula_log.formats.vocabulary import HEADER_WORDS, KEYWORDS, TRACKS

_HAS = frozenset({"has", "have", "had", "holds"})
ANY_VERB = VERB_WORDS | _HAS
_COUNTABLE = TRACKS | {"proa": "proas", "explorer": "explorers"}
_COUNTABLE |= {"proas": "proas", "explorers": "explorers"}
_MAY_REPEAT = ("tag", "has", "board", "islands", "colours")


def line_kind(words: Words, players: Known) -> str | None:
    """Return the line's header word, "has", "turn" or "event", or None if it is none of them."""
    first = words.peek()
    if not players.take(words, ANY_VERB):
        if first in HEADER_WORDS:
            return HEADER_WORDS[first]
        if first in KEYWORDS:
            return "event"
        if first == "turn":
            return "turn"
        words.index = words.find(ANY_VERB)
    verb, words.index = words.peek(), 0
    return "has" if verb in _HAS else "event" if verb else None


def player_names(words: Words) -> list[str]:
    """Read a `players` line."""
    words.index = 1
    words.skip(":")
    names = _names(words)
    if not MIN_PLAYERS <= len(names) <= MAX_PLAYERS:
        raise UnreadableError(
            f"A game has {MIN_PLAYERS} to {MAX_PLAYERS} players, not {len(names)}."
            ' Write as in "players Ana, Mary Ann, Cy".'
        )
    return list(_header({"players": names}).players)


class HeaderReader:
    """Reads a game's header lines into a builder, and leaves `cast` ready for its events."""

    def __init__(self, builder: GameBuilder) -> None:
        self.cast = Cast(())
        self._builder = builder
        self._fields: dict[str, Any] = {}
        self._holders = Names()  # the players, and any stranger in the position
        self._line = builder.line

    def read(self, lines: Sequence[tuple[int, str, Words | BoardPart]]) -> None:
        """Read the lines, each with its number and kind. Any fault leaves no header."""
        first: dict[str, int] = {}
        sound = True
        # Names first, since the other lines use them.
        for self._line, kind, words in sorted(lines, key=lambda line: line[1] not in _NAMING):
            try:
                if isinstance(words, BoardPart):
                    self._draw(words)
                    continue
                if first.setdefault(kind, self._line) != self._line and kind not in _MAY_REPEAT:
                    raise UnreadableError(f'"{kind}" is already on line {first[kind]}. Keep one.')
                if kind != "has":
                    words.index = 1
                    words.skip(":")
                self._fields.update(_READERS[kind](self, words))
                words.finish(_EXAMPLES[kind])
            except (UnreadableError, SettingError) as error:
                self._builder.refuse(self._line, str(error))
                sound = False
                if self._builder.given_up:
                    return
        if sound:
            try:
                self._builder.header = _header(self._fields)
            except UnreadableError as error:
                self._builder.refuse(self._builder.line, str(error))

    def _players(self, words: Words) -> dict[str, Any]:
        names = player_names(words)
        self.cast.players, self._holders = Known(names), Names(tuple(names))
        return {"players": names}

    def _listing(self, field: str, known: Known, words: Words) -> dict[str, Any]:
        names = _names(words)
        names = [*self._fields.get(field, ()), *names]
        phrases.require_short(names, field)
        for name in names:
            known.add(name)
        return {field: names}

    def _tag(self, words: Words) -> dict[str, Any]:
        tags = self._fields.setdefault("tags", {})
        name = words.phrase(words.index + 1, "the tag's name")
        if name in tags:
            raise UnreadableError(f"There is already a tag {quote(name)}. Keep one.")
        words.skip(":")
        tags[name] = words.free_text()
        return {}

    def _resume(self, words: Words) -> dict[str, Any]:
        words.skip("at", "from")
        words.skip("turn")
        words.skip(":")
        self._position()["turn"] = words.number("a turn's number", least=1)
        return {}

    def _position(self) -> dict[str, Any]:
        position: dict[str, Any] = self._fields.setdefault("position", {"players": {}})
        return position

    def _has(self, words: Words) -> dict[str, Any]:
        name = self.cast.players.take(words, _HAS) or words.phrase(words.find(_HAS), "a name")
        name = self._holders[name]
        held = self._position()["players"].setdefault(name, {})
        mentioned = [name]
        words.index += 1
        words.skip(*phrases.ARTICLES)
        if words.skip("route"):
            mentioned += (route := phrases.route(words, self.cast))
            held.setdefault("routes", []).append(route)
        elif words.skip("kahuna"):
            words.expect({"at": "at", "on": "at"}, 'the word "at"')
            mentioned += "kahuna", (at := phrases.island(words, self.cast))
            held.setdefault("kahuna", []).append(at)
        elif words.at_number():
            for unit, amount in phrases.amounts(words, _COUNTABLE).items():
                if amount < 0:  # refused here, where the line is known, if it counts pieces
                    build(Holdings, {unit: amount})
                if held.setdefault(unit, amount) != amount:
                    raise UnreadableError(f"{name} already has {held[unit]} {unit}. Keep one.")
        else:
            kind, size, source = phrases.item(words)
            held.setdefault("kula", []).append(Kula(kind, size, stale=source == "stale"))
        for word in mentioned:
            self._builder.mentions.setdefault(word, self._line)
        return {}

    def _board(self, words: Words) -> dict[str, Any]:
        if words.peek() == END:
            self._fields.setdefault("board", {"islands": {}, "routes": []})
        elif words.expect({"island": "island", "route": "route"}, "a part of a board") == "route":
            ends = phrases.route(words, self.cast, frozenset({"yields"}))
            pays = words.expect(RESOURCES, "a resource") if words.skip("yields") else None
            self._draw(BoardPart(ends, pays=pays))
        else:
            name = phrases.island(words, self.cast, frozenset({"at"}))
            words.expect({"at": "at"}, 'the word "at"')
            self._draw(BoardPart((name,), (words.number("its x"), words.number("its y"))))
        return {}

    def _draw(self, part: BoardPart) -> None:
        board = self._fields.setdefault("board", {"islands": {}, "routes": []})
        for island in part.islands:
            self.cast.islands.add(island)
        if part.place is None:
            board["routes"].append((*part.islands, part.pays))
        elif board["islands"].setdefault(part.islands[0], part.place) != part.place:
            raise UnreadableError(f"{quote(part.islands[0])} is already on the board. Keep one.")


def _header(fields: dict[str, Any]) -> Header:
    try:
        return msgspec.convert(fields, Header)
    except msgspec.ValidationError:
        return build(Header, fields)  # far slower, but it says what is wrong


def _names(words: Words) -> list[str]:
    """Read names separated by commas, or by spaces if there is no comma."""
    names = []
    by_commas = words.find(COMMA) < words.stop
    while words.peek() != END:
        stop = words.find(COMMA) if by_commas else words.index + 1
        while not by_commas and stop < words.stop and words.tokens[stop][0] != " ":
            stop += 1
        if "and" in words.keys[words.index : stop] and (stop == words.stop or not by_commas):
            raise UnreadableError('Is "and" part of a name? Put commas between names, or quotes.')
        names.append(words.phrase(stop, "a name"))
        phrases.require_short(names, "names")
        words.skip(",")
    return names


def read_rules(words: Words) -> Rules:
    """Take a preset and the settings that differ from it."""
    settings: list[tuple[str, str]] = []
    while words.peek() != END:
        part = words.phrase(words.find(COMMA), "a setting", limit=2000)
        name, _, value = " ".join(part.replace("=", " ").replace(":", " ").split()).partition(" ")
        if not value and (not settings or name.lower() in PRESETS):
            name, value = "base", name
        elif name.lower() in PRESETS or name.isdecimal():
            raise UnreadableError(
                "Put commas between settings, and spaces between a list's numbers, as in"
                f' "{_EXAMPLES["rules"]}".'
            )
        settings.append((name.lower(), value))
        words.skip(",")
    return make_rules(each_once(settings))


def _switch(word: str, field: str, words: Words) -> dict[str, Any]:
    words.expect({word: word, word.removesuffix("s"): word}, f'the word "{word}"')
    return {field: True}


def _simulation(words: Words) -> dict[str, Any]:
    text = words.free_text()
    try:
        return {"simulation": msgspec.json.decode(text, type=Simulation)}
    except (msgspec.DecodeError, RecursionError):
        from kula_log.formats.json.loose import parse_json

        return {"simulation": build(Simulation, parse_json(text))}


def _format(words: Words) -> dict[str, Any]:
    require_known_format(words.number("a format's number", least=FORMAT))
    return {}


def _origin(words: Words) -> dict[str, Any]:
    origins = {word: word for word in get_args(Origin)}
    return {"origin": words.expect(origins, "an origin")}


_NAMING = ("players", "islands", "colours")
_READERS: dict[str, Callable[[HeaderReader, Words], dict[str, Any]]] = {
    "players": HeaderReader._players,
    "islands": lambda self, words: self._listing("islands", self.cast.islands, words),
    "colours": lambda self, words: self._listing("colours", self.cast.colours, words),
    "tag": HeaderReader._tag,
    "resume": HeaderReader._resume,
    "has": HeaderReader._has,
    "board": HeaderReader._board,
    "title": lambda _, words: {"title": words.free_text()},
    "id": lambda _, words: {"id": words.phrase(words.stop, "an id")},
    "date": lambda _, words: {"date": parse_date(words.phrase(words.stop, "a date"))},
    "origin": lambda _, words: _origin(words),
    "rules": lambda _, words: {"rules": read_rules(words)},
    "start": lambda _, words: {"start": Resources(**phrases.amounts(words, RESOURCES, least=0))},
    "track": lambda _, words: _switch("markets", "track_markets", words),
    "score": lambda _, words: _switch("sheet", "score_sheet", words),
    "simulation": lambda _, words: _simulation(words),
    "format": lambda _, words: _format(words),
}
_EXAMPLES = dict.fromkeys(_READERS, "players Ana, Ben, Cy") | {
    "resume": "resume turn 3",
    "has": "Ana has stale small fish",
    "board": "board island Fiji at 120 340",
    "origin": "origin simulated",
    "rules": "rules advanced, prestige_end 39, multiplier_steps 15 30",
    "start": "start 5 fish 5 shells",
    "track": "track markets",
    "score": "score sheet",
    "format": "format 1",
}
