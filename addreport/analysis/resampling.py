"""Refitting the axes on resampled rows: the bootstrap and the cross-validated plane."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from msgspec import Struct
from msgspec.structs import replace
from scipy import special

from ..common.arrays import Floats, Ints, ReadOnly, squared_lengths
from ..common.progress import track
from ..errors import InputError
from .axes import Axes, solve
from .folds import FOLDS
from .individuals import Individuals
from .inference import LEVEL
from .moments import Moments
from .refitting import Refitter, starting_rows
from .regression import Regression
from .rows import Rows, reader_of
from .space import whitening_of
from .study import Study

_LEAVE_ONE_OUT_UNITS = 200


class Bootstrap(ReadOnly, frozen=True):
    """95% intervals. The last dimension holds the lower and the upper end."""

    resamples: int
    rows: int
    # These owe nothing to the resamples: see eigenvalue_intervals.
    eigenvalues: Floats
    correlations: Floats


class CrossValidation(Struct, frozen=True):
    folds: int
    individuals: Individuals


def _coefficients(within: Floats, means: Floats, weights: Floats) -> tuple[Floats, Floats] | None:
    """The mean and α of some rows' moments; None if those rows are too few for the variables."""
    shares = weights / weights.sum()
    mean = shares @ means
    total = within / weights.sum() + ((means - mean).T * shares) @ (means - mean)
    try:
        whitening = whitening_of(total)
        eigenvalues, directions = solve(whitening, means - mean, shares)
    except np.linalg.LinAlgError:
        return None
    if eigenvalues[0] > 1 - 1e-9 or np.abs(whitening).max() > 1e6:
        return None
    return mean, whitening @ directions


def bootstrap(study: Study, axes: Axes, eigenvalues: Floats, resamples: int, seed: int) -> Bootstrap:
    """Symmetric intervals for the correlations, on Fisher's scale z = atanh r (Hall 1988).

    Each resampled axis takes the sign that makes its scores agree with the original ones. It is not
    rotated, since an axis that turns freely has uncertain correlations.
    """
    if resamples * axes.correlations.size > 1e8:
        raise InputError(f"--bootstrap: {resamples} resamples of so many correlations are too many to hold.")
    rows, space = study.sample.rows, study.space
    scores = axes.coefficients.T @ rows.values
    found = [
        correlations
        for times in track(_resamples(study, resamples, seed), "Bootstrap", resamples)
        if (correlations := _correlations(study, rows.weights * times, scores)) is not None
    ]
    if len(found) < max(20, resamples / 2):
        raise InputError(
            f"--bootstrap: only {len(found)} of {resamples} resamples can be analysed. Ask for "
            "200 or more, and if rows are few, use fewer variables or --components K."
        )
    # The resamples scatter about the sample's own correlations, which are not quite those of all n rows.
    own = _correlations(study, rows.weights, scores)
    z, centre = _fisher(axes.correlations), _fisher(axes.correlations if own is None else own)
    half = np.quantile(np.abs(_fisher(np.array(found)) - centre), 1 - LEVEL, axis=0)
    if study.sample.has_whole_units:
        # All n rows would scatter less than a sample of them does.
        half *= np.sqrt(len(rows) / space.dataset.n)
    if units := study.design.units:
        # Resampling a few units understates their variance, and ignores that it is itself estimated.
        df = max(units.count - (1 if study.design.block else study.r), 1)
        half *= np.sqrt(units.count / df) * special.stdtrit(df, 1 - LEVEL / 2) / special.ndtri(1 - LEVEL / 2)
    return Bootstrap(len(found), len(rows), eigenvalues, np.tanh(np.stack([z - half, z + half], axis=-1)))


def _fisher(correlations: Floats) -> Floats:
    return np.asarray(np.arctanh(correlations.clip(-1 + 1e-12, 1 - 1e-12)))


def _units_by_group(study: Study) -> tuple[Ints, Ints]:
    """The unit of each sampled row, numbered group by group; and the number of units in each group."""
    rows = study.sample.rows
    strata = np.zeros(len(rows), int) if study.design.block else rows.groups
    units = study.design.unit_of(rows)
    _, first_rows, numbers = np.unique(
        strata * (units.max() + 1) + units, return_index=True, return_inverse=True
    )
    return numbers, np.bincount(strata[first_rows])


def _resamples(study: Study, resamples: int, seed: int) -> Iterator[Ints]:
    """How many times each row is drawn: individuals or clusters within their groups, or whole blocks."""
    random, (units, sizes) = np.random.default_rng([seed, 1]), _units_by_group(study)
    starts, spans = (sizes.cumsum() - sizes).repeat(sizes), sizes.repeat(sizes)
    for _ in range(resamples):
        yield np.bincount(starts + random.integers(spans), minlength=len(spans))[units]


def _correlations(study: Study, weights: Floats, original_scores: Floats) -> Floats | None:
    """p × t, for the sample under these weights and adjusted anew."""
    drawn = np.flatnonzero(weights)
    rows, weights = study.sample.rows.take(drawn), weights[drawn] / weights.sum()
    values = _adjusted(rows, weights, study.r) if len(rows.covariates) else rows.values
    whitened, moments = study.space.whitened(values), Moments(study.r, study.space.dimension)
    moments.add(whitened, rows.groups, weights)
    fit = _coefficients(moments.scatter.sum(0), moments.means, moments.weights)
    if fit is None:
        return None
    mean, coefficients = fit
    weighted_scores = coefficients[:, : len(original_scores)].T @ (whitened - mean[:, None]) * weights
    signs = np.sign((weighted_scores * original_scores[:, drawn]).sum(1))
    deviations = np.sqrt(np.maximum(values**2 @ weights - (values @ weights) ** 2, 1e-12))
    return np.asarray(values @ weighted_scores.T / deviations[:, None] * signs)


def _adjusted(rows: Rows, weights: Floats, r: int) -> Floats:
    regression = Regression(reader_of(replace(rows, weights=weights, blocks=np.zeros(len(rows), int))), r, 1)
    return rows.values - regression.slopes.T @ rows.covariates


def cross_validate(study: Study, scores: Floats, *, select: bool) -> CrossValidation:
    """Each sampled individual on axes that were fitted without it, its cluster or its block.

    scores, t × m, are their ordinary coordinates. Each fold's axes are rotated onto those by Procrustes'
    method, because axes with close eigenvalues turn freely in their plane.
    """
    rows = starting_rows(study, study.sample.rows, select=select)
    refitter = Refitter(reader_of(rows), study.r, select=select, by_group=False)
    units, sizes = _units_by_group(study)
    folds = int(sizes.sum()) if sizes.sum() <= _LEAVE_ONE_OUT_UNITS else FOLDS
    coordinates = np.zeros(scores.T.shape)
    for fold in track(range(folds), "Cross-validating", folds):
        out = units % folds == fold
        refit = refitter.without([rows.take(out)])
        fit = _coefficients(refit.scatter[0], refit.means, refit.weights)
        if fit is None:
            raise InputError(
                "--cross-validate: the analysis fails once rows are set aside. Use fewer variables, "
                "or --components K."
            )
        mean, coefficients = fit
        refitted = coefficients[:, : len(scores)].T @ (refit.transform.T @ rows.values - mean[:, None])
        left, _, right = np.linalg.svd(
            (refitted * np.where(out, 0, rows.weights)) @ scores.T, full_matrices=False
        )
        coordinates[out] = refitted[:, out].T @ left @ right
    # Back to file order, with one entry for a row that stands for several.
    places, first = np.unique(rows.places, return_index=True)
    weights = np.bincount(rows.places, rows.weights)[places] / rows.weights.sum()
    norms = squared_lengths(study.space.whitened(study.sample.rows.values[:, first]))
    labels = pl.concat(study.space.dataset.map("Naming", lambda batch: batch.labels()))
    return CrossValidation(
        folds, Individuals(labels.gather(places), rows.groups[first], weights, coordinates[first], norms)
    )
