"""results.json: the numbers at full precision, with null for what is undefined."""

from typing import Any

import msgspec
from msgspec.structs import asdict

from .. import __version__
from ..analysis.analysis import Analysis
from ..analysis.f_tests import FTests
from ..analysis.inference.claims import Claims
from ..analysis.study.design import Design
from ..report.quantities import OF_INDIVIDUALS, QUANTITIES

FORMAT = 1
MOST_INDIVIDUALS = 10_000


def results_json(analysis: Analysis) -> bytes:
    """One key on each line, so that a change shows in a diff."""
    encode = msgspec.json.Encoder(enc_hook=lambda value: value.tolist()).encode
    lines = [b" %s: %s" % (encode(key), encode(value)) for key, value in _results(analysis).items()]
    return b"{\n%s\n}\n" % b",\n".join(lines)


def _results(analysis: Analysis) -> dict[str, Any]:
    dataset, has_individuals = analysis.dataset, analysis.dataset.row_count <= MOST_INDIVIDUALS
    quantities = [*QUANTITIES, *(OF_INDIVIDUALS if has_individuals else [])]
    results = {quantity.name: quantity.of(analysis) for quantity in quantities if quantity.name}
    # Records that hold more than is stored, or less.
    outliers = results["outliers"]
    results["outliers"] = {**asdict(outliers), "groups": [dataset.groups[group] for group in outliers.groups]}
    results["design"], results["claims"] = _design(results["design"]), _claims(results["claims"])
    results["validation"] = _attributes(results["validation"], "left_out folds")
    if analysis.factor and (terms := analysis.inference.terms):
        results["factor"] = _attributes(analysis.factor, "column levels sizes")
        results["terms"] = {**asdict(terms), "wilks": terms.wilks, "classical": _test(terms.classical)}
    if principal := analysis.principal:
        results["pca"] = _attributes(principal, "variables eigenvalues shares vectors correlations between p")
        if has_individuals and len(principal.individuals.groups) == dataset.row_count:
            results["pca"]["coordinates"] = principal.individuals.coordinates
    if len(analysis.supplementary.lines) <= MOST_INDIVIDUALS:
        stored = "labels coordinates groups posteriors typicality far"
        results["supplementary"] = _attributes(analysis.supplementary, stored)
    validated = analysis.cross_validation
    if has_individuals and validated and len(validated.individuals.groups) == dataset.row_count:
        results["cross_validated_coordinates"] = validated.individuals.coordinates * analysis.geometry.scale
    return {"format": FORMAT, "version": __version__, **results}


def _attributes(owner: object, names: str) -> dict[str, Any]:
    return {name: getattr(owner, name) for name in names.split()}


def _test(test: FTests) -> dict[str, Any]:
    return _attributes(test, "statistic f df1 df2 p")


def _design(design: Design) -> dict[str, Any]:
    cluster, block = (
        units and _attributes(units, "column option count found p")
        for units in (design.cluster, design.block)
    )
    return {"kind": design.kind, "cluster": cluster, "block": block, "counts": design.counts}


def _claims(claims: Claims) -> dict[str, Any]:
    tests = _attributes(claims, "axis_tests pair_tests variable_tests removal_tests")
    return {
        **_attributes(claims, "differ p axes pairs variables components factor interaction"),
        "wilks": _test(claims.wilks),
        **{name: {**asdict(evidence), "disagrees": evidence.disagrees} for name, evidence in tests.items()},
    }
