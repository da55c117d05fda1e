"""Confidence intervals for the eigenvalues and the distances."""

from collections.abc import Callable

import numpy as np
from scipy import special

from ...common.arrays import Floats, Ints, ReadOnly
from ..f_tests import LEVEL, as_matrix
from ..model.axes import canonical
from ..study.comparison import NO_DF, Comparison
from ..study.study import Study
from .claims import GroupTests
from .pairs import Pairs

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
    ends = _inverted(lambda mu: _noncentral_f(f, df1, df2, mu * dataset.n / effect), len(f))
    # The largest of several roots of pure noise exceeds that F too often, so the test decides on zero.
    ends[significant:, 0] = 0
    return Intervals(ends[:, 2], ends[:, :2])


class Distances(ReadOnly, frozen=True):
    """r × r × 2: the ends of the intervals for Mahalanobis's D².

    Where blocks or a second factor take variation out of the error, they are those of the residual D²,
    which is r × r. The pooled covariance would still hold that variation, and hide what the tests find.
    """

    ends: Floats
    residual: Floats | None = None


def distance_intervals(study: Study, tests: GroupTests) -> Distances:
    """tests are those that the claims about the study rest on."""
    in_residuals = bool(tests.study.design.block or tests.study.factor)
    if tests.study.basis_uses_groups or (in_residuals and (tests.components or not len(tests.joint.error))):
        return Distances(np.full((study.r, study.r, 2), np.nan))
    return _in_residual_covariance(tests) if in_residuals else _in_pooled_covariance(study)


def _in_pooled_covariance(study: Study) -> Distances:
    model, (first, second) = study.model, np.triu_indices(study.r, 1)
    # D² has the divisor n − r, whatever the covariates.
    divisor, sizes = model.moments.df, model.moments.sizes
    whitening = model.canonical.whitening * np.sqrt(divisor / model.moments.n)
    assumed = 1 / sizes[first] + 1 / sizes[second]
    effects = _pair_variances(study.effective.joint, whitening, model.in_basis.barycentres) / assumed
    squares = model.axes.squared_distances[first, second] / divisor
    return Distances(_reiser(squares, assumed, effects, model.basis.k, model.df, study.r))


def _in_residual_covariance(tests: GroupTests) -> Distances:
    joint, sphericity, r = tests.joint, tests.sphericity, tests.study.r
    residual_covariance = np.tensordot(joint.group_df / joint.df, joint.covariances, 1)
    whitening = canonical(residual_covariance, joint.contrasts).whitening
    means = joint.effects if joint.to_groups is None else joint.to_groups @ joint.effects
    first, second = np.triu_indices(r, 1)
    distances = (((means[first] - means[second]) @ whitening) ** 2).sum(1)
    assumed, df = joint.pair_variances[first, second], float(joint.df)
    effects = _pair_variances(joint, whitening, means) / assumed
    if sphericity:
        effects, df = np.maximum(effects, sphericity.pair_scales), df * sphericity.epsilon
    return Distances(
        _reiser(distances / df, assumed, effects, len(whitening), df, r), as_matrix(distances, r, 0)
    )


def _reiser(squares: Floats, c: Floats, effects: Floats, k: int, df: float, r: int) -> Floats:
    """Reiser (2001) inverts Hotelling's F likewise. squares has each pair's D²/df.

    With c = 1/n_a + 1/n_b, D²(df − k + 1)/(c·k·df) is a noncentral F with noncentrality δ = Δ²/c.
    Of the variance 2k + 4δ of its numerator, the second part has the design effect along the difference.
    """
    overall, along = np.where(effects > _NEGLIGIBLE, effects, 1)[:, :, None]
    squares, c = squares[:, None], c[:, None]

    def chance(distance: Floats) -> Floats:
        delta = distance / c
        effect = overall + np.maximum(along - overall, 0) * 4 * delta / (2 * k * overall + 4 * delta)
        df2 = max(df - k + 1, 1) / effect
        return _noncentral_f(squares * df2 / (c * k), np.array(k), df2, delta / effect)

    shares = _inverted(chance, len(c))[:, :2]
    return np.stack([as_matrix(end / (1 - end), r) for end in shares.T], axis=-1)


def _inverted(chance: Callable[[Floats], Floats], count: int) -> Floats:
    """For so many F, three x for which x/(1 − x) puts each at its 97.5th, 2.5th and 50th centile.

    The chance of an F this small falls as x rises, so each can be found by halving.
    """
    wanted = np.array([1 - LEVEL / 2, LEVEL / 2, 0.5])
    low, width = np.zeros((count, 3)), 1.0
    for _ in range(_HALVINGS):
        width /= 2
        middle = low + width
        low = np.where(chance(middle / (1 - middle)) > wanted, middle, low)
    return low


def _noncentral_f(f: Floats, df1: Ints, df2: Floats, delta: Floats) -> Floats:
    df2 = np.maximum(df2, 1)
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


def _pair_variances(joint: Comparison, whitening: Floats, means: Floats) -> Floats:
    """2 × h, of the difference of two whitened means: the mean over all directions, and along itself."""
    pairs, covariances = Pairs(joint), joint.weighted_covariances.copy()
    covariances[joint.group_df < NO_DF] = np.tensordot(joint.group_df / joint.df, covariances, 1)
    overall = np.einsum("ij,gij->g", whitening @ whitening.T, covariances) / len(whitening)
    # The means span few dimensions, and the differences lie in those.
    span, centres = np.linalg.qr((means @ whitening).T)
    in_span = (whitening @ span).T @ covariances @ (whitening @ span)
    gaps = centres.T[pairs.first] - centres.T[pairs.second]
    gaps /= np.maximum(np.linalg.norm(gaps, axis=1, keepdims=True), 1e-300)
    along = np.zeros(len(gaps))
    for group, covariance in enumerate(in_span):
        own, place = np.nonzero(pairs.groups == group)
        along[own] += pairs.shares[own, place] * ((gaps[own] @ covariance) * gaps[own]).sum(1)
    across = (pairs.shares * overall[pairs.groups]).sum(1)
    return np.asarray(np.array([across, along]) * pairs.variances[:, 0])
