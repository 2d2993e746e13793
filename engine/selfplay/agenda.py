"""Whose move it is: the order of play, and the steps of a turn that are still to come."""

from collections import deque
from collections.abc import Sequence
from typing import Literal

from engine.selfplay.choices import Stage

# Besides a player's decision: settle the bids, begin a round of deliveries, or end the turn.
Step = tuple[Stage | Literal["bids", "round", "rot"], str]


class Agenda:
    def __init__(self, order: Sequence[str]) -> None:
        self.order = list(order)  # of play, in this turn
        self.bids: dict[str, int] = {}
        self.rounds = 0  # of deliveries, begun in this turn
        self.had_free_proa: frozenset[str] = frozenset()  # before a world began in mid-turn
        self.idle = True  # whether no delivery of this turn has counted against the end
        self.steps: deque[Step] = deque()

    def copy(self) -> "Agenda":
        twin = Agenda(self.order)
        twin.bids, twin.rounds, twin.steps = self.bids.copy(), self.rounds, self.steps.copy()
        twin.had_free_proa, twin.idle = self.had_free_proa, self.idle
        return twin

    def begin_turn(self) -> None:
        self.bids, self.rounds, self.had_free_proa = {}, 0, frozenset()
        self.idle = True
        self.each("explore", then="bids")

    def settle_bids(self) -> None:
        """Put the highest bidder first. A tie keeps the order that it had."""
        self.order.sort(key=lambda name: -self.bids.get(name, 0))

    def each(self, stage: Stage, then: Literal["bids", "round", "rot"], first: int = 0) -> None:
        """Give each player this decision, from the one at place `first` in the order."""
        self.steps += [*((stage, name) for name in self.order[first:]), (then, "")]

    def next_up(self, stage: Stage, name: str) -> None:
        self.steps.appendleft((stage, name))
