"""Splitting a table that is too wide into panels, each of which repeats the row names."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from ..document.table import Table

# What a split pays, in panels, for a panel that does not fit and for cutting through a spanner.
_TOO_WIDE, _CUT_SPANNER = 100, 1.5


class _Split(NamedTuple):
    # In panels.
    cost: float
    # The sum of the squared widths, which is least when they are equal.
    squares: float
    panels: tuple[slice, ...]


def split_into_panels(table: Table, width_of: Callable[[slice], float], line: float) -> tuple[slice, ...]:
    """Slices of table.columns: as few panels and cut spanners as can be, and then as even as can be.

    width_of is the writer's measure of a panel, with its row names.
    """
    columns = table.columns
    whole = slice(0, len(columns))
    if table.shape == "matrix" or width_of(whole) <= line:
        return (whole,)

    @cache
    def best_from(start: int) -> _Split:
        if start == len(columns):
            return _Split(0, 0, ())
        candidates: list[_Split] = []
        for end in range(start + 1, len(columns) + 1):
            panel, following = slice(start, end), columns[end] if end < len(columns) else None
            width = width_of(panel)
            if candidates and width > line:
                break
            if following and following.is_total:
                continue
            cuts_spanner = following and following.spanner and following.spanner == columns[end - 1].spanner
            cost = 1 + (_CUT_SPANNER if cuts_spanner else 0) + (_TOO_WIDE if width > line else 0)
            rest = best_from(end)
            candidates.append(_Split(rest.cost + cost, rest.squares + width**2, (panel, *rest.panels)))
        return min(candidates, key=lambda split: (split.cost, split.squares))

    return best_from(0).panels
