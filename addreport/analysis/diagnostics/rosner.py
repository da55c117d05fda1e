"""Rosner's (1983) generalised ESD test, which finds outliers of one variable that hide one another."""

import numpy as np
from scipy import special

from ...common.arrays import Floats, Ints, Mask

# The most values that are set aside in turn. They are always under half of the group.
_MOST_STEPS = 10
# Of three rounded values, two are too often equal for the third to be judged by them.
FEWEST = 4
# Rosner's λ holds the level of all the steps together from this size on. Below it, the steps share the level.
_ACCURATE_FROM = 25


def steps_for(n: float) -> int:
    return max(0, min(_MOST_STEPS, int(n - 1) // 2, int(n) - FEWEST + 1))


def critical(n: Floats | float, level: float) -> Floats:
    """Rosner's λ, for the largest |x − mean|/s among n values."""
    t = -special.stdtrit(n - 2, level / (2 * n))
    return np.asarray((n - 1) * t / np.sqrt((n - 2 + t**2) * n))


def outlying(values: Floats, counts: Ints, hidden: Floats, level: float) -> Mask:
    """Marks the outliers among d × m values, of which each column stands for counts individuals.

    At each step the farthest value is set aside. The last step at which it passed λ gives the limits, and
    whatever lies on or past them is an outlier. hidden is added to each variable's variance.
    """
    n, variables = int(counts.sum()), np.arange(len(values))
    if not (steps := steps_for(n)):
        return np.zeros(values.shape, bool)
    ordered = np.sort(values.repeat(np.minimum(counts, steps), axis=1) if counts.max() > 1 else values)
    # Only the two tails can be set aside. The core is summed apart, so that a gross error costs no digits.
    inner_ends = ordered[:, [steps - 1, -steps]]
    centres = inner_ends.mean(1, keepdims=True)
    tails = np.hstack([ordered[:, :steps], ordered[:, -steps:]]) - centres
    clipped, ends = values.clip(inner_ends[:, :1], inner_ends[:, 1:]) - centres, inner_ends - centres
    core_sums, core_squares = ((clipped**power) @ counts - steps * (ends**power).sum(1) for power in (1, 2))

    sizes = n - np.arange(steps, dtype=float)
    bounds = critical(sizes, level if n >= _ACCURATE_FROM else level / steps)
    remains = np.ones(tails.shape, bool)
    means_found, limits = np.zeros(len(values)), np.full(len(values), np.inf)
    for size, bound in zip(sizes, bounds, strict=True):
        present = tails * remains
        means = (core_sums + present.sum(1)) / size
        variances = (core_squares + (present**2).sum(1) - size * means**2) / (size - 1)
        distances = np.where(remains, np.abs(tails - means[:, None]), -1)
        reach = bound * np.sqrt(np.maximum(variances, 0) + hidden)
        passes = distances.max(1) > np.maximum(reach, 1e-9)
        means_found[passes], limits[passes] = means[passes], reach[passes]
        remains[variables, distances.argmax(1)] = False
    return np.asarray(np.abs(values - centres - means_found[:, None]) > limits[:, None])


def may_have_outliers(farthest: Floats, n: float, level: float) -> Mask:
    """Whether n values can have one, if the farthest lies so many standard deviations from their mean.

    Setting aside s values within z of the mean moves it by at most sz/(n − s), and takes at most
    sz² + (sz)²/(n − s) from the sum of squares.
    """
    if not (steps := steps_for(n)):
        return np.zeros(len(farthest), bool)
    shift = steps * farthest / (n - steps)
    least_variance = np.maximum(n - 1 - steps * farthest * (farthest + shift), 0) / (n - 1)
    return np.asarray(farthest + shift > critical(n - steps + 1, level) * np.sqrt(least_variance))
