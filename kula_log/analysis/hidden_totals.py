"""What other rules may have done while a gap, a blank or a late start hid the totals.

A hidden total is taken to lie between its last known value and its next, unless the log shows
that such points can be spent.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import accumulate, product
from math import prod
from typing import Final, NamedTuple

from msgspec import structs

from engine.clauses import Clause
from engine.events import Track
from engine.knowledge import POINTS
from engine.own_clauses import history_asked, worked_out
from engine.problems import IllegalEventError
from engine.replay import Replay
from engine.rules import Rules
from kula_log.analysis.score_history import Basis, Moment, by_event

# Past these, a clause's cases are not tried, and it is taken to matter.
_MOST_CASES, _MOST_EVENTS = 2_000, 1_500
_TRACKS: Final[tuple[Basis, ...]] = ("prestige", "vp")


class _Unseen(NamedTuple):
    """A moment with hidden totals. One that is never known again has no range."""

    moment: Moment
    totals: dict[Basis, list[range | None]]  # by seat
    turns: range
    misses_events: bool
    may_hide_a_rot: bool
    is_last_row: bool  # of a score sheet


def endings(rules: Rules) -> set[Clause]:
    return {clause for clause in rules.clauses.values() if clause.ends}


def may_end_unseen(recorded: Replay, rescored: Replay) -> bool:
    if not (unseen := list(_unseen(rescored))):
        return False
    if rescored.ended_by_rules and unseen[-1].is_last_row:
        unseen.pop()  # the game ends there in any case
    new, unbounded = endings(rescored.rules) - endings(recorded.rules), _unbounded(recorded)
    if any(_may_hold(clause, each, unbounded) for clause in new for each in unseen):
        return True
    # The table played on under its own rules, so only going further past the end counts.
    past = _past_the_end(rescored.rules, unseen)
    return past >= 0 and past > _past_the_end(recorded.rules, list(_unseen(recorded)))


def paid_by_guess(recorded: Replay, rescored: Replay) -> Iterator[tuple[str, int, Track]]:
    """Yield each new clause whose payment turns on a score sheet's blank, with a seat and track."""
    added = sorted(rescored.game.source.added_clauses)
    if rescored.known.has_moves or not added:
        return
    unbounded = _unbounded(recorded)
    for unseen, name, seat in product(_unseen(rescored), added, range(len(rescored.names))):
        clause = rescored.rules.clauses[name]
        if _is_guessed(clause, unseen, seat, unbounded):
            yield from ((name, seat, track) for track in POINTS if getattr(clause, track))


def _is_guessed(clause: Clause, unseen: _Unseen, seat: int, unbounded: set[str]) -> bool:
    if clause.on != "rot" and not (clause.on == "end" and unseen.is_last_row):
        return False
    paid = _outcomes(clause, unseen, seat, unbounded)
    if unseen.misses_events:  # the replay pays nothing for a turn that the sheet lacks
        return paid != {None}
    return len(paid) != 1 and _asks_a_blank(clause, unseen.moment)


def _unseen(result: Replay) -> Iterator[_Unseen]:
    if not result.partial:
        return
    moments, known, seats = by_event(result), result.known, range(len(result.names))
    ranges = {track: [_ranges(moments, track, seat) for seat in seats] for track in _TRACKS}
    whole = [*(moment.seq for moment in moments if moment.is_known()), len(result.events)]
    if (begins := result.turn_of(0)) > 1:
        at = 0 if known.has_moves else min(1, len(moments) - 1)  # a sheet's first row
        totals = {t: [_from_zero(own[at]) for own in each] for t, each in ranges.items()}
        before = structs.replace(moments[0], unsure=frozenset(product(seats, POINTS)))
        yield _Unseen(before, totals, range(1, begins), True, True, False)
    for at, moment in enumerate(moments):
        if moment.is_known():
            continue
        totals = {track: [own[at] for own in each] for track, each in ranges.items()}
        until = whole[bisect_left(whole, moment.seq)]
        first, last = result.turn_of(moment.seq - 1), result.turn_of(until)
        gaps = known.breaks[
            bisect_left(known.breaks, moment.seq) : bisect_right(known.breaks, until)
        ]
        is_bare = (getattr(result.events[seq - 1], "turn", None) is None for seq in gaps)
        turns = range(first, (last if known.has_moves or gaps else first) + 1)
        is_last_row = not known.has_moves and moment is moments[-1]
        yield _Unseen(moment, totals, turns, bool(gaps), first < last or any(is_bare), is_last_row)


def _from_zero(values: range | None) -> range | None:
    return values and range(min(values.start, 0), max(values.stop, 1))


def _ranges(moments: Sequence[Moment], track: Basis, seat: int) -> list[range | None]:
    """Return the values that a total may have had at each moment."""

    def latest(last: int | None, now: int | None) -> int | None:
        return last if now is None else now

    seen = [each.values(track)[seat] if each.is_known(track, seat) else None for each in moments]
    before, after = accumulate(seen, latest), reversed([*accumulate(reversed(seen), latest)])
    return [
        None if one is None or other is None else range(min(one, other), max(one, other) + 1)
        for one, other in zip(before, after, strict=True)
    ]


def _past_the_end(rules: Rules, unseen: Sequence[_Unseen]) -> int:
    """Return how far past the track's end a hidden total may have been at a rot, or else -1."""
    past = [
        values[-1] - rules.track_end
        for each in unseen
        for seat, values in enumerate(each.totals["prestige"])
        if rules.track_end and each.may_hide_a_rot and values
        if not each.moment.is_known("prestige", seat)
    ]
    return max([-1, *past])


def _unbounded(result: Replay) -> set[str]:
    """Return the tracks whose hidden totals are not to be bounded."""
    if len(result.events) > _MOST_EVENTS:
        return set(_TRACKS)
    return {row.track for row in result.ledger if row.amount < 0}


def _may_hold(clause: Clause, unseen: _Unseen, unbounded: set[str]) -> bool:
    if not unseen.misses_events and not history_asked(clause):
        return False  # the replay has judged it
    seats = range(len(unseen.moment.prestige))
    return any(_outcomes(clause, unseen, seat, unbounded) != {None} for seat in seats)


def _outcomes(clause: Clause, unseen: _Unseen, seat: int, unbounded: set[str]) -> set[object]:
    """Return all that a clause may have done for a seat, or nothing if that cannot be listed."""
    seats = len(unseen.moment.prestige)
    facts: dict[str, range | None] = {"turn": unseen.turns, "players": range(seats, seats + 1)}
    for track, ranges in unseen.totals.items():
        if track in unbounded and not unseen.moment.is_known(track):
            continue
        facts[track] = ranges[seat]
        if len(bounded := [each for each in ranges if each]) == seats:
            lows, highs = zip(*((each.start, each.stop) for each in bounded), strict=True)
            facts[f"top_{track}"] = range(max(lows), max(highs))
            facts[f"least_{track}"] = range(min(lows), min(highs))
    asked = [values for name in clause.facts if (values := facts.get(name))]
    return _tried(clause, *asked) if len(asked) == len(clause.facts) else set()


@lru_cache(maxsize=256)  # the moments of one gap share their ranges
def _tried(clause: Clause, *asked: range) -> set[object]:
    if prod(map(len, asked)) <= _MOST_CASES:
        with suppress(IllegalEventError):
            return {worked_out(clause, case) for case in product(*asked)}
    return set()


def _asks_a_blank(clause: Clause, moment: Moment) -> bool:
    def basis(fact: str) -> Basis:
        return "score" if fact == "lead" else "vp" if fact.endswith("vp") else "prestige"

    return not all(moment.is_known(basis(f)) for f in clause.facts if f not in ("turn", "players"))
