"""Coefficients and structure matrices, in the conventions of SPSS, SAS, Stata and R."""

from dataclasses import dataclass

import numpy as np

from ..common.arrays import Floats, ReadOnly, ratio
from .axes import Axes
from .space import Space


@dataclass(frozen=True)
class Coefficients(ReadOnly):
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
