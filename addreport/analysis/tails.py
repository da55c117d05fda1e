"""Telling outliers from the end of a heavy tail, by the tail that the other rows show.

The errors are taken to follow Student's t with unknown degrees of freedom ν (Lange, Little and Taylor
1989), and a suspect is judged by its predictive p (Geisser 1993). Joining the two, and the priors, are
addreport's own step.
"""

import numpy as np
from scipy import special

from ..common.arrays import Floats, Ints, Mask, members
from .rows import Rows
from .space import TOLERANCE
from .study import Study

# The values of ν that are tried, from 625, which is as good as normal, to 2.
_NU = 1 / np.linspace(0.04, 0.7, 23)[:, None] ** 2
# The prior probability of normal errors; the rest is spread evenly over 1/ν. One variable says little about
# its own tail, and is held to be normal until it shows otherwise.
_NORMAL, _NORMAL_ALONE = 0.5, 0.95
# The scales that are tried for each ν, in standard errors from the likeliest; and the steps that find it.
_SCALES, _ITERATIONS = np.linspace(-3, 3, 7), 20
# A group's own spread counts for half when it has so many degrees of freedom.
_PRIOR_DF = 5
# Mean deviations beyond which a row counts for less in the correlations.
_FAR = 3.0


def tail_p(study: Study, suspects: Rows, variables: Ints, is_odd: Mask) -> Floats:
    """For each suspect, the chance that the tail of these variables puts some individual as far out.

    It is the larger of two: with one tail for all the variables, and with that of the suspect's worst.
    is_odd marks the skewed or coarse variables, whose tails say nothing of the others'.
    """
    sample, n, k = study.sample.rows, study.space.dataset.n, len(variables)
    is_other = ~np.isin(sample.places, suspects.places)
    ruler = _Ruler(sample, variables, is_other, study.r)
    squares, own = ruler.squares(sample), ruler.squares(suspects)
    # A row that is far out in several variables counts as if all its excess lay in the worst.
    usual, worst = squares[:, is_other].mean(1), own.argmax(0)
    excess = np.maximum(own.max(0), own.sum(0) - usual.sum() + usual[worst])
    p, is_odd = np.zeros(len(suspects)), is_odd[variables]
    for in_odd, inside in members(1 * is_odd[worst]):
        alike = squares if in_odd else squares[~is_odd]
        p[inside] = _predictive_p(alike, is_other, excess[inside], n * k, _NORMAL)
    for j, inside in members(worst):
        alone = _predictive_p(squares[[j]], is_other, excess[inside], n, _NORMAL_ALONE)
        p[inside] = np.maximum(p[inside], alone)
    return p


def _predictive_p(squares: Floats, is_other: Mask, tested: Floats, trials: int, normal: float) -> Floats:
    """The chance that the largest of so many squares exceeds each tested one, if they are s·t²."""
    scales, posterior = _fit(squares.ravel(), squares[:, is_other].max(), normal)
    distinct, which = np.unique(_rounded(tested), return_inverse=True)
    tails = special.fdtrc(1, _NU, distinct[:, None, None] / scales)
    return np.asarray((-np.expm1(-trials * tails) * posterior).sum((1, 2))[which])


def _fit(squares: Floats, limit: float, normal: float) -> tuple[Floats, Floats]:
    """A grid of squared scales s, with a row for each ν, and the posterior probability of each.

    Squares past the limit are the suspects'. They count only as being past it, so that a typing error
    cannot make the tail that excuses it.
    """
    nu, beyond = _NU, (squares > limit).sum()
    seen, counts = np.unique(_rounded(squares[squares <= limit]), return_counts=True)
    scales = np.full(nu.shape, np.average(seen, weights=counts))
    for _ in range(_ITERATIONS):
        weighted = (seen * (nu + 1) / (nu + seen / scales)) @ counts
        scales = (weighted[:, None] + beyond * limit * (nu + 1) / (nu + limit / scales)) / len(squares)
    errors = np.sqrt(2 * (nu + 3) / (nu * len(squares)))
    scales = scales * np.exp(errors * _SCALES)
    likelihood = -(nu + 1) / 2 * (np.log1p(seen / (nu * scales)[..., None]) @ counts)
    likelihood -= counts.sum() * (np.log(nu * scales) / 2 + special.betaln(1 / 2, nu / 2))
    likelihood += beyond * np.log(special.fdtrc(1, nu, limit / scales).clip(1e-300))
    # The grid is even in 1/√ν, so each point stands for a stretch of 1/ν in proportion to that.
    prior = (1 - normal) * nu**-0.5 / (nu**-0.5).sum()
    prior[0] += normal
    posterior = np.exp(likelihood - likelihood.max()) * errors * prior
    return scales, posterior / posterior.sum()


def _rounded(squares: Floats) -> Floats:
    """To 1%, which leaves few distinct values however many the rows."""
    return np.asarray(np.exp(np.log(squares + TOLERANCE).round(2)))


class _Ruler:
    """Distances in each group's own spreads and the pooled correlations, which the suspects do not move."""

    def __init__(self, sample: Rows, variables: Ints, is_other: Mask, r: int) -> None:
        self._variables, values = variables, sample.values[variables]
        self._centres, sums = np.zeros((2, len(variables), r))
        for group, inside in members(sample.groups):
            others = values[:, inside[is_other[inside]] if is_other[inside].any() else inside]
            # Left out altogether, a suspect would be measured by a shorter rule than the others are.
            capped = values[:, inside].clip(others.min(1, keepdims=True), others.max(1, keepdims=True))
            self._centres[:, group] = capped.mean(1)
            sums[:, group] = np.abs(capped - self._centres[:, [group]]).sum(1)
        df = np.maximum(np.bincount(sample.groups, minlength=r) - 1, 0)
        pooled = (sums.sum(1, keepdims=True) / max(df.sum(), 1)).clip(TOLERANCE)
        own = np.where(sums > TOLERANCE, sums / np.maximum(df, 1), pooled)
        # The noise of a small group's spreads would itself make a heavy tail. So each is drawn towards the
        # group's usual ratio to the pooled spreads, and that ratio towards 1.
        logs, k = np.log(own / pooled), len(variables)
        usual = logs.mean(0) * k * df / (k * df + _PRIOR_DF)
        self._spreads = pooled * np.exp(usual + (logs - usual) * df / (df + _PRIOR_DF))
        self._root = np.eye(len(variables))
        if df.sum() >= 2 * len(variables):
            scores = self._scores(sample)
            scores /= np.maximum(np.abs(scores).max(0) / _FAR, 1)
            spectrum, vectors = np.linalg.eigh(scores @ scores.T / len(sample))
            self._root = (vectors / np.sqrt(spectrum.clip(TOLERANCE))) @ vectors.T

    def _scores(self, rows: Rows) -> Floats:
        residuals = rows.values[self._variables] - self._centres[:, rows.groups]
        return np.asarray(residuals / self._spreads[:, rows.groups])

    def squares(self, rows: Rows) -> Floats:
        """k × m: each variable's part of the squared distances. The symmetric root keeps them apart."""
        return np.asarray((self._root @ self._scores(rows)) ** 2)
