"""New samples go through the recipe of the data."""

from pathlib import Path

import numpy as np
import polars as pl
import pytest
from openpyxl import Workbook

from addreport import InputError, analyse
from tests.support import sample

VARIABLES = ["x1", "x2", "x3"]
X = pl.col(VARIABLES)
KNOWN, NEW = sample(n=48)[:40], sample(n=48)[40:]
GAPPY = NEW.with_columns(x2=pl.when(pl.col("site") != "s42").then("x2"))


def run(data=KNOWN, **options):
    return analyse(data, "zone", **{"variables": VARIABLES, "permutations": 0, "independent": True} | options)


def test_every_way_of_giving_samples_prepares_them_alike():
    recipe = {"below_limit": "half", "impute": "median", "transform": "log10"}
    raw = GAPPY.with_columns(x1=pl.when(pl.col("site") == "s44").then(pl.lit("<19")).otherwise("x1"))
    by_hand = raw.with_columns(
        pl.col("x1").replace("<19", "9.5").cast(float), pl.col("x2").fill_null(KNOWN["x2"].median())
    )
    expected = run(KNOWN.with_columns(X.log10())).transform(by_hand.with_columns(X.log10()))
    raw.select("x3", "site", "x2", "x1").write_csv("new.csv")
    pl.concat([KNOWN, raw.drop("zone")], how="diagonal_relaxed").write_csv("both.csv")
    for found in (
        run(**recipe).transform(raw),
        run(supplementary="new.csv", **recipe).supplementary.coordinates,
        run("both.csv", **recipe).supplementary.coordinates,
    ):
        np.testing.assert_allclose(found, expected)


def test_a_gap_is_named_and_skipped_in_a_second_table_but_stops_predict():
    result = run(supplementary=GAPPY)
    assert result.supplementary.labels == tuple(label for label in NEW["site"] if label != "s42")
    (skipped,) = (item for item in result.left_out if item.reason == "incomplete")
    assert (skipped.names, skipped.columns) == (("s42",), ("x2",))
    with pytest.raises(InputError, match='row 2, column "x2": a new sample lacks this value'):
        result.predict(GAPPY)


@pytest.mark.parametrize("options", [{}, {"impute": "median"}])
@pytest.mark.parametrize("as_frame", [False, True])
def test_predict_never_passes_over_an_empty_row(options, as_frame):
    rows = NEW[VARIABLES].to_numpy().copy()
    rows[3] = np.nan
    with pytest.raises(InputError, match="row 4"):
        run(**options).predict(pl.DataFrame(rows, VARIABLES) if as_frame else rows)


def test_filters_choose_among_the_data_and_not_among_new_samples():
    assert len(run(where="x1 > 19", exclude=["s3"]).predict(KNOWN).labels) == 40


def test_a_sheet_of_samples_with_groups_is_a_test_set():
    book = Workbook()
    book.remove(book.active)
    tested = NEW.with_columns(zone=pl.Series(["ZONE1", "zone2", "zone3", "elsewhere", None, *["zone3"] * 3]))
    for name, frame in (("test", tested), ("known", KNOWN)):
        sheet = book.create_sheet(name)
        for row in (frame.columns, *frame.rows()):
            sheet.append(row)
    book.save("study.xlsx")
    result = run("study.xlsx", supplementary_sheet="test", pool={"low": ["zone1", "zone2"]})
    assert (result.n, result.groups, result.analysis.dataset.files) == (
        40,
        ("low", "zone3"),
        (Path("study.xlsx"),),
    )
    expected = np.zeros((2, 2), int)
    np.add.at(expected, ([0, 0, 1, 1, 1, 1], result.predict(NEW).allocation[[0, 1, 2, 5, 6, 7]]), 1)
    np.testing.assert_array_equal(result.supplementary_confusion, expected)
    assert result.analysis.dataset.steps.second_table.other_groups == ("elsewhere",)
    with pytest.raises(InputError, match="Give --supplementary-sheet test"):
        run(supplementary="study.xlsx")
    with pytest.raises(InputError, match="names the sheet of the data"):
        run("study.xlsx", sheet="known", supplementary_sheet="Known")


def test_a_second_file_inherits_the_decimal_mark():
    KNOWN.write_csv("known.csv", separator="\t", decimal_comma=True)
    Path("new.csv").write_text("site\tx1\tx2\tx3\nu1\t19,250\t20,125\t21,500\n")
    result = run("known.csv", supplementary="new.csv")
    np.testing.assert_allclose(result.supplementary.coordinates, result.transform([[19.25, 20.125, 21.5]]))


def test_replicates_of_a_new_sample_are_averaged():
    result = run(KNOWN.with_columns(plot=pl.Series([f"p{i % 6}" for i in range(40)])), average="plot")
    new = NEW.drop("zone").with_columns(plot=pl.Series(["b", "a"] * 4))
    placed = result.predict(new)
    assert placed.labels == ("b", "a")
    means = new.group_by("plot", maintain_order=True).agg(X.mean())
    np.testing.assert_allclose(placed.coordinates, result.transform(means[VARIABLES].to_numpy()))


def test_a_category_of_a_covariate_must_have_been_seen():
    result = run(KNOWN.with_columns(sex=pl.Series(["f", "m"] * 20)), adjust=["sex"])
    np.testing.assert_allclose(
        result.transform(KNOWN[:1].with_columns(sex=pl.lit("F"))), result.individual_coordinates[:1]
    )
    with pytest.raises(InputError, match='category "juvenile"'):
        result.predict(NEW.with_columns(sex=pl.lit("juvenile")))


def test_an_array_is_read_in_the_order_of_the_data_whatever_was_selected():
    data = KNOWN.with_columns(x3=pl.col("x3") + 9 * (pl.col("zone") == "zone2"))
    result = run(data, select="forward")
    assert result.variables[0] == "x3"
    np.testing.assert_allclose(result.transform(data[VARIABLES].to_numpy()), result.individual_coordinates)
    np.testing.assert_allclose(result.transform(data[list(result.variables)]), result.individual_coordinates)


def test_samples_of_a_long_table_may_be_long_or_wide():
    def long(frame):
        return frame.unpivot(VARIABLES, index=["site", "zone"], variable_name="element", value_name="ppm")

    result, expected = run(long(KNOWN), long=["element", "ppm"]), run().transform(NEW)
    for new in (long(NEW), NEW, NEW[VARIABLES].to_numpy()):
        np.testing.assert_allclose(result.transform(new), expected)


@pytest.mark.parametrize("columns", [["site", *VARIABLES], ["site", "zone", *VARIABLES]])
def test_limits_and_summaries_in_a_second_table_are_no_samples(columns):
    limits = pl.DataFrame({"site": ["LOD", "LOQ"]} | {name: [0.1, 0.3] for name in VARIABLES})
    mean = NEW.select(X.mean().round(2), site=pl.lit("Mean"))
    pl.concat([limits, NEW, mean], how="diagonal_relaxed")[columns].write_csv("new.csv")
    result = run(supplementary="new.csv")
    assert result.supplementary.labels == tuple(NEW["site"])
    rows = [(item.names, item.undo) for item in result.left_out if item.subject == "rows"]
    assert rows == [(("LOD", "LOQ"), ""), (("Mean",), "")]
    assert len(result.predict("new.csv").labels) == 11
