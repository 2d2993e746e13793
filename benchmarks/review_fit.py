"""Fit the model of win chances to self-play, and write its weights into the package."""

import argparse
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from pathlib import Path
from typing import Final

import msgspec
import numpy as np
from msgspec import structs
from scipy.optimize import minimize, nnls

from benchmarks.review_games import FITTED, games_of
from engine.replay import Replay
from kula_log.analysis.review import model
from kula_log.analysis.review.model import Array, Forecast, Situations, Weights, traits
from kula_log.analysis.review.positions import FIELDS, Situation, positions, win_shares

_DIFFERENCES: Final = 3  # how much more the gaps between players count than the table's average
# How much a step's change in the forecast counts, against its error. Without this, a player who
# turns a purse into a piece or an item into prestige seems to gain or lose by it.
_STEADINESS: Final = 1.2


class Sample:
    """The positions of games that share their rules and player count, and what came of each."""

    def __init__(self, games: Sequence[Replay], usual_purse: float) -> None:
        rows = [(game, each) for game in games for each in _sampled(game)]
        self.table = table = Situations(games[0].rules, [each for _, each in rows], usual_purse)
        totals = np.array([[(p.prestige, p.vp) for p in game.players] for game, _ in rows])
        self.prestige_gain = (totals[..., 0] - table.prestige) / table.unit
        self.vp_gain = totals[..., 1] - table.vp
        self.won = np.array([win_shares(game.placings) for game, _ in rows])
        self.turns_left = np.array([game.turns - each.turn for game, each in rows])
        self.last = self.turns_left <= 0
        self._game = np.array([id(game) for game, _ in rows])

    def with_steps(self, values: Array, chosen: Array) -> Array:
        """Return the chosen positions' values, and their changes to the next in the same game."""
        steps = chosen[1:] & chosen[:-1] & (self._game[1:] == self._game[:-1])
        return np.concatenate([values[chosen], _STEADINESS * np.diff(values, axis=0)[steps]])


def _sampled(game: Replay) -> list[Situation]:
    return [each for each, _ in groupby(positions(game)) if not each.shares]


def fit(groups: Sequence[Sequence[Replay]]) -> Weights:
    """Fit the forecasts by least squares, and then their spreads to who won."""
    usual_purse = _usual_purse(game for games in groups for game in games[:10])
    samples = [Sample(games, usual_purse) for games in groups]
    lengths = np.concatenate([s.table.length_features()[~s.last, 0] for s in samples])
    turns_left = np.concatenate([s.turns_left[~s.last] for s in samples])
    length = nnls(lengths, turns_left - 1)[0].tolist()
    later = [s.table.turns_left(length) for s in samples]
    last_turn = _forecast(samples, [None] * len(samples), [s.last for s in samples])
    longer = _forecast(samples, later, [~s.last for s in samples])

    gains = [s.table.gains(last_turn, None)[0] for s in samples]

    def end_loss(numbers: Sequence[float]) -> float:
        loss = 0.0
        for sample, gain in zip(samples, gains, strict=True):
            ends = sample.table.ends_now(gain, numbers[1], abs(numbers[0]))[:, 0]
            loss -= np.log(np.where(sample.last, ends, 1 - ends) + 1e-3).sum()
        return loss

    spread, shift = _minimum(end_loss, [1, 0])
    seen = [traits(games[0].rules, len(games[0].names)) for games in groups]
    ranges = {key: (min(t[key] for t in seen), max(t[key] for t in seen)) for key in seen[0]}
    return Weights(usual_purse, length, shift, abs(spread), last_turn, longer, ranges)


def _forecast(
    samples: Sequence[Sample], turns_left: Sequence[Array | None], rows: Sequence[Array]
) -> Forecast:
    cases = list(zip(samples, turns_left, rows, strict=True))
    features = _stacked(s.with_steps(s.table.features(left), chosen) for s, left, chosen in cases)
    # No weight may be negative, so that nobody is ever better off for having less.
    prestige = nnls(features, _stacked(s.with_steps(s.prestige_gain, c) for s, _, c in cases))[0]
    vp = nnls(features, _stacked(s.with_steps(s.vp_gain, c) for s, _, c in cases))[0]
    forecast = Forecast(prestige.tolist(), vp.tolist(), 0, 0)
    gains = [s.table.gains(forecast, left) for s, left, _ in cases]

    def with_spreads(numbers: Sequence[float]) -> Forecast:
        return structs.replace(forecast, prestige_spread=abs(numbers[0]), vp_spread=abs(numbers[1]))

    def loss(numbers: Sequence[float]) -> float:
        trial = with_spreads(numbers)
        return -sum(
            (s.won * np.log(s.table.outcome(trial, *gain) + 1e-3))[chosen].sum()
            for (s, _, chosen), gain in zip(cases, gains, strict=True)
        )

    return with_spreads(_minimum(loss, [1, 1]))


def _stacked(arrays: Iterable[Array]) -> Array:
    """Return a row for each table's average, and for each player's difference from it."""
    rows = []
    for values in arrays:
        average = values.mean(axis=1, keepdims=True)
        both = np.concatenate([average, _DIFFERENCES * (values - average)], axis=1)
        rows.append(both.reshape(-1, *values.shape[2:]))
    return np.concatenate(rows)


def _minimum(loss: Callable[[Sequence[float]], float], start: list[float]) -> list[float]:
    found: list[float] = minimize(loss, start, method="L-BFGS-B", tol=1e-6).x.tolist()
    return found


def _usual_purse(games: Iterable[Replay]) -> float:
    """Return the median purse in the last two turns, in small prices."""
    purses = [
        purse / game.rules.small_price
        for game in games
        for each in _sampled(game)
        if each.turn >= game.turns - 1
        for purse in each.numbers[FIELDS.index("purse") :: len(FIELDS)]
    ]
    return float(np.median(purses))


def _rounded(value: object) -> object:
    if isinstance(value, dict):
        return {key: _rounded(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_rounded, value))
    return round(float(value), 4) if isinstance(value, int | float) else value


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.review_fit", description=__doc__)
    parser.add_argument("--games", type=int, default=40, help="for each kind of table")
    parser.add_argument("--cache", type=Path, help="a folder that keeps the games between runs")
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    played = [games_of(kind, options.games, 1, options.cache, options.jobs) for kind in FITTED]
    target = Path(model.__file__).with_name(model.WEIGHTS_FILE)
    numbers = msgspec.json.encode(_rounded(msgspec.to_builtins(fit(played))))
    target.write_bytes(msgspec.json.format(numbers, indent=0) + b"\n")
    print(f"Fitted to {sum(map(len, played)):,} finished games, and wrote {target}.")
