"""The data as their design makes them comparable: by clusters' means, within blocks, given covariates."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TypeVar

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from ..common.arrays import Floats, add_by_code
from ..errors import InputError
from ..prepare.dataset import Batch
from .comparison import Comparisons, compare_means, compare_rows
from .design import Design
from .regression import Regression
from .repeated import RepeatedMeasures, is_repeated
from .rows import Reader, Rows, changed, reader_of, rows_of
from .sampling import RowSample
from .space import Space

T = TypeVar("T")


class Study(Struct, frozen=True, dict=True):
    space: Space
    design: Design
    sample: RowSample
    # Whether an individual was taken out of the sample, so that the space's moments no longer hold.
    is_reduced: bool = False

    @property
    def r(self) -> int:
        return len(self.space.group_weights)

    @property
    def is_weighted(self) -> bool:
        return self.space.dataset.weights is not None

    @property
    def is_one_way(self) -> bool:
        return not self.design.units and not self.space.dataset.covariates

    def without(self, individual: int) -> "Study":
        """Less one individual of a complete sample."""
        rows = self.sample.rows.take(np.arange(len(self.sample.rows)) != individual)
        return Study(self.space, self.design, replace(self.sample, rows=rows), is_reduced=True)

    def stream(self) -> Reader:
        """Every row of the file with its count, standardised."""
        return lambda: self.map(lambda rows: rows)

    def map(self, work: Callable[[Rows], T]) -> Iterator[T]:
        """work on each batch of those rows, on several threads."""
        space = self.space

        def standardised(batch: Batch) -> Rows:
            return self.design.mark(rows_of(batch, space.standardise(batch.values), space.mean_weight))

        return space.source.map("Comparing", lambda batch: work(standardised(batch)))

    @cached_property
    def observations(self) -> Rows | None:
        """What the tests count: the clusters' means, or else the individuals if they are in memory."""
        rows = self.sample.rows if self.sample.is_complete else None
        if not self.design.cluster:
            return rows
        return _cluster_means(reader_of(rows) if rows else self.stream(), self.design.cluster.count)

    @cached_property
    def classical(self) -> Comparisons:
        """With the weights as given, as if they changed nothing in the degrees of freedom."""
        if not self.is_one_way or self.is_reduced:
            return self._compare(self._read)
        space = self.space
        sizes = np.array(space.dataset.group_sizes, float)
        weights = space.group_weights * space.dataset.n
        return Comparisons(
            compare_means(space.barycentres @ space.projection, space.group_covariances, sizes, weights),
            compare_means(space.barycentres, space.group_variances, sizes, weights),
        )

    @cached_property
    def effective(self) -> Comparisons:
        """With each group's weights scaled to add up to its effective size."""
        return self._compare(changed(self._read, self.rescaled)) if self.is_weighted else self.classical

    @cached_property
    def repeated_measures(self) -> RepeatedMeasures | None:
        """If blocks hold about one observation of each group. Two groups have only one way to differ."""
        block, rows = self.design.block, self.observations
        if not block or self.r == 2:
            return None
        cells = (rows.groups, rows.blocks) if rows else (self.space.dataset.group_codes(), block.codes)
        if not is_repeated(*cells, len(rows) if rows else self.space.dataset.n):
            return None
        return RepeatedMeasures(changed(self._read, self.rescaled), block.count, self.effective.single)

    def rescaled(self, rows: Rows) -> Rows:
        return (
            replace(rows, weights=rows.weights * self._rescaling[rows.groups]) if self.is_weighted else rows
        )

    @cached_property
    def _rescaling(self) -> Floats:
        """Σw/Σw² in each group, which makes Σw equal to Kish's (Σw)²/Σw²."""
        sums, squares = np.zeros((2, self.r))
        for rows in self._read():
            sums += np.bincount(rows.groups, rows.masses, self.r)
            squares += np.bincount(rows.groups, rows.masses * rows.weights, self.r)
        return np.asarray(sums / squares)

    @property
    def _read(self) -> Reader:
        return reader_of(self.observations) if self.observations else self.stream()

    def _compare(self, read: Reader) -> Comparisons:
        cluster, block, name = self.design.cluster, self.design.block, self.space.dataset.name
        regression = Regression(read, self.r, block.count if block else 1)
        if not regression.separates_groups:
            if block:
                raise InputError(
                    f'{name}: the blocks of "{block.column}" do not link all the groups, so groups cannot be '
                    "compared within them. If each value lies in one group, give it as --cluster."
                )
            raise InputError(
                f"{name}: the clusters are too few to tell the groups from --adjust. Adjust for less."
            )
        comparisons = compare_rows(read, regression, self.space.projection, weighted=self.is_weighted)
        if comparisons.joint.df < 1:
            units = cluster or block
            cause = f'the {units.count} values of "{units.column}" leave' if units else "the rows leave"
            raise InputError(
                f"{name}: {cause} nothing to test the groups against. A test needs more units than groups. "
                "If the rows are separate individuals, give --independent alone."
            )
        return comparisons


def _cluster_means(read: Reader, count: int) -> Rows:
    """One row for each cluster. A large cluster weighs no more than a small one."""
    sums: Floats | None = None
    groups, blocks = np.zeros((2, count), int)
    for rows in read():
        stacked = np.vstack([np.ones(len(rows)), 1 / rows.weights, rows.covariates, rows.values])
        sums = np.zeros((len(stacked), count)) if sums is None else sums
        add_by_code(sums, rows.clusters, stacked * rows.masses)
        groups[rows.clusters], blocks[rows.clusters] = rows.groups, rows.blocks
        c = len(rows.covariates)
    assert sums is not None
    present = np.flatnonzero(sums[0])
    masses, sizes, means = sums[0, present], sums[1, present], sums[2:, present] / sums[0, present]
    weights = masses / sizes
    return Rows(
        values=means[c:],
        covariates=means[:c],
        groups=groups[present],
        weights=weights / weights.mean(),
        counts=np.ones(len(present), int),
        clusters=present,
        blocks=blocks[present],
        places=present,
    )
