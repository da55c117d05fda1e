"""Array types, and the base of records that hold arrays."""

from collections.abc import Iterator

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Mask = NDArray[np.bool_]
# The largest of many values are bounded by a sample of about so many.
_SAMPLED = 10_000


class ReadOnly(Struct, frozen=True):
    """Makes the arrays of a frozen record immutable too."""

    def __post_init__(self) -> None:
        for value in astuple(self):
            if isinstance(value, np.ndarray):
                value.flags.writeable = False


def ratio(top: Floats, bottom: Floats) -> Floats:
    """top / bottom, with NaN for "undefined" where bottom is not positive."""
    return top / np.where(bottom > 0, bottom, np.nan)


def largest(values: Floats, count: int) -> Ints:
    """Positions of the largest values, largest first. Rounding keeps ties in a stable order."""
    # The count-th largest of a sample is a cheap lower bound, which spares sorting most of them.
    sample = np.nan_to_num(values[:: max(1, len(values) // _SAMPLED)], nan=-np.inf)
    bound = np.partition(sample, -count)[-count] - 1e-9 if 0 < count < len(sample) else -np.inf
    near = np.flatnonzero(~(values < bound))
    keys = -np.nan_to_num(values[near].astype(float), nan=-1e290).round(10)
    return near[np.argsort(keys, kind="stable")][:count]


def squared_lengths(columns: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->j", columns, columns))


def in_runs(codes: Ints) -> tuple[Ints, Ints]:
    """The order that brings equal codes together, and where in it each run of them starts."""
    order = np.argsort(codes, kind="stable")
    return order, np.flatnonzero(np.diff(codes[order], prepend=-1))


def add_by_code(totals: Floats, codes: Ints, columns: Floats) -> None:
    """Adds each column to the column of totals that its code names."""
    if totals.shape[1] == 1:
        totals[:, 0] += columns.sum(1)
        return
    order, starts = in_runs(codes)
    totals[:, codes[order[starts]]] += np.add.reduceat(columns.take(order, axis=1), starts, axis=1)


def distinct(keys: Ints) -> tuple[Ints, Ints]:
    """The keys that occur, in order, and the position of each key among them. None is negative."""
    if keys.max(initial=0) >= len(keys):
        return np.unique(keys, return_inverse=True)
    # Few keys need no sorting.
    occurs = np.bincount(keys) > 0
    return np.flatnonzero(occurs), (occurs.cumsum() - 1)[keys]


def members(groups: Ints) -> Iterator[tuple[int, Ints]]:
    """Each group that occurs, with the positions of its members."""
    order = np.argsort(groups, kind="stable")
    for group, positions in enumerate(np.split(order, np.bincount(groups).cumsum()[:-1])):
        if positions.size:
            yield group, positions
