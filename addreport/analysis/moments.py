"""Each group's weight, mean and centred scatter, merged batch by batch."""

from collections.abc import Iterable, Iterator

import numpy as np
from msgspec import Struct

from ..common.arrays import Floats, Ints, members

# A spread this small beside the mean is rounding.
ROUNDING = 1e-14


class Part(Struct, frozen=True):
    """One group's moments within one batch. Its mean is origin + offset."""

    group: int
    weight: float
    origin: Floats
    offset: Floats
    scatter: Floats


class Moments:
    """With full=False only the diagonal of each scatter matrix is kept."""

    def __init__(self, groups: int, variables: int, *, full: bool = True) -> None:
        self.weights = np.zeros(groups)
        self.scatter = np.zeros((groups, variables, variables) if full else (groups, variables))
        self._full = full
        # Means are kept relative to the first row, so that a large offset costs no digits.
        self._origin: Floats = np.zeros(variables)
        self._means = np.zeros((groups, variables))

    def add(self, values: Floats, groups: Ints, weights: Floats | None = None) -> None:
        self.merge(self.measure(values, groups, weights))

    def measure(self, values: Floats, groups: Ints, weights: Floats | None = None) -> Iterator[Part]:
        """Changes nothing, so threads can share it. values has a column for each individual."""
        by_group, end = values.take(np.argsort(groups, kind="stable"), axis=1), 0
        for group, rows in members(groups):
            block, end = by_group[:, end : end + len(rows)], end + len(rows)
            origin = block[:, 0].copy()
            block -= origin[:, None]
            weight = len(rows) if weights is None else weights[rows].sum()
            offset = (block.sum(1) if weights is None else block @ weights[rows]) / weight
            block -= offset[:, None]
            if weights is not None:
                block *= np.sqrt(weights[rows])
            scatter = block @ block.T if self._full else np.einsum("ij,ij->i", block, block)
            yield Part(group, weight, origin, offset, scatter)

    def merge(self, parts: Iterable[Part]) -> None:
        for part in parts:
            if not self.weights.any():
                self._origin = part.origin
            before = self.weights[part.group]
            shift = (part.origin - self._origin) + part.offset - self._means[part.group]
            # Chan's update: the two scatters, plus that of the two means.
            between = shift * (before * part.weight / (before + part.weight))
            self.scatter[part.group] += part.scatter
            self.scatter[part.group] += np.outer(between, shift) if self._full else between * shift
            self._means[part.group] += shift * (part.weight / (before + part.weight))
            self.weights[part.group] += part.weight

    @property
    def shares(self) -> Floats:
        return self.weights / float(self.weights.sum())

    @property
    def mean(self) -> Floats:
        return self._origin + self.shares @ self._means

    @property
    def centred_means(self) -> Floats:
        return self._means - self.shares @ self._means

    @property
    def means(self) -> Floats:
        return self._origin + self._means

    @property
    def group_variances(self) -> Floats:
        squares = np.einsum("gjj->gj", self.scatter) if self._full else self.scatter
        return squares / self.weights[:, None]

    @property
    def variances(self) -> Floats:
        return self.shares @ (self.group_variances + self.centred_means**2)

    def within(self) -> Floats:
        return np.asarray(self.scatter.sum(0) / self.weights.sum())

    def total(self) -> Floats:
        means = self.centred_means
        return self.within() + (means.T * self.shares) @ means
