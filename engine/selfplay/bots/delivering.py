"""Weighing deliveries, and the right to make the first of a turn."""

from collections.abc import Iterator
from typing import Final

from engine.own_scoring import for_delivery
from engine.selfplay.bots.giving import Scales
from engine.selfplay.bots.sailing import Pilot
from engine.selfplay.choices import Delivery
from engine.selfplay.world import World
from engine.state import Player

_SHORTLIST: Final = 3  # destinations that are weighed in full, of those that look best


def weighed_deliveries(world: World, scales: Scales) -> Iterator[tuple[float, Delivery]]:
    """Yield the deliveries that could be the best, with their worth."""
    state, me, sea = world.state, world.player, world.sea
    pilot, visits = Pilot(world, scales.envy), _Visits(world, scales)
    point, left = scales.view.prestige, _SHORTLIST * (3 if state.rules.clauses else 1)
    for _, island, colours in sorted(_glances(world, scales, pilot, visits), reverse=True):
        found = pilot.richest_to(island, colours)
        for income, delivery in found:
            worth, stated_vp = income * scales.resource, 0
            for _, prestige, vp in sea.points(state, me.name, delivery):
                worth += prestige * point + vp
                stated_vp += vp
            if state.rules.clauses:
                worth += scales.of_dues(for_delivery, state, me, delivery.path, stated_vp)
            if state.waiting(island, delivery.colour):
                worth += visits.worth(island, income)
            yield worth, delivery
        left -= bool(found)
        if not left:
            return


def first_pick(world: World, scales: Scales) -> float:
    """Return how much more the first delivery of the turn may pay than a later one."""
    sizes = [world.state.waiting(*match) for match in world.sea.matches(world.player)]
    best, second, *_ = *sorted(sizes, reverse=True), 1, 1
    later = max(min(second, best - 1), 1)
    return _of_joining(world, scales, best) - _of_joining(world, scales, later)


class _Visits:
    """What the gifts at each island might be worth. Islands differ only by who is there."""

    def __init__(self, world: World, scales: Scales) -> None:
        self._state, self._me, self._scales = world.state, world.player, scales
        self._purse, self._price = self._me.purse, max(world.state.rules.small_price, 1)
        self._at: dict[str, list[float]] = {}
        self._worths: dict[tuple[str, bool, bool, int], float] = {}

    def worth(self, island: str, income: float) -> float:
        state, me = self._state, self._me
        gifts = me.hand.size + int(self._purse + (income if income > 0 else 0)) // self._price
        if not gifts:
            return 0.0
        if island not in self._at:
            rivals = [state.players[name] for name in state.shores[island] if name != me.name]
            self._at[island] = sorted([self._of(island, *each) for each in enumerate(rivals)])
        return sum(self._at[island][-gifts:])

    def _of(self, island: str, earlier: int, rival: Player) -> float:
        earlier = earlier if self._state.rules.clauses else 0  # the note's clauses never ask
        key = rival.name, island in rival.kahuna, island in self._me.kahuna, earlier
        if key not in self._worths:
            self._worths[key] = self._scales.of_visit(island, rival, earlier)
        return self._worths[key]


def _glances(
    world: World, scales: Scales, pilot: Pilot, visits: _Visits
) -> Iterator[tuple[float, str, int]]:
    """Yield each destination with the colours to bring there, by its worth from the last route."""
    sea, markets, matches = world.sea, world.state.markets, dict[str, tuple[int, int]]()
    for island, colour in sea.matches(world.player):
        largest, colours = matches.get(island, (0, 0))
        size = markets[colour][island]
        matches[island] = size if size > largest else largest, colours | sea.bits[colour]
    for island, (largest, colours) in matches.items():
        income = pilot.best_arrival[island]
        worth = income * scales.resource + _of_joining(world, scales, largest)
        yield worth + visits.worth(island, income), island, colours
    if not sea.must_match(world.player):
        short = _of_joining(world, scales, 0)
        for island in sea.legs:
            yield pilot.best_arrival[island] * scales.resource + short, island, ~sea.colours[island]


def _of_joining(world: World, scales: Scales, pile: int) -> float:
    model = world.model
    stack = model.stack_prestige * scales.view.prestige if pile + 1 >= model.stack_size else 0
    return (pile + 1) * model.delivery_vp + stack
