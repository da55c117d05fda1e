"""The comparison of the groups that a design allows: their effects, and the variation left over."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from ...common.arrays import Floats, Mask, members
from ...prepare.rows import Reader
from ..model.axes import Canonical, canonical
from ..model.basis import Basis
from ..model.moments import Moments
from .linear_model import NO_VARIATION, LinearModel

# A group with fewer degrees of freedom than this, such as one of a single row, shows no spread.
NO_DF = 0.25


class Comparison(Struct, frozen=True, dict=True):
    """Of d variables in r groups. If the variables are taken one at a time, d × d becomes d."""

    # r × d: the groups' means, up to a constant. r × r: their precision, for errors of variance 1.
    effects: Floats
    information: Floats
    # L, q × r: the contrasts of the effects that are tested, independent and each of variance 1.
    hypothesis: Floats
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
    # With a second factor, the r "groups" above are cells, whose effects this turns into the groups'.
    to_groups: Floats | None = None

    @property
    def df(self) -> int:
        return round(float(self.group_df.sum()))

    @property
    def is_weighted(self) -> bool:
        return self.weighted_covariances is not self.covariances

    @cached_property
    def contrasts(self) -> Floats:
        """C = L·effects, q × d. The hypothesis matrix is H = CᵀC."""
        return self.hypothesis @ self.effects

    @property
    def q(self) -> int:
        return len(self.hypothesis)

    @property
    def projection(self) -> Floats:
        """Π, r × r: the hypothesis as a projection, once each mean is multiplied by the root of its size."""
        basis = np.linalg.qr((self.hypothesis / np.sqrt(self.sizes)).T)[0]
        return np.asarray(basis @ basis.T)

    @cached_property
    def pair_variances(self) -> Floats:
        """r × r: the variance of the difference of two groups' effects, for residuals of variance 1."""
        inverse = self.of_groups(np.linalg.pinv(self.information, NO_VARIATION, hermitian=True))
        return np.asarray(inverse.diagonal()[:, None] + inverse.diagonal() - 2 * inverse)

    def of_groups(self, covariances: Floats) -> Floats:
        """From covariances of the effects to those of the groups'."""
        return covariances if self.to_groups is None else self.to_groups @ covariances @ self.to_groups.T

    def among(self, cells: Mask) -> "Comparison":
        """Against the error of these cells alone, which are all that the hypothesis involves."""
        hypothesis, covariances, df = self.hypothesis[:, cells], self.covariances[cells], self.group_df[cells]
        return Comparison(
            self.effects[cells],
            hypothesis.T @ hypothesis,
            hypothesis,
            np.tensordot(df, covariances, 1),
            self.sizes[cells],
            df,
            covariances,
            self.weighted_covariances[cells] if self.is_weighted else covariances,
            self.weighted_df[cells],
        )

    def projected(self, projection: Floats) -> "Comparison":
        """The comparison of new variables, one for each column."""
        return self._projected(projection, projection.T @ self.error @ projection)

    @cached_property
    def _on_its_axes(self) -> "Comparison":
        """The comparison of the canonical variables, in which E = I."""
        return self._projected(self.axes.vectors, np.eye(len(self.error)))

    def past_axes(self, j: int) -> "Comparison":
        """The canonical variables and the hypothesis that remain once the first j axes are granted."""
        whitened = self._on_its_axes
        return replace(
            whitened,
            effects=whitened.effects[:, j:],
            hypothesis=self.axes.contrasts[:, j:].T @ self.hypothesis,
            error=whitened.error[j:, j:],
            covariances=whitened.covariances[:, j:, j:],
            weighted_covariances=whitened.weighted_covariances[:, j:, j:],
        )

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
    def axes(self) -> Canonical:
        """The solutions of Hv = μEv."""
        return canonical(self.error, self.contrasts)

    def removal_odds(self) -> Floats:
        """For each variable, 1/Λ − 1 given the others: (E⁻¹)_jj / ((E + H)⁻¹)_jj − 1."""
        squares = self.axes.vectors**2
        roots = np.pad(self.axes.roots, (0, len(squares) - len(self.axes.roots)))
        return np.asarray((squares @ (roots / (1 + roots))) / (squares @ (1 / (1 + roots))))


class Comparisons(NamedTuple):
    """Of the k variables of the basis together, and of each of the p variables alone."""

    joint: Comparison
    single: Comparison


def all_equal(information: Floats) -> Floats:
    """The hypothesis that the groups do not differ: r − 1 contrasts L, with LᵀL the information."""
    spectrum, vectors = np.linalg.eigh(information)
    return np.asarray((vectors[:, 1:] * np.sqrt(np.maximum(spectrum[1:], 0))).T)


def one_way_information(weights: Floats) -> Floats:
    return np.asarray(np.diag(weights) - np.outer(weights, weights) / weights.sum())


def compare_means(in_basis: Moments, standardised: Moments) -> Comparisons:
    """The one-way layout, from moments. It equals compare_rows, and needs no pass."""
    sizes, weights = standardised.sizes, standardised.shares * standardised.n
    information, df = one_way_information(weights), sizes - 1
    hypothesis = all_equal(information)

    def comparison(means: Floats, covariances: Floats) -> Comparison:
        unbiased = (covariances.T * (sizes / np.maximum(df, 1))).T
        error = np.tensordot(weights, covariances, 1)
        return Comparison(means, information, hypothesis, error, weights, df, unbiased, unbiased, df)

    return Comparisons(
        comparison(in_basis.barycentres, in_basis.group_covariances()),
        comparison(standardised.barycentres, standardised.group_variances),
    )


def compare_rows(read: Reader, linear_model: LinearModel, basis: Basis, *, weighted: bool) -> Comparisons:
    """Any layout, from one more pass over the rows."""
    p, k, r = basis.p, basis.k, len(linear_model.effects)
    # Sums over the residuals with their weights to the powers 0, 1 and 2: of products, of squares, and of
    # what these would be on average if the errors had variance 1.
    powers = range(3 if weighted else 1)
    products, squares = np.zeros((len(powers), r, k, k)), np.zeros((len(powers), r, p))
    expected, weight_sums = np.zeros((2, len(powers), r))
    group_df = np.zeros(r)
    for rows in read():
        residuals, leverages = linear_model.residuals(rows)
        # Exact for equal weights, and in a one-way layout if each group has Σw² = Σw.
        variances = np.maximum(1 - 2 * leverages + leverages / rows.weights, 0)
        group_df += np.bincount(rows.groups, rows.counts * (1 - leverages), r)
        for group, inside in members(rows.groups):
            own = residuals.take(inside, axis=1)
            in_basis = basis.of(own.T).T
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

    information = linear_model.information

    def comparison(effects: Floats, sums: Floats) -> Comparison:
        covariances = (sums.T / np.maximum(expected, 1e-9).T).T
        plain = covariances[0]
        error, by_squared_weights = (sums[1].sum(0), covariances[2]) if weighted else (sums[0].sum(0), plain)
        spreads = (plain, by_squared_weights, weighted_df)
        return Comparison(effects, information, all_equal(information), error, sizes, group_df, *spreads)

    return Comparisons(
        comparison(basis.of(linear_model.effects), products), comparison(linear_model.effects, squares)
    )
