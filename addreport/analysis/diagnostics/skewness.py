"""Variables that are skewed within the groups."""

import numpy as np
from msgspec import Struct

from ...common.arrays import Floats, Ints, Mask, add_by_code, members, ratio
from ...prepare.dataset import Dataset
from ...prepare.rows import Rows
from ...prepare.variables import TRANSFORMS
from ..model.basis import TOLERANCE

# The usual bound for "strongly skewed"; and what must remain of it without the most extreme values.
_STRONG_SKEW, _TRIMMED_SKEW = 1.0, 0.5
# The share of the values, at each end, that may be stray ones.
_TRIMMED = 0.04
# Before that, up to the second share go if they lie so many median deviations out, as slips of the hand do.
_GROSS, _MOST_GROSS = 12, 0.1
# Standard errors by which that must exceed zero, so that small normal samples are not named.
_SURE = 2.0
# Of so few values, as in indicators and scores, a small group may have only one by chance.
_FEW_VALUES = 5


class Skewed(Struct, frozen=True):
    variable: str
    skewness: float
    # The transform that takes most of it away, if one does.
    transform: str | None


def group_means(values: Floats, groups: Ints) -> Floats:
    """d × m: the mean of each row's group."""
    sums = np.zeros((len(values), groups.max() + 1))
    add_by_code(sums, groups, values)
    return (sums / np.maximum(np.bincount(groups), 1))[:, groups]


def _z_scores(values: Floats, groups: Ints) -> Floats:
    """Within each group, so that neither the groups' means nor their spreads pass for skewness."""
    residuals = values - group_means(values, groups)
    squares = residuals * residuals
    # A group that does not vary scores 0 throughout.
    floor = TOLERANCE * squares.mean(1, keepdims=True) + 1e-300
    return np.asarray(residuals / np.sqrt(group_means(squares, groups) + floor))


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


def lopsided(rows: Rows) -> Mask:
    """Those of a few values and the strongly skewed ones, in which a group's spread follows its mean."""
    values = 1 + np.count_nonzero(np.diff(np.sort(rows.original)), axis=1)
    return np.asarray(
        (values <= _FEW_VALUES) | (np.abs(_skewness(_z_scores(rows.values, rows.groups))) > _STRONG_SKEW)
    )


def find_skewed(rows: Rows, dataset: Dataset) -> tuple[Skewed, ...]:
    """Worst first. A few stray values do not make a variable skewed: they are outliers."""
    variables = dataset.variables
    skewness = _skewness(_z_scores(rows.values, rows.groups))
    found = []
    for j in np.flatnonzero(np.abs(skewness) > _STRONG_SKEW):
        measured = np.flatnonzero(~rows.gaps[j]) if len(rows.gaps) else np.arange(len(rows))
        original, turned = rows.original[j], np.sign(skewness[j]) * rows.values[j, measured]
        inner = measured[_inner(turned, rows.groups[measured])]
        if len(np.unique(original)) <= 2 or len(inner) < 3:
            continue
        # The stray values are kept out of their groups' means and spreads too.
        trimmed = _skewness(_z_scores(rows.values[[j]][:, inner], rows.groups[inner])).item()
        if trimmed * np.sign(skewness[j]) < max(_TRIMMED_SKEW, _SURE * np.sqrt(6 / len(rows))):
            continue
        remedy = None if variables[j].transform else _best_transform(original, rows.groups, skewness[j])
        found.append(Skewed(variables[j].name, float(skewness[j]), remedy))
    return tuple(sorted(found, key=lambda skewed: -abs(skewed.skewness)))


def _inner(values: Floats, groups: Ints) -> Ints:
    """The rows that remain without the stray values of a variable whose long tail is the upper one."""
    scores, m = _robust_scores(values, groups), len(values)
    cut, gross = max(1, round(_TRIMMED * m)), min(int((scores > _GROSS).sum()), int(_MOST_GROSS * m))
    return np.argsort(scores)[cut : m - cut - gross]


def _best_transform(values: Floats, groups: Ints, skewness: float) -> str | None:
    if values.min() < 0:
        return None
    names = ["log" if values.min() > 0 else "log1p", "sqrt"]
    transformed = np.array([TRANSFORMS[name].function(values) for name in names])
    left = np.abs(_skewness(_z_scores(transformed, groups)))
    return names[left.argmin()] if left.min() < abs(skewness) / 2 else None
