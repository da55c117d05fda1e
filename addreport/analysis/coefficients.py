"""Coefficients and structure matrices, in the conventions of SPSS, SAS, Stata and R."""

import numpy as np

from ..common.arrays import Floats, ReadOnly, ratio, squared_lengths
from .axes import Axes
from .space import Space


class Coefficients(ReadOnly, frozen=True):
    """p × t. The values times raw, plus constants, are scores of unit within-group variance."""

    raw: Floats
    constants: Floats
    standardized: Floats
    within_correlations: Floats
    between_correlations: Floats


def find_coefficients(space: Space, axes: Axes) -> Coefficients:
    n, r = space.dataset.n, len(space.dataset.groups)
    within = space.within_variances[:, None]
    between = (space.group_weights @ space.barycentres**2)[:, None]
    scaled = axes.coefficients * axes.within_scale
    raw = scaled / space.deviations[:, None]
    # On components, a variable's covariance with an axis need not split as λ to 1 − λ.
    between_covariances = (space.barycentres.T * space.group_weights) @ axes.barycentres
    return Coefficients(
        raw,
        -space.means @ raw,
        scaled * np.sqrt(within * n / (n - r)),
        (axes.correlations - between_covariances) / np.sqrt(within * (1 - axes.eigenvalues)),
        ratio(between_covariances, np.sqrt(np.where(between > 1e-20, between, 0) * axes.eigenvalues)),
    )


class Classification(ReadOnly, frozen=True):
    """Fisher's functions, one for each group: p × r, and r. The linear rule names the highest."""

    coefficients: Floats
    constants: Floats


def classification_functions(space: Space, axes: Axes, priors: Floats) -> Classification:
    """With S the pooled covariance and m a group's mean: S⁻¹m, and ln(prior) − mᵀS⁻¹m/2."""
    n, r = space.dataset.n, len(priors)
    # W⁻¹ = V⁻¹ + α diag(μ) αᵀ, here as the product of a p × (k + t) matrix with its transpose.
    odds = axes.eigenvalues / (1 - axes.eigenvalues)
    root = np.hstack([space.to_whitened, axes.coefficients * np.sqrt(odds)])
    root = root / space.deviations[:, None] * np.sqrt((n - r) / n)
    whitened_means = root.T @ space.group_means.T
    return Classification(root @ whitened_means, np.log(priors) - squared_lengths(whitened_means) / 2)
