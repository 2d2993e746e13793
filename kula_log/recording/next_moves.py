"""Who can do what next. The engine decides."""

from collections.abc import Iterator

from engine.events import KINDS, SIZES, Enhance, Gift, Kind, Reciprocate, Size, Source
from engine.header import COLOURS
from engine.moves import Move, legal_gifts, legal_returns
from engine.problems import IllegalEventError
from engine.referee import preview
from engine.state import State
from kula_log.recording.live_game import LiveGame

Moves = dict[str, list[Move]]


def gifts(state: State) -> Moves:
    """Return the mover's legal gifts, by recipient."""
    return {name: moves for name in state.players if (moves := legal_gifts(state, name))}


def returns(state: State) -> Moves:
    """Return the legal returns, by the player who would make them."""
    return {name: moves for name in state.players if (moves := legal_returns(state, name))}


def after_a_gap(state: State) -> tuple[Moves, Moves]:
    """Return the returns and the gifts that are possible only if an event was missed."""
    if state.last_gap is None or state.exchange is None:
        return {}, {}
    mover = state.exchange.mover
    answers = {name: list(_explained(state, name, None)) for name in state.players}
    given = {name: list(_explained(state, mover, name)) for name in state.players}
    return _without_empty(answers), _without_empty(given)


def due_to_return(state: State) -> list[str]:
    """Return who may be answering a gift. A return is due at once, so the latest comes first."""
    exchange = state.exchange
    if exchange is None:
        return []
    latest = [gift for gift in exchange.unanswered if gift is exchange.last_gift]
    return [gift.recipient for gift in latest or exchange.unanswered]


def item_of(move: Move) -> str:
    """Name what a move hands over, in the words that shorthand takes."""
    first, last = move[0], move[-1]
    if isinstance(first, Enhance):
        return f"enhanced {first.source} {first.kind}"
    assert not isinstance(last, Enhance)
    return f"{last.source} {last.size} {last.kind}".removeprefix("held ")


def colours(game: LiveGame) -> list[str]:
    """Return the colours in play, then the other usual ones."""
    return list(dict.fromkeys([*game.colours, *(name for name in COLOURS if name != "gray")]))


def neighbours(state: State, island: str) -> list[str]:
    """Return the islands that an explored route joins to this one."""
    return sorted(state.routes.get(island, ()))


def _explained(state: State, name: str, to: str | None) -> Iterator[Move]:
    def handover(kind: Kind, size: Size, source: Source) -> Gift | Reciprocate:
        return Gift(name, to, kind, size, source) if to else Reciprocate(name, kind, size, source)

    moves: list[Move] = []
    for kind in KINDS:
        moves += ((handover(kind, size, "bought"),) for size in SIZES)
        for source in ("fresh", "stale"):
            moves += ((handover(kind, size, source),) for size in SIZES)
            moves.append((Enhance(name, kind, source), handover(kind, "large", "held")))
    for move in moves:
        try:
            if preview(state, *move).journal.hints:
                yield move
        except IllegalEventError:
            continue


def _without_empty(moves: Moves) -> Moves:
    return {name: found for name, found in moves.items() if found}
