"""What a change would do to the game. Nothing here writes."""

import unicodedata
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from msgspec import Struct, structs

from engine.events import Event, Rot, islands_of
from engine.game import Game
from engine.header import Header
from engine.problems import KulaError
from engine.replay import replay
from engine.words import fold, quote
from kula_log.formats.fields import from_fields
from kula_log.formats.notation.writer import Writer
from kula_log.formats.spelling import Spelling
from kula_log.formats.turn_counter import AFTERWORDS
from kula_log.recording import corrections, messages
from kula_log.recording.header_editing import checked_header
from kula_log.recording.live_game import LiveGame, checked
from kula_log.recording.screen import new_game
from kula_log.recording.screen.changes import Add, Edit, HeaderChange, Rename, Reopen
from kula_log.recording.shorthand import expand


class Plan(Struct, frozen=True):
    """The game after a change, and what the scribe should know before it is saved."""

    game: Game
    words: str  # the change in a line
    added: Sequence[Event] = ()  # if they only go on the end
    pegs: Sequence[str] = ()
    cautions: Sequence[str] = ()
    effects: Sequence[str] = ()  # on the totals and on later events
    doubts: Sequence[str] = ()  # which the scribe must answer
    begins: bool = False  # whether the game goes after the log's last one, and not in its place


def plan(table: LiveGame, change: Add | Rename | HeaderChange | Reopen) -> Plan:
    """Work a change out, or raise `KulaError` with why it cannot be made."""
    if isinstance(change, Edit):
        return _edit(table, change)
    if isinstance(change, Add):
        return _add(table, change)
    if isinstance(change, HeaderChange):
        return _set_up(table, change)
    if isinstance(change, Rename):
        return _rename(table, change)
    return Plan(corrections.reopened(replay(table.game)).game, "The game is reopened")


def events_of(table: LiveGame, change: Add) -> Sequence[Event]:
    """Return a change's events without times, with names spelt as the game has them."""
    events = expand(change.line, table) if change.line else map(_event, change.events)
    spelling = Spelling(table.header)
    spelling.events(table.events)
    return [structs.replace(spelling.event(event), time=None) for event in events]


def _add(table: LiveGame, change: Add) -> Plan:
    if not (events := events_of(table, change)):
        raise KulaError("There is no event to save.")
    now = datetime.now().isoformat(timespec="seconds")
    return _played(table, len(table.events), events, now, bent=change.bent)


def _edit(table: LiveGame, change: Edit) -> Plan:
    there = table.events[change.at : change.at + max(change.removed, 1)]
    if there[:1] != [_event(change.expected)]:
        raise KulaError("That event has been changed or moved meanwhile. Cancel, and tap it again.")
    events = events_of(_up_to(table, change.at) if change.line else table, change)
    new = _played(table, change.at, events, there[0].time, bent=change.bent)
    made = corrections.splice(replay(table.game), change.at, change.removed, new.added)
    old = "; ".join(map(table.wording, there))
    if not events:
        words = f"Remove: {old}"
    elif change.removed:
        words = f"Change to: {new.words}"
    else:
        words = f"Insert: {new.words}"
    return structs.replace(new, game=made.game, words=words, added=(), effects=made.effects)


def _set_up(table: LiveGame, change: HeaderChange) -> Plan:
    added = _add(table, Add(change.events)) if change.events else Plan(table.game, "")
    log = Path(table.game.source.path or "")
    header = new_game.corrected_header(log, table.header, change)
    if change.winners is not None:
        header = structs.replace(header, winners=change.winners)
    header = Spelling(checked_header(header)).header
    made = corrections.with_header(replay(added.game), header)
    said = "; ".join(filter(None, [added.words, *_changed_lines(table.header, header)]))
    return Plan(made.game, said or "Nothing is changed yet", effects=made.effects)


def _changed_lines(was: Header, now: Header) -> list[str]:
    old, new = (
        [line for line in Writer(header).header_lines() if not line.startswith("format ")]
        for header in (was, now)
    )
    added = [line for line in new if line not in old]
    replaced = {line.split()[0] for line in added}
    gone = (line for line in old if line not in new and line.split()[0] not in replaced)
    return [*added, *(f"without {quote(line)}" for line in gone)]


def _rename(table: LiveGame, change: Rename) -> Plan:
    before, old = replay(table.game), change.old
    if old not in (table.islands if change.island else before.names):
        raise KulaError(f"{quote(old)} is no longer a name in this game.")
    new = " ".join(unicodedata.normalize("NFC", change.new).split())
    if not change.island:
        return Plan(corrections.renamed(before, old, new).game, f"{old} is called {new}")
    same = [name for name in table.islands if name != old and fold(name) == fold(new)]
    words = f"{old} and {same[0]} become one island" if same else f"{old} is called {new}"
    game = _with_island_renamed(table, old, same[0] if same else new)
    made = corrections.with_header(before, game.header, game.events)
    return Plan(made.game, words, effects=made.effects)


def _with_island_renamed(table: LiveGame, old: str, new: str) -> Game:
    spelling = Spelling(table.header)
    spelling.islands[old] = new
    header = checked_header(spelling.respelt(table.header))
    return Game(header, [checked(spelling.event(event)) for event in table.events])


def _played(
    table: LiveGame, at: int, events: Sequence[Event], time: str | None, *, bent: bool
) -> Plan:
    """Try events on a copy of the game's first `at`."""
    trial = _up_to(table, at)
    allowed = messages.as_allowed(trial.state, events) if bent else events
    narration = [trial.play(structs.replace(event, time=time), 0) for event in allowed]
    cautions = [
        problem.cause for narrated in narration for problem in (*narrated.problems, *narrated.hints)
    ]
    cautions += messages.cautions(table, events)
    if trial.state.ended_by_rules and not table.state.finished_by:
        reopened = " It can be reopened if the table plays on." * messages.may_play_on(trial)
        cautions.append(f"This finishes the game.{reopened}")
    islands = (island for event in events for island in islands_of(event))
    doubts = [messages.new_island(table, i) for i in islands if messages.look_alikes(table, i)]
    played = (event for event in reversed(table.events[:at]) if not isinstance(event, AFTERWORDS))
    if any(isinstance(event, Rot) for event in events) and isinstance(next(played, None), Rot):
        doubts.append("Nothing has been played since the last turn ended.")
    return Plan(
        trial.game,
        "; ".join(trial.wording(narrated.event) for narrated in narration),
        added=[narrated.event for narrated in narration],
        pegs=[str(peg) for narrated in narration for peg in narrated.pegs],
        cautions=cautions,
        doubts=doubts,
    )


def _up_to(table: LiveGame, at: int) -> LiveGame:
    if at == len(table.events):
        return table.copy()
    source = structs.replace(table.game.source, lines=table.lines[:at])
    return LiveGame(Game(table.header, table.events[:at], source))


def _event(fields: dict[str, Any]) -> Event:
    event = from_fields(fields)
    if isinstance(event, Header):
        raise KulaError("A header is not an event.")
    return event
