"""The header lines of the notation."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, get_args

import msgspec
from msgspec import structs

from engine.clauses import Clause, Clauses
from engine.events import Has, Resources, islands_of
from engine.game import WINNER
from engine.header import COLOURS, Board, Header, Origin, Simulation
from engine.problems import UnreadableError
from engine.settings import SettingError
from engine.words import fold, quote
from kula_log.formats.dates import parse_date
from kula_log.formats.fields import build, require_known_format
from kula_log.formats.game_builder import GameBuilder
from kula_log.formats.notation import phrases
from kula_log.formats.notation.about import ABOUT, ABOUT_PLAYERS, about_kind, take_about
from kula_log.formats.notation.events import VERB_WORDS, resumed_turn
from kula_log.formats.notation.free_text import account_for
from kula_log.formats.notation.name_lists import read_names, read_players
from kula_log.formats.notation.phrases import RESOURCES
from kula_log.formats.notation.resolver import NameResolver, require_short
from kula_log.formats.notation.rules import CLAUSE_EXAMPLE, RULES_EXAMPLE, read_clause, read_rules
from kula_log.formats.notation.suggestions import suggestion
from kula_log.formats.notation.tokens import END, Known, Words
from kula_log.formats.spelling import Names
from kula_log.formats.vocabulary import HEADER_WORDS, KEYWORDS, MINUS_SIGNS, TRACKS, VERBS

BLANK = "blank"
_HAS = frozenset(word for word, action in VERBS.items() if action == "has")
_MAY_REPEAT = ("tag", "has", "clause", "board", "islands", "colours", BLANK, *ABOUT_PLAYERS)
_SCORE_NOTHING = ("title", "date", "tag")  # so a fault in one is only a hint
FREE_TEXT = (
    "title",
    "id",
    "tag",
    "simulation",
    "clause",
)  # lines that are taken as they were typed
_STOP = re.compile(r"\.(?= ?[>:,]| to )")
_STOP_WITHIN_A_LINE = re.compile(rf"(?<!\S)\w{{1,20}}{_STOP.pattern}")
_MAP = ("islands", "board")
_MOST_DRAWN = 1_000  # lines of a map that is worth remembering
_COLON = frozenset({":"})

HeaderLine = tuple[int, str, Words]  # its number, its kind and its words


def line_kind(words: Words, players: Known) -> str | None:
    """Return the line's header word, "about", "winner", "has", "turn", "event", or None."""
    if kind := about_kind(words, players):
        return kind
    first = words.peek()
    if not players.take(words, VERB_WORDS):
        if first in HEADER_WORDS:
            return HEADER_WORDS[first]
        if first in KEYWORDS:
            return "event"
        if first == "turn" or (first == BLANK and words.find(_COLON) < words.stop):
            return first
        words.index = words.find(VERB_WORDS)
    verb, words.index = words.peek(), 0
    if verb in _HAS:
        return "has"
    return "event" if verb else None


def player_names(words: Words) -> list[str]:
    """Return the names of a `players` line, as far as that line alone shows them."""
    return list(_header({"players": [name for name, _ in read_players(words)]}).players)


class HeaderReader:
    """Reads a game's header lines into a builder, and leaves `resolver` ready for its events."""

    def __init__(self, builder: GameBuilder, text: str = "") -> None:
        self.resolver = NameResolver(())
        if _STOP.search(text):  # which is far quicker to look for
            self.resolver.abbreviations = set(map(fold, _STOP_WITHIN_A_LINE.findall(text)))
        self._builder, self._text = builder, text
        self._fields: dict[str, Any] = {}
        self._clauses: dict[str, Clause] = {}
        self._holders = Names()  # the players, and any stranger in the position
        self._line = builder.line

    def read(self, lines: Sequence[HeaderLine]) -> None:
        """Read the lines, whose words are left as they are. Any fault leaves no header."""
        drawn = tuple([(kind, "".join(words.tokens)) for _, kind, words in lines if kind in _MAP])
        is_shared = 1 < len(drawn) <= _MOST_DRAWN and not self.resolver.abbreviations
        if found := is_shared and _plain_map(drawn):
            self._fields.update(islands=tuple(found[0].names), board=found[1])
            self.resolver.islands = found[0].copy()
            lines = [line for line in lines if line[1] not in _MAP]
        self.read_each(lines)

    def read_each(self, lines: Sequence[HeaderLine]) -> None:
        first: dict[str, int] = {}
        sound = True
        # Names first, since the other lines use them.
        for self._line, kind, shared in sorted(lines, key=_names_nothing):
            words = shared.copy()
            try:
                if first.setdefault(kind, self._line) != self._line and kind not in _MAY_REPEAT:
                    raise UnreadableError(f'"{kind}" is already on line {first[kind]}. Keep one.')
                if kind != "has":
                    words.index = 1
                    words.skip(":", *(() if kind in FREE_TEXT else MINUS_SIGNS))
                self._fields.update(_READERS[kind](self, words))
                words.finish(_EXAMPLES[kind])
                if words.has_comment:
                    self._builder.comment(self._line)
                for doubt in self.resolver.take_doubts():
                    self._builder.hint(self._line, *doubt)
            except (UnreadableError, SettingError) as error:
                if kind in _SCORE_NOTHING:
                    message = f"{error} The game is read without this {kind}."
                    self._builder.hint(self._line, f"doubtful-{kind}", message)
                    continue
                line = words.text(0, words.stop)
                mended = suggestion(line, self.resolver) if kind == "has" else None
                self._builder.refuse(self._line, mended.message(error) if mended else str(error))
                sound = False
                if self._builder.given_up:
                    return
        if sound:
            try:
                header = _header(self._fields)
                rules = structs.replace(header.rules, clauses=self._clauses or Clauses())
                self._builder.header = structs.replace(header, rules=rules)
            except (UnreadableError, SettingError) as error:
                self._builder.refuse(self._builder.line, str(error))

    def _players(self, words: Words) -> dict[str, Any]:
        listed = read_players(words, self._text)
        names = list(_header({"players": [name for name, _ in listed]}).players)
        for name, remark in listed:
            if remark:
                tag = "colour" if fold(remark) in COLOURS else "remark"
                self._builder.player_tags[name] = {tag: remark}
        self.resolver.players, self._holders = Known(names), Names(tuple(names))
        return {"players": names}

    def _listing(self, field: str, known: Known, words: Words) -> dict[str, Any]:
        names = read_names(words, self.resolver)
        names = [*self._fields.get(field, ()), *names]
        require_short(len(names), field)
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

    def _about(self, words: Words) -> dict[str, Any]:
        take_about(self._line, words, self.resolver, self._builder)
        return {}

    def _blank(self, words: Words) -> dict[str, Any]:
        name = self.resolver.anyone(words)
        words.skip(":")
        track = words.expect(TRACKS, "a track")
        words.skip("in")
        words.skip("turn", "turns")
        turns = self._fields.setdefault("blanks", {}).setdefault(name, {}).setdefault(track, [])
        while not turns or words.peek() != END:
            turns.append(words.number("a turn's number", least=1))
            words.skip(",")
        return {}

    def _clause(self, words: Words) -> dict[str, Any]:
        name, clause = read_clause(words)
        if name in self._clauses:
            raise UnreadableError(f"There is already a clause {quote(name)}. Keep one.")
        self._clauses[name] = clause
        return {}

    def _resume(self, words: Words) -> dict[str, Any]:
        self._position()["turn"] = resumed_turn(words)
        return {}

    def _position(self) -> dict[str, Any]:
        position: dict[str, Any] = self._fields.setdefault("position", {"players": {}})
        return position

    def _has(self, words: Words) -> dict[str, Any]:
        name = self.resolver.players.take(words, _HAS) or words.phrase(words.find(_HAS), "a name")
        name = self._holders[name]
        held = self._position()["players"].setdefault(name, {})
        words.index += 1
        for field, value in (more := phrases.holdings(words, self.resolver)).items():
            if isinstance(value, tuple):
                held.setdefault(field, []).extend(value)
            elif held.setdefault(field, value) != value:
                raise UnreadableError(f"{name} already has {held[field]} {field}. Keep one.")
        account_for(words, self.resolver)
        for word in (name, *more, *islands_of(Has(name, **more))):
            self._builder.mentions.setdefault(word, self._line)
        return {}

    def _board(self, words: Words) -> dict[str, Any]:
        board = self._fields.setdefault("board", {"islands": {}, "routes": []})
        if words.peek() == END:
            return {}
        if words.expect({"island": "island", "route": "route"}, "a part of a board") == "route":
            ends = phrases.route(words, self.resolver, frozenset({"yields"}))
            pays = words.expect(RESOURCES, "a resource") if words.skip("yields") else None
            board["routes"].append((*ends, pays))
            return {}
        name = self.resolver.island(words, frozenset({"at"}))
        words.expect({"at": "at"}, 'the word "at"')
        place = words.number("its x"), words.number("its y")
        if board["islands"].setdefault(name, place) != place:
            raise UnreadableError(f"{quote(name)} is already on the board. Keep one.")
        return {}


@lru_cache(maxsize=16)
def _plain_map(lines: tuple[tuple[str, str], ...]) -> tuple[Known, Board] | None:
    """Read a season's map once, if it lists every island and leaves nothing to report."""
    builder = GameBuilder(None, 0)
    reader = HeaderReader(builder)
    anyone = "players", "players A, B"  # a header needs some, and a map reads alike for all
    reader.read_each([(0, kind, Words(text)) for kind, text in (anyone, *lines)])
    game, islands = builder.finish(), reader.resolver.islands
    is_plain = not (game.source.unreadable or game.source.hints or game.source.mentions)
    header = builder.header
    if is_plain and header and header.board and header.islands == tuple(islands.names):
        return islands, header.board
    return None


def _names_nothing(line: HeaderLine) -> bool:
    return line[1] not in ("players", "islands", "colours")


def _header(fields: dict[str, Any]) -> Header:
    try:
        return msgspec.convert(fields, Header)
    except msgspec.ValidationError:
        return build(Header, fields)  # far slower, but it says what is wrong


def _switch(word: str, field: str, words: Words) -> dict[str, Any]:
    words.expect({word: word, word.removesuffix("s"): word}, f'the word "{word}"')
    return {field: True}


def _simulation(words: Words) -> dict[str, Any]:
    text = words.free_text()
    try:
        return {"simulation": msgspec.json.decode(text, type=Simulation)}
    except (msgspec.DecodeError, RecursionError):
        from kula_log.formats.loose_json import parse_json

        return {"simulation": build(Simulation, parse_json(text))}


def _format(words: Words) -> dict[str, Any]:
    require_known_format(words.number("a format's number", least=1))
    return {}


def _parent(words: Words) -> dict[str, Any]:
    game = words.phrase(words.find(frozenset({"at"})), "the parent's id")
    words.expect({"at": "at"}, 'the word "at"')
    return {"parent": {"id": game, "seq": words.number("an event's number", least=1)}}


def _origin(words: Words) -> dict[str, Any]:
    origins = {word: word for word in get_args(Origin)}
    return {"origin": words.expect(origins, "an origin")}


_READERS: dict[str, Callable[[HeaderReader, Words], dict[str, Any]]] = {
    "players": HeaderReader._players,
    "islands": lambda self, words: self._listing("islands", self.resolver.islands, words),
    "colours": lambda self, words: self._listing("colours", self.resolver.colours, words),
    "tag": HeaderReader._tag,
    ABOUT: HeaderReader._about,
    WINNER: HeaderReader._about,
    BLANK: HeaderReader._blank,
    "clause": HeaderReader._clause,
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
    "parent": lambda _, words: _parent(words),
    "format": lambda _, words: _format(words),
}
_EXAMPLES = dict.fromkeys(_READERS, "players Ana, Ben, Cy") | {
    "resume": "resume turn 3",
    "has": "Ana has stale small fish",
    "board": "board island Fiji at 120 340",
    "origin": "origin simulated",
    "rules": RULES_EXAMPLE,
    "clause": CLAUSE_EXAMPLE,
    "start": "start 5 fish 5 shells",
    "track": "track markets",
    "score": "score sheet",
    "parent": 'parent "friday-3" at 212',
    "format": "format 1",
    BLANK: "blank Ben: vp in turns 2, 3",
}
