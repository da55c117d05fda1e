"""The one decision between the classical tests and the corrected ones."""

from typing import Literal

import numpy as np
from msgspec import Struct
from scipy import special

from ...common.arrays import Floats
from ..study.comparison import NO_DF, Comparison

# The classical tests bear some unequal spread only while the groups are of like size.
LARGEST_RATIO = 1.5
# The levels at which one group is taken to be wider in all the variables together, or in one of them.
OVERALL_LEVEL, VARIABLE_LEVEL = 0.1, 0.05


class Spread(Struct, frozen=True):
    """Whether the groups are taken to be spread alike, and why."""

    verdict: Literal["equal", "unequal"]
    reason: Literal["declared", "weights", "sizes", "overall", "variable", "alike"]
    # Bartlett's test of the variables together; and the least of those alone, after Bonferroni's adjustment.
    overall_p: float
    variable_p: float

    @property
    def is_equal(self) -> bool:
        return self.verdict == "equal"


def decide_spread(
    joint: Comparison,
    single: Comparison,
    sizes: Floats,
    *,
    has_equal_weights: bool,
    declared: Literal["equal", "unequal"] | None,
) -> Spread:
    """sizes count each group's individuals, or its clusters."""
    overall, alone = _overall_p(joint), _variable_p(single)
    if declared:
        return Spread(declared, "declared", overall, alone)
    if not has_equal_weights:
        return Spread("unequal", "weights", overall, alone)
    if sizes.max() > LARGEST_RATIO * sizes.min():
        return Spread("unequal", "sizes", overall, alone)
    if overall <= OVERALL_LEVEL:
        return Spread("unequal", "overall", overall, alone)
    if alone <= VARIABLE_LEVEL:
        return Spread("unequal", "variable", overall, alone)
    return Spread("equal", "alike", overall, alone)


def _overall_p(joint: Comparison) -> float:
    """Of each group's mean variance in k variables whitened by the pooled covariance, on k times its df."""
    if not (k := len(joint.error)):
        return np.nan
    inverse = joint.axes.whitening @ joint.axes.whitening.T
    variances = np.einsum("ij,gij->g", inverse, joint.covariances)
    return float(_bartlett(variances[:, None], joint.group_df, k)[0])


def _variable_p(single: Comparison) -> float:
    p = _bartlett(single.covariances[:, single.varies], single.group_df, 1)
    p = p[~np.isnan(p)]
    return min(float(p.min()) * len(p), 1) if p.size else np.nan


def _bartlett(variances: Floats, group_df: Floats, k: int) -> Floats:
    """Bartlett's (1937) test of each column of r × d variances. NaN where there is nothing to compare."""
    variances, df = variances[group_df >= NO_DF], k * group_df[group_df >= NO_DF]
    if len(df) < 2:
        return np.full(variances.shape[1], np.nan)
    pooled = df @ variances / df.sum()
    ratios = np.maximum(variances / np.where(pooled > 1e-20, pooled, np.nan), 1e-300)
    correction = 1 + ((1 / df).sum() - 1 / df.sum()) / (3 * (len(df) - 1))
    return np.asarray(special.chdtrc(len(df) - 1, np.maximum(-df @ np.log(ratios), 0) / correction))
