"""The whole analysis, as one immutable record."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from msgspec import structs

from ..common.arrays import Floats, Ints, ReadOnly
from ..options import AnalysisOptions
from ..prepare.dataset import Dataset
from ..tidy import Decision
from .adjustment import Adjustment
from .allocation import LinearRule, QuadraticRule, Rule, resolve_priors
from .axes import Axes, find_axes
from .chance import Chance, against_chance
from .claims import Claims, Trial, make_claims
from .coefficients import Classification, Coefficients, classification_functions, find_coefficients
from .descriptives import Boxes, Descriptives, boxes_of, describe, exact_boxes, letters_of
from .design import Design
from .fitting import Fitted
from .forward import Choice
from .individuals import Individuals, cos2
from .inference import LEVEL, Inference, run_tests
from .influence import Influential, find_influential
from .intervals import eigenvalue_intervals
from .normality import Mardia, Skewed, find_skewed, mardia
from .prediction import Prediction, predict
from .projection import Projector
from .regions import PlaneRule
from .resampling import Bootstrap, CrossValidation, bootstrap, cross_validate
from .robustness import Variant
from .sampling import draw_sample
from .space import Space
from .study import Study
from .survey import all_individuals, survey
from .validation import Confusion, Validation, confusion_of, validate


@dataclass(frozen=True, eq=False, repr=False)
class Analysis(ReadOnly):
    """Matrices have a row for each variable, group or individual, and a column for each axis."""

    options: AnalysisOptions
    rule: Rule
    study: Study
    # The valid tests. After a selection their study is that of all the candidates.
    trial: Trial
    selection: Choice | None
    coefficients: Coefficients
    tests: Inference
    claims: Claims
    chance: Chance | None
    validation: Validation
    # Every individual, or a sample of them past a million.
    sample: Individuals
    supplementary: Prediction
    supplementary_correlations: Floats
    bootstrap: Bootstrap | None
    cross_validation: CrossValidation | None
    variants: tuple[Variant, ...] = field(default=(), kw_only=True)

    @classmethod
    def of(cls, fitted: Fitted, options: AnalysisOptions, **more: Any) -> Self:
        """more holds the fields that a subclass adds."""
        space, design, seed = fitted.space, fitted.design, options.seed
        select = fitted.selection is not None

        # The axes, and the rule that allocates.
        axes = find_axes(space, options.flip)
        rule_type = QuadraticRule if options.rule == "quadratic" else LinearRule
        rule = rule_type(Projector(space, axes), resolve_priors(options.priors, space))

        # One pass over the individuals. It leaves each out by a formula, if nothing else must be refitted.
        by_formula = not (design.units or select or space.dataset.covariates)
        seen = survey(rule, design, seed, leave_one_out=by_formula and rule.can_leave_one_out)

        # The classical tests, and those that the claims rest on.
        study = tested = Study(space, design, seen.sample)
        if fitted.candidates:
            tested = Study(fitted.candidates, design, draw_sample(fitted.candidates, design, seed))
        tests = run_tests(space, axes, study.classical, one_way=study.is_one_way)
        trial = Trial(tested, len(axes.eigenvalues), seed, after_selection=select)

        # What is asked for by option.
        chance = resampled = cross_validated = None
        if options.permutations:
            chance = against_chance(tested, axes.eigenvalues, options.permutations, seed, select=select)
        if options.bootstrap:
            intervals = eigenvalue_intervals(study, axes, after_selection=select)
            resampled = bootstrap(study, axes, intervals, options.bootstrap, seed)
        if options.cross_validate:
            chosen = trial.positions(space.dataset.names)
            scores = axes.coefficients.T @ tested.sample.rows.values[chosen]
            cross_validated = cross_validate(tested, scores, select=select)

        return cls(
            options=options,
            rule=rule,
            study=study,
            trial=trial,
            selection=fitted.selection,
            coefficients=find_coefficients(space, axes),
            tests=tests,
            claims=make_claims(trial, tests, space.dataset.names),
            chance=chance,
            validation=validate(seen, tested, rule, refit=not by_formula, select=select),
            sample=seen.individuals,
            supplementary=predict(rule, space.dataset.unknown_batches(), _scale(axes, options)),
            supplementary_correlations=seen.supplementary_correlations,
            bootstrap=resampled,
            cross_validation=cross_validated,
            **more,
        )

    def rescaled(self, scaling: Literal["total", "within"]) -> Self:
        """The same analysis with its coordinates in that scaling."""
        options = structs.replace(self.options, scaling=scaling)
        coordinates = self.supplementary.coordinates / self.scale * _scale(self.axes, options)
        return replace(
            self, options=options, supplementary=replace(self.supplementary, coordinates=coordinates)
        )

    @property
    def scaling(self) -> Literal["total", "within"]:
        return self.options.scaling or "total"

    @property
    def scale(self) -> Floats:
        """What coordinates of unit total variance are multiplied by: ones, unless scaling is "within"."""
        return _scale(self.axes, self.options)

    @property
    def axes(self) -> Axes:
        return self.rule.projector.axes

    @property
    def design(self) -> Design:
        return self.study.design

    @property
    def adjustment(self) -> Adjustment | None:
        return self.space.source.adjustment

    @property
    def files(self) -> tuple[Path, ...]:
        return self.dataset.files

    @property
    def rows(self) -> int:
        """n, unless rows have counts."""
        return self.dataset.row_count

    @property
    def space(self) -> Space:
        return self.study.space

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
    def left_out(self) -> tuple[Decision, ...]:
        return self.dataset.omissions

    @property
    def group_means(self) -> Floats:
        """r × p, in the units that are analysed: after any transform or adjustment."""
        return self.space.group_means

    @property
    def eigenvalues(self) -> Floats:
        """λ, the discriminant powers."""
        return self.axes.eigenvalues

    @property
    def inertia_shares(self) -> Floats:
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

    @cached_property
    def eigenvalue_intervals(self) -> Floats:
        """t × 2, at 95%."""
        return eigenvalue_intervals(self.study, self.axes, after_selection=self.selection is not None)

    @property
    def canonical_correlations(self) -> Floats:
        return np.sqrt(self.eigenvalues)

    @property
    def correlations(self) -> Floats:
        return self.axes.correlations

    @property
    def mean_variables(self) -> Floats:
        """The covariances of the variables' group means with the barycentres' unit scores: √λ β."""
        covariances = (self.space.barycentres.T * self.space.group_weights) @ self.axes.barycentres
        return covariances / self.canonical_correlations * self.scale

    @property
    def barycentre_coordinates(self) -> Floats:
        return self.axes.barycentres * self.scale

    @property
    def barycentre_cos2(self) -> Floats:
        return cos2(self.axes.barycentres)

    @property
    def barycentre_contributions(self) -> Floats:
        return self.space.group_weights[:, None] * self.axes.barycentres**2 / self.eigenvalues

    @cached_property
    def group_covariances(self) -> Floats:
        """r × t × t: the covariances of each group's coordinates, with divisor nᵍ − 1."""
        axes, sizes = self.axes, np.array(self.group_sizes)
        in_basis = axes.whitening @ axes.directions * self.scale
        unbiased = (sizes / np.maximum(sizes - 1, 1))[:, None, None]
        return np.asarray(in_basis.T @ self.space.group_covariances @ in_basis * unbiased)

    @cached_property
    def individuals(self) -> Individuals:
        return self.sample if len(self.sample.groups) == self.rows else all_individuals(self.rule.projector)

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
        return (self.claims.differ, bool(self.tests.wilks.p[0] < LEVEL))

    @property
    def significant_axes(self) -> int:
        """Axes up to the first whose valid test fails; none unless the groups differ."""
        return self.claims.axes

    @cached_property
    def classification(self) -> Classification | None:
        is_linear = isinstance(self.rule, LinearRule)
        return classification_functions(self.space, self.axes, self.rule.priors) if is_linear else None

    @cached_property
    def test_set(self) -> Confusion | None:
        """The allocation of the new samples whose group is known."""
        new, is_known = self.supplementary, self.supplementary.known >= 0
        return (
            confusion_of(new.known[is_known], new.allocation[is_known], len(self.groups))
            if is_known.any()
            else None
        )

    @property
    def supplementary_confusion(self) -> Ints | None:
        return self.test_set.table if self.test_set else None

    @cached_property
    def normality(self) -> Mardia | None:
        return mardia(self.space, self.study.sample)

    @cached_property
    def skewed(self) -> tuple[Skewed, ...]:
        return find_skewed(self.space, self.study.sample)

    @cached_property
    def influential(self) -> Influential | None:
        """An individual without which the number of significant axes changes."""
        return find_influential(self.trial, self.study, self.axes, self.claims)

    @cached_property
    def descriptives(self) -> Descriptives:
        return describe(self.space)

    @cached_property
    def letters(self) -> tuple[tuple[str, ...], ...]:
        """For each variable and group. Groups that share no letter differ on that variable."""
        p = self.trial.pairs_on_each_variable[:, self.trial.positions(self.variables)]
        return letters_of(p, self.claims.variable_tests.rejects, self.group_means)

    @cached_property
    def boxes(self) -> Boxes:
        """From a sample of very many rows."""
        rows = self.study.sample.rows
        sizes = np.bincount(rows.groups, minlength=len(self.groups))
        return boxes_of(self.study.sample.original, rows.groups, rows.weights, sizes)

    @cached_property
    def quartiles(self) -> Boxes:
        """From every row."""
        return self.boxes if self.study.sample.is_complete else exact_boxes(self.dataset)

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


def _scale(axes: Axes, options: AnalysisOptions) -> Floats:
    return axes.within_scale if options.scaling == "within" else np.ones(len(axes.eigenvalues))
