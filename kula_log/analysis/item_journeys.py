"""Each kula item's way from hand to hand."""

from msgspec import Struct

from engine.journal import ItemStep
from engine.replay import Replay


class Journey(Struct, frozen=True):
    """One item's steps, from its coming into play to its rot or the log's end."""

    steps: list[ItemStep]

    @property
    def first(self) -> ItemStep:
        return self.steps[0]

    @property
    def last(self) -> ItemStep:
        return self.steps[-1]

    @property
    def handovers(self) -> int:
        return sum(step.step in ("given", "returned") for step in self.steps)

    @property
    def enhanced(self) -> bool:
        return any(step.step == "enhanced" for step in self.steps)

    @property
    def rotted(self) -> bool:
        return self.last.step == "rotted"


def journeys(result: Replay) -> list[Journey]:
    """Return a journey for each item, in the order in which they came into play."""
    steps: dict[int, list[ItemStep]] = {}
    for step in result.journal.journeys():
        steps.setdefault(step.item.number, []).append(step)
    return list(map(Journey, steps.values()))
