"""The classical tests, which assume normal errors with one covariance matrix and equal weights."""

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import ArrayLike
from scipy import special

from ..common.arrays import Floats, ReadOnly, ratio
from .axes import Axes
from .comparison import Comparison, Comparisons
from .space import Space

LEVEL = 0.05


class FTests(ReadOnly, frozen=True):
    """Arrays of one shape. NaN marks a test that is undefined."""

    statistic: Floats
    f: Floats
    df1: Floats
    df2: Floats
    p: Floats


class Criterion(Struct, frozen=True):
    """One multivariate test of all the axes, with its partial η²."""

    statistic: float
    f: float
    df1: float
    df2: float
    p: float
    effect_size: float


class BoxM(Struct, frozen=True):
    m: float
    chi2: float
    df: int
    p: float
    f: float
    f_df2: float
    f_p: float


class Inference(ReadOnly, frozen=True):
    # For axes k to t: Wilks' Λ with Rao's F, and Bartlett's χ² on df1.
    wilks: FTests
    bartlett_chi2: Floats
    bartlett_p: Floats
    # By name: wilks, pillai, hotelling_lawley and roy.
    criteria: dict[str, Criterion]
    # For each variable: η² with its F, and the partial Λ with the F-to-remove.
    univariate: FTests
    to_remove: FTests
    # r × r: squared Mahalanobis distances, and their p values after Holm's adjustment.
    distances: FTests
    adjusted_p: Floats
    box_m: BoxM | None

    @property
    def multivariate(self) -> FTests:
        """The criteria as the columns of a table."""
        rows = [(test.statistic, test.f, test.df1, test.df2, test.p) for test in self.criteria.values()]
        return FTests(*np.array(rows).T)

    @property
    def effect_sizes(self) -> Floats:
        return np.array([test.effect_size for test in self.criteria.values()])


def run_tests(space: Space, axes: Axes, comparisons: Comparisons, *, one_way: bool) -> Inference:
    """η² and D² describe the rows. Every test is that of the design, on its df degrees of freedom."""
    r, t, df = len(space.group_weights), len(axes.eigenvalues), comparisons.joint.df
    joint, single = comparisons
    if not one_way:
        # A variable that is constant within blocks drops out of the comparison.
        components = joint.components
        joint = joint if components.shape[1] == space.dimension else joint.projected(components)
    k = len(joint.error)
    roots, distances = np.full(t, np.nan), np.full((r, r), np.nan)
    if 0 < k <= df:
        found = joint.axes.roots
        roots = np.pad(found, (0, max(t - len(found), 0)))
        effects = joint.effects @ joint.axes.vectors[:, : len(found)]
        distances = ((effects[:, None] - effects) ** 2).sum(2)
    wilks, chi2 = _sequential(roots, t, k, r - 1, df)
    # Degrees of freedom count rows whatever their weights, and so do the variances of the one-way means.
    of_means = 1 / np.array(space.dataset.group_sizes)
    variances = of_means[:, None] + of_means if one_way else joint.pair_variances + np.eye(r)
    pairs = _f_tests(axes.squared_distances, distances / variances, k, df - k + 1)
    removal = np.full(len(space.means), np.nan)
    if space.basis is not None and space.dimension == k <= df:
        removal[space.basis] = joint.removal_odds()
    return Inference(
        wilks,
        chi2,
        special.chdtrc(wilks.df1, chi2),
        _criteria(roots, k, r - 1, df),
        replace(each_alone(single), statistic=space.group_weights @ space.barycentres**2),
        _f_tests(1 / (1 + removal), removal, r - 1, df - k + 1),
        pairs,
        as_matrix(holm(pairs.p[np.triu_indices(r, 1)]), r, diagonal=1),
        _box_m(space),
    )


def _f_tests(statistic: ArrayLike, odds: ArrayLike, df1: ArrayLike, df2: ArrayLike) -> FTests:
    """odds is the explained variation over the unexplained, so that F = odds × df2 / df1."""
    statistic, odds, df1, df2 = (np.array(a, float) for a in np.broadcast_arrays(statistic, odds, df1, df2))
    df2[(df1 <= 0) | (df2 <= 0)] = np.nan
    f = ratio(odds * df2, df1)
    return FTests(statistic, f, df1, df2, special.fdtrc(df1, df2, f))


def each_alone(single: Comparison) -> FTests:
    odds = ratio((single.contrasts**2).sum(0), np.where(single.varies, single.error + 1e-300, 0))
    return _f_tests(odds / (1 + odds), odds, len(single.contrasts), single.df)


def rao_f(log_wilks: ArrayLike, k: ArrayLike, q: ArrayLike, multiplier: float) -> FTests:
    """Rao's (1951) F for Wilks' Λ of k variables and q contrasts, given Bartlett's df − (k − q + 1)/2."""
    k, q = np.asarray(k, float), np.asarray(q, float)
    root = np.sqrt(np.nan_to_num(ratio(np.maximum(k**2 * q**2 - 4, 0), k**2 + q**2 - 5), nan=1)).clip(1)
    odds = np.expm1(-np.asarray(log_wilks) / root)
    return _f_tests(np.exp(log_wilks), odds, k * q, multiplier * root - k * q / 2 + 1)


def _sequential(roots: Floats, t: int, k: int, q: int, df: int) -> tuple[FTests, Floats]:
    """Λ = Π 1/(1 + μ) over the roots μ of E⁻¹H from each axis onwards; and Bartlett's χ²."""
    log_wilks = -np.log1p(roots)[::-1].cumsum()[::-1][:t]
    multiplier, earlier = df - (k - q + 1) / 2, np.arange(t)
    return rao_f(log_wilks, np.maximum(k - earlier, 0), q - earlier, multiplier), -multiplier * log_wilks


def _criteria(roots: Floats, k: int, q: int, df: int) -> dict[str, Criterion]:
    """The F approximations of Rencher and Christensen (2012, section 6.1). Roy's is an upper bound."""
    s, most = max(min(k, q), 1), max(k, q)
    log_wilks, pillai, trace = -np.log1p(roots).sum(), (roots / (1 + roots)).sum(), roots.sum()
    tests = {
        "wilks": (rao_f(log_wilks, k, q, df - (k - q + 1) / 2), -np.expm1(log_wilks / s)),
        "pillai": (_f_tests(pillai, ratio(pillai, s - pillai), s * most, s * (df - k + s)), pillai / s),
        "hotelling_lawley": (_f_tests(trace, trace / s, s * most, s * (df - k - 1) + 2), trace / (s + trace)),
        "roy": (_f_tests(roots[0], roots[0], most, df + q - most), roots[0] / (1 + roots[0])),
    }
    return {
        name: Criterion(*map(float, (test.statistic, test.f, test.df1, test.df2, test.p, effect_size)))
        for name, (test, effect_size) in tests.items()
    }


def holm(p: Floats) -> Floats:
    """Holm's (1979) adjustment along the first dimension. NaN stays NaN, and counts as a test."""
    order = np.argsort(p, axis=0)
    remaining = np.arange(len(p), 0, -1).reshape(-1, *[1] * (p.ndim - 1))
    stepped = np.maximum.accumulate(np.take_along_axis(p, order, 0) * remaining)
    adjusted = np.empty_like(p)
    np.put_along_axis(adjusted, order, np.minimum(stepped, 1), 0)
    return adjusted


def as_matrix(pairs: Floats, r: int, diagonal: float = np.nan) -> Floats:
    """The symmetric r × r matrix of values in the order of np.triu_indices."""
    matrix = np.full((r, r), diagonal, dtype=float)
    first, second = np.triu_indices(r, 1)
    matrix[first, second] = matrix[second, first] = pairs
    return matrix


def _box_m(space: Space) -> BoxM | None:
    """Box's (1949) test that the groups share one covariance matrix, with both his approximations."""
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
