"""Exact medians of columns that are too long to hold."""

from collections.abc import Callable, Iterable

import numpy as np

from ..common.arrays import Floats

# Up to this many cells are simply held. Past it, a sample of that size shows where each median lies.
_MOST_HELD = 4_000_000
# The median is looked for within this many standard errors of the sample's.
_STANDARD_ERRORS = 5

# Each call gives all the rows again: k × m values with NaN for a gap, and how many times each row counts.
Blocks = Callable[[], Iterable[tuple[Floats, Floats]]]


def medians(blocks: Blocks, columns: int, rows: int) -> Floats:
    """The median of each column's present values. Each column must have some."""
    lower, upper = np.full(columns, -np.inf), np.full(columns, np.inf)
    if columns * rows > _MOST_HELD:
        lower, upper = _brackets(blocks, _MOST_HELD / (columns * rows))
    found = _medians_between(blocks, lower, upper)
    if (missed := np.isnan(found)).any():
        lower[missed], upper[missed] = -np.inf, np.inf
        found = _medians_between(blocks, lower, upper)
    return found


def _brackets(blocks: Blocks, share: float) -> tuple[Floats, Floats]:
    random = np.random.default_rng(0)
    sample = np.hstack([values[:, random.random(values.shape[1]) < share] for values, _ in blocks()])
    lower, upper = np.full(len(sample), -np.inf), np.full(len(sample), np.inf)
    for j, values in enumerate(sample):
        present = values[~np.isnan(values)]
        # The share of a column that lies under its sample's median has a standard error of 1/(2√n).
        margin = _STANDARD_ERRORS / (2 * np.sqrt(max(len(present), 1)))
        if margin < 0.5:
            lower[j], upper[j] = np.quantile(present, [0.5 - margin, 0.5 + margin])
    return lower, upper


def _medians_between(blocks: Blocks, lower: Floats, upper: Floats) -> Floats:
    """Holds only the distinct values within the bounds. NaN where the median lies outside them."""
    total, under = np.zeros((2, len(lower)))
    held: list[list[Floats]] = [[] for _ in lower]
    for block, counts in blocks():
        for j, values in enumerate(block):
            total[j] += ~np.isnan(values) @ counts
            under[j] += (values < lower[j]) @ counts
            inside = np.flatnonzero((lower[j] <= values) & (values <= upper[j]))
            distinct, which = np.unique(values[inside], return_inverse=True)
            held[j].append(np.array([distinct, np.bincount(which, counts[inside])]))
    found = np.full(len(lower), np.nan)
    for j, pieces in enumerate(held):
        values, counts = np.hstack(pieces)
        order = np.argsort(values)
        # The ranks of the two middle values, which are one when the count is odd.
        ranks = np.array([(total[j] + 1) // 2, total[j] // 2 + 1]) - under[j]
        if ranks[0] >= 1 and ranks[1] <= counts.sum():
            found[j] = values[order][np.searchsorted(counts[order].cumsum(), ranks)].mean()
    return found
