"""One pass over the individuals, for all that needs each of them once the axes are known."""

import numpy as np
import polars as pl
from msgspec import Struct

from ..common.arrays import Floats, Ints, ratio
from ..errors import InputError
from ..prepare.dataset import Batch
from .allocation import LinearRule, Rule
from .design import Design
from .individuals import Individuals, Keeper
from .moments import Moments
from .outliers import Outliers, OutlierSearch, Stray
from .projection import Projected, Projector
from .rows import masses_of
from .sampling import Sampled, Sampler
from .study import Study


class Survey(Struct, frozen=True):
    individuals: Individuals
    study: Study
    outliers: Outliers
    # For each row: its group by the rule, and by the rule fitted without it, if that was asked for.
    allocated: Ints
    left_out: Ints | None
    counts: Ints | None
    supplementary_correlations: Floats


class _Seen(Struct, frozen=True):
    """What a thread found in one batch."""

    batch: Batch
    labels: pl.Series
    projected: Projected
    sampled: Sampled
    strays: list[Stray]


def survey(rule: Rule, design: Design, seed: int, *, leave_one_out: bool) -> Survey:
    projector, space = rule.projector, rule.projector.space
    dataset, t = space.dataset, len(projector.axes.eigenvalues)
    linear = rule if isinstance(rule, LinearRule) else LinearRule(projector, rule.priors)
    sampler, search = Sampler(space, design, seed), OutlierSearch(space)
    # Each batch fills its own part of these.
    allocated, left_out = np.zeros((2, dataset.row_count), np.int16)

    def look(batch: Batch) -> _Seen:
        projected, groups = projector.project(batch.values), batch.groups.astype(np.intp)
        pooled = linear.distances(projected)
        distances = pooled if rule is linear else rule.distances(projected)
        allocated[batch.rows] = rule.allocate(distances)
        if leave_one_out:
            weights = 1.0 if batch.weights is None else batch.weights / space.mean_weight
            left_out[batch.rows] = rule.allocate_left_out(distances, groups, weights)
        strays = search.strays(batch, pooled[groups, np.arange(len(groups))])
        return _Seen(batch, batch.labels(), projected, sampler.take(batch, projected.norms), strays)

    keeper, correlations = Keeper(space, t, keep_all=False), _Correlations(projector)
    sampled, strays, counts = [], [], []
    for seen in space.source.map("Allocating", look):
        keeper.add(seen.batch, seen.labels, seen.projected)
        correlations.add(seen.batch, seen.projected)
        sampled.append(seen.sampled)
        strays += seen.strays
        if seen.batch.counts is not None:
            counts.append(seen.batch.counts)
    study = Study(space, design, sampler.result(sampled))
    return Survey(
        keeper.result(),
        study,
        search.result(strays, study),
        allocated,
        left_out if leave_one_out else None,
        np.concatenate(counts) if counts else None,
        correlations.result(),
    )


def all_individuals(projector: Projector) -> Individuals:
    keeper = Keeper(projector.space, len(projector.axes.eigenvalues), keep_all=True)
    for batch, projected in projector.space.source.map(
        "Projecting", lambda b: (b, projector.project(b.values))
    ):
        keeper.add(batch, batch.labels(), projected)
    return keeper.result()


class _Correlations:
    """Of each supplementary variable with the axes, over the rows that have it."""

    def __init__(self, projector: Projector) -> None:
        self._variables, self._t = (
            projector.space.dataset.supplementary_variables,
            len(projector.axes.eigenvalues),
        )
        self._moments = [Moments(1, self._t + 1) for _ in self._variables]

    def add(self, batch: Batch, projected: Projected) -> None:
        masses = masses_of(batch)
        for moments, values in zip(self._moments, batch.supplementary, strict=True):
            present = np.flatnonzero(~np.isnan(values))
            if present.size:
                stacked = np.vstack([values, projected.coordinates])[:, present]
                moments.add(stacked, np.zeros(len(present), int), None if masses is None else masses[present])

    def result(self) -> Floats:
        correlations = np.full((len(self._variables), self._t), np.nan)
        for row, moments, variable in zip(correlations, self._moments, self._variables, strict=True):
            if moments.weights.any():
                total = moments.total()
                row[:] = ratio(total[0, 1:], np.sqrt(total[0, 0] * np.diag(total)[1:]))
            if np.isnan(row).any():
                raise InputError(f'--supplementary-variables: "{variable.name}" does not vary. Take it out.')
        return correlations
