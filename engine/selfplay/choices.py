"""What a bot may choose. The world turns a choice into events, with what it costs and pays."""

from typing import Literal

from msgspec import Struct

from engine.events import KINDS, SIZES, Discard, Enhance, Gift, Piece, Reciprocate, Route
from engine.moves import Move
from engine.problems import KulaError

Stage = Literal["explore", "build", "deliver", "give", "answer", "discard"]


class ChoiceError(KulaError):
    """A choice that the rules do not allow."""


class Claim(Struct, frozen=True, gc=False):
    """Explore a route. What a player pays for a turn's routes is also their bid to go first."""

    route: Route
    bid: int


class Purchase(Struct, frozen=True, gc=False):
    """Buy a piece, or move a kahuna if `leaving` is given."""

    piece: Piece
    at: str | None = None
    leaving: str | None = None
    this_turn: bool = False  # a proa for one turn, paid for in prestige


class CashIn(Struct, frozen=True, gc=False):
    """Turn VP into fish."""

    vp: int


class Delivery(Struct, frozen=True, gc=False):
    """Carry a market. The incomes are there to help a bot choose: the world works out its own."""

    path: tuple[str, ...]
    colour: str
    income: int = 0
    rivals_income: int = 0


# None passes.
Choice = Claim | Purchase | CashIn | Delivery | Move | Discard | None


def is_own_move(choice: Choice, name: str, stage: Stage) -> bool:
    """Whether this has the shape of the player's gift or return. The referee judges the rest."""
    if not isinstance(choice, tuple) or not 0 < len(choice) <= 2:
        return False
    first, last = choice[0], choice[-1]
    return (
        isinstance(last, Gift if stage == "give" else Reciprocate)
        and (len(choice) == 1 or isinstance(first, Enhance))
        and first.player == last.player == name
        and not (first.stood or last.stood)
        and last.kind in KINDS
        and last.size in SIZES
        and (first.paid is None or min(first.paid.fish, first.paid.shells) >= 0)
    )
