"""The game being recorded, kept up to date one event at a time."""

from copy import copy, deepcopy
from typing import Self, cast

import msgspec
from msgspec import structs

from engine.events import Deliver, Event, Gap, Market, islands_of
from engine.game import Game
from engine.limits import MAX_EVENTS
from engine.problems import KulaError
from engine.referee import apply
from engine.replay import explained, replay
from kula_log.formats.fields import from_fields
from kula_log.formats.game_builder import TOO_MANY_EVENTS
from kula_log.formats.notation.writer import Writer
from kula_log.formats.spelling import Spelling
from kula_log.render.narration import NarratedEvent, pegs, tell


class LiveGame:
    """A sound game's state, and the islands and colours that it has named so far."""

    def __init__(self, game: Game) -> None:
        self.header = header = game.header
        self.state = replay(game).state
        self.events: list[Event] = []
        self.lines: list[int] = []
        self.islands = dict.fromkeys(header.islands)
        if not header.islands:
            self.islands |= dict.fromkeys(header.board.islands if header.board else ())
            self.islands |= dict.fromkeys(self.state.shores)
            for player in self.state.players.values():
                self.islands |= dict.fromkeys(player.kahuna)
        self.colours = dict.fromkeys(header.colours)
        self._source = game.source
        self._spelling = Spelling(header)
        self._writer = Writer(header)
        list(self._writer.header_lines())  # the writer learns the header's islands from this
        events = self._spelling.events(list(game.events))
        for event, line in zip(events, game.source.lines, strict=True):
            self._writer.line(event)
            self._remember(event, line)

    @property
    def game(self) -> Game:
        source = structs.replace(self._source, lines=tuple(self.lines))
        return Game(self.header, list(self.events), source)

    def copy(self) -> Self:
        """Return a game to try events on, which is much quicker than replaying this one."""
        twin = copy(self)
        twin.state = self.state.copy()
        twin.events, twin.lines = self.events.copy(), self.lines.copy()
        twin.islands, twin.colours = self.islands.copy(), self.colours.copy()
        headers = {id(header): header for header in (self.header, self._spelling.header)}
        twin._spelling, twin._writer = deepcopy((self._spelling, self._writer), headers)
        return twin

    def play(self, event: Event, line: int) -> NarratedEvent:
        """Check and apply an event that is to stand on this line, and tell what it did."""
        if len(self.events) == MAX_EVENTS:
            raise KulaError(TOO_MANY_EVENTS)
        event = self._spelling.event(checked(event))
        state, journal = self.state, self.state.journal
        rows, warnings = len(journal.ledger), len(journal.warnings)
        hints, turn = len(journal.hints), state.turn
        apply(state, event)
        self._remember(event, line)
        if journal.turn_starts and state.seq in journal.turn_starts[-2:]:
            # An event that cuts the opening short belongs to turn 1, and a gap to where it leads.
            turn = state.turn if isinstance(event, Gap) else max(turn, 1)
        path = self._source.path
        return NarratedEvent(
            state.seq,
            turn,
            event,
            tell(event, journal, state.seq),
            pegs(state.rules, journal.ledger[rows:]),
            tuple(structs.replace(w, line=line, path=path) for w in journal.warnings[warnings:]),
            tuple(explained(self.game, state.last_gap, hint) for hint in journal.hints[hints:]),
        )

    def notation(self, event: Event) -> str:
        """Return the event's full line, with its time if it has one."""
        return self._writer.line(event)

    def wording(self, event: Event) -> str:
        """Return the event's full line as the scribe sees it: without its time."""
        return self.notation(structs.replace(event, time=None))

    def _remember(self, event: Event, line: int) -> None:
        self.events.append(event)
        self.lines.append(line)
        self.islands.update(dict.fromkeys(islands_of(event)))
        if isinstance(event, Deliver | Market) and event.colour:
            self.colours[event.colour] = None


def checked(event: Event) -> Event:
    """Hold an event to the log's types and limits, which its constructor does not."""
    if not isinstance(event, Event):
        raise TypeError(f"An event is needed, such as kula_log.Rot(), not {type(event).__name__}")
    return cast(Event, from_fields(msgspec.to_builtins(event)))
