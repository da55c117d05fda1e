"""The Gaussian rule of allocation. Matrices have a row for each of the r groups."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from ...common.arrays import Floats, Ints, Mask, ReadOnly, members, squared_lengths

FAR_LEVEL = 0.001
# The least variance in any direction. A fold may have left a group none.
_LEAST_VARIANCE = 1e-12
# Numbers held at once while gaps are allowed for.
_MOST_CELLS = 2_000_000


class Rule(ReadOnly, frozen=True):
    """An individual goes to the group with the least D² + ln|S| − 2 ln(prior), in k dimensions."""

    centres: Floats
    # S^(−1/2): one for all the groups, or one for each. A number stands for that multiple of I.
    roots: Sequence[Floats | float]
    # ln|S| − 2 ln(prior), which is infinite for a group that has too few rows.
    penalties: Floats
    priors: Floats
    # The individuals in each group, and the degrees of freedom of its S.
    sizes: Floats
    df: Floats

    @property
    def is_linear(self) -> bool:
        return len(self.roots) == 1

    @property
    def k(self) -> int:
        return int(self.centres.shape[1])

    @property
    def has_a_group(self) -> bool:
        """In a fold, every group may be too small for a covariance of its own."""
        return bool(np.isfinite(self.penalties).any())

    def distances(self, points: Floats) -> Floats:
        """r × m squared Mahalanobis distances from k × m points to the centres."""
        if not self.is_linear:
            pairs = zip(self.roots, self.centres, strict=True)
            return np.array(
                [squared_lengths(np.dot(root, points - centre[:, None])) for root, centre in pairs]
            )
        root, centres = self.roots[0], self.centres.T
        if not isinstance(root, float):
            points, centres, root = root @ points, root @ centres, 1.0
        distances = (-2 * centres.T) @ points
        distances += squared_lengths(points)
        distances += squared_lengths(centres)[:, None]
        # A number scales the r distances, which are fewer than the k coordinates.
        distances *= root**2
        return np.asarray(np.maximum(distances, 0, out=distances))

    def as_measured(self, points: Floats, directions: Floats, gaps: Mask) -> "Measured":
        """By the marginal density of each point's measured variables.

        directions, k × p, say how each variable moves a point, and gaps, p × m, which were not measured.
        With Θ the inverse of the variables' covariance, e the residual and u the gaps, D² loses
        (Θe)ᵤᵀ Θᵤᵤ⁻¹ (Θe)ᵤ, and ln|S| gains ln|Θᵤᵤ|.
        """
        distances = self.distances(points)
        gains = np.zeros(distances.shape)
        for position, root in enumerate(self.roots):
            groups = slice(None) if self.is_linear else slice(position, position + 1)
            spread = np.dot(root, directions)
            precision = spread.T @ spread
            of_points, of_centres = (
                spread.T @ np.dot(root, some) for some in (points, self.centres[groups].T)
            )
            for rows, unknown in _by_number_of_gaps(gaps, len(self.centres)):
                blocks = precision[unknown[:, :, None], unknown[:, None, :]]
                pulls = of_points[unknown, rows[:, None], None] - of_centres[unknown]
                distances[groups, rows] -= (pulls * np.linalg.solve(blocks, pulls)).sum(1).T
                gains[groups, rows] = np.linalg.slogdet(blocks)[1]
        return Measured(np.maximum(distances, 0), gains, np.maximum(self.k - gaps.sum(0), 1))

    def costs(self, distances: Floats) -> Floats:
        """−2 ln(prior × density), less a constant."""
        return distances + self.penalties[:, None]

    def allocate(self, distances: Floats) -> Ints:
        costs, r = self.costs(distances), len(distances)
        # As argmin(0), which is eight times slower: of the cheapest groups, the first ranks highest.
        ranks = np.arange(r, 0, -1, dtype=np.int16)[:, None]
        return np.asarray(r - (ranks * (costs == costs.min(0))).max(0, initial=1), dtype=np.intp)

    def posteriors(self, distances: Floats) -> Floats:
        costs = self.costs(distances)
        # Taken from the least, they cannot all underflow.
        odds = np.exp((costs.min(0) - costs) / 2)
        return np.asarray(odds / odds.sum(0))

    def typicality(self, distances: Floats, dimensions: Ints | None = None) -> Floats:
        """For a new sample, the largest chance over the groups that a member lies as far out."""
        k = self.k if dimensions is None else dimensions
        scale, df2 = self._to_f(k)
        return np.asarray(special.fdtrc(k, df2, distances * scale).max(0))

    def limits(self, share: float) -> Floats:
        """For each group, the D² within which this share of its new members lie."""
        scale, df2 = self._to_f(self.k)
        return np.asarray(special.fdtri(self.k, df2, share) / scale)[:, 0]

    def is_far(self, distances: Floats) -> Mask:
        """Whether the typicality is under FAR_LEVEL, without computing it."""
        return np.asarray((distances > self.limits(1 - FAR_LEVEL)[:, None]).all(0))

    def _to_f(self, k: int | Ints) -> tuple[Floats, Floats]:
        """By group: what turns a new member's D² into Hotelling's F on k and df − k + 1, and the latter."""
        sizes, df = self.sizes[:, None], self.df[:, None]
        df2 = df - k + 1
        return sizes / (sizes + 1) * df2 / (k * df), df2


class Measured(NamedTuple):
    """Of m points, without their imputed cells."""

    # r × m: each D², and what ln|S| gains by the gaps.
    distances: Floats
    gains: Floats | float
    # The k of each point.
    dimensions: Ints

    @property
    def for_allocation(self) -> Floats:
        return self.distances + self.gains


def linear_rule(centres: Floats, covariance: Floats | float, priors: Floats, sizes: Floats) -> Rule:
    """All groups share the covariance. A number stands for that multiple of I."""
    root = covariance**-0.5 if isinstance(covariance, float) else _inverse_roots(covariance[None])[0][0]
    df = np.full(len(sizes), sizes.sum() - np.count_nonzero(sizes))
    return Rule(centres, [root], np.where(sizes > 0, -2 * np.log(priors), np.inf), priors, sizes, df)


def quadratic_rule(centres: Floats, covariances: Floats, priors: Floats, sizes: Floats) -> Rule:
    """Each group has its own covariance."""
    roots, log_determinants = _inverse_roots(covariances)
    penalties = np.where(sizes > centres.shape[1], log_determinants - 2 * np.log(priors), np.inf)
    return Rule(centres, list(roots), penalties, priors, sizes, sizes - 1)


def _inverse_roots(covariances: Floats) -> tuple[Floats, Floats]:
    spectra, vectors = np.linalg.eigh(covariances)
    spectra = np.maximum(spectra, _LEAST_VARIANCE)
    return (vectors / np.sqrt(spectra)[:, None]).mT, np.log(spectra).sum(1)


def _by_number_of_gaps(gaps: Mask, r: int) -> list[tuple[Ints, Ints]]:
    """Sets of m rows that have g gaps each, with the m × g variables of those gaps."""
    sets: list[tuple[Ints, Ints]] = []
    for count, rows in members(gaps.sum(0)):
        if count:
            parts = np.array_split(rows, 1 + len(rows) * count * (count + r) // _MOST_CELLS)
            sets += [(part, np.nonzero(gaps[:, part].T)[1].reshape(-1, count)) for part in parts]
    return sets
