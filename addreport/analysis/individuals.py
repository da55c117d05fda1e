"""The individuals' places on the axes, and which of very many are kept."""

import numpy as np
import polars as pl

from ..common.arrays import Floats, Ints, ReadOnly, largest, ratio, squared_lengths
from ..prepare.dataset import Batch, clean_labels
from .projection import Projected
from .rows import masses_of
from .space import Space

LEADERS = 50
_MOST_KEPT, _MOST_CELLS = 1_000_000, 10_000_000
# Of very many individuals, a group keeps at least about so many.
_FEWEST_IN_A_GROUP = 1000
# A squared distance below this is an individual at the mean, whose angles are undefined.
_AT_THE_MEAN = 1e-20


def cos2(coordinates: Floats, norms: Floats | None = None) -> Floats:
    """Squared coordinates over their sum, or over the given squared norms."""
    squares = coordinates**2
    whole = squares.sum(1) if norms is None else norms
    return ratio(squares, np.where(whole > _AT_THE_MEAN, whole, 0)[:, None])


class Individuals(ReadOnly, frozen=True):
    """In file order, with coordinates of unit total variance. A row with a count stands here once."""

    names: pl.Series
    groups: Ints
    weights: Floats
    coordinates: Floats
    norms: Floats

    def labels(self, rows: Ints | None = None) -> tuple[str, ...]:
        return clean_labels(self.names if rows is None else self.names.gather(rows))


class Keeper:
    """Collects all the individuals, or a fixed sample of them with the leading contributors."""

    def __init__(self, space: Space, t: int, *, keep_all: bool) -> None:
        dataset = space.dataset
        self._total_weight = space.total_weight
        share = 1 if keep_all else min(_MOST_KEPT, _MOST_CELLS / t) / dataset.row_count
        self._odds, room = None, dataset.row_count
        if share < 1:
            sizes = np.bincount(dataset.group_codes())
            self._odds = np.minimum(np.maximum(share, _FEWEST_IN_A_GROUP / sizes), 1)
            room = int(1.02 * self._odds @ sizes) + 10_000
        self._random = np.random.default_rng(0)
        # Weights, t coordinates and norms in one array, since joining pieces would hold them twice.
        self._numbers, self._count = np.empty((t + 2, room)), 0
        self._names: list[pl.Series] = []
        self._groups: list[Ints] = []
        self._best_contributions: Floats = np.zeros(LEADERS)

    def add(self, batch: Batch, labels: pl.Series, projected: Projected) -> None:
        masses = masses_of(batch)
        weights = (np.ones(len(labels)) if masses is None else masses) / self._total_weight
        rows: Ints | slice = slice(None)
        if self._odds is not None:
            chosen = self._random.random(len(labels)) < self._odds[batch.groups]
            chosen[self._leaders(weights * squared_lengths(projected.coordinates))] = True
            rows = np.flatnonzero(chosen)
        self._names.append(labels[rows])
        self._groups.append(batch.groups[rows])
        start, self._count = self._count, self._count + len(self._groups[-1])
        if self._count > self._numbers.shape[1]:
            self._numbers = np.hstack([self._numbers, np.empty((len(self._numbers), self._count))])
        room = self._numbers[:, start : self._count]
        room[0], room[1:-1], room[-1] = weights[rows], projected.coordinates[:, rows], projected.norms[rows]

    def _leaders(self, contributions: Floats) -> Ints:
        """The rows that are among the largest contributors so far."""
        rows = largest(contributions / contributions.max(initial=1e-300), LEADERS)
        self._best_contributions = np.sort(np.append(self._best_contributions, contributions[rows]))[
            -LEADERS:
        ]
        return rows.compress(contributions[rows] >= self._best_contributions[0])

    def result(self) -> Individuals:
        numbers = self._numbers[:, : self._count]
        groups = np.concatenate(self._groups)
        return Individuals(pl.concat(self._names), groups, numbers[0], numbers[1:-1].T, numbers[-1])
