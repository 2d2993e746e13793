"""Everyone's running totals, added up from the ledger: after each event, and after each turn."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Literal

from msgspec import Struct, structs

from engine.events import TRACKS, Check, Gap, Has, Track
from engine.journal import Unsure, of_events
from engine.knowledge import POINTS
from engine.replay import Replay
from engine.result import Placing, placings

# What "ahead" means. The score is the projected one: the result if the game ended there.
Basis = Literal["score", "prestige", "vp"]


class Moment(Struct, frozen=True):
    """The totals after event `seq`, in seat order. Places are as if the game ended there."""

    seq: int
    turn: int
    prestige: tuple[int, ...]
    vp: tuple[int, ...]
    fish: tuple[int, ...]
    shells: tuple[int, ...]
    places: list[Placing]
    unsure: Unsure

    @property
    def score(self) -> tuple[int, ...]:
        return tuple([place.score for place in self.places])

    def values(self, basis: Basis) -> tuple[int, ...]:
        if basis == "score":
            return self.score
        return self.prestige if basis == "prestige" else self.vp

    def is_known(self, basis: Basis | Track = "score", seat: int | None = None) -> bool:
        """Whether the log vouches for this figure: one seat's, or else everyone's."""
        if not self.unsure:
            return True
        tracks = POINTS if basis == "score" else (basis,)
        return not any(track in tracks and seat in (None, own) for own, track in self.unsure)

    def leaders(self, basis: Basis = "score") -> list[int]:
        """Return the seats that are ahead. On the score, that is those who would win."""
        if basis == "score":
            return [seat for seat, place in enumerate(self.places) if place.rank == 1]
        values = self.values(basis)
        best = max(values)
        return [seat for seat, value in enumerate(values) if value == best]


def last_turn(result: Replay) -> int:
    """Return the last turn that has totals. What follows a finished game's last rot is in it."""
    last = max(result.turn_of(0), result.last_turn_seen, *result.known.missed_turns)
    if result.status != "finished" and result.ledger:
        return max(last, result.ledger[-1].turn)
    return last


def is_move(result: Replay, moment: Moment) -> bool:
    """Whether play led to this moment, where a gap or a restated total did not."""
    return moment.seq > 0 and not isinstance(result.events[moment.seq - 1], Gap | Has | Check)


def at_start(result: Replay) -> Moment:
    return next(_moments(result, [(0, result.turn_of(0))]))


@lru_cache(maxsize=4)  # each chart of a game asks
def by_event(result: Replay) -> tuple[Moment, ...]:
    """Return the start, then a moment for each event that moves points or makes them (un)known.

    Totals that are restated together are one moment, and so are a score sheet's for one turn.
    """
    seqs = {row.seq for row in result.ledger if row.track in POINTS}
    seqs.update((seq for seq, _ in result.journal.unsure), [0])
    last = last_turn(result)
    stops = [(seq, min(result.turn_of(seq), last)) for seq in sorted(seqs)]
    moments: list[Moment] = []
    for moment in _moments(result, stops):
        if moments and _go_together(result, moments[-1], moment):
            moments.pop()
        moments.append(moment)
    return tuple(moments)


@lru_cache(maxsize=1)  # the tables and the measures of one game ask in turn
def by_turn(result: Replay) -> tuple[Moment, ...]:
    """Return the moment at which each turn ended, from the log's first turn to its last."""
    if not result.names:
        return ()
    last = last_turn(result)
    stops = [(result.end_of_turn(turn), turn) for turn in range(result.turn_of(0), last + 1)]
    if result.status == "finished":
        stops[-1] = len(result.events), last
    ends = _moments(result, stops)
    if not result.partial:
        return tuple(ends)
    unsure = result.known.unsure_at_end_of
    return tuple(structs.replace(end, unsure=unsure(end.turn, end.seq)) for end in ends)


def _moments(result: Replay, stops: Iterable[tuple[int, int]]) -> Iterator[Moment]:
    """Add up the ledger as far as each (seq, turn), in order."""
    totals = {track: dict.fromkeys(result.names, 0) for track in TRACKS}
    added = -1  # the last event whose rows are in the totals
    for seq, turn in stops:
        for row in of_events(result.ledger, added + 1, seq):
            totals[row.track][row.player] += row.amount
        added = max(added, seq)
        prestige, vp, fish, shells = [tuple(track.values()) for track in totals.values()]
        places = placings(result.rules, list(zip(prestige, vp, strict=True)))
        yield Moment(seq, turn, prestige, vp, fish, shells, places, result.known.unsure_after(seq))


def _go_together(result: Replay, earlier: Moment, later: Moment) -> bool:
    if earlier.seq == 0 or earlier.turn != later.turn:
        return False
    if not result.known.has_moves and not result.known.only_final_totals:
        return True
    return all(isinstance(result.events[each.seq - 1], Has | Check) for each in (earlier, later))
