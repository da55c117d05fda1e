"""What one page prints must agree with another, with the figures and with the terminal."""

import re

import numpy as np
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from addreport import InputError, analyse
from addreport.cli.commands import main
from addreport.document.inline import plain
from tests.report.studies import STUDIES, apart, document, normal, paragraphs, study
from tests.support import IRIS, sample


def printed(result, name, prefix, **options):
    """The numbers of these columns as a reader sees them, by the name of each row."""
    composed = document(result, **options)
    table, notation = composed.tables[name], composed.notation
    columns = [column for column in table.columns if column.key.startswith(prefix)]
    powers = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")
    return {
        row_name: [
            float(plain((column.number(row),), notation).replace("×10", "e").translate(powers))
            for column in columns
        ]
        for row, row_name in enumerate(table.stub[0].names)
    }


def by_hand(functions, frame):
    columns = frame.with_columns(constant=1.0, **{"sex: m": pl.col("sex") == "m"})
    return sum(np.outer(columns[name].cast(float), numbers) for name, numbers in functions.items())


def specimens():
    random, frame = np.random.default_rng(0), sample(0, 649, 6, 3, effect=0.4)
    length = random.normal(300, 40, 649).round()
    frame = frame.with_columns(length=length, sex=random.choice(["f", "m"], 649))
    return frame.with_columns(pl.col("^x.*$") * 10 + pl.col("length") + 5 * (pl.col("sex") == "m"))


@pytest.mark.parametrize("options", [{}, {"convention": "apa"}, {"digits": 1}])
@pytest.mark.parametrize("adjust", [[], ["length", "sex"]])
def test_the_printed_functions_give_our_scores_and_our_allocation(adjust, options):
    frame = specimens()
    result = analyse(frame, "zone", variables=["x1:x6"], adjust=adjust, independent=True, permutations=0)
    allocated = by_hand(printed(result, "classification", "coefficient", **options), frame).argmax(1)
    assert_array_equal(np.array(result.groups)[allocated], result.predict(frame).groups)
    plotted = result.analysis.rescaled("within" if "convention" in options else "total").geometry
    scores = by_hand(printed(result, "coefficients", "raw", **options), frame)
    assert_allclose(scores, plotted.individual_coordinates, atol=0.07 if "digits" in options else 0.02)


@pytest.mark.parametrize(("flags", "share"), [([], "81.4%"), (["--convention", "apa"], "99.1%")])
def test_the_terminal_gives_the_shares_of_the_report(flags, share, capsys, iris):
    assert main(["build", str(IRIS), *flags]) == 0
    assert share in capsys.readouterr().out
    assert share in paragraphs(iris, convention="apa" if flags else "plain")["summary"]


@pytest.mark.parametrize("name", STUDIES)
def test_an_interval_holds_its_estimate_and_agrees_with_the_test(name):
    result = study(name)
    columns = {column.key: column for column in document(result).tables["eigenvalues"].columns}
    estimates = np.array(columns["estimate"].numbers if "estimate" in columns else [])
    shown = np.flatnonzero(np.isfinite(estimates))
    low, high = result.eigenvalue_intervals[shown].T
    assert (shown < result.significant_axes).all()
    assert ((low > 0) & (low < estimates[shown]) & (estimates[shown] < high)).all()
    assert ("95% CI" in paragraphs(result)["axes"]) == (0 in shown)


def test_an_axis_is_credited_only_with_contrasts_that_it_mostly_carries(iris):
    said = paragraphs(iris)
    assert "virginica from setosa, mainly by petal length and petal width." in said["summary"]
    assert "second" not in said["summary"] and "Sepal width" not in said["summary"]
    assert (
        "No two species differed mainly along axis 2" in said["axis-2"] and "at most 8.9%" in said["axis-2"]
    )
    square = paragraphs(analyse(normal([[0, 0], [9, 0], [0, 5], [9, 5]], [20] * 4)))["summary"]
    assert re.search(
        r"first axis.* group B from group C, mainly by x1|first axis.*groups B and D from groups A and C",
        square,
    )
    assert re.search(r"second distinguished group [CD] from group [AB], mainly by x2", square)


@pytest.mark.parametrize(("p", "panels"), [(13, 2), (14, 3), (24, 3), (27, 3)])
def test_the_key_figure_is_cross_validated_where_noise_would_separate(p, panels):
    result = analyse(normal(np.zeros((3, p)), [10] * 3), permutations=0)
    figure = document(result).figures["overview-1-2"]
    assert len(figure.panels) == panels and (result.cross_validation is None) == (panels == 2)
    if result.cross_validation:
        held_out = result.cross_validation.individuals
        between = np.var([held_out.coordinates[held_out.groups == g, 0].mean() for g in range(3)])
        assert between / held_out.coordinates[:, 0].var() < 0.6 * result.eigenvalues[0]


def test_the_verdict_leads_with_wilks_and_adds_the_corrected_p_only_where_that_decides():
    result = analyse(normal([[0, 0, 0]] * 3, [60, 30, 10], [1, 1, 2]))
    assert paragraphs(result)["test"].startswith(
        "The groups did not differ significantly (Wilks’ Λ = 0.855, F(6, 190) = 2.57, p = 0.020, corrected "
        f"p = {result.claims.p:.3f}). The conclusion rests on the corrected p, which does not assume equal "
    )
    assert "over 1.5 times the size of another" in paragraphs(result)["methods-tests"]
    alike = paragraphs(analyse(apart(seed=1)))
    assert "Wilks’ Λ" in alike["test"] and not re.search("corrected (p|F)", " ".join(alike.values()))
    assert "Hotelling’s test" in alike["methods-tests"] and "Mehrotra" not in alike["methods-tests"]


def test_the_floor_on_spreads_is_declared_where_it_can_act():
    def methods(sizes):
        return paragraphs(analyse(apart(sizes)))["methods-tests"]

    assert "not allowed below the pooled one" in methods((20, 20, 4))
    assert "not allowed below" not in methods((20, 20, 5))


def test_a_variant_of_other_groups_keeps_its_row_and_is_no_support():
    frame = apart().with_columns(kind=pl.when(pl.col("x2") > 3).then(pl.lit("A")).otherwise(pl.lit("B")))
    result = analyse(frame, "group", independent=True, variants={"by kind": {"group": "kind"}})
    (variant,), said = result.variants, paragraphs(result)["robustness"]
    assert variant.p < 0.05 and not variant.comparable and not variant.stands
    assert "does not bear on the conclusions" in said and not re.search("held|unchanged|still", said)
    assert len(result.table("robustness")) == 2


def limited(limits):
    """Three groups of one population, measured with these limits of detection."""
    values = np.random.default_rng(1).lognormal(size=(2, len(limits)))
    cells = [
        [f"<{limit}" if x < limit else f"{x:.3f}" for x, limit in zip(row, limits, strict=True)]
        for row in values
    ]
    frame = pl.DataFrame({"group": np.repeat(list("ABC"), len(limits) // 3), "Rb": cells[0], "Sr": cells[1]})
    return analyse(frame, "group", below_limit="half", transform="log"), values.round(3)


def test_limits_that_differ_by_group_give_way_to_the_highest():
    result, values = limited(np.repeat([0.3, 0.3, 1.5], 300))
    expected = analyse(np.log(np.where(values < 1.5, 0.75, values)).T, np.repeat(list("ABC"), 300))
    assert_allclose(result.eigenvalues, expected.eigenvalues)
    assert not result.claims.differ
    assert f"Rb < 1.5 ({(values[0] < 1.5).sum()} values)" in paragraphs(result)["methods-preparation"]
    assert_allclose(result.transform([[0.4, 9]]), result.transform([[1.2, 9]]))


@pytest.mark.parametrize("limits", [np.tile([0.3, 0.6], 45), np.append([50, 50], np.full(88, 0.3))])
def test_limits_that_are_spread_evenly_or_rare_stay_as_written(limits):
    assert limited(limits)[0].analysis.dataset.steps.common_limits == {}


def test_a_covariate_does_not_get_a_wide_table_past_the_refusal():
    with pytest.raises(InputError, match=r"support at most 13 variables, and there are 39.*--components"):
        analyse(sample(0, 16, 40, 2), adjust=["x40"], shrink=0)
