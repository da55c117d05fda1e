"""Variables that took no part in the analysis, on its axes."""

import numpy as np
from msgspec.structs import replace

from ...common.arrays import Floats
from ...errors import InputError
from ...prepare.dataset import Dataset
from ...prepare.rows import Rows
from ..model.model import ROUNDING, Model
from ..model.moments import gather


def supplementary_correlations(dataset: Dataset, model: Model) -> Floats:
    """Of each with the t axes, over the rows that have it."""
    t, variables = len(model.axes.eigenvalues), dataset.supplementary_variables
    return np.array([_correlations(dataset, model, j) for j in range(len(variables))]).reshape(-1, t)


def _correlations(dataset: Dataset, model: Model, j: int) -> Floats:
    def beside_the_axes(rows: Rows) -> Rows:
        """As two groups: the rows that have the variable, and those that lack it."""
        is_absent = np.isnan(rows.supplementary[j])
        values = np.vstack([np.nan_to_num(rows.supplementary[j]), model.place(rows).coordinates])
        return replace(rows, values=values, covariates=values[:0], groups=is_absent.astype(np.int16))

    t = len(model.axes.eigenvalues)
    moments = gather(
        lambda work: dataset.map("Correlating", lambda rows: work(beside_the_axes(rows))),
        2,
        dataset.row_count,
        t + 1,
    )
    covariances = moments.group_covariances()[0]
    deviations = np.sqrt(covariances.diagonal())
    if deviations[0] <= ROUNDING * abs(moments.means[0, 0]) or not deviations.all():
        name = dataset.supplementary_variables[j].name
        raise InputError(f'--supplementary-variables: "{name}" does not vary. Take it out.')
    return np.asarray(covariances[0, 1:] / (deviations[0] * deviations[1:]))
