"""Columns whose gaps are too many to be imputed, in all or in one group."""

from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np

from ..common.arrays import Ints, Mask
from ..common.questions import Answer, Question, by_hand, give
from ..errors import listing
from ..tidy import TidyTable
from .answers import leaving_out
from .grouping import Pools
from .load import Plan
from .substitutes import MOST_SUBSTITUTED


class GapsByGroup:
    """How many rows each group has, and how many of them lack each column."""

    def __init__(self, table: TidyTable, columns: Sequence[str], rows: Sequence[Mask], pools: Pools) -> None:
        self.columns, self.pools = columns, pools
        self.sizes = np.zeros(len(pools.names), dtype=int)
        self.gaps = np.zeros((len(columns), len(pools.names)), dtype=int)
        for absent, groups in gaps_of(table, columns, rows, pools):
            self.sizes += np.bincount(groups, minlength=len(self.sizes))
            in_column, in_row = np.nonzero(absent)
            np.add.at(self.gaps, (in_column, groups[in_row]), 1)

    def mostly_missing(self) -> list[str]:
        is_mostly = self.gaps.sum(1) > MOST_SUBSTITUTED * self.sizes.sum()
        return list(compress(self.columns, is_mostly))

    def never_measured(self) -> tuple[list[str], list[str]]:
        """The other columns that a whole group lacks, and those groups."""
        lacks = (self.gaps == self.sizes) & (self.sizes > 0)
        lacks[np.isin(self.columns, self.mostly_missing())] = False
        return list(compress(self.columns, lacks.any(1))), list(compress(self.pools.names, lacks.any(0)))

    def unfillable(self) -> list[str]:
        return [*self.mostly_missing(), *self.never_measured()[0]]


def gaps_of(
    table: TidyTable, columns: Sequence[str], rows: Sequence[Mask], pools: Pools
) -> Iterator[tuple[Mask, Ints]]:
    """For these rows of each chunk: the gaps, with a row for each column, and the groups."""
    positions = [table.position[name] for name in columns]
    for chunk, chosen in zip(table.chunks, rows, strict=True):
        yield np.isnan(chunk.values.get()[positions])[:, chosen], pools.pool_of_code[chunk.groups[chosen]]


def doubt_imputing(
    table: TidyTable, columns: Sequence[str], usable: Sequence[Mask], pools: Pools, plan: Plan
) -> Iterator[Question]:
    """columns are those with gaps to fill in the usable rows."""
    gaps = GapsByGroup(table, columns, usable, pools)
    complete_rows = give("the rows that lack them can be spared", impute="none")
    if columns := gaps.mostly_missing():
        seen = f"most values of {listing(columns)} are missing, so --impute would invent more than is known"
        yield Question(table.name, seen, [*leaving_out(columns, table, plan), complete_rows])
    columns, groups = gaps.never_measured()
    if columns:
        verb = "was" if len(columns) == 1 else "were"
        where = listing(groups) if len(groups) == 1 else f"one or more of {listing(groups)}"
        seen = f"{listing(columns)} {verb} never measured in {where}, whose values --impute would invent"
        answers = [*leaving_out(columns, table, plan), *_without_groups(groups, gaps, table, plan)]
        yield Question(table.name, seen, answers or [by_hand("give those values")])


def _without_groups(groups: list[str], gaps: GapsByGroup, table: TidyTable, plan: Plan) -> list[Answer]:
    """A condition can name groups only if they are the cells of one column."""
    is_one_column = len(table.group_columns) == 1 and not plan.reading.group_from_label
    if not is_one_column or np.count_nonzero(gaps.sizes) - len(groups) < 2:
        return []
    members = ",".join(member for group in groups for member in gaps.pools.members[group])
    return [give("the columns matter more", where=[f"{table.group_columns[0]} != {members}"])]
