"""Gifts and returns that were legal and affordable, and were not made."""

from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct

from engine.events import Deliver, End, Explore, Gift, Rot
from engine.journal import Handover
from engine.moves import Move, legal_gifts, legal_returns
from engine.referee import preview
from engine.replay import Replay
from engine.state import State


class Option(Struct, frozen=True):
    """A gift or a return as the engine would have scored it."""

    handover: Handover
    prestige: int  # for its giver
    vp: int  # for its recipient
    cost: int


class Chance(Struct, frozen=True):
    """A gift or a return that `player` could have made just after event `seq`.

    `best` earns the most prestige, then costs the least, then gives away the fewest VP.
    """

    seq: int
    turn: int
    player: str
    is_return: bool
    recipients: tuple[str, ...]
    best: Option


@lru_cache(maxsize=4)  # it tries every option, and a page asks again at each click
def chances(result: Replay) -> list[Chance] | None:
    """Return the chances missed, or None if the log cannot say what anyone could afford.

    A delivery is one chance, however many players went without, because the same fish might have
    paid for any of them. It is judged after its last gift or return. A return is judged after its
    gift, until the mover's next. An exchange that is open when the log stops has missed nothing.
    Nothing is judged from the first gap on, since hands and purses are then unknown.
    """
    if not result.tracks_resources:
        return None
    handovers = result.gifts
    answered = {gift.answers for gift in handovers}
    last_handover = {gift.delivery: gift.seq for gift in handovers}

    missed: list[Chance] = []
    pending: dict[int, Chance] = {}  # by the seq of the delivery, or of the unanswered gift
    for event, state in result.steps():
        if state.last_gap is not None:
            break
        exchange = state.exchange
        if exchange is None or state.enhanced is not None:  # nothing else may be given then
            continue
        gift = exchange.last_gift
        if gift and gift.seq not in answered and gift.seq not in pending:
            pending.update(_chance(state, gift.seq, legal_returns(state, gift.recipient)))
        if state.seq >= last_handover.get(exchange.seq, 0) and exchange.seq not in pending:
            moves = [move for name in state.players for move in legal_gifts(state, name)]
            pending.update(_chance(state, exchange.seq, moves))
        # These close the exchange, and a gift makes it too late to answer the one before.
        if isinstance(event, Deliver | Explore | Rot | End | Gift):
            missed += pending.values()
            pending.clear()
    return missed


def _chance(state: State, key: int, moves: list[Move]) -> Iterator[tuple[int, Chance]]:
    if options := [_option(state, move) for move in moves]:
        best = min(options, key=lambda option: (-option.prestige, option.cost, option.vp))
        recipients = tuple(dict.fromkeys(option.handover.recipient for option in options))
        giver, is_return = best.handover.giver, best.handover.answers is not None
        yield key, Chance(state.seq, state.turn, giver, is_return, recipients, best)


def _option(state: State, move: Move) -> Option:
    journal = preview(state, *move).journal
    (handover,) = journal.gifts

    def total(player: str, *tracks: str) -> int:
        return sum(r.amount for r in journal.ledger if r.player == player and r.track in tracks)

    return Option(
        handover,
        prestige=total(handover.giver, "prestige"),
        vp=total(handover.recipient, "vp"),
        cost=-total(handover.giver, "fish", "shells"),
    )
