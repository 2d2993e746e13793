"""Write the shipped worlds again: python -m benchmarks.make_diary

They all agree with what the designer's diary says of play, and differ as much as that allows.
"""

from pathlib import Path
from statistics import fmean

import numpy as np

from engine.events import Market
from engine.game import Game
from kula_log.simulation import worlds
from kula_log.simulation.experiment import Experiment, Outcome, Workers, outcome
from kula_log.simulation.fitting import world_at
from kula_log.simulation.regression import Array, foretold, spread_out
from kula_log.simulation.setups import make_setup

KEPT = 20
# A game of four lasts 8 to 12 turns, and claims at most three quarters of the routes. It has two
# halves, so that a gift in turn 1 is a surprise. Each player makes 3 or 4 stacks on paper, which
# bots do only in games that the track does not cut short.
DIARY = {
    "turns": (8, 12),
    "routes_claimed": (0, 0.75),
    "first_gift_turn": (2.5, 8),
    "stacks": (1.5, 4),
    "ended_by_prestige": (0.6, 1.2),  # he moved the track's end, so games reached it
    "unfinished": (0, 0),
}


def measured(game: Game) -> Outcome:
    stacks = sum(isinstance(event, Market) and event.change < 0 for event in game.events)
    return outcome(game) | {"stacks": stacks / len(game.header.players)}


def play(points: Array, games: int, seed: int) -> list[Outcome]:
    """Return the mean measures at each point."""
    setups = (make_setup(4, {}, None, None, world_at(worlds.PLAUSIBLE, point)) for point in points)
    fixtures = ((setup, at * games + n) for at, setup in enumerate(setups) for n in range(games))
    played = list(Experiment(seed, 0, Workers()).play(fixtures, measured))
    groups = (played[start : start + games] for start in range(0, len(played), games))
    return [{name: fmean(game.get(name, 0) for game in own) for name in DIARY} for own in groups]


def far_apart(points: Array, most: int) -> Array:
    chosen = [0]
    while len(chosen) < min(most, len(points)):
        gaps = abs(points[:, None] - points[chosen]).sum(axis=2).min(axis=1)
        chosen.append(int(gaps.argmax()))
    return points[chosen]


def main() -> None:
    random = np.random.default_rng(1)
    points, drawn = (spread_out(count, len(worlds.PLAUSIBLE), random) for count in (400, 20_000))
    first = play(points, 1, seed=1)
    for name, (low, high) in list(DIARY.items())[:-1]:
        value = foretold(points, [each[name] for each in first], drawn)[0]
        drawn = drawn[(low <= value) & (value <= high)]
    tried = far_apart(drawn, 110)
    means = play(tried, 8, seed=2)
    agrees = [all(low <= each[n] <= high for n, (low, high) in DIARY.items()) for each in means]
    kept = [world_at(worlds.PLAUSIBLE, point) for point in far_apart(tried[agrees], KEPT - 1)]
    about = (
        "Worlds that agree with the designer's diary. benchmarks/make_diary.py writes this file."
    )
    text = worlds.worlds_text(worlds.Worlds("diary", [{}, *kept]), about)
    Path(worlds.__file__).with_name("diary.toml").write_text(text, "utf-8")
    print(f"{sum(agrees)} of {len(tried)} agree, and {len(kept) + 1} are kept with the usual one.")


if __name__ == "__main__":
    main()
