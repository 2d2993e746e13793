"""Collecting one game as a reader works through it. Every format ends up here."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Final

from msgspec import structs

from engine.events import Event
from engine.game import Game, Provenance
from engine.header import Header
from engine.limits import MAX_EVENTS
from engine.problems import Problem
from kula_log.formats.hints import hints
from kula_log.formats.spelling import Spelling

MAX_FAULTS: Final = 500
COMMENT: Final = "#"  # in a game's `source.mentions`, with the line of its first comment
TOO_MANY_EVENTS: Final = (
    f"This game is past the limit of {MAX_EVENTS:,} events. Give each game its own header."
)


class GameBuilder:
    """A game being read. Events after the first unreadable line are kept apart, for checking."""

    def __init__(self, path: str | None, line: int, text: bytes = b"") -> None:
        self.path = path
        self.line = line
        self.header: Header | None = None
        self.mentions: dict[str, int] = {}
        # These two may come after the header.
        self.player_tags: dict[str, dict[str, str]] = {}
        self.winners: tuple[str, ...] = ()
        self.given_up = False  # the reader should stop
        self._text = text
        self._is_spelt = False  # whether the events are known to spell names as the header does
        self._sound_events: int | None = None  # how many come before the first unreadable line
        self._events: list[Event] = []
        self._lines: list[int] = []
        self._faults: list[Problem] = []
        self._hints: list[Problem] = []

    def add(self, line: int, event: Event) -> None:
        if len(self._events) == MAX_EVENTS:
            self.give_up(line, TOO_MANY_EVENTS)
        else:
            self._events.append(event)
            self._lines.append(line)

    def add_all(self, lines: Sequence[int], events: list[Event], *, is_spelt: bool) -> None:
        """Take a whole game's events at once. The caller has checked their number."""
        self._events, self._lines, self._is_spelt = events, list(lines), is_spelt

    def replace_last(self, event: Event) -> None:
        self._events[-1] = event

    def comment(self, line: int) -> None:
        """Note a comment, which is no part of the game, so that converting can warn of its loss."""
        self.mentions.setdefault(COMMENT, line)

    def hint(self, line: int, code: str, message: str) -> None:
        """Note a doubt about a line that was still read."""
        if len(self._hints) < MAX_FAULTS:
            self._hints.append(Problem("hint", code, message, 0, line, self.path))

    def refuse(self, line: int, message: str) -> None:
        if self.given_up:
            return
        if len(self._faults) == MAX_FAULTS:
            self.given_up = True
            message = f"Reading stops here, after {MAX_FAULTS} unreadable lines. Is this a log?"
        if self._sound_events is None:
            self._sound_events = len(self._events)
        seq = self._sound_events + 1 if self.header else 0
        self._faults.append(Problem("error", "unreadable", message, seq, line, self.path))

    def give_up(self, line: int, message: str) -> None:
        self.refuse(line, message)
        self.given_up = True

    def finish(self) -> Game:
        if self.header is None:
            self._events, self._lines = [], []
            if not self._faults:
                self.refuse(self.line, 'There is no game here. Begin with "players Ana, Ben, Cy".')
        elif self.player_tags or self.winners:
            self.header = structs.replace(
                self.header, player_tags=self.player_tags, winners=self.winners
            )
        spelling = Spelling(self.header or Header(players=()))
        events = self._events if self._is_spelt else spelling.events(self._events)
        kept = self._sound_events
        source = Provenance(
            self.path,
            self.line,
            self._lines[:kept],
            self.mentions,
            tuple(sorted(self._faults, key=lambda fault: fault.line or 0)),
            self._unread(),
            self._placed_hints(),
            () if kept is None else tuple(zip(self._lines[kept:], events[kept:], strict=True)),
        )
        game = Game(spelling.header, events[:kept], source)
        if doubts := tuple(hints(game)):
            return structs.replace(
                game, source=structs.replace(source, hints=source.hints + doubts)
            )
        return game

    def _placed_hints(self) -> tuple[Problem, ...]:
        """Give each hint the last event on or above its line."""
        return tuple(
            structs.replace(
                hint, seq=bisect_right(self._lines[: self._sound_events], hint.line or 0)
            )
            for hint in self._hints
        )

    def _unread(self) -> bytes:
        if not self._faults:
            return b""
        from hashlib import blake2b

        said = "".join(f"{fault.line}{fault.message}" for fault in self._faults)
        return blake2b(self._text or f"{self.path}{said}".encode(errors="replace")).digest()
