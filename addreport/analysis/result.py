"""The whole analysis, as one immutable record."""

from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
from msgspec.structs import replace

from ..common.arrays import Floats, Ints
from ..options import AnalysisOptions
from .allocation import LinearRule, QuadraticRule, resolve_priors
from .axes import find_axes
from .chance import Chance, against_chance
from .claims import Claims, Trial, make_claims
from .coefficients import Classification, Coefficients, classification_functions, find_coefficients
from .descriptives import BoxSummaries, Descriptives, boxes_of, describe, exact_boxes, letters_of
from .design import Design
from .fitting import Fitted
from .forward import Choice
from .geometry import Geometry, scale_of
from .inference import Inference, run_tests
from .influence import Influential, find_influential
from .intervals import eigenvalue_intervals
from .normality import Mardia, Skewed, find_skewed, mardia
from .prediction import Prediction, predict
from .projection import Projector
from .resampling import Bootstrap, CrossValidation, bootstrap, cross_validate
from .robustness import Variant
from .sampling import draw_sample
from .study import Study
from .survey import survey
from .validation import Confusion, Validation, confusion_of, validate


class Analysis(Geometry, frozen=True, eq=False, dict=True):
    """Matrices have a row for each variable, group or individual, and a column for each axis."""

    study: Study
    # The valid tests. After a selection their study is that of all the candidates.
    trial: Trial
    selection: Choice | None
    coefficients: Coefficients
    tests: Inference
    claims: Claims
    chance: Chance | None
    validation: Validation
    supplementary: Prediction
    supplementary_correlations: Floats
    bootstrap: Bootstrap | None
    cross_validation: CrossValidation | None
    variants: tuple[Variant, ...] = ()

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
        study = tested = seen.study
        if fitted.candidates:
            tested = Study(fitted.candidates, design, draw_sample(fitted.candidates, design, seed))
        tests = run_tests(space, axes, study.classical, one_way=study.is_one_way)
        claimed = tested
        if fitted.for_tests:
            claimed = Study(fitted.for_tests, design, draw_sample(fitted.for_tests, design, seed))
        trial = Trial(claimed, len(axes.eigenvalues), seed, after_selection=select)
        claims = make_claims(trial, tests, space.dataset.names)

        # What is asked for by option.
        chance = resampled = cross_validated = None
        if options.permutations:
            chance = against_chance(tested, axes.eigenvalues, options.permutations, seed, select=select)
        if options.bootstrap:
            intervals = eigenvalue_intervals(study, axes, claims.axes, after_selection=select)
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
            claims=claims,
            chance=chance,
            validation=validate(seen, tested, trial.joint, rule, refit=not by_formula, select=select),
            sample=seen.individuals,
            supplementary=predict(rule, space.dataset.unknown_batches(), scale_of(axes, options)),
            supplementary_correlations=seen.supplementary_correlations,
            bootstrap=resampled,
            cross_validation=cross_validated,
            **more,
        )

    def rescaled(self, scaling: Literal["total", "within"]) -> Self:
        """The same analysis with its coordinates in that scaling."""
        options = replace(self.options, scaling=scaling)
        coordinates = self.supplementary.coordinates / self.scale * scale_of(self.axes, options)
        return replace(
            self, options=options, supplementary=replace(self.supplementary, coordinates=coordinates)
        )

    @property
    def design(self) -> Design:
        """The clusters, blocks and counts that tests and validation respect."""
        return self.study.design

    @cached_property
    def eigenvalue_intervals(self) -> Floats:
        """t × 2, at 95%."""
        selected = self.selection is not None
        return eigenvalue_intervals(self.study, self.axes, self.claims.axes, after_selection=selected)

    @property
    def significant_axes(self) -> int:
        """Axes up to the first whose valid test fails; none unless the groups differ."""
        return self.claims.axes

    @cached_property
    def classification(self) -> Classification | None:
        """Fisher's functions; None for the quadratic rule."""
        is_linear = isinstance(self.rule, LinearRule)
        return classification_functions(self.space, self.axes, self.rule.priors) if is_linear else None

    @cached_property
    def test_set(self) -> Confusion | None:
        """The allocation of the new samples whose group is known."""
        new, is_known = self.supplementary, self.supplementary.known >= 0
        if not is_known.any():
            return None
        leaked = self.validation.resubstituted.leaked
        return confusion_of(new.known[is_known], new.allocation[is_known], len(self.groups), leaked=leaked)

    @property
    def supplementary_confusion(self) -> Ints | None:
        """r × r: new samples of known group, with that group by row."""
        return self.test_set.table if self.test_set else None

    @cached_property
    def normality(self) -> Mardia | None:
        """Mardia's tests; None with qualitative variables or too few rows."""
        return mardia(self.space, self.study.sample)

    @cached_property
    def skewed(self) -> tuple[Skewed, ...]:
        """The strongly skewed variables, worst first."""
        return find_skewed(self.space, self.study.sample)

    @cached_property
    def influential(self) -> Influential | None:
        """An individual without which the number of significant axes changes."""
        return find_influential(self.trial, self.study, self.axes, self.claims)

    @cached_property
    def descriptives(self) -> Descriptives:
        """Means and standard deviations, in the original units."""
        return describe(self.space)

    @cached_property
    def letters(self) -> tuple[tuple[str, ...], ...]:
        """For each variable and group. Groups that share no letter differ on that variable."""
        p = self.trial.pairs_on_each_variable[:, self.trial.positions(self.variables)]
        return letters_of(p, self.claims.variable_tests.rejects, self.group_means)

    def boxes(self, variables: Ints | slice = slice(None)) -> BoxSummaries:
        """Quartiles and whiskers in the original units; from a sample, if the rows are very many."""
        rows = self.study.sample.rows
        sizes = np.bincount(rows.groups, minlength=len(self.groups))
        return boxes_of(self.study.sample.original[variables], rows.groups, rows.weights, sizes)

    @cached_property
    def quartiles(self) -> BoxSummaries:
        """The same from every row."""
        return self.boxes() if self.study.sample.is_complete else exact_boxes(self.dataset)
