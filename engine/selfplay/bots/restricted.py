"""The default bot, kept from one option or made to prefer it."""

from typing import Final

from engine.events import Discard, Reciprocate
from engine.moves import Move
from engine.selfplay.bots.default import DefaultBot
from engine.selfplay.bots.outlook import Outlook
from engine.selfplay.choices import Purchase
from engine.selfplay.world import World

_LIKING: Final = 2.0  # in points of prestige, or in a turn's deliveries for a piece


class RestrictedBot(DefaultBot):
    """`option` is a piece, "discard", "high_bid", or one of the words that `options_of` gives."""

    name = "restricted"

    def __init__(self, option: str, *, prefers: bool = False) -> None:
        self.option, self.prefers = option, prefers

    def weigh_moves(self, world: World, moves: list[Move]) -> list[tuple[float, Move]]:
        bonus = _LIKING * self.valuer(world).view.point if self.prefers else -1e9
        weighed = super().weigh_moves(world, moves)
        return [
            (worth + bonus * (self.option in options_of(move)), move) for worth, move in weighed
        ]

    def piece_returns(self, world: World, view: Outlook) -> dict[Purchase, float]:
        bonus = _LIKING * view.leg * (view.turns_left + 1) if self.prefers else -1e9
        returns = super().piece_returns(world, view).items()
        return {each: worth + bonus * (each.piece == self.option) for each, worth in returns}

    def discard(self, world: World) -> Discard | None:
        return None if self.option == "discard" and not self.prefers else super().discard(world)

    def bid_to_go_first(self, world: World, least: int) -> int | None:
        is_barred = self.option == "high_bid" and not self.prefers
        return None if is_barred else super().bid_to_go_first(world, least)


def options_of(move: Move) -> set[str]:
    event = move[-1]
    holds = {
        "enhance": len(move) == 2,
        "return": isinstance(event, Reciprocate),
        "pass_on": event.source != "bought",
    }
    return {event.kind, event.size, *(option for option in holds if holds[option])}
