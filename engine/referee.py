"""Checking and applying events. Replay, the recorder, bots and what-if all come through here."""

from collections.abc import Callable, Iterable
from typing import Any

from engine import exchange, gaps, stated, turns, voyages
from engine.events import (
    Adjust,
    Build,
    Check,
    Deliver,
    Discard,
    End,
    Enhance,
    Event,
    Explore,
    Gap,
    Gift,
    Has,
    Market,
    Note,
    Pass,
    Reciprocate,
    Rot,
)
from engine.legality import gives_enhanced
from engine.problems import IllegalEventError
from engine.state import State

_RULES: dict[type[Event], Callable[[State, Any], None]] = {
    Explore: voyages.explore,
    Deliver: voyages.deliver,
    Gift: exchange.give,
    Reciprocate: exchange.reciprocate,
    Enhance: exchange.enhance,
    Rot: turns.rot,
    Build: voyages.build,
    Market: voyages.market,
    Adjust: stated.adjust,
    Check: stated.check,
    Note: stated.note,
    End: turns.end,
    Discard: exchange.discard,
    Gap: gaps.gap,
    Has: gaps.has,
    Pass: stated.pass_,
}


def apply(state: State, event: Event) -> None:
    """Apply one event, or raise `IllegalEventError` and leave the state as it was."""
    apply_all(state, (event,))


def apply_all(state: State, events: Iterable[Event]) -> None:
    """Apply events in order. If one is illegal, raise, with those before it applied."""
    try:
        for event in events:
            state.seq += 1
            if state.finished_by is not None:
                _require_epilogue(state, event)
            if state.enhanced is not None:
                _require_enhanced_given(state, event)
            _RULES[type(event)](state, event)
    except IllegalEventError:
        state.seq -= 1
        raise


def preview(state: State, *events: Event) -> State:
    """Return the state after these events, whose journal holds only what they did."""
    trial = state.copy()
    apply_all(trial, events)
    return trial


def _require_epilogue(state: State, event: Event) -> None:
    if isinstance(event, Note | Check | Has) or (
        isinstance(event, End) and state.stated_end is None
    ):
        return
    if state.finished_by == "stated" or state.stated_end is not None:
        message = (
            'The game has already ended. Remove this line, or move "end" below it. A new game'
            ' begins with its own "players" line.'
        )
    else:
        message = (
            f"The game ended at the rot of turn {state.turn}, when the Prestige Track's end of"
            f' {state.rules.prestige_end} was reached. If the table played on, write "rot, stood".'
        )
    raise IllegalEventError("game-over", message)


def _require_enhanced_given(state: State, event: Event) -> None:
    assert state.enhanced is not None
    owner, item = state.enhanced
    if (type(event) is Gift or type(event) is Reciprocate) and gives_enhanced(event, owner, item):
        return
    if isinstance(event, Note | Check | Adjust | Market | Has | Pass | Gap):
        return
    message = (
        f"{owner} has just enhanced a {item.kind}, and must give it next. Write {owner}'s gift or"
        f' return of the "large {item.kind}" here, or remove the enhancement.'
    )
    raise IllegalEventError("enhanced-not-given", message)
