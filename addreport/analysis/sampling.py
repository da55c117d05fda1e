"""Rows held in memory for what cannot stream: all of them, or a random sample of very many."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from ..common.arrays import Floats, Ints, squared_lengths
from ..prepare.dataset import Batch
from .design import Design
from .rows import Rows, joined, rows_of
from .space import Space

# All individuals are held up to this many numbers.
_MOST_CELLS = 200_000
_FEWEST_IN_A_GROUP = 50
# Clusters or blocks are sampled whole if at least so many are then kept.
_FEWEST_UNITS = 100


class RowSample(Struct, frozen=True):
    """Single individuals with standardised values, in an order that does not depend on the file's."""

    rows: Rows
    # p × m: their values before any transform or adjustment.
    original: Floats
    is_complete: bool
    # False if rows were drawn from within a few large clusters or blocks.
    has_whole_units: bool


class Sampled(NamedTuple):
    """What is kept of one batch, with each individual's squared distance xV⁻¹xᵀ to the mean."""

    rows: Rows
    original: Floats
    norms: Floats


class Sampler:
    """take runs on each batch, on any thread, and result joins what it returns."""

    def __init__(self, space: Space, design: Design, seed: int) -> None:
        self._space, self._design, self._seed = space, design, seed
        dataset, k, units = space.dataset, space.dimension, design.units
        share = max(_MOST_CELLS // k, 20 * k, 1000) / dataset.n
        self._is_complete = share >= 1
        self._odds = np.minimum(np.maximum(share, _FEWEST_IN_A_GROUP / np.array(dataset.group_sizes)), 1)
        self._unit_draws = None
        if units and not self._is_complete and share * units.count >= _FEWEST_UNITS:
            self._unit_draws = np.random.default_rng([seed, 3]).random(units.count)

    def take(self, batch: Batch, norms: Floats | None = None) -> Sampled:
        """norms are those of all the batch's rows, if they are known already."""
        times = self._times(batch)
        kept = np.flatnonzero(times)
        space = self._space
        rows = rows_of(batch, batch.values, space.mean_weight).take(kept)
        weights = rows.weights / self._odds[rows.groups]
        rows = self._design.mark(replace(rows, values=space.standardise(rows.values), weights=weights))
        norms = squared_lengths(space.whitened(rows.values)) if norms is None else norms[kept]
        times = times[kept]
        return Sampled(rows.repeated(times), batch.original[:, kept.repeat(times)], norms.repeat(times))

    def _times(self, batch: Batch) -> Ints:
        """How many of each row's individuals are kept."""
        counts = np.ones(len(batch.groups), int) if batch.counts is None else batch.counts
        if self._is_complete:
            return counts
        odds = self._odds[batch.groups]
        if self._unit_draws is not None and self._design.units:
            return np.where(self._unit_draws[self._design.units.codes[batch.rows]] < odds, counts, 0)
        random = np.random.default_rng([self._seed, 4, batch.rows.start])
        return (
            np.where(random.random(len(odds)) < odds, 1, 0)
            if batch.counts is None
            else random.binomial(counts, odds)
        )

    def result(self, pieces: Iterable[Sampled]) -> RowSample:
        parts, originals, norms = zip(*pieces, strict=True)
        rows = joined(parts)
        order = rows.order(np.concatenate(norms))
        whole = self._is_complete or self._unit_draws is not None or not self._design.units
        return RowSample(rows.take(order), np.hstack(originals)[:, order], self._is_complete, whole)


def draw_sample(space: Space, design: Design, seed: int) -> RowSample:
    sampler = Sampler(space, design, seed)
    return sampler.result(space.source.map("Sampling", sampler.take))
