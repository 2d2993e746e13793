"""Win chances from the standings.

The model forecasts what each player will still gain in prestige and in VP, once for a game that
ends in this turn and once for one that goes on. It turns each forecast into a score and its spread,
compares the players in pairs, and mixes the two outcomes by the chance that this turn is the last.
No forecast depends on anyone's VP, so more VP never lowers a player's chance.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import Final, TypeAlias

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from engine.payouts import payout
from engine.result import multiplier
from engine.rules import Rules
from engine.scoring import Terms
from engine.settings import values_of
from kula_log.analysis.review.positions import FIELDS, Situation

Array: TypeAlias = NDArray[np.float64]  # by position and then by seat, unless it says otherwise

WEIGHTS_FILE: Final = "weights.json"
_MOST_SPENT: Final = 12  # small prices; a purse is worth less and less as it nears this
_USUAL_TURNS: Final = 8
_USUAL_TRACK: Final = 37  # stands in for a track that has no end
# A lead counts for half with so many turns to go, since its worth rests on our own economy.
_HORIZON: Final = 7


class Forecast(Struct, frozen=True):
    """The weight of each of `Situations.features` in what a player gains, and its spread."""

    prestige: list[float]
    vp: list[float]
    prestige_spread: float
    vp_spread: float


class Weights(Struct, frozen=True):
    """The fitted numbers, and the least and most of each trait in the games they were fitted to."""

    usual_purse: float  # in small prices
    turns_left: list[float]
    end_shift: float
    end_spread: float
    last_turn: Forecast
    longer: Forecast
    fitted_to: dict[str, tuple[float, float]] = {}


@cache
def shipped_weights() -> Weights:
    return msgspec.json.decode((files(__package__) / WEIGHTS_FILE).read_bytes(), type=Weights)


def win_chances(rules: Rules, positions: Sequence[Situation]) -> Array:
    """Return each seat's chance in each of these positions of one game."""
    weights = shipped_weights()
    chances = Situations(rules, positions, weights.usual_purse).chances(weights)
    for index, position in enumerate(positions):
        if position.shares:
            chances[index] = position.shares
    return chances


def turns_to_come(rules: Rules, positions: Sequence[Situation]) -> list[float]:
    """Return how many turns are expected after that of each position."""
    weights = shipped_weights()
    table = Situations(rules, positions, weights.usual_purse)
    gain, _ = table.gains(weights.last_turn, None)
    goes_on = 1 - table.ends_now(gain, weights.end_shift, weights.end_spread)
    turns: list[float] = (goes_on * table.turns_left(weights.turns_left))[:, 0].tolist()
    return turns


class Situations:
    """Positions that share their rules and their number of players, as arrays."""

    def __init__(self, rules: Rules, positions: Sequence[Situation], usual_purse: float) -> None:
        numbers = np.array([position.numbers for position in positions], dtype=float)
        columns = numbers.reshape(len(positions), -1, len(FIELDS)).transpose(2, 0, 1)
        seen = dict(zip(FIELDS, columns, strict=True))
        self.prestige, self.vp, deliveries = seen["prestige"], seen["vp"], seen["deliveries"]
        self.rules, self.unit = rules, _prestige_of_an_exchange(rules)
        self.turn = np.array([[max(position.turn, 1)] for position in positions], dtype=float)
        top = self.prestige.max(axis=1, keepdims=True)
        self.end = rules.track_end or np.maximum(top + 2 * self.unit, _USUAL_TRACK)
        self.to_go = np.maximum(self.end - top, 0) / self.unit

        bought = np.nan_to_num(seen["purse"] / max(rules.small_price, 1), nan=usual_purse)
        # Against the table's average, so that what a log leaves out makes nobody look poor.
        routes, proas, kahuna = (_against_average(seen[k]) for k in ("routes", "proas", "kahuna"))
        visits = (deliveries.sum(axis=1, keepdims=True) - deliveries) / (deliveries.shape[1] - 1)
        to_give, to_answer = 2 * deliveries, visits * routes * rules.returns
        held = seen["fresh"] + seen["stale"]
        means, spent = bought + held + deliveries, _limited(bought, to_give + to_answer)
        # Before the turn's first delivery, some of a purse will go on routes and pieces.
        building = deliveries.min(axis=1, keepdims=True) == rules.deliveries_per_turn
        self.this_turn = [
            *(deliveries, deliveries * proas, deliveries * kahuna),
            *(visits, visits * routes, visits * kahuna),
            *(_limited(means, to_give), _limited(means, to_answer)),
            _limited(held, to_give + to_answer),
            *(spent * ~building, spent * building),
        ]
        self._kept = [_limited(bought, _MOST_SPENT), seen["fresh"]]
        self._assets = [np.ones_like(routes), routes, proas, kahuna, self._kept[0]]

    def length_features(self) -> Array:
        """Return what foretells how many turns there are after the next, if there is a next."""
        to_go, turn, early = self.to_go, self.turn, np.maximum(_USUAL_TURNS - self.turn, 0)
        return np.stack(
            [to_go, to_go / np.sqrt(turn), to_go / turn, np.sqrt(to_go) * early], axis=-1
        )

    def features(self, turns_left: Array | None) -> Array:
        """Return what foretells each player's gains, if the game ends now or so much later."""
        if turns_left is None:
            return np.stack(self.this_turn, axis=-1)
        later = [asset * turns for asset in self._assets for turns in (1, np.sqrt(turns_left))]
        return np.stack([*self.this_turn, *self._kept, *later], axis=-1)

    def turns_left(self, weights: Sequence[float]) -> Array:
        return 1 + self.length_features() @ weights

    def gains(self, forecast: Forecast, turns_left: Array | None) -> tuple[Array, Array]:
        """Return the prestige and the VP that each player is expected to add."""
        features = self.features(turns_left)
        return features @ forecast.prestige * self.unit, features @ forecast.vp

    def chances(self, weights: Weights) -> Array:
        now, turns = self.gains(weights.last_turn, None), self.turns_left(weights.turns_left)
        later = self.outcome(weights.longer, *self.gains(weights.longer, turns))
        trust = 1 / (1 + (turns / _HORIZON) ** 4)
        if_it_goes_on = trust * later + (1 - trust) / later.shape[1]
        ends = self.ends_now(now[0], weights.end_shift, weights.end_spread)
        chances: Array = ends * self.outcome(weights.last_turn, *now) + (1 - ends) * if_it_goes_on
        return chances

    def ends_now(self, gain: Array, shift: float, spread: float) -> Array:
        """Return the chance that someone reaches the track's end in this turn."""
        gain = gain * np.exp(shift)  # since it was fitted to last turns alone
        reaches = self._reaches(self.end, gain, spread * np.sqrt(gain * self.unit) + 1e-3)
        ends: Array = 1 - (1 - reaches).prod(axis=1, keepdims=True)
        return ends

    def outcome(self, forecast: Forecast, prestige_gain: Array, vp_gain: Array) -> Array:
        """Return each seat's chance, given what all are expected to gain."""
        spread = forecast.prestige_spread * np.sqrt(prestige_gain * self.unit) + 1e-3
        times, times_variance = self._multiplier(prestige_gain, spread)
        vp = self.vp + vp_gain
        score = times * vp
        variance = times_variance * np.maximum(vp, 0) ** 2
        variance += (forecast.vp_spread * times) ** 2 * vp_gain
        out = self._eliminated(self.prestige + prestige_gain, spread)[:, None, :]
        beats = out + (1 - out) * _ahead(score, variance + 1e-2)
        odds = (1 - out[:, 0]) * _against_all(beats) + 1e-12
        chances: Array = odds / odds.sum(axis=1, keepdims=True)
        return chances

    def _reaches(self, level: Array | int, gain: Array, spread: Array) -> Array:
        short = level - self.prestige
        return np.where(short <= 0, 1.0, _logistic((gain - short + 0.5) / spread))

    def _multiplier(self, gain: Array, spread: Array) -> tuple[Array, Array]:
        """Return the mean and the variance of each player's multiplier at the end."""
        steps = sorted(set(self.rules.multiplier_steps))
        below = multiplier(self.rules, min(steps, default=0) - 1)
        mean, square = np.full_like(gain, below), np.full_like(gain, below**2)
        for step in steps:
            above, reached = multiplier(self.rules, step), self._reaches(step, gain, spread)
            mean += reached * (above - below)
            square += reached * (above**2 - below**2)
            below = above
        return mean, np.maximum(square - mean**2, 0)

    def _eliminated(self, prestige: Array, spread: Array) -> Array:
        if not self.rules.eliminate_lowest_prestige:
            return np.zeros_like(prestige)
        lowest = _against_all(_ahead(-prestige, spread**2))
        out: Array = lowest / lowest.sum(axis=1, keepdims=True)
        return out


def _prestige_of_an_exchange(rules: Rules) -> float:
    """Return what a plain gift and its return pay, so that forecasts scale with the points."""
    gift = Terms("fish", "small", False, True, False, False, 0, None)
    answer = Terms("shell", "small", False, True, False, False, 0, ("fish", "small"))
    paid = sum(share.prestige for terms in (gift, answer) for share in payout(rules, terms))
    return max(paid, 1) / 2


def _against_average(values: Array) -> Array:
    ratio: Array = (values + 1) / (values.mean(axis=1, keepdims=True) + 1)
    return ratio


def _limited(means: Array, room: Array | float) -> Array:
    """Return a smooth minimum: about `means` while that is small, and never more than `room`."""
    return means * room / (means + room + 1e-9)


def _ahead(mean: Array, variance: Array) -> Array:
    """Return, for each pair of seats, the chance that the first ends above the second."""
    lead = mean[:, :, None] - mean[:, None, :]
    return _logistic(lead / np.sqrt(variance[:, :, None] + variance[:, None, :]))


def _against_all(pairs: Array) -> Array:
    product: Array = np.where(np.eye(pairs.shape[1], dtype=bool), 1.0, pairs).prod(axis=2)
    return product


def _logistic(value: Array) -> Array:
    """Close to the normal distribution's, with longer tails."""
    chance: Array = 1 / (1 + np.exp(-1.7 * np.clip(value, -30, 30)))
    return chance


class Doubt(Struct, frozen=True):
    """A trait of this game that lies outside its range in the fitted games."""

    trait: str
    value: float
    least: float
    most: float


@lru_cache(maxsize=64)
def doubts(rules: Rules, players: int) -> tuple[Doubt, ...]:
    fitted = shipped_weights().fitted_to
    return tuple(
        Doubt(trait, value, *fitted[trait])
        for trait, value in traits(rules, players).items()
        if trait in fitted and not fitted[trait][0] <= value <= fitted[trait][1]
    )


def traits(rules: Rules, players: int) -> dict[str, float]:
    """Return each setting as a number. Those that are lists are summed up."""
    settings = {key: value for key, value in values_of(rules).items() if isinstance(value, int)}
    end = rules.track_end or 0
    return settings | {
        "prestige_end": end,
        "players": players,
        "own clauses": len(rules.clauses),
        "clauses switched off": len(rules.off),
        "the multiplier at the start": multiplier(rules, 0),
        "the multiplier at the track's end": multiplier(rules, end or Rules().track_end or 0),
    }
