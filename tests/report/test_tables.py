"""Every cell of every table, found by its printed head and row, against a value from elsewhere."""

import json
from itertools import combinations
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from statsmodels.stats.multitest import multipletests

from addreport import InputError, analyse, write_report
from addreport.document.inline import plain
from addreport.document.table import CompoundColumn, NumberColumn
from addreport.options import ReportOptions, validate
from addreport.render.runs import RunSpeller
from addreport.report.compose import as_reported, compose
from addreport.report.context import Context
from tests.support import IRIS, arrays, sample

FRAME = sample(5, 70, 4, 4, effect=0.7).with_columns(
    x2=pl.col("x2") + pl.when(pl.col("site") == "s9").then(25).otherwise(0)
)
VALUES, GROUPS = arrays(FRAME)
VARIABLES, ZONES, AXES = ["x1", "x2", "x3", "x4"], ["zone1", "zone2", "zone3", "zone4"], ["1", "2", "3"]
NEW = sample(5, 12, 4, 4, effect=0.7)


def document(result, **options):
    settings = validate(ReportOptions, options)
    return compose(as_reported(result.analysis, settings), settings)


def words(text, of):
    return plain(text, of.notation).replace("\u00a0", " ")


def numbers(of, name):
    """{(spanner, head): {row: numbers in the cell}}, as a reader would look them up."""
    table, found = of.tables[name], {}
    rows = [
        " ".join(words(cell, of) for cell in row) for row in zip(*(c.cells for c in table.stub), strict=True)
    ]
    for column in table.columns:
        parts = [field.column for field in column.fields] if isinstance(column, CompoundColumn) else [column]
        if parts := [part.numbers for part in parts if isinstance(part, NumberColumn)]:
            cells = ([value for value in cell if value is not None] for cell in zip(*parts, strict=True))
            key = words(column.spanner, of), words(column.head, of)
            assert key not in found
            found[key] = {row: cell for row, cell in zip(rows, cells, strict=True) if cell}
    return found


def printed(of, name):
    """{row: its cells as they are spelt}"""
    table, speller = of.tables[name], RunSpeller(of, ())
    rows = zip(*map(speller.cells, (*table.stub, *table.columns)), strict=True)
    texts = [["".join(run.text for run in cell).replace("\u00a0", " ") for cell in row] for row in rows]
    return {row[0]: row[1:] for row in texts}


def column(rows, *values):
    return {row: list(cell) for row, cell in zip(rows, zip(*values, strict=True), strict=True)}


def by_axis(spanner, rows, matrix):
    return {(spanner, f"Axis {k + 1}"): column(rows, np.array(matrix)[:, k]) for k in range(3)}


def f_test(spanner, rows, evidence, pick=slice(None)):
    parts = {"F": evidence.f, "df₁": evidence.df1, "df₂": evidence.df2, "p": evidence.p}
    return {(spanner, head): column(rows, values[pick]) for head, values in parts.items()}


def confusion(table):
    rows, table = [*ZONES, "All"], np.vstack([table, np.sum(table, 0)])
    hits = np.append(np.diag(table), np.trace(table))
    return {
        **{("Allocated to", zone): column(rows, table[:, g]) for g, zone in enumerate(ZONES)},
        ("", "Total"): column(rows, table.sum(1)),
        ("", "Correct (%)"): column(rows, hits / table.sum(1)),
    }


@pytest.fixture(scope="module")
def study():
    return analyse(FRAME, bootstrap=60, supplementary=NEW)


@pytest.fixture
def expected(study):
    write_report(study)
    stored = json.loads(Path("out/results.json").read_text())
    lam, mu, claims = np.array(stored["eigenvalues"]), np.array(stored["within_eigenvalues"]), study.claims
    members = [VALUES[g == GROUPS] for g in range(4)]
    means = np.array([rows.mean(0) for rows in members])
    residuals = VALUES - means[GROUPS]
    inverse = np.linalg.inv(residuals.T @ residuals / (70 - 4))
    d2 = np.einsum("abi,ij,abj->ab", means[:, None] - means, inverse, means[:, None] - means)
    scores = np.array(stored["individual_coordinates"])
    centres = np.array([scores[g == GROUPS].mean(0) for g in range(4)])[GROUPS]
    total, within, between = (
        np.corrcoef(x.T, z.T)[:4, 4:]
        for x, z in ((VALUES, scores), (residuals, scores - centres), (means[GROUPS], centres))
    )
    pairs, pick = [f"{a} {b}" for a, b in combinations(ZONES, 2)], np.triu_indices(4, 1)
    onwards, sites, sizes = ["1–3", "2–3", "3"], stored["labels"], np.bincount(GROUPS)
    criteria = dict(
        zip(["Wilks", "Pillai", "Hotelling–Lawley", "Roy"], stored["multivariate"].values(), strict=True)
    )
    heads = {
        "Value": "statistic",
        "F": "f",
        "df₁": "df1",
        "df₂": "df2",
        "p": "p",
        "Partial η²": "effect_size",
    }
    box, outliers, new, mardia = stored["box_m"], stored["outliers"], stored["supplementary"], study.normality
    constants = -0.5 * np.einsum("gi,ij,gj->g", means, inverse, means) + np.log(sizes / 70)
    shown = np.where(np.arange(3) < stored["significant_axes"], 1, np.nan)
    to_total = np.sqrt((1 - lam) * 70 / 66)
    others = np.delete(VALUES, 8, 0)[np.delete(GROUPS, 8) == GROUPS[8]]
    deviations = (VALUES[8] - others.mean(0)) / others.std(0, ddof=1)
    worst = np.abs(deviations).argmax()
    assert not np.array_equal(stored["loo_confusion"], np.transpose(stored["loo_confusion"]))
    return {
        "descriptives": {
            ("", zone): {"n": [len(rows)], **column(VARIABLES, rows.mean(0), rows.std(0, ddof=1))}
            for zone, rows in zip(ZONES, members, strict=True)
        },
        "means": {
            **{("", z): column(["n", *VARIABLES], [sizes[g], *means[g]]) for g, z in enumerate(ZONES)},
            ("", "All"): column(["n", *VARIABLES], [70, *VALUES.mean(0)]),
            ("", "SD"): column(VARIABLES, VALUES.std(0, ddof=1)),
        },
        "eigenvalues": {
            ("Between/total", "λ"): column(AXES, lam),
            ("Corrected for bias", "λ"): column(AXES, shown * stored["eigenvalue_estimates"]),
            ("Corrected for bias", "95% CI"): column(
                AXES[:2], *np.transpose(stored["bootstrap"]["eigenvalues"][:2])
            ),
            ("Between/total", "%"): column(AXES, lam / lam.sum()),
            ("Between/total", "Cum. %"): column(AXES, lam.cumsum() / lam.sum()),
            ("Between/within", "μ"): column(AXES, lam / (1 - lam)),
            ("Between/within", "%"): column(AXES, mu / mu.sum()),
            ("", "Canonical corr."): column(AXES, np.sqrt(lam)),
        },
        "wilks": {
            ("", "Λ"): column(onwards, [np.prod(1 - lam[k:]) for k in range(3)]),
            **{
                ("Rao", head): column(onwards, stored[f"wilks_{heads[head]}"])
                for head in ("F", "df₁", "df₂", "p")
            },
            ("Bartlett", "χ²"): column(onwards, stored["bartlett_chi2"]),
            ("Bartlett", "p"): column(onwards, stored["bartlett_p"]),
            ("", "Corrected p"): column(onwards, claims.axis_tests.p),
        },
        "multivariate": {
            ("", head): {name: [test[key]] for name, test in criteria.items()} for head, key in heads.items()
        },
        "barycentres": {
            **by_axis("Coordinate", ZONES, stored["barycentre_coordinates"]),
            **by_axis("cos²", ZONES, stored["barycentre_cos2"]),
            **by_axis("Contribution (%)", ZONES, stored["barycentre_contributions"]),
        },
        "individuals": {
            **by_axis("Coordinate", sites, scores),
            **by_axis("cos²", sites, stored["individual_cos2"]),
            **by_axis("Contribution (%)", sites, stored["individual_contributions"]),
            ("", "Held (%)"): column(sites, np.sum(stored["individual_cos2_full"], 1)),
        },
        "distances": {("", ZONES[g]): column(ZONES[g + 1 :], d2[g, g + 1 :]) for g in range(3)},
        "pairs": {
            ("", "D²"): column(pairs, d2[pick]),
            ("", "95% CI"): column(pairs, *study.analysis.inference.distances.ends[pick].T),
            **f_test("", pairs, claims.pair_tests, pick),
        },
        "correlations": {
            **by_axis("Total r", VARIABLES, total),
            **by_axis("Mean variable", VARIABLES, total * np.sqrt(lam)),
        },
        "structure": {
            **by_axis("Total r", VARIABLES, total),
            **by_axis("Within-group r", VARIABLES, within),
            **by_axis("Between-group r", VARIABLES, between),
        },
        "coefficients": {
            **by_axis(
                "Raw",
                [*VARIABLES, "Constant"],
                to_total * [*stored["raw_coefficients"], stored["raw_constants"]],
            ),
            **by_axis("Standardised", VARIABLES, to_total * stored["standardized_coefficients"]),
        },
        "correlation-intervals": {
            ("95% CI", f"Axis {k + 1}"): column(
                VARIABLES, *np.array(stored["bootstrap"]["correlations"])[:, k].T
            )
            for k in range(3)
        },
        "variable-tests": {
            ("Alone", "η²"): column(VARIABLES, 1 - residuals.var(0) / VALUES.var(0)),
            **f_test("Alone", VARIABLES, claims.variable_tests),
            ("Given the others", "Λ"): column(VARIABLES, stored["partial_wilks"]),
            **f_test("Given the others", VARIABLES, claims.removal_tests),
        },
        "classification": {
            ("", zone): column([*VARIABLES, "Constant"], [*inverse @ means[g], constants[g]])
            for g, zone in enumerate(ZONES)
        },
        "confusion": confusion(stored["loo_confusion"]),
        "supplementary-confusion": confusion(stored["supplementary_confusion"]),
        "supplementary": {
            **by_axis("Coordinate", new["labels"], new["coordinates"]),
            ("", "Posterior"): column(new["labels"], np.max(new["posteriors"], 1)),
            ("", "Typicality"): column(new["labels"], new["typicality"]),
        },
        "box-m": {
            ("", "M"): column(["χ²", "F"], [box["m"]] * 2),
            ("", "Value"): column(["χ²", "F"], [box["chi2"], box["f"]]),
            ("", "df₁"): column(["χ²", "F"], [box["df"]] * 2),
            ("", "df₂"): {"F": [box["f_df2"]]},
            ("", "p"): column(["χ²", "F"], [box["p"], box["f_p"]]),
        },
        "normality": {
            ("", "Value"): column(["Skewness", "Kurtosis"], [mardia.skewness, mardia.kurtosis]),
            ("", "χ²"): {"Skewness": [mardia.skewness_chi2]},
            ("", "df"): {"Skewness": [mardia.skewness_df]},
            ("", "z"): {"Kurtosis": [mardia.kurtosis_z]},
            ("", "p"): column(["Skewness", "Kurtosis"], [mardia.skewness_p, mardia.kurtosis_p]),
        },
        "outliers": {
            ("", "Row in table"): {"s9": [9]},
            ("", "Value"): {"s9": [VALUES[8, worst]]},
            ("", "Deviation (SD)"): {"s9": [deviations[worst]]},
            ("", "p"): column(["s9"], outliers["p"]),
        },
    }


def test_every_number_stands_under_its_own_head(study, expected):
    report = document(study)
    # The last two have tests of their own.
    assert report.tables.keys() - {"rows", "rates", "function"} == expected.keys()
    for name, columns in expected.items():
        found = numbers(report, name)
        assert found.keys() == columns.keys(), name
        for head, cells in columns.items():
            assert found[head].keys() == cells.keys(), (name, head)
            for row, values in cells.items():
                assert_allclose(
                    found[head][row], values, rtol=1e-7, atol=1e-12, err_msg=f"{name} {head} {row}"
                )


def test_the_p_values_under_the_holm_note_are_adjusted(study):
    pairs = study.table("pairs")
    raw = stats.f.sf(pairs["f"], pairs["df1"], pairs["df2"])
    assert_allclose(pairs["p"], multipletests(raw, method="holm")[1])
    assert (pairs["p"].to_numpy() > 1.5 * raw).any()
    report = document(study)
    assert "Holm" in words(report.tables["pairs"].note, report)


def test_stars_mark_just_the_pairs_that_are_claimed(study):
    rows = printed(document(study), "distances")
    starred = {(ZONES[g], row) for row, cells in rows.items() for g, cell in enumerate(cells) if "*" in cell}
    assert starred == set(study.claims.pairs) and 0 < len(starred) < 6


def test_iris_is_described_as_the_textbooks_do(iris):
    assert printed(document(iris), "descriptives")["Sepal width (cm)"] == [
        "3.43 ± 0.38a",
        "2.77 ± 0.31c",
        "2.97 ± 0.32b",
    ]
    assert printed(document(iris, descriptives="median", language="fr"), "descriptives")["Petal length (cm)"][
        1
    ] == ("4,35 [4,00 ; 4,60]b")
    assert printed(document(iris, convention="apa"), "descriptives")["Sepal width (cm)"][:2] == [
        "3.43a",
        "0.38",
    ]


def test_descriptives_keep_the_units_and_loadings_name_the_transform():
    report = document(analyse(IRIS, transform="log10"))
    assert printed(report, "descriptives")["Sepal width (cm)"][0].startswith("3.43 ± 0.38")
    assert "log10 Petal length (cm)" in printed(report, "correlations")


def test_loadings_are_sorted_and_the_salient_ones_bold(iris):
    report = document(iris)
    assert [name.split(" (")[0] for name in printed(report, "correlations")] == [
        "Petal length",
        "Petal width",
        "Sepal length",
        "Sepal width",
    ]
    first, second = report.tables["correlations"].columns[:2]
    assert (first.bold_rows, second.bold_rows) == ({0, 1, 2, 3}, {3})
    noise = document(analyse(sample(0, 36, 5, 3, effect=0))).tables["correlations"]
    assert not any(column.bold_rows for column in noise.columns)


@pytest.mark.parametrize("digits", [1, 4])
def test_digits_sets_the_decimals_of_every_table(study, digits):
    for table in document(study, digits=digits).tables.values():
        for whole in table.columns:
            for part in (
                [field.column for field in whole.fields] if isinstance(whole, CompoundColumn) else [whole]
            ):
                # Cells of the data keep their own decimals, and functions as many as they need.
                is_exempt = table.name == "outliers" or part.key.startswith(("raw.", "coefficient."))
                if isinstance(part, NumberColumn) and not is_exempt:
                    forms = {number.format for row in range(table.rows) if (number := part.number(row))}
                    wanted = {"p": max(3, digits), "count": 0, "df": 1}
                    if part.key.endswith(("df1", "df2")):
                        wanted["fixed"] = 1
                    assert all(form.decimals == wanted.get(form.kind, digits) for form in forms), part.key


@pytest.mark.parametrize(("factor", "digits"), [(1e-9, None), (1e12, None), (1e-4, 2)])
def test_no_unit_is_too_small_or_too_large_to_show(factor, digits):
    result = analyse(FRAME.with_columns(pl.col("x1") * factor))
    name, cells = next(
        row for row in printed(document(result, digits=digits), "descriptives").items() if "x1" in row[0]
    )
    power = int(name.removeprefix("x1 (×10").removesuffix(")").replace("−", "-"))
    assert_allclose(
        float(cells[0].split()[0]) * 10.0**power, factor * VALUES[GROUPS == 0, 0].mean(), rtol=0.03
    )


def test_the_settings_choose_and_mix_columns(iris):
    chosen = {"coefficients": ["standardized", "within"], "eigenvalues": "mu+canonical"}
    assert iris.table("coefficients", columns=chosen).columns == [
        "variable",
        *("standardized.1", "standardized.2", "within.1", "within.2"),
    ]
    assert iris.table("eigenvalues", columns=chosen).columns == ["axis", "mu", "canonical"]
    with pytest.raises(InputError, match=r'no column "standardised"\. Did you mean "standardized"'):
        iris.table("coefficients", columns={"coefficients": ["standardised"]})


def test_void_classical_p_values_are_not_printed():
    result = analyse(FRAME, select="forward")
    assert result.table("wilks").columns == ["axes", "wilks", "p"]
    assert "p" not in result.table("multivariate").columns


def test_a_unit_is_split_from_a_name_only_where_it_is_one():
    names = ["Mass (g)", "Fe(III)", "Wing (left)", "Wing (right)"]
    report = document(analyse(VALUES, GROUPS, names=names), units={"Fe(III)": "mg/L"})
    assert list(printed(report, "descriptives"))[1:] == ["Mass (g)", "Fe(III) (mg/L)", *names[2:]]
    shown = Context(analyse(VALUES, GROUPS, names=names).analysis, ReportOptions()).names.variables
    assert [name.name for name in shown] == [("Mass",), ("Fe(III)",), ("Wing (left)",), ("Wing (right)",)]
