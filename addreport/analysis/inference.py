"""Normal-theory tests. Degrees of freedom count rows, whatever their weights."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..common.arrays import Floats, ReadOnly, ratio
from .axes import Axes
from .space import Space

LEVEL = 0.05


@dataclass(frozen=True)
class FTests(ReadOnly):
    """Arrays of one shape. NaN marks a test that is undefined."""

    statistic: Floats
    f: Floats
    df1: Floats
    df2: Floats
    p: Floats


@dataclass(frozen=True)
class BoxM:
    m: float
    chi2: float
    df: int
    p: float
    f: float
    f_df2: float
    f_p: float


@dataclass(frozen=True)
class Inference(ReadOnly):
    # For axes k to t: Wilks' Λ with Rao's F, and Bartlett's χ² on df1.
    wilks: FTests
    bartlett_chi2: Floats
    bartlett_p: Floats
    # Wilks, Pillai, Hotelling–Lawley and Roy, each with its partial η².
    multivariate: FTests
    effect_sizes: Floats
    # For each variable: η² with its F, and the partial Λ with the F-to-remove.
    univariate: FTests
    to_remove: FTests
    # r × r: squared Mahalanobis distances, and their p values after Holm's adjustment.
    distances: FTests
    adjusted_p: Floats
    box_m: BoxM | None


def run_tests(space: Space, axes: Axes) -> Inference:
    n, r, k = space.dataset.n, len(space.dataset.groups), space.dimension
    wilks, log_wilks = _sequential(axes.eigenvalues, n, r, k)
    chi2 = -(n - 1 - (k + r) / 2) * log_wilks
    eta2 = space.group_weights @ space.barycentres**2
    distances = _pairwise(space, axes)
    return Inference(
        wilks,
        chi2,
        special.chdtrc(wilks.df1, chi2),
        *_multivariate(axes.eigenvalues, wilks, n, r, k),
        _f_tests(eta2, eta2 / space.within_variances, r - 1, n - r),
        _to_remove(space, axes),
        distances,
        _holm(distances.p),
        _box_m(space),
    )


def _f_tests(statistic: ArrayLike, odds: ArrayLike, df1: ArrayLike, df2: ArrayLike) -> FTests:
    """odds is the explained variation over the unexplained, so that F = odds × df2 / df1."""
    statistic, odds, df1, df2 = (np.array(a, float) for a in np.broadcast_arrays(statistic, odds, df1, df2))
    df2[df2 <= 0] = np.nan
    f = odds * df2 / df1
    return FTests(statistic, f, df1, df2, special.fdtrc(df1, df2, f))


def _rao_root(a: ArrayLike, b: ArrayLike) -> Floats:
    a2, b2 = np.square(a, dtype=float), np.square(b, dtype=float)
    return np.sqrt(np.nan_to_num(ratio(a2 * b2 - 4, a2 + b2 - 5), nan=1))


def _sequential(eigenvalues: Floats, n: int, r: int, k: int) -> tuple[FTests, Floats]:
    log_wilks = np.log1p(-eigenvalues)[::-1].cumsum()[::-1]
    a, b = k - np.arange(len(eigenvalues)), r - 1 - np.arange(len(eigenvalues))
    root = _rao_root(a, b)
    df2 = (n - 1 - (k + r) / 2) * root - a * b / 2 + 1
    return _f_tests(np.exp(log_wilks), np.expm1(-log_wilks / root), a * b, df2), log_wilks


def _multivariate(eigenvalues: Floats, wilks: FTests, n: int, r: int, k: int) -> tuple[FTests, Floats]:
    s, most = min(k, r - 1), max(k, r - 1)
    ratios = eigenvalues / (1 - eigenvalues)
    pillai, hotelling, roy = eigenvalues.sum(), ratios.sum(), ratios[0]
    tests = _f_tests(
        [wilks.statistic[0], pillai, hotelling, roy],
        [wilks.f[0] * wilks.df1[0] / wilks.df2[0], pillai / (s - pillai), hotelling / s, roy],
        [s * most, s * most, s * most, most],
        [wilks.df2[0], s * (n - r - k + s), s * (n - r - k - 1) + 2, n - 1 - most],
    )
    wilks_effect = -np.expm1(np.log1p(-eigenvalues).sum() / s)
    return tests, np.array([wilks_effect, pillai / s, hotelling / (s + hotelling), eigenvalues[0]])


def _to_remove(space: Space, axes: Axes) -> FTests:
    n, r = space.dataset.n, len(space.dataset.groups)
    odds = np.full(len(space.means), np.nan)
    if space.basis is not None:
        # W⁻¹ = V⁻¹ + α diag(μ) αᵀ, and the partial Λ is the ratio of their diagonals.
        gain = axes.coefficients[space.basis] ** 2 @ (axes.eigenvalues / (1 - axes.eigenvalues))
        odds[space.basis] = gain / (axes.whitening**2).sum(1)
    return _f_tests(1 / (1 + odds), odds, r - 1, n - r - space.dimension + 1)


def squared_distances(axes: Axes) -> Floats:
    centres = axes.barycentres * axes.within_scale
    return np.asarray(((centres[:, None] - centres) ** 2).sum(2))


def _pairwise(space: Space, axes: Axes) -> FTests:
    sizes, k = np.array(space.dataset.group_sizes, float), space.dimension
    df = sizes.sum() - len(sizes)
    distances = squared_distances(axes)
    return _f_tests(distances, distances / (1 / sizes[:, None] + 1 / sizes) / df, k, df - k + 1)


def _holm(p: Floats) -> Floats:
    rows, columns = np.triu_indices(len(p), 1)
    order = np.argsort(p[rows, columns])
    rows, columns = rows[order], columns[order]
    adjusted = np.ones_like(p)
    stepped = np.maximum.accumulate(p[rows, columns] * np.arange(len(order), 0, -1))
    adjusted[rows, columns] = adjusted[columns, rows] = np.minimum(stepped, 1)
    return adjusted


def _box_m(space: Space) -> BoxM | None:
    sizes, k = np.array(space.dataset.group_sizes, float), space.dimension
    df, r = sizes - 1, len(sizes)
    if df.min() < k:
        return None
    covariances = space.group_covariances * (sizes / df)[:, None, None]
    pooled = np.tensordot(df / df.sum(), covariances, 1)
    try:
        pivots = np.einsum("gjj->gj", np.linalg.cholesky(covariances)) ** 2
    except np.linalg.LinAlgError:
        return None
    pooled_pivots = np.diag(np.linalg.cholesky(pooled)) ** 2
    if (pivots < 1e-10 * np.diag(pooled)).any():
        return None
    m = max(0.0, float(df @ np.log(pooled_pivots / pivots).sum(1)))
    c1 = ((1 / df).sum() - 1 / df.sum()) * (2 * k**2 + 3 * k - 1) / (6 * (k + 1) * (r - 1))
    c2 = ((1 / df**2).sum() - 1 / df.sum() ** 2) * (k - 1) * (k + 2) / (6 * (r - 1))
    df1 = (r - 1) * k * (k + 1) // 2
    df2 = (df1 + 2) / abs(c2 - c1**2)
    if c2 > c1**2:
        f = m * (1 - c1 - df1 / df2) / df1
    else:
        bound = df2 / (1 - c1 + 2 / df2)
        f = df2 * m / (df1 * (bound - m)) if m < bound else np.nan
    chi2 = m * (1 - c1)
    p, f_p = special.chdtrc(df1, chi2), special.fdtrc(df1, df2, f)
    return BoxM(m, float(chi2), df1, float(p), float(f), float(df2), float(f_p))
