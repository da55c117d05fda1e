"""Rows that lie too far from their group in all the variables together, by its own covariance."""

from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from scipy import special

from ...common.arrays import Floats, Ints, members, squared_lengths
from ...prepare.rows import Rows
from ..model.basis import TOLERANCE
from ..model.moments import Moments, gather
from ..study.study import Study
from .shapes import Shapes

# With fewer degrees of freedom for each variable, the test would find next to nothing.
_DF_TO_A_VARIABLE = 2


class _Yardstick(NamedTuple):
    size: float
    mean: Floats
    # S^(−1/2); the D² that is too far; and a pooled D² below which no member can reach that.
    root: Floats
    bound: float
    harmless: float


class FarRows(NamedTuple):
    places: Ints
    distances: Floats
    # Of one row, before any adjustment for their number.
    p: Floats
    # The variable that is least in keeping with the others.
    variables: Ints


class DistanceSearch:
    """n·D²/(n − 1)² follows Beta(k/2, (n − k − 1)/2) in a normal group of n (Wilks 1963).

    Indicators, skewed variables and rows with gaps take no part. Nor do weights, which say nothing of where
    an individual may lie. level is that of one row.
    """

    def __init__(self, study: Study, shapes: Shapes, level: float) -> None:
        model, self._study = study.model, study
        self._yardsticks: dict[int, _Yardstick] = {}
        is_indicator = np.array([variable.category is not None for variable in study.dataset.variables])
        weighs_odd = model.basis.matrix[is_indicator | (shapes.sides != 0)].any(0)
        self._projection = model.basis.matrix[:, ~weighs_odd]
        k = self._projection.shape[1]
        if k < 2 or model.basis.is_shrunk or model.moments.sizes.max() - 1 < _DF_TO_A_VARIABLE * k:
            return
        fitted = model.in_basis.mapped(lambda values: values[..., ~weighs_odd])
        moments = replace(fitted, origin=np.zeros(k), offsets=fitted.barycentres)
        if study.is_weighted or study.centres or len(study.rows.gaps):
            moments = self._plain_moments()
        pooled = fitted.within() * fitted.n / fitted.df
        for group, covariance in enumerate(moments.unbiased_covariances()[: study.r]):
            if (size := moments.sizes[group]) - 1 < _DF_TO_A_VARIABLE * k:
                continue
            covariance += (self._projection.T * shapes.hidden[group]) @ self._projection
            spectrum, vectors = np.linalg.eigh(covariance)
            if spectrum[0] <= TOLERANCE * spectrum[-1]:
                continue
            root, mean = (vectors / np.sqrt(spectrum)).T, moments.means[group]
            bound = (1 - special.betaincinv((size - k - 1) / 2, k / 2, level)) * (size - 1) ** 2 / size
            # The own distance is at most `stretch` times the pooled one, plus that between the means.
            stretch = np.linalg.eigvalsh(root @ pooled @ root.T)[-1]
            gap = np.linalg.norm(root @ (mean - fitted.barycentres[group]))
            harmless = -1 if study.centres else max(np.sqrt(bound) - gap, 0) ** 2 / stretch * (1 - 1e-5)
            self._yardsticks[group] = _Yardstick(size, mean, root, bound, harmless)

    @property
    def groups(self) -> list[int]:
        """Those that are large enough to be searched."""
        return list(self._yardsticks)

    def far_rows(self, pooled_distances: Floats) -> FarRows:
        """Given each row's D² to its own barycentre in the pooled covariance, which spares most the test."""
        harmless = np.full(self._study.r, np.inf)
        harmless[self.groups] = [yardstick.harmless for yardstick in self._yardsticks.values()]
        in_doubt = pooled_distances > harmless[self._study.dataset.group_codes()]
        none = FarRows(np.zeros(0, int), np.zeros(0), np.zeros(0), np.zeros(0, int))
        found = [far for some in self._study.map(self._far_in, in_doubt) for far in some]
        return FarRows(*map(np.concatenate, zip(none, *found, strict=True)))

    def _far_in(self, rows: Rows) -> list[FarRows]:
        rows, k, found = rows.take(np.flatnonzero(~rows.gaps.any(0))), self._projection.shape[1], []
        for group, inside in members(rows.groups):
            size, mean, root, bound, _ = self._yardsticks[group]
            whitened = root @ (self._projection.T @ rows.values[:, inside] - mean[:, None])
            is_far = squared_lengths(whitened) > bound
            whitened, distances = whitened[:, is_far], squared_lengths(whitened[:, is_far])
            p = special.betainc(
                (size - k - 1) / 2, k / 2, np.maximum(1 - distances * size / (size - 1) ** 2, 0)
            )
            # Each variable's residual given the others is (S⁻¹e)_j / √(S⁻¹)_jj.
            moves = self._projection @ root.T
            given_others = np.abs(moves @ whitened) / np.linalg.norm(moves, axis=1).clip(TOLERANCE)[:, None]
            found.append(FarRows(rows.places[inside[is_far]], distances, p, given_others.argmax(0)))
        return found

    def _plain_moments(self) -> Moments:
        """Of the complete rows, unweighted. Those with gaps go to a further group."""
        study = self._study

        def plain(rows: Rows) -> Rows:
            groups = np.where(rows.gaps.any(0), study.r, rows.groups)
            values = self._projection.T @ rows.values
            return replace(
                rows, values=values, covariates=values[:0], groups=groups, weights=np.ones(len(rows))
            )

        m, k = study.dataset.row_count, self._projection.shape[1]
        return gather(lambda work: study.map(lambda rows: work(plain(rows))), study.r + 1, m, k)
