"""Allowing for what makes ordinary values look like outliers: long tails, ties and imputed medians."""

import numpy as np

from ..common.arrays import Floats, members
from ..prepare.dataset import Dataset
from .moments import Moments
from .normality import Skewed
from .rows import Rows
from .space import TOLERANCE
from .study import Study

# Added to a distance before its logarithm is taken, as a share of the mean distance.
_MARGIN = 0.05
# A variable is coarse in a group if one value holds this share of its members, and at least so many.
_TIED_SHARE, _FEWEST_TIED = 0.25, 3


class LongTail:
    """A skewed variable as the logarithm of its distance from the short end of its group."""

    def __init__(self, study: Study, skewed: Skewed) -> None:
        rows = study.sample.rows
        self.variable, self._side = study.space.dataset.names.index(skewed.variable), np.sign(skewed.skewness)
        self._ends, self._margins = np.zeros(study.r), np.ones(study.r)
        for group, inside in members(rows.groups):
            values = self._side * rows.values[self.variable, inside]
            self._ends[group] = values.min()
            self._margins[group] = max(_MARGIN * (values.mean() - values.min()), TOLERANCE)

    def shortened(self, rows: Rows) -> Floats:
        distances = np.maximum(self._side * rows.values[self.variable] - self._ends[rows.groups], 0)
        return np.asarray(np.log1p(distances / self._margins[rows.groups]))


def rounding_variances(rows: Rows, r: int) -> Floats:
    """r × p: Sheppard's h²/12 where a variable is coarse, as scores, small counts and many zeros are.

    Ties shrink a group's spread until any other value looks far. The step h is the median distance from
    the commonest value to the others, in the groups that have such ties.
    """
    variances, by_group = np.zeros((r, len(rows.values))), list(members(rows.groups))
    for j, variable in enumerate(rows.values):
        coarse, distances = [], [np.zeros(0)]
        for group, inside in by_group:
            values, counts = np.unique(variable[inside], return_counts=True)
            if counts.max() >= max(_TIED_SHARE * len(inside), _FEWEST_TIED):
                coarse.append(group)
                distances.append(np.abs(variable[inside] - values[counts.argmax()]))
        steps = np.concatenate(distances)
        if steps.any():
            variances[coarse, j] = np.quantile(steps[steps > 0], 0.5, method="lower") ** 2 / 12
    return variances


def imputed_variances(rows: Rows, dataset: Dataset, r: int) -> Floats:
    """p: a share s of cells filled with the median leaves about 1 − s of the variance within groups."""
    imputed, analysed = dataset.steps.imputed, dataset.steps.rows.analysed
    if not imputed:
        return np.zeros(len(rows.values))
    shares = (
        np.array([imputed.by_column.get(variable.column, 0) for variable in dataset.variables]) / analysed
    )
    moments = Moments(r, len(rows.values), full=False)
    moments.add(rows.values, rows.groups)
    return np.asarray(moments.scatter.sum(0) / len(rows) * shares / (1 - shares))
