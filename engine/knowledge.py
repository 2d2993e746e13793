"""What a log knows of its game: which totals, which turns, and who won.

Every command, page and table asks this, and none works it out again.
"""

from bisect import bisect_right
from functools import cached_property
from typing import Final, Literal

from engine.events import TRACKS, Build, Deliver, Event, Explore, Gap, Note, Rot, Track
from engine.game import Game
from engine.journal import Unsure
from engine.problems import Problem
from engine.result import Placing, placings
from engine.state import State
from engine.turns import first_turn
from engine.words import join, spans

WinnerBasis = Literal["stated", "computed", "assumed", "unknown"]

POINTS: Final[tuple[Track, ...]] = ("prestige", "vp")
# The designer never published his brackets. Any with a step this often are plausible.
PLAUSIBLE_STEPS: Final = range(5, 16)
# The note that stands for a turn which a score sheet leaves out.
NO_TOTALS: Final = "The score sheet has no totals for turn {turn}."


class Knowledge:
    """The `known` of a replay. Names are in seat order, and what is not known is None.

    `doubted` are last totals that the log gives, but that a what-if cannot stand by.
    """

    def __init__(self, game: Game, state: State, finished: bool, doubted: Unsure) -> None:
        # Holding the replay itself would make a cycle, and leave each game to the slow collector.
        self._game, self._state, self._finished, self._doubted = game, state, finished, doubted
        self._header, self._names, self._gaps = game.header, game.header.players, state.journal.gaps

    # The moves and the turns

    @cached_property
    def events(self) -> list[Event]:
        return list(self._game.events[: self._state.seq])

    def turn_of(self, seq: int) -> int:
        return first_turn(self._header) + bisect_right(self._state.journal.turn_starts, seq)

    def end_of_turn(self, turn: int) -> int:
        index, starts = turn - first_turn(self._header), self._state.journal.turn_starts
        if index < 0:
            return 0
        return starts[index] - 1 if index < len(starts) else self._state.seq

    @property
    def has_moves(self) -> bool:
        """Whether the log tells moves, where a score sheet has only totals."""
        return not self._header.score_sheet

    @property
    def only_final_totals(self) -> bool:
        return not self.has_moves and bool(self.breaks)

    @property
    def has_every_move(self) -> bool:
        """Whether no move is missing from the log's first turn on."""
        return self.has_moves and not self.missed_turns

    @cached_property
    def breaks(self) -> list[int]:
        """The seq of each place at which events were missed."""
        return [seq for seq in self._gaps if type(self.events[seq - 1]) is Gap]

    @property
    def unknown_amounts(self) -> list[int]:
        """The seq of each event with an amount that nobody noted."""
        return sorted(set(self._gaps).difference(self.breaks))

    @cached_property
    def missed_turns(self) -> set[int]:
        """The turns that a gap broke into or skipped."""
        missed = set[int]()
        for seq in self.breaks:
            before, after = self.turn_of(seq - 1), self.turn_of(seq)
            if seq > 1 and isinstance(self.events[seq - 2], Rot):  # that turn was whole
                before += 1
            missed.update(range(before, after if after > before else after + 1))
        return missed

    @cached_property
    def turns(self) -> int | None:
        """How many turns were played. A gap that the log never comes back from hides that."""
        if any(track == "prestige" for _, track in self._doubted):
            return None
        for event in reversed(self.events if self.breaks else ()):
            if isinstance(event, Explore | Deliver | Build):
                break
            if isinstance(event, Gap):
                return self._state.turns_played if self._names_its_turn() else None
        return self._state.turns_played

    def _names_its_turn(self) -> bool:
        """Whether the last gap is a `resume turn`, or follows one to say that it was part-way."""
        last = self.breaks[-1]
        gaps = self.events[max(last - 2, 0) : last]
        return any(isinstance(gap, Gap) and gap.turn for gap in gaps)

    # The totals

    def unsure_after(self, seq: int) -> Unsure:
        """Return the seat and track of each total that is not known after an event."""
        changes = self._state.journal.unsure
        found = bisect_right(changes, seq, key=lambda change: change[0])
        return changes[found - 1][1] if found else frozenset()

    def unsure_at_end_of(self, turn: int, seq: int) -> Unsure:
        """Return the same for a turn whose last event is `seq`. The log may pass over its end."""
        events = self.events
        if turn in self.missed_turns:
            has_rot = seq > 0 and self.turn_of(seq) == turn and type(events[seq - 1]) is Rot
            passed_over = not has_rot and (seq + 1 in self.breaks or self.turns is None)
        else:
            passed_over = not self.has_moves and (
                Note(NO_TOTALS.format(turn=turn)) in events[self.end_of_turn(turn - 1) : seq]
            )
        if passed_over:
            return frozenset((seat, track) for seat in range(len(self._names)) for track in TRACKS)
        return self.unsure_after(seq)

    def has_points_after(self, seq: int) -> bool:
        """Whether everyone's prestige and VP are known after an event."""
        return not any(track in POINTS for _, track in self.unsure_after(seq))

    @cached_property
    def _unsure(self) -> Unsure:
        return self.unsure_after(self._state.seq) | self._doubted

    def knows(self, *tracks: Track, seat: int | None = None) -> bool:
        """Whether the last totals on these tracks are known: one seat's, or else everyone's."""
        return not any(track in tracks and seat in (None, own) for own, track in self._unsure)

    def total(self, seat: int, track: Track) -> int | None:
        """Return a player's last total."""
        if track not in self._state.known_tracks or not self.knows(track, seat=seat):
            return None
        total: int = getattr(self._state.players[self._names[seat]], track)
        return total

    @property
    def unsure(self) -> list[str]:
        """The players whose last prestige or VP is not known."""
        return [name for seat, name in enumerate(self._names) if not self.knows(*POINTS, seat=seat)]

    @cached_property
    def prestige_reached(self) -> list[int]:
        """Each seat's place on the track when play stopped, before any clause on the game's end."""
        reached = {name: each.prestige for name, each in self._state.players.items()}
        at_end = {name for name, each in self._state.rules.clauses.items() if each.on == "end"}
        for row in self._state.journal.ledger if at_end else ():
            if row.track == "prestige" and row.reason in at_end:
                reached[row.player] -= row.amount
        return list(reached.values())

    @property
    def reached_the_end(self) -> list[bool]:
        """Whether each seat had reached the track's end when play stopped."""
        return list(map(self._state.rules.ends_at, self.prestige_reached))

    # The result

    @cached_property
    def placings(self) -> list[Placing]:
        return self._state.placings()

    @cached_property
    def totals_decide(self) -> bool:
        """Whether the known totals settle who is ahead. The VP of the eliminated do not matter."""
        if not self.knows("prestige"):
            return False
        running = [seat for seat, place in enumerate(self.placings) if not place.eliminated]
        return len(running) == 1 or all(self.knows("vp", seat=seat) for seat in running)

    @cached_property
    def stated(self) -> list[str]:
        """Whom the log names as the winners of a finished game."""
        said = self._header.winners or self._state.named_at_end
        return [name for name in self._names if name in said] if self._finished else []

    @cached_property
    def computed(self) -> list[str]:
        """Who wins a finished game by its totals and rules, if those settle it."""
        return self._first(self.placings) if self._finished and self.totals_decide else []

    @property
    def winners(self) -> list[str]:
        """The table knew its own rules and saw the whole game, so its word stands."""
        return self.stated or self.computed

    @property
    def totals_explain_result(self) -> bool:
        """Whether every total is known and gives the winners, so that we can say how they won."""
        return bool(self.computed) and self.computed == self.winners and not self.unsure

    @property
    def is_contradicted(self) -> bool:
        return bool(self.computed) and self.computed != self.winners

    @property
    def basis(self) -> WinnerBasis | None:
        if not self._finished:
            return None
        if self.stated:
            return "stated"
        if not self.computed:
            return "unknown"
        return "assumed" if self.other_winners else "computed"

    @property
    def assumes_brackets(self) -> bool:
        return self._state.rules.has_assumed_brackets and self._header.origin != "simulated"

    @cached_property
    def steps_by_winners(self) -> dict[tuple[str, ...], list[int]]:
        """Who would win under the plausible brackets, with their steps, if ours are assumed."""
        found: dict[tuple[str, ...], list[int]] = {}
        if self.computed and self.assumes_brackets:
            totals = [(each.prestige, each.vp) for each in self._state.players.values()]
            for step in PLAUSIBLE_STEPS:
                found.setdefault(self.winners_with(totals, step), []).append(step)
        return found

    def winners_with(self, totals: list[tuple[int, int]], step: int) -> tuple[str, ...]:
        """Return who would win on this prestige and VP, if the multiplier rose every `step`."""
        return tuple(self._first(placings(self._state.rules, totals, step)))

    @cached_property
    def other_winners(self) -> list[str]:
        """Who else wins under plausible brackets, unless the log states the winner."""
        others = set().union(*self.steps_by_winners).difference(self.computed)
        return [] if self.stated else [name for name in self._names if name in others]

    @property
    def win_shares(self) -> list[float] | None:
        """Each seat's part of the win, split if it is shared."""
        winners = self.winners
        return [(name in winners) / len(winners) for name in self._names] if winners else None

    @cached_property
    def ranks(self) -> list[int | None]:
        """Each seat's final place. The winners come first, whatever their totals."""
        winners, places = self.winners, self.placings
        if not winners or self.unsure:
            return [1 if name in winners else None for name in self._names]
        order = [
            0 if name in winners else at.rank for name, at in zip(self._names, places, strict=True)
        ]
        return [1 + sorted(order).index(own) for own in order]

    def other_winner_warning(self) -> Problem:
        """Say that the totals disagree with the log, and which brackets would explain that."""
        stated, computed = join(self.stated), join(self.computed)
        cause = f"The log gives the win to {stated}, but the totals give it to {computed}."
        if steps := self.steps_by_winners.get(tuple(self.stated)):
            advice = (
                f"A multiplier that rises every {spans(steps, 'or')} prestige would explain that."
                " If the table played so, set multiplier_steps in its rules."
            )
        else:
            advice = "Look for a missing line, or for a rule that the table played otherwise."
        message = f"{cause} The log's word stands. {advice}"
        return Problem("warning", "other-winner", message, self._state.seq, cause=cause)

    def _first(self, places: list[Placing]) -> list[str]:
        return [name for name, place in zip(self._names, places, strict=True) if place.rank == 1]
