"""F tests that allow each group its own spread and weights.

The mean square of a hypothesis is divided by what the groups' own variances make it on average, and both
degrees of freedom are matched to the variances of numerator and denominator (Box 1954). For one variable
that is Welch's (1947) test of two groups and Brown and Forsythe's (1974) of several, with the numerator
degrees of freedom of Mehrotra (1997).

A hypothesis about the r group means is given by Π, its r × r projection once each mean is multiplied by
the root of its group's size. The weights must make that size the effective one.
"""

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from scipy import special

from ..common.arrays import Floats, Ints, Mask, ratio
from .comparison import NO_DF, Comparison

# A spread from fewer degrees of freedom is so often underestimated that it is not believed if small.
_FEW_DF = 4


class WelchF(Struct, frozen=True):
    f: Floats
    df1: Floats
    df2: Floats

    @property
    def p(self) -> Floats:
        return np.asarray(special.fdtrc(self.df1, self.df2, self.f))

    def at_most(self, df1: Floats | float, df2: Floats | float) -> "WelchF":
        """With no more degrees of freedom than these."""
        return WelchF(self.f, np.minimum(self.df1, df1), np.minimum(self.df2, df2))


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
        doubtful = self.skewed | (df.min(1, keepdims=True) < _FEW_DF)
        return np.asarray(np.where(doubtful, np.maximum(own, pooled), own))


def spreads_of(variances: Floats, comparison: Comparison, skewed: Mask) -> Spreads:
    """A group that shows no spread is given the pooled one."""
    shown = comparison.group_df >= NO_DF
    pooled = comparison.group_df @ variances / comparison.df
    df = np.where(shown, np.maximum(comparison.weighted_df, 1), comparison.df)
    return Spreads(np.where(shown[:, None], variances, pooled), df, skewed)


def hypothesis(sizes: Floats, explained: Floats | None = None) -> Floats:
    """Π for "the means are equal", or "they vary only along these r × j coordinates"."""
    constant = np.ones((len(sizes), 1))
    allowed = constant if explained is None else np.hstack([constant, explained])
    basis = np.linalg.qr(allowed * np.sqrt(sizes)[:, None])[0]
    return np.asarray(np.eye(len(sizes)) - basis @ basis.T)


class Pairs:
    """The h pairs of groups, in the order of np.triu_indices."""

    def __init__(self, comparison: Comparison) -> None:
        self.groups = np.column_stack(np.triu_indices(len(comparison.sizes), 1))
        first, second = self.groups.T
        variances = comparison.pair_variances[first, second][:, None]
        # h × d: the squared differences, over their variance if residuals had variance 1.
        self.squares = (comparison.effects[first] - comparison.effects[second]) ** 2 / variances
        of_means = 1 / comparison.sizes[self.groups]
        self.shares = of_means / of_means.sum(1, keepdims=True)
        self._own_part = np.minimum(of_means.sum(1, keepdims=True) / variances, 1)

    def mean_square(self, spreads: Spreads) -> Floats:
        """Part of a difference's variance comes from slopes and blocks, which all groups helped to fit."""
        pooled = spreads.df @ spreads.variances / spreads.df.sum()
        return np.asarray(
            self._own_part * spreads.mean_square(self.shares, self.groups) + (1 - self._own_part) * pooled
        )


def each_variable(comparison: Comparison, skewed: Mask) -> WelchF:
    """All groups, on each of d variables alone."""
    spreads = spreads_of(comparison.weighted_covariances, comparison, skewed)
    mean_squares = np.where(comparison.varies, (comparison.contrasts**2).mean(0), np.nan)
    return all_groups(mean_squares, comparison.sizes, spreads)


def all_groups(mean_squares: Floats, sizes: Floats, spreads: Spreads) -> WelchF:
    """With v the variances: F = MS / mean(Π_gg v_g), on (ΣΠ_gg v_g)² / ΣΠ_gh² v_g v_h and Welch's df."""
    r, projection, variances = len(sizes), hypothesis(sizes), spreads.variances
    parts = projection.diagonal()[:, None] * variances
    expected = spreads.mean_square(projection.diagonal()[None] / (r - 1), np.arange(r)[None])[0]
    df1 = ratio(parts.sum(0) ** 2, (variances * (projection**2 @ variances)).sum(0))
    df2 = ratio(parts.sum(0) ** 2, (1 / spreads.df) @ parts**2)
    return WelchF(ratio(mean_squares, expected), df1, df2)


def pairs_on_each_variable(comparison: Comparison, skewed: Mask) -> WelchF:
    """Welch's test: a row for each pair, in the order of np.triu_indices, and a column for each variable."""
    spreads = spreads_of(comparison.weighted_covariances, comparison, skewed)
    # Two groups that are both constant differ surely, or not at all.
    spreads = replace(spreads, variances=spreads.variances + 1e-12 * spreads.variances.mean(0))
    pairs = Pairs(comparison)
    parts = pairs.shares[..., None] * spreads.variances[pairs.groups]
    df2 = ratio(parts.sum(1) ** 2, (parts**2 / spreads.df[pairs.groups][..., None]).sum(1))
    return WelchF(ratio(pairs.squares, pairs.mean_square(spreads)), np.ones_like(df2), df2)
