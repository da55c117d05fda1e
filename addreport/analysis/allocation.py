"""Placing individuals on the axes, and allocating them by the linear Gaussian rule."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy import special

from ..common.arrays import Floats, Ints
from ..common.text import match_name
from ..errors import InputError, listing
from ..prepare.dataset import Batch
from .axes import Axes
from .inference import LEVEL, squared_distances
from .space import Space

FAR_LEVEL = 0.001


@dataclass(frozen=True)
class Placed:
    """A column for each individual: t coordinates, xV⁻¹xᵀ, and r squared Mahalanobis distances."""

    coordinates: Floats
    norms: Floats
    distances: Floats


def resolve_priors(choice: str | Mapping[str, float], space: Space) -> Floats:
    groups = space.dataset.groups
    if isinstance(choice, str):
        return space.group_weights if choice == "proportional" else np.full(len(groups), 1 / len(groups))
    given = {match_name(name, groups, "--priors", "group"): value for name, value in choice.items()}
    if absent := [name for name in groups if name not in given]:
        raise InputError(f"--priors lacks {listing(absent)}. Give every group a value.")
    priors = np.array([given[name] for name in groups])
    return np.asarray(priors / priors.sum())


class Rule:
    def __init__(self, space: Space, axes: Axes, priors: Floats) -> None:
        self.space, self.axes, self.priors = space, axes, priors
        self._sizes = np.array(space.dataset.group_sizes, float)
        self._n = space.dataset.n
        self._df = self._n - len(priors)
        self._whitening = (space.projection @ axes.whitening / space.deviations[:, None]).T
        self._centres = axes.barycentres * axes.within_scale
        self._between = squared_distances(axes)
        self._penalties = -2 * np.log(priors)[:, None]

    @property
    def can_leave_one_out(self) -> bool:
        return self._df > self.space.dimension

    def whiten(self, values: Floats) -> Floats:
        return self._whitening @ (values - self.space.means[:, None])

    def place(self, values: Floats) -> Placed:
        whitened = self.whiten(values)
        coordinates = self.axes.directions.T @ whitened
        norms = _squares(whitened)
        scores = coordinates * self.axes.within_scale[:, None]
        # Off the axes the barycentres coincide and W equals V.
        common = np.maximum(norms - _squares(coordinates), 0) * (self._df / self._n) + _squares(scores)
        distances = (-2 * self._centres) @ scores
        distances += common
        distances += _squares(self._centres.T)[:, None]
        return Placed(coordinates, norms, np.maximum(distances, 0, out=distances))

    def allocate(self, distances: Floats) -> Ints:
        return np.asarray((distances + self._penalties).argmin(0))

    def posteriors(self, distances: Floats) -> Floats:
        return np.asarray(special.softmax(-(distances + self._penalties) / 2, axis=0))

    def leave_one_out(self, distances: Floats, batch: Batch) -> Floats:
        """The distances that a rule fitted without each individual would give, by Sherman–Morrison."""
        groups, rows = batch.groups, np.arange(len(batch.groups))
        weights = 1.0 if batch.weights is None else batch.weights * (self._n / self.space.total_weight)
        group_weights = self.space.group_weights[groups] * self._n
        stretch = group_weights / np.maximum(group_weights - weights, 1e-12 * group_weights)
        alone = self._sizes[groups] == 1
        pull = np.where(alone, 0, weights * stretch)
        own = distances[groups, rows]
        result = distances + own
        result -= self._between.take(groups, axis=1)
        result *= result
        result *= pull / np.maximum(self._df - pull * own, 1e-12 * self._df) / 4
        result += distances
        result *= (self._df - 1 + alone) / self._df * (self._n - weights) / (self._n - 1)
        result[groups, rows] = np.where(alone, np.inf, result[groups, rows] * stretch**2)
        return result

    def outlier_bounds(self) -> Floats:
        """For each group, the squared distance that any of n normal individuals passes with chance LEVEL."""
        if not self.can_leave_one_out:
            return np.full(len(self._sizes), np.inf)
        k = self.space.dimension
        share = 1 - special.betaincinv((self._df - k) / 2, k / 2, LEVEL / self._n)
        return np.where(self._sizes > 1, share * self._df * (1 - 1 / self._sizes), np.inf)

    def outlier_p(self, distances: Floats, groups: Ints) -> Floats:
        """Bonferroni's p, from the Beta law of a member's distance to its own barycentre."""
        k = self.space.dimension
        share = np.minimum(distances / (self._df * (1 - 1 / self._sizes[groups])), 1)
        return np.asarray(np.minimum(self._n * special.betainc((self._df - k) / 2, k / 2, 1 - share), 1))

    def typicality(self, distances: Floats) -> Floats:
        """For a new sample, the largest chance over the groups that a member lies as far out."""
        k, df2 = self.space.dimension, self._df - self.space.dimension + 1
        shrunk = (distances * (self._sizes / (self._sizes + 1))[:, None]).min(0)
        return np.asarray(special.fdtrc(k, df2, shrunk * df2 / (k * self._df)))


def _squares(columns: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->j", columns, columns))
