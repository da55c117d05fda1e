"""How far the variation within groups is from normal: Mardia's tests, and skewed variables."""

import numpy as np
from msgspec import Struct
from scipy import special

from ..common.arrays import Floats, Ints, Mask, add_by_code, members, ratio, squared_lengths
from ..prepare.dataset import Dataset
from ..prepare.variables import TRANSFORMS
from .inference import LEVEL
from .rows import Rows
from .sampling import RowSample
from .space import TOLERANCE, Space

# The usual bound for "strongly skewed"; and what must remain of it without the most extreme values.
_STRONG_SKEW, _TRIMMED_SKEW = 1.0, 0.5
# The share of the values, at each end, that may be stray ones.
_TRIMMED = 0.04
# Standard errors by which that must exceed zero, so that small normal samples are not named.
_SURE = 2.0
# Multiplications that Mardia's skewness may cost.
_MOST_WORK = 5e7
# With more, the limiting laws of his statistics are too far off to be worth that.
_MOST_VARIABLES = 200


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


class Skewed(Struct, frozen=True):
    variable: str
    skewness: float
    # The transform that takes most of it away, if one does.
    transform: str | None


def _group_means(values: Floats, groups: Ints) -> Floats:
    """d × m: the mean of each row's group."""
    sums = np.zeros((len(values), groups.max() + 1))
    add_by_code(sums, groups, values)
    return (sums / np.maximum(np.bincount(groups), 1))[:, groups]


def _z_scores(values: Floats, groups: Ints) -> Floats:
    """Within each group, so that neither the groups' means nor their spreads pass for skewness."""
    residuals = values - _group_means(values, groups)
    squares = residuals * residuals
    # A group that does not vary scores 0 throughout.
    floor = TOLERANCE * squares.mean(1, keepdims=True) + 1e-300
    return np.asarray(residuals / np.sqrt(_group_means(squares, groups) + floor))


def _robust_scores(values: Floats, groups: Ints) -> Floats:
    """Of one variable, by each group's median and median deviation, which a stray value does not move."""
    scores = np.zeros(len(values))
    for _, inside in members(groups):
        deviations = values[inside] - np.median(values[inside])
        scores[inside] = deviations / (np.median(np.abs(deviations)) + TOLERANCE)
    return scores


def _skewness(values: Floats) -> Floats:
    centred = values - values.mean(1, keepdims=True)
    squares = centred * centred
    return np.nan_to_num(ratio((squares * centred).mean(1), squares.mean(1) ** 1.5))


def lopsided(rows: Rows, dataset: Dataset) -> Mask:
    """The indicators and the strongly skewed variables, in which a group's spread follows its mean."""
    is_indicator = np.array([variable.category is not None for variable in dataset.variables])
    return np.asarray(is_indicator | (np.abs(_skewness(_z_scores(rows.values, rows.groups))) > _STRONG_SKEW))


def find_skewed(space: Space, sample: RowSample) -> tuple[Skewed, ...]:
    """Worst first. A few stray values do not make a variable skewed: they are outliers."""
    rows, variables = sample.rows, space.dataset.variables
    skewness, cut = _skewness(_z_scores(rows.values, rows.groups)), max(1, round(_TRIMMED * len(rows)))
    found = []
    for j in np.flatnonzero(np.abs(skewness) > _STRONG_SKEW):
        original, inner = (
            sample.original[j],
            np.argsort(_robust_scores(rows.values[j], rows.groups))[cut:-cut],
        )
        if len(np.unique(original)) <= 2 or len(inner) < 3:
            continue
        # The stray values are kept out of their groups' means and spreads too.
        trimmed = _skewness(_z_scores(rows.values[[j]][:, inner], rows.groups[inner])).item()
        if trimmed * np.sign(skewness[j]) < max(_TRIMMED_SKEW, _SURE * np.sqrt(6 / len(rows))):
            continue
        remedy = None if variables[j].transform else _best_transform(original, rows.groups, skewness[j])
        found.append(Skewed(variables[j].name, float(skewness[j]), remedy))
    return tuple(sorted(found, key=lambda skewed: -abs(skewed.skewness)))


def _best_transform(values: Floats, groups: Ints, skewness: float) -> str | None:
    if values.min() < 0:
        return None
    names = ["log" if values.min() > 0 else "log1p", "sqrt"]
    transformed = np.array([TRANSFORMS[name].function(values) for name in names])
    left = np.abs(_skewness(_z_scores(transformed, groups)))
    return names[left.argmin()] if left.min() < abs(skewness) / 2 else None


def mardia(space: Space, sample: RowSample) -> Mardia | None:
    """On each group if all are large enough, since unequal spread would pass for kurtosis; else pooled."""
    if space.dataset.qualitative or space.dimension > _MOST_VARIABLES:
        return None
    rows, k = sample.rows, space.dimension
    most = int(max(_MOST_WORK / k**3, np.sqrt(_MOST_WORK / k), 2 * k))
    if len(rows) > most:
        rows = rows.take(np.random.default_rng(0).choice(len(rows), most, replace=False))
    values = space.whitened(rows.values)
    residuals = values - _group_means(values, rows.groups)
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
        products = z.T @ z
        cubes = (products * products * products).sum()
    expected = m**2 * (kept**2).sum() * k * (k + 2) / (df * (df + 2))
    return np.array([cubes / m, (squared_lengths(z) ** 2).sum(), expected])
