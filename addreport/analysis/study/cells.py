"""A second factor, crossed with the groups: its cells, and each term as a hypothesis on their means."""

from typing import Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from ...common import limits
from ...common.arrays import Floats, Ints, distinct
from ...common.text import clean, natural_order
from ...errors import InputError
from ...prepare.dataset import Dataset
from ...prepare.rows import Rows
from .comparison import Comparison
from .design import Design, Units
from .linear_model import NO_VARIATION
from .units import lies_within

# A plane has a shape for each.
_MOST_LEVELS = 12
# A number stands for the groups within that level.
Term = Literal["groups", "factor", "interaction"] | int


class SecondFactor(Struct, frozen=True, eq=False):
    column: str
    levels: tuple[str, ...]
    # The level of each analysed row.
    codes: Ints
    # r × levels: the individuals in each cell.
    sizes: Ints

    @property
    def units(self) -> Units:
        return Units(self.column, "block", len(self.levels), self.codes)

    def cells(self, groups: Ints) -> Units:
        """Its combinations with the groups of the analysed rows."""
        cells, of_row = distinct(groups.astype(int) * len(self.levels) + self.codes)
        return Units(self.column, "cluster", len(cells), of_row)


class Cells(Struct, frozen=True, eq=False):
    """The c combinations that occur, which take the place of the groups in a comparison."""

    groups: Ints
    levels: Ints
    of_row: Ints
    # Groups or levels that vary within the clusters, whose shares in each then serve as covariates.
    averaged: Units | None

    @property
    def count(self) -> int:
        return len(self.groups)

    def mark(self, rows: Rows) -> Rows:
        rows = Design(category=self.averaged).mark(rows)
        return replace(rows, groups=self.of_row[rows.places])

    def models(self, term: Term) -> tuple[Floats, Floats]:
        """Regressors without a term and with it: a main effect given the other, the interaction given both.

        These give the sums of squares of type II (Langsrud 2003).
        """
        groups, levels, every = _indicators(self.groups), _indicators(self.levels), np.eye(self.count)
        additive = np.hstack([groups, levels])
        if isinstance(term, int):
            inside = self.levels == term
            return np.column_stack([every[:, ~inside], inside]), every
        return {"groups": (levels, additive), "factor": (groups, additive)}.get(term, (additive, every))

    def testing(self, cells: Comparison, term: Term) -> Comparison:
        """With the hypothesis of a term."""
        smaller, larger = self.models(term)
        floor = NO_VARIATION * cells.sizes.sum()
        # With S a root of the information, the models are the spans of S·smaller and S·larger.
        root = cells.hypothesis
        known, fuller = _span(root @ smaller, floor), root @ larger
        tested = replace(cells, hypothesis=_span(fuller - known @ (known.T @ fuller), floor).T @ root)
        if isinstance(term, int):
            return replace(tested, to_groups=larger[self.levels == term])
        if term != "groups":
            return tested
        # The groups' effects in the additive model, by least squares on the cells' means.
        to_groups = np.linalg.pinv(root @ larger, NO_VARIATION**0.5)[: self.groups.max() + 1] @ root
        return replace(tested, to_groups=to_groups)


def second_factor(dataset: Dataset) -> SecondFactor | None:
    """Raises InputError unless the column is crossed with the groups."""
    if not (column := dataset.plan.factor):
        return None
    factor, groups, r = dataset.factor(column), dataset.group_codes(), len(dataset.groups)
    place, count = f'{dataset.name}, --factor: "{column}"', len(factor.levels)
    if count < 2 or count > _MOST_LEVELS:
        remedy = "Give --adjust for a measurement, or --block for subjects" if count > 1 else "Leave it out"
        raise InputError(f"{place} must have 2 to {_MOST_LEVELS} values, and has {count}. {remedy}.")
    if r * count > limits.GROUPS:
        raise InputError(f"{place} makes {r * count} cells, and the limit is {limits.GROUPS}. Use --block.")
    levels = sorted(factor.levels, key=natural_order)
    codes = np.array([levels.index(level) for level in factor.levels])[factor.codes]
    sizes = np.bincount(groups.astype(int) * count + codes, dataset.row_counts(), r * count).reshape(r, count)
    # Groups are linked if they share a level, or through others that do.
    if not np.linalg.matrix_power(sizes @ sizes.T > 0, r).all():
        raise InputError(
            f"{place} is not crossed with the groups, so its effect cannot be told from theirs. If each "
            "value lies in one group, give it as --cluster."
        )
    if sizes.max() < 2:
        raise InputError(f"{place} leaves one individual in each cell, and no error. Give it as --block.")
    return SecondFactor(column, tuple(map(clean, levels)), codes, sizes.astype(int))


def cells_of(groups: Ints, factor: SecondFactor, cluster: Units | None) -> Cells:
    levels, averaged = factor.codes, None
    of_groups = Units("", "block", int(groups.max()) + 1, groups)
    if cluster and not lies_within(cluster, factor.units):
        levels, averaged = np.zeros_like(levels), factor.units
    elif cluster and not lies_within(cluster, of_groups):
        groups, averaged = np.zeros_like(groups), of_groups
    cells, of_row = distinct(groups.astype(int) * len(factor.levels) + levels)
    return Cells(*np.divmod(cells, len(factor.levels)), of_row, averaged)


def _indicators(codes: Ints) -> Floats:
    return np.eye(codes.max() + 1)[codes]


def _span(columns: Floats, floor: float) -> Floats:
    """An orthonormal basis."""
    left, singular_values, _ = np.linalg.svd(columns, full_matrices=False)
    return left[:, singular_values**2 > floor]
