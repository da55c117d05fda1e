"""How much of the hit rate the covariates give by themselves, after an adjustment.

Fitted slopes are never exact, so adjusted values keep a trace of the covariates. If these differ between
the groups, a rule reads the groups from that trace, though the variables add nothing to it.
"""

import numpy as np
from scipy import special

from ...common.arrays import Floats, Ints
from ..f_tests import LEVEL
from ..study.comparison import Comparison
from ..study.study import Study

# Pairs of rows that are tried, and the most numbers that they may hold.
_PAIRS, _MOST_CELLS = 20_000, 2_000_000


def leaked_share(study: Study, tested: Comparison) -> float:
    """The κ that the rule has if the groups differ in nothing but the covariates.

    Each row keeps its own trace and takes the rest from another row, as in Freedman and Lane's (1983)
    permutation of residuals. Using that for a chance rate is addreport's own step.
    """
    model, rows = study.model, study.rows
    covariates = rows.covariates - np.average(rows.covariates, 1, rows.weights)[:, None]
    roots = np.sqrt(rows.weights)[:, None]
    slopes = np.linalg.lstsq(covariates.T * roots, rows.values.T * roots)[0]
    traces = _plausible_share(tested) * slopes.T @ covariates

    def allocated(standardised: Floats) -> Ints:
        return model.rule.allocate(model.rule.distances(model.to_whitened.T @ standardised))

    m, random = len(rows), np.random.default_rng(0)
    rounds = max(1, min(_PAIRS, _MOST_CELLS // len(rows.values)) // m)
    own = np.tile(np.arange(m), rounds)
    other = random.permutation(own)
    groups = rows.groups[own]
    with_trace = np.mean(allocated((rows.values - traces)[:, other] + traces[:, own]) == groups)
    # The same pairs serve for both rates, so that the noise of drawing them cancels.
    without = np.mean(allocated(rows.values)[other] == groups)
    return max(0.0, float((with_trace - without) / (1 - without)))


def _plausible_share(tested: Comparison) -> float:
    """A true difference that follows the covariates passes for their trace too.

    Only so much of it is put down to the slopes as would leave the groups just short of differing, by the
    Hotelling–Lawley trace taken as an F.
    """
    k = len(tested.error)
    if not k:
        return 1.0
    df1, df2 = k * tested.q, max(tested.df - k + 1, 1)
    bound = special.fdtri(df1, df2, 1 - LEVEL) * df1 / df2
    return float(np.sqrt(bound / max(tested.axes.roots.sum(), bound)))
