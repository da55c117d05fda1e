"""One pass over the individuals: coordinates, leave-one-out allocation and outliers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from ..common.arrays import Floats, Ints, Mask, ReadOnly, largest, ratio
from ..prepare.dataset import Batch, clean_labels
from .allocation import Placed, Rule
from .moments import Moments

LEADERS = 50
_MOST_KEPT, _MOST_CELLS = 1_000_000, 10_000_000
# A squared distance below this is an individual at the mean, whose angles are undefined.
_AT_THE_MEAN = 1e-20


def cos2(coordinates: Floats, norms: Floats | None = None) -> Floats:
    """Squared coordinates over their sum, or over the given squared norms."""
    squares = coordinates**2
    whole = squares.sum(1) if norms is None else norms
    return ratio(squares, np.where(whole > _AT_THE_MEAN, whole, 0)[:, None])


@dataclass(frozen=True)
class Individuals(ReadOnly):
    """In file order, with coordinates of unit total variance."""

    names: pl.Series
    groups: Ints
    weights: Floats
    coordinates: Floats
    norms: Floats

    def labels(self, rows: Ints | None = None) -> tuple[str, ...]:
        return clean_labels(self.names if rows is None else self.names.gather(rows))


@dataclass(frozen=True)
class Outliers(ReadOnly):
    """The farthest from their own barycentre first. count includes those not listed."""

    count: int
    labels: tuple[str, ...]
    lines: Ints
    groups: Ints
    distances: Floats
    p: Floats


@dataclass(frozen=True)
class Validation(ReadOnly):
    """Confusion tables have the true group by row. Leave-one-out needs n − r above the dimension."""

    confusion: Ints
    loo_confusion: Ints | None
    # The hit rate of allocating at random by the priors, and of always naming the largest group.
    chance_rate: float
    majority_rate: float
    outliers: Outliers

    @property
    def hit_rate(self) -> float | None:
        table = self.loo_confusion
        return None if table is None else float(np.trace(table) / table.sum())


def survey(rule: Rule, *, keep_all: bool = False) -> tuple[Individuals, Validation, Floats]:
    """The individuals, their allocation, and the correlations of the supplementary variables.

    Of very many individuals it keeps a fixed sample, small groups whole, and the leading contributors.
    """
    dataset, t = rule.space.dataset, len(rule.axes.eigenvalues)
    r, sizes = len(dataset.groups), np.array(dataset.group_sizes)
    share = 1 if keep_all else min(_MOST_KEPT, _MOST_CELLS / t) / dataset.n
    odds, random = np.maximum(share, 1000 / sizes), np.random.default_rng(0)
    kept = _Keeper(t, dataset.n if share >= 1 else int(1.02 * np.minimum(odds, 1) @ sizes) + 10_000)
    confusion, loo_confusion = np.zeros((2, r * r), dtype=int)
    bounds, outliers = rule.outlier_bounds(), _OutlierList()
    extras = [Moments(1, t + 1) for _ in dataset.supplementary_variables]
    for seen in dataset.map("Allocating", partial(_look, rule)):
        batch, groups, weights, placed = seen.batch, seen.batch.groups, seen.weights, seen.placed
        confusion += seen.confusion
        loo_confusion += seen.loo_confusion
        outliers.add(batch, seen.own_distances, seen.own_distances > bounds[groups])
        rows: Ints | slice = slice(None)
        if share < 1:
            chosen = random.random(len(groups)) < odds[groups]
            chosen[kept.leaders(weights * (placed.coordinates**2).sum(0))] = True
            rows = np.flatnonzero(chosen)
        kept.add(batch, rows, weights, placed.coordinates, placed.norms)
        for moments, values in zip(extras, batch.supplementary, strict=True):
            present = ~np.isnan(values)
            if present.any():
                pairs = np.vstack([values, placed.coordinates])[:, present]
                moments.add(pairs, np.zeros(pairs.shape[1], int), weights[present])
    validation = Validation(
        confusion.reshape(r, r),
        loo_confusion.reshape(r, r) if rule.can_leave_one_out else None,
        float(rule.priors @ sizes / dataset.n),
        float(sizes.max() / dataset.n),
        outliers.result(rule),
    )
    return kept.result(), validation, _first_correlations(extras, t)


@dataclass(frozen=True)
class _Seen:
    batch: Batch
    weights: Floats
    placed: Placed
    own_distances: Floats
    confusion: Ints
    loo_confusion: Ints


def _look(rule: Rule, batch: Batch) -> _Seen:
    placed, groups, r = rule.place(batch.values), batch.groups.astype(np.intp), len(rule.priors)
    weights = batch.weights_or_ones / rule.space.total_weight
    left_out = rule.leave_one_out(placed.distances, batch) if rule.can_leave_one_out else placed.distances
    tables = [
        np.bincount(groups * r + rule.allocate(d), minlength=r * r) for d in (placed.distances, left_out)
    ]
    return _Seen(batch, weights, placed, placed.distances[groups, np.arange(len(groups))], *tables)


def _first_correlations(extras: Sequence[Moments], t: int) -> Floats:
    correlations = np.full((len(extras), t), np.nan)
    for row, moments in zip(correlations, extras, strict=True):
        if moments.weights.any():
            total = moments.total()
            row[:] = ratio(total[0, 1:], np.sqrt(total[0, 0] * np.diag(total)[1:]))
    return correlations


class _Keeper:
    """Collects individuals in one array, since joining pieces would hold them twice."""

    def __init__(self, t: int, room: int) -> None:
        self._numbers, self._count = np.empty((t + 2, room)), 0
        self._names: list[pl.Series] = []
        self._groups: list[Ints] = []
        self._best: Floats = np.zeros(LEADERS)

    def leaders(self, contributions: Floats) -> Ints:
        """The rows that are among the largest contributors so far."""
        rows = largest(contributions / contributions.max(initial=1e-300), LEADERS)
        self._best = np.sort(np.append(self._best, contributions[rows]))[-LEADERS:]
        return rows.compress(contributions[rows] >= self._best[0])

    def add(self, batch: Batch, rows: Ints | slice, *numbers: Floats) -> None:
        self._names.append(batch.labels()[rows])
        self._groups.append(batch.groups[rows])
        start, self._count = self._count, self._count + len(self._groups[-1])
        if self._count > self._numbers.shape[1]:
            self._numbers = np.hstack([self._numbers, np.empty((len(self._numbers), self._count))])
        room = self._numbers[:, start : self._count]
        room[0], room[1:-1], room[-1] = (part[..., rows] for part in numbers)

    def result(self) -> Individuals:
        numbers = self._numbers[:, : self._count]
        groups = np.concatenate(self._groups)
        return Individuals(pl.concat(self._names), groups, numbers[0], numbers[1:-1].T, numbers[-1])


class _OutlierList:
    def __init__(self) -> None:
        self._count = 0
        self._farthest: list[tuple[float, str, int, int]] = []

    def add(self, batch: Batch, distances: Floats, outlying: Mask) -> None:
        rows = np.flatnonzero(outlying)
        self._count += len(rows)
        if rows.size:
            rows = rows[largest(distances[rows], LEADERS)]
            labels = clean_labels(batch.labels().gather(rows))
            self._farthest += zip(distances[rows], labels, batch.lines[rows], batch.groups[rows], strict=True)
            self._farthest = sorted(self._farthest, reverse=True)[:LEADERS]

    def result(self, rule: Rule) -> Outliers:
        distances, labels, lines, groups = zip(*self._farthest, strict=True) if self._count else [()] * 4
        squared, codes = np.array(distances, float), np.array(groups, int)
        return Outliers(
            self._count, labels, np.array(lines, int), codes, squared, rule.outlier_p(squared, codes)
        )
