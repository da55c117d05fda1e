"""Repeated measures: blocks with one row for each group, in which some groups go together more than others.

Visits that are close in time are more alike than distant ones. One pooled error then flatters some
comparisons, and has fewer degrees of freedom than it seems to (Box 1954). Both are put right from the
way in which the groups' effects vary between the blocks.
"""

import math

import numpy as np
from msgspec.structs import replace

from ...common.arrays import Floats, add_by_code, ratio
from ...prepare.rows import Reader
from ..f_tests import FTests
from ..study.comparison import Comparison
from ..study.linear_model import LinearModel
from ..study.study import Study
from .pairs import Pairs

# With more rows than this for each group in a block, on average, the error lies within those cells.
_ROWS_IN_A_CELL = 1.5
# A pair's own differences are too few to test it by in fewer blocks, as in most field trials.
_FEWEST_FOR_A_PAIR = 6
# Numbers held in memory. Beyond, the variables are shared out between several passes over the rows.
_MOST_CELLS = 20_000_000


def sphericity_of(study: Study) -> "Sphericity | None":
    """If blocks hold about one observation of each group. Two groups have only one way to differ."""
    block, rows = study.design.block, study.observations
    if not block or study.compared == 2 or study.has_own_error:
        return None
    of_row = study.cells.of_row if study.cells else study.dataset.group_codes()
    groups, blocks = (rows.groups, rows.blocks) if rows else (of_row, block.codes)
    if study.observation_counts.sum() >= _ROWS_IN_A_CELL * len(np.unique(blocks * study.compared + groups)):
        return None
    return Sphericity(study.read_effective, block.count, study.effective.single)


class Sphericity:
    """single is the comparison of each of the p variables in these rows."""

    def __init__(self, read: Reader, blocks: int, single: Comparison) -> None:
        linear_model = LinearModel(read, len(single.sizes), blocks)
        self._single, self._pairs = single, Pairs(single)
        covariances = _effect_covariances(read, linear_model, blocks)
        # With Ω such a covariance and A = LᵀL for the hypothesis L, Box's ε is tr(AΩ)² / (q tr(AΩAΩ)).
        whitened = single.hypothesis.T @ single.hypothesis @ covariances
        directions = ratio(np.einsum("jgg->j", whitened) ** 2, np.einsum("jgh,jhg->j", whitened, whitened))
        # Huynh and Feldt's (1976) correction of its bias. 1/ε is kept, since that is what averages.
        df, contrasts = _effective_blocks(read, linear_model, blocks) - 1, single.q
        unbiased = ratio(df - directions, np.maximum((df + 1) * directions - 2, 0)).clip(0, 1)
        self._departures = np.where(single.varies & (df > 1.5), contrasts * unbiased, np.nan)

        first, second, covariances = self._pairs.first, self._pairs.second, single.of_groups(covariances)
        self._pair_blocks = single.sizes[self._pairs.groups].min(1, keepdims=True)
        own = (
            covariances[:, first, first] + covariances[:, second, second] - 2 * covariances[:, first, second]
        )
        unbiasing = self._pair_blocks / np.maximum(self._pair_blocks - 1, 1)
        # h × p: the mean square of each pair's own differences, on the scale of the pooled one.
        self._own = own.T.clip(0) * unbiasing / self._pairs.variances
        self._has_own = self._pair_blocks > _FEWEST_FOR_A_PAIR - 0.5
        self._pooled = single.group_df @ single.weighted_covariances / single.df

    def each_variable(self, test: FTests) -> FTests:
        """Huynh and Feldt's test: both degrees of freedom are multiplied by the variable's own ε.

        Few blocks often overrate it, so it is held to no more than that of the variables together.
        """
        epsilon = 1 / np.fmax(self._departures, 1 / self.epsilon)
        return test.at_most(self._single.q * epsilon, self._single.df * epsilon)

    @property
    def epsilon(self) -> float:
        """For the tests that involve several variables: the harmonic mean of theirs."""
        known = self._departures[~np.isnan(self._departures)]
        return 1 / max(float(known.mean()), 1) if known.size else 1

    def pairs_on_each_variable(self, test: FTests) -> FTests:
        """The paired t test, where both groups are in enough blocks."""
        # Two groups whose difference is constant differ surely, or not at all.
        f = ratio(self._pairs.squares, np.where(self._single.varies, self._own + 1e-12 * self._pooled, 0))
        df2 = np.minimum(self._pair_blocks - 1, self._single.df)
        return replace(test, f=np.where(self._has_own, f, test.f), df2=np.where(self._has_own, df2, test.df2))

    @property
    def pair_scales(self) -> Floats:
        """h: the mean square of each pair over the pooled one, averaged over the variables; 0 if unknown."""
        varies = self._single.varies
        scales = np.nan_to_num(ratio(self._own[:, varies], self._pooled[varies]), nan=1).mean(1)
        return np.where(self._has_own[:, 0], scales, 0)


def _effect_covariances(read: Reader, linear_model: LinearModel, blocks: int) -> Floats:
    """p × r × r: the covariance of the groups' effects, from what each block adds to their error.

    This is Liang and Zeger's (1986) sandwich, which assumes nothing of the rows within a block.
    """
    r, p = linear_model.effects.shape
    covariances = np.zeros((p, r, r))
    passes = min(p, math.ceil(p * r * blocks / _MOST_CELLS))
    for variables in np.array_split(np.arange(p), passes):
        errors = np.zeros((r, len(variables), blocks))
        for rows in read():
            residuals = linear_model.residuals(rows)[0][variables] * rows.counts
            for of_group, influence in zip(errors, linear_model.influence(rows), strict=True):
                add_by_code(of_group, rows.blocks, residuals * influence)
        covariances[variables] = errors.transpose(1, 0, 2) @ errors.transpose(1, 2, 0)
    return covariances


def _effective_blocks(read: Reader, linear_model: LinearModel, blocks: int) -> float:
    """Kish's (Σv)²/Σv², for each block's part v in the variance of the contrasts."""
    parts, information = np.zeros(blocks), linear_model.information
    for rows in read():
        influence = linear_model.influence(rows)
        parts += np.bincount(rows.blocks, (information @ influence * influence).sum(0) * rows.counts, blocks)
    return float(parts.sum() ** 2 / (parts**2).sum())
