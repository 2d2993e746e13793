"""What a bot may choose. The world turns a choice into events, with what it costs and pays."""

from typing import Literal

from msgspec import Struct

from engine.events import Piece, Route
from engine.moves import Move
from engine.problems import KulaError

Stage = Literal["explore", "build", "deliver", "give", "answer"]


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
Choice = Claim | Purchase | CashIn | Delivery | Move | None
