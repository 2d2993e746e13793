"""A game's review, as data: where its win chances moved most, and how well they foretold it."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from statistics import fmean
from typing import Final, Literal

import numpy as np
from msgspec import Struct

from engine.events import Adjust, Build, Deliver, End, Explore, Gap, Has, Rot
from engine.replay import Replay
from engine.result import placings
from kula_log.analysis.review.decisions import Chances, Decision, choices, is_known, weigh
from kula_log.analysis.review.hindsight import Hindsight, hindsight
from kula_log.analysis.review.model import Doubt, doubts, win_chances
from kula_log.analysis.review.positions import Totals, positions
from kula_log.analysis.review.trials import confirmed
from kula_log.analysis.score_history import by_event
from kula_log.analysis.stats import Estimate, mean

# Hindsight replays the rest of the game for each move, so its work grows with the square.
MOST_JUDGED: Final = 1_500  # events, counted from the end

# Why a review lacks something. `reports.review.document.missing` says each in words.
Lack = Literal[
    "broken",
    "unfinished",
    "score sheet",
    "final totals",
    "no gifts",
    "gaps",
    "unknown amounts",
    "purses",
    "too long",
]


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
def quick_review(result: Replay) -> Review:
    """Review a game from its standings, playing out only what looks like a mistake."""
    since = len(result.events) - MOST_JUDGED + 1
    finished, known = result.status == "finished", result.known
    lacks: dict[Lack, bool] = {
        "broken": result.status == "broken",
        "unfinished": result.status == "unfinished",
        "score sheet": not known.has_moves and not known.only_final_totals,
        "final totals": known.only_final_totals,
        "no gifts": finished and not result.gifts and known.has_moves,
        "gaps": bool(known.breaks) and known.has_moves,
        "unknown amounts": bool(result.gaps) and not known.breaks,
        "purses": bool(result.gifts) and not result.tracks_resources,
        "too long": since > 1,
    }
    return Review(
        result,
        chances(result),
        hindsight(result, since) if known.computed else (),
        decisions(result),
        tuple(lack for lack, holds in lacks.items() if holds),
        doubts(result.rules, len(result.names)) if result.names else (),
    )


def decisions(result: Replay) -> tuple[Decision, ...]:
    """Weigh each choice. The pages and the SQL table all get their mistakes here."""
    since = len(result.events) - MOST_JUDGED + 1
    return confirmed(result, weigh([each for each in choices(result) if each.seq >= since]))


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


_LEAST_SWING: Final = 0.1


class Swing(Struct, frozen=True):
    """A delivery with its exchange, or a score sheet's turn, added `gain` to a player's chance."""

    seq: int
    last: int  # event
    player: str
    gain: float
    before: Totals
    after: Totals


def swings(review: Review) -> list[Swing]:
    """Return what moved the chances, largest first.

    An early swing counts for less, since the chances know so little then. One is left out if
    a rival got more out of it, or if time merely ran out while its player led.
    """
    found, result, known = [], review.result, review.result.known
    for first, last in _spans(result):
        before, after = review.chances[first - 1], review.chances[last]
        if not (before and after and all(map(known.has_points_after, (first - 1, last)))):
            continue
        gain, name = max((after[name] - before[name], name) for name in after)
        # A jump to a winner whom only the log's word gives is no work of these events.
        if gain > _LEAST_SWING and not (known.is_contradicted and after[name] == 1):
            totals = _totals_after(result, first - 1), _totals_after(result, last)
            gained, seat = np.subtract(totals[1], totals[0]), result.names.index(name)
            ahead = gained - gained[seat]
            outdone = ((ahead >= 0).all(axis=1) & ahead.any(axis=1)).any()
            ran_out = after[name] == 1 and placings(result.rules, totals[0])[seat].rank == 1
            if not outdone and not (ran_out and known.has_moves):
                found.append(Swing(first if known.has_moves else last, last, name, gain, *totals))

    def weight(swing: Swing) -> float:
        return swing.gain / (2 + max(result.last_turn_seen - result.turn_of(swing.seq), 0))

    return sorted(found, key=weight, reverse=True)


def _totals_after(result: Replay, seq: int) -> Totals:
    history = by_event(result)
    moment = history[bisect_right(history, seq, key=lambda each: each.seq) - 1]
    return tuple(zip(moment.prestige, moment.vp, strict=True))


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
        elif isinstance(event, Deliver | Explore | Build | Adjust | Rot | End | Gap | Has):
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
