"""Spreading games over a space of settings, and foretelling a measure anywhere in it."""

from collections.abc import Sequence
from itertools import combinations
from typing import Final, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.stats import qmc

Array: TypeAlias = NDArray[np.float64]  # a point has a number from 0 to 1 for each setting

_MOST_CROSSED: Final = 8  # settings whose pairs get a term each
_RIDGE: Final = 0.3


def spread_out(points: int, settings: int, random: np.random.Generator) -> Array:
    """Return a Latin hypercube, which tries each setting evenly over its range."""
    design: Array = qmc.LatinHypercube(settings, seed=random).random(points)
    return design


def near(points: Array, count: int, width: float, random: np.random.Generator) -> Array:
    """Draw around these points. A step past an edge comes back inside."""
    drawn = points[random.integers(len(points), size=count)]
    folded: Array = 1 - abs(1 - abs(drawn + random.normal(0, width, drawn.shape)))
    return folded.clip(0, 1)


def foretold(
    points: Array, values: Sequence[float | None], at: Array, weights: Array | None = None
) -> tuple[Array, float]:
    """Return a quadratic ridge regression's values `at` other points, and its residual spread."""
    known = np.array([value is not None for value in values])
    if not known.any():
        return np.full(len(at), np.nan), 1.0
    terms, seen = _terms(points[known]), np.array([v for v in values if v is not None])
    weighted = terms.T * (1 if weights is None else weights[known])
    penalty = _RIDGE * np.diag([1e-9, *[1] * (terms.shape[1] - 1)])
    fitted = np.linalg.solve(weighted @ terms + penalty, weighted @ seen)
    # Rounded, so that no choice between near ties depends on a machine's arithmetic.
    return (_terms(at) @ fitted).round(9), round(float(np.std(seen - terms @ fitted)), 9)


def _terms(points: Array) -> Array:
    centred = 2 * points.T - 1
    crossed = combinations(centred, 2) if len(centred) <= _MOST_CROSSED else ()
    return np.array([np.ones(len(points)), *centred, *centred**2, *(a * b for a, b in crossed)]).T
