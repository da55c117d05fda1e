"""The data as their design makes them comparable: by clusters' means, within blocks, given covariates."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import TypeVar

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from ...common.arrays import Floats, Ints, Mask, add_by_code
from ...errors import InputError
from ...prepare.dataset import Dataset
from ...prepare.rows import Reader, Rows, changed, reader_of
from ..model.model import Model, Specification
from .cell_centres import CellCentres, cell_centres
from .cells import Cells, SecondFactor, Term, cells_of
from .comparison import Comparisons, compare_means, compare_rows
from .design import Design
from .gaps import GapFiller
from .linear_model import LinearModel
from .sample import Sample, by_appearance

T = TypeVar("T")


class Study(Struct, frozen=True, dict=True):
    """The model standardises the rows, and its basis holds the variables that are tested together."""

    dataset: Dataset
    model: Model
    design: Design
    sample: Sample
    # How the analysis is repeated on other rows. It may choose a smaller basis than the model's.
    specification: Specification
    # With a second factor, the comparisons are of its cells, and test this term.
    factor: SecondFactor | None = None
    term: Term = "groups"
    # Whether the groups within a level are tested against the error of that level alone.
    has_own_error: bool = False
    # A study that differs only in its term, and whose passes over the rows therefore serve this one.
    same_cells: "Study | None" = None
    # Whether a gap takes the fitted value of its own group, and not that expected without the term.
    fills_by_group: bool = False
    # For the checks of the data: what is taken from the rows, so that a second factor's effect is no oddity.
    centres: CellCentres | None = None

    @property
    def r(self) -> int:
        return self.model.r

    @cached_property
    def cells(self) -> Cells | None:
        return cells_of(self.dataset.group_codes(), self.factor, self.design.cluster) if self.factor else None

    @property
    def compared(self) -> int:
        """The number of groups, or of cells."""
        return self.cells.count if self.cells else self.r

    @property
    def is_weighted(self) -> bool:
        return self.dataset.weights is not None

    @property
    def is_one_way(self) -> bool:
        return not (self.design.units or self.design.category or self.factor or self.dataset.covariates)

    @property
    def basis_uses_groups(self) -> bool:
        return self.specification.method.uses_groups

    def without(self, individual: int) -> "Study":
        """Less one individual of a complete sample."""
        return replace(self, sample=self.sample.without(individual))

    @cached_property
    def measurements(self) -> Rows:
        """The individuals of the sample, before any adjustment or standardisation."""
        return self.sample.rows_in(self.dataset)

    @cached_property
    def rows(self) -> Rows:
        """The individuals of the sample, standardised, with their units numbered as they come."""
        rows = _filled(self.marked(self.measurements), self._gap_filler)
        return replace(
            rows,
            weights=rows.weights / self.sample.odds,
            counts=np.ones(len(rows), int),
            clusters=by_appearance(rows.clusters),
            blocks=by_appearance(rows.blocks),
        )

    @cached_property
    def units_by_group(self) -> tuple[Ints, Ints]:
        """The unit of each of those, numbered group by group; and the number of units in each group."""
        rows, units = self.rows, self.design.unit_of(self.rows)
        strata = np.zeros(len(rows), int) if self.design.block else by_appearance(rows.groups)
        keys = strata * (units.max() + 1) + units
        _, first_rows, numbers = np.unique(keys, return_index=True, return_inverse=True)
        return numbers, np.bincount(strata[first_rows])

    def stream(self, only: Mask | None = None) -> Reader:
        """Every row of the file with its count, standardised; or those that only marks."""
        return lambda: self.map(lambda rows: rows, only)

    def map(self, work: Callable[[Rows], T], only: Mask | None = None) -> Iterator[T]:
        """work on each batch of those rows, on several threads."""
        filler = self._gap_filler
        return self.dataset.map("Comparing", lambda rows: work(_filled(self.marked(rows), filler)), only)

    def marked(self, rows: Rows) -> Rows:
        """Rows of the dataset, standardised and with their units."""
        rows = self.design.mark(self.model.standardised(rows))
        return replace(rows, values=rows.values - self.centres.at(rows.places)) if self.centres else rows

    def within_cells(self, factor: SecondFactor | None) -> "Study":
        """Less the centre of each cell, if the rows are few enough to hold. Of two, either may be astray."""
        if not factor or not self.sample.is_complete or factor.sizes[factor.sizes > 0].min() <= 2:
            return self
        return replace(self, centres=cell_centres(self.rows, factor.cells(self.dataset.group_codes()).codes))

    @cached_property
    def _gap_filler(self) -> GapFiller | None:
        block = self.design.block
        knows_more = block or self.factor or self.design.category or self.fills_by_group
        if not (self.dataset.recipe.has_expected_values and knows_more):
            return None
        read = partial(self.dataset.map, "Filling gaps", self.marked)
        term = None if self.fills_by_group else self.term
        return GapFiller(read, block.count if block else 1, self.compared, self.cells, term)

    @cached_property
    def observations(self) -> Rows | None:
        """What the tests count: the clusters' means, or else the individuals if they are in memory."""
        rows = self.by_cell(self.rows) if self.sample.is_complete else None
        if not self.design.cluster:
            return rows
        return cluster_means(reader_of(rows) if rows else self._stream_by_cell, self.design.cluster.count)

    def by_cell(self, rows: Rows) -> Rows:
        return self.cells.mark(rows) if self.cells else rows

    def _stream_by_cell(self) -> Iterator[Rows]:
        return self.map(self.by_cell)

    @property
    def observation_counts(self) -> Floats:
        """How many of those each group or cell has."""
        if self.observations:
            return np.bincount(self.observations.groups, minlength=self.compared).astype(float)
        if self.cells:
            return np.bincount(self.cells.of_row, self.dataset.row_counts()).astype(float)
        return self.model.moments.sizes

    @cached_property
    def classical(self) -> Comparisons:
        """With the weights as given, as if they changed nothing in the degrees of freedom."""
        model = self.model
        if self.is_one_way and not self.fills_by_group and self.observation_counts.sum() == model.moments.n:
            return compare_means(model.in_basis, model.moments)
        return self._tested(*self._classical_fit)

    @cached_property
    def effective(self) -> Comparisons:
        """With each group's weights scaled to add up to its effective size."""
        return self._tested(*self._effective_fit) if self.is_weighted else self.classical

    @property
    def read_effective(self) -> Reader:
        """The observations with those weights."""
        if not self.is_weighted:
            return self._read
        return changed(
            self._read, lambda rows: replace(rows, weights=rows.weights * self._rescaling[rows.groups])
        )

    @cached_property
    def has_equal_weights(self) -> bool:
        return not self.is_weighted or bool(np.allclose(self._rescaling, 1))

    @cached_property
    def _rescaling(self) -> Floats:
        """Σw/Σw² in each group, which makes Σw equal to Kish's (Σw)²/Σw²."""
        sums, squares = np.zeros((2, self.compared))
        for rows in self._read():
            sums += np.bincount(rows.groups, rows.masses, self.compared)
            squares += np.bincount(rows.groups, rows.masses * rows.weights, self.compared)
        return np.asarray(sums / squares)

    @property
    def _read(self) -> Reader:
        return reader_of(self.observations) if self.observations else self._stream_by_cell

    @cached_property
    def _classical_fit(self) -> tuple[LinearModel, Comparisons]:
        return self.same_cells._classical_fit if self.same_cells else self._fit(self._read)

    @cached_property
    def _effective_fit(self) -> tuple[LinearModel, Comparisons]:
        return self.same_cells._effective_fit if self.same_cells else self._fit(self.read_effective)

    def _fit(self, read: Reader) -> tuple[LinearModel, Comparisons]:
        linear_model = LinearModel(read, self.compared, self.design.block.count if self.design.block else 1)
        return linear_model, compare_rows(read, linear_model, self.model.basis, weighted=self.is_weighted)

    def _tested(self, linear_model: LinearModel, comparisons: Comparisons) -> Comparisons:
        """With the hypothesis of the term. Raises InputError if the design leaves it no test."""
        cluster, block, name = self.design.cluster, self.design.block, self.dataset.name
        if self.cells:
            comparisons = Comparisons(*(self.cells.testing(part, self.term) for part in comparisons))
            if self.has_own_error:
                comparisons = Comparisons(
                    *(part.among(self.cells.levels == self.term) for part in comparisons)
                )
        is_separate = comparisons.joint.q == self.r - 1 if self.cells else linear_model.separates_groups
        if self.term == "groups" and not is_separate:
            if block:
                raise InputError(
                    f'{name}: the blocks of "{block.column}" do not link all the groups, so groups cannot be '
                    "compared within them. If each value lies in one group, give it as --cluster."
                )
            raise InputError(
                f"{name}: the clusters are too few to tell the groups from --adjust. Adjust for less."
            )
        if comparisons.joint.df < 1 or not comparisons.joint.q:
            units = cluster or block
            cause = f'the {units.count} values of "{units.column}" leave' if units else "the rows leave"
            raise InputError(
                f"{name}: {cause} nothing to test the groups against. A test needs more units than groups. "
                "If the rows are separate individuals, give --independent alone."
            )
        return comparisons


def _filled(rows: Rows, filler: GapFiller | None) -> Rows:
    return filler.filled(rows) if filler else rows


def cluster_means(read: Reader, count: int) -> Rows:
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
    return replace(
        Rows.of(means[c:], groups[present]),
        covariates=means[:c],
        weights=weights / weights.mean(),
        clusters=present,
        blocks=blocks[present],
    )
