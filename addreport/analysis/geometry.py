"""What was analysed, and where the variables, groups and individuals lie on the axes."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np

from ..common.arrays import Floats, ReadOnly
from ..options import AnalysisOptions
from ..prepare.dataset import Dataset
from ..tidy import Decision
from .adjustment import Adjustment
from .allocation import LinearRule, Rule
from .axes import Axes
from .individuals import Individuals, cos2
from .regions import PlaneRule
from .space import Space
from .survey import all_individuals


class Geometry(ReadOnly, frozen=True, eq=False, dict=True):
    """The descriptive half of an Analysis."""

    options: AnalysisOptions
    rule: Rule
    # Every individual, or a sample of them past a million.
    sample: Individuals

    @property
    def space(self) -> Space:
        """The variables that the axes are built from, and their moments."""
        return self.rule.projector.space

    @property
    def dataset(self) -> Dataset:
        """The prepared rows, and the record of their preparation."""
        return self.space.dataset

    @property
    def files(self) -> tuple[Path, ...]:
        """Every file that was read."""
        return self.dataset.files

    @property
    def n(self) -> int:
        """The number of individuals."""
        return self.dataset.n

    @property
    def rows(self) -> int:
        """n, unless rows have counts."""
        return self.dataset.row_count

    @property
    def variables(self) -> tuple[str, ...]:
        """The names of the p variables."""
        return self.dataset.names

    @property
    def groups(self) -> tuple[str, ...]:
        """The names of the r groups."""
        return self.dataset.groups

    @property
    def group_sizes(self) -> tuple[int, ...]:
        """The individuals in each group."""
        return self.dataset.group_sizes

    @property
    def left_out(self) -> tuple[Decision, ...]:
        """The columns, rows and groups that were not analysed, and why."""
        return self.dataset.omissions

    @property
    def group_means(self) -> Floats:
        """r × p, in the units that are analysed: after any transform or adjustment."""
        return self.space.group_means

    @property
    def adjustment(self) -> Adjustment | None:
        """The covariates whose effect was removed, and their slopes."""
        return self.space.source.adjustment

    @property
    def axes(self) -> Axes:
        """The axes, in the standardised variables and with unit total variance."""
        return self.rule.projector.axes

    @property
    def scaling(self) -> Literal["total", "within"]:
        """ "total" or "within": the variance that is 1 on each axis."""
        return self.options.scaling or "total"

    @property
    def scale(self) -> Floats:
        """What coordinates of unit total variance are multiplied by: ones, unless scaling is "within"."""
        return scale_of(self.axes, self.options)

    @property
    def eigenvalues(self) -> Floats:
        """λ, the discriminant powers."""
        return self.axes.eigenvalues

    @property
    def inertia_shares(self) -> Floats:
        """Each axis's share of Σλ."""
        return self.eigenvalues / float(self.eigenvalues.sum())

    @property
    def within_eigenvalues(self) -> Floats:
        """μ = λ/(1 − λ), the eigenvalues that SPSS, SAS and Stata print."""
        return self.eigenvalues / (1 - self.eigenvalues)

    @property
    def shares(self) -> Floats:
        """Each axis's share of the inertia in the scaling in force: of Σλ, or of Σμ."""
        inertias = self.within_eigenvalues if self.scaling == "within" else self.eigenvalues
        return inertias / float(inertias.sum())

    @property
    def canonical_correlations(self) -> Floats:
        """√λ."""
        return np.sqrt(self.eigenvalues)

    @property
    def correlations(self) -> Floats:
        """p × t: of the variables with the axes."""
        return self.axes.correlations

    @property
    def mean_variables(self) -> Floats:
        """The covariances of the variables' group means with the barycentres' unit scores: √λ β."""
        covariances = (self.space.barycentres.T * self.space.group_weights) @ self.axes.barycentres
        return covariances / self.canonical_correlations * self.scale

    @property
    def barycentre_coordinates(self) -> Floats:
        """r × t."""
        return self.axes.barycentres * self.scale

    @property
    def barycentre_cos2(self) -> Floats:
        """r × t: how well each axis shows each barycentre."""
        return cos2(self.axes.barycentres)

    @property
    def barycentre_contributions(self) -> Floats:
        """r × t: each group's share of each eigenvalue."""
        return self.space.group_weights[:, None] * self.axes.barycentres**2 / self.eigenvalues

    @cached_property
    def group_covariances(self) -> Floats:
        """r × t × t: the covariances of each group's coordinates, with divisor nᵍ − 1."""
        axes, sizes = self.axes, np.array(self.group_sizes)
        in_basis = axes.in_basis * self.scale
        unbiased = (sizes / np.maximum(sizes - 1, 1))[:, None, None]
        return np.asarray(in_basis.T @ self.space.group_covariances @ in_basis * unbiased)

    @cached_property
    def individuals(self) -> Individuals:
        """Every row. Past a million, this takes one more pass."""
        return self.sample if len(self.sample.groups) == self.rows else all_individuals(self.rule.projector)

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

    def plane_rule(self, plane: Sequence[int]) -> PlaneRule:
        """The rule on these axes alone, counted from 0, in the coordinates of the figures."""
        shown, is_linear = list(plane), isinstance(self.rule, LinearRule)
        pooled = np.diag((self.scale / self.axes.within_scale)[shown] ** 2)
        own = self.group_covariances[:, shown][:, :, shown]
        covariances = np.broadcast_to(pooled, own.shape) if is_linear else own
        exact = len(shown) == (len(self.eigenvalues) if is_linear else self.space.dimension)
        return PlaneRule(
            self.barycentre_coordinates[:, shown], covariances, self.rule.priors, is_linear, exact
        )


def scale_of(axes: Axes, options: AnalysisOptions) -> Floats:
    return axes.within_scale if options.scaling == "within" else np.ones(len(axes.eigenvalues))
