"""Who can do what next, for completion, shorthand and buttons. The engine decides each."""

from collections.abc import Sequence

from msgspec import structs

from engine.events import (
    KINDS,
    SIZES,
    Build,
    Deliver,
    Enhance,
    Event,
    Explore,
    Gift,
    Kind,
    KulaEvent,
    Reciprocate,
    Size,
    Source,
)
from engine.header import COLOURS
from engine.moves import Move, legal_gifts, legal_returns
from engine.problems import MAY_STAND, IllegalEventError
from engine.referee import preview
from engine.state import State
from kula_log.recording.live_game import LiveGame
from kula_log.recording.messages import stood

_ONLY_WARNINGS = (*MAY_STAND, "late-return")


def is_clean(state: State, *events: Event, but: Sequence[str] = ()) -> bool:
    """Whether the engine takes these events with no error and no warning, `but` for some codes."""
    try:
        return all(warning.code in but for warning in preview(state, *events).journal.warnings)
    except IllegalEventError:
        return False


def gifts(state: State, *, bent: bool = False) -> dict[str, list[Move]]:
    """Return the mover's gifts by recipient: the legal ones, or if `bent` all that could stand."""
    mover = state.exchange.mover if state.exchange else ""
    found = {
        name: _could_stand(state, mover, name) if bent else legal_gifts(state, name)
        for name in state.players
    }
    return {name: moves for name, moves in found.items() if moves}


def returns(state: State, *, bent: bool = False) -> dict[str, list[Move]]:
    """Return the returns likewise, by the player who would make them."""
    found = {
        name: _could_stand(state, name, None) if bent else legal_returns(state, name)
        for name in state.players
    }
    return {name: moves for name, moves in found.items() if moves}


def due_to_return(state: State) -> list[str]:
    """Return who may be answering a gift. A return is due at once, so the latest comes first."""
    exchange = state.exchange
    if exchange is None:
        return []
    latest = [gift for gift in exchange.unanswered if gift is exchange.last_gift]
    return [gift.recipient for gift in latest or exchange.unanswered]


def usual_payment(state: State, event: KulaEvent) -> tuple[int, int]:
    """Return the fish and shells that the event pays if its line does not say."""
    rows = preview(state, structs.replace(event, stood=True)).journal.ledger
    fish, shells = (-sum(r.amount for r in rows if r.track == t) for t in ("fish", "shells"))
    return fish, shells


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


def may_explore(game: LiveGame, player: str) -> bool:
    # Any two islands will do to ask, since only the player's right is in question.
    one, other, *_ = *game.header.islands, "here", "there"
    return is_clean(game.state, Explore(player, (one, other)), but=["route-taken"])


def may_deliver(game: LiveGame, player: str) -> bool:
    return is_clean(game.state, Deliver(player, (_any_island(game),)))


def may_build(game: LiveGame, player: str) -> bool:
    return is_clean(game.state, Build(player, "proa"))


def may_build_kahuna(game: LiveGame, player: str, *, bent: bool = False) -> bool:
    overlooked = ["too-many-kahuna", "opening-short"] if bent else []
    return is_clean(game.state, Build(player, "kahuna", _any_island(game)), but=overlooked)


def route_ends(game: LiveGame, start: str | None) -> list[str]:
    """Return the known islands at which an unclaimed route may begin, or end after `start`."""
    state, board = game.state, game.header.board
    if board and board.routes:
        drawn = {ends for one, other, _ in board.routes for ends in ((one, other), (other, one))}
        free = (ends for ends in drawn if not state.owners(*ends))
        return sorted({other for one, other in free if start in (None, one)})
    return sorted(
        island
        for island in game.islands
        if island != start and not (start and state.owners(start, island))
    )


def next_stops(game: LiveGame, player: str, colour: str | None, path: Sequence[str]) -> list[str]:
    """Return the islands that a delivery may begin at, or sail on to."""
    if not path:
        return sorted(game.state.shores or game.islands)
    return [
        island
        for island in neighbours(game.state, path[-1])
        if island not in path and is_clean(game.state, Deliver(player, (*path, island), colour))
    ]


def _any_island(game: LiveGame) -> str:
    return next(iter(game.islands), "here")


def _could_stand(state: State, name: str, to: str | None) -> list[Move]:
    def handover(kind: Kind, size: Size, source: Source) -> Gift | Reciprocate:
        return Gift(name, to, kind, size, source) if to else Reciprocate(name, kind, size, source)

    moves: list[Move] = []
    for kind in KINDS:
        moves += ((handover(kind, size, "bought"),) for size in SIZES)
        for source in ("fresh", "stale"):
            moves += ((handover(kind, size, source),) for size in SIZES)
            moves.append((Enhance(name, kind, source), handover(kind, "large", "held")))
    return [move for move in moves if is_clean(state, *stood(move), but=_ONLY_WARNINGS)]
