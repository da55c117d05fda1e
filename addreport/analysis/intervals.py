"""Confidence intervals for the eigenvalues."""

import numpy as np
from scipy import special

from ..common.arrays import Floats, Ints
from .axes import Axes
from .comparison import NO_DF
from .inference import LEVEL
from .study import Study

# Past this noncentrality the exact series is slow, and Patnaik's approximation as good.
_LARGE = 1000.0
_HALVINGS = 40


def eigenvalue_intervals(study: Study, axes: Axes, *, after_selection: bool) -> Floats:
    """t × 2. The estimate is biased upwards, and may lie above its interval.

    For axis j of k variables and r groups, let d₁ = k + r − 2j and d₂ = n − r − k + j. Then μ·d₂/d₁ is
    nearly a noncentral F with noncentrality δ = nλ/(1 − λ), which is inverted (Steiger and Fouladi 1997).
    """
    if after_selection:
        # Choosing the variables raises λ by more than this allows for.
        return np.full((len(axes.eigenvalues), 2), np.nan)
    dataset, k, r = study.space.dataset, study.space.dimension, study.r
    axis = np.arange(1, len(axes.eigenvalues) + 1)[:, None]
    effect = _design_effect(study, axes)[:, None]
    df1 = k + r - 2 * axis
    df2 = np.maximum(dataset.n - len(dataset.covariates) - r - k + axis, 1) / effect
    f = (axes.eigenvalues / (1 - axes.eigenvalues))[:, None] * df2 / df1
    # The chance of an F this small falls as λ rises, so each end can be found by halving.
    wanted = np.array([1 - LEVEL / 2, LEVEL / 2])
    low, width = np.zeros((len(f), 2)), 1.0
    for _ in range(_HALVINGS):
        width /= 2
        middle = low + width
        below = _noncentral_f(f, df1, np.maximum(df2, 1), dataset.n / effect * middle / (1 - middle))
        low = np.where(below > wanted, middle, low)
    return low


def _noncentral_f(f: Floats, df1: Ints, df2: Floats, delta: Floats) -> Floats:
    approximate = special.fdtr((df1 + delta) ** 2 / (df1 + 2 * delta), df2, f * df1 / (df1 + delta))
    exact = special.ncfdtr(df1, df2, np.minimum(delta, _LARGE), f)
    return np.asarray(np.where((delta > _LARGE) | np.isnan(exact), approximate, exact))


def _design_effect(study: Study, axes: Axes) -> Floats:
    """For each axis, how many times clusters or weights raise the variance of the barycentres (Kish 1965).

    It is the larger of that along the axis, which spreads λ, and the mean over all directions, which
    biases it.
    """
    if not study.design.cluster and not study.is_weighted:
        return np.ones(len(axes.eigenvalues))
    space, joint = study.space, study.effective.joint
    shares, n = space.group_weights, space.dataset.n
    shown = joint.group_df >= NO_DF
    pooled = np.average(joint.weighted_covariances, axis=0, weights=joint.group_df)
    # r × k × k: the covariance of each barycentre, times what its group's size would be without them.
    variances = np.where(shown[:, None, None], joint.weighted_covariances, pooled)
    variances = variances * (n * shares / joint.sizes)[:, None, None]
    in_basis = axes.whitening @ axes.directions
    along = np.einsum("it,git->gt", in_basis, variances @ in_basis) / (1 - axes.eigenvalues)
    leverage = shares[:, None] * axes.barycentres**2 / axes.eigenvalues
    inverse = np.linalg.inv(np.tensordot(shares, space.group_covariances, 1))
    overall = (1 - shares) @ np.einsum("ij,gij->g", inverse, variances) / ((study.r - 1) * space.dimension)
    return np.asarray(np.maximum((leverage * along).sum(0), max(overall, 1)))
