"""The eventsourcing peer's aggregate. The library finds a stored event's class by its module."""

from eventsourcing.domain import Aggregate, event


class Scoreboard(Aggregate):
    def __init__(self) -> None:
        self.totals = [0, 0, 0, 0]

    @event("Pegged")
    def peg(self, seat: int, amount: int, reason: str) -> None:
        self.totals[seat] += amount
