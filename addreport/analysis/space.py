"""The space that is analysed: independent variables, or their principal components."""

from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np

from ..common.arrays import Floats, Ints, ReadOnly
from ..prepare.dataset import Batch, Dataset
from .adjustment import Adjusted
from .moments import Moments, Part
from .rows import masses_of

# The share of a variable's variance below which it is taken to add nothing.
TOLERANCE = 1e-10


def whitening_of(covariance: Floats) -> Floats:
    """H, with Hᵀ covariance H = I. Raises LinAlgError if the covariance is singular."""
    return np.linalg.inv(np.linalg.cholesky(covariance)).T


class Space(ReadOnly, frozen=True, dict=True):
    """The p variables, and the k ≤ p basis vectors that the axes are built from."""

    source: Adjusted
    means: Floats
    deviations: Floats
    group_weights: Floats
    total_weight: float
    # Standardised, r × p.
    barycentres: Floats
    group_variances: Floats
    # p × k: from standardised variables to the basis, and the covariances between the two.
    projection: Floats
    covariances: Floats
    # Each group's covariance matrix in the basis, with its weight as divisor.
    group_covariances: Floats
    # The variables that form the basis, or None if principal components do.
    basis: Ints | None
    variance_kept: float = 1.0

    @property
    def dataset(self) -> Dataset:
        return self.source.dataset

    @property
    def mean_weight(self) -> float:
        return self.total_weight / self.dataset.n

    @property
    def dimension(self) -> int:
        return int(self.projection.shape[1])

    @property
    def total(self) -> Floats:
        """V, in the basis."""
        return self.projection.T @ self.covariances if self.basis is None else self.covariances[self.basis]

    @property
    def group_means(self) -> Floats:
        return self.means + self.barycentres * self.deviations

    @property
    def within_variances(self) -> Floats:
        """1 − η² of each variable."""
        return self.group_weights @ self.group_variances

    @cached_property
    def whitening(self) -> Floats:
        """H, k × k, with HᵀVH = I."""
        return whitening_of(self.total)

    @cached_property
    def to_whitened(self) -> Floats:
        """p × k: the projection times H."""
        if self.basis is None:
            return self.projection @ self.whitening
        # The projection only picks variables, which needs no product.
        coefficients = np.zeros(self.projection.shape)
        coefficients[self.basis] = self.whitening
        return coefficients

    def whitened(self, standardised: Floats) -> Floats:
        """From p × m to k × m: uncorrelated variables of variance 1."""
        return self.to_whitened.T @ standardised

    def standardise(self, values: Floats) -> Floats:
        return (values - self.means[:, None]) / self.deviations[:, None]


def gather(
    source: Adjusted,
    moments: Moments,
    task: str,
    values_of: Callable[[Batch], Floats] = lambda batch: batch.values,
) -> Moments:
    def measure(batch: Batch) -> Iterable[Part]:
        groups = batch.groups if len(moments.weights) > 1 else np.zeros_like(batch.groups)
        parts = moments.measure(values_of(batch), groups, masses_of(batch))
        # Large scatter matrices are computed one at a time, as they are merged.
        return list(parts) if moments.scatter.size < 2_000_000 else parts

    for parts in source.map(task, measure):
        moments.merge(parts)
    return moments
