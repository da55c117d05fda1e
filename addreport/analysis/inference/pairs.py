"""The difference between each two groups, as a contrast."""

import math

import numpy as np

from ...common.arrays import Floats
from ..study.comparison import Comparison
from ..study.linear_model import NO_VARIATION


class Pairs:
    """The h pairs of groups, in the order of np.triu_indices."""

    def __init__(self, comparison: Comparison) -> None:
        effects, sizes, to_groups = comparison.effects, comparison.sizes, comparison.to_groups
        self.first, self.second = first, second = np.triu_indices(len(comparison.pair_variances), 1)
        # h × m: the groups or the cells whose means make each difference, and their coefficients in it.
        self.groups, coefficients = np.column_stack([first, second]), np.ones((len(first), 2))
        if to_groups is not None:
            effects, contrasts = to_groups @ effects, np.abs(to_groups[first] - to_groups[second])
            # Other groups' cells help only to fit the factor.
            own = min(2 * math.ceil(len(sizes) / len(to_groups)), (contrasts > NO_VARIATION).sum(1).max())
            self.groups = np.argsort(-contrasts, axis=1)[:, :own]
            coefficients = np.take_along_axis(contrasts, self.groups, 1)
        # h × 1: the variance of each difference, if residuals had variance 1.
        self.variances = comparison.pair_variances[first, second][:, None]
        # h × d: the squared differences over that.
        self.squares: Floats = (effects[first] - effects[second]) ** 2 / self.variances
        of_means = coefficients**2 / sizes[self.groups]
        # h × m: the share of each in the variance of those means.
        self.shares = of_means / of_means.sum(1, keepdims=True)
        # h × 1: their part of the whole. The rest comes from slopes and blocks, which all groups helped fit.
        self.own_part = np.minimum(of_means.sum(1, keepdims=True) / self.variances, 1)
