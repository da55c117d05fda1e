"""Whole numbers that are doubted for where they stand or how they are used, in any language."""

from collections.abc import Sequence
from itertools import groupby, takewhile

import numpy as np

from ...common.arrays import Ints
from ..decisions import Guess
from ..first_rows import Head, HeadColumn, Kind
from . import vocabulary
from .codes import EVEN_BY_DESIGN, are_evenly_used, counts_up

# Measurements of this kind are rarely preceded by one in whole numbers.
_SHARE_DECIMALS = 0.7
# Zeros are so many times commoner than any other value in a count of something rare.
_COMMONER = 1.5
# A longer name is a sentence, such as an item of a questionnaire.
_MOST_WORDS = 3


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
        if (stands_left or _is_numbered_by_name(column)) and not _is_likely_measured(column, head):
            guesses[column.name] = Guess("code", False)
        elif len(column.levels) > 2 and (_is_declared_nominal(column, head) or _is_planned(column)):
            guesses[column.name] = Guess("category", False)
    return guesses


def _is_likely_measured(column: HeadColumn, head: Head) -> bool:
    """By its unit or its name; or by a sign, or more zeros than codes would have."""
    names = [column.name, head.source.variable_labels.get(column.name, "")]
    if column.has_unit or any(map(vocabulary.names_measurement, names)):
        return True
    is_mostly_absent = column.levels[0] == 0 and column.uses[0] > _COMMONER * column.uses[1:].max()
    return bool(column.levels[0] < 0 or is_mostly_absent)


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


def _is_numbered_by_name(column: HeadColumn) -> bool:
    """1, 2, 3 and so on under a name that starts or ends like one of codes, wherever they stand."""
    words = [word for word in column.words if word not in vocabulary.LINKS | vocabulary.NUMBERINGS]
    is_named = {*words[:1], *words[-1:]} & (vocabulary.NUMBERED | vocabulary.CATEGORIES)
    return bool(is_named) and len(words) <= _MOST_WORDS and column.levels[0] == 1 and counts_up(column)
