"""Confidence intervals for the eigenvalues."""

import numpy as np
from scipy import special

from ...common.arrays import Floats, Ints, ReadOnly
from ..f_tests import LEVEL
from ..study.comparison import NO_DF
from ..study.study import Study

# Past this noncentrality the exact series is slow, and Patnaik's approximation as good.
_LARGE = 1000.0
_HALVINGS = 40
# Chance alone often gives a design effect up to this, and ignoring it costs two points of coverage.
_NEGLIGIBLE = 1.2


class Intervals(ReadOnly, frozen=True):
    """For each of t axes: λ corrected for its upward bias, and the two ends of the interval around that."""

    estimates: Floats
    ends: Floats

    @classmethod
    def undefined(cls, t: int) -> "Intervals":
        return cls(np.full(t, np.nan), np.full((t, 2), np.nan))


def eigenvalue_intervals(study: Study, significant: int) -> Intervals:
    """Steiger (2004) inverts the noncentral F of an analysis of variance. Its use for λ is addreport's own.

    For axis j of k variables and r groups, let d₁ = k + r − 2j and d₂ = n − r − k + j. Then μ·d₂/d₁ is
    nearly a noncentral F with noncentrality δ = nλ/(1 − λ). The estimate makes the observed F the median.
    """
    dataset, axes, k, r = study.dataset, study.model.axes, study.model.basis.k, study.r
    axis = np.arange(1, len(axes.eigenvalues) + 1)[:, None]
    effect = _design_effect(study)[:, None]
    df1 = k + r - 2 * axis
    df2 = np.maximum(dataset.n - len(dataset.covariates) - r - k + axis, 1) / effect
    f = (axes.eigenvalues / (1 - axes.eigenvalues))[:, None] * df2 / df1
    # The chance of an F this small falls as λ rises, so each end can be found by halving.
    wanted = np.array([1 - LEVEL / 2, LEVEL / 2, 0.5])
    low, width = np.zeros((len(f), 3)), 1.0
    for _ in range(_HALVINGS):
        width /= 2
        middle = low + width
        below = _noncentral_f(f, df1, np.maximum(df2, 1), dataset.n / effect * middle / (1 - middle))
        low = np.where(below > wanted, middle, low)
    # The largest of several roots of pure noise exceeds that F too often, so the test decides on zero.
    low[significant:, 0] = 0
    return Intervals(low[:, 2], low[:, :2])


def _noncentral_f(f: Floats, df1: Ints, df2: Floats, delta: Floats) -> Floats:
    approximate = special.fdtr((df1 + delta) ** 2 / (df1 + 2 * delta), df2, f * df1 / (df1 + delta))
    exact = special.ncfdtr(df1, df2, np.minimum(delta, _LARGE), f)
    return np.asarray(np.where((delta > _LARGE) | np.isnan(exact), approximate, exact))


def _design_effect(study: Study) -> Floats:
    """For each axis, how many times the barycentres vary more than the interval assumes (Kish 1965).

    Clusters, weights, a small group that is widely spread and the slopes of an adjustment all add to it.
    It is the larger of that along the axis, which spreads λ, and the mean over all directions, which
    biases it.
    """
    along, overall = _from_spreads(study)
    if study.dataset.covariates:
        along = along * _from_slopes(study)
    effect = np.maximum(along, overall)
    return np.where(effect > _NEGLIGIBLE, effect, 1)


def _from_spreads(study: Study) -> tuple[Floats, float]:
    """Each barycentre's own covariance against the pooled one of the rows: along each axis, and overall."""
    model, axes, joint = study.model, study.model.axes, study.effective.joint
    shares, n = model.moments.shares, study.dataset.n
    in_basis, within = axes.in_basis, 1 - axes.eigenvalues
    inverse = model.canonical.whitening @ model.canonical.whitening.T
    # r × (t + 1): each group's variance along the axes, and then its mean over all directions.
    variances = np.column_stack(
        [
            np.einsum("it,git->gt", in_basis, joint.weighted_covariances @ in_basis) / within,
            np.einsum("ij,gij->g", inverse, joint.weighted_covariances) / model.basis.k,
        ]
    )
    variances[joint.group_df < NO_DF] = np.average(variances, axis=0, weights=joint.group_df)
    # W has the divisor n, and a barycentre has the precision of its group's effective size.
    variances *= ((n - study.r) * shares / joint.sizes)[:, None]
    leverages = shares[:, None] * axes.barycentres**2 / axes.eigenvalues
    return (leverages * variances[:, :-1]).sum(0), float((1 - shares) @ variances[:, -1] / (study.r - 1))


def _from_slopes(study: Study) -> Floats:
    """The variance of each axis's contrast of the adjusted means, over what known slopes would leave."""
    joint = study.effective.joint
    contrasts = study.model.moments.shares[:, None] * study.model.axes.barycentres
    adjusted = -np.einsum("gt,gh,ht->t", contrasts, joint.pair_variances, contrasts) / 2
    return np.asarray(adjusted / ((1 / joint.sizes) @ contrasts**2))
