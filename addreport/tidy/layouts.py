"""Recognising tables that do not have a row for each individual and a column for each variable."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from ..options import DataOptions
from ..read.cells import looks_numeric
from . import words
from .guesses import Doubt, typed
from .head import Column, Head, Kind

# Rows of groups and other facts stand this near the top of a transposed table.
_TOP_ROWS = 10
# Beside its value, a long table may have an error and a limit.
_MOST_NUMBERS = 3
# Seasons or treatments rarely move one variable by this factor; different variables often differ by it.
_OTHER_SCALE = 5


def doubt_transposed(head: Head, options: DataOptions) -> Iterator[Doubt]:
    """The groups run along a row, and no column could hold them."""
    first, *others = head.columns
    if (
        options.transpose
        or len(others) < 3
        or head.columns[first].kind is not Kind.TEXT
        or head.repeats(first)
    ):
        return
    group = (options.group or "").casefold()
    # The row of groups may have been taken for the header, whose repeated names were then numbered.
    rows = [[re.sub(r" \([0-9]+\)$", "", name) for name in others]]
    if group in {name.casefold() for name in others}:
        return
    if not group and any(head.columns[name].kind is Kind.TEXT and head.repeats(name) for name in others):
        return
    if group not in {cell.casefold() for cell in head.text(first)} - {""}:
        rows += [[str(cell or "") for cell in row[1:]] for row in head.block.cells[:_TOP_ROWS].rows()]
        names_groups = [
            _are_groups(row) and (bool(group) or not any(map(looks_numeric, row))) for row in rows
        ]
        if not (names_groups[0] and group == first.casefold() if group else any(names_groups)):
            return
    yield Doubt(
        head.source.name,
        "the individuals seem to be in columns",
        "Give --transpose, or name the groups' column with --group",
    )


def _are_groups(cells: list[str]) -> bool:
    return all(cells) and 2 <= len(set(cells)) <= len(cells) / 2


def doubt_long(
    head: Head, variables: Sequence[str], groups: Sequence[str], free: Sequence[str]
) -> Iterator[Doubt]:
    """One column of values, whose rows another column names. free are the columns that no option names."""
    if not 0 < len(variables) <= _MOST_NUMBERS:
        return
    called_value = [name for name in variables if words.MEASURE_VALUES & set(head.columns[name].words[:1])]
    if not called_value and len(variables) > 1:
        return
    value = head.columns[(called_value or variables)[0]]
    others = [name for name in head.columns if name not in {*variables, *groups}]
    for name in others:
        if name in free and head.columns[name].kind is Kind.TEXT and head.repeats(name):
            is_called_so = bool(words.MEASURE_NAMES & set(head.columns[name].words))
            is_crossed = any(_is_crossed(head, name, [*groups, unit]) for unit in others if unit != name)
            signs = [is_called_so, bool(called_value), is_crossed, _sets_the_scale(head, name, value)]
            if sum(signs) >= 2:
                cause = f'each row seems to be one measurement, named in "{name}"'
                as_it_is = typed("--keep", [value.name])
                remedy = f"Give {typed('--long', [name, value.name])}, or {as_it_is} if that is one variable"
                yield Doubt(head.source.name, cause, remedy)
                return


def _is_crossed(head: Head, name: str, unit: list[str]) -> bool:
    """Whether each individual, as the columns in unit tell them apart, has each name once."""
    units, cells = head.codes(unit), head.codes([*unit, name])
    sizes = Counter(units.tolist())
    return len(set(cells)) == len(cells) >= 0.8 * len(sizes) * len(head.counts(name)) > 0.8 * len(sizes)


def _sets_the_scale(head: Head, name: str, value: Column) -> bool:
    present = ~np.isnan(value.values)
    codes = head.codes([name])[present]
    sizes = [np.median(np.abs(value.numbers[codes == code])) for code in np.unique(codes)]
    return bool(sizes) and bool(max(sizes) > _OTHER_SCALE * min(sizes) > 0)
