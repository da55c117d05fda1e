"""Shrinking the correlations within the groups, so that the variables may outnumber the rows.

Let e_i be row i less its group's mean, each variable divided by its pooled deviation, and R = Σe_i e_iᵀ/n.
The rule then uses (1 − γ)R + γI in place of R (Friedman 1989).
"""

from collections.abc import Iterable
from typing import ClassVar

import numpy as np
from msgspec import Struct

from ...common.arrays import Floats, squared_lengths
from ...prepare.rows import Rows
from .basis import TOLERANCE, Basis
from .moments import Moments
from .scatter import Residuals

# Without any shrinkage, a wide table has no rule.
_LEAST = 1e-6


class Shrunk(Struct, frozen=True):
    """The r − 1 discriminant scores of that rule, for an intensity γ."""

    intensity: float
    uses_groups: ClassVar[bool] = True

    def choose(self, moments: Moments, df: int) -> Basis:
        scales, gamma = _scales(moments), self.intensity
        contrasts, correlations = (moments.between * scales).T, _correlations(moments, scales)
        solved: Floats
        if len(correlations) < len(scales):
            # Woodbury's identity, for R = EᵀE: the inverse is (I − Eᵀ(EEᵀ + cI)⁻¹E)/γ, with c = γ/(1 − γ).
            rows = correlations
            products = (1 - gamma) * (rows @ rows.T) + gamma * np.eye(len(rows))
            solved = (
                contrasts - (1 - gamma) * (rows.T @ np.linalg.solve(products, rows @ contrasts))
            ) / gamma
        else:
            solved = np.linalg.solve((1 - gamma) * correlations + gamma * np.eye(len(scales)), contrasts)
        spectrum, vectors = np.linalg.eigh(contrasts.T @ solved)
        kept = spectrum > TOLERANCE * max(spectrum[-1], 1)
        projection = scales[:, None] * solved @ (vectors[:, kept] / np.sqrt(spectrum[kept]))
        return Basis(len(scales), projection=projection, is_shrunk=True)


def ledoit_wolf(moments: Moments, batches: Iterable[Rows]) -> float:
    """Ledoit and Wolf's (2004) γ = min(1, b/d), with d = ‖R − I‖² and b = (Σ‖e_i‖⁴/n − ‖R‖²)/n.

    The moments are those of the batches, whose values have the mean 0.
    """
    scales, fourth_powers, mass = _scales(moments), 0.0, 0.0
    for rows in batches:
        residuals = (rows.values - moments.barycentres[rows.groups].T) * scales[:, None]
        fourth_powers += float(squared_lengths(residuals) ** 2 @ rows.masses)
        mass += rows.masses.sum()
    correlations = _correlations(moments, scales)
    # ‖EᵀE‖ = ‖EEᵀ‖, and R has a diagonal of ones.
    norm = ((correlations @ correlations.T if len(correlations) < len(scales) else correlations) ** 2).sum()
    b, d = (fourth_powers / mass - norm) / moments.n, norm - np.count_nonzero(scales)
    return float(np.clip(b / max(d, TOLERANCE), _LEAST, 1))


def _scales(moments: Moments) -> Floats:
    """One over the pooled deviations. In a fold, a variable may have none, and then takes no part."""
    variances = moments.within_variances
    return np.asarray(np.where(variances > TOLERANCE, variances, np.inf) ** -0.5)


def _correlations(moments: Moments, scales: Floats) -> Floats:
    """R, p × p; or if that is larger, the m × p matrix E with R = EᵀE."""
    scatter = moments.scatter
    if isinstance(scatter, Residuals) and len(scatter.rows) < len(scales):
        return np.asarray(scatter.rows * (scales / np.sqrt(moments.weights.sum())))
    return np.asarray(moments.within() * scales * scales[:, None])
