"""Intervals for the correlations, from the model fitted to resampled rows."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace
from scipy import special

from ...common.arrays import Floats, Ints, ReadOnly
from ...common.progress import track
from ...errors import InputError
from ..f_tests import LEVEL
from ..model.basis import Fixed, independent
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
    """Symmetric intervals for the correlations, on Fisher's scale z = atanh r (Hall 1988).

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
    z, centre = _fisher(axes.correlations), _fisher(axes.correlations if own is None else own)
    half = np.quantile(np.abs(_fisher(np.array(found)) - centre), 1 - LEVEL, axis=0)
    if study.sample.has_whole_units:
        # All n rows would scatter less than a sample of them does.
        half *= np.sqrt(m / study.dataset.n)
    if units := study.design.units:
        # Resampling a few units understates their variance, and ignores that it is itself estimated.
        df = max(units.count - (1 if study.design.block else study.r), 1)
        half *= np.sqrt(units.count / df) * special.stdtrit(df, 1 - LEVEL / 2) / special.ndtri(1 - LEVEL / 2)
    return Bootstrap(len(found), m, eigenvalues, np.tanh(np.stack([z - half, z + half], axis=-1)))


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
    model = fit(moments_of(rows, study.r), replace(study.specification, method=Fixed(study.model.basis)))
    if not independent(model.in_basis.within()).all() or len(model.axes.eigenvalues) < t:
        return None
    correlations = model.axes.correlations[:, :t]
    covariances = correlations * np.where(model.varies, model.deviations, 0)[:, None]
    return np.asarray(correlations * np.sign((covariances * original.coefficients).sum(0)))
