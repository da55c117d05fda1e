"""results.json: the numbers at full precision, with null for what is undefined."""

from typing import Any

import msgspec
import numpy as np
from msgspec.structs import asdict

from .. import __version__
from ..analysis.claims import Claims
from ..analysis.design import Design
from ..analysis.inference import FTests
from ..analysis.result import Analysis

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
        **_attributes(claims, "differ p axes pairs variables draws components"),
        **{name: {**asdict(evidence), "disagrees": evidence.disagrees} for name, evidence in tests.items()},
    }


def _results(analysis: Analysis) -> dict[str, Any]:
    tests, validation, coefficients = analysis.tests, analysis.validation, analysis.coefficients
    outliers, samples = validation.outliers, analysis.supplementary
    results = {
        "format": FORMAT,
        "version": __version__,
        **_attributes(analysis, "n variables groups group_sizes"),
        "group_weights": analysis.space.group_weights,
        "left_out": [asdict(omission) for omission in analysis.left_out],
        "preparation": analysis.dataset.steps,
        "design": _design(analysis.design),
        **_attributes(analysis, "adjustment selection scaling"),
        **_attributes(analysis.options, "components rule"),
        "means": analysis.space.means,
        "standard_deviations": analysis.space.deviations,
        **_attributes(
            analysis, "group_means eigenvalues inertia_shares within_eigenvalues canonical_correlations"
        ),
        **_attributes(analysis, "eigenvalue_intervals significant_axes"),
        "claims": _claims(analysis.claims),
        **_attributes(analysis, "influential correlations mean_variables"),
        **_attributes(analysis, "barycentre_coordinates barycentre_cos2 barycentre_contributions"),
        "raw_coefficients": coefficients.raw,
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
        "mardia": analysis.normality,
        "skewed": analysis.skewed,
        "mahalanobis": tests.distances.statistic,
        "mahalanobis_f": tests.distances.f,
        "mahalanobis_p": tests.distances.p,
        "mahalanobis_p_holm": tests.adjusted_p,
        "chance": analysis.chance,
        "priors": analysis.rule.priors,
        **_attributes(validation, "confusion loo_confusion hit_rate chance_rate majority_rate"),
        **_attributes(validation, "hit_interval kappa balanced_rate group_rates"),
        "validation": _attributes(validation, "left_out folds"),
        **_attributes(analysis, "classification descriptives letters"),
        "outliers": {**asdict(outliers), "groups": [analysis.groups[group] for group in outliers.groups]},
        "bootstrap": analysis.bootstrap,
        "supplementary_variables": [variable.name for variable in analysis.dataset.supplementary_variables],
        "supplementary_correlations": analysis.supplementary_correlations,
        "supplementary_n": len(samples.lines),
        "supplementary_confusion": analysis.supplementary_confusion,
        "supplementary_hit_rate": analysis.test_set and analysis.test_set.hit_rate,
        "variants": analysis.variants,
    }
    if len(samples.lines) <= MOST_INDIVIDUALS:
        results["supplementary"] = _attributes(samples, "labels coordinates groups posteriors typicality far")
    if analysis.rows <= MOST_INDIVIDUALS:
        results["labels"] = analysis.labels
        results["individual_groups"] = np.array(analysis.groups)[analysis.individuals.groups]
        for name in ("coordinates", "cos2", "cos2_full", "contributions"):
            results[f"individual_{name}"] = getattr(analysis, f"individual_{name}")
        if (validated := analysis.cross_validation) and len(validated.individuals.groups) == analysis.rows:
            results["cross_validated_coordinates"] = validated.individuals.coordinates * analysis.scale
    return results
