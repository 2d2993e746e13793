"""Finding the richest way to an island. `world.deliveries()` may list thousands of ways."""

from math import inf

from engine.selfplay.choices import Delivery
from engine.selfplay.world import World

Path = tuple[str, ...]


class Pilot:
    """Prices each route for the player who is to deliver, less `envy` times what rivals get."""

    def __init__(self, world: World, envy: float) -> None:
        sea, name, collects = world.sea, world.player.name, world.model.mover_collects
        self._sea, self._reach = sea, sea.reach(world.player)
        # The routes into each island: where from, what they bring, and the colours over there.
        self._arrivals: dict[str, list[tuple[str, float, int]]] = {at: [] for at in sea.legs}
        self.best_arrival = dict.fromkeys(sea.legs, -inf)
        for island, leaving in sea.legs.items():
            colours = sea.colours[island]
            for ahead, owner, amount in leaving:
                share = sum(sea.harvests[ahead]) if collects else 0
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
