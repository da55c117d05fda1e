"""Which individuals are held in memory for what cannot stream: all of them, or a sample of very many.

Neither the choice nor its order depends on the order of the file or on the names of groups and units.
So a seed means the same for the same data.
"""

from functools import cached_property

import numpy as np
import polars as pl
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from ...common.arrays import Floats, Ints
from ...prepare.dataset import Dataset
from ...prepare.rows import Rows
from ..model.model import Model
from .design import Design

# All individuals are held up to this many numbers.
_MOST_CELLS = 200_000
_FEWEST_IN_A_GROUP = 50
# Working arrays for ten million rows at once would double the memory.
_ROWS_AT_ONCE = 100_000
# Clusters or blocks are sampled whole if at least so many are then kept.
_FEWEST_UNITS = 100
# Rows at the same distance from the mean, as discrete data have, are told apart by so many variables.
_TIE_BREAKERS = 30
# The last bits of a sum may depend on the order of its terms, so a fingerprint drops so many.
_NOISY_BITS = 12

Fingerprints = NDArray[np.uint64]


class Sample(Struct, frozen=True):
    """The row of each individual, in order, with the chance that it had of being drawn."""

    dataset: Dataset
    rows: Rows
    odds: Floats
    is_complete: bool
    # False if rows were drawn from within a few large clusters or blocks.
    has_whole_units: bool

    def rows_in(self, dataset: Dataset) -> Rows:
        """The same individuals, which another dataset may give other variables or values."""
        return self.rows if dataset is self.dataset else dataset.rows_at(self.rows.places)

    def without(self, individual: int) -> "Sample":
        others = np.delete(np.arange(len(self.rows)), individual)
        return replace(self, rows=self.rows.take(others), odds=self.odds[others])


class Lottery(Struct, frozen=True, dict=True):
    """Draws rows at random, by numbers that their own values give them."""

    dataset: Dataset
    model: Model

    def draw(self, odds: Floats, counts: Ints) -> Ints:
        """How many of each row's counts individuals are drawn, given each group's odds.

        Of m identical individuals, ⌊m × odds + u⌋ are, with u their number from 0 to 1.
        """
        keys, groups = self._fingerprints, self.dataset.group_codes()
        before, drawn = _identical_before(keys, counts), np.empty(len(keys), np.int32)
        for some in _in_parts(len(keys)):
            row_odds = odds[groups[some]]
            start = before[some] * row_odds + _uniform(keys[some])
            drawn[some] = np.floor(start + counts[some] * row_odds) - np.floor(start)
        return drawn

    def draw_units(self, odds: float, codes: Ints, counts: Ints) -> Ints:
        """The same for whole clusters or blocks."""
        keys = _mixed(_summed(self._fingerprints, codes, counts, int(codes.max()) + 1))
        start = _identical_before(keys, np.ones(len(keys), int)) * odds + _uniform(keys)
        return np.asarray(counts * (np.floor(start + odds) > np.floor(start))[codes])

    @cached_property
    def _fingerprints(self) -> Fingerprints:
        # Powers of 2 bring the variables to like sizes, and are exact.
        scales = np.ldexp(1.0, -np.frexp(self.model.deviations)[1])
        weights = scales * np.random.default_rng(0).uniform(1, 2, len(scales))

        groups = self.dataset.group_codes()
        keys = np.empty(len(groups), np.uint64)

        def fill(rows: Rows) -> Fingerprints:
            sums = np.einsum("j,jm->m", weights, rows.values) + rows.covariates.sum(0) + rows.weights
            keys[rows.places] = own = _mixed(sums.view(np.uint64) >> _NOISY_BITS)
            return _summed(own, rows.groups, rows.counts, self.model.r)

        of_groups = _mixed(np.sum(list(self.dataset.map("Sampling", fill)), axis=0))
        for some in _in_parts(len(keys)):
            keys[some] = _mixed(keys[some] + of_groups[groups[some]])
        return keys


def draw_sample(lottery: Lottery, design: Design, k: int) -> Sample:
    """Enough individuals for tests in k dimensions."""
    dataset, units = lottery.dataset, design.units
    share, counts = max(_MOST_CELLS // k, 20 * k, 1000) / dataset.n, dataset.row_counts()
    odds = np.minimum(np.maximum(share, _FEWEST_IN_A_GROUP / np.array(dataset.group_sizes)), 1)
    has_whole_units = share >= 1 or not units or share * units.count >= _FEWEST_UNITS
    if share >= 1:
        times = counts
    elif units and has_whole_units:
        # A small group may lie in so few units that none would be drawn, so it is kept whole.
        drawn = lottery.draw_units(share, units.codes, counts)
        is_small = odds > 2 * share
        times, odds = np.where(is_small[dataset.group_codes()], counts, drawn), np.where(is_small, 1, share)
    else:
        times = lottery.draw(odds, counts)
    kept = np.flatnonzero(times)
    rows = dataset.rows_at(kept.repeat(times[kept]))
    rows = rows.take(_order(design.mark(rows), lottery.model))
    return Sample(dataset, rows, odds[rows.groups], share >= 1, has_whole_units)


def by_appearance(codes: Ints) -> Ints:
    """The codes numbered afresh from 0, in the order in which they first occur."""
    _, first, numbers = np.unique(codes, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[numbers]


def summed_by(codes: Ints, norms: Floats) -> Floats:
    """For each row, a number that stands for its group or unit and owes nothing to the name."""
    return np.asarray(np.bincount(codes, norms), float).round(6)[codes]


def _order(rows: Rows, model: Model) -> Ints:
    """By the squared distance to the mean, which no unit of measurement changes. The last key leads."""
    norms, rows = model.place(rows).norms, model.standardised(rows)
    belonging = [summed_by(codes, norms) for codes in (rows.blocks, rows.clusters, rows.groups)]
    ties = [*rows.values[:_TIE_BREAKERS].round(6), *rows.covariates.round(6), rows.weights.round(9)]
    return np.lexsort([*belonging, *ties, norms.round(6)])


def _in_parts(count: int) -> list[slice]:
    return [slice(first, first + _ROWS_AT_ONCE) for first in range(0, count, _ROWS_AT_ONCE)]


def _mixed(keys: Fingerprints) -> Fingerprints:
    """The finaliser of SplitMix64 (Steele, Lea and Flood 2014)."""
    keys = keys ^ (keys >> np.uint64(30))
    keys *= np.uint64(0xBF58476D1CE4E5B9)
    keys ^= keys >> 27
    keys *= np.uint64(0x94D049BB133111EB)
    keys ^= keys >> 31
    return keys


def _uniform(keys: Fingerprints) -> Floats:
    return np.asarray((keys >> 11) * 2.0**-53)


def _summed(keys: Fingerprints, codes: Ints, counts: Ints, size: int) -> Fingerprints:
    sums = np.zeros(size, np.uint64)
    np.add.at(sums, codes, keys * counts.astype(np.uint64))
    return sums


def _identical_before(keys: Fingerprints, counts: Ints) -> Ints:
    """For each row, how many individuals of earlier rows have its fingerprint."""
    before, ordered = np.zeros(len(keys), int), np.sort(keys)
    repeats = np.unique(ordered[1:][ordered[1:] == ordered[:-1]])
    if not len(repeats):
        return before
    # Among millions of rows a few agree by chance, and only they need an order.
    rows = np.flatnonzero(pl.Series(keys).is_in(pl.Series(repeats).implode()).to_numpy())
    order = rows[np.argsort(keys[rows])]
    starts, ordered = counts[order].cumsum() - counts[order], keys[order]
    is_first = np.append(True, ordered[1:] != ordered[:-1])
    before[order] = starts - np.maximum.accumulate(starts * is_first)
    return before
