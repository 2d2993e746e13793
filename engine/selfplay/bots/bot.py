"""What a bot is, and the simplest one."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import islice
from random import Random
from typing import TypeVar

from engine.moves import legal_gifts
from engine.selfplay import pieces
from engine.selfplay.choices import Choice, Claim, Delivery, Purchase
from engine.selfplay.world import World

T = TypeVar("T")


class Bot(ABC):
    """A player. Each game gets a fresh copy, whose `random` is seeded for that game and seat."""

    name: str  # in logs and tables; the class's own name unless it sets one
    random: Random

    def __init_subclass__(cls) -> None:
        cls.name = cls.__dict__.get("name", cls.__name__)

    @abstractmethod
    def choose(self, world: World) -> Choice:
        """Return one of `world.options()` for `world.player`."""


class RandomBot(Bot):
    """Picks a kind of move at random, passing among them, and then any legal move of that kind."""

    name = "random"

    def choose(self, world: World) -> Choice:
        match world.stage:
            case "explore":
                if world.state.turn and self.random.random() < 0.5:
                    return None
                return Claim(self._pick(world.free_routes()), world.least_bid)
            case "build":
                return self._build(world)
            case "deliver":
                return self._deliver(world)
            case "give":
                recipient = self._pick(world.recipients())
                return self._pick([*legal_gifts(world.state, recipient), None])
            case "answer" | "discard":
                return self._pick(world.options())

    def _build(self, world: World) -> Choice:
        if self.random.random() < 0.5:
            return None
        state, me = world.state, world.player
        cash = world.cash_in_for(1)
        kinds: list[Choice] = [*pieces.kinds_of_purchase(state, world.model, me), cash]
        kind = self._pick(kinds)
        if isinstance(kind, Purchase) and kind.piece == "kahuna":
            sites = pieces.kahuna_sites(state, me)
            return Purchase("kahuna", self._pick(sites), kind.leaving) if sites else None
        return kind

    def _deliver(self, world: World) -> Delivery:
        islands, must_match = list(world.index.legs), world.index.must_match(world.player)
        while True:  # the world asks only a player who can deliver
            island = islands.pop(int(self.random.random() * len(islands)))
            if deliveries := list(
                islice(world.index.deliveries_from(island, world.player, must_match), 500)
            ):
                return self._pick(deliveries)

    def _pick(self, options: Sequence[T]) -> T:
        return options[int(self.random.random() * len(options))]
