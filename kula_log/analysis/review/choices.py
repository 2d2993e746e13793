"""Finding the points in a log at which a player gave, returned, or let the chance go."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from msgspec import Struct, structs

from engine.events import Deliver, End, Enhance, Explore, Gap, Gift, Reciprocate, Rot
from engine.journal import Handover
from engine.moves import Move, legal_gifts, legal_returns, recipients
from engine.prices import price_of
from engine.replay import Replay
from engine.state import State
from kula_log.analysis.review.positions import knows_purse

_CLOSES_EXCHANGE = Deliver | Explore | Rot | End


class Choice(Struct, frozen=True):
    """A decision before it is weighed. `moves` begins with the one made, and `()` is a pass."""

    seq: int
    player: str
    kind: Literal["gift", "return"]
    state: State  # just before it
    moves: Sequence[Move | tuple[()]]
    later: Sequence[Move]  # the gifts and returns that followed in the exchange, but its answer
    answer: Move | tuple[()] = ()


def choices(result: Replay) -> Iterator[Choice]:
    """Yield each choice that had more than one option, where the log can say what they were.

    A chance is passed up at the event that ends it. So an exchange that is still open when the
    log stops, or that a gap breaks into, has missed nothing.
    """
    made = _moves_made(result)
    answered = {gift.answers for gift in result.gifts}
    uncertain: set[int] = set()  # the items that were in hand at a gap
    for seq, (event, state) in enumerate(result.steps(), 1):
        if isinstance(event, Gap):
            uncertain |= {item.number for each in state.players.values() for item in each.kula}
        exchange = state.exchange
        if exchange is None or state.enhanced or not is_known(result, state):
            continue
        state.routes, state.markets = {}, {}  # no gift needs them, and copies are then cheaper
        rest = [each for at, each in made.get(exchange.seq, {}).items() if at >= seq]
        starts_here = seq in made.get(exchange.seq, {})
        closes = isinstance(event, _CLOSES_EXCHANGE)
        found = []
        gift = exchange.last_gift
        too_late = closes or (starts_here and rest[0][0].answers is None)
        if gift and gift.seq not in answered and too_late:
            found.append(_choice(seq, state, gift.recipient, (), [move for _, move in rest]))
        if closes:
            found.append(_choice(seq, state, exchange.mover, (), []))
        if starts_here:
            (handover, move), *after = rest
            later = [each for gift, each in after if gift.answers != handover.seq]
            answer = next((each for gift, each in after if gift.answers == handover.seq), ())
            made_here = _choice(handover.seq, state, handover.giver, move, later)
            found.append(structs.replace(made_here, answer=answer))
        for choice in found:
            hand = {item.number for item in state.players[choice.player].kula}
            if len(choice.moves) > 1 and uncertain.isdisjoint(hand):
                yield choice


def is_known(result: Replay, state: State) -> bool:
    """Whether no gap has left this turn, or anyone's prestige or VP, in doubt."""
    return result.known.has_points_after(state.seq) and state.turn not in result.known.missed_turns


def affordable(state: State, moves: Iterable[Move], known_means: int) -> list[Move]:
    """Where a purse is unknown, keep only the moves that cost no more than `known_means`."""
    return [
        move
        for move in moves
        if knows_purse(state, state.players[move[0].player])
        or price_of(state.rules, move[0]) <= known_means
    ]


def _choice(
    seq: int, state: State, name: str, move: Move | tuple[()], later: Sequence[Move]
) -> Choice:
    assert state.exchange is not None
    is_gift = name == state.exchange.mover
    if is_gift:
        legal = [each for to in recipients(state) for each in legal_gifts(state, to)]
    else:
        legal = legal_returns(state, name)
    paid = price_of(state.rules, move[0]) if move else 0
    others: list[Move | tuple[()]] = [
        each for each in affordable(state, legal, paid) if each != _plain(move)
    ]
    moves = [move, *others, ()] if move else [move, *others]
    return Choice(seq, name, "gift" if is_gift else "return", state, moves, later)


def _moves_made(result: Replay) -> dict[int, dict[int, tuple[Handover, Move]]]:
    """Return the gifts and returns by their delivery, and by the seq at which each begins."""
    made: dict[int, dict[int, tuple[Handover, Move]]] = {}
    for gift in result.gifts:
        event = result.events[gift.seq - 1]
        assert isinstance(event, Gift | Reciprocate)
        start, freshness = gift.seq, "stale" if gift.item.stale else "fresh"
        move: Move = (structs.replace(event, source="bought" if gift.bought else freshness),)
        if gift.enhanced:
            while not isinstance(enhancement := result.events[start - 1], Enhance):
                start -= 1
            move = (
                structs.replace(enhancement, source=freshness),
                structs.replace(event, source="held"),
            )
        made.setdefault(gift.delivery, {})[start] = gift, move
    return made


def _plain(move: Move | tuple[()]) -> tuple[object, ...]:
    """Return a move as `engine.moves` would list it."""
    return tuple(structs.replace(event, time=None, paid=None, stood=False) for event in move)
