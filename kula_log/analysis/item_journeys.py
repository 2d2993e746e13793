"""Each kula item's way from hand to hand."""

from bisect import bisect_right
from typing import Final

from msgspec import Struct

from engine.journal import ItemStep
from engine.replay import Replay

_BY_TIME: Final = ("staled", "rotted")  # the steps that nobody at the table takes


class Journey(Struct, frozen=True):
    """One item's steps, from its coming into play to its leaving it or the log's end.

    An item is `lost` if it was held at a gap and never seen again. Its steps stop at that gap,
    since it may have been given away there.
    """

    steps: list[ItemStep]
    lost: bool = False

    @property
    def first(self) -> ItemStep:
        return self.steps[0]

    @property
    def last(self) -> ItemStep:
        return self.steps[-1]

    @property
    def handovers(self) -> int:
        return len([step for step in self.steps if step.step in ("given", "returned")])

    @property
    def enhanced(self) -> bool:
        return "enhanced" in [step.step for step in self.steps]

    @property
    def rotted(self) -> bool:
        return self.last.step == "rotted"

    @property
    def ended(self) -> bool:
        """Whether it rotted or was discarded."""
        return self.last.step in ("rotted", "discarded")


def journeys(result: Replay) -> list[Journey]:
    """Return a journey for each item, in the order in which they came into play."""
    steps: dict[int, list[ItemStep]] = {}
    for step in result.journal.journeys():
        steps.setdefault(step.item.number, []).append(step)
    return [_up_to_gap(Journey(own), result.known.breaks) for own in steps.values()]


def _up_to_gap(journey: Journey, gaps: list[int]) -> Journey:
    if not gaps:
        return journey
    last_seen = max(step.seq for step in journey.steps if step.step not in _BY_TIME)
    index = bisect_right(gaps, last_seen)
    if index == len(gaps) or (journey.ended and journey.last.seq < gaps[index]):
        return journey
    return Journey([step for step in journey.steps if step.seq < gaps[index]], lost=True)
