"""Pairs of groups, where gaps were imputed.

A gap filled as if no groups differed is drawn towards a third group, which parts its own from a like one.
So pairs take each group's own fitted value, and allow for the rows that then add no information.
"""

import numpy as np

from ...common.arrays import Floats, add_by_code, ratio
from ..study.study import Study
from .pairs import Pairs


def overstatement(study: Study, *, is_pooled: bool) -> Floats:
    """h × p: how many times too large the F of each pair and variable is, with gaps filled in that way.

    Of n rows, m are measured. Their mean varies n/m times as much as it seems to, and their variance is
    (m − 1)/(n − 1) of what it should be, or if pooled, the same share of the summed degrees of freedom.
    It is NaN, and the pair untested, if a cell of a second factor has no measured value.
    """
    sizes, filled = np.zeros(study.compared), np.zeros((len(study.dataset.variables), study.compared))
    for rows in study.map(study.by_cell):
        sizes += np.bincount(rows.groups, rows.counts, study.compared)
        add_by_code(filled, rows.groups, 1.0 * rows.gaps * rows.counts)
    measured, df = (sizes - filled).T, np.maximum(sizes - 1, 1)[:, None]
    left = np.maximum(df - filled.T, 1)
    kept = left.sum(0) / df.sum() if is_pooled else left / df
    pairs, of_groups = Pairs(study.effective.single), ratio(sizes[:, None], measured * kept)
    if is_pooled:
        return np.asarray((pairs.shares[:, :, None] * of_groups[pairs.groups]).sum(1))
    # Whichever group is the wider may hold nearly all of the variance.
    return np.asarray(of_groups[pairs.groups].max(1))
