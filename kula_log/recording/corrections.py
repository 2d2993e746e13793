"""Changing a game's past, and saying what that would do to the rest of it."""

from collections.abc import Iterator, Sequence
from typing import Final

from msgspec import Struct, structs

from engine.events import End, Event, Rot
from engine.game import Game
from engine.header import Header
from engine.positions import begin
from engine.problems import IllegalEventError, KulaError
from engine.referee import apply, preview
from engine.replay import Replay, replay
from kula_log.formats.notation.writer import Writer
from kula_log.formats.spelling import Spelling
from kula_log.formats.turn_counter import AFTERWORDS
from kula_log.recording.header_editing import checked_header
from kula_log.recording.messages import stood
from kula_log.render.narration import NarratedEvent, narrate
from kula_log.render.wording import TRACK_NAMES, amount_of, outcome, turn_name

# A gift without its delivery, or a return without its gift, has no reading and cannot stand.
_ORPHANED: Final = ("no-delivery", "no-gift")

Numbered = list[tuple[int, Event]]  # each with its `seq` before the change, or 0 if it is new


class Correction(Struct, frozen=True):
    """A sound game, and a sentence for each way in which it differs from the one before."""

    game: Game
    effects: list[str]


def splice(before: Replay, at: int, removed: int, added: Sequence[Event]) -> Correction:
    """Put `added` in the place of `removed` events, after the first `at`."""
    events = list(enumerate(before.events, 1))
    events[at : at + removed] = ((0, event) for event in added)
    return _corrected(before, before.header, events)


def with_header(before: Replay, header: Header, respelt: Sequence[Event] = ()) -> Correction:
    return _corrected(before, header, list(enumerate(respelt or before.events, 1)))


def reopened(before: Replay) -> Correction:
    """Take out the game's `end` and its winners, and play on past a rot that finished it."""
    events: list[Event] = [event for event in before.events if not isinstance(event, End)]
    if before.ended_by_rules:
        last = before.state.finished_at - 1
        if not isinstance(events[last], Rot):
            raise KulaError(
                f'The clause "{before.state.ending}" ended the game at once. Take its last move'
                " back, or correct the rules."
            )
        events[last] = _played_on(events[last])
    return Correction(Game(structs.replace(before.header, winners=()), events), [])


def renamed(before: Replay, old: str, new: str) -> Correction:
    spelling = Spelling(before.header)
    spelling.players[old] = new
    try:
        Header(players=spelling.players.all(before.header.players))  # each name must differ
    except ValueError as error:
        raise KulaError(f"{error}.") from None
    header = checked_header(spelling.respelt(before.header))
    return Correction(Game(header, [spelling.event(event) for event in before.events]), [])


def moved_totals(before: Replay, after: Replay) -> Iterator[str]:
    """Say for each player which totals differ."""
    earlier = {player.name: player for player in before.players}  # the seats may have changed
    for now in after.players:
        was = earlier.get(now.name, now)
        moves = [
            f"{getattr(was, track)} → {getattr(now, track)} {name}"
            for track, name in TRACK_NAMES.items()
            if getattr(was, track) != getattr(now, track)
        ]
        if moves:
            yield f"{now.name}: {', '.join(moves)}"


def _corrected(before: Replay, header: Header, events: Numbered) -> Correction:
    narration, writer = narrate(before), Writer(before.header)

    def name(seq: int) -> str:
        narrated = narration[seq - 1]
        return (
            f"{turn_name(narrated.turn)},"
            f' "{writer.line(structs.replace(narrated.event, time=None))}"'
        )

    state, effects = begin(header), []
    kept: Numbered = []
    last_rot, before_rot = 0, state
    for seq, event in events:
        at_a_rot = state.ended_by_rules and isinstance(kept[state.finished_at - 1][1], Rot)
        if at_a_rot and state.stated_end is None and not isinstance(event, AFTERWORDS):
            # The table did play on, so the rot that would now finish the game has to say so.
            kept[last_rot] = kept[last_rot][0], _played_on(kept[last_rot][1])
            state = preview(before_rot, *(each for _, each in kept[last_rot:]))
        if isinstance(event, Rot):
            last_rot, before_rot = len(kept), state.copy()
        try:
            apply(state, event)
        except IllegalEventError as error:
            if not seq:
                raise
            if error.code in _ORPHANED:
                lacking = error.code.removeprefix("no-")
                effects.append(f"{name(seq)} will be removed, since it would have no {lacking}.")
                continue
            if not error.may_stand:
                cause = f"{name(seq)} would no longer be possible. {error.cause}"
                raise KulaError(f"{cause} Change that event first.") from None
            (event,) = stood([event])
            apply(state, event)
            effects.append(f"{name(seq)} will be marked as a bent rule.")
        kept.append((seq, event))

    after = replay(Game(header, [event for _, event in kept]))
    for (seq, _), now in zip(kept, narrate(after), strict=True):
        if seq:
            effects += (f"{name(seq)}: {news}" for news in _differences(narration[seq - 1], now))
    if "finished" in (before.status, after.status) and outcome(before) != outcome(after):
        effects.insert(0, outcome(after))
    totals = list(moved_totals(before, after)) or ["No total changes."]
    return Correction(after.game, [*totals, *effects])


def _differences(was: NarratedEvent, now: NarratedEvent) -> Iterator[str]:
    if _pays(was) != _pays(now):
        yield f"it will pay {_pays(now)}, and not {_pays(was)}."
    known = {problem.code for problem in was.problems}
    yield from (problem.cause for problem in now.problems if problem.code not in known)


def _pays(narrated: NarratedEvent) -> str:
    return (
        ", ".join(f"{p.player} {amount_of(p.amount, p.track)}" for p in narrated.pegs) or "nothing"
    )


def _played_on(rot: Event) -> Event:
    return structs.replace(rot, stood=True)
