"""Shapes of a variable that make ordinary values look like outliers: a long tail on one side, and ties."""

from collections.abc import Sequence

import numpy as np

from ...common.arrays import Floats, Ints, Mask, members
from ...prepare.rows import Rows
from ..model.basis import TOLERANCE
from .skewness import Skewed

# Added to a distance before its logarithm is taken, as a share of the mean distance.
_MARGIN = 0.05
# A variable is coarse in a group if one value holds this share of its members, and at least so many.
_TIED_SHARE, _FEWEST_TIED = 0.25, 3


class Shapes:
    """Of p variables in r groups, as some rows show them."""

    def __init__(self, rows: Rows, r: int, names: Sequence[str], skewed: Sequence[Skewed]) -> None:
        p = len(names)
        # For each variable, the side of its long tail: 1, −1, or 0 if it has none.
        self.sides = np.zeros(p)
        for found in skewed:
            self.sides[names.index(found.variable)] = np.sign(found.skewness)
        self._ends, self._margins = np.zeros((r, p)), np.ones((r, p))
        # r × p: the variance that ties hide.
        self.hidden = np.zeros((r, p))
        values = np.where(rows.gaps, np.nan, rows.values) if len(rows.gaps) else rows.values
        by_group = {
            group: rows.values[:, inside] * self.sides[:, None] for group, inside in members(rows.groups)
        }
        for group, turned in by_group.items():
            self._ends[group] = turned.min(1)
            self._margins[group] = np.maximum(_MARGIN * (turned.mean(1) - turned.min(1)), TOLERANCE)
        judged = {g: self.shortened(values[:, inside], g, np.arange(p)) for g, inside in members(rows.groups)}
        # A covariate's adjustment parts tied values a little, so ties are sought in the values as recorded.
        as_recorded = np.where(np.isnan(values), np.nan, rows.original)
        recorded = {group: as_recorded[:, inside] for group, inside in members(rows.groups)}
        is_coarse = {group: _has_ties(own) for group, own in recorded.items()}
        for j in np.flatnonzero(np.any(list(is_coarse.values()), 0)):
            coarse = [group for group in judged if is_coarse[group][j]]
            steps = [_step([(recorded[g][j], judged[g][j]) for g in some]) for some in (coarse, judged)]
            self.hidden[coarse, j] = min(filter(None, steps), default=0) ** 2 / 12

    def shortened(self, values: Floats, group: int, variables: Ints) -> Floats:
        """A skewed variable becomes the logarithm of its distance from the short end of its group."""
        if not self.sides[variables].any():
            return values
        sides, ends, margins = (
            some[variables, None] for some in (self.sides, self._ends[group], self._margins[group])
        )
        return np.where(sides, sides * np.log1p(np.maximum(sides * values - ends, 0) / margins), values)


def _has_ties(values: Floats) -> Mask:
    """For each of d × m values, as scores, small counts and many zeros have."""
    ordered, run = np.sort(values), max(int(np.ceil(_TIED_SHARE * values.shape[1])), _FEWEST_TIED)
    return np.asarray((ordered[:, run - 1 :] == ordered[:, : max(values.shape[1] - run + 1, 0)]).any(1))


def _step(groups: Sequence[tuple[Floats, Floats]]) -> float:
    """The h of Sheppard's h²/12: the median distance from each group's commonest value to the others.

    Each group's values come as recorded and as judged. Ties shrink a group's spread until any other
    value looks far.
    """
    distances = [np.zeros(0)]
    for recorded, judged in groups:
        if (is_measured := ~np.isnan(judged)).any():
            values, counts = np.unique(recorded[is_measured], return_counts=True)
            is_commonest = recorded == values[counts.argmax()]
            distances.append(np.abs(judged[is_measured & ~is_commonest] - np.median(judged[is_commonest])))
    steps = np.concatenate(distances)
    return float(np.quantile(steps[steps > 0], 0.5, method="lower")) if steps.any() else 0.0
