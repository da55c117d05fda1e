"""Allocating each row by a rule that never saw it, its cluster or its block."""

from functools import partial

import numpy as np
from msgspec.structs import replace

from ..common.arrays import Floats, Ints, Mask, members, squared_lengths
from ..common.progress import track
from .refitting import Refitter, starting_rows
from .rows import Reader, changed, joined, reader_of
from .study import Study

FOLDS = 10
# Units are left out one at a time up to so many, and while that costs under so many multiplications.
_MOST_UNITS, _MOST_UNITS_SELECTING, _MOST_WORK = 3000, 200, 2e9
# Numbers held in memory. Beyond, each fold reads the rows again.
_MOST_CELLS = 5_000_000


def held_out_allocation(
    study: Study, priors: Floats, *, select: bool, quadratic: bool
) -> tuple[Ints | None, int | None]:
    """Each row's group, or None if too few rows remain; and the folds, or None for one unit at a time.

    The priors stay fixed: refitting them would count against the very group that was left out.
    """
    dataset, units = study.space.dataset, study.design.units
    start = partial(starting_rows, study, select=select)
    read = changed(study.stream(), start)
    width = len(dataset.variables) if select else study.space.dimension
    in_memory = dataset.row_count * width <= _MOST_CELLS
    everything = joined(read()) if in_memory else None
    read = reader_of(everything) if everything else read
    refitter = Refitter(read, study.r, select=select, by_group=quadratic)
    unit_of_row = units.codes if units else np.arange(dataset.row_count)
    count = units.count if units else dataset.row_count
    work = count * width**2 * (20 if select else width / 3) * (study.r if quadratic else 1)
    affordable = count <= (_MOST_UNITS_SELECTING if select else _MOST_UNITS) and work <= _MOST_WORK
    one_by_one = count <= FOLDS or (in_memory and affordable)
    fold_of_row = unit_of_row if one_by_one else _dealt(study, read, count)[unit_of_row]
    allocated = np.zeros(dataset.row_count, np.int16)
    if everything:
        folds = [reader_of(everything.take(inside)) for _, inside in members(fold_of_row)]
    else:
        folds = [changed(_streamed(study, fold_of_row == fold), start) for fold in range(min(count, FOLDS))]
    for fold in track(folds, "Validating", len(folds)):
        # Of a row that stands for several individuals, only one is left out.
        is_individual = one_by_one and not units
        refit = refitter.without(
            replace(rows, counts=np.ones(1, int)) if is_individual else rows for rows in fold()
        )
        if refit.df - len(dataset.covariates) < refit.transform.shape[1]:
            return None, None
        for rows in fold():
            allocated[rows.places] = refit.allocate(rows.values, priors)
    return allocated, None if one_by_one else FOLDS


def _streamed(study: Study, is_in_fold: Mask) -> Reader:
    read = study.stream()
    return lambda: filter(len, (rows.take(is_in_fold[rows.places]) for rows in read()))


def _dealt(study: Study, read: Reader, count: int) -> Ints:
    """The fold of each unit. Units are dealt like cards, group by group, in an order not the file's."""
    groups = study.space.dataset.group_codes()
    if study.design.block:
        order: Ints = np.arange(count)
    elif study.design.cluster:
        group_of_cluster = np.zeros(count, int)
        group_of_cluster[study.design.cluster.codes] = groups
        order = np.argsort(group_of_cluster, kind="stable")
    else:
        order = np.lexsort(
            [np.concatenate([squared_lengths(rows.values).round(6) for rows in read()]), groups]
        )
    folds = np.zeros(count, np.int16)
    folds[order] = np.arange(count) % FOLDS
    return folds
