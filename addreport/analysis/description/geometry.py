"""Where the variables, the groups and the individuals lie on the axes."""

from collections.abc import Sequence
from functools import cached_property
from typing import Literal

import numpy as np

from ...common.arrays import Floats, ReadOnly
from ...prepare.dataset import Dataset
from ..model.model import Model
from ..model.rule import Rule, linear_rule, quadratic_rule
from .coefficients import (
    Classification,
    Coefficients,
    Covariates,
    classification_functions,
    find_coefficients,
)
from .individuals import Individuals, cos2, place_individuals

Scaling = Literal["total", "within"]


class Geometry(ReadOnly, frozen=True, eq=False, dict=True):
    """Matrices have a row for each variable, group or individual, and a column for each axis."""

    dataset: Dataset
    model: Model
    # The variance that is 1 on each axis.
    scaling: Scaling
    # Every individual, or a sample of them past a million.
    sample: Individuals
    supplementary_correlations: Floats
    # For shrunken axes, which only the fitted rows lie close on: the groups as they lie when held out.
    held_out: Rule | None = None
    # Otherwise, what a new sample's D² is divided by to allow for clusters, blocks and covariates.
    stretch: float = 1.0

    @property
    def scale(self) -> Floats:
        """What coordinates of unit total variance are multiplied by."""
        return self.model.axes.within_scale if self.scaling == "within" else np.ones(len(self.eigenvalues))

    @property
    def group_means(self) -> Floats:
        """r × p, in the units that are analysed: after any transform or adjustment."""
        return self.model.group_means

    @property
    def adjustment(self) -> Covariates | None:
        if not (fitted := self.model.adjustment):
            return None
        return Covariates(self.dataset.covariate_columns, fitted.means, fitted.deviations, fitted.slopes)

    @property
    def eigenvalues(self) -> Floats:
        """λ, the discriminant powers."""
        return self.model.axes.eigenvalues

    @property
    def inertia_shares(self) -> Floats:
        """Each axis's share of Σλ."""
        return self.eigenvalues / float(self.eigenvalues.sum())

    @property
    def within_eigenvalues(self) -> Floats:
        """μ = λ/(1 − λ), the eigenvalues that SPSS, SAS and Stata print."""
        return self.eigenvalues / (1 - self.eigenvalues)

    @property
    def within_shares(self) -> Floats:
        """Each axis's share of Σμ."""
        return self.within_eigenvalues / float(self.within_eigenvalues.sum())

    @property
    def shares(self) -> Floats:
        """Each axis's share of the inertia in the scaling in force: of Σλ, or of Σμ."""
        return self.within_shares if self.scaling == "within" else self.inertia_shares

    @property
    def canonical_correlations(self) -> Floats:
        """√λ."""
        return np.sqrt(self.eigenvalues)

    @property
    def correlations(self) -> Floats:
        """p × t: of the variables with the axes."""
        return self.model.axes.correlations

    @property
    def mean_variables(self) -> Floats:
        """The covariances of the variables' group means with the barycentres' unit scores: √λ β."""
        between = self.model.moments.between
        return between.T @ (between @ self.model.axes.coefficients) / self.canonical_correlations * self.scale

    @cached_property
    def coefficients(self) -> Coefficients:
        """For scores of unit within-group variance, as other packages print them."""
        return find_coefficients(self.model)

    @cached_property
    def scaled_coefficients(self) -> Coefficients:
        """For the scores in the scaling in force."""
        return self.coefficients.rescaled(self.scale / self.model.axes.within_scale)

    @cached_property
    def classification(self) -> Classification | None:
        """Fisher's functions; None for the quadratic rule."""
        return classification_functions(self.model) if self.model.rule.is_linear else None

    @property
    def barycentre_coordinates(self) -> Floats:
        """r × t."""
        return self.model.axes.barycentres * self.scale

    @property
    def barycentre_cos2(self) -> Floats:
        """r × t: how well each axis shows each barycentre."""
        return cos2(self.model.axes.barycentres)

    @property
    def barycentre_contributions(self) -> Floats:
        """r × t: each group's share of each eigenvalue."""
        return self.model.moments.shares[:, None] * self.model.axes.barycentres**2 / self.eigenvalues

    @cached_property
    def group_covariances(self) -> Floats:
        """r × t × t: the covariances of each group's coordinates, with divisor nᵍ − 1."""
        in_basis = self.model.axes.in_basis * self.scale
        return self.model.in_basis.mapped(lambda values: values @ in_basis).unbiased_covariances()

    @cached_property
    def individuals(self) -> Individuals:
        """Every row. Past a million, this takes one more pass."""
        is_whole = len(self.sample.groups) == self.dataset.row_count
        return self.sample if is_whole else place_individuals(self.dataset, self.model)

    @property
    def labels(self) -> tuple[str, ...]:
        """The individuals' labels, in file order."""
        return self.individuals.labels()

    @property
    def individual_coordinates(self) -> Floats:
        """A row for each individual, in file order."""
        coordinates = self.individuals.coordinates
        return coordinates * self.scale if self.scaling == "within" else coordinates

    @property
    def individual_cos2(self) -> Floats:
        """Squared coordinates, as shares of their sum over the t axes."""
        return cos2(self.individuals.coordinates)

    @property
    def individual_cos2_full(self) -> Floats:
        """Squared coordinates, as shares of the whole squared distance to the mean."""
        return cos2(self.individuals.coordinates, self.individuals.norms)

    @property
    def individual_contributions(self) -> Floats:
        """Each individual's share of each axis's variance."""
        return self.individuals.weights[:, None] * self.individuals.coordinates**2

    def plane_rule(self, plane: Sequence[int]) -> tuple[Rule, bool]:
        """The rule on these axes alone, counted from 0, in the coordinates of the figures; and whether it is
        the whole rule, which may also use other directions."""
        model, shown = self.model, list(plane)
        centres, sizes = self.barycentre_coordinates[:, shown], model.moments.sizes
        if model.rule.is_linear:
            pooled = np.diag((self.scale / model.axes.within_scale)[shown] ** 2)
            return linear_rule(centres, pooled, model.priors, sizes), len(shown) == len(self.eigenvalues)
        own = self.group_covariances[:, shown][:, :, shown]
        return quadratic_rule(centres, own, model.priors, sizes), len(shown) == model.basis.k
