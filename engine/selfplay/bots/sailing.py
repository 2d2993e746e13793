"""Finding the richest way to an island. `world.deliveries()` may list thousands of ways."""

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
        for island, leaving in sea.legs.items():
            colours = sea.colours[island]
            for ahead, owner, amount in leaving:
                share = sum(sea.harvests[ahead]) if collects else 0
                gain = amount if owner == name else share - envy * amount
                self._arrivals[ahead].append((island, gain, colours))

    def best_arrival(self, island: str) -> float:
        return max([gain for _, gain, _ in self._arrivals[island]])

    def richest_to(self, island: str, wanted: int) -> list[tuple[float, Delivery]]:
        """Return the richest delivery found of each of these colours, with its income.

        It searches backwards, and gives up a path that is longer and poorer than another.
        """
        best: dict[int, tuple[float, Path]] = {}
        passed: dict[tuple[str, int], float] = {}
        voyages: list[tuple[Path, int, float]] = [((island,), wanted, 0.0)] if self._reach else []
        for path, sought, so_far in voyages:
            may_go_back = len(path) < self._reach
            for origin, more, colours in self._arrivals[path[0]]:
                if origin in path:
                    continue
                income, found = so_far + more, sought & colours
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
