"""Who can do what next, for completion, shorthand and buttons. The engine decides each."""

from collections.abc import Sequence

from engine.events import Build, Deliver, Enhance, Event, Explore
from engine.header import COLOURS
from engine.moves import Move, legal_gifts, legal_returns
from engine.problems import IllegalEventError
from engine.referee import preview
from engine.state import State
from kula_log.recording.table import Table


def is_clean(state: State, *events: Event, but: Sequence[str] = ()) -> bool:
    """Whether the engine takes these events with no error and no warning, `but` for some codes."""
    try:
        return all(warning.code in but for warning in preview(state, *events).journal.warnings)
    except IllegalEventError:
        return False


def gifts(state: State) -> dict[str, list[Move]]:
    """Return the mover's legal gifts, by recipient."""
    return {name: moves for name in state.players if (moves := legal_gifts(state, name))}


def returns(state: State) -> dict[str, list[Move]]:
    """Return the legal returns, by the player who would make them."""
    return {name: moves for name in state.players if (moves := legal_returns(state, name))}


def item_of(move: Move) -> str:
    """Name what a move hands over, in the words that shorthand takes."""
    first, last = move[0], move[-1]
    if isinstance(first, Enhance):
        return f"enhanced {first.source} {first.kind}"
    assert not isinstance(last, Enhance)
    return f"{last.source} {last.size} {last.kind}".removeprefix("held ")


def colours(table: Table) -> list[str]:
    """Return the colours in play, then the other usual ones."""
    return list(dict.fromkeys([*table.colours, *(name for name in COLOURS if name != "gray")]))


def neighbours(state: State, island: str) -> list[str]:
    """Return the islands that an explored route joins to this one."""
    return sorted(there for here, there in state.routes if here == island)


def may_explore(table: Table, player: str) -> bool:
    # Any two islands will do to ask, since only the player's right is in question.
    one, other, *_ = *table.header.islands, "here", "there"
    return is_clean(table.state, Explore(player, (one, other)), but=["route-taken"])


def may_deliver(table: Table, player: str) -> bool:
    return is_clean(table.state, Deliver(player, (_any_island(table),)))


def may_build(table: Table, player: str) -> bool:
    return is_clean(table.state, Build(player, "proa"))


def may_build_kahuna(table: Table, player: str) -> bool:
    return is_clean(table.state, Build(player, "kahuna", _any_island(table)))


def _any_island(table: Table) -> str:
    return next(iter(table.islands), "here")
