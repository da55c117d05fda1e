"""Allocating each row by a rule that never saw it, its cluster or its block."""

from functools import partial

import numpy as np
from msgspec.structs import replace

from ...common.arrays import Ints, members, squared_lengths
from ...common.progress import track
from ...prepare.rows import Reader, changed, joined, reader_of
from ..study.sample import summed_by
from ..study.study import Study
from .refitting import refitter, starting_rows, starting_width

FOLDS = 10
# Units are left out one at a time up to so many, and while that costs under so many multiplications.
_MOST_UNITS, _MOST_UNITS_SELECTING, _MOST_WORK = 3000, 200, 2e9
# Numbers held in memory. Beyond, each fold reads the rows again.
_MOST_CELLS = 5_000_000


def held_out_allocation(study: Study) -> tuple[Ints | None, int | None]:
    """Each row's group, or None if too few rows remain; and the folds, or None for one unit at a time.

    The priors stay fixed: refitting them would count against the very group that was left out.
    """
    m, units, start = study.dataset.row_count, study.design.units, partial(starting_rows, study)
    read = changed(study.stream(), start)
    every = joined(read()) if m * starting_width(study) <= _MOST_CELLS else None
    read = reader_of(every) if every else read
    unit_of_row, count = (units.codes, units.count) if units else (np.arange(m), m)
    one_by_one = count <= FOLDS or (every is not None and _is_affordable(study, count))
    fold_of_row = unit_of_row if one_by_one else _dealt(study, read, unit_of_row)[unit_of_row]
    if every:
        # Of a row that stands for several individuals, only one is left out.
        leaving = replace(every, counts=np.ones(m, int)) if one_by_one and not units else every
        folds = [reader_of(leaving.take(inside)) for _, inside in members(fold_of_row)]
    else:
        folds = [changed(study.stream(fold_of_row == fold), start) for fold in range(min(count, FOLDS))]
    refit, allocated = refitter(study, read, m), np.zeros(m, np.int16)
    for fold in track(folds, "Validating", len(folds)):
        model = refit(fold)
        if model.df < model.basis.k or not model.basis.k:
            return None, None
        for rows in fold():
            allocated[rows.places] = model.rule.allocate(model.distances_as_measured(rows))
    return allocated, None if one_by_one else FOLDS


def _is_affordable(study: Study, count: int) -> bool:
    width, chooses = starting_width(study), study.basis_uses_groups
    work = (
        count
        * width**2
        * (20 if chooses else width / 3)
        * (study.r if study.specification.is_quadratic else 1)
    )
    return count <= (_MOST_UNITS_SELECTING if chooses else _MOST_UNITS) and work <= _MOST_WORK


def _dealt(study: Study, read: Reader, unit_of_row: Ints) -> Ints:
    """The fold of each unit. They are dealt like cards, group by group, in an order not the file's."""
    norms = np.concatenate([squared_lengths(rows.values) * rows.counts for rows in read()])
    groups = summed_by(study.dataset.group_codes(), norms) * (not study.design.block)
    group_of_unit = np.zeros(unit_of_row.max() + 1)
    group_of_unit[unit_of_row] = groups
    order = np.lexsort([np.bincount(unit_of_row, norms).round(6), group_of_unit])
    folds = np.zeros(len(order), np.int16)
    folds[order] = np.arange(len(order)) % FOLDS
    return folds
