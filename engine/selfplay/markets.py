"""The deal of the markets, the hidden stacks, and how running out of them ends a game."""

from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import Final

from msgspec import Struct

from engine.events import End, Market, Route
from engine.selfplay.maps import Map
from engine.selfplay.model import Model
from engine.state import State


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

    def discard_finished(self, state: State, game_map: Map, route: Route) -> None:
        """Discard the stack at either end of a route if all of that island's routes are claimed."""
        for island in route:
            if len(state.routes.get(island, ())) >= len(game_map.neighbours[island]):
                for colour in self.hidden[island]:
                    self.in_game[colour] -= 1
                self.hidden[island] = ()

    def shuffle(self, random: Random) -> None:
        """Deal the hidden markets again, keeping the size of each stack."""
        pile = sorted(colour for stack in self.hidden.values() for colour in stack)
        random.shuffle(pile)
        for island, stack in self.hidden.items():
            self.hidden[island] = tuple(pile.pop() for _ in stack)

    def colour_ran_out(self, model: Model) -> bool:
        """Whether a colour is gone altogether, or several can make no more stacks."""
        spent = [left for left in self.in_game.values() if left < model.stack_size]
        return not self.in_game or 0 in spent or 0 < model.spent_colours <= len(spent)


def colour_count(model: Model, players: int) -> int:
    return model.colours_with_three if players <= 3 else model.colours


def deal(model: Model, game_map: Map, colours: Sequence[str], random: Random) -> Stacks:
    pile = [colours[index % len(colours)] for index in range(model.markets)]
    in_game = dict(Counter(pile))
    random.shuffle(pile)
    # The markets left over go to the islands with most routes.
    islands = sorted(game_map.neighbours, key=lambda island: -len(game_map.neighbours[island]))
    hidden = {island: tuple(pile[index :: len(islands)]) for index, island in enumerate(islands)}
    return Stacks(hidden, in_game)


COLOUR_RAN_OUT: Final = "colour ran out"
NO_DELIVERIES: Final = "no deliveries"


def keeps_game_going(model: Model, state: State, island: str, colour: str | None) -> bool:
    """Whether a delivery counts. One that ends short only because none could match does not."""
    return not model.match_first or not colour or state.waiting(island, colour) > 0


def ending(model: Model, stacks: Stacks, idle: bool) -> End | None:
    """Return the end, if the game ends by itself after this turn."""
    if stacks.colour_ran_out(model):
        return End(COLOUR_RAN_OUT)
    return End(NO_DELIVERIES) if idle else None
