"""What eigenvalues chance alone would give, and the permutation test of Wilks' Λ."""

from collections.abc import Callable
from typing import Literal

import numpy as np
from msgspec.structs import replace

from ...common.arrays import Floats, Ints, ReadOnly, add_by_code
from ...common.parallel import in_parallel
from ...prepare.rows import Rows
from ..model.axes import NULL_EIGENVALUE
from ..model.model import Specification, fit
from ..model.moments import moments_of
from ..study.study import Study

# Work in one permutation, rows × groups × (dimension + 30), up to which all or a fifth of them are run.
_ALL, _A_FIFTH = 2e6, 2e7
_FEWEST = 199
# Each share of the draws has its own random stream, so this is part of what a seed means.
_CELLS_AT_ONCE = 500_000

# Each takes or gives a stack of r × k matrices C: the barycentres times the roots of their weights, in
# variables of which V = I. One makes them of draws × units groups, and the other turns them into eigenvalues.
Barycentres = Callable[[Ints], Floats]
Roots = Callable[[Floats], Floats]


class Chance(ReadOnly, frozen=True):
    """A test of Λ, and each eigenvalue's mean and 95th percentile when groups are assigned at random."""

    method: Literal["permutation", "simulation"]
    draws: int
    seed: int
    p: float
    mean: Floats
    upper: Floats


def against_chance(study: Study, t: int, draws: int, seed: int) -> Chance | None:
    """Whole clusters change groups, and only within their blocks. A basis that uses them is chosen anew.

    None if the rows are too many to permute and the design has no simple limit.
    """
    k, r, random = study.model.basis.k, study.r, np.random.default_rng(seed)
    work = study.dataset.n * r * (k + 30)
    permute = work <= _A_FIFTH and study.sample.is_complete
    if not permute and (study.basis_uses_groups or not study.is_one_way):
        return None
    if (permute and work > _ALL) or min(k, r) > 30 or study.basis_uses_groups:
        draws = min(draws, max(_FEWEST, draws // 5))
    null = (_permuted if permute else _simulated)(study, draws, random)
    null = np.where(null > NULL_EIGENVALUE, np.minimum(null, 1 - 1e-15), 0)
    model = (
        replace(study.model, specification=study.specification) if study.basis_uses_groups else study.model
    )
    p = resampling_p(np.log1p(model.canonical.roots).sum(), -np.log1p(-null).sum(1))
    method: Literal["permutation", "simulation"] = "permutation" if permute else "simulation"
    return Chance(method, draws, seed, p, null[:, :t].mean(0), np.quantile(null[:, :t], 0.95, axis=0))


def resampling_p(observed: float, draws: Floats) -> float:
    """The observed value counts as one of the draws, or p could be 0 (Phipson and Smyth 2010)."""
    return (1 + int((draws >= observed * (1 - 1e-6)).sum())) / (1 + len(draws))


def _permuted(study: Study, draws: int, random: np.random.Generator) -> Floats:
    """The eigenvalues of each draw."""
    units = study.observations
    assert units
    barycentres = (refitted_barycentres if study.basis_uses_groups else summed_barycentres)(study)
    roots = _adjusting(study) if study.model.adjustment else eigenvalues_of
    step = max(1, _CELLS_AT_ONCE // (len(units) * study.r))
    counts = [min(step, draws - start) for start in range(0, draws, step)]

    def draw(share: tuple[int, np.random.Generator]) -> Floats:
        return roots(barycentres(_shuffled(units.groups, units.blocks, *share)))

    return np.vstack(list(in_parallel(draw, zip(counts, random.spawn(len(counts)), strict=True))))


def refitted_barycentres(study: Study) -> Barycentres:
    """By fitting the model to the adjusted values under each assignment of the groups."""
    rows, r = replace(study.rows, covariates=study.rows.covariates[:0]), study.r
    unit_of_row = rows.clusters if study.design.cluster else slice(None)
    specification = Specification(method=study.specification.method)
    of_groups, of_rows = _weights(rows)

    def of_one(groups: Ints) -> Floats:
        own = groups[unit_of_row]
        model = fit(moments_of(replace(rows, groups=own, weights=of_groups[own] * of_rows), r), specification)
        between = model.moments.between @ model.axes.coefficients
        return np.pad(between, ((0, 0), (0, r - between.shape[1])))

    return lambda assignments: np.array([of_one(groups) for groups in assignments])


def summed_barycentres(study: Study) -> Barycentres:
    """The same for a basis that stays as it is. Only C changes, since V does not depend on the groups."""
    rows, r, model = study.rows, study.r, study.model
    values = np.linalg.solve(np.linalg.cholesky(model.in_basis.total()), model.basis.of(rows.values.T).T)
    of_groups, of_rows = _weights(rows)
    sums = np.vstack([values, np.ones(len(rows))]) * of_rows
    if study.design.cluster:
        by_row, sums = sums, np.zeros((len(sums), rows.clusters.max() + 1))
        add_by_code(sums, rows.clusters, by_row)
    by_unit = np.ascontiguousarray(sums.T)

    def of_all(assignments: Ints) -> Floats:
        indicators = assignments[:, None] == np.arange(r, dtype=assignments.dtype)[:, None]
        by_group = (indicators.reshape(-1, len(by_unit)).astype(float) @ by_unit).reshape(
            len(assignments), r, -1
        )
        means, masses = by_group[..., :-1] / by_group[..., -1:], by_group[..., -1:] * of_groups[:, None]
        shares = masses / masses.sum(1, keepdims=True)
        return np.asarray((means - (shares * means).sum(1, keepdims=True)) * np.sqrt(shares))

    return of_all


def _weights(rows: Rows) -> tuple[Floats, Floats]:
    """Each group's mean weight, which stays with the group; and each row's share of that, which moves."""
    of_groups = np.bincount(rows.groups, rows.weights) / np.bincount(rows.groups)
    return of_groups, rows.weights / of_groups[rows.groups]


def eigenvalues_of(between: Floats) -> Floats:
    """Those of B = CᵀC, largest first."""
    r, k = between.shape[-2:]
    return np.linalg.eigvalsh(between @ between.mT if r <= k else between.mT @ between)[..., ::-1]


def _adjusting(study: Study) -> Roots:
    """For adjusted means, which carry the error of the slopes if the groups differ in the covariates.

    With Z the covariates' barycentres times the roots of their weights, and W their covariance within the
    groups, the columns of C have covariance K = I + ZW⁻¹Zᵀ in place of I. Since W = I − CᵀC for the
    variables, the roots μ become those of K^½ C(I − CᵀC)⁻¹Cᵀ K^½, and C(I − CᵀC)⁻¹Cᵀ = (I − CCᵀ)⁻¹ − I.
    """
    rows, r = study.rows, study.r
    moments, identity = moments_of(replace(rows, values=rows.values[:0]), r), np.eye(r)
    z = moments.between
    factor = np.linalg.cholesky(identity + z @ np.linalg.pinv(moments.within()) @ z.T)
    lost_df = (len(rows) - r) / (len(rows) - r - len(rows.covariates))

    def roots(between: Floats) -> Floats:
        unadjusted = np.linalg.inv((1 + 1e-12) * identity - between @ between.mT) - identity
        odds = np.linalg.eigvalsh(factor.T @ unadjusted @ factor)[..., ::-1] * lost_df
        return np.asarray(odds / (1 + odds))

    return roots


def _shuffled(groups: Ints, blocks: Ints, draws: int, random: np.random.Generator) -> Ints:
    if not blocks.any():
        repeated = np.tile(groups.astype(np.intp), (draws, 1))
        return random.permuted(repeated, axis=1, out=repeated).astype(np.int16)
    shuffled = np.empty((draws, len(groups)), np.int16)
    at_random_in_blocks = np.argsort(blocks + random.random(shuffled.shape), axis=1)
    shuffled[:, np.argsort(blocks, kind="stable")] = groups[at_random_in_blocks]
    return shuffled


def _simulated(study: Study, draws: int, random: np.random.Generator) -> Floats:
    """The law that permutations tend to as n grows: the roots of two independent Wishart matrices."""
    size, most = sorted([study.model.basis.k, study.r - 1])
    n: float = study.dataset.n
    if study.is_weighted:
        # Kish's effective size, (Σw)²/Σw², from that of each group.
        n = max(1 / (study.model.moments.shares**2 / study.effective.joint.sizes).sum(), size + most + 1)

    def bartlett_factor(df: float) -> Floats:
        factor = np.tril(random.standard_normal((draws, size, size)), -1)
        factor[:, range(size), range(size)] = np.sqrt(random.chisquare(df - np.arange(size), (draws, size)))
        return factor

    ratios = eigenvalues_of(np.linalg.solve(bartlett_factor(n - 1 - most), bartlett_factor(most)))
    return ratios / (1 + ratios)
