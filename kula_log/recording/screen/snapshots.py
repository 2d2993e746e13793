"""A log's last game at one moment, how two moments differ, and putting back what was lost."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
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


class Loss(NamedTuple):
    ids: list[str]  # of the entries
    before: Snapshot
    header: Header | None  # the older one that has come back, if one has
    gone: Counter[Event]
    back: Counter[Event]  # what entries had removed or corrected

    def restored(self, now: Snapshot) -> Snapshot:
        """Return the present game with this loss made good. What was added since then stays."""
        before = self.before
        if now.number != before.number and not _begin_alike(now, before):
            return now if now.number > before.number else before._replace(number=now.number + 1)
        gone, back, events = self.gone.copy(), self.back.copy(), list[Event]()
        matcher = SequenceMatcher(None, before.events, now.events, autojunk=False)
        for verdict, a, a_end, b, b_end in matcher.get_opcodes():
            differ = verdict != "equal"
            events += (e for e in before.events[a:a_end] if differ and _take(gone, e))
            events += (e for e in now.events[b:b_end] if not (differ and _take(back, e)))
        header = before.header if now.header == self.header else now.header
        return Snapshot(now.number, header, tuple(events))


class StepOutcome(NamedTuple):
    """What one step did to the game."""

    entry: str  # its id, or "" if another program made it
    before: Snapshot
    after: Snapshot
    removed: list[Event]
    added: list[Event]
    place: int  # of the first difference

    @classmethod
    def of(cls, entry: str, before: Snapshot, after: Snapshot) -> Self:
        place = shared_start(before.events, after.events)
        return cls(entry, before, after, before.beyond(after), after.beyond(before), place)

    def identity(self, event: Event) -> tuple[Event, int]:
        """Typed lines have no time, so only their place tells one `rot` from another."""
        return event, 0 if event.time else self.place


def loss_in(change: StepOutcome, earlier: Sequence[StepOutcome]) -> Loss | None:
    """Return what another program's change undid of the entries among the earlier ones."""
    before, after = change.before, change.after
    earlier = [each for each in earlier if each.after.number == before.number]
    taken_out = {each.identity(e) for each in earlier if each.entry for e in each.removed}
    gone, back = Counter(change.removed), Counter[Event]()
    for event in change.added if after.number == before.number else ():
        if change.identity(event) in taken_out:
            back[event] += 1
        elif corrected := next((old for old in gone if _is_correction(event, old)), None):
            _take(gone, corrected)

    ids, header, missing = [], before.header, set(gone)
    for each in reversed(earlier):
        lost = missing.intersection(each.added)
        # With a corrected line goes the entry that first wrote it.
        missing.update(old for old in each.removed for new in lost if _is_correction(new, old))
        reverted = after.header == each.before.header != each.after.header == header
        if each.entry and (lost or reverted or back.keys() & each.removed):
            ids.append(each.entry)
            header = after.header if reverted else header
    return Loss(ids, before, header, gone, back) if ids else None


def _is_correction(new: Event, old: Event) -> bool:
    """Whether an editor made one line of the other. A line that was retyped has no time."""
    if new.time is None:
        return act_of(new) == act_of(old)
    return (new.time, new.type) == (old.time, old.type) or untimed(new) == untimed(old)


def _begin_alike(one: Snapshot, other: Snapshot) -> bool:
    return (one.header, one.events[:1]) == (other.header, other.events[:1])


def _take(events: Counter[Event], event: Event) -> bool:
    """Count one of these events off, and say whether there was one."""
    if (left := events.pop(event, 0)) > 1:
        events[event] = left - 1
    return left > 0
