"""The classical tests, which assume normal errors with one covariance matrix and equal weights."""

import numpy as np
from msgspec.structs import replace

from ...common.arrays import Floats, Ints, ratio
from ..f_tests import FTests, rao_f
from ..study.comparison import Comparison
from .pairs import Pairs
from .sphericity import Sphericity


class ClassicalTests:
    """Of k variables together, and of p alone. Under repeated measures they allow for sphericity."""

    def __init__(self, joint: Comparison, single: Comparison, sphericity: Sphericity | None = None) -> None:
        self._joint, self._single, self._sphericity = joint, single, sphericity
        self._k, self._epsilon = len(joint.error), sphericity.epsilon if sphericity else 1

    def axes_onwards(self, count: int) -> FTests:
        """For j = 0 to count − 1: the means vary along no more than their first j canonical axes."""
        return wilks_test(self._joint, self._joint.axes.roots, np.arange(count), self._epsilon)

    def each_pair(self) -> FTests:
        """Hotelling's test."""
        axes = self._joint.axes
        # The groups coincide on the other canonical variables.
        effects = self._joint.effects @ axes.whitening @ axes.directions[:, : len(axes.roots)]
        squares = Pairs(replace(self._joint, effects=effects)).squares.sum(1)
        scales = np.maximum(self._sphericity.pair_scales, 1) if self._sphericity else 1
        df2 = self._epsilon * self._joint.df - self._k + 1
        return FTests.of_odds(squares, squares / (self._epsilon * scales), self._k, df2)

    def each_removal(self) -> FTests:
        """The partial Λ of each variable given the others, with its F-to-remove."""
        joint, odds = self._joint, self._joint.removal_odds()
        test = FTests.of_odds(1 / (1 + odds), odds, joint.q, joint.df - self._k + 1)
        return test.at_most(self._epsilon * joint.q, self._epsilon * joint.df - self._k + 1)

    def each_variable(self) -> FTests:
        """η², with the F of the analysis of variance."""
        single = self._single
        odds = ratio((single.contrasts**2).sum(0), self._errors)
        test = FTests.of_odds(odds / (1 + odds), odds, single.q, single.df)
        return self._sphericity.each_variable(test) if self._sphericity else test

    def pairs_on_each_variable(self) -> FTests:
        """The square of the pooled t: a row for each pair, and a column for each variable."""
        test = FTests.of_odds(np.nan, ratio(Pairs(self._single).squares, self._errors), 1, self._single.df)
        return self._sphericity.pairs_on_each_variable(test) if self._sphericity else test

    @property
    def _errors(self) -> Floats:
        """A variable that varies, and not within the groups, differs surely."""
        return np.where(self._single.varies, self._single.error + 1e-100, 0)


def wilks_test(joint: Comparison, roots: Floats, earlier: Ints | int, epsilon: float) -> FTests:
    """Λ = Π 1/(1 + μ) over the roots μ of E⁻¹H past the earlier ones, with Rao's F.

    Repeated measures leave hypothesis and error the share ε of their degrees of freedom.
    """
    k, q = len(joint.error), joint.q
    log_wilks = -np.append(np.log1p(roots)[::-1].cumsum()[::-1], 0)[np.minimum(earlier, len(roots))]
    multiplier = epsilon * joint.df - (k - epsilon * q + 1) / 2
    return rao_f(log_wilks, np.maximum(k - earlier, 0), np.maximum(epsilon * (q - earlier), 1), multiplier)
