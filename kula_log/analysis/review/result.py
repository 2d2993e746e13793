"""A game's review, as data: where its win chances moved most, and how well they foretold it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from statistics import fmean
from typing import Final, Literal

from msgspec import Struct

from engine.events import Adjust, Build, Check, Deliver, End, Explore, Gap, Has, Note, Rot
from engine.journal import of_events
from engine.problems import IllegalEventError
from engine.referee import apply
from engine.replay import Replay
from engine.start import begin
from kula_log.analysis.review.choices import is_known
from kula_log.analysis.review.decisions import NOISE, Chances, Decision, decisions
from kula_log.analysis.review.hindsight import Hindsight, hindsight
from kula_log.analysis.review.model import Doubt, doubts, win_chances
from kula_log.analysis.review.positions import Situation, position
from kula_log.analysis.stats import Estimate, mean

# Hindsight replays the rest of the game for each move, so its work grows with the square.
MOST_JUDGED: Final = 1_500  # events, counted from the end

# Why a review lacks something. `reports.review.document.missing` says each in words.
Lack = Literal["broken", "unfinished", "score sheet", "no gifts", "gaps", "purses", "too long"]


class Review(Struct, frozen=True):
    """What can be said of a game, and why the rest cannot.

    `chances[seq]` is from the standings after that event, or at the start for 0. Only a deep review
    has `played_out`, for some of the events, with what it `assumed` or why it was `not_played`.
    """

    result: Replay
    chances: tuple[Chances, ...]
    hindsight: tuple[Hindsight, ...]
    decisions: tuple[Decision, ...]
    lacks: tuple[Lack, ...]
    doubts: tuple[Doubt, ...]  # if there are any, the chances from the standings are doubtful
    played_out: dict[int, dict[str, Estimate]] = {}
    assumed: tuple[str, ...] = ()
    not_played: str | None = None

    def __repr__(self) -> str:
        return f"<Review of {self.result.game.title!r}, {len(self.decisions)} decisions>"

    @property
    def mistakes(self) -> list[Decision]:
        """The decisions whose loss is beyond the estimate's noise, in order."""
        return [decision for decision in self.decisions if decision.is_mistake]


@lru_cache(maxsize=4)  # a page asks again at each click
def review_standings(result: Replay) -> Review:
    """Review a game without playing anything out."""
    since = len(result.events) - MOST_JUDGED + 1
    finished = result.status == "finished"
    lacks: dict[Lack, bool] = {
        "broken": result.status == "broken",
        "unfinished": result.status == "unfinished",
        "score sheet": not result.known.has_moves,
        "no gifts": finished and not result.gifts and result.known.has_moves,
        "gaps": bool(result.gaps),
        "purses": bool(result.gifts) and not result.tracks_resources,
        "too long": since > 1,
    }
    return Review(
        result,
        chances(result),
        hindsight(result, since) if result.known.computed else (),
        decisions(result, since),
        tuple(lack for lack, holds in lacks.items() if holds),
        doubts(result.rules, len(result.names)) if result.names else (),
    )


def chances(result: Replay) -> tuple[Chances, ...]:
    """Return everyone's chances at the start and after each event.

    Once play can change nothing, they are the result. If that is unknown, there are none.
    """
    if not result.names:
        return ({},)
    known, found = result.known, positions(result)
    rows = win_chances(result.rules, found).tolist()
    for seq, each in enumerate(found):
        if result.status == "finished" and (each.shares or seq == len(result.events)):
            rows[seq] = known.win_shares
        elif each.shares and not known.has_points_after(seq):
            rows[seq] = None
    return tuple(dict(zip(result.names, row, strict=True)) if row else {} for row in rows)


def positions(result: Replay) -> list[Situation]:
    """Return the position at the start and after each event."""
    try:
        state = begin(result.header)
    except IllegalEventError:
        return [position(result.state)]
    found = [position(state)]
    for event in result.events:
        apply(state, event)
        # A score sheet books a whole turn for one player at a time, which is no lead.
        within_a_row = not result.known.has_moves and isinstance(event, Adjust | Check | Note)
        found.append(found[-1] if within_a_row and not state.finished_by else position(state))
    return found


_ENDS_A_DELIVERY: Final = Deliver | Explore | Build | Adjust | Rot | End | Gap | Has


class Swing(Struct, frozen=True):
    """The events from `first` to `last` added most to this player's chance: `gain`."""

    first: int
    last: int
    turn: int
    player: str
    gain: float
    points: dict[str, tuple[int, int]]  # the prestige and the VP that they brought each player


def swings(review: Review) -> list[Swing]:
    """Return the deliveries, or a score sheet's turns, that moved the chances, largest first.

    An early swing counts for less, since the chances know so little then. One is left out if
    a rival got more out of it, since only the model's expectations could then explain it.
    """
    found, known = [], review.result.known
    for first, last in _spans(review.result):
        before, after = review.chances[first - 1], review.chances[last]
        if not (before and after and all(map(known.has_points_after, (first - 1, last)))):
            continue
        gain, name = max((after[name] - before[name], name) for name in after)
        # A jump to a winner whom only the log's word gives is no work of these events.
        if gain > NOISE and not (known.is_contradicted and after[name] == 1):
            points = _points(review.result, first, last)
            if not any(_is_more(theirs, points[name]) for theirs in points.values()):
                found.append(Swing(first, last, review.result.turn_of(first), name, gain, points))
    last_turn = review.result.last_turn_seen
    return sorted(found, key=lambda swing: -swing.gain / (2 + max(last_turn - swing.turn, 0)))


def _points(result: Replay, first: int, last: int) -> dict[str, tuple[int, int]]:
    gained = Counter[tuple[str, str]]()
    for row in of_events(result.ledger, first, last):
        gained[row.player, row.track] += row.amount
    return {name: (gained[name, "prestige"], gained[name, "vp"]) for name in result.names}


def _is_more(points: tuple[int, int], than: tuple[int, int]) -> bool:
    return points != than and points[0] >= than[0] and points[1] >= than[1]


def _spans(result: Replay) -> Iterator[tuple[int, int]]:
    """Yield the first and last seq of each, unless a gap or a restated total is part of it."""
    sheet, first = not result.known.has_moves, None
    for seq, (event, state) in enumerate(result.steps(), 1):
        if not is_known(result, state) or seq in result.gaps or (sheet and isinstance(event, Has)):
            first = None
        elif sheet:
            if first and isinstance(event, Rot):
                yield first, seq
            if isinstance(event, Rot) or seq == 1:
                first = seq + isinstance(event, Rot)
        elif isinstance(event, _ENDS_A_DELIVERY):
            if first:
                yield first, seq - 1
            first = seq if isinstance(event, Deliver) else None


# Whether a position belongs to each phase, by the turns that were still to come after its own.
PHASES: Final[dict[str, Callable[[int], bool]]] = {
    "whole game": lambda left: True,
    "last turn but one": lambda left: left == 1,
    "last turn": lambda left: left == 0,
}

Forecasts = Mapping[int, Chances] | Sequence[Chances]  # by the seq after which each was made


def judged_at(result: Replay, phase: str = "whole game") -> list[int]:
    """Return the positions just before each delivery, or in a score sheet before each turn."""
    seqs = [seq for seq, event in enumerate(result.events) if isinstance(event, Deliver)]
    if not result.known.has_moves:
        seqs = [
            result.end_of_turn(turn) for turn in range(result.turn_of(0) - 1, result.last_turn_seen)
        ]
    return [seq for seq in seqs if PHASES[phase](result.last_turn_seen - result.turn_of(seq + 1))]


def skill(games: Iterable[tuple[Replay, Forecasts]], phase: str) -> Estimate:
    """Return 1 less the Brier score over that of an even chance, averaged over the games.

    0 knows nothing, and 1 knows the winner.
    """
    skills = []
    for result, forecasts in games:
        if not (won := result.known.win_shares):
            continue
        even = _brier([1 / len(won)] * len(won), won)
        errors = [_brier(forecasts[seq].values(), won) for seq in judged_at(result, phase)]
        if errors and even > 1e-9:
            skills.append(1 - fmean(errors) / even)
    return mean(skills, (float("-inf"), 1.0))


def _brier(chances: Iterable[float], won: Sequence[float]) -> float:
    return sum((chance - share) ** 2 for chance, share in zip(chances, won, strict=True))
