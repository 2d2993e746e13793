"""The review: how well its chances foretell games that it was not fitted to, and its speed.

The weights are fitted to seed 1. Every game here is of another seed.
"""

import argparse
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path
from random import Random
from statistics import fmean, median
from typing import Final

import numpy as np

from benchmarks import review_decisions
from benchmarks.harness import Figure, show
from benchmarks.review_games import FITTED, LEFT_OUT, games_of
from engine.events import Build, Explore
from engine.replay import Replay, replay
from kula_log.analysis.review.decisions import Chances
from kula_log.analysis.review.positions import win_shares
from kula_log.analysis.review.result import (
    PHASES,
    Forecasts,
    chances,
    judged_at,
    quick_review,
    skill,
)
from kula_log.analysis.stats import mean
from kula_log.formats.files import read_games
from kula_log.simulation.playing_on import play_on
from kula_log.simulation.reviewing import review

SEED: Final = 100
PARTS: Final = (
    "standings",
    "played-out",
    "bots",
    "repeat",
    "blunders",
    "best-move",
    "speed",
    "deep",
)


def measure(
    quick: bool,
    parts: Sequence[str] = PARTS,
    cache: Path | None = None,
    others: Sequence[Path] = (),
) -> Iterator[Figure]:
    scale = 1 if quick else 30
    usual = games_of({}, 15 * scale, SEED, cache)
    given = {
        path.name: [game for game in map(replay, read_games(path)) if game.status == "finished"]
        for path in others
    }
    if "standings" in parts:
        yield from _foretold("default bots and rules", usual)
        fitted = [game for kind in FITTED[1:] for game in games_of(kind, scale, SEED, cache)]
        yield from _foretold("the other fitted kinds of table", fitted)
        for name, kinds in LEFT_OUT.items():
            games = [game for kind in kinds for game in games_of(kind, 3 * scale, SEED, cache)]
            yield from _foretold(name, games)
        for name, games in given.items():
            yield from _foretold(name, games)
    if "played-out" in parts:
        for name, games in {"default bots and rules": usual[: 10 * scale], **given}.items():
            yield _played_out(name, games)
    if "bots" in parts:
        yield from review_decisions.loss_by_bot(3 * scale, SEED, cache)
    if "repeat" in parts:
        for name, games in {"default bots and rules": usual, **given}.items():
            yield review_decisions.repeated(name, games[: 4 * scale], SEED)
    if "blunders" in parts:
        yield from review_decisions.planted(usual[: 10 * scale], SEED)
    if "best-move" in parts:
        yield review_decisions.best_move(24 * scale, SEED)
    if "speed" in parts:
        yield _speed("A quick review", quick_review.__wrapped__, usual[:30])
    if "deep" in parts and not quick:
        yield from _deep(usual[:12])


def _foretold(name: str, games: Sequence[Replay]) -> Iterator[Figure]:
    forecasts = [(game, chances(game)) for game in games]
    for phase in PHASES:
        found, leader = skill(forecasts, phase), _leader_skill(games, phase)
        yield Figure(
            f"Skill, {name}: {phase}",
            found.value or 0,
            "",
            detail=f"{found.low or 0:.2f} to {found.high or 0:.2f}, {found.n} games;"
            f" the projected leader has {leader:.2f}",
        )
    yield Figure(f"Calibration error, {name}", _calibration_error(forecasts), "")
    yield Figure(f"Excess movement, {name}", _movement(forecasts), "", detail="1 is sound")
    for kind in Build, Explore:
        if changes := [change for each in forecasts for change in _changes(*each, kind)]:
            work = f"Change of a player's chance on a late {kind.__name__.lower()}, {name}"
            yield Figure(work, 100 * fmean(changes), "points", detail=f"{len(changes)} of them")


def _movement(forecasts: Sequence[tuple[Replay, Sequence[Chances]]]) -> float:
    """Return the squared movement over the uncertainty resolved: Augenblick and Rabin's test."""
    moved = sum((a[n] - b[n]) ** 2 for _, each in forecasts for a, b in pairwise(each) for n in a)
    ends = [(each[0][name], each[-1][name]) for game, each in forecasts for name in game.names]
    return moved / sum(first * (1 - first) - last * (1 - last) for first, last in ends)


def _changes(game: Replay, each: Sequence[Chances], kind: type[Build | Explore]) -> Iterator[float]:
    """Yield what the chances' next move does to a player who builds in the last two turns."""
    for seq, event in enumerate(game.events, 1):
        if isinstance(event, kind) and game.turn_of(seq) >= game.last_turn_seen - 1:
            after = next((later for later in each[seq:] if later != each[seq - 1]), each[-1])
            yield after[event.player] - each[seq - 1][event.player]


def _deep(games: Sequence[Replay]) -> Iterator[Figure]:
    """Review each game with two seeds, and see whether they name the same mistakes."""
    named: dict[int, set[tuple[str, int, str]]] = {0: set(), 1: set(), 2: set()}

    def run(seed: int, game: Replay) -> None:
        found = review(game, deep=seed > 0, seed=seed, jobs=1).mistakes
        named[seed] |= {(game.game.id, each.seq, each.player) for each in found}

    yield _speed("A deep review", partial(run, 1), games)
    for game in games:
        run(0, game)
        run(2, game)
    for work, hits, of in (
        ("Mistakes that both seeds of a deep review name", named[2], named[1] | named[2]),
        ("Mistakes of the quick review that a deep one confirms", named[0], named[0]),
    ):
        yield review_decisions.tally(work, [each in named[1] & hits for each in of])


def _leader_skill(games: Sequence[Replay], phase: str) -> float:
    """Back whoever leads by projected score, shrunk towards even by the best amount for these."""
    leaders = [(game, [win_shares(s.placings()) for _, s in game.steps()]) for game in games]

    def shrunk(game: Replay, shares: list[tuple[float, ...]], trust: float) -> Forecasts:
        even = (1 - trust) / len(game.names)
        return {
            seq: {name: even + trust * s for name, s in zip(game.names, shares[seq], strict=True)}
            for seq in judged_at(game, phase)
        }

    trusts = (0.0, 0.5, 1.0)  # skill is a parabola in the trust, so three points fix it
    skills = [skill(((g, shrunk(g, s, t)) for g, s in leaders), phase).value or 0 for t in trusts]
    return float(np.polyval(np.polyfit(trusts, skills, 2), np.linspace(0, 1, 101)).max())


def _calibration_error(forecasts: Sequence[tuple[Replay, Forecasts]]) -> float:
    """Return how far the chances in each tenth are from how often they came true, on average."""
    said, won = np.array(
        [
            pair
            for game, each in forecasts
            for seq in judged_at(game)
            for pair in zip(each[seq].values(), win_shares(game.placings), strict=True)
        ]
    ).T
    tenths = np.minimum(said * 10, 9).astype(int)
    return float(np.abs(np.bincount(tenths, said - won)).sum() / len(said))


def _played_out(name: str, games: Sequence[Replay]) -> Figure:
    """Play out one position of each last turn, as often as a deep review does."""
    random, skills = Random(SEED), []
    for game in games:
        if seqs := judged_at(game, "last turn"):
            played = play_on(game.at(random.choice(seqs)), 100, seed=SEED + 1, jobs=1)
            said = {who: chance.value or 0 for who, chance in played.chances.items()}
            skills.append(skill([(game, dict.fromkeys(seqs, said))], "last turn").value or 0)
    found = mean(skills)
    detail = f"{found.low or 0:.2f} to {found.high or 0:.2f}, {found.n} games"
    work = f"Skill, played out, {name}: last turn"
    return Figure(work, found.value or 0, "", detail=detail)


def _speed(work: str, run: Callable[[Replay], object], games: Sequence[Replay]) -> Figure:
    """Time one process by its CPU, which other work on the machine disturbs less than the clock."""
    seconds = []
    for game in games:
        start = time.process_time()
        run(game)
        seconds.append(time.process_time() - start)
    detail = f"median of {len(games)} games, the slowest {max(seconds):.2f} s"
    return Figure(work, median(seconds), "s of CPU", detail=detail)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.review", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of: {', '.join(PARTS)}")
    parser.add_argument("--quick", action="store_true", help="a thirtieth of the games")
    parser.add_argument("--cache", type=Path, help="a folder that keeps the games between runs")
    parser.add_argument("--also", type=Path, action="append", default=[], help="a log of games")
    options = parser.parse_args()
    show(measure(options.quick, options.parts or PARTS, options.cache, options.also))
