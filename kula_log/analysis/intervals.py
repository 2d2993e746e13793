"""Estimates with their sample size and 95% interval."""

from collections.abc import Sequence
from math import sqrt
from statistics import fmean, stdev
from typing import Final

from msgspec import Struct

Z95: Final = 1.959964
# Student's t for 1 to 5 degrees of freedom, where the series in `t95` is not yet accurate.
_SMALL_T: Final = (12.7062, 4.3027, 3.1824, 2.7764, 2.5706)


class Estimate(Struct, frozen=True):
    """A figure from `n` observations. What too few of them cannot give is None."""

    value: float | None
    low: float | None
    high: float | None
    n: int


def share(successes: float, n: int) -> Estimate:
    """Estimate a proportion with Wilson's interval, which holds up near 0 and 1."""
    if n == 0:
        return Estimate(None, None, None, 0)
    rate, spread = successes / n, Z95**2 / n
    centre = (rate + spread / 2) / (1 + spread)
    half = sqrt(spread * (rate * (1 - rate) + spread / 4)) / (1 + spread)
    return Estimate(rate, max(centre - half, 0.0), min(centre + half, 1.0), n)


def mean(values: Sequence[float]) -> Estimate:
    """Estimate a mean with Student's interval."""
    if not values:
        return Estimate(None, None, None, 0)
    return mean_of_moments(fmean(values), stdev(values) if len(values) > 1 else None, len(values))


def mean_of_moments(average: float, deviation: float | None, n: int) -> Estimate:
    """Estimate a mean from a sample's average and standard deviation."""
    if deviation is None or n < 2:
        return Estimate(average, None, None, n)
    half = t95(n - 1) * deviation / sqrt(n)
    return Estimate(average, average - half, average + half, n)


def t95(freedom: int) -> float:
    """Return the two-sided 95% point of Student's t, by the Cornish-Fisher series."""
    if freedom <= len(_SMALL_T):
        return _SMALL_T[freedom - 1]
    return Z95 + 2.372272 / freedom + 2.822499 / freedom**2 + 2.555850 / freedom**3
