"""Games to notation. Whatever could be misread is put in quotes, so nothing is lost."""

import re
from collections.abc import Iterator
from typing import assert_never

import msgspec

from engine import events as e
from engine.events import TRACKS, Change, Event, KulaEvent, Resources
from engine.game import Game
from engine.header import COLOURS, Header, Holdings
from engine.rules import spell_rules
from engine.start import first_turn
from engine.words import fold
from kula_log.formats import vocabulary as words
from kula_log.formats.notation.events import END_OF_TURN
from kula_log.formats.notation.header import ANY_VERB
from kula_log.formats.notation.phrases import STRAY_CHANGE
from kula_log.formats.notation.quoting import is_plain
from kula_log.formats.notation.tokens import ESCAPED, escaped, keys_of, quoted, without_odd_spaces

# Events that may follow a rot and still belong to the turn that it ended.
AFTERWORDS = (e.Note, e.Check, e.End)
_PLAIN_LABEL = re.compile(r'[^\s,#"]+( [^\s,#"]+)*')


def dump(game: Game) -> str:
    """Return the game as a `.kula` file, with a heading for each turn."""
    writer = Writer(game.header)
    lines = [*writer.header_lines(), ""]
    turn, at_heading = first_turn(game.header), False
    for event in game.events:
        if at_heading and not isinstance(event, AFTERWORDS):
            lines += "", f"turn {turn}"
            at_heading = False
        lines.append(writer.line(event))
        if isinstance(event, e.Rot):
            turn, at_heading = max(turn, 1) + 1, True
    return "\n".join(lines).rstrip("\n") + "\n"


class Writer:
    """Writes the lines of one game."""

    def __init__(self, header: Header) -> None:
        self._header = header
        self._colours = {fold(colour) for colour in (*COLOURS, *header.colours)}
        self._colour_words = {_first_word(colour) for colour in self._colours}
        # A player whose name is also a keyword could take over a line of free text.
        firsts = {_first_word(name) for name in header.players}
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
        """Yield the header lines that begin with a header word."""
        header = self._header
        players = f"players {self._listing(header.players)}"
        # Above "players", a line with a verb could pass for an event of the game before.
        players_first = not ANY_VERB.isdisjoint(keys_of(f"{header.title} {header.id}"))
        if players_first:
            yield players
        if header.title:
            yield f"title {self._text(header.title)}"
        if header.date:
            yield f"date {header.date}"
        if header.id:
            yield f"id {_label(header.id) if self._plain_text else quoted(header.id)}"
        if not players_first:
            yield players
        yield f"rules {', '.join(spell_rules(header.rules, header.rules.base))}"
        if header.start is not None:
            yield f"start {header.start.fish} fish {header.start.shells} shells"
        if header.track_markets:
            yield "track markets"
        if header.score_sheet:
            yield "score sheet"
        if header.origin != "table":
            yield f"origin {header.origin}"
        for name, value in header.tags.items():
            word = quoted(name) if " " in name else _bare_or_quoted(name)
            yield f"tag {word} {self._text(value)}".strip()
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
                return f"rot{', stood' * event.stood}{changes}"
            case e.Build(at=str(at), leaving=str(leaving)):
                return self._acts(event, f"moves kahuna {self.path((leaving, at))}")
            case e.Build(at=str(at)):
                return self._acts(event, f"builds kahuna at {self.path((at,))}")
            case e.Build():
                return self._acts(event, f"builds {event.piece}")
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
            parts += [f"{amount:+} {track}" for amount, track in amounts if amount] or ["+0 vp"]
            groups.append(" ".join([*parts, "for", _label(change.why)] if change.why else parts))
        return ", ".join(groups)

    def _acts(self, event: e.Explore | e.Deliver | e.Build, action: str) -> str:
        changes = f": {self.changes(event.changes, event.player)}" if event.changes else ""
        return f"{self.player(event.player)} {action}{changes}"

    def _meet(self, name: str) -> None:
        if not is_plain(name) and len(keys_of(name)) > 1:
            self._taken.add(_first_word(name))

    def _name(self, name: str) -> str:
        return quoted(name) if _first_word(name) in self._taken else _bare_or_quoted(name)

    def _listing(self, names: tuple[str, ...]) -> str:
        # Without a comma, the spaces in a lone name would part it.
        if len(names) == 1 and " " in names[0]:
            return quoted(names[0])
        return ", ".join(map(_bare_or_quoted, names))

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

    def _board_lines(self) -> Iterator[str]:
        if (board := self._header.board) is None:
            return
        if not board.islands:
            yield "board"
        for island, (x, y) in board.islands.items():
            yield f"board island {self.path((island,))} at {x} {y}"
        for one, other, pays in board.routes:
            yield f"board route {self.path((one, other))}{f' yields {pays}' if pays else ''}"

    def _holdings(self, held: Holdings) -> Iterator[str]:
        counts = [f"{getattr(held, track)} {track}" for track in TRACKS if getattr(held, track)]
        for piece in ("proas", "explorers"):
            if getattr(held, piece) is not None:
                counts.append(f"{getattr(held, piece)} {piece}")
        if counts:
            yield " ".join(counts)
        for kula in held.kula:
            yield f"{'stale' if kula.stale else 'fresh'} {kula.size} {kula.kind}"
        yield from (f"route {self.path(route)}" for route in held.routes)
        yield from (f"kahuna at {self.path((island,))}" for island in held.kahuna)


def _item(event: KulaEvent, item: str) -> str:
    source = "" if event.source == "held" else f"{event.source} "
    paid = "" if event.paid is None else f", paying {write_resources(event.paid)}"
    return f"{source}{item}{paid}{', stood' * event.stood}"


def write_resources(paid: Resources) -> str:
    amounts = [f"{paid.fish} fish"] * bool(paid.fish or not paid.shells)
    return " ".join(amounts + [f"{paid.shells} shells"] * bool(paid.shells))


def _bare_or_quoted(name: str) -> str:
    return name if is_plain(name) else quoted(name)


def _first_word(name: str) -> str:
    return next(iter(keys_of(name)), "")


def _label(text: str) -> str:
    plain = _PLAIN_LABEL.fullmatch(text) and text.isprintable() and text[0] != ":"
    return text if plain and not STRAY_CHANGE.search(text) else quoted(text)
