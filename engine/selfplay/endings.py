"""The ways in which a simulated game ends by itself, before the Prestige Track does."""

from typing import Final

from engine.events import End
from engine.selfplay.markets import Stacks
from engine.selfplay.model import Model
from engine.state import State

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
