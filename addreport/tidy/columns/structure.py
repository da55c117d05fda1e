"""Whole numbers that are doubted for where they stand or how they are used, in any language."""

from collections.abc import Sequence
from itertools import groupby, takewhile

import numpy as np
from scipy import special

from ...common.arrays import Ints
from ..decisions import Guess
from ..first_rows import Head, HeadColumn, Kind
from . import vocabulary
from .codes import EVEN_BY_DESIGN, are_evenly_used, counts_up, stand_in_runs

# Measurements of this kind are rarely preceded by one in whole numbers.
_SHARE_DECIMALS = 0.7
# Zeros are so many times commoner than any other value in a count of something rare.
_COMMONER = 1.5
# A longer name is a sentence, such as an item of a questionnaire.
_MOST_WORDS = 3
# Fewer different numbers than this have no shape, unless they are several and start at 0 as counts do.
_MANY, _SEVERAL = 10, 5
# A table may be sorted by a count, which seldom takes this many values and skips none.
_MANY_UNITS = 20
# An end of a range is this share of it. It is thin if numbers spread evenly would leave it so this rarely.
_END, _BY_CHANCE = 1 / 4, 0.01
# Rings, postcodes and map grids all have one length, of this many digits or more.
_LONG_CODE = 5
# Measurements coincide about half as often as they differ by one. Identifiers do so less often than this.
_FEW_REPEATS = 0.1


def guess_by_structure(head: Head, candidates: Sequence[str], groups: Sequence[str]) -> dict[str, Guess]:
    """In real sheets, bookkeeping stands to the left and the measurements in one run."""
    if head.source.is_all_measurements or not candidates:
        return {}
    before, leading = _left_of_measurements(head)
    group_codes, guesses = head.codes(list(groups)), {}
    for column in (head.columns[name] for name in candidates if name in head.examined):
        # Labelled numbers that were not set aside are the steps of a scale.
        if (
            column.kind is not Kind.WHOLE
            or _follows_groups(column, group_codes)
            or column.name in head.source.value_labels
        ):
            continue
        stands_left = column.name in before or (column.name in leading and counts_up(column))
        may_be_codes = stands_left or _is_numbered_by_name(column) or _is_numbered_in_order(column)
        if may_be_codes and not _is_likely_measured(column, head):
            guesses[column.name] = Guess("code", False)
        elif len(column.levels) > 2 and (_is_declared_nominal(column, head) or _is_planned(column)):
            guesses[column.name] = Guess("category", False)
    return guesses


def _is_likely_measured(column: HeadColumn, head: Head) -> bool:
    """By its unit or its name; or by a sign, more zeros than codes would have, or the shape of its values."""
    names = [column.name, head.source.variable_labels.get(column.name, "")]
    if column.has_unit or any(map(vocabulary.names_measurement, names)):
        return True
    is_mostly_absent = column.levels[0] == 0 and column.uses[0] > _COMMONER * column.uses[1:].max(initial=0)
    return bool(column.levels[0] < 0 or is_mostly_absent or _has_shape_of_measurement(column))


def _has_shape_of_measurement(column: HeadColumn) -> bool:
    """Measurements thin out towards an end of their range. Numbers that are handed out fill theirs."""
    numbers, levels = column.numbers, column.levels
    may_be_counts = levels[0] == 0 and len(levels) >= _SEVERAL
    is_numbering = stand_in_runs(column) or (levels[0] == 1 and counts_up(column))
    if not may_be_counts and (len(levels) < _MANY or is_numbering or _are_like_identifiers(column)):
        return False
    margin = _END * np.ptp(levels)
    # The least and the greatest lie at the ends in any case.
    at_an_end = min((numbers <= levels[0] + margin).sum(), (numbers >= levels[-1] - margin).sum()) - 1
    return bool(special.bdtr(at_an_end, len(numbers) - 2, _END) < _BY_CHANCE)


def _are_like_identifiers(column: HeadColumn) -> bool:
    """They are long and of one length, or avoid each other although they lie close."""
    shortest, longest = (len(f"{level:.0f}") for level in column.levels[[0, -1]])
    repeats, neighbours = len(column.numbers) - len(column.levels), (np.diff(column.levels) == 1).sum()
    return shortest == longest >= _LONG_CODE or (neighbours >= _MANY and repeats < _FEW_REPEATS * neighbours)


def _left_of_measurements(head: Head) -> tuple[set[str], set[str]]:
    """The numbers before the longest run of them, and the whole ones that lead it if it is of decimals."""
    filled = [column for column in head.columns.values() if column.kind is not Kind.EMPTY]
    runs = [list(run) for is_text, run in groupby(filled, lambda c: c.kind is Kind.TEXT) if not is_text]
    if not runs:
        return set(), set()
    decimals = [sum(column.kind is Kind.REAL for column in run) for run in runs]
    k = max(range(len(runs)), key=lambda k: (len(runs[k]), decimals[k]))
    before = {column.name for run in runs[:k] for column in run}
    if decimals[k] < _SHARE_DECIMALS * len(runs[k]):
        return before, set()
    return before, {column.name for column in takewhile(lambda c: c.kind is Kind.WHOLE, runs[k])}


def _is_declared_nominal(column: HeadColumn, head: Head) -> bool:
    """As a factor of R or pandas is. SPSS calls any few whole numbers nominal by itself."""
    return column.name in head.source.category_orders and head.source.levels.get(column.name) == "nominal"


def _follows_groups(column: HeadColumn, groups: Ints) -> bool:
    """One value in each group needs no question, since the analysis leaves such a column out."""
    filled = groups[~np.isnan(column.values)]
    return len(set(zip(filled, column.numbers, strict=True))) == len(set(filled))


def _is_planned(column: HeadColumn) -> bool:
    """Times, doses and plots are used equally often, and so are ranks."""
    may_be_ranks = vocabulary.ORDERED_MEASURES & set(column.words)
    return len(column.numbers) >= EVEN_BY_DESIGN and are_evenly_used(column) and not may_be_ranks


def _is_numbered_in_order(column: HeadColumn) -> bool:
    """1, 1, 2, 3, 3, 3 and so on down the file, as litters or families are, wherever they stand."""
    is_sorted = column.numbers[0] == 1 and (np.diff(column.numbers) >= 0).all()
    return bool(is_sorted and len(column.levels) >= _MANY_UNITS and counts_up(column))


def _is_numbered_by_name(column: HeadColumn) -> bool:
    """1, 2, 3 and so on under a name that starts or ends like one of codes, wherever they stand."""
    words = [word for word in column.words if word not in vocabulary.LINKS | vocabulary.NUMBERINGS]
    is_named = {*words[:1], *words[-1:]} & (vocabulary.NUMBERED | vocabulary.CATEGORIES)
    return bool(is_named) and len(words) <= _MOST_WORDS and column.levels[0] == 1 and counts_up(column)
