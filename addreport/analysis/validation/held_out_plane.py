"""Each individual on axes that were fitted without it, its cluster or its block."""

import numpy as np
from msgspec import Struct

from ...common.arrays import Mask
from ..description.individuals import Individuals
from ..model.model import Model
from ..study.study import Study
from .refitting import starting_rows


class CrossValidation(Struct, frozen=True):
    folds: int
    individuals: Individuals


class HeldOutPlane:
    """Gathers the places of the sampled individuals, a fold at a time."""

    def __init__(self, analysed: Study, tested: Study) -> None:
        self._analysed, self._rows = analysed, starting_rows(tested, tested.rows)
        self._scores = analysed.model.axes.coefficients.T @ analysed.rows.values
        self._coordinates = np.zeros(self._scores.T.shape)

    def add(self, model: Model, is_held_out: Mask) -> None:
        """The fold's axes are rotated onto the original ones by Procrustes' method, because axes with close
        eigenvalues turn freely in their plane."""
        out = is_held_out[self._rows.places]
        refitted = model.place(self._rows).coordinates[: len(self._scores)]
        products = (refitted * np.where(out, 0, self._rows.weights)) @ self._scores.T
        left, _, right = np.linalg.svd(products, full_matrices=False)
        self._coordinates[out] = refitted[:, out].T @ left @ right

    def result(self, folds: int) -> CrossValidation:
        analysed = self._analysed
        norms = analysed.model.place(analysed.dataset.rows_at(self._rows.places)).norms
        return CrossValidation(folds, Individuals.of_sample(self._rows, self._coordinates, norms))
