"""Hindsight: how a game would have ended without one move, if all else had been the same."""

from collections.abc import Iterator

from msgspec import Struct

from engine.events import Check, End, Enhance, Event, Has
from engine.journal import Handover
from engine.problems import IllegalEventError
from engine.referee import apply
from engine.replay import Replay, Status
from engine.rules import Rules
from engine.state import State
from kula_log.analysis.whatif import Rewriter, same_difference


class Total(Struct, frozen=True):
    """A player's last totals. The score is what it would be if the game ended there."""

    name: str
    prestige: int
    vp: int
    score: int
    eliminated: bool


class Hindsight(Struct, frozen=True):
    """The game without the gift or return at `seq`. An unfinished one has no winners."""

    seq: int
    turn: int
    player: str
    recipient: str
    is_return: bool
    status: Status
    winners: tuple[str, ...]
    players: tuple[Total, ...]
    dropped: tuple[int, ...]  # the later gifts, returns and discards that go with it
    decisive: bool  # it still finishes, and the winners differ
    kingmaking: bool  # it is decisive, and its player wins in neither


def hindsight(result: Replay, since: int = 1) -> tuple[Hindsight, ...]:
    """Leave out each gift and return of a finished game in turn, from event `since` on."""
    result = result.without_stated_winners()
    rest = Continuation(result)
    starts = {rest.start_of(gift.seq): gift for gift in result.gifts if gift.seq >= since}
    found = []
    for seq, (_, state) in enumerate(result.steps(), 1):
        if gift := starts.get(seq):
            ended, kept = rest.follow(state, seq, without=gift.seq)
            found.append(_judged(result, gift, ended, tuple(rest.dropped(gift.seq, kept))))
    return tuple(found)


class Continuation:
    """A game's recorded events, ready to be played again from a position that differs."""

    def __init__(self, recorded: Replay, rules: Rules | None = None) -> None:
        self._recorded = recorded
        rewrite = Rewriter(recorded, rules or recorded.rules, stood=False)
        self._events = [rewrite(seq, event) for seq, event in enumerate(recorded.events, 1)]
        self._enhancements: dict[int, int] = {}  # by the seq of the gift or return
        enhanced, latest = {gift.seq for gift in recorded.gifts if gift.enhanced}, 0
        for seq, event in enumerate(recorded.events, 1):
            if isinstance(event, Enhance):
                latest = seq
            elif seq in enhanced:
                self._enhancements[seq] = latest
        self._gifts = {enhancement: gift for gift, enhancement in self._enhancements.items()}
        # Only what follows the event that finished the recorded game can be its epilogue.
        by_rules = recorded.ended_by_rules
        self._finished_at = recorded.state.finished_at if by_rules else len(recorded.events)

    def start_of(self, seq: int) -> int:
        """Return the seq of an event's enhancement if it has one, or else its own."""
        return self._enhancements.get(seq, seq)

    def follow(self, state: State, first: int, without: int) -> tuple[State, dict[int, Event]]:
        """Play the events from `first` on, leaving one out and dropping those that are errors.

        Return the last state, and the events that were played, by their recorded seq.
        """
        skipped = {without, self.start_of(without), self._gifts.get(without)}
        kept: dict[int, Event] = {}
        seq, before_enhancement = first, state
        while seq <= len(self._events) and not self._ended_early(state, seq):
            event = self._events[seq - 1]
            if isinstance(event, Has):
                event = same_difference(self._recorded, seq, event, state)
            elif isinstance(event, Enhance):
                before_enhancement = state.copy()
            if seq not in skipped and not self._is_ignored(seq):
                try:
                    apply(state, event)
                    kept[seq] = event
                except IllegalEventError:
                    gift = self._gifts.get(seq)
                    if gift and not getattr(self._events[gift - 1], "stood", False):
                        skipped.add(gift)
                    elif (enhancement := self.start_of(seq)) in kept:
                        skipped |= {enhancement, seq}
                        kept = {at: each for at, each in kept.items() if at < enhancement}
                        state, seq = before_enhancement, enhancement
            seq += 1
        return state, kept

    def dropped(self, after: int, kept: dict[int, Event]) -> Iterator[int]:
        """Yield the seq of each later gift, return or discard that was reached and not kept."""
        for seq in range(after + 1, max(kept, default=0)):
            if seq not in kept and self._events[seq - 1].type in ("gift", "reciprocate", "discard"):
                yield seq

    def _is_ignored(self, seq: int) -> bool:
        """Checks are ignored, and so is an `end` that only confirmed the rules' end."""
        event = self._recorded.events[seq - 1]
        return isinstance(event, Check) or (
            isinstance(event, End) and self._recorded.ended_by_rules
        )

    def _ended_early(self, state: State, seq: int) -> bool:
        """Whether the game is over, and what follows is more than the recorded game's epilogue."""
        return state.ended_by_rules and seq <= self._finished_at


def _judged(result: Replay, gift: Handover, ended: State, dropped: tuple[int, ...]) -> Hindsight:
    placings = dict(zip(result.names, ended.placings(), strict=True))
    totals = tuple(
        Total(name, each.prestige, each.vp, placings[name].score, placings[name].eliminated)
        for name, each in ended.players.items()
    )
    finished = ended.finished_by is not None
    winners = tuple(name for name in placings if finished and placings[name].rank == 1)
    decisive = finished and list(winners) != result.winners
    return Hindsight(
        gift.seq,
        gift.turn,
        gift.giver,
        gift.recipient,
        is_return=gift.answers is not None,
        status="finished" if finished else "unfinished",
        winners=winners,
        players=totals,
        dropped=dropped,
        decisive=decisive,
        kingmaking=decisive and gift.giver not in (*winners, *result.winners),
    )
