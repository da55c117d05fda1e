"""Each group's means, spreads and quartiles in the original units, and letters for those that differ."""

from string import ascii_letters

import numpy as np

from ..common.arrays import Floats, Ints, Mask, ReadOnly, members, ratio
from ..prepare.dataset import Dataset
from .adjustment import Adjusted
from .inference import LEVEL, as_matrix, holm
from .moments import Moments
from .rows import masses_of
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
        size, own_weights = sizes[group], weights[inside]
        ranks = np.array([0.25, 0.5, 0.75]) * (size - 1)
        order = np.argsort(values[:, inside], axis=1)
        past = []
        for j, sorted_rows in enumerate(order):
            ordered = values[j, inside[sorted_rows]]
            ends = own_weights[sorted_rows].cumsum() * (size / own_weights.sum())
            below, above = ordered[np.searchsorted(ends, np.array([np.floor(ranks), np.ceil(ranks)]) + 0.5)]
            q1, median, q3 = below + (above - below) * (ranks % 1)
            excess = np.maximum(q1 - ordered, ordered - q3) - _WHISKER * (q3 - q1)
            within = ordered[excess <= 0]
            summary[:, group, j] = within.min(initial=q1), q1, median, q3, within.max(initial=q3)
            past.append(ordered[excess > 0][np.argsort(-excess[excess > 0])[:_MOST_BEYOND]])
        beyond[group] = tuple(past)
    low, q1, median, q3, high = summary
    return BoxSummaries(low, q1, median, q3, high, tuple(beyond), len(groups))


def exact_boxes(dataset: Dataset) -> BoxSummaries:
    """From every row, a few variables at a time."""
    groups, sizes = dataset.group_codes(), np.array(dataset.group_sizes)
    masses = (
        [masses_of(batch) for batch in dataset.batches("Weighing")]
        if dataset.weights or dataset.counts
        else []
    )
    weights = np.hstack([part for part in masses if part is not None]) if masses else np.ones(len(groups))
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
    r, adjusted = len(means), np.where(differs, holm(pair_p), 1)
    return tuple(
        compact_letters((as_matrix(p, r) < LEVEL).tolist(), np.argsort(-own_means, kind="stable").tolist())
        for p, own_means in zip(adjusted.T, means.T, strict=True)
    )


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
            second = next((other for other in order if other in unlettered[first] - {first}), first)
            sharing, possible = {first, second}, alike[first] & alike[second]
            for other in order:
                if other in possible:
                    sharing.add(other)
                    possible = possible & alike[other]
            for group in sharing:
                letters[group].append(count)
                unlettered[group] -= sharing
            count += 1
    if count > len(ascii_letters):
        return tuple(",".join(str(letter + 1) for letter in own) for own in letters)
    return tuple("".join(ascii_letters[letter] for letter in own) for own in letters)
