"""What eigenvalues chance alone would give."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..common.arrays import Floats, ReadOnly
from .allocation import Rule

# Work in one permutation, rows × groups × (dimension + 30), up to which all or a fifth of them are run.
_ALL, _A_FIFTH = 2e6, 2e7
_FEWEST = 199
_CELLS_AT_ONCE = 500_000


@dataclass(frozen=True)
class Chance(ReadOnly):
    """A test of Σλ, and each eigenvalue's mean and 95th percentile when groups are assigned at random."""

    method: Literal["permutation", "simulation"]
    draws: int
    seed: int
    p: float
    mean: Floats
    upper: Floats


def against_chance(rule: Rule, draws: int, seed: int) -> Chance:
    dataset, k = rule.space.dataset, rule.space.dimension
    r, observed = len(dataset.groups), rule.axes.eigenvalues
    work = dataset.n * r * (k + 30)
    permute = work <= _A_FIFTH
    if (permute and work > _ALL) or min(k, r) > 30:
        draws = min(draws, max(_FEWEST, draws // 5))
    null = (_permuted if permute else _simulated)(rule, draws, np.random.default_rng(seed))[:, ::-1]
    p = (1 + (null.sum(1) >= observed.sum() - 1e-10).sum()) / (draws + 1)
    null = np.clip(null[:, : len(observed)], 0, 1)
    method: Literal["permutation", "simulation"] = "permutation" if permute else "simulation"
    return Chance(method, draws, seed, float(p), null.mean(0), np.quantile(null, 0.95, axis=0))


def _permuted(rule: Rule, draws: int, random: np.random.Generator) -> Floats:
    """V does not depend on the groups, so each permutation needs only new barycentres."""
    batches = list(rule.space.dataset.batches("Permuting"))
    whitened = np.hstack([rule.whiten(batch.values) for batch in batches])
    groups = np.concatenate([batch.groups for batch in batches])
    weights = np.concatenate([batch.weights_or_ones for batch in batches])
    # An order that depends on neither that of the rows nor the units makes the seed mean the same.
    order = np.lexsort([(whitened**2).sum(0).round(6), groups])
    rows = (np.vstack([whitened, np.ones(len(groups))]) * weights / weights.sum()).T[order]
    groups, n, r = groups[order].astype(np.intp), len(groups), len(rule.priors)
    step, null = max(1, _CELLS_AT_ONCE // (n * r)), []
    for start in range(0, draws, step):
        shuffled = random.permuted(np.tile(groups, (min(step, draws - start), 1)), axis=1)
        members = (shuffled[:, None] == np.arange(r)[:, None]).reshape(-1, n)
        sums = (members.astype(float) @ rows).reshape(len(shuffled), r, -1)
        c = sums[..., :-1] / np.sqrt(sums[..., -1:])
        null.append(np.linalg.eigvalsh(c @ c.mT if r <= c.shape[2] else c.mT @ c))
    return np.vstack(null)


def _simulated(rule: Rule, draws: int, random: np.random.Generator) -> Floats:
    """The law that permutations tend to as n grows: the roots of two independent Wishart matrices."""
    dataset = rule.space.dataset
    size, most = sorted([rule.space.dimension, len(dataset.groups) - 1])
    n: float = dataset.n
    if dataset.weights:
        squares = sum((batch.weights_or_ones**2).sum() for batch in dataset.batches("Weighing"))
        n = max(rule.space.total_weight**2 / squares, size + most + 1)

    def bartlett_factor(df: float) -> Floats:
        factor = np.tril(random.standard_normal((draws, size, size)), -1)
        factor[:, range(size), range(size)] = np.sqrt(random.chisquare(df - np.arange(size), (draws, size)))
        return factor

    root = np.linalg.solve(bartlett_factor(n - 1 - most), bartlett_factor(most))
    ratios = np.linalg.eigvalsh(root @ root.mT)
    return ratios / (1 + ratios)
