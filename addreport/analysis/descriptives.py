"""Each group's means, spreads and quartiles in the original units, and letters for those that differ."""

from functools import cache
from string import ascii_letters

import numpy as np

from ..common.arrays import Floats, Ints, Mask, ReadOnly, members, ratio
from ..prepare.dataset import Dataset
from .adjustment import Adjusted
from .inference import LEVEL, holm
from .moments import Moments
from .rows import rows_of
from .space import Space, gather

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


def describe(space: Space) -> Descriptives:
    dataset = space.dataset
    means = space.group_means
    variances: Floats = space.group_variances * space.deviations**2
    if dataset.is_transformed or dataset.covariates:
        moments = Moments(*means.shape, full=False)
        gather(Adjusted(dataset, None), moments, "Describing", lambda batch: batch.original)
        means, variances = moments.means, moments.group_variances
    sizes, shares = np.array(dataset.group_sizes, float)[:, None], space.group_weights
    overall_variances = shares @ (variances + (means - shares @ means) ** 2)
    return Descriptives(
        means,
        np.sqrt(variances * ratio(sizes, sizes - 1)),
        shares @ means,
        np.sqrt(overall_variances * dataset.n / (dataset.n - 1)),
    )


def boxes_of(values: Floats, groups: Ints, weights: Floats, sizes: Ints) -> BoxSummaries:
    """Quartiles of p × m values by linear interpolation, R's type 7.

    A group's weights are scaled to add up to its size, and a row then fills that many ranks.
    """
    summary = np.full((5, len(sizes), len(values)), np.nan)
    beyond: list[tuple[Floats, ...]] = [(np.zeros(0),) * len(values)] * len(sizes)
    for group, inside in members(groups):
        size, own = sizes[group], values.take(inside, axis=1)
        order = np.argsort(own, axis=1)
        ordered = np.take_along_axis(own, order, 1)
        # The last rank that each row fills, counted from 1.
        ends = weights[inside][order].cumsum(1) * (size / weights[inside].sum())
        q1, median, q3 = (_at_rank(ordered, ends, share * (size - 1)) for share in (0.25, 0.5, 0.75))
        excess = np.maximum(q1 - ordered, ordered - q3) - _WHISKER * (q3 - q1)
        low = np.where(excess <= 0, ordered, q1).min(1, keepdims=True)
        high = np.where(excess <= 0, ordered, q3).max(1, keepdims=True)
        summary[:, group] = np.hstack([low, q1, median, q3, high]).T
        farthest = np.take_along_axis(ordered, np.argsort(-excess, axis=1)[:, :_MOST_BEYOND], 1)
        counts = (excess > 0).sum(1).tolist()
        beyond[group] = tuple(row[:count] for row, count in zip(farthest, counts, strict=True))
    low, q1, median, q3, high = summary
    return BoxSummaries(low, q1, median, q3, high, tuple(beyond), len(groups))


def _at_rank(ordered: Floats, ends: Floats, rank: float) -> Floats:
    """p × 1: the value at a rank counted from 0, which may lie between two individuals."""
    below, above = (
        np.take_along_axis(ordered, (ends < whole + 0.5).sum(1, keepdims=True), 1)
        for whole in (np.floor(rank), np.ceil(rank))
    )
    return np.asarray(below + (above - below) * (rank % 1))


def exact_boxes(dataset: Dataset) -> BoxSummaries:
    """From every row, a few variables at a time."""
    groups, sizes = dataset.group_codes(), np.array(dataset.group_sizes)
    weights = np.hstack([rows_of(batch, batch.values).masses for batch in dataset.batches("Weighing")])
    step, parts = max(1, _MOST_CELLS // len(groups)), []
    for start in range(0, len(dataset.variables), step):
        values = [batch.original[start : start + step].copy() for batch in dataset.batches("Sorting")]
        parts.append(boxes_of(np.hstack(values), groups, weights, sizes))
    joined = {
        name: np.hstack([getattr(part, name) for part in parts])
        for name in ("low", "q1", "median", "q3", "high")
    }
    beyond = tuple(sum((part.beyond[group] for part in parts), ()) for group in range(len(sizes)))
    return BoxSummaries(**joined, beyond=beyond, rows=len(groups))


def letters_of(pair_p: Floats, differs: Mask, means: Floats) -> tuple[tuple[str, ...], ...]:
    """For each variable, from a column of its pairs' p. No pair differs unless the variable does."""
    r = len(means)

    # Among thousands of variables, few patterns are distinct.
    @cache
    def letters(pairs_differ: tuple[bool, ...], highest_first: tuple[int, ...]) -> tuple[str, ...]:
        differ = np.zeros((r, r), dtype=bool)
        differ[np.triu_indices(r, 1)] = pairs_differ
        return compact_letters((differ | differ.T).tolist(), list(highest_first))

    rejected = ((holm(pair_p) < LEVEL) & differs).T.tolist()
    orders = np.argsort(-means, axis=0, kind="stable").T.tolist()
    return tuple(letters(tuple(pairs), tuple(order)) for pairs, order in zip(rejected, orders, strict=True))


def compact_letters(differ: list[list[bool]], order: list[int]) -> tuple[str, ...]:
    """Letters that two groups share unless they differ. The first letter starts with the first in order.

    Each pair that is alike and shares no letter yet starts one, which then takes in every group that
    differs from none of its members (Gramm and others 2007).
    """
    alike = [{other for other in order if not differ[group][other]} for group in range(len(order))]
    unlettered = [set(others) for others in alike]
    letters: list[list[int]] = [[] for _ in order]
    count = 0
    for first in order:
        while unlettered[first]:
            second = next((other for other in order if other != first and other in unlettered[first]), first)
            sharing, possible = {first, second}, alike[first] & alike[second]
            for other in order:
                if other in possible:
                    sharing.add(other)
                    possible &= alike[other]
            for group in sharing:
                letters[group].append(count)
                unlettered[group] -= sharing
            count += 1
    if count > len(ascii_letters):
        return tuple(",".join(str(letter + 1) for letter in own) for own in letters)
    return tuple("".join(ascii_letters[letter] for letter in own) for own in letters)
