"""What the prompt and the screen both tell the scribe."""

from collections.abc import Iterator, Sequence
from typing import Final

from msgspec import structs

from engine.events import Adjust, Bendable, Event, Rot, islands_of
from engine.problems import IllegalEventError
from engine.referee import preview
from engine.state import State
from engine.turns import next_to_open
from engine.words import fold, join, nearest
from kula_log.recording.live_game import LiveGame
from kula_log.render.narration import NarratedEvent, pegs
from kula_log.render.wording import amount_of, turn_name

NOT_FOR_KULA: Final = (
    "Never use adjust for kula points that the table forgot to peg: the log has already counted"
    " them, and they would count twice. Move the pegs instead."
)


def situation(table: LiveGame) -> str:
    """Say in a few words where the game stands."""
    state = table.state
    if state.finished_by:
        return "The game is over"
    turn = turn_name(state.turn)
    if due := next_to_open(state):
        return f"{turn}: {due} explores next"
    if state.enhanced:
        return f"{turn}: {state.enhanced[0]} hands over the enhanced {state.enhanced[1].kind}"
    if state.exchange:
        return f"{turn}: {state.exchange.mover} is at {state.exchange.island}"
    return turn


def cautions(table: LiveGame, events: Sequence[Event]) -> Iterator[str]:
    """Yield doubts about events that are not yet recorded, where the engine has none."""
    for event in events:
        if isinstance(event, Adjust) and any(c.prestige or c.vp for c in event.changes):
            yield NOT_FOR_KULA
        for island in dict.fromkeys(islands_of(event)):
            if island not in table.islands:
                yield new_island(table, island)


def look_alikes(table: LiveGame, island: str) -> list[str]:
    """Return the known islands that a new name may be a slip for."""
    if island in table.islands:
        return []
    like = [known for known in table.islands if fold(known).startswith(fold(island))]
    if close := nearest(island, table.islands, cutoff=0.75):
        like.append(close)
    return list(dict.fromkeys(like))


def new_island(table: LiveGame, island: str) -> str:
    if like := look_alikes(table, island):
        return f"{island} is a new island, not {join(like, 'or')}."
    return f"{island} is a new island."


def totals(table: LiveGame, narration: Sequence[NarratedEvent]) -> str:
    """Say where the prestige and VP pegs that have just moved now stand."""
    scored = (
        peg for narrated in narration for peg in narrated.pegs if peg.track in ("prestige", "vp")
    )
    moved = [table.state.players[name] for name in dict.fromkeys(peg.player for peg in scored)]
    now = "; ".join(f"{p.name} {p.prestige} prestige, {p.vp} VP" for p in moved)
    return f"Now: {now}" if now else ""


def pegs_back(table: LiveGame, undone: Event) -> str:
    """Say how the pegs go back, now that this event is out of the log."""
    moves = pegs(table.state.rules, preview(table.state, undone).journal.ledger)
    back = ", ".join(f"{peg.player} {amount_of(-peg.amount, peg.track)}" for peg in moves)
    return f"Move back: {back}" if back else ""


def may_play_on(table: LiveGame) -> bool:
    """Whether the last event is the rot that finished the game."""
    return table.state.ended_by_rules and isinstance(table.events[-1], Rot)


def as_allowed(state: State, events: Sequence[Event]) -> tuple[Event, ...]:
    """Return the events, with `stood` on just those that need it."""
    allowed: list[Event] = []
    for event in events:
        try:
            preview(state, *allowed, event)
            allowed.append(event)
        except IllegalEventError:
            allowed += stood([event])
    return tuple(allowed)


def stood(events: Sequence[Event]) -> tuple[Event, ...]:
    """Return the events as the table allowed them."""
    return tuple(
        structs.replace(event, stood=True) if isinstance(event, Bendable) else event
        for event in events
    )
