"""Rows as the tests and the resampling see them: numbers, with their place in the design."""

from collections.abc import Callable, Iterable

import numpy as np
from msgspec import Struct
from msgspec.structs import asdict, replace

from ..common.arrays import Floats, Ints, Mask
from ..prepare.dataset import Batch


class Rows(Struct, frozen=True):
    """m rows. Matrices have a column for each."""

    values: Floats
    covariates: Floats
    groups: Ints
    # The weight of one individual, and how many individuals the row stands for.
    weights: Floats
    counts: Ints
    # All zero in a design without them.
    clusters: Ints
    blocks: Ints
    # Each row's position among the analysed rows.
    places: Ints

    def __len__(self) -> int:
        return len(self.groups)

    @property
    def masses(self) -> Floats:
        return self.weights * self.counts

    def take(self, which: Ints | Mask) -> "Rows":
        positions = np.flatnonzero(which) if which.dtype == bool else which
        return Rows(**{name: array.take(positions, axis=-1) for name, array in asdict(self).items()})

    def projected(self, projection: Floats) -> "Rows":
        """projection has a column for each new variable."""
        return replace(self, values=projection.T @ self.values)

    def repeated(self, times: Ints) -> "Rows":
        """Each row so many times, as single individuals."""
        rows = self.take(np.repeat(np.arange(len(self)), times))
        return replace(rows, counts=np.ones(len(rows), int))

    def order(self, norms: Floats) -> Ints:
        """An order by group that depends on neither that of the file nor the units of measurement.

        It makes a seed mean the same for the same data. norms are the squared distances xV⁻¹xᵀ to the
        mean. The last key decides first.
        """
        keys = [self.clusters, self.blocks, norms.round(6), self.groups]
        order = np.lexsort(keys)
        if np.diff(np.take(keys, order, axis=1)).any(0).all():
            return order
        ties = [*self.values[:_TIE_BREAKERS].round(6), *self.covariates.round(6), self.weights.round(9)]
        return np.lexsort([*ties, *keys])


# Rows at the same distance from the mean, as discrete data have, are told apart by so many variables.
_TIE_BREAKERS = 30

# Starts a pass over some rows, which need not fit in memory.
Reader = Callable[[], Iterable[Rows]]


def masses_of(batch: Batch) -> Floats | None:
    """Each row's weight times its count, or None if there are neither."""
    return batch.weights if batch.counts is None else batch.counts * batch.weights_or_ones


def rows_of(batch: Batch, values: Floats, mean_weight: float = 1) -> Rows:
    """The batch with these values in place of its own, as independent rows."""
    zeros = np.zeros(len(batch.groups), int)
    return Rows(
        values,
        batch.covariates,
        batch.groups.astype(np.intp),
        batch.weights_or_ones / mean_weight,
        zeros + 1 if batch.counts is None else batch.counts,
        clusters=zeros,
        blocks=zeros,
        places=np.arange(batch.rows.start, batch.rows.stop),
    )


def joined(pieces: Iterable[Rows]) -> Rows:
    fields = [asdict(piece) for piece in pieces]
    return Rows(**{name: np.concatenate([piece[name] for piece in fields], axis=-1) for name in fields[0]})


def reader_of(rows: Rows) -> Reader:
    return lambda: [rows]


def changed(read: Reader, change: Callable[[Rows], Rows]) -> Reader:
    return lambda: map(change, read())
