"""Where markets can be carried, and what a delivery pays."""

from itertools import pairwise
from typing import Final

from msgspec import Struct

from engine.events import Change, Route
from engine.header import COLOURS
from engine.selfplay.choices import ChoiceError, Delivery
from engine.selfplay.islands import ISLANDS, NEIGHBOURS, YIELDS
from engine.selfplay.model import Model
from engine.state import Player, State

_BIT: Final = {colour: 1 << index for index, colour in enumerate(COLOURS)}
COLOURS_IN: Final = [
    tuple(colour for colour, bit in _BIT.items() if bits & bit) for bits in range(1 << 10)
]

# The island ahead, the route's owner, and what the owner collects there.
Leg = tuple[str, str, int]


class Sea(Struct):
    """An index of the engine's state for finding deliveries quickly."""

    model: Model
    colours: dict[str, int]  # the colours on each island, as bits
    harvests: dict[str, tuple[int, int]]  # each island's yield of fish and shells
    legs: dict[str, tuple[Leg, ...]]  # the explored routes that leave each island

    @classmethod
    def unexplored(cls, model: Model) -> "Sea":
        sea = cls(model, dict.fromkeys(ISLANDS, 0), dict.fromkeys(ISLANDS, (0, 0)), {})
        for leg in YIELDS if model.unexplored_yield else ():
            sea._add_yield(leg)
        return sea

    def copy(self) -> "Sea":
        return Sea(self.model, self.colours.copy(), self.harvests.copy(), self.legs.copy())

    def note_markets(self, state: State, island: str, colour: str) -> None:
        if state.waiting(island, colour):
            self.colours[island] |= _BIT[colour]
        else:
            self.colours[island] &= ~_BIT[colour]

    def note_route(self, state: State, route: Route) -> None:
        for leg in (route, route[::-1]):
            if not self.model.unexplored_yield:
                self._add_yield(leg)
            self.note_yield(state, leg[0])

    def note_yield(self, state: State, island: str) -> None:
        """Price the legs into an island again, after its routes or its kahuna have changed."""
        plain = sum(self.harvests[island])
        for origin in NEIGHBOURS[island]:
            if owners := state.owners(origin, island):
                times = self.model.kahuna_yield if island in state.players[owners[0]].kahuna else 1
                others = [leg for leg in self.legs.get(origin, ()) if leg[0] != island]
                self.legs[origin] = (*others, (island, owners[0], plain * times))

    def reach(self, mover: Player) -> int:
        return min(mover.proas, self.model.max_proas)

    def can_deliver(self, mover: Player) -> bool:
        colours = self.colours
        if mover.proas:
            for island, legs in self.legs.items():  # a neighbour nearly always settles it
                for ahead, _, _ in legs:
                    if colours[island] & colours[ahead]:
                        return True
        return any(self.deliveries_from(island, mover) for island in self.legs)

    def deliveries_from(self, island: str, mover: Player) -> list[Delivery]:
        """Return every delivery of a market from this island, by every path."""
        colours, legs, reach, name = self.colours, self.legs, self.reach(mover), mover.name
        found: list[Delivery] = []
        if not (reach and colours[island] and island in legs):
            return found
        must_match, collects = self.model.must_match, self.model.mover_collects
        # All of the island's colours sail together, and each drops out where it has to stop.
        voyages: list[tuple[tuple[str, ...], int, int, int]] = [((island,), colours[island], 0, 0)]
        for path, aboard, income, rivals_income in voyages:
            for ahead, owner, amount in legs[path[-1]]:
                if ahead in path:
                    continue
                own, rivals = income, rivals_income
                if owner == name:
                    own += amount
                else:
                    rivals += amount
                    own += sum(self.harvests[ahead]) if collects else 0
                longer, stopping = (*path, ahead), aboard & colours[ahead]
                sailing_on = aboard ^ stopping
                for colour in COLOURS_IN[stopping if must_match else aboard]:
                    found.append(Delivery(longer, colour, own, rivals))
                if sailing_on and len(path) < reach:
                    voyages.append((longer, sailing_on, own, rivals))
        return found

    def require_legal(self, state: State, mover: Player, delivery: Delivery) -> None:
        path, colour = delivery.path, delivery.colour
        if not 0 < len(path) - 1 <= self.reach(mover) or len(set(path)) < len(path):
            raise ChoiceError(f"a path has 1 to {self.reach(mover)} routes, and no island twice")
        for leg in pairwise(path):
            if not state.owners(*leg):
                raise ChoiceError(f"nobody has explored {leg[0]} > {leg[1]}")
        bit = _BIT.get(colour, 0)
        first, *passed, last = [self.colours[island] & bit for island in path]
        if not first:
            raise ChoiceError(f"{path[0]} has no {colour} market")
        if any(passed) or (self.model.must_match and not last):
            raise ChoiceError(f"it must stop at the first island with a {colour} market")

    def pay(self, state: State, name: str, delivery: Delivery) -> tuple[Change, ...]:
        """Return all that a delivery pays, to the mover and to the owners of its routes."""
        points = self.points(state, name, delivery)
        changes = [Change(name, prestige, vp, 0, 0, why) for why, prestige, vp in points]
        return (*changes, *self._production(state, name, delivery.path))

    def points(self, state: State, name: str, delivery: Delivery) -> list[tuple[str, int, int]]:
        """Return each reason for which a delivery pays the mover, with its prestige and VP."""
        model, (before, island) = self.model, delivery.path[-2:]
        stack = state.waiting(island, delivery.colour) + 1
        points = [("delivery", 0, stack * model.delivery_vp)] if model.delivery_vp else []
        if stack >= model.stack_size and model.stack_prestige:
            points.append(("stack of five", model.stack_prestige, 0))
        host = state.owners(before, island)[0]
        if host != name and island in state.players[host].kahuna and model.visit_prestige:
            points.append(("kahuna visit", model.visit_prestige, 0))
        return points

    def _production(self, state: State, name: str, path: tuple[str, ...]) -> list[Change]:
        totals: dict[tuple[str, str], tuple[int, int]] = {}
        for leg in pairwise(path):
            owner, (fish, shells) = state.owners(*leg)[0], self.harvests[leg[1]]
            shares = [(owner, "production", 1)]
            if leg[1] in state.players[owner].kahuna:
                shares.append((owner, "kahuna production", self.model.kahuna_yield - 1))
            if self.model.mover_collects and owner != name:
                shares.append((name, "production", 1))
            for player, why, times in shares:
                so_far = totals.get((player, why), (0, 0))
                totals[player, why] = (so_far[0] + fish * times, so_far[1] + shells * times)
        return [
            Change(player, 0, 0, fish, shells, why)
            for (player, why), (fish, shells) in totals.items()
            if fish or shells
        ]

    def _add_yield(self, leg: Route) -> None:
        (fish, shells), more = self.harvests[leg[0]], self.model.production
        is_fish = YIELDS[leg] == "fish"
        self.harvests[leg[0]] = (fish + more, shells) if is_fish else (fish, shells + more)
