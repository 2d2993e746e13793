"""What the model of win chances sees of the table: some numbers for each seat."""

from math import nan
from typing import Final

from msgspec import Struct

from engine.events import Rot
from engine.moves import recipients
from engine.problems import IllegalEventError
from engine.referee import preview
from engine.result import Placing
from engine.state import Player, State

# `deliveries` are those left in this turn. `gifts` and `answers` are still open in the exchange.
FIELDS: Final = (
    *("prestige", "vp", "purse", "fresh", "stale", "routes", "proas", "kahuna"),
    *("deliveries", "gifts", "answers"),
)


class Situation(Struct, frozen=True, gc=False):
    """The `FIELDS` of each seat in turn. Once nothing can change the result, it has `shares`."""

    turn: int
    numbers: list[float]
    shares: tuple[float, ...] | None


def position(state: State, *, closed: bool = False) -> Situation:
    """Describe a state. With `closed`, nobody gives or returns any more in the open exchange."""
    rules, exchange = state.rules, None if closed else state.exchange
    gifts = len(recipients(state)) if exchange else 0
    numbers: list[float] = []
    to_come = gifts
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
    shares = None
    if state.finished_by and not state.abandoned:
        shares = win_shares(state.placings())
    elif not to_come and state.is_last_turn:
        shares = _after_the_rot(state)
    return Situation(state.turn, numbers, shares)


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
