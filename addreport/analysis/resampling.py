"""Refitting the axes on resampled rows: the bootstrap and the cross-validated plane."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ..common.arrays import Floats, Ints, Mask, ReadOnly
from ..common.progress import track
from ..errors import InputError
from .allocation import Rule
from .axes import solve
from .individuals import Individuals
from .moments import Moments

# Rows that are resampled: all of them, up to this many numbers.
_MOST_CELLS = 200_000
_LEAVE_ONE_OUT_ROWS, _FOLDS = 200, 10


@dataclass(frozen=True)
class Bootstrap(ReadOnly):
    """95% intervals. The last dimension holds the lower and the upper end."""

    resamples: int
    rows: int
    eigenvalues: Floats
    correlations: Floats


@dataclass(frozen=True)
class CrossValidation:
    folds: int
    individuals: Individuals


@dataclass(frozen=True)
class _Fit:
    """Axes from some of the rows, rotated onto those of the whole sample."""

    eigenvalues: Floats
    mean: Floats
    coefficients: Floats


class Resampler:
    def __init__(self, rule: Rule, seed: int) -> None:
        self._rule, self._random = rule, np.random.default_rng([seed, 1])
        dataset, k = rule.space.dataset, rule.space.dimension
        most = max(_MOST_CELLS // k, 20 * k, 1000)
        odds = np.maximum(most / dataset.n, 20 / np.array(dataset.group_sizes))
        values, groups, weights, names = [], [], [], []
        for batch in dataset.batches("Sampling"):
            rows = np.flatnonzero(self._random.random(len(batch.groups)) < odds[batch.groups])
            values.append(batch.values.take(rows, axis=1))
            groups.append(batch.groups[rows])
            weights.append(batch.weights_or_ones[rows])
            names.append(batch.labels().gather(rows))
        self._groups: Ints = np.concatenate(groups)
        self._weights = np.concatenate(weights) / np.minimum(odds, 1)[self._groups]
        self._names = pl.concat(names)
        self._standardised = rule.space.standardise(np.hstack(values))
        self._whitened = rule.whiten(np.hstack(values))
        self._order = np.lexsort([(self._whitened**2).sum(0).round(6), self._groups])

    def bootstrap(self, resamples: int) -> Bootstrap:
        """Resamples within groups."""
        axes, m = self._rule.axes, len(self._groups)
        sizes = np.bincount(self._groups)
        starts, spans = (sizes.cumsum() - sizes).repeat(sizes), sizes.repeat(sizes)
        if resamples * axes.correlations.size > 1e8:
            raise InputError(
                f"--bootstrap: {resamples} resamples of so many correlations are too many to hold."
            )
        values, squares = self._standardised, self._standardised**2
        eigenvalues, correlations = [], []
        for _ in track(range(resamples), "Bootstrap", resamples):
            counts = np.bincount(self._order[starts + self._random.integers(spans)], minlength=m)
            weights = counts * self._weights / (counts @ self._weights)
            if fit := self._refit(counts > 0, weights):
                scores = self._whitened.T @ fit.coefficients - fit.mean @ fit.coefficients
                deviations = np.sqrt(np.maximum(squares @ weights - (values @ weights) ** 2, 1e-12))
                eigenvalues.append(fit.eigenvalues)
                correlations.append(values @ (scores * weights[:, None]) / deviations[:, None])
        if len(eigenvalues) < max(20, resamples / 2):
            raise InputError(
                f"--bootstrap: only {len(eigenvalues)} of {resamples} resamples can be analysed. Ask for "
                "200 or more, and if rows are few, use fewer variables or --components K."
            )
        shrink = np.sqrt(m / self._rule.space.dataset.n)
        roots = _interval(np.sqrt(axes.eigenvalues), np.sqrt(eigenvalues), shrink)
        intervals = _interval(axes.correlations, np.array(correlations), shrink)
        return Bootstrap(len(eigenvalues), m, np.maximum(roots, 0) ** 2, intervals)

    def cross_validate(self) -> CrossValidation:
        """Each individual on axes that were fitted without it."""
        m = len(self._groups)
        folds = m if m <= _LEAVE_ONE_OUT_ROWS else _FOLDS
        fold_of = np.argsort(self._order) % folds
        coordinates = np.zeros((m, len(self._rule.axes.eigenvalues)))
        for fold in track(range(folds), "Cross-validating", folds):
            out = fold_of == fold
            if not (fit := self._refit(~out, self._weights)):
                raise InputError(
                    "--cross-validate: the analysis fails once rows are set aside. Use fewer variables, "
                    "or --components K."
                )
            coordinates[out] = (self._whitened[:, out] - fit.mean[:, None]).T @ fit.coefficients
        weights, norms = self._weights / self._weights.sum(), (self._whitened**2).sum(0)
        return CrossValidation(folds, Individuals(self._names, self._groups, weights, coordinates, norms))

    def _refit(self, rows: Mask, weights: Floats) -> _Fit | None:
        """None if these rows are too few for the variables."""
        reference = self._rule.axes.directions
        moments = Moments(len(self._rule.priors), len(reference))
        moments.add(self._whitened.compress(rows, axis=1), self._groups[rows], weights[rows])
        total, t = moments.total(), reference.shape[1]
        try:
            eigenvalues, whitening, directions = solve(total, moments.centred_means, moments.shares)
        except np.linalg.LinAlgError:
            return None
        if eigenvalues[0] > 1 - 1e-9 or np.abs(whitening).max() > 1e5:
            return None
        coefficients = whitening @ directions[:, :t]
        # Axes of nearly equal eigenvalues turn freely in their plane, so matching signs is not enough.
        left, _, right = np.linalg.svd(coefficients.T @ total @ reference)
        rotation = left @ right
        return _Fit(eigenvalues[:t] @ rotation**2, moments.mean, coefficients @ rotation)


def _interval(estimate: Floats, resampled: Floats, shrink: float) -> Floats:
    """Percentiles on Fisher's scale, moved so that the median falls on the estimate.

    Repeated rows inflate separation, so plain percentiles can lie wholly above the estimate.
    """
    edge = 1 - 1e-12
    low, median, high = np.quantile(np.arctanh(resampled.clip(-edge, edge)), [0.025, 0.5, 0.975], axis=0)
    spread = np.stack([low - median, high - median], axis=-1)
    return np.asarray(np.tanh(np.arctanh(estimate.clip(-edge, edge))[..., None] + shrink * spread))
