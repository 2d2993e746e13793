"""Telling a difference from noise, when many are looked at together."""

from collections.abc import Sequence
from math import atan, ceil, cos, exp, lgamma, log, pi, sin, sqrt
from statistics import NormalDist, fmean, stdev
from typing import Final

RISK: Final = 0.05  # that any claim in one report is noise


def paired_p(differences: Sequence[float]) -> float:
    """Return the two-sided chance of a mean this far from 0 by luck, by Student's paired test."""
    changed = sum(difference != 0 for difference in differences)
    if changed < 2:
        return 1.0
    # A few like differences have no spread and would look certain, yet coin flips give them too.
    by_coin_flips = 0.5 ** min(changed - 1, 1000)
    error = stdev(differences) / sqrt(len(differences))
    if error == 0:
        return by_coin_flips
    return max(_student_p(abs(fmean(differences)) / error, len(differences) - 1), by_coin_flips)


def share_p(successes: float, n: int, fair: float) -> float:
    """Return the two-sided chance of a count this far from a fair share, by the binomial."""
    high = successes > n * fair
    # Shared wins leave a fraction, which is rounded towards the fair share.
    counts = range(int(successes), n + 1) if high else range(ceil(successes) + 1)
    tail = sum(
        exp(
            lgamma(n + 1)
            - lgamma(k + 1)
            - lgamma(n - k + 1)
            + k * log(fair)
            + (n - k) * log(1 - fair)
        )
        for k in counts
    )
    return min(2 * tail, 1.0)


def beyond_noise(chances: Sequence[float]) -> list[bool]:
    """Say which results stand, by Holm's method, so that `RISK` covers all of them at once."""
    stands = [False] * len(chances)
    for rank, index in enumerate(sorted(range(len(chances)), key=chances.__getitem__)):
        if chances[index] > RISK / (len(chances) - rank):
            break
        stands[index] = True
    return stands


def _student_p(t: float, freedom: int) -> float:
    if freedom > 2000:
        return 2 * NormalDist().cdf(-t)
    # For whole degrees of freedom the distribution is a finite series in the cosine.
    angle, odd = atan(t / sqrt(freedom)), freedom % 2
    series, term = 0.0, cos(angle) if odd else 1.0
    for power in range(odd, freedom - 1, 2):
        series += term
        term *= cos(angle) ** 2 * (power + 1) / (power + 2)
    within = (angle + sin(angle) * series) * 2 / pi if odd else sin(angle) * series
    return max(1 - within, 0.0)
