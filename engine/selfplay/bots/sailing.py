"""Finding the deliveries that are worth weighing, which is most of a bot's time."""

from engine.selfplay.choices import Delivery
from engine.selfplay.sea import COLOURS_IN
from engine.selfplay.world import World

Path = tuple[str, ...]


def richest_deliveries(world: World, envy: float) -> list[tuple[float, Delivery]]:
    """Return deliveries with their income, less `envy` times the income that rivals get.

    Those that arrive by the same route and join the same stack, or none, differ only in income.
    So this keeps the richest of them, where `world.deliveries()` would list thousands.
    """
    sea, me, model = world.sea, world.player, world.model
    reach, colours = sea.reach(me), sea.colours

    def gain(ahead: str, owner: str, amount: int) -> float:
        if owner == me.name:
            return amount
        return model.mover_collects * sum(sea.harvests[ahead]) - envy * amount

    # Each leg carries its own record of the best arrivals, by the colour's bit or 0 for no match.
    legs: dict[str, list[tuple[str, float, int, dict[int, tuple[float, Path, int]]]]] = {
        island: [(leg[0], gain(*leg), colours[leg[0]], {}) for leg in leaving]
        for island, leaving in sea.legs.items()
    }
    may_end_anywhere = not model.must_match
    voyages: list[tuple[Path, int, float]] = [
        ((island,), colours[island], 0.0) for island in legs if colours[island] and reach
    ]
    for path, aboard, so_far in voyages:
        may_sail_on = len(path) < reach
        for ahead, more, waiting, best in legs[path[-1]]:
            if ahead in path:
                continue
            income, stopping = so_far + more, aboard & waiting
            if sailing_on := aboard ^ stopping:
                if may_end_anywhere and (0 not in best or income > best[0][0]):
                    best[0] = (income, path, sailing_on)
                if may_sail_on:
                    voyages.append(((*path, ahead), sailing_on, income))
            while stopping:
                bit = stopping & -stopping
                stopping ^= bit
                if bit not in best or income > best[bit][0]:
                    best[bit] = (income, path, bit)
    return [
        (income, Delivery((*path, ahead), COLOURS_IN[bits][0]))
        for leaving in legs.values()
        for ahead, _, _, best in leaving
        for income, path, bits in best.values()
    ]
