"""What the model of win chances sees of the table, and the points in a game at which it looks."""

from math import nan
from typing import Final

from msgspec import Struct

from engine.events import Adjust, Build, Check, Explore, KulaEvent, Market, Note, Rot
from engine.moves import recipients
from engine.positions import begin
from engine.problems import IllegalEventError
from engine.referee import apply, preview
from engine.replay import Replay
from engine.result import Placing
from engine.state import Player, State

# `deliveries` are those left in this turn.
FIELDS: Final = (
    *("prestige", "vp", "purse", "fresh", "stale"),
    *("routes", "proas", "kahuna", "deliveries"),
)
Totals = tuple[tuple[int, int], ...]  # the prestige and the VP of each seat


class Situation(Struct, frozen=True, gc=False):
    """The `FIELDS` of each seat in turn. Once nothing can change the result, it has `shares`."""

    turn: int
    numbers: list[float]
    shares: tuple[float, ...] | None

    @property
    def totals(self) -> Totals:
        prestige, vp = (map(int, self.numbers[at :: len(FIELDS)]) for at in (0, 1))
        return tuple(zip(prestige, vp, strict=True))


def positions(result: Replay) -> list[Situation]:
    """Return the settled position that stands for the start, and for each event.

    Halfway through an exchange one side has paid and the other has not, which is no lead. So a
    delivery and its gifts and returns all have the position that they end in. For the same reason
    nothing moves while players explore and build, or within a score sheet's row.
    """
    try:
        state = begin(result.header)
    except IllegalEventError:
        return [position(result.state)]
    found, waiting, preparing = [position(state)], 0, False
    for event, goes_on in zip(result.events, _exchange_goes_on(result), strict=True):
        apply(state, event)
        books = isinstance(event, Adjust | Check | Market | Note)
        preparing = isinstance(event, Explore | Build) or (preparing and books)
        waiting += 1
        if (preparing or (books and not result.known.has_moves)) and not state.finished_by:
            found += found[-1:] * waiting
        elif goes_on:
            continue
        else:
            settled = position(state)
            may_yet_change = state.seq == len(result.events) and settled.shares and _is_open(state)
            found += [found[-1] if may_yet_change else settled] * waiting
        waiting = 0
    return found


def _exchange_goes_on(result: Replay) -> list[bool]:
    """Say of each event whether the next thing that a player does is to give or return."""
    found = [False]
    for event in reversed(result.events):
        is_aside = isinstance(event, Check | Market | Note)
        found.append(found[-1] if is_aside else isinstance(event, KulaEvent))
    return found[-2::-1]


def _is_open(state: State) -> bool:
    if state.exchange is None:
        return False
    return bool(recipients(state)) or any(map(state.exchange.gift_to_answer, state.players))


def position(state: State) -> Situation:
    """Describe a state in which nobody gives or returns any more before the next delivery."""
    rules = state.rules
    numbers: list[float] = []
    to_come = 0
    for player in state.players.values():
        deliveries = max(rules.deliveries_per_turn - player.deliveries, 0)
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
        )
        to_come += deliveries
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
