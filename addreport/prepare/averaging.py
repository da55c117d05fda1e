"""--average: one individual for each value of a column within a group."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from msgspec import Struct, field

from ..common.arrays import Floats, Ints
from ..tidy import BLANK
from .batch import Batch, Piece, loaders
from .factors import Factor, make_factor
from .recipe import Recipe
from .variables import Variable

# Means are served in pieces of about this many cells, as the rows of a file are.
_PIECE_CELLS = 1_000_000


class Means(Struct, frozen=True):
    """Units are in the order of their first rows. Matrices have a column for each unit."""

    rows: Sequence[Piece]
    unit_of_row: Ints
    first_rows: Ints
    variables: tuple[Variable, ...]
    batch: Batch
    labels: pl.Series
    _cells: dict[str, pl.Series] = field(default_factory=dict)

    def pieces(self) -> list[Piece]:
        step = max(200, _PIECE_CELLS // len(self.variables))
        return [MeanRows(self, slice(start, start + step)) for start in range(0, len(self.labels), step)]

    def cells(self, column: str) -> pl.Series:
        """What a unit's rows all say in that column, or null if they differ."""
        if column not in self._cells:
            cells = pl.concat([piece.cells(column) for piece in self.rows])
            codes = make_factor(column, cells).codes
            differing = self.unit_of_row[codes != codes[self.first_rows][self.unit_of_row]]
            self._cells[column] = cells.gather(self.first_rows).scatter(np.unique(differing), None)
        return self._cells[column]


class MeanRows(Struct, frozen=True):
    means: Means
    units: slice

    @property
    def groups(self) -> Ints:
        return self.means.batch.groups[self.units]

    @property
    def lines(self) -> Ints:
        return self.means.batch.lines[self.units]

    def batch(self, recipe: Recipe, start: int) -> Batch:
        whole, units = self.means.batch, self.units
        position = {variable: j for j, variable in enumerate(self.means.variables)}
        chosen = [position[variable] for variable in recipe.variables]
        values = whole.values[chosen, units]
        is_transformed = any(variable.transform for variable in recipe.variables)
        return Batch(
            values=values,
            original=whole.original[chosen, units] if is_transformed else values,
            covariates=whole.covariates[:, units],
            supplementary=whole.supplementary[:, units],
            groups=self.groups,
            weights=None if whole.weights is None else whole.weights[units],
            counts=None,
            lines=self.lines,
            labels=self.labels,
            rows=slice(start, start + len(self.groups)),
        )

    def labels(self) -> pl.Series:
        return self.means.labels[self.units]

    def cells(self, column: str) -> pl.Series:
        return self.means.cells(column)[self.units]


def average(rows: Sequence[Piece], recipe: Recipe, column: str, group_names: Sequence[str]) -> Means:
    """Weighted by the rows' weights and counts. A unit's weight is the mean of its rows' weights."""
    factor = make_factor(column, pl.concat([piece.cells(column) for piece in rows]))
    groups = np.concatenate([piece.groups for piece in rows])
    unit_of_row, first_rows = _units(factor.codes, groups)
    is_transformed = any(variable.transform for variable in recipe.variables)
    p, units = len(recipe.variables), len(first_rows)
    values, original = _UnitMeans(p, units), _UnitMeans(p if is_transformed else 0, units)
    covariates, weights = _UnitMeans(len(recipe.covariates), units), _UnitMeans(1, units)
    supplementary = [_UnitMeans(1, units) for _ in recipe.supplementary]
    for load in loaders(rows, recipe, "Averaging"):
        batch = load()
        here = unit_of_row[batch.rows]
        counts = np.ones(len(here)) if batch.counts is None else batch.counts.astype(float)
        masses = batch.weights_or_ones * counts
        values.add(batch.values, masses, here)
        original.add(batch.original if is_transformed else batch.original[:0], masses, here)
        covariates.add(batch.covariates, masses, here)
        weights.add(batch.weights_or_ones[None], counts, here)
        for means, row in zip(supplementary, batch.supplementary, strict=True):
            present = ~np.isnan(row)
            means.add(row[None, present], masses[present], here[present])
    labels = _labels(rows, factor, groups, first_rows, group_names)
    whole = Batch(
        values=values.result(),
        original=original.result(),
        covariates=covariates.result(),
        supplementary=np.array([means.result() for means in supplementary]).reshape(-1, units),
        groups=groups[first_rows],
        weights=weights.result()[0] if recipe.weights else None,
        counts=None,
        lines=np.concatenate([piece.lines for piece in rows])[first_rows],
        labels=labels.clone,
        rows=slice(0, units),
    )
    return Means(rows, unit_of_row, first_rows, recipe.variables, whole, labels)


def _units(codes: Ints, groups: Ints) -> tuple[Ints, Ints]:
    """Each row's unit, and each unit's first row. A row with an empty cell is a unit by itself."""
    keys = codes.astype(np.int64) * (int(groups.max()) + 2) + (groups + 1)
    keys = np.where(codes == BLANK, -1 - np.arange(len(codes)), keys)
    _, first_rows, sorted_unit = np.unique(keys, return_index=True, return_inverse=True)
    order = np.argsort(first_rows)
    return np.argsort(order)[sorted_unit], first_rows[order]


def _labels(
    rows: Sequence[Piece], factor: Factor, groups: Ints, first_rows: Ints, group_names: Sequence[str]
) -> pl.Series:
    """A unit goes by its value, after its group if other groups use that value too."""
    units = pl.DataFrame(
        {
            "value": factor.levels.extend_constant(None, 1).gather(factor.codes[first_rows]),
            "group": pl.Series([*group_names, None]).gather(groups[first_rows]),
            "row": pl.concat([piece.labels().cast(pl.String) for piece in rows]).gather(first_rows),
        }
    )
    with_group = pl.when(pl.col("value").is_duplicated()).then(pl.concat_str("group", "value", separator=" "))
    return units.select(label=pl.coalesce(with_group, "value", "row")).to_series()


class _UnitMeans:
    def __init__(self, variables: int, units: int) -> None:
        self._sums, self._masses = np.zeros((variables, units)), np.zeros(units)

    def add(self, values: Floats, masses: Floats, units: Ints) -> None:
        present, local = np.unique(units, return_inverse=True)
        self._masses[present] += np.bincount(local, masses)
        for sums, row in zip(self._sums, values, strict=True):
            sums[present] += np.bincount(local, row * masses)

    def result(self) -> Floats:
        """NaN for a unit without any value. The sums become the means, since they may be large."""
        self._sums /= np.where(self._masses > 0, self._masses, np.nan)
        return self._sums
