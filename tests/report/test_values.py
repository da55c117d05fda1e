"""Every live value is the number that results.json holds, and the prose has no other numbers."""

import json
import re
from itertools import combinations

import numpy as np
import pytest

from addreport import analyse
from addreport.document.inline import Emphasis, Maths, Value, plain, values_in
from addreport.document.numbers import Number
from addreport.output.results import results_json
from addreport.report.values import key_names
from tests.report.studies import STUDIES, apart, document, study
from tests.support import ROOT

RELEASED = """
n variables groups axes axes.significant missing outliers supplementary eigenvalue.1 inertia.1 cumulative.1
mu.1 mu.share.1 canonical.1 wilks wilks.f wilks.df1 wilks.df2 wilks.p wilks.p.relation wilks.effect pillai.p
hotelling.f roy.effect wilks.2 wilks.2.p bartlett.chi2 bartlett.p box box.chi2 box.df box.p permutations
permutation.p chance.1 chance.upper.1 loo.hits loo.rate loo.chance eigenvalue.low.1 eigenvalue.high.1
size.setosa barycentre.setosa.1 eta2.Sepal-length-cm correlation.Sepal-length-cm.1
"""
_PARTS = ("f", "df1", "df2", "p")


def floats(listed):
    return np.array(listed, float)


def to_total(saved):
    """From scores of unit variance within the groups to those of the page."""
    return np.sqrt((1 - floats(saved["eigenvalues"])) * saved["n"] / (saved["n"] - len(saved["groups"])))


def of_axes(saved):
    mu, claims = floats(saved["within_eigenvalues"]), saved["claims"]
    series = {
        "eigenvalue": saved["eigenvalues"],
        "eigenvalue.low": floats(saved["eigenvalue_intervals"])[:, 0],
        "eigenvalue.high": floats(saved["eigenvalue_intervals"])[:, 1],
        "inertia": saved["inertia_shares"],
        "cumulative": np.cumsum(saved["inertia_shares"]),
        "mu": mu,
        "mu.share": mu / mu.sum(),
        "mu.cumulative": mu.cumsum() / mu.sum(),
        "canonical": saved["canonical_correlations"],
        "strongest": np.abs(saved["correlations"]).max(0),
        "strongest.within": np.abs(saved["within_correlations"]).max(0),
        "eigenvalue.estimate": floats(saved["eigenvalue_estimates"]),
        "constant": to_total(saved) * saved["raw_constants"],
        "wilks": saved["wilks"],
        "chance": saved["chance"]["mean"] if saved["chance"] else [],
        "chance.upper": saved["chance"]["upper"] if saved["chance"] else [],
    }
    yield from ((f"{key}.{k}", x) for key, numbers in series.items() for k, x in enumerate(numbers, 1))
    parts = (
        np.diff(list(combinations(saved["barycentre_coordinates"], 2)), axis=1)[:, 0] / to_total(saved)
    ) ** 2
    differ = floats(claims["pair_tests"]["p"])[np.triu_indices(len(saved["groups"]), 1)] < 0.05
    carried = (parts / parts.sum(1, keepdims=True))[differ | (not claims["pairs"])].max(0)
    yield from ((f"carried.{k}", share) for k, share in enumerate(carried, 1))
    for part in _PARTS:
        yield f"test.{part}", claims["axis_tests"][part][0]
        for k in range(len(mu)):
            yield f"test.{k + 1}.{part}", claims["axis_tests"][part][k]
            yield f"wilks.{k + 1}.{part}", saved[f"wilks_{part}"][k]
    for part in ("chi2", "p"):
        yield from ((f"bartlett.{k}.{part}", x) for k, x in enumerate(saved[f"bartlett_{part}"], 1))


def of_tests(saved):
    for name, test in saved["multivariate"].items():
        key = name.removesuffix("_lawley")
        yield from {key: test["statistic"], f"{key}.effect": test["effect_size"]}.items()
        yield from ((f"{key}.{part}", test[part]) for part in _PARTS)
    yield from {"bartlett.chi2": saved["bartlett_chi2"][0], "bartlett.p": saved["bartlett_p"][0]}.items()
    records = {"box": "box_m", "mardia": "mardia", "permutation": "chance", "influential": "influential"}
    for key, record in records.items():
        yield from ((f"{key}.{name.replace('_', '.')}", x) for name, x in (saved[record] or {}).items())
    for part, numbers in saved["claims"]["wilks"].items():
        yield f"test.wilks.{part}".removesuffix(".statistic"), numbers[0]
    for i, found in enumerate(
        zip(*map(saved["outliers"].get, ("values", "deviations", "distances")), strict=True), 1
    ):
        yield from {f"outlier.{i}.value": found[0], f"outlier.{i}.deviation": abs(found[1])}.items()
        yield f"outlier.{i}.distance", found[2]
    yield "box", (saved["box_m"] or {}).get("m")
    yield "permutations", (saved["chance"] or {}).get("draws")
    yield "bootstrap.resamples", (saved["bootstrap"] or {}).get("resamples")
    for unit in ("cluster", "block"):
        if found := saved["design"][unit]:
            yield from {f"{unit}s": found["count"], f"{unit}s.p": found["p"]}.items()


def of_counts(saved, result):
    claims, sizes, r = saved["claims"], saved["group_sizes"], len(saved["groups"])
    pairs = claims["pair_tests"]
    reasons = {
        "missing": "missing",
        "ineligible": "filtered excluded weightless",
        "redundant": "constant dependent restates",
        "emptied": "emptied",
        "supplementary.skipped": "incomplete",
    }
    lost = {
        key: sum(entry["count"] for entry in saved["left_out"] if entry["reason"] in listed.split())
        for key, listed in reasons.items()
    }
    gaps = saved["preparation"]["costly_gaps"] or {}
    return lost | {
        "n": saved["n"],
        "rows": len(saved["labels"]),
        "smallest": min(sizes),
        "largest": max(sizes),
        "groups": r,
        "variables": len({variable.column for variable in result.analysis.dataset.variables}),
        "variables.tested": len(saved["variables"]),
        "variables.significant": len(claims["variables"]),
        "candidates": len((saved["selection"] or {}).get("candidates", [])),
        "components": saved["components"],
        "components.variance": result.analysis.model.basis.variance_kept,
        "axes": len(saved["eigenvalues"]),
        "axes.significant": saved["significant_axes"],
        "test.components": claims["components"],
        "pairs": r * (r - 1) / 2,
        "pairs.significant": len(claims["pairs"]),
        "pairs.untested": (np.isnan(floats(pairs["p"])).sum() - r) / 2,
        "pairs.disputed": np.sum(pairs["disagrees"]) / 2,
        "distance": np.max(saved["mahalanobis"]),
        "missing.share": lost["missing"] / (lost["missing"] + len(saved["labels"])),
        "gaps.rows": gaps.get("rows"),
        "gaps.share": gaps.get("share"),
        "outliers": saved["outliers"]["count"],
        "skewed": len(saved["skewed"]),
        "supplementary": saved["supplementary_n"],
        "supplementary.far": sum(saved["supplementary"]["far"]),
        "loo.folds": saved["validation"]["folds"],
    }


def of_allocation(saved):
    """From the confusion tables alone."""
    for key, table in (("loo", saved["loo_confusion"]), ("testset", saved["supplementary_confusion"])):
        if table:
            table = floats(table)
            n, hits = table.sum(), table.trace()
            chance = table.sum(0) @ table.sum(1) / n**2
            scores = {"n": n, "hits": hits, "rate": hits / n, "chance": chance}
            scores["kappa"] = (hits / n - chance) / (1 - chance)
            scores["balanced"] = np.mean(table.diagonal() / table.sum(1))
            yield from ((f"{key}.{name}", x) for name, x in scores.items())
    yield from zip(("loo.low", "loo.high"), saved["hit_interval"], strict=True)
    yield "fitted.rate", np.trace(saved["confusion"]) / saved["n"]
    yield "loo.majority", max(saved["group_sizes"]) / saved["n"]
    new = saved["supplementary"]
    # No sample of these studies lies far out and is a hit.
    yield "testset.far", 0
    for i, label in enumerate(new["labels"]):
        yield f"new.{label}.group", new["groups"][i]
        yield f"new.{label}.posterior", max(new["posteriors"][i])
        yield f"new.{label}.typicality", new["typicality"][i]
        yield from ((f"new.{label}.{k}", x) for k, x in enumerate(new["coordinates"][i], 1))


def of_groups(saved):
    new, table = saved["supplementary"], saved["loo_confusion"]
    for g, name in enumerate(saved["groups"]):
        size = saved["group_sizes"][g]
        allocated = sum(
            group == name and not far for group, far in zip(new["groups"], new["far"], strict=True)
        )
        own = {"size": size, "prior": saved["priors"][g], "hits": table[g][g], "rate": table[g][g] / size}
        yield from ((f"{key}.{name}", x) for key, x in (own | {"allocated": allocated}).items())
        yield from (
            (f"barycentre.{name}.{k}", x) for k, x in enumerate(saved["barycentre_coordinates"][g], 1)
        )
        for rate in ("sensitivity", "specificity", "precision", "auc"):
            numbers = (saved[rate][g], *saved[f"{rate}_intervals"][g])
            yield from zip((f"{rate}.{name}{end}" for end in ("", ".low", ".high")), numbers, strict=True)
        for h, other in enumerate(saved["groups"]):
            ends = (f"distance.{name}.{other}.{end}" for end in ("low", "high"))
            yield from zip(ends, saved["mahalanobis_intervals"][g][h], strict=True)
            yield f"distance.{name}.{other}", saved["mahalanobis"][g][h]
            if residual := saved["mahalanobis_residual"]:
                yield f"distance.{name}.{other}.residual", residual[g][h]
            yield f"pair.{name}.{other}.p", saved["claims"]["pair_tests"]["p"][g][h]
            yield f"confusion.{name}.{other}", table[g][h]


def of_variables(saved):
    described, claims = saved["descriptives"], saved["claims"]
    matrices = {
        "correlation": "correlations",
        "structure": "within_correlations",
        "coefficient": "raw_coefficients",
        "standardised": "standardized_coefficients",
    }
    for j, variable in enumerate(saved["variables"]):
        name = re.sub(r"\W+", "-", variable).strip("-")
        yield from {f"eta2.{name}": saved["eta2"][j], f"between.{name}": saved["eta2"][j]}.items()
        yield from ((f"skewness.{name}", s["skewness"]) for s in saved["skewed"] if s["variable"] == variable)
        for key, matrix in matrices.items():
            factors = to_total(saved) if matrix.endswith("coefficients") else 1
            yield from ((f"{key}.{name}.{k}", x) for k, x in enumerate(factors * floats(saved[matrix][j]), 1))
        for key, tests in (("alone", "variable_tests"), ("removal", "removal_tests")):
            yield from ((f"{key}.{name}.{part}", claims[tests][part][j]) for part in _PARTS)
        for key, field in (("mean", "means"), ("sd", "deviations")):
            yield f"{key}.{name}", described[f"overall_{field}"][j]
            yield from (
                (f"{key}.{group}.{name}", described[field][g][j]) for g, group in enumerate(saved["groups"])
            )


@pytest.mark.parametrize("name", STUDIES)
def test_every_value_is_that_of_results_json(name):
    result = study(name)
    saved, composed = json.loads(results_json(result.analysis)), document(result)
    expected = of_counts(saved, result)
    for part in (of_axes, of_tests, of_allocation, of_groups, of_variables):
        expected.update(part(saved))
    expected |= {"seed": "1", "version": saved["version"]}
    expected["claim"] = (
        "differed significantly" if saved["claims"]["differ"] else "did not differ significantly"
    )
    numerals = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
    for key, content in composed.values.items():
        # The values of the preparing steps are tested with those steps.
        if re.match(r"(rows|limit|imputed|averaged)\.|excluded|claim\.", key):
            continue
        if key.endswith(".words"):
            count = round(expected[key.removesuffix(".words")])
            assert plain(content, composed.notation) == (
                numerals[count - 1] if 0 < count < 10 else str(count)
            ), key
        elif isinstance(content, Number):
            wanted = float(floats(expected[key.removesuffix(".relation")]))
            assert content.value == pytest.approx(wanted, rel=1e-9, abs=0, nan_ok=True), key
        else:
            assert plain(content, composed.notation) == expected[key], key


def test_the_released_keys_stay_and_iris_has_its_published_values(iris):
    composed = document(iris)
    assert set(RELEASED.split()) <= composed.values.keys()
    published = {
        "wilks": "0.023",
        "pillai": "1.192",
        "hotelling": "32.477",
        "roy": "32.192",
        "box.chi2": "140.94",
        "inertia.1": "81.4%",
        "mu.share.1": "99.1%",
        "wilks.p.relation": "<\u00a00.001",
        "mean.setosa.Sepal-length-cm": "5.01",
        "sd.setosa.Sepal-length-cm": "0.35",
        "claim.variables": "sepal length, sepal width, petal length and petal width",
    }
    assert {
        key: plain([Value(key, composed.values[key])], composed.notation) for key in published
    } == published


def loose(parts):
    """What stands outside live values."""
    for part in parts:
        if isinstance(part, Maths | Emphasis):
            yield from loose(part.parts)
        elif isinstance(part, str | Number):
            yield part


@pytest.mark.parametrize("language", ["en", "es", "pt", "fr"])
def test_every_number_in_the_prose_is_live(language):
    # Names, the numbers of axes, the levels and the formula for μ.
    constants = (
        r"\b(x|s|n|zone)\d+|(?i:axis|axes|ejes?|eixos?|axe)\s\d(\s\w+\s\d)?|"
        r"\b(9?5|10)\s?%|1[.,]5|à\s1\b|\(1\s[−+]"
    )
    for name in STUDIES:
        composed = document(study(name), language=language)
        for sentence in (s for text in composed.texts.values() for p in text for s in p.sentences):
            parts = list(loose(sentence.text))
            assert not any(isinstance(part, Number) for part in parts), plain(
                sentence.text, composed.notation
            )
            assert not re.search("[0-9]", re.sub(constants, "", " ".join(parts))), parts
            assert all(repr(composed.values[v.key]) == repr(v.content) for v in values_in(sentence.text))


def test_names_that_make_no_key_go_by_position():
    assert key_names(["São João", "Север", "a b", "A-B", "δ13C"]) == [
        "Sao-Joao",
        "nr.2",
        "nr.3",
        "nr.4",
        "13C",
    ]
    composed = document(analyse(apart().rename({"x2": "δ"})))
    assert {"correlation.nr.2.1", "mean.A.nr.2"} <= composed.values.keys()


def test_the_manual_lists_every_kind_of_key():
    pages = "".join(
        (ROOT / "docs" / page).read_text(encoding="utf-8") for page in ("values.md", "preparing.md")
    )
    listed = {key.partition(".")[0] for key in re.findall(r"`([a-z][\w.]*)`", pages)}
    used = {key.partition(".")[0] for name in STUDIES for key in document(study(name)).values}
    assert used - listed == set()
