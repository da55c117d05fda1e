"""Confidence intervals for rates, which respect the design."""

import numpy as np
from scipy import special

from ...common.arrays import Floats, Ints, Mask
from ..f_tests import LEVEL

# The usual variances take each held-out score as given. Each individual also shapes the rules that score the
# others, which can double the variance where the groups do not differ. The allowance is addreport's own.
FOR_REFITTING = 2


def rate_interval(hits: Mask, counts: Ints, units: Ints | None, inflation: float = 1) -> tuple[float, float]:
    """Of rows that stand for so many individuals each, and perhaps lie in these clusters or blocks."""
    n = float(counts.sum())
    if not n:
        return np.nan, np.nan
    rate = float(hits @ counts) / n
    if units is None or (count := count_distinct(units)) < 2:
        return wilson(rate, n / inflation)
    variance = variance_between(units, (hits - rate) * counts / n)
    return wilson(rate, min(n, effective_size(rate, variance, count)) / inflation, count - 1)


def count_distinct(codes: Ints) -> int:
    return int(np.count_nonzero(np.bincount(codes)))


def variance_between(units: Ints, parts: Floats) -> float:
    """Of an estimate whose error is the sum of these parts, if only whole units are independent."""
    count = count_distinct(units)
    return float((np.bincount(units, parts) ** 2).sum() * count / max(count - 1, 1))


def effective_size(rate: float, variance: float, at_the_ends: float) -> float:
    """The independent individuals that would give a rate this variance (Korn and Graubard 1998).

    A rate of 0 or 1 shows nothing of how alike a unit's rows are.
    """
    return rate * (1 - rate) / max(variance, 1e-300) if 0 < rate < 1 else at_the_ends


def wilson(rate: float, n: float, df: int | None = None) -> tuple[float, float]:
    """Wilson's (1927) interval, with Student's t in place of z if the variance was estimated on df."""
    quantile = special.stdtrit(df, 1 - LEVEL / 2) if df else special.ndtri(1 - LEVEL / 2)
    added = quantile**2 / n
    centre, half = rate + added / 2, np.sqrt(added * rate * (1 - rate) + added**2 / 4)
    return max(0.0, float((centre - half) / (1 + added))), min(1.0, float((centre + half) / (1 + added)))
