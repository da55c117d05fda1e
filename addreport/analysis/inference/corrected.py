"""F tests of one variable that allow each group its own spread and weights.

The mean square of a hypothesis is divided by what the groups' own variances make it on average, and both
degrees of freedom are matched to the variances of numerator and denominator (Box 1954). That is Welch's
(1947) test of two groups and Brown and Forsythe's (1974) of several, with the numerator degrees of freedom
of Mehrotra (1997). The floor on small spreads is addreport's own. docs/tests.md has the formulas.
"""

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from ...common.arrays import Floats, Ints, Mask, ratio
from ..f_tests import FTests
from ..study.comparison import NO_DF, Comparison
from .pairs import Pairs

# A spread from fewer degrees of freedom is so often underestimated that it is not believed if small.
FEW_DF = 4


class Spreads(Struct, frozen=True):
    """Each group's variance of d variables, r × d, and its degrees of freedom."""

    variances: Floats
    df: Floats
    # d: skewed variables, in which a small group with a low mean also seems to have a low spread.
    skewed: Mask

    def mean_square(self, shares: Floats, groups: Ints) -> Floats:
        """h × d: Σ shares × variance over the groups that each of h hypotheses involves, h × m.

        Where a low variance cannot be believed, the result is at least those groups' pooled variance.
        """
        variances, df = self.variances[groups], self.df[groups]
        own = np.einsum("hm,hmd->hd", shares, variances)
        pooled = np.einsum("hm,hmd->hd", df / df.sum(1, keepdims=True), variances)
        doubtful = self.skewed | (df.min(1, keepdims=True) < FEW_DF)
        return np.asarray(np.where(doubtful, np.maximum(own, pooled), own))

    def of_pairs(self, pairs: Pairs) -> Floats:
        """h × d: the same for pairs, in which the part that slopes and blocks add has the pooled variance."""
        pooled = self.df @ self.variances / self.df.sum()
        own = self.mean_square(pairs.shares, pairs.groups)
        return np.asarray(pairs.own_part * own + (1 - pairs.own_part) * pooled)


def spreads_of(variances: Floats, comparison: Comparison, skewed: Mask) -> Spreads:
    """A group that shows no spread is given the pooled one."""
    shown = comparison.group_df >= NO_DF
    pooled = comparison.group_df @ variances / comparison.df
    df = np.where(shown, np.maximum(comparison.weighted_df, 1), comparison.df)
    return Spreads(np.where(shown[:, None], variances, pooled), df, skewed)


def each_variable(single: Comparison, skewed: Mask) -> FTests:
    """All groups, on each of d variables alone."""
    spreads = spreads_of(single.weighted_covariances, single, skewed)
    return all_groups(np.where(single.varies, (single.contrasts**2).mean(0), np.nan), single, spreads)


def all_groups(mean_squares: Floats, comparison: Comparison, spreads: Spreads) -> FTests:
    """With v the variances: F = MS / (ΣΠ_gg v_g / q), on (ΣΠ_gg v_g)² / ΣΠ_gh² v_g v_h and Welch's df."""
    projection, variances = comparison.projection, spreads.variances
    parts = projection.diagonal()[:, None] * variances
    expected = spreads.mean_square(projection.diagonal()[None] / comparison.q, np.arange(len(parts))[None])[0]
    df1 = ratio(parts.sum(0) ** 2, (variances * (projection**2 @ variances)).sum(0))
    df2 = ratio(parts.sum(0) ** 2, (1 / spreads.df) @ parts**2)
    return FTests.of(np.nan, ratio(mean_squares, expected), df1, df2)


def pairs_on_each_variable(single: Comparison, skewed: Mask) -> FTests:
    """The square of Welch's t: a row for each pair, and a column for each variable."""
    spreads = spreads_of(single.weighted_covariances, single, skewed)
    # Two groups that are both constant differ surely, or not at all.
    spreads = replace(spreads, variances=spreads.variances + 1e-12 * spreads.variances.mean(0))
    pairs = Pairs(single)
    parts = pairs.shares[..., None] * spreads.variances[pairs.groups]
    df2 = ratio(parts.sum(1) ** 2, (parts**2 / spreads.df[pairs.groups][..., None]).sum(1))
    return FTests.of(np.nan, ratio(pairs.squares, spreads.of_pairs(pairs)), 1, df2)
