"""Each group's means, spreads and quartiles in the original units."""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np
from msgspec import Struct

from ...common.arrays import Floats, Ints, Mask, ReadOnly, distinct, members, ratio
from ...prepare.dataset import Dataset
from ...prepare.rows import Rows
from ..study.cells import SecondFactor
from ..study.study import Study

# Tukey's whiskers reach the last value within so many interquartile ranges of the box.
_WHISKER = 1.5
_MOST_BEYOND = 20
# Numbers sorted in one pass for the exact quartiles.
_MOST_CELLS = 20_000_000


class Descriptives(ReadOnly, frozen=True):
    """r × p by group, and p overall. Deviations have divisor n − 1."""

    means: Floats
    deviations: Floats
    overall_means: Floats
    overall_deviations: Floats


class BoxSummaries(ReadOnly, frozen=True):
    """r × p: quartiles and whiskers, from so many rows."""

    low: Floats
    q1: Floats
    median: Floats
    q3: Floats
    high: Floats
    # By group and variable, the farthest values past the whiskers.
    beyond: tuple[tuple[Floats, ...], ...]
    rows: int
    least: Floats
    greatest: Floats


class CellSummaries(ReadOnly, frozen=True):
    """The c cells of a second factor that have any individual, level by level. Matrices are c × p."""

    groups: Ints
    levels: Ints
    means: Floats
    deviations: Floats
    # Sorting every row is slow, and most tables show none.
    quartiles: Callable[[], BoxSummaries]


class Description(Struct, frozen=True, eq=False, dict=True):
    study: Study
    # The same with every prepared variable, of which a selection keeps only some.
    prepared: Study
    factor: SecondFactor | None

    @cached_property
    def descriptives(self) -> Descriptives:
        dataset, model = self.study.dataset, self.study.model
        means = model.group_means
        variances: Floats = model.moments.group_variances * model.deviations**2
        if dataset.is_transformed or dataset.covariates:
            means, variances = _original_moments(dataset, dataset.group_codes())
        sizes, shares = model.moments.sizes[:, None], model.moments.shares
        overall_variances = shares @ (variances + (means - shares @ means) ** 2)
        return Descriptives(
            means,
            np.sqrt(variances * ratio(sizes, sizes - 1)),
            shares @ means,
            np.sqrt(overall_variances * dataset.n / (dataset.n - 1)),
        )

    @cached_property
    def is_binary(self) -> Mask:
        """For each variable: whether it is only ever 0 or 1, as a category's indicator is."""
        values = self.study.rows.original
        found = ((values == 0) | (values == 1)).all(1)
        if found.any() and not self.study.sample.is_complete:
            batches = self.study.dataset.map(
                "Describing", lambda rows: np.isin(rows.original[found], (0, 1)).all(1)
            )
            found[found.nonzero()] = np.all(list(batches), axis=0)
        return np.asarray(found)

    @cached_property
    def by_cell(self) -> CellSummaries:
        assert self.factor
        dataset, sizes = self.study.dataset, self.factor.sizes
        cells, of_row = distinct(self.factor.codes * len(sizes) + dataset.group_codes())
        levels, groups = np.divmod(cells, len(sizes))
        (means, variances), own = _original_moments(dataset, of_row), sizes[groups, levels]
        deviations = np.sqrt(variances * ratio(own * 1.0, own - 1.0)[:, None])
        return CellSummaries(groups, levels, means, deviations, partial(exact_boxes, dataset, of_row))

    def boxes(self, variables: Ints | slice = slice(None), log_offsets: Floats | None = None) -> BoxSummaries:
        """Quartiles and whiskers; from a sample, if the rows are very many."""
        rows = self.study.rows
        sizes = np.bincount(rows.groups, minlength=self.study.r)
        return boxes_of(rows.original[variables], rows.groups, rows.weights, sizes, log_offsets)

    @cached_property
    def quartiles(self) -> BoxSummaries:
        """The same from every row."""
        dataset = self.study.dataset
        return self.boxes() if self.study.sample.is_complete else exact_boxes(dataset, dataset.group_codes())


def _original_moments(dataset: Dataset, groups: Ints) -> tuple[Floats, Floats]:
    """r × p means and variances. Sums start from a member of each group, so an offset costs no digits."""
    origins = dataset.rows_at(np.unique(groups, return_index=True)[1]).original

    def sums_of(rows: Rows) -> Floats:
        masses, sums = rows.masses, np.zeros((3, *origins.shape))
        for group, inside in members(groups[rows.places]):
            differences, own = rows.original.take(inside, axis=1), masses[inside]
            differences -= origins[:, [group]]
            sums[0, :, group] = own.sum()
            sums[1:, :, group] = differences @ own, differences**2 @ own
        return sums

    weights, *sums = np.asarray(sum(dataset.map("Describing", sums_of)))
    offsets, squares = sums / weights
    return (origins + offsets).T, np.maximum(squares - offsets**2, 0).T


def boxes_of(
    values: Floats, groups: Ints, weights: Floats, sizes: Ints, log_offsets: Floats | None = None
) -> BoxSummaries:
    """Quartiles of p × m values by linear interpolation, R's type 7.

    A group's weights are scaled to add up to its size, and a row then fills that many ranks.
    Where a variable's log offset is not NaN, its whiskers are judged on the scale of ln(value + offset).
    """
    summary = np.full((7, len(sizes), len(values)), np.nan)
    beyond: list[tuple[Floats, ...]] = [(np.zeros(0),) * len(values)] * len(sizes)
    for group, inside in members(groups):
        size, own = sizes[group], values.take(inside, axis=1)
        order = np.argsort(own, axis=1)
        ordered = np.take_along_axis(own, order, 1)
        # The last rank that each row fills, counted from 1.
        ends = weights[inside][order].cumsum(1) * (size / weights[inside].sum())
        q1, median, q3 = (_at_rank(ordered, ends, share * (size - 1)) for share in (0.25, 0.5, 0.75))
        each, first, third = (_on_scale(some, log_offsets) for some in (ordered, q1, q3))
        excess = np.maximum(first - each, each - third) - _WHISKER * (third - first)
        low = np.where(excess <= 0, ordered, q1).min(1, keepdims=True)
        high = np.where(excess <= 0, ordered, q3).max(1, keepdims=True)
        summary[:, group] = np.hstack([low, q1, median, q3, high, ordered[:, :1], ordered[:, -1:]]).T
        farthest = np.take_along_axis(ordered, np.argsort(-excess, axis=1)[:, :_MOST_BEYOND], 1)
        counts = (excess > 0).sum(1).tolist()
        beyond[group] = tuple(row[:count] for row, count in zip(farthest, counts, strict=True))
    low, q1, median, q3, high, least, greatest = summary
    return BoxSummaries(low, q1, median, q3, high, tuple(beyond), len(groups), least, greatest)


def _on_scale(values: Floats, log_offsets: Floats | None) -> Floats:
    if log_offsets is None:
        return values
    return np.where(np.isnan(log_offsets[:, None]), values, np.log(values + log_offsets[:, None]))


def _at_rank(ordered: Floats, ends: Floats, rank: float) -> Floats:
    """p × 1: the value at a rank counted from 0, which may lie between two individuals."""
    below, above = (
        np.take_along_axis(ordered, (ends < whole + 0.5).sum(1, keepdims=True), 1)
        for whole in (np.floor(rank), np.ceil(rank))
    )
    return np.asarray(below + (above - below) * (rank % 1))


def exact_boxes(dataset: Dataset, groups: Ints) -> BoxSummaries:
    """From every row, a few variables at a time."""
    sizes = np.bincount(groups, dataset.row_counts()).astype(int)
    weights = np.hstack([batch.masses for batch in dataset.batches("Weighing")])
    step, parts = max(1, _MOST_CELLS // len(groups)), []
    for start in range(0, len(dataset.variables), step):
        values = [batch.original[start : start + step].copy() for batch in dataset.batches("Sorting")]
        parts.append(boxes_of(np.hstack(values), groups, weights, sizes))
    joined = {
        name: np.hstack([getattr(part, name) for part in parts])
        for name in ("low", "q1", "median", "q3", "high", "least", "greatest")
    }
    beyond = tuple(sum((part.beyond[group] for part in parts), ()) for group in range(len(sizes)))
    return BoxSummaries(**joined, beyond=beyond, rows=len(groups))
