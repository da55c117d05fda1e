"""F tests that allow each group its own spread and weights.

The mean square of a hypothesis is divided by what the groups' own variances make it on average, and both
degrees of freedom are matched to the variances of numerator and denominator (Box 1954). For one variable
that is Welch's (1947) test of two groups and Brown and Forsythe's (1974) of several, with the numerator
degrees of freedom of Mehrotra (1997). For several variables the same corrections are applied to Rao's F.

A hypothesis about the r group means is given by Π, its r × r projection once each mean is multiplied by
the root of its group's size. The weights must make that size the effective one.
"""

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from scipy import special

from ..common.arrays import Floats, Ints, Mask, ratio
from .comparison import NO_DF, Comparison
from .inference import rao_f

# A spread from fewer degrees of freedom is so often underestimated that it is not believed if small.
_FEW_DF = 4


class WelchF(Struct, frozen=True):
    f: Floats
    df1: Floats
    df2: Floats

    @property
    def p(self) -> Floats:
        return np.asarray(special.fdtrc(self.df1, self.df2, self.f))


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


def _spreads(variances: Floats, comparison: Comparison, skewed: Mask) -> Spreads:
    """A group that shows no spread is given the pooled one."""
    shown = comparison.group_df >= NO_DF
    pooled = comparison.group_df @ variances / comparison.df
    df = np.where(shown, np.maximum(comparison.weighted_df, 1), comparison.df)
    return Spreads(np.where(shown[:, None], variances, pooled), df, skewed)


def _projection(sizes: Floats, explained: Floats | None = None) -> Floats:
    """Π for "the means are equal", or "they vary only along these r × j coordinates"."""
    constant = np.ones((len(sizes), 1))
    allowed = constant if explained is None else np.hstack([constant, explained])
    basis = np.linalg.qr(allowed * np.sqrt(sizes)[:, None])[0]
    return np.asarray(np.eye(len(sizes)) - basis @ basis.T)


class _Pairs:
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
    spreads = _spreads(comparison.weighted_covariances, comparison, skewed)
    mean_squares = np.where(comparison.varies, (comparison.contrasts**2).mean(0), np.nan)
    return _all_groups(mean_squares, comparison.sizes, spreads)


def each_removal(comparison: Comparison, skewed: Mask) -> WelchF:
    """All groups, on each of k variables given the others: the F-to-remove."""
    comparison = _unweighted_error(comparison)
    k, df, whitening = len(comparison.error), comparison.df, comparison.whitening()
    inverse = whitening @ whitening.T
    # What the others leave of variable j is column j of E⁻¹, scaled here to a residual sum of squares of 1.
    residuals = inverse / np.sqrt(inverse.diagonal())
    variances = np.einsum("ij,gij->gj", residuals, comparison.weighted_covariances @ residuals)
    kept = _JointSpreads(comparison.projected(whitening), skewed=False).kept if df > k else np.full(1, 1 / df)
    spreads = _spreads(variances / kept[:, None], comparison, skewed)
    spreads = replace(spreads, df=np.maximum(spreads.df * (df - k + 1) / df, 1 / len(variances)))
    return _all_groups(comparison.removal_odds() / (len(variances) - 1), comparison.sizes, spreads)


def _all_groups(mean_squares: Floats, sizes: Floats, spreads: Spreads) -> WelchF:
    """With v the variances: F = MS / mean(Π_gg v_g), on (ΣΠ_gg v_g)² / ΣΠ_gh² v_g v_h and Welch's df."""
    r, projection, variances = len(sizes), _projection(sizes), spreads.variances
    parts = projection.diagonal()[:, None] * variances
    expected = spreads.mean_square(projection.diagonal()[None] / (r - 1), np.arange(r)[None])[0]
    df1 = ratio(parts.sum(0) ** 2, (variances * (projection**2 @ variances)).sum(0))
    df2 = ratio(parts.sum(0) ** 2, (1 / spreads.df) @ parts**2)
    return WelchF(ratio(mean_squares, expected), df1, df2)


def pairs_on_each_variable(comparison: Comparison, skewed: Mask) -> WelchF:
    """Welch's test: a row for each pair, in the order of np.triu_indices, and a column for each variable."""
    spreads = _spreads(comparison.weighted_covariances, comparison, skewed)
    # Two groups that are both constant differ surely, or not at all.
    spreads = replace(spreads, variances=spreads.variances + 1e-12 * spreads.variances.mean(0))
    pairs = _Pairs(comparison)
    parts = pairs.shares[..., None] * spreads.variances[pairs.groups]
    df2 = ratio(parts.sum(1) ** 2, (parts**2 / spreads.df[pairs.groups][..., None]).sum(1))
    return WelchF(ratio(pairs.squares, pairs.mean_square(spreads)), np.ones_like(df2), df2)


class _JointSpreads:
    """How the groups' covariances Σ_g of k variables depart from the pooled one, in which E = I."""

    def __init__(self, whitened: Comparison, skewed: bool) -> None:
        self.k, self.df = k, df = len(whitened.error), whitened.df
        r, traces = len(whitened.sizes), np.einsum("gjj->g", whitened.weighted_covariances)
        # The mean of eᵀE⁻¹e over each group's degrees of freedom: k/df if all are spread alike.
        leverages = np.einsum("gjj->g", whitened.covariances).clip(1e-12, 1 - 1e-9)
        # Residuals that use up all the degrees of freedom look alike in E, whatever their spread.
        if df <= k:
            self.kept, self._kept_if_alike, self.overlap = np.ones(r), 1.0, np.full((r, r), 1 / k)
            self.spreads = _spreads((traces / leverages)[:, None], whitened, np.array([skewed]))
            return
        if_alike = df * (df - k) / (k * (df - 1) * (df + 2) - 2 * (df - k))
        overlap = _overlap(whitened, leverages, if_alike)
        # A group's residuals helped to fit E, and keep only this share of the length that a new row's
        # would have in it (from Stein's identity for the Wishart law).
        self.kept = 1 - leverages * (1 - overlap.diagonal())
        self._kept_if_alike = 1 - k / df * (1 - if_alike)
        relative = self._kept_if_alike / self.kept
        scales = np.maximum(traces * relative * df / k, 1e-12)
        self.spreads = _spreads(scales[:, None], whitened, np.array([skewed]))
        self.overlap = np.minimum(overlap / if_alike * np.outer(relative, relative) / k, 1)

    def degrees_of_freedom(self, projections: Floats, groups: Ints, df2: float) -> tuple[Floats, Floats]:
        """For h hypotheses, each a projection on m of the groups: h × m × m, and h × m."""
        scales, own_df = self.spreads.variances[groups, 0], self.spreads.df[groups]
        overlap = self.overlap[groups[:, :, None], groups[:, None, :]]
        diagonals = np.einsum("hmm->hm", projections)
        scales = scales / (diagonals * scales).sum(1, keepdims=True)
        df1 = 1 / np.einsum("hm,hmn,hn->h", scales, projections**2 * overlap, scales).clip(1e-12)
        # Estimating the groups' own scales adds to the variance of the denominator.
        own_overlap = np.maximum(np.einsum("hmm->hm", overlap), 1 / self.k)
        added = ((diagonals * scales) ** 2 * own_overlap / own_df).sum(1) - 1 / (self.k * self.df)
        return np.minimum(df1, self.k * diagonals.sum(1)), 1 / (
            1 / df2 + np.maximum(added, 0) / self._kept_if_alike
        )


def _overlap(whitened: Comparison, traces: Floats, if_unknown: float) -> Floats:
    """r × r: tr(Σ_g Σ_h) / (tr Σ_g tr Σ_h), which is 1/k for two spheres and 1 for two parallel lines."""
    flat, df = whitened.covariances.reshape(len(traces), -1) / traces[:, None], whitened.group_df
    overlap = flat @ flat.T
    # Huynh and Feldt's (1976) correction of the bias, for a group with itself.
    own = overlap.diagonal()
    np.fill_diagonal(overlap, (df * own - 1) / np.maximum(df + 1 - 2 * own, 1e-9))
    known = (df > 1.5) & (traces > 1e-12)
    return np.where(np.outer(known, known), overlap.clip(0, 1), if_unknown)


def _unweighted_error(comparison: Comparison) -> Comparison:
    """Unweighted residuals give the yardstick with the most degrees of freedom."""
    return replace(comparison, error=np.tensordot(comparison.group_df, comparison.covariances, 1))


def axes_onwards(comparison: Comparison, count: int, skewed: bool) -> WelchF:
    """For j = 0 to count − 1: the means vary along no more than their first j canonical axes."""
    canonical, roots = _unweighted_error(comparison).canonical()
    r, k, df = len(canonical.sizes), len(canonical.error), canonical.df
    everyone, tests = np.arange(r)[None], []
    for j in range(count):
        joint = _JointSpreads(_without_first(canonical, j), skewed)
        projection = _projection(canonical.sizes, canonical.effects[:, :j])
        scale = joint.spreads.mean_square(projection.diagonal()[None] / (r - 1 - j), everyone).item()
        classical = rao_f(-np.log1p(roots[j:] / scale).sum(), k - j, r - 1 - j, df + (r - k - 2) / 2)
        df1, df2 = joint.degrees_of_freedom(projection[None], everyone, float(classical.df2))
        tests.append([float(classical.f), df1.item(), df2.item()])
    return WelchF(*np.array(tests).T)


def _without_first(canonical: Comparison, j: int) -> Comparison:
    return replace(
        canonical,
        error=canonical.error[j:, j:],
        covariances=canonical.covariances[:, j:, j:],
        weighted_covariances=canonical.weighted_covariances[:, j:, j:],
    )


def each_pair(comparison: Comparison, skewed: bool) -> WelchF:
    """Hotelling's test of each pair on all variables, in the order of np.triu_indices."""
    canonical, _ = _unweighted_error(comparison).canonical()
    joint = _JointSpreads(canonical, skewed)
    pairs, df2 = _Pairs(canonical), joint.df - joint.k + 1
    f = pairs.squares.sum(1) * df2 / joint.k / pairs.mean_square(joint.spreads)[:, 0]
    projections = np.sqrt(pairs.shares[:, :, None] * pairs.shares[:, None, :])
    return WelchF(f, *joint.degrees_of_freedom(projections, pairs.groups, df2))
