"""Each quantity, declared once for the tables, the live values, results.json and the library."""

from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any, Literal

import numpy as np
from msgspec import Struct

from ..analysis.analysis import Analysis

# A tally is a count that is also spelt out. A bounded number cannot pass 1, and a small one keeps 2 figures.
Form = Literal[
    "tally", "count", "fixed", "bounded", "small", "coefficient", "statistic", "percent", "df", "p"
]


class Quantity(Struct, frozen=True):
    """A key such as correlation.VARIABLE.AXIS has a word in capitals for each dimension of the value."""

    # A path of attributes from the Analysis, or a function of it. None means that it does not apply.
    source: str | Callable[[Analysis], Any]
    # Of the live value, and in results.json and the library. Either may be empty.
    key: str = ""
    form: Form = "fixed"
    name: str = ""
    # Whether the live value is absent where it is undefined, and not a dash.
    is_optional: bool = False

    def of(self, analysis: Analysis) -> Any:
        if callable(self.source):
            return self.source(analysis)
        return reduce(_attribute, self.source.split("."), analysis)


def _attribute(owner: Any, name: str) -> Any:
    if owner is None:
        return None
    return (
        owner[name]
        if isinstance(owner, dict)
        else owner[int(name)]
        if name.isdigit()
        else getattr(owner, name)
    )


def _stored(name: str, source: str | Callable[[Analysis], Any]) -> Quantity:
    return Quantity(source, name=name)


def _f_test(
    path: str, key: str = "", name: str = "", end: str = "", *, is_optional: bool = False
) -> Iterator[Quantity]:
    """F, its degrees of freedom and p. end follows each in the path."""
    forms: dict[str, Form] = {"f": "statistic", "df1": "df", "df2": "df", "p": "p"}
    for part, form in forms.items():
        keys = key and f"{key}.{part}", name and f"{name}_{part}"
        yield Quantity(f"{path}.{part}{end}", keys[0], form, keys[1], is_optional and part != "p")


def _left_out(*reasons: str) -> Callable[[Analysis], int]:
    return lambda a: sum(decision.count for decision in a.dataset.omissions if decision.reason in reasons)


def _above_diagonal(marks: Any) -> int:
    return int(np.triu(marks, 1).sum())


def missing_share(analysis: Analysis) -> float:
    """Of the rows that gaps alone decided on."""
    rows = analysis.dataset.steps.rows
    missing = rows.left_out.get("missing", 0)
    return missing / (missing + rows.analysed)


_DATA = [
    Quantity("dataset.n", "n", "tally", "n"),
    Quantity("dataset.row_count", "rows", "tally"),
    _stored("variables", "dataset.names"),
    Quantity(lambda a: len(a.dataset.columns), "variables", "tally"),
    Quantity(lambda a: len(a.dataset.names), "variables.tested", "tally"),
    _stored("groups", "dataset.groups"),
    Quantity("model.r", "groups", "tally"),
    Quantity("dataset.group_sizes", "size.GROUP", "count", "group_sizes"),
    Quantity(lambda a: min(a.dataset.group_sizes), "smallest", "tally"),
    Quantity(lambda a: max(a.dataset.group_sizes), "largest", "tally"),
    _stored("group_weights", "model.moments.shares"),
    _stored("left_out", "dataset.omissions"),
    Quantity(_left_out("missing"), "missing", "tally"),
    Quantity(missing_share, "missing.share", "percent"),
    Quantity(_left_out("filtered", "excluded", "weightless"), "ineligible", "tally"),
    Quantity(_left_out("constant", "dependent", "restates"), "redundant", "tally"),
    Quantity(_left_out("emptied"), "emptied", "tally"),
    _stored("preparation", "dataset.steps"),
    Quantity("dataset.steps.costly_gaps.rows", "gaps.rows", "count"),
    Quantity("dataset.steps.costly_gaps.share", "gaps.share", "percent"),
    _stored("design", "design"),
    Quantity("design.cluster.count", "clusters", "tally"),
    Quantity("design.cluster.p", "clusters.p", "p"),
    Quantity("design.block.count", "blocks", "tally"),
    Quantity("design.block.p", "blocks.p", "p"),
    _stored("caveats", "caveats"),
    _stored("adjustment", "geometry.adjustment"),
    _stored("selection", "selection"),
    _stored("selection_shares", "selection_shares"),
    Quantity(lambda a: a.selection and len(a.selection.candidates), "candidates", "tally"),
    _stored("scaling", "geometry.scaling"),
    Quantity("options.components", "components", "tally", "components"),
    Quantity(
        lambda a: a.options.components and a.model.basis.variance_kept, "components.variance", "percent"
    ),
    Quantity(lambda a: a.shrinkage or None, "shrinkage", "bounded"),
    _stored("shrinkage", "shrinkage"),
    _stored("factor", "factor"),
    Quantity(lambda a: a.factor and len(a.factor.levels), "levels", "tally"),
    _stored("pca", "principal"),
    Quantity("principal.eigenvalues", "pca.eigenvalue.COMPONENT", "fixed"),
    Quantity("principal.shares", "pca.share.COMPONENT", "percent"),
    Quantity(lambda a: a.principal and a.principal.shares[:2].sum(), "pca.plane", "percent"),
    Quantity("principal.between", "pca.between", "percent"),
    Quantity("principal.p", "pca.p", "p"),
    _stored("rule", "options.rule"),
    _stored("means", "model.means"),
    _stored("standard_deviations", "model.deviations"),
    _stored("group_means", "geometry.group_means"),
    _stored("descriptives", "description.descriptives"),
]

_AXES = [
    Quantity(lambda a: len(a.geometry.eigenvalues), "axes", "tally"),
    Quantity("geometry.eigenvalues", "eigenvalue.AXIS", "bounded", "eigenvalues"),
    Quantity("inference.intervals.estimates", "eigenvalue.estimate.AXIS", "small", "eigenvalue_estimates"),
    _stored("eigenvalue_intervals", "inference.intervals.ends"),
    Quantity("inference.intervals.ends.T.0", "eigenvalue.low.AXIS", "small"),
    Quantity("inference.intervals.ends.T.1", "eigenvalue.high.AXIS", "small"),
    Quantity("geometry.inertia_shares", "inertia.AXIS", "percent", "inertia_shares"),
    Quantity(lambda a: a.geometry.inertia_shares.cumsum(), "cumulative.AXIS", "percent"),
    Quantity("geometry.within_eigenvalues", "mu.AXIS", "fixed", "within_eigenvalues"),
    Quantity("geometry.within_shares", "mu.share.AXIS", "percent"),
    Quantity(lambda a: a.geometry.within_shares.cumsum(), "mu.cumulative.AXIS", "percent"),
    Quantity("geometry.canonical_correlations", "canonical.AXIS", "bounded", "canonical_correlations"),
    Quantity("geometry.correlations", "correlation.VARIABLE.AXIS", "bounded", "correlations"),
    Quantity(lambda a: np.abs(a.geometry.correlations).max(0), "strongest.AXIS", "bounded"),
    Quantity(
        lambda a: np.abs(a.geometry.coefficients.within_correlations).max(0),
        "strongest.within.AXIS",
        "bounded",
    ),
    _stored("mean_variables", "geometry.mean_variables"),
    Quantity("geometry.barycentre_coordinates", "barycentre.GROUP.AXIS", "fixed", "barycentre_coordinates"),
    _stored("barycentre_cos2", "geometry.barycentre_cos2"),
    _stored("barycentre_contributions", "geometry.barycentre_contributions"),
    # The page's coefficients follow its scaling, and the stored ones that of other packages.
    Quantity("geometry.scaled_coefficients.raw", "coefficient.VARIABLE.AXIS", "coefficient"),
    Quantity("geometry.scaled_coefficients.constants", "constant.AXIS", "fixed"),
    Quantity("geometry.scaled_coefficients.standardized", "standardised.VARIABLE.AXIS", "fixed"),
    _stored("raw_coefficients", "geometry.coefficients.raw"),
    _stored("raw_covariate_coefficients", "geometry.coefficients.covariates"),
    _stored("raw_constants", "geometry.coefficients.constants"),
    _stored("standardized_coefficients", "geometry.coefficients.standardized"),
    Quantity(
        "geometry.coefficients.within_correlations",
        "structure.VARIABLE.AXIS",
        "bounded",
        "within_correlations",
    ),
    _stored("between_correlations", "geometry.coefficients.between_correlations"),
    _stored("classification", "geometry.classification"),
    _stored(
        "supplementary_variables", lambda a: [variable.name for variable in a.dataset.supplementary_variables]
    ),
    _stored("supplementary_correlations", "geometry.supplementary_correlations"),
    _stored("bootstrap", "bootstrap"),
    Quantity("bootstrap.resamples", "bootstrap.resamples", "count"),
]

_CLAIMS = [
    _stored("spread", "inference.spread.verdict"),
    _stored("spread_decision", "inference.spread"),
    _stored("claims", "inference.claims"),
    Quantity("inference.claims.axes", "axes.significant", "tally", "significant_axes"),
    *_f_test("inference.claims.axis_tests", "test", end=".0", is_optional=True),
    *_f_test("inference.claims.axis_tests", "test.AXIS", is_optional=True),
    Quantity("inference.claims.components", "test.components", "tally"),
    Quantity("inference.claims.stand_in.statistic.0", "test.wilks", "small"),
    *_f_test("inference.claims.stand_in", "test.wilks", end=".0"),
    Quantity(lambda a: a.model.r * (a.model.r - 1) // 2, "pairs", "tally"),
    Quantity(lambda a: len(a.inference.claims.pairs), "pairs.significant", "tally"),
    Quantity(lambda a: _above_diagonal(np.isnan(a.inference.claims.pair_tests.p)), "pairs.untested", "tally"),
    Quantity(lambda a: _above_diagonal(a.inference.claims.pair_tests.disagrees), "pairs.disputed", "tally"),
    Quantity("inference.claims.pair_tests.p", "pair.PAIR.p", "p"),
    Quantity(lambda a: len(a.inference.claims.variables), "variables.significant", "tally"),
    *_f_test("inference.claims.variable_tests", "alone.VARIABLE", is_optional=True),
    *_f_test("inference.claims.removal_tests", "removal.VARIABLE", is_optional=True),
    _stored("terms", "inference.terms"),
    Quantity("inference.terms.wilks", "term.TERM.wilks", "small"),
    Quantity("inference.terms.effect_sizes", "term.TERM.effect", "bounded"),
    *_f_test("inference.terms.classical", "term.TERM.wilks"),
    Quantity("inference.terms.p", "term.TERM.p", "p"),
    Quantity("inference.terms.level_p", "level.LEVEL.p", "p"),
    _stored("letters", "inference.letters"),
    _stored("chance", "inference.chance"),
    Quantity("inference.chance.mean", "chance.AXIS", "small"),
    Quantity("inference.chance.upper", "chance.upper.AXIS", "small"),
    Quantity("inference.chance.draws", "permutations", "count"),
    Quantity("inference.chance.p", "permutation.p", "p"),
]


def _criterion(key: str, name: str, form: Form = "fixed") -> list[Quantity]:
    path = f"inference.tests.criteria.{name}"
    effect = Quantity(f"{path}.effect_size", f"{key}.effect", "bounded")
    return [Quantity(f"{path}.statistic", key, form), effect, *_f_test(path, key)]


_CLASSICAL_TESTS = [
    Quantity("inference.tests.wilks.statistic", "wilks.AXIS", "small", "wilks"),
    *_f_test("inference.tests.wilks", "wilks.AXIS", "wilks"),
    Quantity("inference.tests.bartlett_chi2", "bartlett.AXIS.chi2", "statistic", "bartlett_chi2"),
    Quantity("inference.tests.bartlett_p", "bartlett.AXIS.p", "p", "bartlett_p"),
    Quantity("inference.tests.bartlett_chi2.0", "bartlett.chi2", "statistic"),
    Quantity("inference.tests.bartlett_p.0", "bartlett.p", "p"),
    _stored("multivariate", "inference.tests.criteria"),
    *_criterion("wilks", "wilks", "small"),
    *_criterion("pillai", "pillai"),
    *_criterion("hotelling", "hotelling_lawley"),
    *_criterion("roy", "roy"),
    Quantity("inference.tests.univariate.statistic", "eta2.VARIABLE", "bounded", "eta2"),
    Quantity("inference.tests.univariate.statistic", "between.VARIABLE", "percent"),
    *_f_test("inference.tests.univariate", name="eta2"),
    _stored("partial_wilks", "inference.tests.to_remove.statistic"),
    *_f_test("inference.tests.to_remove", name="partial_wilks"),
    Quantity("inference.tests.distances.statistic", "distance.PAIR", "statistic", "mahalanobis"),
    Quantity(lambda a: a.inference.tests.distances.statistic.max(), "distance", "statistic"),
    Quantity(
        "inference.distances.residual", "distance.PAIR.residual", "statistic", "mahalanobis_residual", True
    ),
    _stored("mahalanobis_intervals", "inference.distances.ends"),
    Quantity("inference.distances.ends.T.0", "distance.PAIR.low", "statistic", is_optional=True),
    Quantity("inference.distances.ends.T.1", "distance.PAIR.high", "statistic", is_optional=True),
    _stored("mahalanobis_f", "inference.tests.distances.f"),
    _stored("mahalanobis_p", "inference.tests.distances.p"),
    _stored("mahalanobis_p_holm", "inference.tests.adjusted_p"),
]

_CHECKS = [
    _stored("box_m", "inference.tests.box_m"),
    Quantity("inference.tests.box_m.m", "box", "statistic"),
    Quantity("inference.tests.box_m.chi2", "box.chi2", "statistic", "box_m_chi2"),
    Quantity("inference.tests.box_m.df", "box.df", "df"),
    Quantity("inference.tests.box_m.p", "box.p", "p"),
    _stored("mardia", "diagnostics.normality"),
    Quantity("diagnostics.normality.rows", "mardia.rows", "count"),
    Quantity("diagnostics.normality.skewness", "mardia.skewness", "statistic"),
    Quantity("diagnostics.normality.skewness_chi2", "mardia.skewness.chi2", "statistic"),
    Quantity("diagnostics.normality.skewness_df", "mardia.skewness.df", "df"),
    Quantity("diagnostics.normality.skewness_p", "mardia.skewness.p", "p"),
    Quantity("diagnostics.normality.kurtosis", "mardia.kurtosis", "statistic"),
    Quantity("diagnostics.normality.kurtosis_z", "mardia.kurtosis.z", "statistic"),
    Quantity("diagnostics.normality.kurtosis_p", "mardia.kurtosis.p", "p"),
    _stored("skewed", "diagnostics.skewed"),
    Quantity(lambda a: len(a.diagnostics.skewed), "skewed", "tally"),
    _stored("outliers", "diagnostics.outliers"),
    Quantity("diagnostics.outliers.count", "outliers", "tally"),
    _stored("influential", "diagnostics.influential"),
    Quantity("diagnostics.influential.axes", "influential.axes", "count"),
    Quantity("diagnostics.influential.p", "influential.p", "p"),
]


def _allocated(analysis: Analysis) -> Any:
    """New samples for each group, without those far from all."""
    new = analysis.supplementary
    return np.bincount(new.allocation[~new.far], minlength=analysis.model.r) if len(new.lines) else None


def _rate(name: str) -> list[Quantity]:
    form: Form = "bounded" if name == "auc" else "percent"
    return [
        Quantity(f"rates.{name}.values", f"{name}.GROUP", form, name),
        _stored(f"{name}_intervals", f"rates.{name}.ends"),
        Quantity(f"rates.{name}.ends.T.0", f"{name}.GROUP.low", form),
        Quantity(f"rates.{name}.ends.T.1", f"{name}.GROUP.high", form),
    ]


_ALLOCATION = [
    Quantity("model.priors", "prior.GROUP", "bounded", "priors"),
    _stored("validation", "validation"),
    Quantity("validation.folds", "loo.folds", "tally"),
    _stored("confusion", "validation.confusion"),
    Quantity("validation.loo_confusion", "confusion.GROUP.GROUP", "count", "loo_confusion"),
    Quantity("validation.resubstituted.hit_rate", "fitted.rate", "percent"),
    Quantity("validation.held_out.hits", "loo.hits", "count"),
    Quantity("validation.hit_rate", "loo.rate", "percent", "hit_rate"),
    Quantity("validation.chance_rate", "loo.chance", "percent", "chance_rate"),
    Quantity("validation.majority_rate", "loo.majority", "percent", "majority_rate"),
    Quantity("validation.balanced_rate", "loo.balanced", "percent", "balanced_rate"),
    Quantity("validation.kappa", "loo.kappa", "bounded", "kappa"),
    _stored("hit_interval", "validation.hit_interval"),
    Quantity("validation.hit_interval.0", "loo.low", "percent"),
    Quantity("validation.hit_interval.1", "loo.high", "percent"),
    Quantity("validation.held_out.group_hits", "hits.GROUP", "count"),
    Quantity("validation.group_rates", "rate.GROUP", "percent", "group_rates"),
    *(quantity for name in ("sensitivity", "specificity", "precision", "auc") for quantity in _rate(name)),
    Quantity(lambda a: len(a.supplementary.lines), "supplementary", "tally", "supplementary_n"),
    Quantity(lambda a: int(a.supplementary.far.sum()), "supplementary.far", "tally"),
    Quantity(_left_out("incomplete"), "supplementary.skipped", "tally"),
    Quantity(_allocated, "allocated.GROUP", "count"),
    Quantity("supplementary.coordinates", "new.SAMPLE.AXIS", "fixed"),
    Quantity(lambda a: a.supplementary.posteriors.max(1), "new.SAMPLE.posterior", "bounded"),
    Quantity("supplementary.typicality", "new.SAMPLE.typicality", "p"),
    _stored("supplementary_confusion", "test_set.table"),
    Quantity("test_set.n", "testset.n", "tally"),
    Quantity("test_set.hits", "testset.hits", "count"),
    Quantity(lambda a: a.test_set and a.supplementary.far_hits, "testset.far", "tally"),
    Quantity("test_set.hit_rate", "testset.rate", "percent", "supplementary_hit_rate"),
    Quantity("test_set.chance_rate", "testset.chance", "percent"),
    Quantity("test_set.balanced_rate", "testset.balanced", "percent"),
    Quantity("test_set.kappa", "testset.kappa", "bounded"),
    _stored("variants", "variants"),
]

# These have a row for each individual, so results.json holds them only up to a size.
OF_INDIVIDUALS = [
    _stored("labels", "geometry.labels"),
    _stored("individual_groups", lambda a: np.array(a.dataset.groups)[a.geometry.individuals.groups]),
    _stored("individual_coordinates", "geometry.individual_coordinates"),
    _stored("individual_cos2", "geometry.individual_cos2"),
    _stored("individual_cos2_full", "geometry.individual_cos2_full"),
    _stored("individual_contributions", "geometry.individual_contributions"),
]

QUANTITIES = [*_DATA, *_AXES, *_CLAIMS, *_CLASSICAL_TESTS, *_CHECKS, *_ALLOCATION]
BY_KEY = {quantity.key: quantity for quantity in QUANTITIES if quantity.key}
BY_NAME = {quantity.name: quantity for quantity in (*QUANTITIES, *OF_INDIVIDUALS) if quantity.name}
