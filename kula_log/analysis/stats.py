"""Every interval and test: estimates from a sample of games, and telling a difference from luck.

SciPy is imported where it is used, and only `scipy.special`, since `scipy.stats` is slow to load.
"""

from collections.abc import Sequence
from itertools import count
from math import ceil, comb, floor, hypot, inf, sqrt
from statistics import NormalDist, fmean, stdev, variance
from typing import Final

from msgspec import Struct

RISK: Final = 0.05  # that an interval misses, or that any verdict in one report is luck
ENOUGH_GAMES: Final = 5  # with fewer, a report says that it cannot tell

Bounds = tuple[float, float]  # the least and the most that a figure can be
ANY: Final[Bounds] = (-inf, inf)
NOT_NEGATIVE: Final[Bounds] = (0.0, inf)
FRACTION: Final[Bounds] = (0.0, 1.0)

_Z: Final = NormalDist().inv_cdf(1 - RISK / 2)
_ROUNDING_ERROR: Final = 1e-6  # what sums of squares leave of no spread, relative to the mean


class Estimate(Struct, frozen=True):
    """A figure from `n` games, with its 95% interval. What they cannot give is None."""

    value: float | None
    low: float | None
    high: float | None
    n: int


def share(successes: float, n: int) -> Estimate:
    """Estimate a proportion with Wilson's interval, which holds up near 0 and 1."""
    if n == 0:
        return Estimate(None, None, None, 0)
    rate, spread = successes / n, _Z**2 / n
    centre = (rate + spread / 2) / (1 + spread)
    half = sqrt(spread * (rate * (1 - rate) + spread / 4)) / (1 + spread)
    return _within(FRACTION, rate, centre - half, centre + half, n)


def mean(values: Sequence[float], bounds: Bounds = ANY, *, skewed: bool = False) -> Estimate:
    """Estimate a mean with Student's interval, as `mean_of_moments` does."""
    if not values:
        return Estimate(None, None, None, 0)
    deviation = stdev(values) if len(values) > 1 else None
    return mean_of_moments(fmean(values), deviation, len(values), bounds, skewed=skewed)


def mean_of_moments(
    average: float, deviation: float | None, n: int, bounds: Bounds = ANY, *, skewed: bool = False
) -> Estimate:
    """Estimate a mean from a sample's average and standard deviation.

    Games that all agree say nothing of how far the next may differ, and Student's interval would
    claim to be certain. A fraction then takes Wilson's interval, and any other figure has none.

    A `skewed` figure is mostly near 0, or a fraction near 1, and now and then far from it. A few
    games easily lack such a one, so the interval reaches at least as far as a gamma's would.
    """
    if deviation is None or n < 2:
        return Estimate(average, None, None, n)
    if not _varies(average, deviation):
        if bounds == FRACTION and 0 <= average <= 1:
            return share(average * n, n)
        return Estimate(average, None, None, n)
    from scipy.special import stdtrit

    half = float(stdtrit(n - 1, 1 - RISK / 2)) * deviation / sqrt(n)
    low, high = average - half, average + half
    if skewed and bounds == FRACTION and average < 1:
        low = min(low, 1 - _gamma_limit(1 - average, deviation, n))
    elif skewed and bounds == NOT_NEGATIVE:
        high = max(high, _gamma_limit(average, deviation, n))
    return _within(bounds, average, low, high, n)


def variances(groups: Sequence[Sequence[float]]) -> tuple[float, float]:
    """Return the variance of the groups' true means, and that of a value within its group."""
    groups = [group for group in groups if len(group)]
    n, means = sum(map(len, groups)), [fmean(group) for group in groups]
    if len(groups) < 2 or n == len(groups):  # the two cannot be told apart
        values = [value for group in groups for value in group]
        spread = variance(values) if n > 1 else 0.0
        return (spread, 0.0) if len(groups) > 1 else (0.0, spread)
    squares = sum(
        (value - m) ** 2 for group, m in zip(groups, means, strict=True) for value in group
    )
    within = squares / (n - len(groups))
    return max(variance(means) - within * fmean(1 / len(group) for group in groups), 0.0), within


def across(
    groups: Sequence[Sequence[float]], pooled: Estimate, bounds: Bounds = ANY, unlike: float = 0
) -> Estimate:
    """Widen an estimate from all the groups, so that it holds the mean of one more like them.

    That one may also be `unlike` them all, by a standard deviation of this share of the mean.
    """
    filled, (between, within) = sum(bool(len(group)) for group in groups), variances(groups)
    if pooled.value is None or pooled.low is None or pooled.high is None or filled < 2:
        return pooled
    from scipy.special import stdtrit

    spread = sqrt(between + between / filled + within / pooled.n + (unlike * pooled.value) ** 2)
    half = float(stdtrit(filled - 1, 1 - RISK / 2)) * spread
    low, high = min(pooled.low, pooled.value - half), max(pooled.high, pooled.value + half)
    return _within(bounds, pooled.value, low, high, pooled.n)


def _gamma_limit(average: float, deviation: float, n: int) -> float:
    """Return the upper limit for the mean of a gamma at least as skewed as an exponential."""
    from scipy.special import gammaincinv

    shape = n * min((average / deviation) ** 2, 1)
    return average * shape / float(gammaincinv(shape, RISK / 2))


def rounded_ends(estimate: Estimate, places: int, scale: int = 1) -> tuple[float, float] | None:
    """Return the interval's ends, scaled and rounded for print, but never to the same number."""
    if estimate.low is None or estimate.high is None:
        return None
    low, high, step = estimate.low * scale, estimate.high * scale, 10**places
    if round(low, places) == round(high, places):
        return floor(low * step) / step, ceil(high * step) / step
    return round(low, places), round(high, places)


def share_p(successes: float, n: int, fair: float) -> float:
    """Return the two-sided chance of a count this far from a fair share, by the binomial."""
    from scipy.special import bdtr, bdtrc

    # Shared wins leave a fraction, which is rounded towards the fair share.
    successes = round(successes, 6)
    if successes > n * fair:
        tail = bdtrc(floor(successes) - 1, n, fair)
    else:
        tail = bdtr(ceil(successes), n, fair)
    return min(2 * float(tail), 1.0)


def mean_p(average: float, deviation: float | None, n: int, expected: float = 0) -> float:
    """Return the two-sided chance of a mean this far from `expected`, by Student's test."""
    if deviation is None or average == expected:
        return 1.0
    if not _varies(average, deviation):
        return _by_coin_flips(n)
    from scipy.special import stdtr

    t = abs(average - expected) * sqrt(n) / deviation
    return max(2 * float(stdtr(n - 1, -t)), _by_coin_flips(n))


def paired_p(differences: Sequence[float]) -> float:
    """Return the two-sided chance of differences this far from 0, by Student's paired test."""
    changed = sum(difference != 0 for difference in differences)
    if changed < 2:
        return 1.0
    by_student = mean_p(fmean(differences), stdev(differences), len(differences))
    return max(by_student, _by_coin_flips(changed))


def share_difference(before: Estimate, after: Estimate) -> tuple[Estimate, float]:
    """Return how far a `share` moved between two samples, and the two-sided chance of that.

    The interval is Newcombe's, from the two of Wilson. The test is chi-squared, as Yates amends it.
    """
    old, new, n = before.value or 0, after.value or 0, before.n + after.n
    change, scale = new - old, 1 / before.n + 1 / after.n
    low = change - hypot(new - (after.low or 0), (before.high or 0) - old)
    high = change + hypot((after.high or 0) - new, old - (before.low or 0))
    rate, beyond = (old * before.n + new * after.n) / n, abs(change) - scale / 2
    z = beyond / sqrt(rate * (1 - rate) * scale) if beyond > 0 else 0
    chance = max(2 * NormalDist().cdf(-z), _by_shuffling(before.n, after.n))
    return Estimate(change, low, high, n), chance


def mean_difference(
    before: Estimate,
    after: Estimate,
    deviations: tuple[float | None, float | None],
    *,
    by_shuffling: bool = True,
) -> tuple[Estimate, float]:
    """Return how far a mean moved between two samples, and the two-sided chance of that.

    This is Welch's method. A few games often agree by luck, which would make it too sure, so the
    error is never taken to be less than that of both samples' spread pooled.
    """
    old, new, n = before.value or 0, after.value or 0, before.n + after.n
    change, size, (first, second) = new - old, max(abs(old), abs(new)), deviations
    least = _by_shuffling(before.n, after.n) if by_shuffling else 0.0
    if first is None or second is None:
        return Estimate(change, None, None, n), 1.0
    if not _varies(size, max(first, second)):
        return Estimate(change, None, None, n), least if _varies(size, abs(change)) else 1.0
    from scipy.special import stdtr, stdtrit

    one, other = first**2 / before.n, second**2 / after.n
    freedom = (one + other) ** 2 / (one**2 / (before.n - 1) + other**2 / (after.n - 1))
    pooled = (first**2 * (before.n - 1) + second**2 * (after.n - 1)) / (n - 2)
    error = sqrt(max(one + other, pooled * (1 / before.n + 1 / after.n)))
    half = float(stdtrit(freedom, 1 - RISK / 2)) * error
    chance = max(2 * float(stdtr(freedom, -abs(change) / error)), least)
    return Estimate(change, change - half, change + half, n), chance


def welch_p(one: Sequence[float], other: Sequence[float]) -> float:
    """Return the two-sided chance of two samples' means being this far apart."""
    return mean_difference(mean(one), mean(other), (stdev(one), stdev(other)), by_shuffling=False)[
        1
    ]


def beyond_noise(chances: Sequence[float]) -> list[bool]:
    """Say which results stand, by Holm's method, so that `RISK` covers all of them at once."""
    stands = [False] * len(chances)
    for rank, index in enumerate(sorted(range(len(chances)), key=chances.__getitem__)):
        if chances[index] > RISK / (len(chances) - rank):
            break
        stands[index] = True
    return stands


def fewest_pairs(tests: int) -> int:
    """Return how many paired games it takes for any difference to stand among so many tests."""
    return next(n for n in count(ENOUGH_GAMES) if _by_coin_flips(n) <= RISK / tests)


def fewest_each(tests: int) -> int:
    """Return the same for two separate samples of one size."""
    return next(n for n in count(ENOUGH_GAMES) if could_differ(n, n, tests))


def could_differ(one: int, other: int, tests: int) -> bool:
    """Whether any difference between samples of these sizes could stand among so many tests."""
    return _by_shuffling(one, other) <= RISK / tests


def _within(bounds: Bounds, value: float, low: float, high: float, n: int) -> Estimate:
    """Cut an interval off at what is possible. A figure that is itself past a bound has none."""
    least, most = bounds
    if value >= least:
        low = max(low, least)
    if value <= most:
        high = min(high, most)
    return Estimate(value, low, high, n)


def _varies(average: float, deviation: float) -> bool:
    return deviation > _ROUNDING_ERROR * abs(average)


def _by_coin_flips(n: int) -> float:
    """Return the chance that `n` results all fall on one side. No test may claim a smaller one."""
    return 0.5 ** min(n - 1, 1000)


def _by_shuffling(one: int, other: int) -> float:
    """Return the chance that two samples of these sizes do not overlap: the least for any test."""
    one, other = min(one, 100), min(other, 100)
    return 2 / comb(one + other, one)
