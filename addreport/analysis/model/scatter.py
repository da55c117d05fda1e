"""The weighted squares and products of d variables within the groups, in either of two forms.

A long table has them as matrices. A wide one keeps its residuals, which take less room.
"""

from collections.abc import Callable

import numpy as np
from msgspec import Struct

from ...common.arrays import Floats, Ints, members

# Makes new variables of the old ones, which lie along the last dimension of an array.
LinearMap = Callable[[Floats], Floats]


class Products(Struct, frozen=True):
    """r × d × d; or 1 × d × d, once the groups are pooled."""

    matrices: Floats

    def squares(self) -> Floats:
        return np.asarray(np.einsum("gjj->gj", self.matrices))

    def by_group(self) -> Floats:
        return self.matrices

    def pooled(self) -> Floats:
        return np.asarray(self.matrices.sum(0))

    def times(self, columns: Floats) -> Floats:
        """The pooled matrix times d × k columns."""
        return np.asarray((self.matrices @ columns).sum(0))

    def mapped(self, change: LinearMap) -> "Products":
        return Products(change(change(self.matrices).mT))


class Residuals(Struct, frozen=True):
    """m × d: each row less its group's mean, times the root of its weight."""

    rows: Floats
    groups: Ints
    r: int

    def squares(self) -> Floats:
        return np.asarray((self.groups == np.arange(self.r)[:, None]) @ self.rows**2)

    def by_group(self) -> Floats:
        d = self.rows.shape[1]
        matrices = np.zeros((self.r, d, d))
        for group, inside in members(self.groups):
            own = self.rows[inside]
            matrices[group] = own.T @ own
        return matrices

    def pooled(self) -> Floats:
        return self.rows.T @ self.rows

    def times(self, columns: Floats) -> Floats:
        return self.rows.T @ (self.rows @ columns)

    def mapped(self, change: LinearMap) -> "Residuals":
        return Residuals(change(self.rows), self.groups, self.r)
