"""What the model of win chances sees of the table, and where that is unlike its sample."""

from functools import lru_cache
from math import nan
from typing import Final

from msgspec import Struct

from engine.events import Rot
from engine.moves import recipients
from engine.problems import IllegalEventError
from engine.referee import preview
from engine.result import Placing, multiplier
from engine.rules import Rules
from engine.settings import values_of
from engine.state import Player, State
from kula_log.analysis.review.model import shipped_weights

# `deliveries` are those left in this turn. `gifts` and `answers` are still open in the exchange.
FIELDS: Final = (
    *("prestige", "vp", "purse", "fresh", "stale", "routes", "proas", "kahuna"),
    *("deliveries", "gifts", "answers"),
)


class Position(Struct, frozen=True, gc=False):
    """The `FIELDS` of each seat in turn. Once nothing can change the result, it has `shares`."""

    turn: int
    numbers: list[float]
    shares: tuple[float, ...] | None


def position(state: State, *, closed: bool = False) -> Position:
    """Describe a state. With `closed`, nobody gives or returns any more in the open exchange."""
    rules, exchange = state.rules, None if closed else state.exchange
    gifts = len(recipients(state)) if exchange else 0
    numbers: list[float] = []
    to_come, last_turn = gifts, False
    for name, player in state.players.items():
        deliveries = max(rules.deliveries_per_turn - player.deliveries, 0)
        answers = bool(exchange and rules.returns and exchange.gift_to_answer(name))
        stale = player.hand.count_stale()
        numbers += (
            player.prestige,
            player.vp,
            max(player.fish + player.shells, 0) if knows_purse(state, player) else nan,
            player.hand.size - stale,
            stale,
            player.routes if state.turn else 0,  # the opening ends level
            player.proas,
            len(player.kahuna),
            deliveries,
            gifts if exchange and exchange.mover == name else 0,
            answers,
        )
        to_come += deliveries + answers
        last_turn = last_turn or rules.ends_at(player.prestige)
    shares = None
    if state.finished_by and not state.abandoned:
        shares = win_shares(state.placings())
    elif last_turn and not to_come:
        shares = _after_the_rot(state)
    return Position(state.turn, numbers, shares)


def knows_purse(state: State, player: Player) -> bool:
    return state.tracks_resources and player.unsure.isdisjoint(("fish", "shells"))


def win_shares(placings: list[Placing]) -> tuple[float, ...]:
    """Return each seat's part of the win, split if it is shared."""
    winners = sum(placing.rank == 1 for placing in placings)
    return tuple((placing.rank == 1) / winners for placing in placings)


def _after_the_rot(state: State) -> tuple[float, ...] | None:
    """Return the result, after what the rule set's own clauses pay at the turn's end."""
    try:
        ended = preview(state, Rot()) if state.rules.clauses else state
    except IllegalEventError:
        return None
    return win_shares(ended.placings())


class Doubt(Struct, frozen=True):
    """A trait of this game that lies outside its range in the fitted games."""

    trait: str
    value: float
    least: float
    most: float


@lru_cache(maxsize=64)
def doubts(rules: Rules, players: int) -> tuple[Doubt, ...]:
    fitted = shipped_weights().fitted_to
    return tuple(
        Doubt(trait, value, *fitted[trait])
        for trait, value in traits(rules, players).items()
        if trait in fitted and not fitted[trait][0] <= value <= fitted[trait][1]
    )


def traits(rules: Rules, players: int) -> dict[str, float]:
    """Return each setting as a number. Those that are lists are summed up."""
    settings = {key: value for key, value in values_of(rules).items() if isinstance(value, int)}
    end = rules.track_end or 0
    return settings | {
        "prestige_end": end,
        "players": players,
        "own clauses": len(rules.clauses),
        "clauses switched off": len(rules.off),
        "the multiplier at the start": multiplier(rules, 0),
        "the multiplier at the track's end": multiplier(rules, end or Rules().track_end or 0),
    }
