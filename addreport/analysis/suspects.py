"""The residuals of suspected outliers, and their groups' spreads, once the variables are changed."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ..common.arrays import Floats, Ints
from .comparison import compare_rows
from .moments import Moments, Part
from .regression import Regression
from .rows import Rows, joined
from .study import Study


class Suspects(NamedTuple):
    # For each group.
    covariances: Floats
    df: Floats
    # For each suspect.
    groups: Ints
    residuals: Floats
    leverages: Floats


def rows_at(study: Study, places: list[int]) -> Rows:
    """The rows at these rising places."""
    sample = study.sample.rows
    if study.sample.is_complete:
        distinct, first = np.unique(sample.places, return_index=True)
        return sample.take(first[np.isin(distinct, places)])
    return joined(study.map(lambda rows: rows.take(np.isin(rows.places, places))))


def refit(study: Study, change: Callable[[Rows], Rows], places: list[int]) -> Suspects:
    """places are those of the suspects. change is applied to all the rows first."""
    return (_in_groups if study.is_one_way else _in_design)(study, change, places)


def _in_design(study: Study, change: Callable[[Rows], Rows], places: list[int]) -> Suspects:
    def read() -> Iterator[Rows]:
        return study.map(change)

    units = study.design.cluster or study.design.block
    regression = Regression(read, study.r, units.count if units else 1)
    suspects = change(rows_at(study, places))
    joint = compare_rows(read, regression, np.eye(len(suspects.values)), weighted=False).joint
    return Suspects(joint.covariances, joint.group_df, suspects.groups, *regression.residuals(suspects))


def _in_groups(study: Study, change: Callable[[Rows], Rows], places: list[int]) -> Suspects:
    """The same for groups alone, which one pass over the rows settles in place of four."""
    moments = Moments(study.r, len(change(study.sample.rows).values))

    def look(rows: Rows) -> tuple[list[Part], Rows]:
        rows = change(rows)
        parts = moments.measure(rows.values, rows.groups, rows.masses)
        return list(parts), rows.take(np.isin(rows.places, places))

    found = []
    for parts, some in study.map(look):
        moments.merge(parts)
        found.append(some)
    suspects, sizes = joined(found), moments.weights
    covariances = moments.scatter / np.maximum(sizes - 1, 1)[:, None, None]
    residuals = suspects.values - moments.means[suspects.groups].T
    return Suspects(covariances, sizes - 1, suspects.groups, residuals, 1 / sizes[suspects.groups])
