"""The sign-flip test of the groups and of each further axis: a wild bootstrap of Pillai's trace.

Under the hypothesis, the residuals are as likely to have one sign as the other, whatever each row's
spread and weight (Liu 1988; Winkler and others 2014). Their signs are drawn at random, and the statistic
is computed afresh.
"""

import numpy as np

from ..common.arrays import Floats, Ints, add_by_code
from .rows import Rows

# So that the smallest p, 1/2000, can be reported as "p < 0.001".
DRAWS = 1999
# Fewer rows, in all or in one group, have too few patterns of signs: under unequal spread the flips
# would reject twice too often.
_FEWEST_ROWS, _FEWEST_IN_A_GROUP = 20, 6
# With this many blocks they are flipped whole, which allows any dependence inside them.
_MANY_BLOCKS = 10
# The residuals of a smaller block are too closely tied to be flipped one by one.
_LARGE_BLOCK = 8
# Units, and multiplications in one draw, past which Welch's test is as good and the flips would be felt.
_MOST_UNITS, _MOST_WORK = 1000, 60_000


def resampling_p(observed: float, draws: Floats) -> float:
    """The observed value counts as one of the draws, or p could be 0 (Phipson and Smyth 2010)."""
    return (1 + int((draws >= observed - 1e-9).sum())) / (1 + len(draws))


def are_too_many(rows: int, r: int, k: int) -> bool:
    """Whether even preparing the flips of so many rows and variables would cost too much."""
    return rows * r * k > 20 * _MOST_WORK


def flip_p(rows: Rows, r: int, count: int, seed: int, *, repeated: bool) -> Floats | None:
    """The p of axes j onwards, for j below count; or None if flips cannot resolve or cost too much.

    repeated says that a block's rows are repeated measures, which can only be flipped together.
    """
    k, blocks = len(rows.values), np.unique(rows.blocks, return_inverse=True)[1]
    root_weights = np.sqrt(rows.weights)

    def centred(columns: Floats) -> Floats:
        """m × d: the rows less their block's mean, times the roots of their weights."""
        sums = np.zeros((len(columns), blocks.max() + 1))
        add_by_code(sums, blocks, columns * rows.weights)
        return ((columns - (sums / np.bincount(blocks, rows.weights))[:, blocks]) * root_weights).T

    covariates = _basis(centred(rows.covariates))
    indicators = centred(1.0 * (rows.groups == np.arange(1, r)[:, None]))
    contrasts = _basis(indicators - covariates @ (covariates.T @ indicators))
    information = np.bincount(blocks, (contrasts**2).sum(1))
    if information.sum() ** 2 / (information**2).sum() > _MANY_BLOCKS - 0.5:
        units, nuisance = blocks, covariates
    elif not repeated and _rows_can_flip(np.bincount(rows.groups), blocks.max() + 1):
        in_blocks = (blocks[:, None] == np.arange(blocks.max() + 1)) * root_weights[:, None]
        units, nuisance = np.arange(len(rows)), np.hstack([_basis(in_blocks), covariates])
    else:
        return None
    width = nuisance.shape[1] + r - 1
    if units.max() >= _MOST_UNITS or (units.max() + 10 * count * width) * width * k > _MOST_WORK:
        return None
    values = centred(rows.values)
    values = _basis(values - covariates @ (covariates.T @ values))
    # On the canonical axes of both, "axes j onwards" is a corner of one matrix of products.
    left, correlations, right = np.linalg.svd(contrasts.T @ values)
    if len(correlations) < count:
        return None
    products = _flipped_products(np.hstack([nuisance, contrasts @ left]), values @ right.T, units, seed)
    fitted = nuisance.shape[1] + np.arange(count)
    return np.array(
        [
            resampling_p(
                (correlations[j:] ** 2).sum(),
                _pillai(products[:, fitted[j] :, j:], products[:, : fitted[j], j:]),
            )
            for j in range(count)
        ]
    )


def _rows_can_flip(sizes: Ints, blocks: int) -> bool:
    enough = sizes.min() >= _FEWEST_IN_A_GROUP and sizes.sum() >= max(_FEWEST_ROWS, _LARGE_BLOCK * blocks)
    return bool(enough and blocks < 2 * _MANY_BLOCKS)


def _basis(columns: Floats) -> Floats:
    """Orthonormal columns with the same span."""
    vectors, lengths, _ = np.linalg.svd(columns, full_matrices=False)
    return vectors[:, lengths > 1e-7]


def _flipped_products(regressors: Floats, values: Floats, units: Ints, seed: int) -> Floats:
    """DRAWS × q × k: Xᵀ diag(s) Y, for m × q regressors and m × k values, with one sign s for each unit."""
    by_row = (regressors[:, :, None] * values[:, None, :]).reshape(len(units), -1)
    by_unit = np.zeros((by_row.shape[1], units.max() + 1))
    add_by_code(by_unit, units, by_row.T)
    heads = np.random.default_rng([seed, 2]).integers(2, size=(DRAWS, by_unit.shape[1]), dtype=bool)
    return (np.where(heads, 1.0, -1.0) @ by_unit.T).reshape(DRAWS, regressors.shape[1], values.shape[1])


def _pillai(contrasts: Floats, nuisance: Floats) -> Floats:
    """tr(C (I − NᵀN)⁻¹ Cᵀ) for each draw, with C its q × k contrasts and N its c × k nuisance effects.

    Flips leave YᵀY = I, so taking the nuisance out again leaves the total I − NᵀN. By Woodbury's identity
    the trace is ‖C‖² + tr(CNᵀ (I − NNᵀ)⁻¹ NCᵀ), which needs only a c × c inverse.
    """
    shared = nuisance @ contrasts.mT
    remaining = (1 + 1e-12) * np.eye(nuisance.shape[1]) - nuisance @ nuisance.mT
    solved = shared / remaining if nuisance.shape[1] == 1 else np.linalg.solve(remaining, shared)
    return np.asarray(np.einsum("dqk,dqk->d", contrasts, contrasts) + np.einsum("dcq,dcq->d", shared, solved))
