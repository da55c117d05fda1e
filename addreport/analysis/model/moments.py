"""Each group's weight, mean and scatter: all that a model needs of the rows."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from ...common.arrays import Floats, add_by_code, in_runs, members
from ...prepare.rows import Rows, joined
from .scatter import LinearMap, Products, Residuals

# Once rows are taken out, a sum of squares that fell to this share of itself is rounding.
_CANCELLED = 1e-12
# Larger scatter matrices are computed one at a time, as they are merged.
_MOST_CELLS_AT_ONCE = 2_000_000

# Applies a function to each batch of some rows, perhaps on several threads.
Mapper = Callable[[Callable[[Rows], Any]], Iterable[Any]]


class Moments(Struct, frozen=True, dict=True):
    """Of d variables in r groups. In a fold, a group may have no rows."""

    # Individuals, and their total weight.
    sizes: Floats
    weights: Floats
    # The means are origin + offsets, r × d, so that a large offset costs no digits.
    origin: Floats
    offsets: Floats
    scatter: Products | Residuals
    # 2 × r × d: the least and the greatest value, less the mean. None if they are not known.
    extremes: Floats | None = None

    @property
    def n(self) -> float:
        return float(self.sizes.sum())

    @property
    def df(self) -> int:
        """The degrees of freedom within the groups."""
        return round(self.n) - int(np.count_nonzero(self.sizes))

    @cached_property
    def shares(self) -> Floats:
        return self.weights / float(self.weights.sum())

    @property
    def mean(self) -> Floats:
        return self.origin + self.shares @ self.offsets

    @property
    def means(self) -> Floats:
        return self.origin + self.offsets

    @cached_property
    def barycentres(self) -> Floats:
        """G, r × d: the groups' means less the overall one."""
        return self.offsets - self.shares @ self.offsets

    @property
    def between(self) -> Floats:
        """C, r × d, with B = CᵀC."""
        return self.barycentres * np.sqrt(self.shares)[:, None]

    @cached_property
    def within_variances(self) -> Floats:
        return np.asarray(self.scatter.squares().sum(0) / self.weights.sum())

    @property
    def variances(self) -> Floats:
        return self.within_variances + self.shares @ self.barycentres**2

    @property
    def group_variances(self) -> Floats:
        return self.scatter.squares() / self.weights[:, None]

    def group_covariances(self) -> Floats:
        """r × d × d. Like all the variances here, they have the weight as divisor."""
        return self.scatter.by_group() / np.where(self.sizes > 0, self.weights, np.inf)[:, None, None]

    def unbiased_covariances(self) -> Floats:
        """The same with the divisor n_g − 1."""
        return np.asarray(
            self.group_covariances() * (self.sizes / np.maximum(self.sizes - 1, 1))[:, None, None]
        )

    def within(self) -> Floats:
        """W."""
        return self.scatter.pooled() / float(self.weights.sum())

    def total(self) -> Floats:
        """V = W + B."""
        return self.within() + self.between.T @ self.between

    def within_times(self, columns: Floats) -> Floats:
        """W times d × k columns, which for a wide table needs no d × d matrix."""
        return self.scatter.times(columns) / float(self.weights.sum())

    def mapped(self, change: LinearMap) -> "Moments":
        """The moments of new variables."""
        scatter = self.scatter.mapped(change)
        return Moments(self.sizes, self.weights, change(self.origin), change(self.offsets), scatter)

    def by_group(self) -> "Moments":
        """With a scatter matrix for each group."""
        return replace(self, scatter=Products(self.scatter.by_group()))

    def pooled(self) -> "Moments":
        """With one scatter matrix for all the groups."""
        return replace(self, scatter=Products(self.scatter.pooled()[None]))

    def without(self, fold: Iterable[Rows]) -> "Moments":
        """Less some of the rows, which costs no pass over the others."""
        before = self.scatter.by_group()
        sizes, weights, scatter = self.sizes.copy(), self.weights.copy(), before.copy()
        r, is_pooled = len(sizes), len(scatter) == 1
        # The fold's weighted residuals, summed by group.
        sums = np.zeros(self.offsets.T.shape)
        for rows in fold:
            residuals = stacked(rows) - self.means[rows.groups].T
            weighted = residuals * rows.masses
            add_by_code(sums, rows.groups, weighted)
            sizes -= np.bincount(rows.groups, rows.counts, r)
            weights -= np.bincount(rows.groups, rows.masses, r)
            for group, inside in [(0, slice(None))] if is_pooled else members(rows.groups):
                scatter[group] -= weighted[:, inside] @ residuals[:, inside].T
        weights[sizes == 0] = 0
        # Each mean moves away from the fold, and the scatter about the new mean is that much smaller.
        shifts = (sums / np.where(sizes > 0, weights, np.inf)).T
        scatter -= shifts.T @ sums.T if is_pooled else shifts[:, :, None] * sums.T[:, None]
        remains = np.einsum("gjj->gj", scatter) > _CANCELLED * np.einsum("gjj->gj", before)
        scatter *= remains[:, :, None] & remains[:, None, :]
        return Moments(sizes, weights, self.origin, self.offsets - shifts, Products(scatter))


def stacked(rows: Rows) -> Floats:
    """The covariates above the variables, which is how moments hold them."""
    return np.vstack([rows.covariates, rows.values]) if len(rows.covariates) else rows.values


def moments_of(rows: Rows, r: int) -> Moments:
    return gather(lambda work: [work(rows)], r, len(rows), len(rows.covariates) + len(rows.values))


def gather(each_batch: Mapper, r: int, m: int, d: int) -> Moments:
    """In one pass over m rows of d covariates and variables, and in whichever form takes less room."""
    if m < r * d:
        return _with_residuals(joined(each_batch(lambda rows: rows)), r)
    if r * d * d > _MOST_CELLS_AT_ONCE:
        return _merged(each_batch(_parts), r, d)
    return _merged(each_batch(lambda rows: list(_parts(rows))), r, d)


class _Part(NamedTuple):
    """One group within one batch. Its mean is origin + offset, and its extremes are less the origin."""

    group: int
    size: float
    weight: float
    origin: Floats
    offset: Floats
    extremes: Floats
    # d × m or d × d: the weighted residuals, or their products.
    scatter: Floats


def _centred(rows: Rows) -> Iterator[_Part]:
    # One copy in the order of the groups reads the batch once, and not once for each.
    order, starts = in_runs(rows.groups)
    ordered, groups, masses = stacked(rows).take(order, axis=1), rows.groups[order], rows.masses[order]
    sizes, weights = np.add.reduceat(rows.counts[order], starts), np.add.reduceat(masses, starts)
    origins = ordered[:, starts].T
    extremes = np.array(
        [end.reduceat(ordered, starts, axis=1).T - origins for end in (np.minimum, np.maximum)]
    )
    is_weighted = (masses != 1).any()
    for i, own in enumerate(map(slice, starts, [*starts[1:], None])):
        block = ordered[:, own]
        block -= origins[i, :, None]
        offset = block @ masses[own] / weights[i]
        block -= offset[:, None]
        if is_weighted:
            block *= np.sqrt(masses[own])
        yield _Part(groups[starts[i]], sizes[i], weights[i], origins[i], offset, extremes[:, i], block)


def _parts(rows: Rows) -> Iterator[_Part]:
    return (part._replace(scatter=part.scatter @ part.scatter.T) for part in _centred(rows))


def _with_residuals(rows: Rows, r: int) -> Moments:
    parts = list(_centred(rows))
    (sizes, weights), origin = np.zeros((2, r)), parts[0].origin
    offsets = np.zeros((r, len(origin)))
    for part in parts:
        sizes[part.group], weights[part.group] = part.size, part.weight
        offsets[part.group] = (part.origin - origin) + part.offset
    residuals = np.hstack([part.scatter for part in parts]).T
    groups = np.concatenate([np.full(part.scatter.shape[1], part.group) for part in parts])
    return Moments(sizes, weights, origin, offsets, Residuals(residuals, groups, r))


def _merged(batches: Iterable[Iterable[_Part]], r: int, d: int) -> Moments:
    """By the update of Chan, Golub and LeVeque (1983): the two scatters, plus that of the two means."""
    sizes, weights = np.zeros((2, r))
    offsets, scatter = np.zeros((r, d)), np.zeros((r, d, d))
    lows, highs = np.full((r, d), np.inf), np.full((r, d), -np.inf)
    origin: Floats | None = None
    for part in (part for parts in batches for part in parts):
        origin, g = part.origin if origin is None else origin, part.group
        start, share = part.origin - origin, part.weight / (weights[g] + part.weight)
        shift = start + part.offset - offsets[g]
        scatter[g] += part.scatter
        scatter[g] += np.outer(shift * (weights[g] * share), shift)
        offsets[g] += shift * share
        sizes[g] += part.size
        weights[g] += part.weight
        lows[g] = np.minimum(lows[g], start + part.extremes[0])
        highs[g] = np.maximum(highs[g], start + part.extremes[1])
    assert origin is not None
    return Moments(sizes, weights, origin, offsets, Products(scatter), np.array([lows, highs]) - offsets)
