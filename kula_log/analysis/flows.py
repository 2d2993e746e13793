"""Where points and resources came from and went, and each kula item's way from hand to hand."""

from bisect import bisect_right
from collections import Counter
from typing import Final

from msgspec import Struct

from engine.events import Track
from engine.journal import ItemStep
from engine.replay import Replay


class Source(Struct, frozen=True):
    """What one clause, or one of the log's own labels, gave to or took from each player."""

    reason: str
    why: str | None
    in_exchange: bool  # whether it is a kula clause, which the engine computed
    amounts: Counter[str]

    @property
    def total(self) -> int:
        return self.amounts.total()


class Trade(Struct, frozen=True):
    """What a player's gifts and returns cost them and earned them."""

    player: str
    spent: int  # fish and shells, on buying and enhancing
    prestige: int  # from exchanges, on either side of them
    vp_given: int
    vp_received: int

    @property
    def vp_per_prestige(self) -> float | None:
        return self.vp_given / self.prestige if self.prestige else None


def sources(result: Replay, track: Track) -> list[Source]:
    """Return a track's gains and then its losses, each with the largest first.

    A clause that both gives and takes is there twice, so that neither hides the other.
    """
    found: dict[tuple[str, bool, bool], Source] = {}
    for row in result.ledger:
        if row.track == track:
            key = (row.why or row.reason, row.why is None, row.amount > 0)
            if key not in found:
                found[key] = Source(row.reason, row.why, row.counterparty is not None, Counter())
            found[key].amounts[row.player] += row.amount
    return sorted(found.values(), key=lambda source: (source.total < 0, -abs(source.total)))


def between(result: Replay, track: Track) -> Counter[tuple[str, str]]:
    """Return the points booked in exchanges, by (the other player, the one who gained them).

    VP count only for an item's recipient: what a rule set's own clause pays a giver was no gift.
    """
    recipients = {gift.seq: gift.recipient for gift in result.gifts}
    gained: Counter[tuple[str, str]] = Counter()
    for row in result.ledger:
        is_earned = track != "vp" or recipients.get(row.seq) == row.player
        if row.track == track and row.counterparty is not None and is_earned:
            gained[row.counterparty, row.player] += row.amount
    return gained


def trades(result: Replay) -> list[Trade]:
    """Return each player's side of the kula exchange, in seat order."""
    vp, prestige = between(result, "vp"), between(result, "prestige")
    spent: Counter[str] = Counter()
    for row in result.ledger:
        if row.reason in ("buy", "enhance"):
            spent[row.player] -= row.amount
    names = result.names
    return [
        Trade(
            name,
            spent[name],
            prestige=sum(prestige[other, name] for other in names),
            vp_given=sum(vp[name, other] for other in names),
            vp_received=sum(vp[other, name] for other in names),
        )
        for name in names
    ]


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
