"""The discriminant axes: one singular value decomposition, with signs fixed by rule."""

from collections.abc import Sequence

import numpy as np

from ..common.arrays import Floats, ReadOnly
from ..errors import InputError
from .space import Space

_NULL_EIGENVALUE = 1e-12


class Axes(ReadOnly, frozen=True):
    eigenvalues: Floats
    # k × k, with HᵀVH = I; and k × t, the axes in the whitened space.
    whitening: Floats
    directions: Floats
    # α, for the standardised variables; β = Vα; and Gα.
    coefficients: Floats
    correlations: Floats
    barycentres: Floats
    # What turns a score of unit total variance into one of unit within-group variance.
    within_scale: Floats

    @property
    def in_basis(self) -> Floats:
        """k × t: α for the vectors of the basis."""
        return self.whitening @ self.directions

    @property
    def squared_distances(self) -> Floats:
        """r × r: Mahalanobis's D² between the barycentres, in the pooled covariance."""
        centres = self.barycentres * self.within_scale
        return np.asarray(((centres[:, None] - centres) ** 2).sum(2))


def solve(whitening: Floats, barycentres: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Eigenvalues and whitened directions of Bα = λVα, from the singular values of HᵀC."""
    directions, roots, _ = np.linalg.svd(
        whitening.T @ (barycentres.T * np.sqrt(weights)), full_matrices=False
    )
    count = min(len(whitening), len(weights) - 1)
    return roots[:count] ** 2, directions[:, :count]


def find_axes(space: Space, flip: Sequence[int]) -> Axes:
    dataset, whitening = space.dataset, space.whitening
    eigenvalues, directions = solve(whitening, space.barycentres @ space.projection, space.group_weights)
    t = int((eigenvalues > _NULL_EIGENVALUE).sum())
    if not t:
        raise InputError(
            f'{dataset.name}: the groups in "{dataset.group_column}" have identical barycentres, so no axis '
            "separates them. Check that the values were not centred within each group."
        )
    if 1 - eigenvalues[0] < _NULL_EIGENVALUE:
        raise InputError(
            f"{dataset.name}: a combination of the variables restates the groups, with no variation inside "
            "them. Choose fewer with --variables, or use --components K."
        )
    if max(flip, default=0) > t:
        raise InputError(f"--flip: there is no axis {max(flip)}. Give axes from 1 to {t}.")
    eigenvalues, directions = eigenvalues[:t], directions[:, :t]
    signs = _signs(space.covariances @ (whitening @ directions), dataset.names)
    signs[[axis - 1 for axis in set(flip)]] *= -1
    directions = directions * signs
    in_basis = whitening @ directions
    coefficients = space.projection @ in_basis
    n, r = dataset.n, len(dataset.groups)
    return Axes(
        eigenvalues,
        whitening,
        directions,
        coefficients,
        space.covariances @ in_basis,
        space.barycentres @ coefficients,
        np.sqrt((n - r) / (n * (1 - eigenvalues))),
    )


def _signs(correlations: Floats, names: Sequence[str]) -> Floats:
    """The most correlated variable is positive. A tie goes by name, not by the order of the columns."""
    size = np.abs(correlations)
    leaders = [
        min(np.flatnonzero(tied).tolist(), key=names.__getitem__) for tied in (size >= size.max(0) - 1e-9).T
    ]
    return np.sign(correlations[leaders, range(len(leaders))])
