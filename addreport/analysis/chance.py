"""What eigenvalues chance alone would give."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from ..common.arrays import Floats, Ints, ReadOnly, add_by_code
from ..common.parallel import in_parallel
from .flips import resampling_p
from .forward import forward, selection_df
from .moments import Moments
from .space import Space
from .study import Study

# Work in one permutation, rows × groups × (dimension + 30), up to which all or a fifth of them are run.
_ALL, _A_FIFTH = 2e6, 2e7
_FEWEST = 199
# Each share of the draws has its own random stream, so this is part of what a seed means.
_CELLS_AT_ONCE = 500_000
# From a stack of r × k matrices C, the barycentres times the roots of their weights, to their eigenvalues.
Roots = Callable[[Floats], Floats]


class Chance(ReadOnly, frozen=True):
    """A test of Σλ, and each eigenvalue's mean and 95th percentile when groups are assigned at random."""

    method: Literal["permutation", "simulation"]
    draws: int
    seed: int
    p: float
    mean: Floats
    upper: Floats


def against_chance(study: Study, observed: Floats, draws: int, seed: int, *, select: bool) -> Chance | None:
    """Whole clusters change groups, and only within their blocks. A selection is made again in each draw.

    None if the rows are too many to permute and the design has no simple limit.
    """
    k, r, random = study.space.dimension, study.r, np.random.default_rng(seed)
    work = study.space.dataset.n * r * (k + 30)
    permute = work <= _A_FIFTH and study.sample.is_complete
    if not permute and (select or not study.is_one_way):
        return None
    if (permute and work > _ALL) or min(k, r) > 30 or select:
        draws = min(draws, max(_FEWEST, draws // 5))
    values, roots = study.sample.rows.values, _adjusting(study) if study.space.source.adjustment else _roots
    if not permute:
        null = _simulated(study, draws, random)
    elif select:
        null = _permuted(study, values, draws, random, _selecting(study.space, roots))
    else:
        null = _permuted(study, study.space.whitened(values), draws, random, roots)
    p = resampling_p(observed.sum(), null.sum(1))
    null = np.clip(null[:, : len(observed)], 0, 1)
    method: Literal["permutation", "simulation"] = "permutation" if permute else "simulation"
    return Chance(method, draws, seed, p, null.mean(0), np.quantile(null, 0.95, axis=0))


def _roots(between: Floats) -> Floats:
    """The eigenvalues of B = CᵀC in whitened variables, largest first, for each r × k matrix C."""
    r, k = between.shape[-2:]
    return np.linalg.eigvalsh(between @ between.mT if r <= k else between.mT @ between)[..., ::-1]


def _adjusting(study: Study) -> Roots:
    """_roots for adjusted means, which carry the error of the slopes if the groups differ in the covariates.

    With Z the covariates' barycentres times the roots of their weights, and W their covariance within the
    groups, the columns of C have covariance K = I + ZW⁻¹Zᵀ in place of I. Since W = I − CᵀC for the
    variables, the roots μ become those of K^½ C(I − CᵀC)⁻¹Cᵀ K^½, and C(I − CᵀC)⁻¹Cᵀ = (I − CCᵀ)⁻¹ − I.
    """
    rows, r = study.sample.rows, study.r
    moments, identity = Moments(r, len(rows.covariates)), np.eye(r)
    moments.add(rows.covariates, rows.groups, rows.weights)
    z = moments.centred_means * np.sqrt(moments.shares)[:, None]
    factor = np.linalg.cholesky(identity + z @ np.linalg.pinv(moments.within()) @ z.T)
    lost_df = (len(rows) - r) / (len(rows) - r - len(rows.covariates))

    def roots(between: Floats) -> Floats:
        unadjusted = np.linalg.inv((1 + 1e-12) * identity - between @ between.mT) - identity
        odds = np.linalg.eigvalsh(factor.T @ unadjusted @ factor)[..., ::-1] * lost_df
        return np.asarray(odds / (1 + odds))

    return roots


def _selecting(candidates: Space, roots: Roots) -> Roots:
    total, df = candidates.covariances @ candidates.projection.T, selection_df(candidates)

    def chosen_roots(between: Floats) -> Floats:
        chosen, _ = forward(total, between, df)
        factor = np.linalg.cholesky(total[np.ix_(chosen, chosen)])
        found = roots(np.linalg.solve(factor, between[:, chosen].T).T)
        return np.pad(found, (0, len(between) - len(found)))

    return lambda stack: np.array([chosen_roots(between) for between in stack])


def _permuted(study: Study, values: Floats, draws: int, random: np.random.Generator, roots: Roots) -> Floats:
    """The eigenvalues of each draw. Only C changes, since V does not depend on the groups."""
    rows, r = study.sample.rows, study.r
    sums = np.vstack([values, np.ones(len(rows))]) * rows.weights / rows.weights.sum()
    groups, blocks = rows.groups, rows.blocks
    if study.design.cluster and (clusters := study.observations):
        by_row, sums = sums, np.zeros((len(sums), len(clusters)))
        add_by_code(sums, rows.clusters, by_row)
        groups, blocks = clusters.groups, clusters.blocks
    step = max(1, _CELLS_AT_ONCE // (len(groups) * r))
    codes, by_unit = np.arange(r, dtype=np.min_scalar_type(r)), np.ascontiguousarray(sums.T)

    def draw(share: tuple[int, np.random.Generator]) -> Floats:
        shuffled = _shuffled(groups, blocks, *share).astype(codes.dtype)
        indicators = (shuffled[:, None] == codes[:, None]).reshape(-1, len(groups))
        by_group = (indicators.astype(float) @ by_unit).reshape(len(shuffled), r, -1)
        return roots(by_group[..., :-1] / np.sqrt(by_group[..., -1:]))

    counts = [min(step, draws - start) for start in range(0, draws, step)]
    return np.vstack(list(in_parallel(draw, zip(counts, random.spawn(len(counts)), strict=True))))


def _shuffled(groups: Ints, blocks: Ints, draws: int, random: np.random.Generator) -> Ints:
    if not blocks.any():
        repeated = np.tile(groups, (draws, 1))
        return random.permuted(repeated, axis=1, out=repeated)
    shuffled = np.empty((draws, len(groups)), groups.dtype)
    at_random_in_blocks = np.argsort(blocks + random.random(shuffled.shape), axis=1)
    shuffled[:, np.argsort(blocks, kind="stable")] = groups[at_random_in_blocks]
    return shuffled


def _simulated(study: Study, draws: int, random: np.random.Generator) -> Floats:
    """The law that permutations tend to as n grows: the roots of two independent Wishart matrices."""
    dataset = study.space.dataset
    size, most = sorted([study.space.dimension, study.r - 1])
    n: float = dataset.n
    if dataset.weights:
        # Kish's effective size, (Σw)²/Σw², from that of each group.
        n = max(1 / (study.space.group_weights**2 / study.effective.joint.sizes).sum(), size + most + 1)

    def bartlett_factor(df: float) -> Floats:
        factor = np.tril(random.standard_normal((draws, size, size)), -1)
        factor[:, range(size), range(size)] = np.sqrt(random.chisquare(df - np.arange(size), (draws, size)))
        return factor

    ratios = _roots(np.linalg.solve(bartlett_factor(n - 1 - most), bartlett_factor(most)))
    return ratios / (1 + ratios)
