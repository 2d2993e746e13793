"""Replaying a whole game."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import Literal

from msgspec import Struct, structs

from engine.events import End, Event, Track
from engine.game import WINNER, Game
from engine.journal import Handover, Item, LedgerRow, Unsure, of_events
from engine.knowledge import POINTS, Knowledge, WinnerBasis
from engine.positions import begin, empty_table
from engine.problems import IllegalEventError, Problem
from engine.referee import apply, apply_all
from engine.result import Placing
from engine.state import Player, Stack, State
from engine.turns import finish

Status = Literal["finished", "unfinished", "broken"]


class Standing(Struct, frozen=True):
    """A player's totals as far as the log has counted. `unknown` lists those that may be wrong.

    Untracked resources are None. So is the score until the end, and whatever of the result is not
    known. The last five are counts, which a score sheet does not have.
    """

    name: str
    prestige: int
    vp: int
    fish: int | None
    shells: int | None
    kula: tuple[Item, ...]
    score: int | None
    eliminated: bool | None
    won: bool | None
    unknown: tuple[Track, ...] = ()
    proas: int | None = None
    explorers: int | None = None
    kahuna: int | None = None
    routes: int | None = None
    items: int | None = None


class Replay:
    """A game after replay: its status, totals, ledger and problems."""

    def __init__(
        self, game: Game, state: State, errors: list[Problem], doubted: Unsure = frozenset()
    ) -> None:
        self.game = game
        self.header = game.header
        self.rules = state.rules
        self.state = state
        self.journal = state.journal
        self.gifts: list[Handover] = state.journal.gifts  # and returns
        self.ledger: list[LedgerRow] = state.journal.ledger
        finished = state.finished_by and (game.header.winners or not state.abandoned)
        self.status: Status = "broken" if errors else "finished" if finished else "unfinished"
        self.known = Knowledge(game, state, self.status == "finished", doubted)
        self.problems: list[Problem] = [_placed(game, each) for each in state.journal.warnings]
        if self.known.stated and self.known.is_contradicted:
            warning = _placed(game, self.known.other_winner_warning())
            line = game.source.mentions.get(WINNER, warning.line)
            self.problems.append(structs.replace(warning, line=line))
        self.problems += errors

    def __repr__(self) -> str:
        return f"<Replay of {self.game.title!r}: {self.status}, {self.state.seq} events>"

    @property
    def events(self) -> list[Event]:
        """The events that were applied. Event `seq` is at index `seq - 1`."""
        return self.known.events

    @property
    def turns(self) -> int | None:
        """How many turns were played, if the log knows."""
        return self.known.turns

    @property
    def last_turn_seen(self) -> int:
        """The turn of the last explore, deliver, build or rot."""
        return self.state.turns_played

    @property
    def names(self) -> tuple[str, ...]:
        """The players' names, in seat order."""
        return self.header.players

    @property
    def tracks_resources(self) -> bool:
        return self.state.tracks_resources

    @property
    def gaps(self) -> list[int]:
        """The `seq` of each gap, and of each event with an unknown amount."""
        return self.journal.gaps

    @property
    def partial(self) -> bool:
        """Whether the log lacks part of the game: it begins late, has gaps, or has only scores."""
        return self.header.partial or bool(self.gaps)

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.severity == "error"]

    @property
    def warnings(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.severity == "warning"]

    @cached_property
    def hints(self) -> list[Problem]:
        """Doubts about lines that were still read, in the order of the log."""
        found = list(self.game.source.hints)
        for hint in self.journal.hints:
            gap = self.gaps[bisect_right(self.gaps, hint.seq) - 1]
            found.append(explained(self.game, gap, hint))
        return sorted(found, key=lambda hint: (hint.line or 0, hint.seq))

    @property
    def placings(self) -> list[Placing]:
        """The result in seat order, or what it would be if the game ended here."""
        return self.known.placings

    @cached_property
    def players(self) -> list[Standing]:
        """Everyone's totals, in seat order."""
        return [self._standing(seat, each) for seat, each in enumerate(self.state.players.values())]

    def _standing(self, seat: int, player: Player) -> Standing:
        known, placing, finished = self.known, self.placings[seat], self.status == "finished"
        won = player.name in known.winners
        is_out = finished and placing.eliminated and not won
        return Standing(
            player.name,
            player.prestige,
            player.vp,
            player.fish if self.tracks_resources else None,
            player.shells if self.tracks_resources else None,
            player.kula,
            score=placing.score if finished and known.knows(*POINTS, seat=seat) else None,
            eliminated=is_out if won or not finished or known.knows("prestige") else None,
            won=None if finished and not known.winners else won,
            unknown=tuple(t for t in self.state.known_tracks if not known.knows(t, seat=seat)),
            **(player.counts() if known.has_moves else {}),
        )

    @property
    def markets(self) -> list[Stack]:
        """The stacks of markets on the board, if the log tracks markets."""
        return self.state.stacks()

    @property
    def winners(self) -> list[str]:
        return self.known.winners

    @property
    def winner_basis(self) -> WinnerBasis | None:
        """What the winners rest on, if the game is finished."""
        return self.known.basis

    @property
    def other_winners(self) -> list[str]:
        """Who else would win under plausible multiplier brackets, where ours are assumed."""
        return self.known.other_winners

    @property
    def ended_by_track(self) -> bool:
        """Whether the Prestige Track finished the game. A table may stop there without a rot."""
        if self.status == "finished" and self.state.finished_by == "stated":
            has_cause = self.stated_end and self.known.has_moves and not self.state.named_at_end
            return (
                any(self.known.reached_the_end) and not has_cause and self.known.knows("prestige")
            )
        return self.state.finished_by == "prestige"

    @property
    def ended_by_rules(self) -> bool:
        """Whether the track or a clause finished the game, and not the table's word."""
        return self.state.ended_by_rules

    @property
    def stated_end(self) -> str | None:
        """The words of the log's `end` line, if it has one."""
        return self.state.stated_end

    @property
    def end_cause(self) -> str | None:
        """What finished the game: "prestige", a clause's name, or the words of its `end` line."""
        if self.status != "finished":
            return None
        if self.state.finished_by == "clause":
            return self.state.ending
        return "prestige" if self.ended_by_track else self.stated_end or "stated"

    def turn_of(self, seq: int) -> int:
        """Return the turn of event `seq`, or the log's first turn for 0."""
        return self.known.turn_of(seq)

    @cached_property
    def event_turns(self) -> list[int]:
        """The turn of each applied event."""
        first, starts = self.turn_of(0), self.journal.turn_starts
        turns = []
        for turn, (start, stop) in enumerate(pairwise([1, *starts, self.state.seq + 1]), first):
            turns += [turn] * (stop - start)
        return turns

    def end_of_turn(self, turn: int) -> int:
        """Return the last `seq` in or before this turn."""
        return self.known.end_of_turn(turn)

    def rows_of(self, seq: int) -> list[LedgerRow]:
        """Return the ledger rows of one event."""
        return of_events(self.ledger, seq)

    def at(self, seq: int) -> "Replay":
        """Return the game as it stood after event `seq`, or at the start for 0."""
        if not 0 <= seq <= self.state.seq:
            raise IndexError(f"This game has events 0 to {self.state.seq}, not {seq}")
        hints = tuple(hint for hint in self.game.source.hints if hint.seq <= seq)
        source = structs.replace(
            self.game.source, unreadable=(), unread=b"", hints=hints, beyond=()
        )
        is_whole = seq == self.state.seq and self.status != "broken"
        header = self.header if is_whole else structs.replace(self.header, winners=())
        return replay(Game(header, self.game.events[:seq], source))

    def without_stated_winners(self) -> "Replay":
        """Return the game with the same end, but no word on who won. Other play has its own."""
        if not self.header.winners and not self.state.named_at_end:
            return self
        events = [End(time=e.time) if type(e) is End else e for e in self.events]
        if self.state.finished_by == "stated" and self.stated_end is None:
            events.append(End())
        events += self.game.events[self.state.seq :]
        return replay(Game(structs.replace(self.header, winners=()), events, self.game.source))

    def steps(self) -> Iterator[tuple[Event, State]]:
        """Yield each applied event with a copy of the state just before it."""
        if self.events:
            state = begin(self.header)
            for event in self.events:
                yield event, state.copy()
                apply(state, event)


def replay(game: Game) -> Replay:
    """Check and apply every event, stopping before the first error."""
    state, errors = None, []
    try:
        state = begin(game.header)
        state.counted_clauses -= game.source.added_clauses
        apply_all(state, game.events)
        if game.header.winners and not game.source.unreadable:
            finish(state)
    except IllegalEventError as error:
        seq = state.seq + 1 if state else 0
        problem = _placed(game, error.problem(seq))
        if not state and error.about in game.source.mentions:
            problem = structs.replace(problem, line=game.source.mentions[error.about])
        errors.append(problem)
    return Replay(game, state or empty_table(game.header), [*errors, *game.source.unreadable])


def _placed(game: Game, problem: Problem) -> Problem:
    return structs.replace(problem, line=game.line_of(problem.seq), path=game.source.path)


def explained(game: Game, gap: int | None, hint: Problem) -> Problem:
    """Place one of the engine's hints, and name the gap that makes it only a hint."""
    place = _placed(game, structs.replace(hint, seq=gap or 0)).place
    message = f"{hint.cause} The gap at {place} may explain that, so the line counts as written."
    return _placed(game, structs.replace(hint, message=message))
