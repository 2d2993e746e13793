"""Where markets can be carried, and what a delivery pays."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec import Struct

from engine.events import Change, Route
from engine.selfplay.choices import ChoiceError, Delivery
from engine.selfplay.maps import Map
from engine.selfplay.model import Model
from engine.state import Player, State

# The island ahead, the route's owner, and what the owner collects there.
Leg = tuple[str, str, int]


def whole(amount: float) -> int:
    """Round down, but not for the error of floating point: 10 times 1.1 is 11."""
    return int(amount + 1e-9)


class DeliveryIndex(Struct):
    """An index of the engine's state for finding deliveries quickly."""

    model: Model
    map: Map
    bits: dict[str, int]  # each colour's
    colours: dict[str, int]  # the colours on each island, as bits
    harvests: dict[str, tuple[int, int]]  # each island's yield of fish and shells
    legs: dict[str, tuple[Leg, ...]]  # the explored routes that leave each island
    holders: dict[str, dict[str, int]]  # the islands that have each colour, with their bits
    rings: list[dict[str, int]]  # what `_within` has worked out since the last claim

    @classmethod
    def of(
        cls, state: State, model: Model, game_map: Map, colours: Sequence[str]
    ) -> "DeliveryIndex":
        bits = {colour: 1 << place for place, colour in enumerate(colours)}
        empty = dict.fromkeys(game_map.neighbours, 0)
        barren = dict.fromkeys(game_map.neighbours, (0, 0))
        index = cls(
            model, game_map, bits, empty, barren, {}, {colour: {} for colour in colours}, []
        )
        for leg in game_map.yields if model.unexplored_yield else ():
            index._add_yield(leg)
        for route in state.claimed():
            index.note_route(state, route)
        for colour, piles in state.markets.items():
            for island in piles:
                index.note_markets(state, island, colour)
        return index

    def copy(self) -> "DeliveryIndex":
        changing = self.colours.copy(), self.harvests.copy(), self.legs.copy()
        holders = {colour: islands.copy() for colour, islands in self.holders.items()}
        return DeliveryIndex(self.model, self.map, self.bits, *changing, holders, self.rings.copy())

    def named(self, bits: int) -> list[str]:
        return [colour for colour, bit in self.bits.items() if bits & bit]

    def note_markets(self, state: State, island: str, colour: str) -> None:
        if state.waiting(island, colour):
            self.colours[island] |= self.bits[colour]
            self.holders[colour][island] = self.map.bits[island]
        else:
            self.colours[island] &= ~self.bits[colour]
            self.holders[colour].pop(island, None)

    def note_route(self, state: State, route: Route) -> None:
        self.rings = []
        for leg in (route, route[::-1]):
            if not self.model.unexplored_yield:
                self._add_yield(leg)
            self.note_yield(state, leg[0])

    def note_yield(self, state: State, island: str) -> None:
        """Price the legs into an island again, after its routes or its kahuna have changed."""
        plain = sum(self.harvests[island])
        for origin in self.map.neighbours[island]:
            if owners := state.owners(origin, island):
                times = self.model.kahuna_yield if island in state.players[owners[0]].kahuna else 1
                others = [leg for leg in self.legs.get(origin, ()) if leg[0] != island]
                self.legs[origin] = (*others, (island, owners[0], whole(plain * times)))

    def reach(self, mover: Player) -> int:
        return min(mover.proas, self.model.max_proas)

    def can_deliver(self, mover: Player) -> bool:
        if self.model.must_match:
            return self._can_match(mover)
        return bool(self.reach(mover)) and any(self.colours[island] for island in self.legs)

    def must_match(self, mover: Player) -> bool:
        """Whether this player's delivery has to end at a market of its colour."""
        return self.model.must_match or (self.model.match_first and self._can_match(mover))

    def matches(self, mover: Player) -> Iterator[tuple[str, str]]:
        """Yield each island and colour to which the player could bring a market of that colour."""
        within = self._within(self.reach(mover))
        for colour, islands in self.holders.items():
            holders = sum(islands.values())
            for island, bit in islands.items():
                if island in within and within[island] & holders != bit:
                    yield island, colour

    def _can_match(self, mover: Player) -> bool:
        return any(self.matches(mover))

    def _within(self, reach: int) -> dict[str, int]:
        """Return for each explored island those within this many routes of it, as bits."""
        rings = self.rings
        if not rings:
            rings.append({island: self.map.bits[island] for island in self.legs})
        while len(rings) <= reach:
            nearer, further = rings[-1], rings[-1].copy()
            for island, leaving in self.legs.items():
                for ahead, _, _ in leaving:
                    further[island] |= nearer[ahead]
            rings.append(further)
        return rings[reach]

    def deliveries_from(self, island: str, mover: Player, must_match: bool) -> Iterator[Delivery]:
        """Yield every delivery of a market from this island, by every path."""
        colours, legs, reach, name = self.colours, self.legs, self.reach(mover), mover.name
        if not (reach and colours[island] and island in legs):
            return
        collects = self.model.mover_collects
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
                if ending := stopping if must_match else aboard:
                    yield from (Delivery(longer, each, own, rivals) for each in self.named(ending))
                if aboard != stopping and len(path) < reach:
                    voyages.append((longer, aboard ^ stopping, own, rivals))

    def require_legal(self, state: State, mover: Player, delivery: Delivery) -> None:
        path, colour = delivery.path, delivery.colour
        if not 0 < len(path) - 1 <= self.reach(mover) or len(set(path)) < len(path):
            raise ChoiceError(f"a path has 1 to {self.reach(mover)} routes, and no island twice")
        for leg in pairwise(path):
            if not state.owners(*leg):
                raise ChoiceError(f"nobody has explored {leg[0]} > {leg[1]}")
        bit = self.bits.get(colour, 0)
        first, *passed, last = [self.colours[island] & bit for island in path]
        if not first:
            raise ChoiceError(f"{path[0]} has no {colour} market")
        if any(passed) or (not last and self.must_match(mover)):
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
        totals: dict[tuple[str, str], tuple[float, float]] = {}
        for leg in pairwise(path):
            owner, (fish, shells) = state.owners(*leg)[0], self.harvests[leg[1]]
            shares = [(owner, "production", 1.0)]
            if leg[1] in state.players[owner].kahuna:
                shares.append((owner, "kahuna production", self.model.kahuna_yield - 1))
            if self.model.mover_collects and owner != name:
                shares.append((name, "production", 1))
            for player, why, times in shares:
                so_far = totals.get((player, why), (0, 0))
                totals[player, why] = (so_far[0] + fish * times, so_far[1] + shells * times)
        changes = (
            Change(player, 0, 0, whole(fish), whole(shells), why)
            for (player, why), (fish, shells) in totals.items()
        )
        return [change for change in changes if change.fish or change.shells]

    def _add_yield(self, leg: Route) -> None:
        (fish, shells), more = self.harvests[leg[0]], self.model.production
        is_fish = self.map.yields[leg] == "fish"
        self.harvests[leg[0]] = (fish + more, shells) if is_fish else (fish, shells + more)
