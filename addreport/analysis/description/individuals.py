"""The individuals' places on the axes."""

from functools import cached_property

import numpy as np
import polars as pl
from msgspec.structs import replace

from ...common.arrays import Floats, Ints, Mask, ReadOnly, ratio
from ...prepare.dataset import Dataset
from ...prepare.rows import Rows, clean_labels
from ..model.model import Model, Placed
from ..model.moments import Moments, moments_of

# Tables of many individuals list so many.
LEADERS = 50
# A squared distance below this is an individual at the mean, whose angles are undefined.
_AT_THE_MEAN = 1e-20


def cos2(coordinates: Floats, norms: Floats | None = None) -> Floats:
    """Squared coordinates over their sum, or over the given squared norms."""
    squares = coordinates**2
    whole = squares.sum(1) if norms is None else norms
    return ratio(squares, np.where(whole > _AT_THE_MEAN, whole, 0)[:, None])


class Individuals(ReadOnly, frozen=True, dict=True):
    """In file order, with coordinates of unit total variance. A row with a count stands here once."""

    names: pl.Series
    groups: Ints
    weights: Floats
    coordinates: Floats
    norms: Floats
    # Their positions among the analysed rows.
    places: Ints

    @classmethod
    def of_sample(cls, rows: Rows, coordinates: Floats, norms: Floats) -> "Individuals":
        """From a study's sample, in which a row stands once for each of its individuals."""
        places, first = np.unique(rows.places, return_index=True)
        weights = np.bincount(rows.places, rows.weights)[places] / rows.weights.sum()
        return cls(
            rows.labels().gather(first), rows.groups[first], weights, coordinates[first], norms[first], places
        )

    @cached_property
    def moments(self) -> Moments:
        """Of the coordinates in each group."""
        rows = replace(Rows.of(self.coordinates.T, self.groups), weights=self.weights)
        return moments_of(rows, int(self.groups.max()) + 1)

    def labels(self, rows: Ints | None = None) -> tuple[str, ...]:
        return clean_labels(self.names if rows is None else self.names.gather(rows))

    def take(self, rows: Ints) -> "Individuals":
        numbers = (self.weights[rows], self.coordinates[rows], self.norms[rows], self.places[rows])
        return Individuals(self.names.gather(rows), self.groups[rows], *numbers)


class IndividualCollector:
    """Fills arrays for m individuals, since joining batches would hold them twice. Threads can share it."""

    def __init__(self, model: Model, m: int) -> None:
        self._total_weight = model.moments.weights.sum()
        self._groups, self._weights, self._norms = np.empty(m, np.int16), np.empty(m), np.empty(m)
        self._coordinates = np.empty((len(model.axes.eigenvalues), m))
        self._places = np.empty(m, np.int32)
        self._names: dict[int, pl.Series] = {}

    def add(self, start: int, rows: Rows) -> None:
        here = slice(start, start + len(rows))
        self._names[start], self._places[here] = rows.labels(), rows.places
        self._groups[here], self._weights[here] = rows.groups, rows.masses / self._total_weight

    def place(self, start: int, placed: Placed) -> None:
        here = slice(start, start + len(placed.off_axes))
        self._coordinates[:, here], self._norms[here] = placed.coordinates, placed.norms

    def result(self) -> Individuals:
        names = pl.concat([self._names[start] for start in sorted(self._names)])
        return Individuals(names, self._groups, self._weights, self._coordinates.T, self._norms, self._places)


def place_individuals(dataset: Dataset, model: Model, only: Mask | None = None) -> Individuals:
    collector, start = IndividualCollector(model, dataset.row_count if only is None else int(only.sum())), 0
    for rows, placed in dataset.map("Projecting", lambda rows: (rows, model.place(rows)), only):
        collector.add(start, rows)
        collector.place(start, placed)
        start += len(rows)
    return collector.result()
