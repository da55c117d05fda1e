"""Individuals that lie too far from their own group, judged by that group's own spread."""

from typing import Literal, NamedTuple

import numpy as np
from msgspec.structs import replace
from scipy import special

from ..common.arrays import Floats, Ints, ReadOnly, members, squared_lengths
from ..prepare.dataset import Batch, clean_labels
from .allowances import LongTail, imputed_variances, rounding_variances
from .individuals import LEADERS
from .inference import LEVEL
from .moments import Moments, Part
from .normality import find_skewed
from .rows import Rows
from .space import TOLERANCE, Space
from .study import Study
from .suspects import refit, rows_at

OutlierTest = Literal["own_covariance", "grubbs"]
# Of three rounded values, two are too often equal for the third to be judged by them.
_FEWEST = 4


class Outliers(ReadOnly, frozen=True):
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
    # The tests that were applied to any group, and the groups in which nobody could be tested.
    used: tuple[OutlierTest, ...]
    untested: tuple[str, ...]


class Stray(NamedTuple):
    """One outlying row."""

    p: float
    distance: float
    label: str
    line: int
    place: int
    group: int
    individuals: int


def _beta_p(shares: Floats, k: int, df: float) -> Floats:
    """A residual's share of a scatter matrix of k variables is Beta(k/2, (df − k)/2) (Wilks 1963)."""
    return np.asarray(special.betainc((df - k) / 2, k / 2, np.maximum(1 - shares, 0)))


def _beta_bound(p: float, k: int, df: float) -> float:
    return float(1 - special.betaincinv((df - k) / 2, k / 2, p))


class _Yardstick:
    """One group's covariance S, on df degrees of freedom. A residual e of leverage h has the share
    eᵀS⁻¹e / (df(1 − h)) of the scatter.

    A group too small for that has each variable tested alone, by Grubbs' (1950) test.
    """

    def __init__(self, covariance: Floats, df: float) -> None:
        self._variances, self._k, self._df = covariance.diagonal().clip(TOLERANCE), len(covariance), df
        self.root: Floats | None = None
        # With fewer than twice as many degrees of freedom as variables, the test would find next to nothing.
        if df >= 2 * self._k:
            spectrum, vectors = np.linalg.eigh(covariance)
            if spectrum[0] > TOLERANCE * spectrum[-1]:
                self.root = (vectors / np.sqrt(spectrum)).T
        self.method: OutlierTest = "grubbs" if self.root is None else "own_covariance"

    def p(self, residuals: Floats, leverages: Floats | float) -> Floats:
        to_share = 1 / (self._df * np.maximum(1 - leverages, 1e-9))
        if self.root is None:
            worst = (residuals**2 / self._variances[:, None]).max(0)
            return self._k * _beta_p(worst * to_share, 1, self._df)
        shares = squared_lengths(self.root @ residuals) * to_share
        # The Beta law is slow, and matters only far out.
        p, far = np.ones(len(shares)), shares > _beta_bound(LEVEL / self._df, self._k, self._df)
        p[far] = _beta_p(shares[far], self._k, self._df)
        return p


def _measured_basis(space: Space) -> Ints:
    """The basis vectors that owe nothing to indicators."""
    is_indicator = [variable.category is not None for variable in space.dataset.variables]
    return np.flatnonzero(~space.projection[is_indicator].any(axis=0))


class OutlierSearch:
    """Indicators take no part. Nor do weights, which say nothing of where an individual may lie."""

    def __init__(self, space: Space) -> None:
        dataset = space.dataset
        self._space, self._n, self._sizes = space, dataset.n, np.array(dataset.group_sizes)
        self._pooled_df = dataset.n - len(self._sizes)
        measured = _measured_basis(space)
        self._projection = space.projection[:, measured]
        self._yardsticks: dict[int, _Yardstick] = {}
        # For each group, a pooled D² below which no member can be an outlier. It spares most rows the test.
        self._harmless = np.full(len(self._sizes), np.inf)
        if not measured.size:
            return
        centres = space.barycentres @ self._projection
        covariances = space.group_covariances[:, measured[:, None], measured]
        pooled = np.tensordot(space.group_weights, covariances, 1) * self._n / self._pooled_df
        self._means: Floats = centres
        if dataset.weights:
            self._means, covariances = self._unweighted()
        for group in np.flatnonzero(self._sizes >= _FEWEST).tolist():
            size = self._sizes[group]
            yardstick = _Yardstick(covariances[group] * size / (size - 1), size - 1)
            if (root := yardstick.root) is not None:
                # The own distance is at most `stretch` times the pooled one, plus that between the means.
                stretch = np.linalg.eigvalsh(root @ pooled @ root.T)[-1]
                gap = np.linalg.norm(root @ (self._means[group] - centres[group]))
                bound = _beta_bound(LEVEL / self._n, len(measured), size - 1) * (size - 1) ** 2 / size
                self._harmless[group] = max(np.sqrt(bound) - gap, 0) ** 2 / stretch * (1 - 1e-9)
            elif self._pooled_df > space.dimension:
                # Rounding can make a few values agree closely, so the pooled test must concur with Grubbs'.
                share = _beta_bound(LEVEL / self._n, space.dimension, self._pooled_df)
                self._harmless[group] = share * self._pooled_df * (1 - 1 / size)
            else:
                continue
            self._yardsticks[group] = yardstick

    def _measured(self, values: Floats) -> Floats:
        return self._projection.T @ self._space.standardise(values)

    def _unweighted(self) -> tuple[Floats, Floats]:
        moments = Moments(len(self._sizes), self._projection.shape[1])

        def measure(batch: Batch) -> list[Part]:
            counts = None if batch.counts is None else batch.counts.astype(float)
            return list(moments.measure(self._measured(batch.values), batch.groups, counts))

        for parts in self._space.source.map("Summing", measure):
            moments.merge(parts)
        return moments.means, moments.scatter / moments.weights[:, None, None]

    def strays(self, batch: Batch, pooled_distances: Floats) -> list[Stray]:
        """Given each row's D² to its own barycentre in the pooled covariance. Threads can share it."""
        suspects = np.flatnonzero(pooled_distances > self._harmless[batch.groups])
        if not suspects.size:
            return []
        p, distances = np.ones(len(suspects)), pooled_distances[suspects]
        values = self._measured(batch.values.take(suspects, axis=1))
        for group, inside in members(batch.groups[suspects]):
            yardstick, residuals = self._yardsticks[group], values[:, inside] - self._means[group][:, None]
            p[inside] = self._n * yardstick.p(residuals, 1 / self._sizes[group])
            if yardstick.root is not None:
                distances[inside] = squared_lengths(yardstick.root @ residuals)
        found = np.flatnonzero(p < LEVEL)
        rows = suspects[found]
        labels = clean_labels(batch.labels().gather(rows)) if rows.size else ()
        counts = np.ones(len(rows), int) if batch.counts is None else batch.counts[rows]
        identities = (labels, batch.lines[rows], batch.rows.start + rows, batch.groups[rows], counts)
        return [Stray(*stray) for stray in zip(p[found], distances[found], *identities, strict=True)]

    def result(self, strays: list[Stray], study: Study) -> Outliers:
        strays = _confirmed(strays, study) if strays else strays
        listed = sorted(strays, key=lambda stray: (stray.p, -stray.distance, stray.label))[:LEADERS]
        return Outliers(
            int(sum(stray.individuals for stray in strays)),
            tuple(stray.label for stray in listed),
            np.array([stray.line for stray in listed], int),
            np.array([stray.group for stray in listed], int),
            np.array([stray.distance for stray in listed], float),
            np.array([stray.p for stray in listed], float),
            tuple(self._yardsticks[stray.group].method for stray in listed),
            tuple(sorted({yardstick.method for yardstick in self._yardsticks.values()})),
            tuple(name for g, name in enumerate(self._space.dataset.groups) if g not in self._yardsticks),
        )


def _confirmed(strays: list[Stray], study: Study) -> list[Stray]:
    """Those that still stand out once the shape of the variables and the design are allowed for."""
    # Most runs have no suspect, and need not load this.
    from .tails import tail_p

    space, units = study.space, study.design.cluster or study.design.block
    tails = [LongTail(study, found) for found in find_skewed(space, study.sample)]
    projection = space.projection[:, _measured_basis(space)]

    def shortened(rows: Rows) -> Rows:
        values = rows.values.copy() if tails else rows.values
        for tail in tails:
            values[tail.variable] = tail.shortened(rows)
        return replace(rows, values=values)

    def within_units(rows: Rows) -> Rows:
        blocks = units.codes[rows.places] if units else rows.blocks
        return replace(shortened(rows).projected(projection), weights=np.ones(len(rows)), blocks=blocks)

    # r × p: the variance that ties hide.
    sample = shortened(study.sample.rows)
    hidden = rounding_variances(sample, study.r) + imputed_variances(sample, space.dataset, study.r)

    # The far end of a heavy tail is no outlier.
    is_odd = hidden.max(0) > 0
    is_odd[[tail.variable for tail in tails]] = True
    suspects, measured = rows_at(study, [stray.place for stray in strays]), np.flatnonzero(projection.any(1))
    in_tail = tail_p(study, suspects, measured, is_odd) >= LEVEL
    strays = [stray for stray, is_usual in zip(strays, in_tail, strict=True) if not is_usual]

    # Nor is a value that ties set apart, or every row of a small cluster or block that is a little unusual.
    if not strays or not (units or tails or hidden[:, projection.any(1)].any()):
        return strays

    fit, p = refit(study, within_units, [stray.place for stray in strays]), np.ones(len(strays))
    for group, inside in members(fit.groups):
        if fit.df[group] >= _FEWEST - 1.5:
            covariance = fit.covariances[group] + (projection.T * hidden[group]) @ projection
            yardstick = _Yardstick(covariance, fit.df[group])
            p[inside] = space.dataset.n * yardstick.p(fit.residuals[:, inside], fit.leverages[inside])
    pairs = zip(strays, p, strict=True)
    return [stray._replace(p=max(stray.p, again)) for stray, again in pairs if again < LEVEL]
