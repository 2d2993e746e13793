"""Games to notation. Whatever could be misread is put in quotes, so nothing is lost."""

import re
from collections.abc import Iterator
from typing import assert_never

import msgspec

from engine import events as e
from engine.events import TRACKS, Change, Event, KulaEvent, Resources
from engine.game import Game
from engine.header import COLOURS, Header, Holdings
from engine.words import fold
from kula_log.formats import vocabulary as words
from kula_log.formats.notation.about import ABOUT, ABOUT_PLAYERS, write_tags
from kula_log.formats.notation.events import END_OF_TURN, VERB_WORDS
from kula_log.formats.notation.free_text import hidden_entry
from kula_log.formats.notation.punctuation import SEPARATOR, plain_marks
from kula_log.formats.notation.rules import rule_lines
from kula_log.formats.notation.tokens import (
    ESCAPED,
    bare_or_quoted,
    escaped,
    is_plain,
    keys_of,
    quoted,
    without_odd_spaces,
)
from kula_log.formats.turn_counter import AFTERWORDS, TurnCounter

_PLAIN_LABEL = re.compile(r'[^\s,#"]+( [^\s,#"]+)*')


def dump(game: Game) -> str:
    """Return the game as a `.kula` file, with a heading for each turn."""
    writer = Writer(game.header, game.format)
    lines = [*writer.header_lines(), ""]
    counter, at_heading = TurnCounter(game.header), False
    if game.events and looks_like_header(game.events[0]):
        lines[-1] = SEPARATOR
    for event in game.events:
        if at_heading and not isinstance(event, AFTERWORDS):
            lines += "", f"turn {counter.turn}"
            at_heading = False
        lines.append(writer.line(event))
        counter.count(event)
        at_heading = at_heading or isinstance(event, e.Rot)
    if game.events and looks_like_header(game.events[-1]):
        lines.append(SEPARATOR)
    return "\n".join(lines).rstrip("\n") + "\n"


def looks_like_header(event: Event) -> bool:
    """Whether the event's line would join a header that stood next to it."""
    is_resume = isinstance(event, e.Gap) and event.turn is not None
    return event.time is None and (is_resume or isinstance(event, e.Has))


class Writer:
    """Writes the lines of one game."""

    def __init__(self, header: Header, version: int = 1) -> None:
        self._header, self._version = header, version
        self._colours = {fold(colour) for colour in (*COLOURS, *header.colours)}
        self._colour_words = {_first_word(colour) for colour in self._colours}
        # A player whose name is also a keyword could take over a line of free text.
        self._first_words = firsts = {_first_word(name) for name in header.players}
        self._plain_text = firsts.isdisjoint(words.KEYWORDS | words.HEADER_WORDS)
        self._names_are_words = not any(first.startswith(("+", "-")) for first in firsts)
        self._island_words: set[str] = set()
        # The reader takes the longest name it knows: beside "Ben small", Ben needs quotes too.
        self._taken: set[str] = set()
        for name in (*header.players, *header.colours, *header.islands):
            self._meet(name)

    def header_lines(self) -> Iterator[str]:
        yield from self.fact_lines()
        yield from (f"{self.player(name)} has {what}" for name, what in self.holdings())

    def fact_lines(self) -> Iterator[str]:
        """Yield the header lines that begin with a header word or "about"."""
        header = self._header
        players = f"players {self._listing(header.players)}"
        # Above "players", a line with a verb could pass for an event of the game before.
        players_first = not VERB_WORDS.isdisjoint(keys_of(f"{header.title} {header.id}"))
        if players_first:
            yield players
        if header.title:
            yield f"title {self._text(header.title)}"
        if header.date:
            yield f"date {header.date}"
        if header.id:
            yield f"id {self._label(header.id) if self._plain_text else quoted(header.id)}"
        if not players_first:
            yield players
        if (version := max(self._version, header.oldest_format)) > 1:
            yield f"format {version}"
        yield from rule_lines(header.rules)
        if header.start is not None:
            yield f"start {header.start.fish} fish {header.start.shells} shells"
        if header.track_markets:
            yield "track markets"
        if header.score_sheet:
            yield "score sheet"
        if header.origin != "table":
            yield f"origin {header.origin}"
        if header.parent:
            yield f"parent {quoted(header.parent.id)} at {header.parent.seq}"
        for name, value in header.tags.items():
            word = quoted(name) if " " in name else bare_or_quoted(name)
            yield f"tag {word} {self._text(value)}".strip()
        # Beside a player called "About Ana", such a line could pass for a move of theirs.
        plain = self._first_words.isdisjoint((*ABOUT_PLAYERS, "blank"))
        player = self.player if plain else quoted
        for name, tags in header.player_tags.items():
            if tags:
                yield f"{ABOUT} {player(name)}: {write_tags(tags)}"
        if winners := header.winners:
            yield f"winner{'s' if winners[1:] else ''} {', '.join(map(player, winners))}"
        for name, blanks in header.blanks.items():
            for track, turns in blanks.items():
                yield f"blank {player(name)}: {track} in turns {' '.join(map(str, turns))}"
        if header.simulation:
            fields = msgspec.json.encode(header.simulation).decode()
            yield f"simulation {without_odd_spaces(fields)}"
        if header.colours:
            yield f"colours {self._listing(header.colours)}"
        if header.islands:
            self.path(header.islands)
            yield f"islands {self._listing(header.islands)}"
        yield from self._board_lines()
        if header.position:
            yield f"resume turn {header.position.turn}"

    def holdings(self) -> Iterator[tuple[str, str]]:
        """Yield each thing that a player has in the position, with the player's name."""
        position = self._header.position
        for name, held in position.players.items() if position else ():
            yield from ((name, what) for what in self._holdings(held))
            if held == Holdings() and name not in self._header.players:
                yield name, "0 vp"  # or converting would hide the unknown player

    def line(self, event: Event) -> str:
        """Return one event's line. Give the events in order, after `header_lines`."""
        said = self._say(event).strip()
        return f"[{event.time}] {said}" if event.time else said

    def _say(self, event: Event) -> str:
        match event:
            case e.Explore():
                return self._acts(event, f"explores {self.path(event.route)}")
            case e.Deliver():
                where = ("to " if len(event.path) == 1 else "") + self.path(event.path)
                return self._acts(event, f"delivers {self._delivered(event.colour)}{where}")
            case e.Gift():
                item = _item(event, f"{event.size} {event.kind}")
                return f"{self.player(event.player)} gives {self.player(event.to)} {item}"
            case e.Reciprocate():
                item = _item(event, f"{event.size} {event.kind}")
                return f"{self.player(event.player)} returns {item}"
            case e.Enhance():
                return f"{self.player(event.player)} enhances {_item(event, event.kind)}"
            case e.Rot():
                changes = f": {self.changes(event.changes)}" if event.changes else ""
                return f"rot{_stood(event)}{changes}"
            case e.Build(at=str(at), leaving=str(leaving)):
                return self._acts(event, f"moves kahuna {self.path((leaving, at))}")
            case e.Build(at=str(at)):
                return self._acts(event, f"builds kahuna at {self.path((at,))}")
            case e.Build(this_turn=True):
                return self._acts(event, f"builds {event.piece} this turn")
            case e.Build():
                return self._acts(event, f"builds {event.piece}")
            case e.Discard():
                item = f"{event.source} {event.size} {event.kind}".removeprefix("held ")
                return self._acts(event, f"discards {item}")
            case e.Gap():
                return f"resume turn {event.turn}" if event.turn else "gap"
            case e.Has():
                return f"{self.player(event.player)} has {self.restated(event)}"
            case e.Pass():
                return f"{self.player(event.player)} passes"
            case e.Market():
                change = "" if event.change == 1 else f" {event.change:+}"
                return f"market {self._colour(event.colour)} at {self.path((event.at,))}{change}"
            case e.Adjust():
                return f"adjust {self.changes(event.changes)}"
            case e.Check():
                totals = ((getattr(event, track), track) for track in TRACKS)
                said = " ".join(f"{total} {track}" for total, track in totals if total is not None)
                return f"check {self.player(event.player)} {said}"
            case e.Note():
                return f"note {self._text(event.text)}"
            case e.End():
                return f"end {self._text(event.cause)}"
            case _:
                assert_never(event)

    def player(self, name: str) -> str:
        """Return a player's name. A stranger's is quoted, since nothing shows where it ends."""
        return self._name(name) if name in self._header.players else quoted(name)

    def path(self, islands: tuple[str, ...]) -> str:
        spelt = []
        for island in islands:
            first = _first_word(island)
            self._island_words.add(first)
            self._meet(island)
            spelt.append(quoted(island) if first in self._colour_words else self._name(island))
        return " > ".join(spelt)

    def changes(self, changes: tuple[Change, ...], actor: str | None = None) -> str:
        """Return groups of changes, leaving the actor's name out."""
        groups = []
        for change in changes:
            unnamed = change.player == actor and self._names_are_words
            parts = [] if unnamed else [self.player(change.player)]
            amounts = ((getattr(change, track), track) for track in TRACKS)
            said = [f"{amount:+} {track}" for amount, track in amounts if amount]
            parts += [*said, *(f"+? {track}" for track in change.unknown)] or ["+0 vp"]
            groups.append(
                " ".join([*parts, "for", self._label(change.why)] if change.why else parts)
            )
        return ", ".join(groups)

    def restated(self, event: e.Has) -> str:
        """Return what follows "has" in an event."""
        return ", ".join(self._holdings(event)) or "nothing new"

    def _acts(self, event: e.Explore | e.Deliver | e.Build | e.Discard, action: str) -> str:
        changes = f": {self.changes(event.changes, event.player)}" if event.changes else ""
        return f"{self.player(event.player)} {action}{_stood(event)}{changes}"

    def _meet(self, name: str) -> None:
        if not is_plain(name) and len(keys_of(name)) > 1:
            self._taken.add(_first_word(name))

    def _name(self, name: str) -> str:
        return quoted(name) if _first_word(name) in self._taken else bare_or_quoted(name)

    def _listing(self, names: tuple[str, ...]) -> str:
        # Without a comma, the spaces in a lone name would part it.
        if len(names) == 1 and " " in names[0]:
            return quoted(names[0])
        return ", ".join(map(bare_or_quoted, names))

    def _colour(self, colour: str) -> str:
        key = fold(colour)
        plain = key in COLOURS or (key in self._colours and is_plain(colour))
        return colour if plain and " " not in colour and key not in self._taken else quoted(colour)

    def _delivered(self, colour: str | None) -> str:
        if colour is None:
            return ""
        spelt = self._colour(colour)
        if spelt == colour and fold(colour) not in self._island_words:
            return f"{colour} "
        return f"colour {quoted(colour)} "

    def _text(self, text: str) -> str:
        as_typed = text == " ".join(text.split()) and text.isprintable()
        mistakable = text.startswith((ESCAPED, ":")) or END_OF_TURN.match(text)
        if not text or (as_typed and self._plain_text and not mistakable):
            return text
        return escaped(text)

    def _label(self, text: str) -> str:
        plain = _PLAIN_LABEL.fullmatch(text) and text.isprintable() and text[0] != ":"
        mistakable = (
            _first_word(text).rstrip(".!") in self._first_words or plain_marks(text) != text
        )
        mistakable = mistakable or hidden_entry(text, self._header.players) is not None
        return text if plain and not mistakable else quoted(text)

    def _board_lines(self) -> Iterator[str]:
        if (board := self._header.board) is None:
            return
        if not board.islands:
            yield "board"
        for island, (x, y) in board.islands.items():
            yield f"board island {self.path((island,))} at {x} {y}"
        for one, other, pays in board.routes:
            yield f"board route {self.path((one, other))}{f' yields {pays}' if pays else ''}"

    def _holdings(self, held: Holdings | e.Has) -> Iterator[str]:
        unsaid = e.Has(held.player) if isinstance(held, e.Has) else Holdings()
        counts = [
            f"{getattr(held, unit)} {unit}"
            for unit in (*TRACKS, "proas", "explorers")
            if getattr(held, unit) != getattr(unsaid, unit)
        ]
        if counts:
            yield " ".join(counts)
        for kula in held.kula:
            yield f"{'stale' if kula.stale else 'fresh'} {kula.size} {kula.kind}"
        yield from (f"route {self.path(route)}" for route in held.routes)
        yield from (f"kahuna at {self.path((island,))}" for island in held.kahuna)


def _item(event: KulaEvent, item: str) -> str:
    source = "" if event.source == "held" else f"{event.source} "
    paid = "" if event.paid is None else f", paying {write_resources(event.paid)}"
    return f"{source}{item}{paid}{_stood(event)}"


def _stood(event: Event) -> str:
    return ", stood" if getattr(event, "stood", False) else ""


def write_resources(paid: Resources) -> str:
    if not paid.shells:
        return f"{paid.fish} fish"
    return f"{paid.fish} fish {paid.shells} shells" if paid.fish else f"{paid.shells} shells"


def _first_word(name: str) -> str:
    return next(iter(keys_of(name)), "")
