"""The canonical axes: one singular value decomposition, which the model and the tests share."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from msgspec import Struct

from ...common.arrays import Floats, Ints, ReadOnly
from .basis import Basis
from .moments import Moments

NULL_EIGENVALUE = 1e-12


class Canonical(Struct, frozen=True, dict=True):
    """The solutions of CᵀCv = μEv, for a k × k error E and q × k contrasts C."""

    # k × k, with HᵀEH = I.
    whitening: Floats
    # k × k and q × q: the axes in the whitened space, and the contrasts that each of them carries.
    directions: Floats
    contrasts: Floats
    # The min(k, q) values of μ, largest first.
    roots: Floats

    @cached_property
    def vectors(self) -> Floats:
        """k × k: variables in which E = I and CᵀC is diagonal."""
        return self.whitening @ self.directions


def canonical(error: Floats, contrasts: Floats) -> Canonical:
    try:
        factor = np.linalg.cholesky(error)
    except np.linalg.LinAlgError:
        # Blocks or a fold may leave a direction no error at all. A trace of the total stands in for it.
        total = error.diagonal() + (contrasts**2).sum(0)
        factor = np.linalg.cholesky(error + np.diag(1e-12 * np.where(total > 0, total, 1)))
    whitening = np.linalg.inv(factor).T
    left, singular_values, right = np.linalg.svd(contrasts @ whitening)
    return Canonical(whitening, right.T, left, singular_values**2)


class Axes(ReadOnly, frozen=True):
    """The t axes of Bα = λVα, with scores of unit total variance."""

    eigenvalues: Floats
    # −1 for an axis that points against its canonical vector, and otherwise 1.
    signs: Floats
    # k × t: α for the vectors of the basis.
    in_basis: Floats
    # α for the standardised variables; β = Vα; and Gα.
    coefficients: Floats
    correlations: Floats
    barycentres: Floats
    # What turns a score of unit total variance into one of unit within-group variance.
    within_scale: Floats

    @property
    def squared_distances(self) -> Floats:
        """r × r: Mahalanobis's D² between the barycentres, in the pooled covariance."""
        return np.asarray(self.distances_by_axis.sum(2))

    @property
    def distances_by_axis(self) -> Floats:
        """r × r × t: each axis's part of those."""
        centres = self.barycentres * self.within_scale
        return np.asarray((centres[:, None] - centres) ** 2)


def oriented_axes(
    solution: Canonical, moments: Moments, basis: Basis, precedence: Ints | None, flip: Sequence[int]
) -> Axes:
    """From the solution of Bv = μWv in the basis, and the moments of the standardised variables."""
    roots = solution.roots[: np.count_nonzero(moments.sizes) - 1]
    roots = roots[roots > NULL_EIGENVALUE]
    # 1 − λ = 1/(1 + μ) is the share of an axis's variance that lies within the groups.
    in_basis = solution.whitening @ solution.directions[:, : len(roots)] / np.sqrt(1 + roots)
    coefficients = basis.to_variables(in_basis)
    correlations = moments.within_times(coefficients) + moments.between.T @ (moments.between @ coefficients)
    signs = leading_signs(correlations, precedence)
    signs[[axis - 1 for axis in set(flip) if axis <= len(signs)]] *= -1
    return Axes(
        roots / (1 + roots),
        signs,
        in_basis * signs,
        coefficients * signs,
        correlations * signs,
        moments.barycentres @ coefficients * signs,
        np.sqrt(moments.df / moments.n * (1 + roots)),
    )


def leading_signs(correlations: Floats, precedence: Ints | None) -> Floats:
    """The most correlated variable is positive. Of several, it is the one that comes first by precedence."""
    ordered = correlations if precedence is None else correlations[precedence]
    leaders = (np.abs(ordered) >= np.abs(ordered).max(0) - 1e-9).argmax(0)
    return np.asarray(np.sign(ordered[leaders, np.arange(len(leaders))]))
