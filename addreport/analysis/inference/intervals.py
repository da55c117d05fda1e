"""Confidence intervals for the eigenvalues and the distances."""

import numpy as np
from scipy import special

from ...common.arrays import Floats, Ints, ReadOnly
from ..f_tests import LEVEL, as_matrix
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
    ends = _inverted(f, df1, df2, dataset.n / effect)
    # The largest of several roots of pure noise exceeds that F too often, so the test decides on zero.
    ends[significant:, 0] = 0
    return Intervals(ends[:, 2], ends[:, :2])


def distance_intervals(study: Study) -> Floats:
    """r × r × 2, for Mahalanobis's D², by inverting Hotelling's F likewise (Reiser 2001).

    With c = 1/n_a + 1/n_b, D²(df − k + 1)/(c·k·df) is a noncentral F with noncentrality Δ²/c.
    """
    model, (first, second) = study.model, np.triu_indices(study.r, 1)
    k, df, sizes = model.basis.k, model.df, model.moments.sizes
    spread = 1 / sizes[first] + 1 / sizes[second]
    effect = _design_effect_on_pairs(study, first, second, spread)
    # D² has the divisor n − r, whatever the covariates.
    df2 = np.maximum(df - k + 1, 1) / effect
    f = model.axes.squared_distances[first, second] * df2 / (spread * k * model.moments.df)
    shares = _inverted(f[:, None], np.array(k), df2[:, None], 1 / (spread * effect)[:, None])[:, :2]
    return np.stack([as_matrix(end / (1 - end), study.r) for end in shares.T], axis=-1)


def _inverted(f: Floats, df1: Ints, df2: Floats, scale: Floats) -> Floats:
    """Three x, for which the noncentrality scale·x/(1 − x) puts each F at its 97.5th, 2.5th and 50th centile.

    The chance of an F this small falls as x rises, so each can be found by halving.
    """
    wanted = np.array([1 - LEVEL / 2, LEVEL / 2, 0.5])
    low, width = np.zeros((len(f), 3)), 1.0
    for _ in range(_HALVINGS):
        width /= 2
        middle = low + width
        below = _noncentral_f(f, df1, np.maximum(df2, 1), scale * middle / (1 - middle))
        low = np.where(below > wanted, middle, low)
    return low


def _noncentral_f(f: Floats, df1: Ints, df2: Floats, delta: Floats) -> Floats:
    approximate = special.fdtr((df1 + delta) ** 2 / (df1 + 2 * delta), df2, f * df1 / (df1 + delta))
    exact = special.ncfdtr(df1, df2, np.where(delta > _LARGE, 0, delta), f)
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


def _design_effect_on_pairs(study: Study, first: Ints, second: Ints, assumed: Floats) -> Floats:
    """The same for the difference of two barycentres: along that difference, or over all directions."""
    model, joint = study.model, study.effective.joint
    # In the space where the pooled covariance is I, along the axes and then on average.
    axes = model.axes.in_basis * model.axes.within_scale
    whitening = model.canonical.whitening * np.sqrt(model.moments.df / model.moments.n)
    covariances = joint.weighted_covariances.copy()
    pooled = np.tensordot(joint.group_df / joint.df, covariances, 1)
    covariances[joint.group_df < NO_DF] = pooled
    centres = model.axes.barycentres * model.axes.within_scale
    gaps = centres[first] - centres[second]
    gaps /= np.maximum(np.linalg.norm(gaps, axis=1, keepdims=True), 1e-300)
    overall = np.einsum("ij,gij->g", whitening @ whitening.T, covariances) / model.basis.k
    on_axes = axes.T @ covariances @ axes
    along, across = np.zeros((2, len(first)))
    for group in range(study.r):
        pairs = (first == group) | (second == group)
        along[pairs] += ((gaps[pairs] @ on_axes[group]) * gaps[pairs]).sum(1) / joint.sizes[group]
        across[pairs] += overall[group] / joint.sizes[group]
    # Slopes and unbalanced blocks add to the variance of the two means.
    added = joint.pair_variances[first, second] / (1 / joint.sizes[first] + 1 / joint.sizes[second])
    effect = np.maximum(along, across) * added / assumed
    return np.where(effect > _NEGLIGIBLE, effect, 1)
