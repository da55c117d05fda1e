"""--average: one individual for each value of a column, or combination of several, within a group."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from msgspec import Struct, field
from msgspec.structs import replace

from ..common.arrays import Floats, Ints, Mask
from ..tidy import BLANK
from .factors import Factor, combined, make_factor
from .pieces import Piece, loaders, numbered_within
from .recipe import Recipe
from .rows import Rows
from .variables import Variable

# Means are served in pieces of about this many cells, as the rows of a file are.
_PIECE_CELLS = 1_000_000


class Means(Struct, frozen=True):
    """Units are in the order of their first rows. Matrices have a column for each unit."""

    rows: Sequence[Piece]
    unit_of_row: Ints
    first_rows: Ints
    unpooled: Ints
    variables: tuple[Variable, ...]
    means: Rows
    _cells: dict[str, pl.Series] = field(default_factory=dict)

    def pieces(self) -> list[Piece]:
        step = max(200, _PIECE_CELLS // len(self.variables))
        return [
            MeanRows(self, units) for units in np.split(self.means.places, range(step, len(self.means), step))
        ]

    def cells(self, column: str) -> pl.Series:
        """What a unit's rows all say in that column, or null if they differ."""
        if column not in self._cells:
            cells = pl.concat([piece.cells(column) for piece in self.rows])
            codes = make_factor(column, cells).codes
            differing = self.unit_of_row[codes != codes[self.first_rows][self.unit_of_row]]
            self._cells[column] = cells.gather(self.first_rows).scatter(np.unique(differing), None)
        return self._cells[column]


class MeanRows(Struct, frozen=True):
    source: Means
    units: Ints

    @property
    def groups(self) -> Ints:
        return self.source.means.groups[self.units]

    @property
    def unpooled(self) -> Ints:
        return self.source.unpooled[self.units]

    @property
    def lines(self) -> Ints:
        return self.source.means.lines[self.units]

    def rows(self, recipe: Recipe, places: Ints) -> Rows:
        position = {variable: j for j, variable in enumerate(self.source.variables)}
        rows, chosen = self.source.means.take(self.units), [position[v] for v in recipe.variables]
        values, gaps = rows.values[chosen], rows.gaps[chosen] if len(rows.gaps) else rows.gaps
        original = rows.original[chosen] if len(rows.original) else values
        return replace(rows, values=values, original=original, gaps=gaps, places=places)

    def subset(self, wanted: Mask) -> "MeanRows":
        return MeanRows(self.source, self.units[wanted])

    def labels(self) -> pl.Series:
        return self.source.means.labels().gather(self.units)

    def cells(self, column: str) -> pl.Series:
        return self.source.cells(column).gather(self.units)


def average(
    rows: Sequence[Piece], recipe: Recipe, columns: Sequence[str], table_groups: Sequence[str]
) -> Means:
    """Weighted by the rows' weights and counts. A unit's weight is the mean of its rows' weights."""
    cells = pl.concat([combined([piece.cells(column) for column in columns]) for piece in rows])
    factor = make_factor(" × ".join(columns), cells)
    groups = np.concatenate([piece.groups for piece in rows])
    unit_of_row, first_rows = _units(factor.codes, numbered_within(rows, factor.codes))
    unpooled = np.concatenate([piece.unpooled for piece in rows])[first_rows]
    is_transformed = any(variable.transform for variable in recipe.variables)
    is_imputed = any(variable.median is not None for variable in recipe.variables)
    p, units = len(recipe.variables), len(first_rows)
    values, original = _UnitMeans(p, units), _UnitMeans(p if is_transformed else 0, units)
    measured = _UnitMeans(p if is_imputed else 0, units)
    # The tests need no substitute for a replicate while the unit has a measured one.
    of_measured = _UnitMeans(p if recipe.has_expected_values else 0, units)
    covariates, weights = _UnitMeans(len(recipe.covariates), units), _UnitMeans(1, units)
    supplementary = [_UnitMeans(1, units) for _ in recipe.supplementary]
    for load in loaders(rows, recipe, "Averaging"):
        batch = load()
        here, masses = unit_of_row[batch.places], batch.masses
        values.add(batch.values, masses, here)
        original.add(batch.original if is_transformed else batch.original[:0], masses, here)
        measured.add(1.0 - batch.gaps, masses, here)
        if recipe.has_expected_values:
            of_measured.add(batch.values * ~batch.gaps, masses, here)
        covariates.add(batch.covariates, masses, here)
        weights.add(batch.weights[None], batch.counts.astype(float), here)
        for means, row in zip(supplementary, batch.supplementary, strict=True):
            present = ~np.isnan(row)
            means.add(row[None, present], masses[present], here[present])
    means_of_units, shares = values.result(), measured.result()
    if recipe.has_expected_values:
        np.divide(of_measured.result(), shares, out=means_of_units, where=shares > 0)
    whole = replace(
        Rows.of(means_of_units, groups[first_rows]),
        original=original.result(),
        gaps=shares == 0,
        covariates=covariates.result(),
        supplementary=np.array([means.result() for means in supplementary]).reshape(-1, units),
        weights=weights.result()[0],
        lines=np.concatenate([piece.lines for piece in rows])[first_rows],
        labels=_labels(rows, factor, unpooled, first_rows, table_groups).clone,
    )
    return Means(rows, unit_of_row, first_rows, unpooled, recipe.variables, whole)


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
            "group": pl.Series([*group_names, None]).gather(groups),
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
