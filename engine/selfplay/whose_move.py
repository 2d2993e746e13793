"""Whose move it is: the order of play, and the steps of a turn that are still to come."""

from collections import Counter, deque
from collections.abc import Sequence
from itertools import groupby
from random import Random
from typing import Literal

from engine.events import Adjust, Build, Deliver, Discard, Event, Explore, Gap
from engine.replay import Replay
from engine.selfplay.choices import Stage
from engine.selfplay.model import Model
from engine.state import State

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


def agenda_after(
    result: Replay, model: Model, random: Random, state: State | None = None
) -> tuple[Agenda, bool]:
    """Return the steps that are still to come, and whether the log settles the order of play."""
    state, agenda, known = state or result.state, Agenda(result.names), not result.header.position
    if not known:
        random.shuffle(agenda.order)
    events: list[Event] = []
    for turn, pairs in groupby(zip(result.event_turns, result.events, strict=True), lambda p: p[0]):
        events = [event for _, event in pairs] if turn else []
        if any(isinstance(event, Gap) for event in events):
            known = False
            random.shuffle(agenda.order)
        agenda.bids = _bids(events)
        if turn and (turn < state.turn or _is_past_exploring(events)):
            agenda.settle_bids()
            known = _fit_to_deliveries(agenda, _movers(events), state, known, random)
        if 0 < turn < state.turn:
            agenda.order.reverse()
            agenda.bids, events = {}, []
    if state.turn:
        _rest_of_turn(agenda, events, state)
    return agenda, known


def _bids(events: Sequence[Event]) -> dict[str, int]:
    paid = Counter[str]()
    for event in events:
        if isinstance(event, Explore):
            own = (change for change in event.changes if change.player == event.player)
            paid[event.player] -= sum(change.fish + change.shells for change in own)
    return dict(paid)


def _movers(events: Sequence[Event]) -> list[str]:
    return [event.player for event in events if isinstance(event, Deliver)]


def _builders(events: Sequence[Event]) -> list[str]:
    """Return who made each purchase or cash-in. An explorer hired for one turn is not one."""
    return [
        event.changes[0].player if isinstance(event, Adjust) else event.player
        for event in events
        if (isinstance(event, Build) and not (event.this_turn and event.piece == "explorer"))
        or (isinstance(event, Adjust) and event.changes[0].why == "cash-in")
    ]


def _is_past_exploring(events: Sequence[Event]) -> bool:
    return bool(_movers(events) or _builders(events))


def _turns_taken(order: Sequence[str], movers: Sequence[str]) -> int:
    """Return how many places in the order have gone by, round after round, for these movers."""
    taken = 0
    for name in movers:
        taken += (order.index(name) - taken) % len(order) + 1
    return taken


def _fit_to_deliveries(
    agenda: Agenda, movers: Sequence[str], state: State, known: bool, random: Random
) -> bool:
    """Let the deliveries that were made overrule the bids. Return whether the order is known."""
    order, seen = agenda.order, list(dict.fromkeys(movers))
    rounds = min(state.rules.deliveries_per_turn, max(Counter(movers).values(), default=0) + 1)
    in_order = _turns_taken(order, movers) <= len(order) * rounds
    # Only bots are sure to follow the reconstruction's bids.
    if known and in_order and state.header.simulation:
        return True
    rest = [name for name in order if name not in seen]
    random.shuffle(rest)
    order[:] = seen + rest
    return len(rest) < 2


def _rest_of_turn(agenda: Agenda, events: Sequence[Event], state: State) -> None:
    order, movers, builders = agenda.order, _movers(events), _builders(events)
    builds = (event for event in events if isinstance(event, Build) and event.piece == "proa")
    agenda.had_free_proa = frozenset(build.player for build in builds if not build.changes)
    if state.header.simulation and events and isinstance(last := events[-1], Discard):
        agenda.each("discard", then="rot", first=order.index(last.player))  # bots do so last of all
        return
    if movers:
        rounds_done, place = divmod(_turns_taken(order, movers) - 1, len(order))
        agenda.rounds = rounds_done + 1
        agenda.each("deliver", then="round", first=place + 1)
    elif paid := [name for name in builders if _paid_for(events, name)]:
        agenda.each("build", then="round", first=order.index(paid[-1]))
    elif builders:  # only free proas so far
        agenda.steps.append(("bids", ""))
    else:
        explorers = [event.player for event in events if isinstance(event, Explore | Build)]
        agenda.each("explore", then="bids", first=order.index(explorers[-1]) if explorers else 0)
    if exchange := state.exchange:
        agenda.next_up("give", exchange.mover)
        if exchange.last_gift and exchange.last_gift in exchange.unanswered:
            agenda.next_up("answer", exchange.last_gift.recipient)


def _paid_for(events: Sequence[Event], name: str) -> bool:
    return name in _builders([event for event in events if getattr(event, "changes", ())])
