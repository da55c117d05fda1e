"""The corrected F of several variables: addreport's own extension of corrected.py to Rao's and Hotelling's F.

Each group gets one scale, the size of its covariance beside the pooled one, which divides the statistic as
a variance does in Welch's test. Differences of shape lower the degrees of freedom, as in Box (1954).
Neither needs a group's own covariance to be invertible, so groups may be smaller than the variables. If
the groups are spread alike, the tests tend to the classical ones. docs/tests.md has the formulas, and
tests/analysis/plain_corrected_f.py follows them step by step.
"""

import numpy as np
from msgspec.structs import replace

from ...common.arrays import Floats, Ints, Mask
from ..f_tests import FTests
from ..study.comparison import Comparison
from . import corrected
from .classical import wilks_test
from .corrected import all_groups, spreads_of
from .pairs import Pairs
from .sphericity import Sphericity


class CorrectedTests:
    """The counterparts of ClassicalTests. skewed marks those of the p variables, and of the k."""

    def __init__(
        self,
        joint: Comparison,
        single: Comparison,
        sphericity: Sphericity | None,
        skewed: Mask,
        in_basis: Mask,
    ) -> None:
        if joint.is_weighted:
            # Unweighted residuals give the yardstick with the most degrees of freedom.
            joint = replace(joint, error=np.tensordot(joint.group_df, joint.covariances, 1))
        self._joint, self._single, self._sphericity = joint, single, sphericity
        self._skewed, self._skewed_in_basis = skewed, in_basis
        self._epsilon = sphericity.epsilon if sphericity else 1

    def _spreads(self, whitened: Comparison) -> "_JointSpreads":
        return _JointSpreads(whitened, bool(self._skewed.any()))

    def axes_onwards(self, count: int) -> FTests:
        everyone, tests = np.arange(len(self._joint.sizes))[None], []
        for j in range(count):
            rest = self._joint.past_axes(j)
            joint, projection = self._spreads(rest), rest.projection
            scale = joint.spreads.mean_square(projection.diagonal()[None] / rest.q, everyone).item()
            rao = wilks_test(self._joint, self._joint.axes.roots / scale, j, self._epsilon)
            df1, df2 = joint.degrees_of_freedom(projection[None], everyone, float(rao.df2))
            tests.append([float(rao.statistic), float(rao.f), min(df1.item(), float(rao.df1)), df2.item()])
        return FTests(*np.array(tests).T)

    def each_pair(self) -> FTests:
        whitened = self._joint.past_axes(0)
        joint, pairs = self._spreads(whitened), Pairs(whitened)
        df2 = self._epsilon * joint.df - joint.k + 1
        scales = joint.spreads.of_pairs(pairs)[:, 0]
        if self._sphericity:
            scales = np.maximum(scales, self._sphericity.pair_scales)
        f = pairs.squares.sum(1) * df2 / (self._epsilon * joint.k * scales)
        projections = np.sqrt(pairs.shares[:, :, None] * pairs.shares[:, None, :])
        return FTests.of(np.nan, f, *joint.degrees_of_freedom(projections, pairs.groups, df2))

    def each_removal(self) -> FTests:
        comparison, joint = self._joint, self._spreads(self._joint.past_axes(0))
        r, k, df = len(comparison.sizes), joint.k, joint.df
        inverse = comparison.axes.whitening @ comparison.axes.whitening.T
        # What the others leave of variable j is column j of E⁻¹, scaled here to a sum of squares of 1.
        residuals = inverse / np.sqrt(inverse.diagonal())
        variances = np.einsum("ij,gij->gj", residuals, comparison.weighted_covariances @ residuals)
        # Fitting the others uses up part of each group's residuals, and of its degrees of freedom.
        kept = joint.kept if df > k else np.full(r, 1 / df)
        spreads = spreads_of(variances / kept[:, None], comparison, self._skewed_in_basis)
        spreads = replace(spreads, df=np.maximum(spreads.df * (df - k + 1) / df, 1 / r))
        test = all_groups(comparison.removal_odds() / comparison.q, comparison, spreads)
        if not self._sphericity:
            return test
        return test.at_most(self._epsilon * comparison.q, self._epsilon * df - k + 1)

    def each_variable(self) -> FTests:
        test = corrected.each_variable(self._single, self._skewed)
        return self._sphericity.each_variable(test) if self._sphericity else test

    def pairs_on_each_variable(self) -> FTests:
        test = corrected.pairs_on_each_variable(self._single, self._skewed)
        return self._sphericity.pairs_on_each_variable(test) if self._sphericity else test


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
            self.spreads = spreads_of((traces / leverages)[:, None], whitened, np.array([skewed]))
            return
        if_alike = df * (df - k) / (k * (df - 1) * (df + 2) - 2 * (df - k))
        overlap = _overlap(whitened, leverages, if_alike)
        # A group's residuals helped to fit E, and keep only this share of the length that a new row's
        # would have in it (from Stein's identity for the Wishart law).
        self.kept = 1 - leverages * (1 - overlap.diagonal())
        self._kept_if_alike = 1 - k / df * (1 - if_alike)
        relative = self._kept_if_alike / self.kept
        scales = np.maximum(traces * relative * df / k, 1e-12)
        self.spreads = spreads_of(scales[:, None], whitened, np.array([skewed]))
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
    unrolled, df = whitened.covariances.reshape(len(traces), -1) / traces[:, None], whitened.group_df
    overlap = unrolled @ unrolled.T
    # Huynh and Feldt's (1976) correction of the bias, for a group with itself.
    own = overlap.diagonal()
    np.fill_diagonal(overlap, (df * own - 1) / np.maximum(df + 1 - 2 * own, 1e-9))
    known = (df > 1.5) & (traces > 1e-12)
    return np.where(np.outer(known, known), overlap.clip(0, 1), if_unknown)
