"""Stated changes that a what-if's new clause pays too. Each must be paid once."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Final

from msgspec import Struct, structs

from engine.events import Adjust, Change, Event, Note, Track
from engine.replay import Replay
from engine.rules import Rules
from engine.words import fold

_MOSTLY: Final = 0.75  # of a clause's payments; small amounts often agree by chance


_BETWEEN_LABELS: Final = re.compile(r" (?:and|plus) |[,;&+/]")


class MixedLabel(Struct, frozen=True):
    """A stated change of which a new clause pays an unknown part."""

    seq: int
    clause: str
    change: Change


class Replacement:
    """New clauses take the place of the stated changes that have their names or `replaces`."""

    def __init__(self, recorded: Rules, rules: Rules) -> None:
        self._clause_of = {
            label: name
            for name, clause in rules.clauses.items()
            if name not in recorded.clauses
            for label in _labels(f"{name}, {clause.replaces}")
        }

    def without_replaced(self, event: Event) -> Event:
        changes: tuple[Change, ...] = getattr(event, "changes", ()) if self._clause_of else ()
        kept = tuple(change for change in changes if not self._replaces(change))
        if len(kept) == len(changes):
            return event
        if not kept and isinstance(event, Adjust):  # a note keeps the events' numbers
            return Note(f"Left to a clause: {changes[0].why}.", time=event.time)
        return structs.replace(event, changes=kept)

    def mixed(self, result: Replay) -> Iterator[MixedLabel]:
        for seq, event in enumerate(result.events if self._clause_of else (), 1):
            for change in getattr(event, "changes", ()):
                words = f" {' '.join(_labels(change.why))} "
                named = [name for label, name in self._clause_of.items() if f" {label} " in words]
                if named and not self._replaces(change):
                    yield MixedLabel(seq, named[0], change)

    def _replaces(self, change: Change) -> bool:
        labels = _labels(change.why)
        return bool(labels) and all(label in self._clause_of for label in labels)


def _labels(text: str) -> list[str]:
    """Return "toll" and "kahuna fee" for "the tolls & Kahuna-fee"."""
    parts = (re.findall(r"[^\W_]+", part) for part in _BETWEEN_LABELS.split(fold(text)))
    plain = ([w.removesuffix("s") for w in part if w not in ("a", "an", "the")] for part in parts)
    return [" ".join(words) for words in plain if words]


class Echo(Struct, frozen=True):
    """A new clause, and the label of the stated changes that mostly match what it pays."""

    clause: str
    why: str | None
    matched: int
    payments: int


class DoublePay:
    """Counts, over many what-ifs, the payments that a change with another label matches."""

    def __init__(self) -> None:
        self._payments = Counter[str]()
        self._matched = Counter[tuple[str, str | None]]()

    def add(self, recorded: Replay, result: Replay) -> "DoublePay":
        if not (new := result.rules.clauses.keys() - recorded.rules.clauses.keys()):
            return self
        labels: dict[tuple[int, str, Track, int], set[str | None]] = defaultdict(set)
        move = 0  # an adjust line goes with the move above it
        for seq, event in enumerate(result.events, 1):
            move = move if isinstance(event, Adjust) else seq
            for row in result.rows_of(seq):
                if row.reason == event.type and hasattr(event, "changes"):
                    labels[move, row.player, row.track, row.amount].add(row.why)
        for row in result.ledger:
            if row.reason in new:
                self._payments[row.reason] += 1
                stated = labels[row.seq, row.player, row.track, row.amount]
                self._matched.update((row.reason, why) for why in stated)
        return self

    def echoes(self) -> list[Echo]:
        return [
            Echo(clause, why, matched, self._payments[clause])
            for (clause, why), matched in self._matched.items()
            if matched >= _MOSTLY * self._payments[clause]
        ]
