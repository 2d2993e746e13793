"""Saved entries that another program took out of the log again, and how to put them back."""

from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple, Self

from engine.events import Event
from engine.header import Header
from kula_log.recording.screen.snapshots import Snapshot, act_of, shared_start, untimed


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


class Effect(NamedTuple):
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


def loss_in(change: Effect, earlier: Sequence[Effect]) -> Loss | None:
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
