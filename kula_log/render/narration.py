"""The play-by-play in plain words. It is plain text: whoever shows it must keep it so."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import assert_never

from msgspec import Struct

from engine import events as e
from engine.events import TRACKS, Event, Track
from engine.journal import REASONS, Handover, Item, ItemStep, Journal, LedgerRow, of_events
from engine.problems import Problem
from engine.replay import Replay
from engine.rules import Rules
from engine.words import count, join
from kula_log.render.wording import TRACK_NAMES, amount_of, clause


class ScoreChange(Struct, frozen=True):
    """How far one event moves one player's track, clause by clause."""

    player: str
    track: Track
    amount: int
    clauses: tuple[tuple[int, str], ...]

    @property
    def why(self) -> str:
        if len(self.clauses) == 1:
            words = self.clauses[0][1]
            return words if words == REASONS["has"] else f"for {words}"
        return f"({', '.join(f'{amount} for {words}' for amount, words in self.clauses)})"

    def __str__(self) -> str:
        return f"{self.player} {amount_of(self.amount, self.track)} {self.why}"


class NarratedEvent(Struct, frozen=True):
    """One event, told."""

    seq: int
    turn: int
    event: Event
    text: str
    pegs: tuple[ScoreChange, ...]
    problems: tuple[Problem, ...]
    hints: tuple[Problem, ...] = ()


def narrate(result: Replay, *, after: int = 0) -> list[NarratedEvent]:
    """Tell every applied event, or only those that follow event number `after`."""
    journal, warnings, hints = result.journal, defaultdict(list), defaultdict(list)
    for problem in result.problems:
        warnings[problem.seq].append(problem)
    for hint in result.hints:
        if hint.line == result.game.line_of(hint.seq):
            hints[hint.seq].append(hint)
    return [
        NarratedEvent(
            seq,
            turn,
            event,
            " ".join([tell(event, journal, seq), *_blanks(result, event, turn)]),
            pegs(result.rules, result.rows_of(seq)),
            tuple(warnings[seq]),
            tuple(hints[seq]),
        )
        for seq, (turn, event) in enumerate(zip(result.event_turns, result.events, strict=True), 1)
        if seq > after
    ]


def _blanks(result: Replay, event: Event, turn: int) -> Iterator[str]:
    """Tell of a score sheet's blank, and that the next change covers its turn too."""
    blank = result.header.blank_tracks
    for name in result.header.blanks if isinstance(event, e.Rot) else ():
        if tracks := join(TRACK_NAMES[track] for track in blank(name, turn)):
            yield f"The sheet lacks {name}'s {tracks}."
    for change in event.changes if isinstance(event, e.Adjust) else ():
        late = (track for track in blank(change.player, turn - 1) if getattr(change, track))
        if tracks := join(TRACK_NAMES[track] for track in late):
            yield f"After a blank, the change in {tracks} covers more than this turn."


def pegs(rules: Rules, rows: Iterable[LedgerRow]) -> tuple[ScoreChange, ...]:
    """Gather ledger rows into one move for each player and track."""
    moves: dict[str, dict[Track, dict[str, int]]] = {}
    for row in rows:
        clauses = moves.setdefault(row.player, {}).setdefault(row.track, {})
        words = clause(rules, row.reason, row.why)
        clauses[words] = clauses.get(words, 0) + row.amount
    return tuple(
        ScoreChange(player, track, sum(tracks[track].values()), tuple((n, w) for w, n in by_clause))
        for player, tracks in moves.items()
        for track in TRACKS
        if (by_clause := tracks.get(track, {}).items())
    )


def tell(event: Event, journal: Journal, seq: int) -> str:
    """Tell one event, from any journal that covers it."""
    unknown = (change for change in getattr(event, "changes", ()) if change.unknown)
    endings = (f"That {what}." for at, what in journal.endings if at == seq)
    return " ".join([_tell_action(event, journal, seq), *map(_tell_unknown, unknown), *endings])


def _tell_action(event: Event, journal: Journal, seq: int) -> str:
    match event:
        case e.Explore():
            return f"{event.player} explores the route from {event.route[0]} to {event.route[1]}."
        case e.Deliver():
            cargo = _a(f"{event.colour} market" if event.colour else "market")
            origin = f" from {event.path[0]}" if len(event.path) > 1 else ""
            via = f", by way of {join(event.path[1:-1])}" if len(event.path) > 2 else ""
            return f"{event.player} delivers {cargo}{origin} to {event.path[-1]}{via}."
        case e.Gift():
            (gift,) = of_events(journal.gifts, seq)
            return f"{event.player} gives {event.to} {_given(gift)}."
        case e.Reciprocate():
            (answer,) = of_events(journal.gifts, seq)
            return f"{event.player} answers {answer.recipient}'s gift with {_given(answer)}."
        case e.Enhance():
            freshness = "stale" if of_events(journal.steps, seq)[-1].item.stale else "fresh"
            return f"{event.player} enhances a {freshness} small {event.kind} to a large one."
        case e.Rot():
            return _tell_rot(of_events(journal.steps, seq))
        case e.Build(leaving=str()):
            return f"{event.player} moves a kahuna from {event.leaving} to {event.at}."
        case e.Build():
            where = f" at {event.at}" if event.at else ""
            where += " for this turn only" if event.this_turn else ""
            return f"{event.player} builds {_a(event.piece)}{where}."
        case e.Market(change=1):
            return f"{_a(f'{event.colour} market', 'A')} comes out at {event.at}."
        case e.Market():
            markets = count(abs(event.change), f"{event.colour} market")
            leave = "leaves" if event.change == -1 else "leave"
            return f"{markets} {'come out at' if event.change >= 0 else leave} {event.at}."
        case e.Adjust():
            return f"An adjustment for {join(dict.fromkeys(c.player for c in event.changes))}."
        case e.Check():
            totals = ((getattr(event, track), TRACK_NAMES[track]) for track in TRACKS)
            pegged = join(f"{total} {track}" for total, track in totals if total is not None)
            return f"The table has {event.player} on {pegged or 'nothing'}."
        case e.Note():
            return f"Note: {event.text}"
        case e.End():
            return f"The game ends{f': {event.cause}' if event.cause else '.'}"
        case e.Discard():
            return f"{event.player} discards a {of_events(journal.steps, seq)[-1].item}."
        case e.Gap(turn=None):
            return "Some events were not recorded here."
        case e.Gap():
            return f"Some events were not recorded here, and the log resumes in turn {event.turn}."
        case e.Has():
            return f"By the table, {event.player} has {_restated(event)}."
        case e.Pass():
            return f"{event.player} passes."
        case _:
            assert_never(event)


def _tell_unknown(change: e.Change) -> str:
    tracks = join(TRACK_NAMES[track] for track in change.unknown)
    return f"The change in {change.player}'s {tracks} was not recorded."


def _restated(event: e.Has) -> str:
    totals = ((getattr(event, track), TRACK_NAMES[track]) for track in TRACKS)
    pieces = ((event.proas, "proa"), (event.explorers, "explorer"))
    things = [
        *(f"{total} {track}" for total, track in totals if total is not None),
        *(count(number, piece) for number, piece in pieces if number is not None),
        *(f"a {Item(0, kula.kind, kula.size, kula.stale)}" for kula in event.kula),
        *(f"the route from {one} to {other}" for one, other in event.routes),
        *(f"a kahuna at {island}" for island in event.kahuna),
    ]
    return join(things) or "nothing new"


def _given(gift: Handover) -> str:
    item = gift.item
    return f"a newly bought {item.size} {item.kind}" if gift.bought else f"a {item}"


def _tell_rot(steps: list[ItemStep]) -> str:
    rotted = [f"{s.holder}'s {s.item.size} {s.item.kind}" for s in steps if s.step == "rotted"]
    staled = len(steps) - len(rotted)
    told = ["The turn ends."]
    if rotted:
        items = join(rotted) if len(rotted) <= 3 else f"{len(rotted)} stale items"
        told.append(f"{items} {'goes' if len(rotted) == 1 else 'go'} back to the supply.")
    if staled:
        told.append(f"{count(staled, 'fresh item turns', 'fresh items turn')} face down.")
    return " ".join(told)


def _a(noun: str, article: str = "a") -> str:
    return f"{article}n {noun}" if noun[0].lower() in "aeiou" else f"{article} {noun}"
