"""results.json: the numbers at full precision, with null for what is undefined."""

from typing import Any

import msgspec
import numpy as np
from msgspec.structs import asdict

from .. import __version__
from ..analysis.analysis import Analysis
from ..analysis.f_tests import FTests
from ..analysis.inference.claims import Claims
from ..analysis.study.design import Design

FORMAT = 1
MOST_INDIVIDUALS = 10_000


def results_json(analysis: Analysis) -> bytes:
    """One key on each line, so that a change shows in a diff."""
    encode = msgspec.json.Encoder(enc_hook=lambda value: value.tolist()).encode
    lines = [b" %s: %s" % (encode(key), encode(value)) for key, value in _results(analysis).items()]
    return b"{\n%s\n}\n" % b",\n".join(lines)


def _f_tests(name: str, tests: FTests) -> dict[str, Any]:
    return {
        name: tests.statistic,
        **{f"{name}_{part}": getattr(tests, part) for part in ("f", "df1", "df2", "p")},
    }


def _attributes(owner: object, names: str) -> dict[str, Any]:
    return {name: getattr(owner, name) for name in names.split()}


def _design(design: Design) -> dict[str, Any]:
    cluster, block = (
        units and _attributes(units, "column count found p") for units in (design.cluster, design.block)
    )
    return {"kind": design.kind, "cluster": cluster, "block": block, "counts": design.counts}


def _claims(claims: Claims) -> dict[str, Any]:
    tests = _attributes(claims, "axis_tests pair_tests variable_tests removal_tests")
    return {
        **_attributes(claims, "differ p axes pairs variables components"),
        "wilks": _attributes(claims.wilks, "statistic f df1 df2 p"),
        **{name: {**asdict(evidence), "disagrees": evidence.disagrees} for name, evidence in tests.items()},
    }


def _results(analysis: Analysis) -> dict[str, Any]:
    dataset, model, geometry, inference = (
        analysis.dataset,
        analysis.model,
        analysis.geometry,
        analysis.inference,
    )
    tests, validation, coefficients = inference.tests, analysis.validation, geometry.coefficients
    outliers, samples, test_set = validation.outliers, analysis.supplementary, analysis.test_set
    results = {
        "format": FORMAT,
        "version": __version__,
        "n": dataset.n,
        "variables": dataset.names,
        **_attributes(dataset, "groups group_sizes"),
        "group_weights": model.moments.shares,
        "left_out": [asdict(omission) for omission in dataset.omissions],
        "preparation": dataset.steps,
        "design": _design(analysis.design),
        "adjustment": geometry.adjustment,
        "selection": analysis.selection,
        "scaling": geometry.scaling,
        **_attributes(analysis.options, "components rule"),
        "means": model.means,
        "standard_deviations": model.deviations,
        **_attributes(
            geometry, "group_means eigenvalues inertia_shares within_eigenvalues canonical_correlations"
        ),
        "eigenvalue_estimates": inference.intervals.estimates,
        "eigenvalue_intervals": inference.intervals.ends,
        "significant_axes": inference.claims.axes,
        "spread": inference.spread.verdict,
        "spread_decision": _attributes(inference.spread, "reason overall_p variable_p"),
        "claims": _claims(inference.claims),
        "influential": analysis.diagnostics.influential,
        **_attributes(geometry, "correlations mean_variables"),
        **_attributes(geometry, "barycentre_coordinates barycentre_cos2 barycentre_contributions"),
        "raw_coefficients": coefficients.raw,
        "raw_covariate_coefficients": coefficients.covariates,
        "raw_constants": coefficients.constants,
        "standardized_coefficients": coefficients.standardized,
        **_attributes(coefficients, "within_correlations between_correlations"),
        **_f_tests("wilks", tests.wilks),
        **_attributes(tests, "bartlett_chi2 bartlett_p"),
        "multivariate": tests.criteria,
        **_f_tests("eta2", tests.univariate),
        **_f_tests("partial_wilks", tests.to_remove),
        "box_m_chi2": tests.box_m and tests.box_m.chi2,
        "box_m": tests.box_m,
        "mardia": analysis.diagnostics.normality,
        "skewed": analysis.diagnostics.skewed,
        "mahalanobis": tests.distances.statistic,
        "mahalanobis_f": tests.distances.f,
        "mahalanobis_p": tests.distances.p,
        "mahalanobis_p_holm": tests.adjusted_p,
        "chance": inference.chance,
        "priors": model.priors,
        **_attributes(validation, "confusion loo_confusion hit_rate chance_rate majority_rate"),
        **_attributes(validation, "hit_interval kappa balanced_rate group_rates"),
        "validation": _attributes(validation, "left_out folds"),
        "classification": geometry.classification,
        "descriptives": analysis.description.descriptives,
        "letters": inference.letters,
        "outliers": {**asdict(outliers), "groups": [dataset.groups[group] for group in outliers.groups]},
        "bootstrap": analysis.bootstrap,
        "supplementary_variables": [variable.name for variable in dataset.supplementary_variables],
        "supplementary_correlations": geometry.supplementary_correlations,
        "supplementary_n": len(samples.lines),
        "supplementary_confusion": test_set and test_set.table,
        "supplementary_hit_rate": test_set and test_set.hit_rate,
        "variants": analysis.variants,
    }
    if len(samples.lines) <= MOST_INDIVIDUALS:
        results["supplementary"] = _attributes(samples, "labels coordinates groups posteriors typicality far")
    if dataset.row_count <= MOST_INDIVIDUALS:
        results["labels"] = geometry.labels
        results["individual_groups"] = np.array(dataset.groups)[geometry.individuals.groups]
        for name in ("coordinates", "cos2", "cos2_full", "contributions"):
            results[f"individual_{name}"] = getattr(geometry, f"individual_{name}")
        if (validated := analysis.cross_validation) and len(
            validated.individuals.groups
        ) == dataset.row_count:
            results["cross_validated_coordinates"] = validated.individuals.coordinates * geometry.scale
    return results
