"""Mardia's tests of multivariate normality within the groups."""

import numpy as np
from msgspec import Struct
from scipy import special

from ...common.arrays import Floats, Ints, members, squared_lengths
from ..f_tests import LEVEL
from ..model.basis import TOLERANCE
from ..study.study import Study
from .skewness import group_means

# Multiplications that Mardia's skewness may cost.
_MOST_WORK = 5e7
# With more, the limiting laws of his statistics are too far off to be worth that.
_MOST_VARIABLES = 200
# The products of so many rows with all the others stay in the processor's cache.
_ROWS_AT_ONCE = 32


class Mardia(Struct, frozen=True):
    """Mardia's (1970) multivariate skewness b₁ and kurtosis b₂, on so many rows."""

    skewness: float
    skewness_chi2: float
    skewness_df: int
    skewness_p: float
    kurtosis: float
    kurtosis_z: float
    kurtosis_p: float
    rows: int

    @property
    def rejected(self) -> bool:
        """By either test, with Bonferroni's adjustment for the two."""
        return min(self.skewness_p, self.kurtosis_p) < LEVEL / 2


def mardia(study: Study) -> Mardia | None:
    """On each group if all are large enough, since unequal spread would pass for kurtosis; else pooled."""
    rows, k = study.rows, study.model.basis.k
    if study.dataset.qualitative or study.model.basis.is_shrunk or k > _MOST_VARIABLES:
        return None
    most = int(max(_MOST_WORK / k**3, np.sqrt(_MOST_WORK / k), 2 * k))
    if len(rows) > most:
        rows = rows.take(np.random.default_rng(0).choice(len(rows), most, replace=False))
    values = study.model.to_whitened.T @ rows.values
    residuals = values - group_means(values, rows.groups)
    groups = [inside for _, inside in members(rows.groups)]
    if min(map(len, groups)) > 2 * k + 2:
        parts = [_mardia_sums(residuals[:, inside], np.full(len(inside), len(inside))) for inside in groups]
    else:
        parts = [_mardia_sums(residuals, np.bincount(rows.groups)[rows.groups])]
    b1, b2, expected_b2 = np.sum(parts, axis=0) / len(rows)
    if np.isnan(b1):
        return None
    chi2, df = len(rows) * b1 / 6, len(parts) * k * (k + 1) * (k + 2) // 6
    z = (b2 - expected_b2) / np.sqrt(8 * k * (k + 2) / len(rows))
    skewness_p, kurtosis_p = float(special.chdtrc(df, chi2)), float(2 * special.ndtr(-abs(z)))
    return Mardia(float(b1), float(chi2), df, skewness_p, float(b2), float(z), kurtosis_p, len(rows))


def _mardia_sums(residuals: Floats, group_sizes: Ints) -> Floats:
    """m times b₁, b₂ and the mean of b₂ under normality, for k × m residuals; NaN if they are too few."""
    k, m = residuals.shape
    kept = 1 - 1 / group_sizes
    spectrum, vectors = np.linalg.eigh(residuals @ residuals.T / m)
    df = kept.sum()
    if spectrum[0] <= TOLERANCE * spectrum[-1] or df < k + 1.5:
        return np.full(3, np.nan)
    z = (vectors / np.sqrt(spectrum)).T @ residuals
    # Σ(zᵢᵀzⱼ)³ over pairs of rows is also the sum of squares of the k³ third moments, which may cost less.
    if k * k < m:
        cubes = sum((((z * variable) @ z.T) ** 2).sum() for variable in z)
    else:
        strips = (some @ z for some in np.array_split(z.T, 1 + m // _ROWS_AT_ONCE))
        cubes = sum(np.vdot(products * products, products) for products in strips)
    expected = m**2 * (kept**2).sum() * k * (k + 2) / (df * (df + 2))
    return np.array([cubes / m, (squared_lengths(z) ** 2).sum(), expected])
