"""The comparison of the groups that a design allows: their effects, and the variation left over."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from ..common.arrays import Floats, Mask, members
from .regression import NO_VARIATION, Regression
from .rows import Reader
from .space import whitening_of

# A group with fewer degrees of freedom than this, such as one of a single row, shows no spread.
NO_DF = 0.25


class Comparison(Struct, frozen=True, dict=True):
    """Of d variables in r groups. If the variables are taken one at a time, d × d becomes d."""

    # r × d, and r × r: the hypothesis matrix is H = effectsᵀ information effects.
    effects: Floats
    information: Floats
    # E, d × d: the weighted squares and products of the residuals.
    error: Floats
    # Each group's total weight, and its share of the degrees of freedom of E.
    sizes: Floats
    group_df: Floats
    # r × d × d: the covariance of each group's residuals, whatever their weights.
    covariances: Floats
    # The same with squared weights, which is what the variance of a weighted mean depends on (White
    # 1980), and its degrees of freedom. With equal weights they are those above.
    weighted_covariances: Floats
    weighted_df: Floats

    @property
    def df(self) -> int:
        return round(float(self.group_df.sum()))

    @property
    def is_weighted(self) -> bool:
        return self.weighted_covariances is not self.covariances

    @cached_property
    def contrasts(self) -> Floats:
        """(r − 1) × d: independent contrasts C, with H = CᵀC."""
        spectrum, vectors = np.linalg.eigh(self.information)
        return np.asarray((vectors[:, 1:] * np.sqrt(np.maximum(spectrum[1:], 0))).T @ self.effects)

    @cached_property
    def pair_variances(self) -> Floats:
        """r × r: the variance of the difference of two effects, for residuals of variance 1."""
        # The effects are free by a constant, which a constant added to the information settles.
        inverse = np.linalg.inv(self.information + self.information.diagonal().mean() / len(self.sizes))
        return np.asarray(inverse.diagonal()[:, None] + inverse.diagonal() - 2 * inverse)

    def projected(self, projection: Floats) -> "Comparison":
        """The comparison of new variables, one for each column."""
        return self._projected(projection, projection.T @ self.error @ projection)

    def on_its_axes(self) -> "Comparison":
        """The comparison of the canonical variables, in which E = I."""
        return self._projected(self.axes.vectors, np.eye(len(self.error)))

    def _projected(self, projection: Floats, error: Floats) -> "Comparison":
        covariances = projection.T @ self.covariances @ projection
        return replace(
            self,
            effects=self.effects @ projection,
            error=error,
            covariances=covariances,
            weighted_covariances=(
                projection.T @ self.weighted_covariances @ projection if self.is_weighted else covariances
            ),
        )

    @property
    def varies(self) -> Mask:
        """For variables taken one at a time: whether the design leaves them any variation."""
        return np.asarray(self.error + (self.contrasts**2).sum(0) > NO_VARIATION * self.sizes.sum())

    @cached_property
    def components(self) -> Floats:
        """d × rank: the principal components of E + H that have any variance, the largest first.

        They know nothing of the groups, so a test on the first few keeps its level (Läuter 1996).
        """
        total = self.error + self.contrasts.T @ self.contrasts
        spectrum, vectors = np.linalg.eigh(total)
        return np.asarray(vectors[:, spectrum > NO_VARIATION * self.sizes.sum()][:, ::-1])

    @cached_property
    def axes(self) -> "CanonicalAxes":
        """The solutions of Hv = μEv, from the singular values of the whitened contrasts."""
        try:
            whitening = whitening_of(self.error)
        except np.linalg.LinAlgError:
            # Blocks may leave a variable no residual at all. A trace of H then stands in for it.
            total = self.error.diagonal() + (self.contrasts**2).sum(0)
            whitening = whitening_of(self.error + np.diag(1e-12 * total))
        _, singular_values, directions = np.linalg.svd(self.contrasts @ whitening)
        return CanonicalAxes(whitening @ directions.T, singular_values**2)

    def removal_odds(self) -> Floats:
        """For each variable, 1/Λ − 1 given the others: (E⁻¹)_jj / ((E + H)⁻¹)_jj − 1."""
        squares = self.axes.vectors**2
        roots = np.pad(self.axes.roots, (0, len(squares) - len(self.axes.roots)))
        return np.asarray((squares @ (roots / (1 + roots))) / (squares @ (1 / (1 + roots))))


class CanonicalAxes(NamedTuple):
    # d × d: variables in which E = I and H is diagonal; and the first min(d, r − 1) of that diagonal, μ.
    vectors: Floats
    roots: Floats


def compare_means(means: Floats, covariances: Floats, sizes: Floats, weights: Floats) -> Comparison:
    """The one-way layout, from moments. weights add up to n; covariances have them as divisors."""
    by_group = (-1, *[1] * (covariances.ndim - 1))
    df = sizes - 1
    unbiased = covariances * (sizes / np.maximum(df, 1)).reshape(by_group)
    information = np.diag(weights) - np.outer(weights, weights) / weights.sum()
    error = np.tensordot(weights, covariances, 1)
    return Comparison(means, information, error, weights, df, unbiased, unbiased, df)


class Comparisons(NamedTuple):
    """Of the k variables of the basis together, and of each of the p variables alone."""

    joint: Comparison
    single: Comparison


def compare_rows(read: Reader, regression: Regression, projection: Floats, *, weighted: bool) -> Comparisons:
    """Any layout, from one more pass over the rows. projection, p × k, leads to the basis."""
    (p, k), r = projection.shape, len(regression.effects)
    # Sums over the residuals with their weights to the powers 0, 1 and 2: of products, of squares, and of
    # what these would be on average if the errors had variance 1.
    powers = range(3 if weighted else 1)
    products, squares = np.zeros((len(powers), r, k, k)), np.zeros((len(powers), r, p))
    expected, weight_sums = np.zeros((2, len(powers), r))
    group_df = np.zeros(r)
    for rows in read():
        residuals, leverages = regression.residuals(rows)
        # Exact for equal weights, and in a one-way layout if each group has Σw² = Σw.
        variances = np.maximum(1 - 2 * leverages + leverages / rows.weights, 0)
        group_df += np.bincount(rows.groups, rows.counts * (1 - leverages), r)
        for group, inside in members(rows.groups):
            own = residuals.take(inside, axis=1)
            in_basis = projection.T @ own
            for power in powers:
                masses = rows.counts[inside] * rows.weights[inside] ** power
                products[power, group] += (in_basis * masses) @ in_basis.T
                squares[power, group] += np.einsum("ij,ij,j->i", own, own, masses)
                expected[power, group] += masses @ variances[inside]
                weight_sums[power, group] += masses.sum()
    sizes, weighted_df = weight_sums[0], group_df
    if weighted:
        # Unequal weights cost degrees of freedom in proportion to Kish's effective size, (Σw)²/Σw².
        counts, sizes, squared_weights = weight_sums
        weighted_df = group_df * sizes**2 / (squared_weights * counts)

    def comparison(effects: Floats, sums: Floats) -> Comparison:
        covariances = (sums.T / np.maximum(expected, 1e-9).T).T
        plain = covariances[0]
        error, by_squared_weights = (sums[1].sum(0), covariances[2]) if weighted else (sums[0].sum(0), plain)
        return Comparison(
            effects, regression.information, error, sizes, group_df, plain, by_squared_weights, weighted_df
        )

    return Comparisons(
        comparison(regression.effects @ projection, products), comparison(regression.effects, squares)
    )
