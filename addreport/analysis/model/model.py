"""The model, and the one function that fits it. Folds, the bootstrap and permutations call that again."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from ...common.arrays import Floats, Ints, Mask, squared_lengths
from ...prepare.rows import Rows
from .adjustment import Adjustment, adjusted
from .axes import Axes, Canonical, canonical, oriented_axes
from .basis import AllVariables, Basis, Method
from .moments import Moments
from .rule import Measured, Rule, linear_rule, quadratic_rule

# A spread this small beside the mean is rounding, and so is a variance this small after an adjustment.
ROUNDING = 1e-14


class Specification(Struct, frozen=True):
    # The first so many variables of the moments are covariates.
    covariates: int = 0
    method: Method = AllVariables()
    is_quadratic: bool = False
    # None makes them proportional to the groups' weights.
    priors: Floats | None = None
    # r × p: the share of each group's cells that were measured, if some were imputed.
    measured: Floats | None = None
    # The variables in the order that settles a tie for the sign of an axis; and the axes to reverse, from 1.
    precedence: Ints | None = None
    flip: Sequence[int] = ()


def fit(moments: Moments, specification: Specification) -> "Model":
    """Adjusts and standardises. The basis, the axes and the rule follow when they are first asked for."""
    adjustment, c = None, specification.covariates
    unadjusted = moments.variances[c:]
    if c:
        adjustment, moments = adjusted(moments, c)
    means, variances = moments.mean, moments.variances
    varies = variances > np.maximum((ROUNDING * means) ** 2, ROUNDING * unadjusted)
    # A variable that does not vary becomes 0, and so stays out of any basis.
    deviations = np.sqrt(np.where(varies, variances, np.inf))
    standardised = moments.mapped(lambda values: values / deviations)
    return Model(specification, adjustment, means, deviations, standardised)


class Placed(NamedTuple):
    """A column for each of m individuals."""

    # k × m: variables in which W = I. The first t lie along the axes.
    whitened: Floats
    # t × m, of unit total variance; and the squared distance from the space of the axes.
    coordinates: Floats
    off_axes: Floats

    @property
    def norms(self) -> Floats:
        """xV⁻¹xᵀ, the squared distance to the mean. Off the axes the barycentres coincide, and V equals W."""
        return self.off_axes + squared_lengths(self.coordinates)


class Model(Struct, frozen=True, eq=False, dict=True):
    """Of p variables in r groups, with a basis of k vectors and t axes."""

    specification: Specification
    adjustment: Adjustment | None
    # Of the adjusted variables; and their moments once standardised.
    means: Floats
    deviations: Floats
    moments: Moments

    @property
    def r(self) -> int:
        return len(self.moments.sizes)

    @property
    def df(self) -> int:
        """The degrees of freedom within the groups, once the covariates are fitted."""
        return self.moments.df - self.specification.covariates

    @property
    def varies(self) -> Mask:
        return np.isfinite(self.deviations)

    @property
    def group_means(self) -> Floats:
        """r × p, adjusted but not standardised."""
        return self.means + self.moments.barycentres * self.deviations

    @property
    def priors(self) -> Floats:
        priors = self.specification.priors
        return self.moments.shares if priors is None else priors

    @cached_property
    def basis(self) -> Basis:
        return self.specification.method.choose(self.moments, max(self.df, 1))

    @cached_property
    def in_basis(self) -> Moments:
        return self.moments.mapped(self.basis.of)

    @cached_property
    def canonical(self) -> Canonical:
        return canonical(self.in_basis.within(), self.in_basis.between)

    @cached_property
    def axes(self) -> Axes:
        given = self.specification
        return oriented_axes(self.canonical, self.moments, self.basis, given.precedence, given.flip)

    @cached_property
    def to_whitened(self) -> Floats:
        """p × k: from the standardised variables to the space where W = I, in which the rules work."""
        return self.basis.to_variables(self.canonical.vectors)

    @cached_property
    def pooled_rule(self) -> Rule:
        """The linear rule. Its covariance has the divisor n − r."""
        moments, whitening = self.moments, self.canonical.vectors
        unbiasing = moments.n / max(moments.df, 1)
        covariance = unbiasing * whitening.T @ whitening if self.basis.is_shrunk else unbiasing
        return linear_rule(self._centres, covariance, self.priors, moments.sizes)

    @cached_property
    def rule(self) -> Rule:
        if not self.specification.is_quadratic:
            return self.pooled_rule
        return quadratic_rule(self._centres, self.own_covariances, self.priors, self.moments.sizes)

    @property
    def _centres(self) -> Floats:
        return self.in_basis.barycentres @ self.canonical.vectors

    @cached_property
    def own_covariances(self) -> Floats:
        """r × k × k, where W = I: each group's covariance, with the divisor n_g − 1."""
        covariances, measured = self.in_basis.unbiased_covariances(), self.specification.measured
        if measured is not None and self.basis.variables is not None:
            # Imputed cells add no spread, and a rule would know their group by that.
            roots = np.sqrt(self.basis.of(measured))
            covariances /= roots[:, :, None] * roots[:, None, :]
        return np.asarray(self.canonical.vectors.T @ covariances @ self.canonical.vectors)

    def standardised(self, rows: Rows) -> Rows:
        """The rows with adjusted and standardised values, standardised covariates, and weights of mean 1."""
        weights = rows.weights * (self.moments.n / self.moments.weights.sum())
        rows = replace(rows, values=self.standardised_values(rows), weights=weights)
        if not self.adjustment:
            return rows
        covariates = (rows.covariates.T - self.adjustment.means) / self.adjustment.deviations
        return replace(rows, covariates=covariates.T)

    def standardised_values(self, rows: Rows, variables: Ints | slice = slice(None)) -> Floats:
        """Of rows that hold only these of the variables."""
        centred = self._centred(rows, variables)
        centred /= self.deviations[variables, None]
        return centred

    def whitened(self, rows: Rows) -> Floats:
        """k × m, for rows like those that the model was fitted to."""
        return (self.to_whitened / self.deviations[:, None]).T @ self._centred(rows)

    def place(self, rows: Rows) -> Placed:
        whitened, axes = self.whitened(rows), self.axes
        along, off = np.vsplit(whitened, [len(axes.eigenvalues)])
        scales = axes.signs * np.sqrt(1 - axes.eigenvalues)
        return Placed(whitened, along * scales[:, None], squared_lengths(off))

    def pooled_distances(self, placed: Placed) -> Floats:
        """r × m, for the linear rule. Unless it is shrunk, what lies off the axes adds the same to each."""
        rule, t = self.pooled_rule, len(placed.coordinates)
        if self.basis.is_shrunk:
            return rule.distances(placed.whitened)
        distances = replace(rule, centres=rule.centres[:, :t]).distances(placed.whitened[:t])
        distances += placed.off_axes * rule.roots[0] ** 2
        return distances

    def as_measured(self, whitened: Floats, gaps: Mask) -> Measured:
        """For the rule. Imputed cells are ignored, if the basis is made of variables."""
        variables = self.basis.variables
        if variables is None or not gaps.any():
            return Measured(self.rule.distances(whitened), 0.0, np.full(whitened.shape[1], self.rule.k))
        return self.rule.as_measured(whitened, self.canonical.vectors.T, gaps[variables])

    def _centred(self, rows: Rows, variables: Ints | slice = slice(None)) -> Floats:
        centred = rows.values - self.means[variables, None]
        if self.adjustment:
            centred -= self.adjustment.effect(rows.covariates, variables)
        return centred
