"""What a change would do to the game. Nothing here writes."""

import unicodedata
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from msgspec import Struct, structs

from engine.events import Event, islands_of
from engine.game import Game
from engine.header import Header
from engine.problems import KulaError
from engine.replay import replay
from engine.rule_changes import change_rules
from engine.words import quote
from kula_log.formats.fields import from_fields
from kula_log.formats.spelling import Spelling
from kula_log.recording import corrections, messages
from kula_log.recording.live_game import LiveGame
from kula_log.recording.screen.changes import Add, Edit, Rename, Reopen, Rules
from kula_log.recording.shorthand import expand


class Plan(Struct, frozen=True):
    """The game after a change, and what the scribe should know before it is saved."""

    game: Game
    words: str  # the change in a line
    added: Sequence[Event] = ()  # if they only go on the end
    pegs: Sequence[str] = ()
    cautions: Sequence[str] = ()
    effects: Sequence[str] = ()  # on the totals and on later events
    misspelt: str = ""  # a doubt about an island's name, which the scribe must answer


def plan(table: LiveGame, change: Add | Rename | Rules | Reopen) -> Plan:
    """Work a change out, or raise `KulaError` with why it cannot be made."""
    if isinstance(change, Edit):
        return _edit(table, change)
    if isinstance(change, Add):
        return _add(table, change)
    before = replay(table.game)
    if isinstance(change, Reopen):
        made, words = corrections.reopened(before), "The game is reopened"
    elif isinstance(change, Rename):
        if change.old not in before.names:
            raise KulaError(f"{quote(change.old)} is no longer a player's name.")
        new = " ".join(unicodedata.normalize("NFC", change.new).split())
        made, words = corrections.renamed(before, change.old, new), f"{change.old} is called {new}"
    else:
        rules = change_rules(before.rules, change.settings)
        made = corrections.with_header(before, structs.replace(table.header, rules=rules))
        words = f"The rules are {rules.label}"
    return Plan(made.game, words, effects=made.effects)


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


def _played(
    table: LiveGame, at: int, events: Sequence[Event], time: str | None, *, bent: bool
) -> Plan:
    """Try events on a copy of the game's first `at`."""
    trial = _up_to(table, at)
    allowed = messages.as_allowed(trial.state, events) if bent else events
    beats = [trial.play(structs.replace(event, time=time), 0) for event in allowed]
    cautions = [problem.cause for beat in beats for problem in (*beat.problems, *beat.hints)]
    cautions += messages.cautions(table, events)
    if trial.state.finished_by == "prestige" and not table.state.finished_by:
        cautions.append("This finishes the game. It can be reopened if the table plays on.")
    islands = (island for event in events for island in islands_of(event))
    doubts = (messages.new_island(table, i) for i in islands if messages.look_alikes(table, i))
    return Plan(
        trial.game,
        "; ".join(trial.wording(beat.event) for beat in beats),
        added=[beat.event for beat in beats],
        pegs=[str(peg) for beat in beats for peg in beat.pegs],
        cautions=cautions,
        misspelt=" ".join(doubts),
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
