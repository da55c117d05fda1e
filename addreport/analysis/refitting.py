"""Fitting again without some rows: the adjustment, the selection, and the moments that a rule needs."""

from collections.abc import Iterable

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from ..common.arrays import Floats, Ints, add_by_code, members, squared_lengths
from .forward import forward
from .moments import Moments
from .rows import Reader, Rows
from .space import TOLERANCE
from .study import Study


class Refit(Struct, frozen=True):
    """The moments of k variables in the rows that remain. A group may have none."""

    # (c + d) × k: from the stacked covariates and values to those variables.
    transform: Floats
    sizes: Floats
    weights: Floats
    means: Floats
    # Weighted scatter within the groups: 1 × k × k if pooled, r × k × k if by group.
    scatter: Floats

    @property
    def df(self) -> float:
        return float(self.sizes.sum() - (self.sizes > 0).sum())

    def allocate(self, stacked: Floats, priors: Floats) -> Ints:
        """By the linear rule if the scatter is pooled, and by the quadratic one if not."""
        values, k = self.transform.T @ stacked, self.transform.shape[1]
        costs = np.full((len(priors), values.shape[1]), np.inf)
        if len(self.scatter) == 1:
            present = np.flatnonzero(self.sizes > 0)
            covariance = self.scatter[0] / self.weights.sum() * self.sizes.sum() / self.df
            means = self.means[present]
            slopes = np.linalg.solve(_definite(covariance), means.T).T
            costs[present] = (slopes * means).sum(1, keepdims=True) - 2 * slopes @ values
        else:
            for group in np.flatnonzero(self.sizes > k):
                size = self.sizes[group]
                root = np.linalg.cholesky(
                    _definite(self.scatter[group] / self.weights[group] * size / (size - 1))
                )
                distances = squared_lengths(np.linalg.solve(root, values - self.means[group][:, None]))
                costs[group] = distances + 2 * np.log(root.diagonal()).sum()
        return np.asarray((costs - 2 * np.log(priors)[:, None]).argmin(0))


def _definite(covariance: Floats) -> Floats:
    """A rare category may have left with the fold, and its indicator's variance with it."""
    return covariance + TOLERANCE / 100 * np.eye(len(covariance))


def starting_rows(study: Study, rows: Rows, *, select: bool) -> Rows:
    """The covariates stacked on what a refit starts from: all the candidates, or else the basis."""
    values = rows.values if select else study.space.projection.T @ rows.values
    return replace(rows, values=np.vstack([rows.covariates, values]))


class Refitter:
    """Takes a fold out of the moments of all the rows, which costs no pass over the others."""

    def __init__(self, read: Reader, r: int, *, select: bool, by_group: bool) -> None:
        self._select, self._by_group, self._sizes = select, by_group, np.zeros(r)
        moments: Moments | None = None
        for rows in read():
            moments = moments or Moments(r, len(rows.values))
            moments.add(rows.values, rows.groups, rows.masses)
            self._sizes += np.bincount(rows.groups, rows.counts, r)
            self._c = len(rows.covariates)
        assert moments
        self._weights, self._means = moments.weights, moments.means
        self._scatter = moments.scatter if by_group else moments.scatter.sum(0, keepdims=True)

    def without(self, fold: Iterable[Rows]) -> Refit:
        r = len(self._sizes)
        sizes, weights, scatter = self._sizes.copy(), self._weights.copy(), self._scatter.copy()
        # The fold's weighted residuals, summed by group.
        sums = np.zeros(self._means.T.shape)
        for rows in fold:
            residuals = rows.values - self._means[rows.groups].T
            weighted = residuals * rows.masses
            add_by_code(sums, rows.groups, weighted)
            sizes -= np.bincount(rows.groups, rows.counts, r)
            weights -= np.bincount(rows.groups, rows.masses, r)
            for group, inside in members(rows.groups) if self._by_group else [(0, slice(None))]:
                scatter[group] -= weighted[:, inside] @ residuals[:, inside].T
        weights[sizes == 0] = 0
        # Each mean moves away from the fold, and the scatter about the new mean is that much smaller.
        shifts = (sums / np.where(sizes > 0, weights, np.inf)).T
        scatter -= shifts[:, :, None] * sums.T[:, None] if self._by_group else shifts.T @ sums.T
        return self._fit_steps(sizes, weights, self._means - shifts, scatter)

    def _fit_steps(self, sizes: Floats, weights: Floats, means: Floats, scatter: Floats) -> Refit:
        c, within = self._c, scatter.sum(0)
        transform = np.eye(len(within))[:, c:]
        if c:
            transform[:c] = -np.linalg.pinv(within[:c, :c], TOLERANCE, hermitian=True) @ within[:c, c:]
        if self._select:
            present, shares = sizes > 0, weights / weights.sum()
            between = ((means - shares @ means) * np.sqrt(shares)[:, None])[present] @ transform
            adjusted_within = within[c:, c:] + within[c:, :c] @ transform[:c]
            df = max(1, int(sizes.sum() - present.sum() - c))
            chosen, _ = forward(adjusted_within / weights.sum() + between.T @ between, between, df)
            transform = transform[:, chosen]
        if c or self._select:
            means, scatter = means @ transform, transform.T @ scatter @ transform
        return Refit(transform, sizes, weights, means, scatter)
