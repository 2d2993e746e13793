"""Weighing deliveries, the ways that they could take, and the right to make the first."""

from collections.abc import Iterator
from math import inf
from typing import Final

from engine.own_clauses import Scene, has_clause
from engine.selfplay.bots.giving import MoveValuer
from engine.selfplay.choices import Delivery
from engine.selfplay.world import World
from engine.state import Player

Path = tuple[str, ...]


class PathFinder:
    """Prices each route for the player who is to deliver, less `envy` times what rivals get."""

    def __init__(self, world: World, envy: float) -> None:
        index, name, collects = world.index, world.player.name, world.model.mover_collects
        self._sea, self._reach = index, index.reach(world.player)
        # The routes into each island: where from, what they bring, and the colours over there.
        self._arrivals: dict[str, list[tuple[str, float, int]]] = {at: [] for at in index.legs}
        self.best_arrival = dict.fromkeys(index.legs, -inf)
        for island, leaving in index.legs.items():
            colours = index.colours[island]
            for ahead, owner, amount in leaving:
                share = sum(index.harvests[ahead]) if collects else 0
                gain = amount if owner == name else share - envy * amount
                self._arrivals[ahead].append((island, gain, colours))
                if gain > self.best_arrival[ahead]:
                    self.best_arrival[ahead] = gain

    def richest_to(self, island: str, wanted: int) -> list[tuple[float, Delivery]]:
        """Return the richest delivery found of each of these colours, with its income.

        It searches backwards, and gives up a path that is longer and poorer than another.
        """
        best: dict[int, tuple[float, Path]] = {}
        passed: dict[tuple[str, int], float] = {}
        voyages: list[tuple[Path, int, float]] = [((island,), wanted, 0.0)] if self._reach else []
        arrivals, reach = self._arrivals, self._reach
        for path, sought, so_far in voyages:
            may_go_back = len(path) < reach
            for origin, more, colours in arrivals[path[0]]:
                found = sought & colours
                if not (found or may_go_back) or origin in path:
                    continue
                income = so_far + more
                if found and (found not in best or income > best[found][0]):
                    best[found] = income, (origin, *path)
                # A market stops at its colour, so none that is found here can come from beyond.
                if may_go_back and (rest := sought ^ found):
                    earlier = passed.get((origin, rest))
                    if earlier is None or income > earlier:
                        passed[origin, rest] = income
                        voyages.append(((origin, *path), rest, income))
        return [
            (income, Delivery(path, colour))
            for found, (income, path) in best.items()
            for colour in self._sea.named(found)
        ]


_SHORTLIST: Final = 3  # destinations that are weighed in full, of those that look best


def weighed_deliveries(world: World, valuer: MoveValuer) -> Iterator[tuple[float, Delivery]]:
    """Yield the deliveries that could be the best, with their worth."""
    state, me, index = world.state, world.player, world.index
    finder, visits = PathFinder(world, valuer.envy), _Visits(world, valuer)
    has_own_pay = has_clause(state.rules, "pays", "deliver")
    point, left = valuer.view.prestige, _SHORTLIST * (3 if has_own_pay else 1)
    for _, island, colours in sorted(_glances(world, valuer, finder, visits), reverse=True):
        found = finder.richest_to(island, colours)
        for income, delivery in found:
            worth, stated_vp = income * valuer.resource, 0
            for _, prestige, vp in index.points(state, me.name, delivery):
                worth += prestige * point + vp
                stated_vp += vp
            if has_own_pay:
                worth += valuer.of_scenes(Scene.of_voyage(state, me, delivery.path, stated_vp))
            if state.waiting(island, delivery.colour):
                worth += visits.worth(island, income)
            yield worth, delivery
        left -= bool(found)
        if not left:
            return


def first_pick(world: World, valuer: MoveValuer) -> float:
    """Return how much more the first delivery of the turn may pay than a later one."""
    sizes = [world.state.waiting(*match) for match in world.index.matches(world.player)]
    best, second, *_ = *sorted(sizes, reverse=True), 1, 1
    later = max(min(second, best - 1), 1)
    return _of_joining(world, valuer, best) - _of_joining(world, valuer, later)


class _Visits:
    """What the gifts at each island might be worth. Islands differ only by who is there."""

    def __init__(self, world: World, valuer: MoveValuer) -> None:
        self._state, self._me, self._scales = world.state, world.player, valuer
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
    world: World, valuer: MoveValuer, finder: PathFinder, visits: _Visits
) -> Iterator[tuple[float, str, int]]:
    """Yield each destination with the colours to bring there, by its worth from the last route."""
    index, markets, matches = world.index, world.state.markets, dict[str, tuple[int, int]]()
    for island, colour in index.matches(world.player):
        largest, colours = matches.get(island, (0, 0))
        size = markets[colour][island]
        matches[island] = size if size > largest else largest, colours | index.bits[colour]
    for island, (largest, colours) in matches.items():
        income = finder.best_arrival[island]
        worth = income * valuer.resource + _of_joining(world, valuer, largest)
        yield worth + visits.worth(island, income), island, colours
    if not index.must_match(world.player):
        short = _of_joining(world, valuer, 0)
        for island in index.legs:
            yield (
                finder.best_arrival[island] * valuer.resource + short,
                island,
                ~index.colours[island],
            )


def _of_joining(world: World, valuer: MoveValuer, pile: int) -> float:
    model = world.model
    stack = model.stack_prestige * valuer.view.prestige if pile + 1 >= model.stack_size else 0
    return (pile + 1) * model.delivery_vp + stack
