"""A log's last game at one moment, and how two such moments differ."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, count
from operator import ne
from typing import NamedTuple, Self

from msgspec import structs

from engine.events import Deliver, End, Event, Gap, KulaEvent, Note, Rot
from engine.game import Game
from engine.header import Header
from kula_log.formats.notation.writer import Writer


class Snapshot(NamedTuple):
    number: int = 0  # of the game in its log, or 0 if there is none
    header: Header | None = None
    events: tuple[Event, ...] = ()

    @classmethod
    def of(cls, number: int, game: Game) -> Self:
        return cls(number, game.header, tuple(game.events))

    @property
    def game(self) -> Game:
        assert self.header
        return Game(self.header, list(self.events))

    def beyond(self, other: Self) -> list[Event]:
        """Return in order the events that the other lacks."""
        start = shared_start(self.events, other.events)
        theirs, found = Counter(other.events[start:]), []
        for event in self.events[start:]:
            theirs[event] -= 1
            if theirs[event] < 0:
                found.append(event)
        return found

    def lines_beyond(self, other: Self) -> Iterator[str]:
        """Yield the lines that the other lacks, without their times."""
        if self.header:
            writer = Writer(self.header)
            theirs = set(Writer(other.header).header_lines()) if other.header else set()
            yield from (line for line in writer.header_lines() if line not in theirs)
            yield from (writer.line(untimed(event)) for event in self.beyond(other))

    def without_notes(self) -> Self:
        return self._replace(events=tuple(e for e in self.events if not isinstance(e, Note)))


def shared_start(one: Sequence[Event], other: Sequence[Event]) -> int:
    """Count the events with which both begin."""
    return next(compress(count(), map(ne, one, other)), min(len(one), len(other)))


def untimed(event: Event) -> Event:
    return structs.replace(event, time=None)


def act_of(event: Event) -> tuple[str, str]:
    """Return what kind of thing was done, and by whom."""
    return event.type, getattr(event, "player", "")


def changed_lines(old: Snapshot, new: Snapshot) -> list[str]:
    return [*(f"Removed: {line}" for line in old.lines_beyond(new)), *new.lines_beyond(old)]


def came_in(
    seen: Snapshot, own: tuple[Event, ...], now: Snapshot, entered: Sequence[Event] | None
) -> list[str]:
    """Return the lines that have changed, if that matters to an entry, and otherwise none.

    Its author had `seen` the game, and then added their `own` events. `entered` are the events
    that the entry adds. Without them it is a correction, to which everything but a note matters.
    """
    expected = seen._replace(events=seen.events + own).without_notes()
    seen, now = seen.without_notes(), now.without_notes()
    if seen.number != now.number:
        return ["The log now ends with another game."]
    lines = changed_lines(expected, now)
    if expected.beyond(now) or seen != now._replace(events=now.events[: len(seen.events)]):
        return lines or ["Events have changed places."]
    return lines if entered is None or _bears_on(now.beyond(expected), entered) else []


def _bears_on(news: Iterable[Event], entered: Sequence[Event]) -> bool:
    """Whether the entry could now land in another turn or exchange, or be in the log already."""
    return any(
        isinstance(new, Rot | Gap | End)
        or (isinstance(new, Deliver) and isinstance(event, KulaEvent))
        or act_of(new) == act_of(event)
        for new in news
        for event in entered
    )
