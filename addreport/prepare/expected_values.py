"""What the tests put in an imputed cell: the value expected there if the groups do not differ.

The median would shift a group that has more gaps than the others, wherever a variable is skewed or
follows a covariate.
"""

from collections.abc import Collection, Sequence

import numpy as np
from msgspec.structs import replace

from ..common.arrays import Floats
from ..common.parallel import in_parallel
from .pieces import ChunkRows
from .recipe import Recipe
from .variables import TRANSFORMS

# Ratios leave a common constant open, whose singular value is rounding below this share of the largest.
_NO_CONSTANT = 1e-10


def with_expected(recipe: Recipe, rows: Sequence[ChunkRows], gappy: Collection[str]) -> Recipe:
    """Least squares of each gappy variable's measured values on the covariates; without any, their mean."""
    if any(part.column in gappy for part in recipe.parts):
        recipe = replace(recipe, usual_parts=_usual_parts(recipe, rows))
    variables = [v for v in recipe.variables if v.column in gappy and v.transform != "clr"]
    if not variables:
        return recipe
    # Any rough centre and scale keep the normal equations accurate.
    first = recipe.covariates_of(rows[0].stored(recipe))
    centres, scales = first.mean(1), np.where(np.ptp(first, axis=1) > 0, first.std(1), 1)

    def normal_equations(piece: ChunkRows) -> Floats:
        """For each variable, ZWZᵀ with ZWx as a last column, over the rows that have it."""
        stored = piece.stored(recipe)
        masses = _masses(recipe, stored)
        covariates = (recipe.covariates_of(stored) - centres[:, None]) / scales[:, None]
        regressors, sums = np.vstack([np.ones(len(masses)), covariates]), []
        for variable in variables:
            values = stored[variable.position]
            values = TRANSFORMS[variable.transform].function(values) if variable.transform else values
            is_measured = ~np.isnan(values)
            weighted = regressors * (masses * is_measured)
            sums.append(np.c_[weighted @ regressors.T, weighted @ np.where(is_measured, values, 0)])
        return np.array(sums)

    changed = {}
    for variable, sums in zip(variables, np.sum(list(in_parallel(normal_equations, rows)), 0), strict=True):
        fitted = np.linalg.lstsq(sums[:, :-1], sums[:, -1])[0]
        slopes = fitted[1:] / scales
        changed[variable] = replace(variable, expected=(fitted[0] - slopes @ centres, *slopes))
    return recipe.replacing(changed)


def _usual_parts(recipe: Recipe, rows: Sequence[ChunkRows]) -> tuple[float, ...]:
    """Least squares of the measured logarithms on their part and their row. The rows' terms are absorbed."""

    def normal_equations(piece: ChunkRows) -> Floats:
        stored = piece.stored(recipe)
        logarithms = np.log(stored[[part.position for part in recipe.parts]])
        is_measured = ~np.isnan(logarithms)
        weights, counts = is_measured * _masses(recipe, stored), np.maximum(is_measured.sum(0), 1)
        centred = np.nan_to_num(logarithms) - np.nansum(logarithms, 0) / counts
        gram = np.diag(weights.sum(1)) - (weights / counts) @ is_measured.T
        return np.asarray(np.c_[gram, (weights * centred).sum(1)])

    sums = np.sum(list(in_parallel(normal_equations, rows)), 0)
    return tuple(np.linalg.lstsq(sums[:, :-1], sums[:, -1], rcond=_NO_CONSTANT)[0].tolist())


def _masses(recipe: Recipe, stored: Floats) -> Floats:
    return np.asarray(np.prod(stored[[v.position for v in (recipe.weights, recipe.counts) if v]], axis=0))
