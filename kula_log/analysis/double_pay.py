"""Noticing that a what-if's new clause pays what the log already states by hand."""

from collections import Counter, defaultdict
from typing import Final

from msgspec import Struct

from engine.events import Adjust, Track
from kula_log.analysis.whatif import WhatIf

_MOSTLY: Final = 0.75  # of a clause's payments; small amounts often agree by chance


class Echo(Struct, frozen=True):
    """A new clause, and the label of the stated changes that mostly match what it pays."""

    clause: str
    why: str | None
    matched: int
    payments: int


class DoublePay:
    """Counts, over any number of what-ifs, the payments that a stated change matches."""

    def __init__(self) -> None:
        self._payments = Counter[str]()
        self._matched = Counter[tuple[str, str | None]]()

    def add(self, what: WhatIf) -> "DoublePay":
        result = what.rescored
        if not (new := result.rules.clauses.keys() - what.recorded.rules.clauses.keys()):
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
