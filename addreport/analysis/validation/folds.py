"""Allocating and placing each row by a model that never saw it, its cluster or its block."""

from functools import partial

import numpy as np
from msgspec.structs import replace

from ...common.arrays import Floats, Ints, ReadOnly, members, squared_lengths
from ...common.progress import track
from ...prepare.rows import Reader, changed, joined, reader_of
from ..model.rule import Measured, Rule
from ..model.shrinkage import Shrunk
from ..study.sample import summed_by
from ..study.study import Study
from .held_out_plane import CrossValidation, HeldOutPlane
from .refitting import refitter, starting_rows, starting_width

FOLDS = 10
# Units are left out one at a time up to so many, and while that costs under so many multiplications.
_MOST_UNITS, _MOST_WORK = 3000, 2e9
# The same, if each fold chooses its basis, or serves only to place the rows.
_FEW_UNITS = 200
# Numbers held in memory. Beyond, each fold reads the rows again.
_MOST_CELLS = 5_000_000
# Held-out distances are compared with Hotelling's law at this quantile. Outliers would move a higher one.
_MATCHED = 0.75


class Folded(ReadOnly, frozen=True):
    # Each row's group, and its r × m posterior probabilities. None if too few rows remain in a fold.
    allocation: Ints | None
    posteriors: Floats | None
    # None if the units were left out one at a time.
    folds: int | None
    # If the basis is made of variables: the share of the folds that each was in.
    chosen: Floats
    plane: CrossValidation | None
    # How many times the D² of a new member exceeds what independent rows would give it.
    stretch: float


def needs_refitting(tested: Study) -> bool:
    """Otherwise a formula leaves each individual out."""
    dataset = tested.dataset
    return bool(
        tested.design.units or dataset.covariates or tested.basis_uses_groups or dataset.steps.has_imputed
    )


def hold_out(study: Study, plane: HeldOutPlane | None) -> Folded:
    """The priors stay fixed: refitting them would count against the very group that was left out."""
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
        folds = [(fold, reader_of(leaving.take(inside))) for fold, inside in members(fold_of_row)]
    else:
        folds = [(k, changed(study.stream(fold_of_row == k), start)) for k in range(min(count, FOLDS))]

    refit, allocation, is_defined = refitter(study, read, m), np.zeros(m, np.int16), True
    posteriors, chosen = np.zeros((study.r, m)), np.zeros(starting_width(study))
    is_dependent = bool(units or study.dataset.covariates)
    excesses: list[Floats] = [np.zeros(0)]
    for number, fold in track(folds, "Validating", len(folds)):
        model = refit(fold)
        if plane:
            plane.add(model, fold_of_row == number)
        if model.basis.variables is not None:
            chosen[model.basis.variables] += 1
        is_defined = is_defined and 0 < model.basis.k <= model.df and model.rule.has_a_group
        for rows in fold() if is_defined else ():
            measured = model.as_measured(model.whitened(rows), rows.gaps)
            distances = measured.for_allocation
            allocation[rows.places] = model.rule.allocate(distances)
            posteriors[:, rows.places] = model.rule.posteriors(distances)
            if is_dependent:
                excesses.append(_excesses(model.rule, measured, rows.groups))
    return Folded(
        allocation if is_defined else None,
        posteriors if is_defined else None,
        None if one_by_one or not is_defined else FOLDS,
        chosen / len(folds),
        plane.result(len(folds)) if plane else None,
        _stretch(np.concatenate(excesses)),
    )


def _stretch(excesses: Floats) -> float:
    return max(float(np.quantile(excesses, _MATCHED)), 1.0) if len(excesses) else 1.0


def _excesses(rule: Rule, measured: Measured, groups: Ints) -> Floats:
    """Each complete row's D² to its own group, over what a share _MATCHED of independent ones would reach."""
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = measured.distances[groups, np.arange(len(groups))] / rule.limits(_MATCHED)[groups]
    return np.asarray(ratios[np.isfinite(ratios) & (measured.dimensions == rule.k)])


def _is_affordable(study: Study, count: int) -> bool:
    width, chooses, m = starting_width(study), study.basis_uses_groups, study.dataset.row_count
    if isinstance(study.specification.method, Shrunk):
        # The passes over the rows cost as much as a product with some 200 columns.
        work = min(m, width) * width * (min(m, width) + 200.0)
    else:
        work = (
            width**2 * (20 if chooses else width / 3) * (study.r if study.specification.is_quadratic else 1)
        )
    most = _FEW_UNITS if chooses or not needs_refitting(study) else _MOST_UNITS
    return count <= most and count * work <= _MOST_WORK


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
