"""The gifts and returns that are open to a player. Legality itself is in `legality`."""

from collections.abc import Iterator
from typing import cast

from msgspec import structs

from engine.events import (
    KINDS,
    SIZES,
    Discard,
    Enhance,
    Gift,
    Kind,
    KulaEvent,
    Reciprocate,
    Size,
    Source,
)
from engine.legality import (
    bars_to_gift,
    can_afford,
    gives_enhanced,
    plan_discard,
    plan_enhancement,
    plan_gift,
    plan_return,
)
from engine.own_clauses import has_clause
from engine.problems import IllegalEventError
from engine.referee import is_allowed
from engine.state import State

# A gift or a return, after its enhancement if it has one.
Move = tuple[Gift | Reciprocate] | tuple[Enhance, Gift | Reciprocate]


def recipients(state: State) -> list[str]:
    """Return who may still be given a gift in the open delivery."""
    exchange = state.exchange
    if exchange is None:
        return []
    return [
        name
        for name in state.shores.get(exchange.island, ())
        if name != exchange.mover and not bars_to_gift(state, exchange, name)
    ]


def legal_gifts(state: State, to: str) -> list[Move]:
    """Return every way in which the mover can now give to this player, with no breach."""
    if state.exchange is None or to not in recipients(state):
        return []
    return list(_moves(state, state.exchange.mover, to))


def all_legal_gifts(state: State) -> list[Move]:
    """Return `legal_gifts` for every recipient. Only a clause makes them differ."""
    if has_clause(state.rules, "forbids", "gift"):
        return [move for to in recipients(state) for move in legal_gifts(state, to)]
    first, *others = recipients(state) or [""]
    moves = legal_gifts(state, first)
    again = ((*move[:-1], structs.replace(move[-1], to=to)) for to in others for move in moves)
    return [*moves, *cast(Iterator[Move], again)]


def legal_returns(state: State, name: str) -> list[Move]:
    """Return every way in which this player can now answer a gift, with no breach."""
    if state.exchange is None or state.exchange.gift_to_answer(name) is None:
        return []
    return list(_moves(state, name, None))


def legal_discards(state: State, name: str) -> list[Discard]:
    items = state.players[name].hand.one_of_each()
    each = (Discard(name, it.kind, it.size, "stale" if it.stale else "fresh") for it in items)
    return [event for event in each if _is_legal(state, event)]


def _moves(state: State, name: str, to: str | None) -> Iterator[Move]:
    def handover(kind: Kind, size: Size, source: Source) -> Gift | Reciprocate:
        return Gift(name, to, kind, size, source) if to else Reciprocate(name, kind, size, source)

    if state.enhanced is not None:
        owner, item = state.enhanced
        event = handover(item.kind, item.size, "held")
        if gives_enhanced(event, owner, item) and _is_legal(state, event):
            yield (event,)
        return

    player = state.players[name]
    may_enhance = can_afford(state, player, state.rules.enhance_price)
    may_be_forbidden = has_clause(state.rules, "forbids", "gift" if to else "return")
    for item in player.hand.one_of_each():
        kind, size, stale = item.kind, item.size, item.stale
        event = handover(kind, size, "stale" if stale else "fresh")
        if is_legal := _is_legal(state, event):
            yield (event,)
        if size == "small" and may_enhance:
            move = (
                Enhance(name, kind, "stale" if stale else "fresh"),
                handover(kind, "large", "held"),
            )
            # Only a clause can forbid the large item and allow the small one, or the reverse.
            if (
                is_allowed(state, *move)
                if may_be_forbidden
                else is_legal and _is_legal(state, move[0])
            ):
                yield move
    # Asked first, since the full check words a message for each item that is too dear.
    sizes = [size for size in SIZES if can_afford(state, player, state.rules.price(size))]
    bought = (handover(kind, size, "bought") for kind in KINDS for size in sizes)
    yield from ((event,) for event in bought if _is_legal(state, event))


def _is_legal(state: State, event: KulaEvent | Discard) -> bool:
    try:
        match event:
            case Gift():
                return not plan_gift(state, event).breaches
            case Reciprocate():
                return not plan_return(state, event).breaches
            case Enhance():
                return not plan_enhancement(state, event).breaches
            case Discard():
                return not plan_discard(state, event)[-1]
    except IllegalEventError:
        return False
