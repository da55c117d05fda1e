"""The whole analysis, as one immutable record."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Self

import numpy as np

from ..common.arrays import Floats, ReadOnly
from ..errors import InputError
from ..options import AnalysisOptions
from ..prepare.dataset import Batch, Dataset, Omission
from .allocation import Rule, resolve_priors
from .axes import find_axes
from .chance import Chance, against_chance
from .coefficients import Coefficients, find_coefficients
from .individuals import Individuals, Validation, cos2, survey
from .inference import LEVEL, Inference, run_tests
from .prediction import Prediction, predict
from .resampling import Bootstrap, CrossValidation, Resampler
from .space import Space


@dataclass(frozen=True, eq=False, repr=False)
class Analysis(ReadOnly):
    """Matrices have a row for each variable, group or individual, and a column for each axis."""

    options: AnalysisOptions
    files: tuple[Path, ...]
    rule: Rule
    # What coordinates of unit total variance are multiplied by: ones, unless scaling is "within".
    scale: Floats
    coefficients: Coefficients
    tests: Inference
    chance: Chance | None
    validation: Validation
    # Every individual, or a sample of them past a million.
    sample: Individuals
    supplementary: Prediction
    supplementary_correlations: Floats
    bootstrap: Bootstrap | None
    cross_validation: CrossValidation | None

    @classmethod
    def of(
        cls,
        space: Space,
        options: AnalysisOptions,
        new: Sequence[Batch],
        files: Sequence[Path],
        **more: object,
    ) -> Self:
        axes = find_axes(space, options.flip)
        rule = Rule(space, axes, resolve_priors(options.priors, space))
        scale = axes.within_scale if options.scaling == "within" else np.ones(len(axes.eigenvalues))
        sample, validation, correlations = survey(rule)
        for variable, row in zip(space.dataset.supplementary_variables, correlations, strict=True):
            if np.isnan(row).any():
                raise InputError(f'--supplementary-variables: "{variable.name}" does not vary. Take it out.')
        resampler = Resampler(rule, options.seed) if options.bootstrap or options.cross_validate else None
        return cls(
            options,
            tuple(files),
            rule,
            scale,
            find_coefficients(space, axes),
            run_tests(space, axes),
            against_chance(rule, options.permutations, options.seed) if options.permutations else None,
            validation,
            sample,
            predict(rule, chain(space.dataset.unknown_batches(), new), scale),
            correlations,
            resampler.bootstrap(options.bootstrap) if resampler and options.bootstrap else None,
            resampler.cross_validate() if resampler and options.cross_validate else None,
            **more,
        )

    @property
    def space(self) -> Space:
        return self.rule.space

    @property
    def dataset(self) -> Dataset:
        return self.space.dataset

    @property
    def n(self) -> int:
        return self.dataset.n

    @property
    def variables(self) -> tuple[str, ...]:
        return self.dataset.names

    @property
    def groups(self) -> tuple[str, ...]:
        return self.dataset.groups

    @property
    def group_sizes(self) -> tuple[int, ...]:
        return self.dataset.group_sizes

    @property
    def left_out(self) -> tuple[Omission, ...]:
        return self.dataset.omissions

    @property
    def group_means(self) -> Floats:
        """r × p, in the original units."""
        return self.space.means + self.space.barycentres * self.space.deviations

    @property
    def eigenvalues(self) -> Floats:
        """λ, the discriminant powers."""
        return self.rule.axes.eigenvalues

    @property
    def inertia_shares(self) -> Floats:
        return self.eigenvalues / float(self.eigenvalues.sum())

    @property
    def within_eigenvalues(self) -> Floats:
        """μ = λ/(1 − λ), the eigenvalues that SPSS, SAS and Stata print."""
        return self.eigenvalues / (1 - self.eigenvalues)

    @property
    def canonical_correlations(self) -> Floats:
        return np.sqrt(self.eigenvalues)

    @property
    def correlations(self) -> Floats:
        return self.rule.axes.correlations

    @property
    def mean_variables(self) -> Floats:
        """The covariances of the variables' group means with the barycentres' unit scores: √λ β."""
        covariances = (self.space.barycentres.T * self.space.group_weights) @ self.rule.axes.barycentres
        return covariances / self.canonical_correlations * self.scale

    @property
    def barycentre_coordinates(self) -> Floats:
        return self.rule.axes.barycentres * self.scale

    @property
    def barycentre_cos2(self) -> Floats:
        return cos2(self.rule.axes.barycentres)

    @property
    def barycentre_contributions(self) -> Floats:
        return self.space.group_weights[:, None] * self.rule.axes.barycentres**2 / self.eigenvalues

    @cached_property
    def group_covariances(self) -> Floats:
        """r × t × t: the covariances of each group's coordinates, with divisor nᵍ − 1."""
        axes, sizes = self.rule.axes, np.array(self.group_sizes)
        in_basis = axes.whitening @ axes.directions * self.scale
        unbiased = (sizes / np.maximum(sizes - 1, 1))[:, None, None]
        return np.asarray(in_basis.T @ self.space.group_covariances @ in_basis * unbiased)

    @cached_property
    def individuals(self) -> Individuals:
        return self.sample if len(self.sample.groups) == self.n else survey(self.rule, keep_all=True)[0]

    @property
    def labels(self) -> tuple[str, ...]:
        return self.individuals.labels()

    @property
    def individual_coordinates(self) -> Floats:
        return self.individuals.coordinates * self.scale

    @property
    def individual_cos2(self) -> Floats:
        return cos2(self.individuals.coordinates)

    @property
    def individual_cos2_full(self) -> Floats:
        return cos2(self.individuals.coordinates, self.individuals.norms)

    @property
    def individual_contributions(self) -> Floats:
        return self.individuals.weights[:, None] * self.individuals.coordinates**2

    @property
    def rejections(self) -> tuple[bool, ...]:
        """Whether Wilks' test, and the test against chance if it can, finds a difference at 5%."""
        decisive = self.chance is not None and self.chance.draws >= 1 / LEVEL
        by_chance = [self.chance.p < LEVEL] if self.chance and decisive else []
        return (bool(self.tests.wilks.p[0] < LEVEL), *by_chance)

    @property
    def significant_axes(self) -> int:
        """Axes up to the first whose sequential test fails; none unless both overall tests reject."""
        return int(np.cumprod(self.tests.wilks.p < LEVEL).sum()) if all(self.rejections) else 0
