"""The rules by which numbers become statements. Whether anything differs is for analysis.claims to say."""

from typing import Generic, Literal, TypeVar

import numpy as np
from msgspec import Struct

from ..analysis.analysis import Analysis
from ..common.arrays import Floats, Ints, largest, ratio

T = TypeVar("T")
# Past this share of rows lost to gaps, those that remain may not stand for the whole.
HEAVY_LOSS = 0.2
# Barycentres one standard deviation apart leave three individuals in ten on the wrong side.
_WEAK_DISTANCE = 1.0
# Eigenvalues μ in this ratio are too close for their axes to be told apart. λ would crowd near 1.
_CLOSE = 0.85
# A group is named if it lies at least this share as far out as the farthest one on its side, and a
# variable if it parts the groups by this share of what the best one does.
_FAR_OUT = 0.5
# An axis is credited with a contrast of which it holds over this share.
_MOSTLY = 0.5
# A variable is named if its correlation reaches the second bound or, when none does, the third. From the
# first, it shares half its variance with the axis, and speaks for it whatever the coefficients are.
_DECISIVE, _STRONG, _NOTABLE = 0.7, 0.5, 0.3
# A variable takes part in a contrast if its standardised coefficient is this share of the largest.
_PART_OF_CONTRAST = 0.25
# A standardised coefficient is at most the root of its variance inflation factor, so this one shows a factor
# past 25: the other variables explain over 96% of that variable's variance within groups.
_INFLATED = 5.0
_MOST_VARIABLES = 6


class Sides(Struct, frozen=True):
    """Positions of the groups or variables at each end of an axis, the most marked first."""

    positive: list[int]
    negative: list[int]


class Meaning(Struct, frozen=True):
    """What an axis measures: the variables that go with it, and what they were chosen by."""

    basis: Literal["correlation", "contrast"]
    sides: Sides
    ranked: list[int]


class Tally(Struct, Generic[T], frozen=True):
    """The pairs or variables that were found to differ, and the others."""

    differing: list[T]
    others: list[T]
    all_tested: bool

    @property
    def extent(self) -> Literal["all", "some", "none"]:
        if not self.differing:
            return "none"
        return "some" if self.others else "all"

    def shorter_list(self) -> tuple[Literal["differing", "exceptions"], list[T]]:
        """Either says it all, unless some of the others had no test. It is empty for all or none."""
        if not self.others or (self.all_tested and len(self.others) < len(self.differing)):
            return "exceptions", self.others
        return "differing", self.differing


def is_weak(analysis: Analysis) -> bool:
    """By distance, because λ is small whenever one group is rare."""
    return bool(analysis.inference.tests.distances.statistic.max() < _WEAK_DISTANCE)


def close_axes(analysis: Analysis, described: int) -> int | None:
    """The first described axis, counted from 0, whose eigenvalue is close to that of the next."""
    mu = analysis.geometry.within_eigenvalues[:described]
    return next((k for k in range(len(mu) - 1) if mu[k + 1] > _CLOSE * mu[k]), None)


def lowest_rate(confusion: Ints) -> tuple[list[int], float]:
    """The groups that are allocated worst, and their rate. The most errors are those of the largest group."""
    rates = np.diag(confusion) / confusion.sum(1)
    return np.flatnonzero(rates == rates.min()).tolist(), float(rates.min())


def carried_shares(analysis: Analysis, axis: int) -> Floats:
    """r × r: the axis's share of the squared distance of each pair that may be spoken of; 0 for the others.

    Those are the pairs that differ, or all of them if the tests could not tell which do.
    """
    parts, claims = analysis.model.axes.distances_by_axis, analysis.inference.claims
    shares = np.nan_to_num(ratio(parts[..., axis], parts.sum(2)))
    return np.where(claims.pair_tests.rejects, shares, 0) if claims.pairs else shares


def opposed_groups(analysis: Analysis, axis: int) -> Sides | None:
    """Groups far out at its two ends, such that the axis mostly carries every contrast between the ends."""
    centres = analysis.geometry.barycentre_coordinates[:, axis]
    is_carried = carried_shares(analysis, axis) > _MOSTLY
    if not is_carried.any():
        return None
    gaps = np.where(is_carried, centres[:, None] - centres, 0).round(10)
    high, low = (int(g) for g in np.unravel_index(gaps.argmax(), gaps.shape))
    positive, negative = [high], [low]
    # From midway between those two, since the origin lies among the large groups.
    centres = centres - (centres[high] + centres[low]) / 2
    for g in largest(np.abs(centres), len(centres)).tolist():
        own, other = (positive, negative) if centres[g] > 0 else (negative, positive)
        if (
            g not in (high, low)
            and abs(centres[g]) >= _FAR_OUT * abs(centres[own[0]])
            and is_carried[g, other].all()
        ):
            own.append(g)
    return Sides(positive, negative)


def separating(analysis: Analysis, axis: int, ends: Sides, variables: list[int]) -> list[int]:
    """Those of the variables on which the two ends lie well apart, in the direction that the axis gives."""
    moments = analysis.model.moments
    gaps = moments.barycentres[ends.positive].mean(0) - moments.barycentres[ends.negative].mean(0)
    gaps = gaps / np.sqrt(moments.within_variances)
    agrees = gaps * np.sign(analysis.geometry.correlations[:, axis]) >= _FAR_OUT * np.abs(gaps).max()
    if analysis.factor or analysis.design.block:
        # The axes know nothing of either, and if they are unbalanced, carry their effects too.
        agrees &= analysis.inference.claims.variable_tests.rejects
    return [j for j in variables if agrees[j]]


def meaning(analysis: Analysis, loadings: Floats, axis: int, salient: float) -> Meaning:
    """Where variables all grow together, an axis of shape correlates a little with each, as size would.

    Its coefficients then oppose each other, and they describe it.
    """
    correlations = loadings[:, axis]
    if analysis.model.basis.is_shrunk:
        # Among very many variables, some go with any axis.
        correlations = np.where(analysis.inference.claims.variable_tests.rejects, correlations, 0)
        return _marked(
            "correlation", correlations, _STRONG if np.abs(correlations).max() >= _STRONG else _NOTABLE
        )
    weights = np.nan_to_num(analysis.geometry.scaled_coefficients.standardized[:, axis])
    strongest = np.abs(correlations).max()
    contrast = _marked("contrast", weights, _PART_OF_CONTRAST * np.abs(weights).max())
    coefficients_oppose = bool(contrast.sides.positive and contrast.sides.negative)
    reads_as_size = correlations.min() > 0 or correlations.max() < 0
    misleads = strongest < _STRONG or (reads_as_size and strongest < _DECISIVE)
    if coefficients_oppose and misleads:
        return contrast
    return _marked("correlation", correlations, salient if strongest >= salient else _NOTABLE)


def strong_correlates(loadings: Floats, axis: int, salient: float) -> Meaning:
    """Those that the table sets in bold, which the text should not pass over."""
    return _marked("correlation", loadings[:, axis], salient)


def is_inflated(analysis: Analysis, axis: int) -> bool:
    is_large = np.abs(analysis.geometry.coefficients.standardized[:, axis]) > _INFLATED
    return bool(is_large.any()) and not analysis.model.basis.is_shrunk


def _marked(basis: Literal["correlation", "contrast"], numbers: Floats, bound: float) -> Meaning:
    ranked = [int(j) for j in largest(np.abs(numbers), _MOST_VARIABLES) if abs(numbers[j]) >= bound]
    sides = Sides([j for j in ranked if numbers[j] > 0], [j for j in ranked if numbers[j] < 0])
    return Meaning(basis, sides, ranked)


def missed_variables(analysis: Analysis) -> list[int]:
    """Those that plainly differ, although the test of them all, or of all the groups, finds nothing."""
    claims = analysis.inference.claims
    is_told = claims.variable_tests.rejects & claims.differ
    return [int(j) for j in np.flatnonzero(analysis.inference.differ_plainly & ~is_told)]
