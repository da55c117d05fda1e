"""Each individual on axes that were fitted without it, its cluster or its block."""

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from ...common.arrays import members
from ...common.progress import track
from ...prepare.rows import reader_of
from ..description.individuals import Individuals
from ..study.study import Study
from .folds import FOLDS
from .refitting import refitter, starting_rows

_LEAVE_ONE_OUT_UNITS = 200


class CrossValidation(Struct, frozen=True):
    folds: int
    individuals: Individuals


def cross_validate(analysed: Study, tested: Study) -> CrossValidation:
    """Of the sampled individuals.

    Each fold's axes are rotated onto the original ones by Procrustes' method, because axes with close
    eigenvalues turn freely in their plane.
    """
    model, rows = analysed.model, starting_rows(tested, tested.rows)
    scores = model.axes.coefficients.T @ analysed.rows.values
    numbered = replace(rows, places=np.arange(len(rows)))
    refit = refitter(tested, reader_of(numbered), len(rows))
    units, sizes = tested.units_by_group
    folds = int(sizes.sum()) if sizes.sum() <= _LEAVE_ONE_OUT_UNITS else FOLDS
    coordinates = np.zeros(scores.T.shape)
    for _, out in track(members(units % folds), "Cross-validating", folds):
        refitted = refit(reader_of(numbered.take(out))).place(rows).coordinates[: len(scores)]
        weights = rows.weights.copy()
        weights[out] = 0
        left, _, right = np.linalg.svd((refitted * weights) @ scores.T, full_matrices=False)
        coordinates[out] = refitted[:, out].T @ left @ right
    # Back to file order, with one entry for a row that stands for several.
    places, first = np.unique(rows.places, return_index=True)
    weights = np.bincount(rows.places, rows.weights)[places] / rows.weights.sum()
    norms = model.place(analysed.dataset.rows_at(places)).norms
    names = rows.labels().gather(first)
    return CrossValidation(folds, Individuals(names, rows.groups[first], weights, coordinates[first], norms))
