"""Intervals for the correlations, from the model fitted to resampled rows."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace
from scipy import special

from ...common.arrays import Floats, Ints, ReadOnly
from ...common.progress import track
from ...errors import InputError
from ..f_tests import LEVEL
from ..model.basis import Components, Fixed, independent
from ..model.model import fit
from ..model.moments import moments_of
from ..study.study import Study

_MOST_CELLS = 1e8
_FEWEST_RESAMPLES = 20


class Bootstrap(ReadOnly, frozen=True):
    """95% intervals. The last dimension holds the lower and the upper end."""

    resamples: int
    rows: int
    # These owe nothing to the resamples: see eigenvalue_intervals.
    eigenvalues: Floats
    correlations: Floats


def bootstrap(study: Study, eigenvalues: Floats, resamples: int, seed: int) -> Bootstrap:
    """Intervals for the correlations, from symmetric ones on Fisher's scale z = atanh r (Hall 1988).

    The error in an axis draws its strong correlations towards 0, where that scale would hardly reach back.
    So the end away from 0 goes at least as far as the same interval for r itself, by addreport's own rule.

    Each resampled axis takes the sign that makes its scores agree with the original ones. It is not
    rotated, since an axis that turns freely has uncertain correlations.
    """
    axes, m = study.model.axes, len(study.rows)
    if resamples * axes.correlations.size > _MOST_CELLS:
        raise InputError(f"--bootstrap: {resamples} resamples of so many correlations are too many to hold.")
    found = [
        correlations
        for times in track(_resamples(study, resamples, seed), "Bootstrap", resamples)
        if (correlations := _correlations(study, times)) is not None
    ]
    if len(found) < max(_FEWEST_RESAMPLES, resamples / 2):
        raise InputError(
            f"--bootstrap: only {len(found)} of {resamples} resamples can be analysed. Ask for "
            "200 or more, and if rows are few, use fewer variables or --components K."
        )
    # The resamples scatter about the sample's own correlations, which are not quite those of all n rows.
    own = _correlations(study, np.ones(m, int))
    drawn, centre = np.array(found), axes.correlations if own is None else own
    widening = _widening(study)
    on_z = np.quantile(np.abs(_fisher(drawn) - _fisher(centre)), 1 - LEVEL, axis=0) * widening
    on_r = np.quantile(np.abs(drawn - centre), 1 - LEVEL, axis=0) * widening
    sign, size = np.where(axes.correlations < 0, -1, 1), np.abs(axes.correlations)
    inner = np.tanh(_fisher(size) - on_z)
    outer = np.maximum(np.tanh(_fisher(size) + on_z), np.minimum(size + on_r, 1))
    return Bootstrap(len(found), m, eigenvalues, np.sort(np.stack([sign * inner, sign * outer], axis=-1)))


def _widening(study: Study) -> float:
    # All n rows would scatter less than a sample of them does.
    factor = np.sqrt(len(study.rows) / study.dataset.n) if study.sample.has_whole_units else 1
    if units := study.design.units:
        # Resampling a few units understates their variance, and ignores that it is itself estimated.
        df = max(units.count - (1 if study.design.block else study.r), 1)
        factor *= (
            np.sqrt(units.count / df) * special.stdtrit(df, 1 - LEVEL / 2) / special.ndtri(1 - LEVEL / 2)
        )
    return float(factor)


def _fisher(correlations: Floats) -> Floats:
    return np.asarray(np.arctanh(correlations.clip(-1 + 1e-12, 1 - 1e-12)))


def _resamples(study: Study, resamples: int, seed: int) -> Iterator[Ints]:
    """How many times each row is drawn: individuals or clusters within their groups, or whole blocks."""
    random, (units, sizes) = np.random.default_rng([seed, 1]), study.units_by_group
    starts, spans = (sizes.cumsum() - sizes).repeat(sizes), sizes.repeat(sizes)
    for _ in range(resamples):
        yield np.bincount(starts + random.integers(spans), minlength=len(spans))[units]


def _correlations(study: Study, times: Ints) -> Floats | None:
    """p × t, for each row drawn so many times; None if those rows are too few for the variables."""
    original, t = study.model.axes, len(study.model.axes.eigenvalues)
    rows = replace(study.rows, counts=times).take(times > 0)
    specification = study.specification
    if not isinstance(specification.method, Components):
        specification = replace(specification, method=Fixed(study.model.basis))
    model = fit(moments_of(rows, study.r), specification)
    if not independent(model.in_basis.within()).all() or len(model.axes.eigenvalues) < t:
        return None
    correlations = model.axes.correlations[:, :t]
    covariances = correlations * np.where(model.varies, model.deviations, 0)[:, None]
    return np.asarray(correlations * np.sign((covariances * original.coefficients).sum(0)))
