"""Branches: logs that share a game's first events, and then go another way."""

from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import structs

from engine.events import Check, Discard, Enhance, Event, KulaEvent, Note, islands_of
from engine.game import Game
from engine.header import Parent
from engine.limits import MAX_TEXT
from engine.problems import IllegalEventError, KulaError, UnreadableError, UsageError
from engine.referee import apply, preview
from engine.replay import Replay, replay
from engine.rule_changes import is_model_setting
from engine.selfplay.resuming import Start
from engine.state import State
from engine.words import quote
from kula_log.analysis.review.hindsight import Continuation
from kula_log.analysis.review.trials import finish
from kula_log.analysis.stated_payments import Replacement
from kula_log.analysis.whatif import whatif
from kula_log.formats.notation.events import parse_event
from kula_log.formats.notation.resolver import NameResolver
from kula_log.formats.notation.writer import Writer
from kula_log.formats.spelling import Spelling
from kula_log.simulation.playing_on import models_for
from kula_log.simulation.setups import require_run
from kula_log.simulation.worlds import AnyWorlds


def branch(
    result: Replay,
    at: int,
    instead: str | Sequence[str | Event] = (),
    *,
    keep: bool = False,
    insert: bool = False,
    play: bool = False,
    passes: Literal["gift", "return"] | None = None,
    settings: Mapping[str, object] | None = None,
    worlds: AnyWorlds = None,
    seed: int = 1,
) -> Game:
    """Return the events before `at`, then those `instead`, as events or lines of the notation.

    `keep` goes on with the events after `at`, as hindsight does, and with `insert` event `at`
    itself is kept too. `play` lets bots finish the game, after the mover or the recipient
    `passes` in the open exchange, if that is given. The seed picks one of any `worlds`. An illegal
    line raises `KulaError`.
    """
    keep = keep or insert
    if keep and play:
        raise UsageError("Keep the rest of the log, or let bots play: not both.")
    if not 1 <= at <= len(result.events) + 1:
        broken = ", since the log is broken there" if result.errors else ""
        last = len(result.events) + 1
        raise UsageError(f"A branch of this game can begin at event 1 to {last}{broken}, not {at}.")
    require_run(1, seed)
    of_rules = dict(settings or {})
    of_model = {key: of_rules.pop(key) for key in list(of_rules) if play and is_model_setting(key)}
    computed = result.without_stated_winners()
    shared = _shared_events(computed, at, of_rules)
    rest = Continuation(computed, shared.rules)
    for mixed in Replacement(result.rules, shared.rules).mixed(result if keep else shared):
        raise KulaError(
            f"Event {mixed.seq} states one amount for {quote(mixed.change.why)}, so the clause"
            f" {quote(mixed.clause)} would be paid twice. Give each part its own amount and label."
        )
    header = structs.replace(
        shared.header,
        id=None,
        title=f"{result.game.title[: MAX_TEXT - 40]}, branched at event {at}",
        origin="simulated" if shared.header.origin == "simulated" else "invented",
        simulation=None,
        parent=Parent(result.game.id, at),
    )
    new = _read(shared, [instead] if isinstance(instead, str) else instead)
    events = shared.events.copy()
    replaces_move = (new or keep) and not insert and rest.start_of(at) < at
    if replaces_move and shared.state.enhanced and not (new and _is_legal(shared.state, new)):
        # An enhancement goes with its gift, unless the new lines give the enhanced item.
        del events[max(n for n, event in enumerate(events) if isinstance(event, Enhance))]

    state = replay(Game(header, events)).state
    for event in new:
        try:
            apply(state, event)
        except IllegalEventError as error:
            raise KulaError(f"Not written: {Writer(header).line(event)}\nerror {error}") from None
    events += new
    if keep:
        events += rest.follow(state, at, without=0 if insert else at)[1].values()
    if play:
        models = models_for(result, worlds or "usual", of_model)
        # Under the parent's header, which says whether its bids settle the order of play.
        start = Start.of(replay(Game(shared.header, events)), models[seed % len(models)])
        events += finish(start, seed, 0, passes).events
        header = structs.replace(header, origin="simulated")
    return Game(header, events)


def _shared_events(result: Replay, at: int, settings: Mapping[str, object]) -> Replay:
    """Return the game before event `at`. Under other rules it is rescored, as in a what-if."""
    before = result.at(at - 1)
    if not settings:
        return before
    what = whatif(before.game, settings)
    rescored = what.rescored
    if rescored.ended_by_rules and (last := what.recorded_seqs[-1]) < at - 1:
        raise UsageError(f"Under these rules the game ends at event {last}, so branch before that.")
    events: list[Event] = []
    for event, state in rescored.steps():
        if isinstance(event, KulaEvent | Discard):
            plain = structs.replace(event, stood=False)
            events.append(plain if _is_legal(state, [plain]) else event)
        elif isinstance(event, Check):  # a note keeps the events' numbers
            events.append(Note(f"A check of {event.player}'s totals, under the recorded rules."))
        else:
            events.append(event)
    return replay(Game(rescored.header, events))


def _read(shared: Replay, lines: Sequence[str | Event]) -> list[Event]:
    """Read lines as if they stood next in the log, with the names that it has used."""
    header, spelling = shared.header, Spelling(shared.header)
    used = (island for event in spelling.events(shared.events) for island in islands_of(event))
    resolver = NameResolver(header.players, dict.fromkeys((*header.islands, *used)), header.colours)
    resolver.mover = shared.state.exchange.mover if shared.state.exchange else None
    events = []
    for line in lines:
        try:
            events.append(
                spelling.event(parse_event(line, resolver) if isinstance(line, str) else line)
            )
        except UnreadableError as error:
            raise KulaError(f"Not written: {quote(line)}\nerror unreadable: {error}") from None
    return events


def _is_legal(state: State, events: Sequence[Event]) -> bool:
    try:
        preview(state, *events)
    except IllegalEventError:
        return False
    return True
