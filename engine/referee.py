"""Checking and applying events. Replay, the recorder, bots and what-if all come through here."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

from msgspec import structs

from engine import exchange, positions, stated, turns, voyages
from engine.clauses import Occasion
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
from engine.own_clauses import Scene, has_clause
from engine.problems import MAY_STAND, IllegalEventError
from engine.rules import Rules
from engine.scoring import terms_of
from engine.state import Exchange, State
from engine.words import quote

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
    Gap: positions.gap,
    Has: positions.has,
    Pass: stated.pass_,
}
_OCCASIONS: dict[type[Event], Occasion] = {
    Gift: "gift",
    Reciprocate: "return",
    Discard: "discard",
    Deliver: "deliver",
    Explore: "explore",
    Build: "build",
    Rot: "rot",
    End: "end",
}


def apply(state: State, event: Event) -> None:
    """Apply one event, or raise `IllegalEventError` and leave the state as it was."""
    apply_all(state, (event,))


def apply_all(state: State, events: Iterable[Event]) -> None:
    """Apply events in order. If one is illegal, raise, with those before it applied."""
    steps = _steps_of(state.rules) if state.rules.clauses else _RULES
    try:
        for event in events:
            state.seq += 1
            if state.finished_by is not None:
                _require_epilogue(state, event)
            if state.enhanced is not None:
                _require_enhanced_given(state, event)
            steps[type(event)](state, event)
    except IllegalEventError:
        state.seq -= 1
        raise


def is_allowed(state: State, *events: Event) -> bool:
    """Whether these events can follow without any breach, even one that a gap would explain."""
    try:
        journal = preview(state, *events).journal
    except IllegalEventError:
        return False
    return not any(each.code in MAY_STAND for each in (*journal.warnings, *journal.hints))


def preview(state: State, *events: Event) -> State:
    """Return the state after these events, whose journal holds only what they did."""
    trial = state.copy()
    apply_all(trial, events)
    return trial


@lru_cache(maxsize=32)
def _steps_of(rules: Rules) -> dict[type[Event], Callable[[State, Any], None]]:
    """Return how each event is applied, where clauses may be judged after it."""
    pay_at_the_end = has_clause(rules, "pays", "end")
    judged_after = (
        kind
        for kind, on in _OCCASIONS.items()
        if has_clause(rules, "ends", on) or (pay_at_the_end and on in ("rot", "end"))
    )
    return _RULES | dict.fromkeys(judged_after, _rehearse_and_apply)


def _rehearse_and_apply(state: State, event: Event) -> None:
    # A clause that fails after the event must still leave the state as it was.
    for each in state.copy(), state:
        turn, exchange = each.turn, each.exchange and structs.replace(each.exchange)
        _RULES[type(event)](each, event)
        match event:
            case Gift() | Reciprocate():
                assert exchange is not None
                scene = _scene_after_handover(each, exchange)
                turns.look_for_ending(each, [scene], (scene.player.name, scene.other.name))
            case Discard():
                item = each.journal.steps[-1].item
                owner = each.players[event.player]
                turns.look_for_ending(each, [Scene("discard", each, owner, turn, item)])
            case Deliver():
                turns.look_for_ending(each, Scene.of_delivery(each, event))
            case Explore():
                scene = structs.replace(Scene.of_purchase(each, event), turn=turn)
                turns.look_for_ending(each, [scene])
            case Build():
                turns.look_for_ending(each, [Scene.of_purchase(each, event)])


def _scene_after_handover(state: State, before: Exchange) -> Scene:
    made = state.journal.gifts[-1]
    giver, recipient = state.players[made.giver], state.players[made.recipient]
    gift = before.gift_to_answer(made.giver) if made.answers else None
    how = made.bought, made.enhanced, gift.item if gift else None
    terms = terms_of(state.rules, made.item, recipient, made.island, *how)
    return Scene.of_handover(state, giver, recipient, terms, made.island, before.gifts)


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
    elif state.ending and state.rules.clauses[state.ending].ends_at_once:
        message = (
            f"The clause {quote(state.ending)} ended the game at once, at event"
            f" {state.finished_at}. Remove this line, or change the clause."
        )
    elif state.ending:
        message = (
            f"The clause {quote(state.ending)} ended the game at the rot of turn {state.turn}."
            ' If the table played on, write "rot, stood".'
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
