"""Individuals that lie too far from their own group, judged by that group's own spread."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from scipy import special

from ..common.arrays import Floats, Ints, ReadOnly, members, squared_lengths
from ..prepare.dataset import Batch, clean_labels
from .individuals import LEADERS
from .inference import LEVEL
from .moments import Moments, Part
from .space import TOLERANCE, Space

OutlierTest = Literal["own_covariance", "grubbs"]
# Of three rounded values, two are too often equal for the third to be judged by them.
_FEWEST = 4


@dataclass(frozen=True)
class Outliers(ReadOnly):
    """The surest first. count includes those not listed."""

    count: int
    labels: tuple[str, ...]
    lines: Ints
    groups: Ints
    # D² in the group's own covariance; in the pooled one where Grubbs' test was used.
    distances: Floats
    # After Bonferroni's adjustment for all n individuals.
    p: Floats
    methods: tuple[OutlierTest, ...]
    # The groups in which nobody could be tested.
    untested: tuple[str, ...]


class Stray(NamedTuple):
    """One outlying row."""

    p: float
    distance: float
    label: str
    line: int
    group: int
    individuals: int


def _beta_p(shares: Floats, k: int, df: float) -> Floats:
    """A residual's share of a scatter matrix of k variables is Beta(k/2, (df − k)/2) (Wilks 1963)."""
    return np.asarray(special.betainc((df - k) / 2, k / 2, np.maximum(1 - shares, 0)))


def _beta_bound(p: float, k: int, df: float) -> float:
    return float(1 - special.betaincinv((df - k) / 2, k / 2, p))


class OutlierSearch:
    """A group too small for its covariance has each variable tested alone, by Grubbs' (1950) test.

    Indicators take no part. Weights take none either: they say nothing of where an individual may lie.
    """

    def __init__(self, space: Space) -> None:
        dataset = space.dataset
        self._space, self._n, self._sizes = space, dataset.n, np.array(dataset.group_sizes)
        self._pooled_df = dataset.n - len(self._sizes)
        is_indicator = np.array([variable.category is not None for variable in dataset.variables])
        measured = np.flatnonzero(~space.projection[is_indicator].any(axis=0))
        self._projection, self._k = space.projection[:, measured], len(measured)
        self._methods: dict[int, OutlierTest] = {}
        # For each group: the root of S⁻¹, and a pooled D² below which no member can be an outlier.
        self._roots: dict[int, Floats] = {}
        self._harmless = np.full(len(self._sizes), np.inf)
        if self._k:
            covariances = space.group_covariances[:, measured[:, None], measured]
            pooled = np.tensordot(space.group_weights, covariances, 1) * self._n / self._pooled_df
            self._centres: Floats = space.barycentres @ self._projection
            self._means: Floats = self._centres
            if dataset.weights:
                self._means, covariances = self._unweighted()
            self._covariances = covariances * (self._sizes / np.maximum(self._sizes - 1, 1))[:, None, None]
            for group in np.flatnonzero(self._sizes >= _FEWEST).tolist():
                self._choose_test(group, pooled)

    def _measured(self, values: Floats) -> Floats:
        return self._projection.T @ self._space.standardise(values)

    def _unweighted(self) -> tuple[Floats, Floats]:
        moments = Moments(len(self._sizes), self._k)

        def measure(batch: Batch) -> list[Part]:
            counts = None if batch.counts is None else batch.counts.astype(float)
            return list(moments.measure(self._measured(batch.values), batch.groups, counts))

        for parts in self._space.source.map("Summing", measure):
            moments.merge(parts)
        return moments.means, moments.scatter / moments.weights[:, None, None]

    def _choose_test(self, group: int, pooled: Floats) -> None:
        size, k = self._sizes[group], self._k
        # Below twice as many individuals as variables, the Beta test could find next to nothing.
        if size > 2 * k:
            spectrum, vectors = np.linalg.eigh(self._covariances[group])
            if spectrum[0] > TOLERANCE * spectrum[-1]:
                root = self._roots[group] = (vectors / np.sqrt(spectrum)).T
                self._methods[group] = "own_covariance"
                # The own distance is at most `stretch` times the pooled one, plus that between the means.
                stretch = np.linalg.eigvalsh(root @ pooled @ root.T)[-1]
                bound = np.sqrt(_beta_bound(LEVEL / self._n, k, size - 1) * (size - 1) ** 2 / size)
                gap = np.linalg.norm(root @ (self._means[group] - self._centres[group]))
                self._harmless[group] = max(bound - gap, 0) ** 2 / stretch * (1 - 1e-9)
                return
        if self._pooled_df > self._space.dimension:
            self._methods[group] = "grubbs"
            share = _beta_bound(LEVEL / self._n, self._space.dimension, self._pooled_df)
            self._harmless[group] = share * self._pooled_df * (1 - 1 / size)

    def strays(self, batch: Batch, pooled_distances: Floats) -> list[Stray]:
        """Given each row's D² to its own barycentre in the pooled covariance. Threads can share it."""
        suspects = np.flatnonzero(pooled_distances > self._harmless[batch.groups])
        if not suspects.size:
            return []
        p, distances = np.ones(len(suspects)), pooled_distances[suspects]
        values = self._measured(batch.values.take(suspects, axis=1))
        for group, inside in members(batch.groups[suspects]):
            size, residuals = self._sizes[group], values[:, inside] - self._means[group][:, None]
            to_share = size / (size - 1) ** 2
            if self._methods[group] == "own_covariance":
                distances[inside] = squared_lengths(self._roots[group] @ residuals)
                beyond = inside[
                    distances[inside] * to_share > _beta_bound(LEVEL / self._n, self._k, size - 1)
                ]
                p[beyond] = _beta_p(distances[beyond] * to_share, self._k, size - 1)
            else:
                variances = np.maximum(self._covariances[group].diagonal(), TOLERANCE)[:, None]
                alone = self._k * _beta_p((residuals**2 / variances).max(0) * to_share, 1, size - 1)
                # Rounding can make a few values agree closely, so the pooled test must concur.
                pooled_share = distances[inside] / (self._pooled_df * (1 - 1 / size))
                p[inside] = np.maximum(alone, _beta_p(pooled_share, self._space.dimension, self._pooled_df))
        found = np.flatnonzero(p * self._n < LEVEL)
        rows = suspects[found]
        labels = clean_labels(batch.labels().gather(rows)) if rows.size else ()
        counts = np.ones(len(rows), int) if batch.counts is None else batch.counts[rows]
        columns = (
            p[found] * self._n,
            distances[found],
            labels,
            batch.lines[rows],
            batch.groups[rows],
            counts,
        )
        return [Stray(*stray) for stray in zip(*columns, strict=True)]

    def result(self, strays: list[Stray]) -> Outliers:
        listed = sorted(strays, key=lambda stray: (stray.p, -stray.distance, stray.label))[:LEADERS]
        names = self._space.dataset.groups
        return Outliers(
            int(sum(stray.individuals for stray in strays)),
            tuple(stray.label for stray in listed),
            np.array([stray.line for stray in listed], int),
            np.array([stray.group for stray in listed], int),
            np.array([stray.distance for stray in listed], float),
            np.array([stray.p for stray in listed], float),
            tuple(self._methods[stray.group] for stray in listed),
            tuple(name for group, name in enumerate(names) if group not in self._methods),
        )
