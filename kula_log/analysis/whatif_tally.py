"""Many what-ifs, counted up. Unlike games are kept apart."""

from collections import Counter, defaultdict
from typing import Literal

from kula_log.analysis.groups import Group
from kula_log.analysis.whatif import WhatIf

Finding = Literal[
    "games",
    "earlier",
    "same turn",
    "not reached",
    "unknown",
    "decided twice",
    "new winner",
    "assumed",
    "illegal",
]


class Tally:
    """How many games of each group gave each finding."""

    def __init__(self) -> None:
        self.counts: dict[Group, Counter[Finding]] = defaultdict(Counter)

    def add(self, what: WhatIf) -> None:
        recorded, rescored = what.recorded, what.rescored
        if recorded.header.parent:  # a branch would count its parent's events twice
            return
        counts = self.counts[Group.of(recorded)]
        counts["games"] += 1
        if what.in_doubt or rescored.turns is None:
            counts["unknown"] += 1
        elif rescored.status != "finished":
            counts["not reached"] += 1
        elif recorded.status == "finished" and rescored.turns == recorded.turns:
            counts["same turn"] += 1
        else:
            counts["earlier"] += 1
        counts["decided twice"] += what.winner_changes is not None
        counts["new winner"] += bool(what.winner_changes)
        counts["assumed"] += bool(what.recorded.other_winners or rescored.other_winners)
        counts["illegal"] += bool(what.breaches)
