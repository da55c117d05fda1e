"""Allocating individuals by a Gaussian rule. Matrices have a row for each of the r groups."""

from abc import ABC, abstractmethod
from collections.abc import Mapping

import numpy as np
from scipy import special

from ..common.arrays import Floats, Ints, Mask, squared_lengths
from ..common.text import match_name
from ..errors import InputError, listing
from .projection import Projected, Projector
from .space import TOLERANCE, Space

FAR_LEVEL = 0.001


def resolve_priors(choice: str | Mapping[str, float], space: Space) -> Floats:
    groups = space.dataset.groups
    if isinstance(choice, str):
        return space.group_weights if choice == "proportional" else np.full(len(groups), 1 / len(groups))
    given = {match_name(name, groups, "--priors", "group"): value for name, value in choice.items()}
    if absent := [name for name in groups if name not in given]:
        raise InputError(f"--priors lacks {listing(absent)}. Give every group a value.")
    priors = np.array([given[name] for name in groups])
    return np.asarray(priors / priors.sum())


class Rule(ABC):
    """An individual goes to the group with the least D² + penalty."""

    # −2 ln(prior), plus ln|S| if each group has its own covariance S; and the degrees of freedom of S.
    _penalties: Floats
    _df: Floats

    def __init__(self, projector: Projector, priors: Floats) -> None:
        self.projector, self.priors = projector, priors
        dataset = projector.space.dataset
        self._sizes, self._n, self._k = (
            np.array(dataset.group_sizes, float),
            dataset.n,
            projector.space.dimension,
        )

    @abstractmethod
    def distances(self, projected: Projected) -> Floats:
        """r × m squared Mahalanobis distances to the barycentres."""

    @abstractmethod
    def allocate_left_out(self, distances: Floats, groups: Ints, weights: Floats | float) -> Ints:
        """Where a rule fitted without each individual sends it. The weights have mean 1."""

    @property
    def can_leave_one_out(self) -> bool:
        return bool(self._df.min() > self._k)

    def allocate(self, distances: Floats) -> Ints:
        costs, r = distances + self._penalties[:, None], len(distances)
        # As argmin(0), which is three times slower: of the cheapest groups, the first ranks highest.
        ranks = np.arange(r, 0, -1, dtype=np.int16)[:, None]
        return np.asarray(r - (ranks * (costs == costs.min(0))).max(0, initial=1), dtype=np.intp)

    def posteriors(self, distances: Floats) -> Floats:
        costs = distances + self._penalties[:, None]
        # Taken from the least, they cannot all underflow.
        odds = np.exp((costs.min(0) - costs) / 2)
        return np.asarray(odds / odds.sum(0))

    def typicality(self, distances: Floats) -> Floats:
        """For a new sample, the largest chance over the groups that a member lies as far out."""
        scale, df2 = self._to_f()
        return np.asarray(special.fdtrc(self._k, df2[:, None], distances * scale[:, None]).max(0))

    def is_far(self, distances: Floats) -> Mask:
        """Whether the typicality is under FAR_LEVEL, without computing it."""
        scale, df2 = self._to_f()
        return np.asarray((distances > (special.fdtri(self._k, df2, 1 - FAR_LEVEL) / scale)[:, None]).all(0))

    def _to_f(self) -> tuple[Floats, Floats]:
        """What turns a new member's D² into Hotelling's F on k and df − k + 1, and the latter."""
        df2 = self._df - self._k + 1
        return self._sizes / (self._sizes + 1) * df2 / (self._k * self._df), df2


class LinearRule(Rule):
    """All groups share the pooled covariance S, with divisor n − r."""

    def __init__(self, projector: Projector, priors: Floats) -> None:
        super().__init__(projector, priors)
        self._penalties, self._df = -2 * np.log(priors), np.full(len(priors), self._n - len(priors))
        self._centres = projector.axes.barycentres * projector.axes.within_scale
        self._between = projector.axes.squared_distances

    def distances(self, projected: Projected) -> Floats:
        scores = projected.coordinates * self.projector.axes.within_scale[:, None]
        # Off the axes the barycentres coincide and W equals V.
        off_axes = np.maximum(projected.norms - squared_lengths(projected.coordinates), 0)
        distances = (-2 * self._centres) @ scores
        distances += off_axes * (self._df[0] / self._n) + squared_lengths(scores)
        distances += squared_lengths(self._centres.T)[:, None]
        return np.asarray(np.maximum(distances, 0, out=distances))

    def allocate_left_out(self, distances: Floats, groups: Ints, weights: Floats | float) -> Ints:
        """By Sherman and Morrison's formula for a rank-one update (Lachenbruch and Mickey 1968).

        Take x, of weight w, from its group g, of weight W, and let e = x − m_g and c = W/(W − w). Then
        x lies at ce from the new barycentre, and the scatter matrix df·S loses wc·eeᵀ. For any u,

            uᵀ(S − wc·eeᵀ/df)⁻¹u = uᵀS⁻¹u + wc(uᵀS⁻¹e)² / (df − wc·D²_g),

        and for u = x − m_h the law of cosines gives uᵀS⁻¹e = (D²_h + D²_g − D²(m_g, m_h))/2.
        """
        df, n, own_cell = self._df[0], self._n, (groups, np.arange(len(groups)))
        group_weights = self.projector.space.group_weights[groups] * n
        stretch = group_weights / np.maximum(group_weights - weights, 1e-12 * group_weights)
        # The only member of a group adds no scatter, and takes no degree of freedom with it.
        alone = (self._sizes == 1)[groups]
        loss, new_df = np.where(alone, 0, weights * stretch), np.where(alone, df, df - 1)
        own = distances[own_cell]
        twice_products = distances + own - self._between.take(groups, axis=1)
        left_out = np.square(twice_products, out=twice_products)
        left_out *= loss / (4 * np.maximum(df - loss * own, 1e-12 * df))
        left_out += distances
        left_out[own_cell] = np.where(alone, np.inf, left_out[own_cell] * stretch**2)
        # The new divisor, with the remaining weights scaled back to a mean of 1.
        left_out *= new_df / df * (n - weights) / (n - 1)
        return self.allocate(left_out)


class QuadraticRule(Rule):
    """Each group has its own covariance S_g, with divisor n_g − 1."""

    def __init__(self, projector: Projector, priors: Floats) -> None:
        super().__init__(projector, priors)
        space, whitening = projector.space, projector.axes.whitening
        self._df = self._sizes - 1
        unbiased = (self._sizes / np.maximum(self._df, 1))[:, None, None]
        spectra, vectors = np.linalg.eigh(whitening.T @ space.group_covariances @ whitening * unbiased)
        self._check(spectra)
        self._roots = (vectors / np.sqrt(spectra)[:, None]).mT
        self._centres = space.whitened(space.barycentres.T).T
        self._penalties = np.log(spectra).sum(1) - 2 * np.log(priors)

    def _check(self, spectra: Floats) -> None:
        dataset, smallest = self.projector.space.dataset, int(self._sizes.argmin())
        if not self.can_leave_one_out:
            size = dataset.group_sizes[smallest]
            raise InputError(
                f'--rule quadratic: group "{dataset.groups[smallest]}" has {size} individuals, and its own '
                f"covariance of {self._k} variables needs {self._k + 2}. Use fewer variables, "
                "--components K, or the linear rule."
            )
        for name, spectrum in zip(dataset.groups, spectra, strict=True):
            if spectrum[0] <= TOLERANCE * spectrum[-1]:
                raise InputError(
                    f'--rule quadratic: in group "{name}" a variable, or a combination of them, does not '
                    "vary. Use fewer variables, --components K, or the linear rule."
                )

    def distances(self, projected: Projected) -> Floats:
        pairs = zip(self._roots, self._centres, strict=True)
        return np.array(
            [squared_lengths(root @ (projected.whitened - centre[:, None])) for root, centre in pairs]
        )

    def allocate_left_out(self, distances: Floats, groups: Ints, weights: Floats | float) -> Ints:
        """As for the linear rule, but only the own group changes, and its determinant with it.

        With the group's weights scaled to add up to n_g, the scatter matrix df·S loses wc·eeᵀ. That
        multiplies its determinant by 1 − wc·D²/df, and divides D² by the same.
        """
        own_cell, sizes, df = (groups, np.arange(len(groups))), self._sizes[groups], self._df[groups]
        weights = weights * sizes / (self.projector.space.group_weights[groups] * self._n)
        stretch = sizes / np.maximum(sizes - weights, 1e-12)
        own = distances[own_cell]
        shrink = np.maximum(1 - weights * stretch * own / df, 1e-12)
        # The new divisor, with the remaining weights scaled back to a mean of 1.
        rescale = df / (df - 1) * df * stretch / sizes
        left_out = distances.copy()
        left_out[own_cell] = (
            stretch**2 * own / (shrink * rescale) + np.log(shrink) + self._k * np.log(rescale)
        )
        return self.allocate(left_out)
