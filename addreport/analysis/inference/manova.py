"""The tables that other packages print: the four multivariate criteria, Box's M and the classical tests."""

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from scipy import special

from ...common.arrays import Floats, ReadOnly, ratio
from ..f_tests import FTests, as_matrix, holm, rao_f
from ..model.model import Model
from ..study.comparison import one_way_information
from ..study.study import Study
from .classical import ClassicalTests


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


class Manova(ReadOnly, frozen=True):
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
        rows = [(test.statistic, test.f, test.df1, test.df2) for test in self.criteria.values()]
        return FTests(*np.array(rows).T)

    @property
    def effect_sizes(self) -> Floats:
        return np.array([test.effect_size for test in self.criteria.values()])


def manova(study: Study, model: Model) -> Manova:
    """η² and D² describe the model's rows. Every test is that of the study's design."""
    (joint, single), basis = study.classical, study.model.basis
    r, p, t = model.r, basis.p, len(model.axes.eigenvalues)
    if not study.is_one_way and joint.components.shape[1] < basis.k:
        # A variable that is constant within blocks drops out of the comparison.
        joint = joint.projected(joint.components)
    k, tests = len(joint.error), ClassicalTests(joint, single)
    wilks, pairs, removal = FTests.undefined(t), FTests.undefined(r * (r - 1) // 2), FTests.undefined(p)
    roots = np.full(t, np.nan)
    if 0 < k <= joint.df:
        wilks, roots = tests.axes_onwards(t), joint.axes.roots
        # Degrees of freedom count rows whatever their weights, and so do the variances of the one-way means.
        counted = replace(joint, information=one_way_information(study.observation_counts))
        pairs = ClassicalTests(
            counted if study.is_one_way and study.is_weighted else joint, single
        ).each_pair()
        if basis.variables is not None and k == basis.k:
            removal = tests.each_removal().placed(basis.variables, p)
    chi2 = -(joint.df - (k - joint.q + 1) / 2) * np.log(np.maximum(wilks.statistic, 1e-308))
    # Shrunken axes put any groups far apart, and make them all narrow.
    is_shrunk = model.basis.is_shrunk
    distances = np.full((r, r), np.nan) if is_shrunk else model.axes.squared_distances
    degrees = (as_matrix(df, r, df[0]) for df in (pairs.df1, pairs.df2))
    return Manova(
        wilks,
        chi2,
        special.chdtrc(wilks.df1, chi2),
        _criteria(roots, k, joint.q, joint.df),
        replace(tests.each_variable(), statistic=(model.moments.between**2).sum(0)),
        removal,
        FTests(distances, as_matrix(pairs.f, r, 0), *degrees),
        as_matrix(holm(pairs.p), r, diagonal=1),
        None if is_shrunk else _box_m(model),
    )


def _criteria(roots: Floats, k: int, q: int, df: int) -> dict[str, Criterion]:
    """The F approximations of Rencher and Christensen (2012, section 6.1). Roy's is an upper bound."""
    s, most = max(min(k, q), 1), max(k, q)
    log_wilks, pillai, trace = -np.log1p(roots).sum(), (roots / (1 + roots)).sum(), roots.sum()
    tests = {
        "wilks": (rao_f(log_wilks, k, q, df - (k - q + 1) / 2), -np.expm1(log_wilks / s)),
        "pillai": (FTests.of_odds(pillai, ratio(pillai, s - pillai), s * most, s * (df - k + s)), pillai / s),
        "hotelling_lawley": (
            FTests.of_odds(trace, trace / s, s * most, s * (df - k - 1) + 2),
            trace / (s + trace),
        ),
        "roy": (FTests.of_odds(roots[0], roots[0], most, df + q - most), roots[0] / (1 + roots[0])),
    }
    return {
        name: Criterion(*map(float, (test.statistic, test.f, test.df1, test.df2, test.p, effect_size)))
        for name, (test, effect_size) in tests.items()
    }


def _box_m(model: Model) -> BoxM | None:
    """Box's (1949) test that the groups share one covariance matrix, with both his approximations."""
    sizes, k = model.moments.sizes, model.basis.k
    df, r = sizes - 1, len(sizes)
    if df.min() < k:
        return None
    covariances = model.in_basis.unbiased_covariances()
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
