"""The difference between each two groups, as a contrast."""

import numpy as np

from ...common.arrays import Floats
from ..study.comparison import Comparison


class Pairs:
    """The h pairs of groups, in the order of np.triu_indices."""

    def __init__(self, comparison: Comparison) -> None:
        self.groups = np.column_stack(np.triu_indices(len(comparison.sizes), 1))
        first, second = self.groups.T
        # h × 1: the variance of each difference, if residuals had variance 1.
        self.variances = comparison.pair_variances[first, second][:, None]
        # h × d: the squared differences over that.
        self.squares: Floats = (comparison.effects[first] - comparison.effects[second]) ** 2 / self.variances
        of_means = 1 / comparison.sizes[self.groups]
        # h × 2: each group's share of the variance of the two means.
        self.shares = of_means / of_means.sum(1, keepdims=True)
        # h × 1: their part of the whole. The rest comes from slopes and blocks, which all groups helped fit.
        self.own_part = np.minimum(of_means.sum(1, keepdims=True) / self.variances, 1)
