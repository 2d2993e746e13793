"""The deal of the markets, and the hidden stacks beside the islands."""

from collections import Counter
from random import Random
from typing import Final

from msgspec import Struct

from engine.events import Market, Route
from engine.header import COLOURS
from engine.selfplay.islands import ISLANDS, NEIGHBOURS
from engine.selfplay.model import Model
from engine.state import State

# Dealt in this order, so that the markets left over go to the islands with most routes.
_BUSIEST_FIRST: Final = sorted(ISLANDS, key=lambda island: -len(NEIGHBOURS[island]))


class Stacks(Struct):
    """The markets that have not come out yet, and how many of each colour are still in the game."""

    hidden: dict[str, tuple[str, ...]]
    in_game: dict[str, int]

    def copy(self) -> "Stacks":
        return Stacks(self.hidden.copy(), self.in_game.copy())

    def bring_out(self, island: str, number: int) -> list[Market]:
        stack = self.hidden[island]
        self.hidden[island] = stack[number:]
        return [Market(colour, island) for colour in stack[:number]]

    def discard_finished(self, state: State, route: Route) -> None:
        """Discard the stack at either end of a route if all of that island's routes are claimed."""
        for island in route:
            stack = self.hidden[island]
            if stack and all(state.owners(island, other) for other in NEIGHBOURS[island]):
                self.hidden[island] = ()
                for colour in stack:
                    self.in_game[colour] -= 1

    def shuffle(self, random: Random) -> None:
        """Deal the hidden markets again, keeping the size of each stack."""
        pile = sorted(colour for stack in self.hidden.values() for colour in stack)
        random.shuffle(pile)
        for island, stack in self.hidden.items():
            self.hidden[island] = tuple(pile.pop() for _ in stack)

    @property
    def colour_ran_out(self) -> bool:
        """Whether some colour has no two markets left to bring together."""
        return min(self.in_game.values(), default=0) < 2


def deal(model: Model, players: int, random: Random) -> Stacks:
    colours = model.colours_with_three if players == 3 else model.colours
    pile = [COLOURS[index % colours] for index in range(model.markets)]
    in_game = dict(Counter(pile))
    random.shuffle(pile)
    hidden = {
        island: tuple(pile[index :: len(ISLANDS)]) for index, island in enumerate(_BUSIEST_FIRST)
    }
    return Stacks(hidden, in_game)
