"""The k vectors that the axes are built from. This is the one place where the methods differ."""

from typing import ClassVar, Protocol

import numpy as np
from msgspec import Struct

from ...common.arrays import Floats, Ints, Mask, ReadOnly
from .moments import Moments
from .scatter import Residuals

# The share of a variable's variance below which it is taken to add nothing.
TOLERANCE = 1e-10


class Basis(ReadOnly, frozen=True):
    """Some of the p standardised variables, or else their combinations by a p × k projection."""

    p: int
    variables: Ints | None = None
    projection: Floats | None = None
    # The share of the variables' variance that principal components hold.
    variance_kept: float = 1.0
    # Whether the rule takes I as their covariance within the groups, which is so of a shrunken one.
    is_shrunk: bool = False

    @property
    def k(self) -> int:
        return int(self.of(np.zeros((0, self.p))).shape[1])

    @property
    def matrix(self) -> Floats:
        """p × k."""
        return self.to_variables(np.eye(self.k))

    def of(self, array: Floats) -> Floats:
        """From p variables along the last dimension to the k vectors."""
        if self.projection is not None:
            return array @ self.projection
        assert self.variables is not None
        return (
            array
            if np.array_equal(self.variables, np.arange(self.p))
            else array.take(self.variables, axis=-1)
        )

    def to_variables(self, coefficients: Floats) -> Floats:
        """From k × t coefficients of the vectors to p × t of the variables."""
        if self.projection is not None:
            return self.projection @ coefficients
        spread = np.zeros((self.p, coefficients.shape[1]))
        spread[self.variables] = coefficients
        return spread


class Method(Protocol):
    """A way to choose the basis, given the standardised moments and their df within the groups."""

    # Such a basis separates even noise. It is chosen anew in each fold, and the claims do not rest on it.
    uses_groups: ClassVar[bool]

    def choose(self, moments: Moments, df: int) -> Basis: ...


class AllVariables(Struct, frozen=True):
    """Every variable that the earlier ones do not explain."""

    uses_groups: ClassVar[bool] = False

    def choose(self, moments: Moments, df: int) -> Basis:
        return Basis(len(moments.origin), np.flatnonzero(independent(moments.total())))


class Components(Struct, frozen=True):
    """The first principal components, each of variance 1; fewer, if there are no more."""

    count: int
    uses_groups: ClassVar[bool] = False

    def choose(self, moments: Moments, df: int) -> Basis:
        spectrum, vectors = principal_components(moments, self.count)
        p = len(vectors)
        return Basis(p, projection=vectors / np.sqrt(spectrum), variance_kept=float(spectrum.sum() / p))


class Span(Struct, frozen=True):
    """Orthonormal vectors for all the variation that there is, however many the variables are."""

    uses_groups: ClassVar[bool] = False

    def choose(self, moments: Moments, df: int) -> Basis:
        return Basis(len(moments.origin), projection=principal_components(moments)[1])


class Fixed(Struct, frozen=True):
    basis: Basis
    uses_groups: ClassVar[bool] = False

    def choose(self, moments: Moments, df: int) -> Basis:
        return self.basis


def principal_components(moments: Moments, most: int | None = None) -> tuple[Floats, Floats]:
    """The eigenvalues of V that are not zero, largest first, and their p × k vectors."""
    p, scatter, root = len(moments.origin), moments.scatter, None
    if isinstance(scatter, Residuals) and len(scatter.rows) < p:
        # V = RᵀR has the same spectrum as the smaller RRᵀ.
        root = np.vstack([scatter.rows / np.sqrt(moments.weights.sum()), moments.between])
    spectrum, vectors = np.linalg.eigh(moments.total() if root is None else root @ root.T)
    kept = np.flatnonzero(spectrum > TOLERANCE * p)[::-1][:most]
    spectrum, vectors = spectrum[kept], vectors[:, kept]
    return spectrum, vectors if root is None else root.T @ (vectors / np.sqrt(spectrum))


def independent(covariances: Floats) -> Mask:
    """Cholesky's factorisation of standardised variables, skipping each that the earlier ones explain."""
    try:
        if (np.linalg.cholesky(covariances).diagonal() ** 2 > TOLERANCE).all():
            return np.ones(len(covariances), dtype=bool)
    except np.linalg.LinAlgError:
        pass
    factor = np.zeros_like(covariances)
    keep = np.zeros(len(covariances), dtype=bool)
    for j in range(len(covariances)):
        residual = covariances[j, j:] - factor[j:, :j] @ factor[j, :j]
        if residual[0] > TOLERANCE:
            keep[j] = True
            factor[j:, j] = residual / np.sqrt(residual[0])
    return keep
