"""What each unanalysed column could be in the design, by its content and its layout."""

from collections.abc import Iterator
from typing import Literal

import numpy as np
from msgspec import Struct

from ...prepare.dataset import Dataset
from ...tidy import BLANK, Content, content_of
from ..study.design import Units
from ..study.units import recurs, times_in, units_of, within_groups

# An identifier has many values, and few rows for each in a group. Sex and season are categories instead.
_FEWEST_IDENTIFIERS, _MOST_IN_A_CELL = 5, 5
_MOST_CATEGORIES = 50
# In a planned design, so many of the cells are filled, and so many of those have one same size.
_COMPLETE, _REGULAR = 0.9, 2 / 3


class Candidate(Struct, frozen=True, eq=False):
    """A column, and the option that would allow for it."""

    option: Literal["cluster", "serial", "block", "adjust"]
    # Of its values, whatever the groups.
    units: Units
    # Whether its values stand in several groups; and whether they are few enough to be a category.
    is_crossed: bool = False
    is_category: bool = False

    @property
    def column(self) -> str:
        return self.units.column


def candidates_of(dataset: Dataset) -> Iterator[Candidate]:
    """Of the complete columns.

    Rows of equal length are alike too, and so are neighbours in a sorted file. They are no replicates, so
    measurements and counters are not looked at.
    """
    for column in dataset.table.factors:
        content = content_of(dataset.table, column)
        if content in ("measurement", "counter") or column in (
            *dataset.covariate_columns,
            dataset.plan.factor,
        ):
            continue
        if content == "date" or column in dataset.factor_columns:
            units = units_of(dataset, column)
            if (units.codes != BLANK).all():
                yield from _by_layout(dataset, units, content)


def _by_layout(dataset: Dataset, units: Units, content: Content) -> Iterator[Candidate]:
    column, groups, r = units.column, dataset.group_codes(), len(dataset.groups)
    cells, is_many = within_groups(units, groups), units.count >= _FEWEST_IDENTIFIERS
    are_replicated = r < cells.count < dataset.n
    if content == "date" and is_many and times_in(dataset, column) is not None:
        yield from (Candidate("serial", units), Candidate("block", units))
    elif cells.count == units.count or (units.count > _MOST_CATEGORIES and not recurs(units, groups)):
        if are_replicated:
            yield Candidate("cluster", units)
    else:
        sizes = np.bincount(cells.codes, dataset.row_counts()).astype(int)
        is_complete = cells.count >= _COMPLETE * units.count * r
        is_planned = is_complete and np.bincount(sizes).max() >= _REGULAR * len(sizes)
        is_named = content == "identifier"
        is_identifier = is_many and np.median(sizes) <= _MOST_IN_A_CELL and (is_named or is_planned)
        is_category = not (is_identifier and recurs(units, groups)) and units.count <= _MOST_CATEGORIES
        yield Candidate("adjust" if is_category else "block", units, True, is_category)
        # Tanks that are numbered afresh in each group, or several readings of a subject in each.
        if are_replicated and (is_named or not is_category):
            yield Candidate("cluster", units, recurs(units, groups), is_category)
