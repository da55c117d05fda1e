"""Limits, gaps, transforms and averages, against tables prepared with numpy and polars."""

import pickle

import numpy as np
import polars as pl
import pytest
from msgspec.structs import replace

from addreport import InputError, analyse
from addreport.prepare import medians
from addreport.prepare.accounting import account_for
from tests.support import sample

VARIABLES = ["x1", "x2", "x3"]
X = pl.col(VARIABLES)
STUDY = sample(n=48)


def run(data, **options):
    return analyse(data, "zone", **{"variables": VARIABLES, "permutations": 0, "independent": True} | options)


def with_cells(frame, column, cells):
    """cells maps rows to their new contents. With text among them, the column becomes text."""
    is_text = any(isinstance(cell, str) for cell in cells.values())
    series = frame[column].cast(pl.String) if is_text else frame[column].clone()
    return frame.with_columns(series.scatter(list(cells), list(cells.values())))


def values_of(result, field="values"):
    return np.hstack([getattr(batch, field) for batch in result.analysis.dataset.batches("")]).T


@pytest.mark.parametrize(
    ("name", "function"), [("log", np.log), ("log10", np.log10), ("log1p", np.log1p), ("sqrt", np.sqrt)]
)
def test_transforms(name, function):
    raw = STUDY[VARIABLES].to_numpy()
    result = run(STUDY, transform=name)
    np.testing.assert_allclose(values_of(result), function(raw))
    np.testing.assert_array_equal(values_of(result, "original"), raw)
    some = values_of(run(STUDY, transform={"x2:x3": name}))
    np.testing.assert_allclose(some, np.column_stack([raw[:, 0], function(raw[:, 1:])]))


def test_log_ratios_keep_every_part_and_ignore_the_total():
    result = run(STUDY, transform="clr")
    additive = STUDY.with_columns((pl.col("x1", "x2") / pl.col("x3")).log())
    np.testing.assert_allclose(result.eigenvalues, run(additive, variables=["x1", "x2"]).eigenvalues)
    logs = np.log(STUDY[VARIABLES].to_numpy())
    ratios, scores = logs - logs.mean(axis=1, keepdims=True), result.individual_coordinates
    np.testing.assert_allclose(result.correlations, np.corrcoef(ratios.T, scores.T)[:3, 3:])
    np.testing.assert_allclose(result.transform(STUDY.with_columns(X * 7)), scores, atol=1e-9)


def test_a_chosen_part_is_still_a_ratio_to_all_the_parts():
    dataset = run(STUDY, transform="clr").analysis.dataset
    (whole,), (one,) = dataset.batches(""), dataset.keeping([2]).batches("")
    np.testing.assert_allclose(one.values, whole.values[[2]])


@pytest.mark.parametrize(("method", "share"), [("half", 0.5), ("sqrt2", 2**-0.5), ("limit", 1)])
def test_values_below_a_limit_are_replaced_before_the_median_and_the_transform(method, share):
    with_cells(STUDY, "x2", {1: "<18", 5: "< 17.5", 9: None}).write_csv("raw.csv")
    result = run("raw.csv", below_limit=method, impute="median", transform="log")
    by_hand = with_cells(STUDY, "x2", {1: 18.0 * share, 5: 17.5 * share, 9: None})
    by_hand = by_hand.with_columns(X.fill_null(X.median()).log())
    np.testing.assert_allclose(values_of(result), by_hand[VARIABLES])
    steps = result.analysis.dataset.steps
    assert (steps.below_limit.by_column, steps.imputed.by_column, steps.cells) == ({"x2": 2}, {"x2": 1}, 144)


def test_the_median_is_of_the_rows_kept_and_not_of_new_samples():
    data = with_cells(with_cells(STUDY, "x1", {0: None, 1: None, 2: 1e6, 3: 1e6}), "zone", {1: None, 2: None})
    result = run(data, impute="median", exclude=["s4"])
    median = STUDY["x1"][4:].median()
    assert values_of(result)[0, 0] == median
    filled = with_cells(STUDY, "x1", {1: median})[1]
    np.testing.assert_allclose(result.supplementary.coordinates[:1], result.transform(filled))
    assert (result.analysis.dataset.steps.imputed.count, result.analysis.dataset.steps.new_imputed) == (1, 1)


def test_a_row_with_nothing_measured_is_not_invented():
    data = STUDY.with_columns(pl.when(pl.col("site") != "s7").then(X))
    assert "s7" not in run(data, impute="median").labels


@pytest.mark.parametrize("seed", range(12))
def test_medians_of_streamed_columns_are_exact(seed, monkeypatch):
    monkeypatch.setattr(medians, "_MOST_HELD", 900)
    random = np.random.default_rng(seed)
    rows = 2000 + seed
    values = np.array([random.normal(size=rows), random.integers(3, size=rows), np.arange(rows)])
    values[random.random(values.shape) < 0.1] = np.nan
    # Uneven counts can put a median outside the bracket that the sample suggests.
    counts = np.ones(rows, int) if seed % 2 else 1 + np.arange(rows) ** 3 // 10**8

    def blocks():
        return [(values[:, k : k + 300], counts[k : k + 300].astype(float)) for k in range(0, rows, 300)]

    expected = np.nanmedian(np.repeat(values, counts, axis=1), axis=1)
    np.testing.assert_array_equal(medians.medians(blocks, 3, rows), expected)


def test_averages_are_taken_within_groups_and_after_the_transform():
    data = STUDY.with_columns(plot=pl.Series([f"p{i % 5}" for i in range(48)]))
    result = run(data, average="plot", transform="log")
    units = data.group_by("zone", "plot", maintain_order=True)
    np.testing.assert_allclose(values_of(result), units.agg(X.log().mean())[VARIABLES])
    np.testing.assert_allclose(values_of(result, "original"), units.agg(X.mean())[VARIABLES])
    sizes = units.len()
    assert result.labels == tuple(f"{zone} {plot}" for zone, plot, _ in sizes.rows())
    averaged = result.analysis.dataset.steps.averaged
    assert (result.n, averaged.fewest, averaged.most) == (len(sizes), sizes["len"].min(), sizes["len"].max())


def test_counts_enter_medians_and_averages_as_repeated_rows():
    data = with_cells(STUDY, "x3", {4: None}).with_columns(
        plot=pl.Series([f"p{i % 5}" for i in range(48)]), times=pl.Series([1, 4, 2, 0] * 12)
    )
    repeated = data[np.repeat(np.arange(48), data["times"])]
    options = {"average": "plot", "impute": "median"}
    np.testing.assert_allclose(
        values_of(run(data, counts="times", **options)), values_of(run(repeated, **options))
    )


def test_steps_give_the_same_result_across_chunks():
    data = sample(n=3000).with_columns(plot=pl.Series([f"p{i % 40}" for i in range(3000)]))
    data = with_cells(data, "x1", {5: None, 2500: None})
    data.write_csv("long.csv")
    result = run(
        "long.csv", where="x2 > 18", exclude=["p7"], impute="median", transform="sqrt", average="plot"
    )
    assert len(result.analysis.dataset.table.chunks) > 1
    kept = data.filter(pl.col("x2") > 18, pl.col("plot") != "p7").with_columns(X.fill_null(X.median()).sqrt())
    means = kept.group_by("zone", "plot", maintain_order=True).agg(X.mean())
    np.testing.assert_allclose(values_of(result), means[VARIABLES])


@pytest.mark.parametrize(
    ("column", "cells", "options", "words"),
    [
        ("x2", {4: 0.0}, {"transform": "log10"}, 'line 6, column "x2".*log10 of 0.*log1p.*sqrt'),
        ("x2", {4: -2.5}, {"transform": "sqrt"}, 'line 6, column "x2".*sqrt of -2.5'),
        ("x2", {4: "<0.10"}, {}, 'line 6, column "x2".*--below-limit half'),
        ("x2", dict.fromkeys(range(8, 40), "<15"), {"below_limit": "half"}, '"x2": 32 of 48 values.*--drop'),
        ("x2", dict.fromkeys(range(8, 40)), {"impute": "median"}, 'most values of "x2" are missing'),
        ("site", {}, {"transform": {"site": "log"}}, '"site" is not a numeric variable'),
        ("site", {}, {"transform": {"x1": "clr"}}, "transform cannot be"),
        ("site", {}, {"transform": "clr", "variables": ["x1"]}, "two numeric variables"),
        ("site", {3: None}, {"average": "site"}, 'line 5, column "site": --average needs a value'),
        ("x3", {0: 1.5}, {"counts": "x3", "variables": ["x1"]}, "line 2.*1.5 is not a whole number"),
    ],
)
def test_a_fault_is_named_with_its_place_and_remedy(column, cells, options, words):
    (with_cells(STUDY, column, cells) if cells else STUDY).write_csv("raw.csv")
    with pytest.raises(InputError, match=words):
        run("raw.csv", **options)


def test_rows_that_lack_only_a_degenerate_column_come_back():
    data = with_cells(STUDY.with_columns(same=pl.lit(2.5)), "same", {0: None, 1: None})
    result = run(data, variables=[*VARIABLES, "same"])
    assert (result.n, result.variables) == (48, tuple(VARIABLES))


@pytest.mark.parametrize(
    ("gaps", "expected"),
    [
        ({"x1": range(10, 20), "x2": [30]}, (("x1",), 10)),
        ({"x1": range(10, 16), "x3": range(14, 21)}, (("x1", "x3"), 11)),
        ({"x1": range(10, 19)}, None),
        ({name: range(10, 25) for name in VARIABLES}, None),
    ],
)
def test_columns_that_cost_a_fifth_of_the_rows_are_named(gaps, expected):
    data = STUDY
    for column, rows in gaps.items():
        data = with_cells(data, column, dict.fromkeys(rows))
    costly = run(data).analysis.dataset.steps.costly_gaps
    assert (costly and (costly.columns, costly.rows)) == expected


def test_a_column_that_costs_a_small_group_is_named():
    data = with_cells(with_cells(STUDY, "zone", {8: "rare", 9: "rare"}), "x3", {8: None, 9: None})
    costly = run(data).analysis.dataset.steps.costly_gaps
    assert (costly.columns, costly.groups) == (("x3",), ("rare",))
    with pytest.raises(InputError, match='"x3" was never measured in "rare"'):
        run(data, impute="median")


def test_the_account_fails_when_a_row_or_a_column_goes_unnamed():
    dataset = run(STUDY, exclude=["s1"]).analysis.dataset
    table, recipe, known, decisions = dataset.table, dataset.recipe, dataset.known, dataset.decisions
    assert account_for(table, recipe, known, [], decisions).left_out == {"excluded": 1}
    with pytest.raises(AssertionError, match="1 rows"):
        account_for(table, recipe, known, [], [])
    with pytest.raises(AssertionError, match='"x1"'):
        account_for(table, replace(recipe, variables=recipe.variables[1:]), known, [], decisions)


def test_factors_do_not_depend_on_spelling_or_row_order():
    data = STUDY.with_columns(tank=pl.Series(["Tank 2", "tank 2 ", "Tank 1", None] * 12))
    for rows in (data, data.reverse()):
        dataset = run(rows).analysis.dataset
        factor = dataset.factor("tank")
        assert (dataset.factor_columns, factor.levels.to_list()) == (("tank",), ["Tank 1", "Tank 2"])
        assert factor.codes.tolist() == ([1, 1, 0, -1] if rows is data else [-1, 0, 1, 1]) * 12


def test_a_pickled_result_still_prepares_new_samples():
    STUDY.write_csv("raw.csv")
    result = run("raw.csv", transform="log")
    np.testing.assert_allclose(
        pickle.loads(pickle.dumps(result)).transform(STUDY), result.individual_coordinates
    )


def test_weights_enter_every_part_of_an_average():
    data = STUDY.with_columns(plot=np.resize(["a", "b", "c", "d"], 48), w=np.resize([1.0, 5.0, 2.5], 48))
    options = {"variables": ["x1", "x2"], "adjust": ["x3"], "weights": "w"}
    means = data.group_by("zone", "plot", maintain_order=True).agg(
        (X * pl.col("w")).sum() / pl.col("w").sum(), pl.col("w").mean()
    )
    (rows,) = run(data, average="plot", **options).analysis.dataset.batches("")
    np.testing.assert_allclose(np.vstack([rows.values, rows.covariates, rows.weights]).T, means[:, 2:])


def test_a_mean_is_a_gap_only_if_all_its_rows_are():
    data = STUDY.sort("zone").with_columns(pair=pl.format("p{}", pl.int_range(pl.len()).over("zone") // 2))
    result = run(with_cells(data, "x1", dict.fromkeys([0, 1, 2])), average="pair", impute="median")
    assert np.argwhere(values_of(result, "gaps")).tolist() == [[0, 0]]


def test_rows_that_are_averaged_must_agree_in_their_block():
    data = STUDY.with_columns(plot=np.resize(["a", "b", "c"], 48), day=np.resize(["x", "y"], 48))
    with pytest.raises(InputError, match="differs among the rows that are averaged"):
        run(data, average="plot", block="day")


def test_the_tests_fill_a_gap_with_the_weighted_mean():
    data = with_cells(STUDY, "x1", {0: None}).with_columns(w=np.resize([1.0, 9.0, 2.5], 48))
    (rows,) = run(data, weights="w", impute="median").analysis.dataset.for_tests.batches("")
    assert rows.values[0, 0] == pytest.approx(np.average(data["x1"][1:], weights=data["w"][1:]))


def test_the_highest_uneven_limit_holds_for_all_values_under_it():
    low, others = ["<2"] * 6 + ["<4"] * 6, ["1", "1.5", "2.5", "3", "3.5", "3.75"] * 2
    above = ["4", *(f"{5 + i / 4}" for i in range(17))]
    cells = [*low, *above, *others, *above]
    sample(n=60).with_columns(x1=pl.Series(cells), zone=np.repeat(["a", "b"], 30)).write_csv("raw.csv")
    found = values_of(run("raw.csv", below_limit="half"))[:, 0]
    np.testing.assert_array_equal(found, [*[2] * 12, *map(float, above)] * 2)


def test_limits_that_differ_by_the_second_factor_are_made_one():
    above = [f"{5 + i / 4}" for i in range(18)]
    cells = [*["<4"] * 12, *above, *["1", "3"] * 6, *above]
    year, zone = np.repeat(["old", "new"], 30), np.resize(["a", "a", "b", "b"], 60)
    sample(n=60).with_columns(x1=pl.Series(cells), zone=zone, year=year).write_csv("raw.csv")
    found = values_of(run("raw.csv", below_limit="half", factor="year"))[:, 0]
    np.testing.assert_array_equal(found, [*[2] * 12, *map(float, above)] * 2)


def test_a_limit_that_would_hide_nearly_all_is_asked_about():
    cells = [*(f"{1 + i / 20}" for i in range(52)), *["<9"] * 8]
    sample(n=60).with_columns(x1=pl.Series(cells), zone=np.repeat(["a", "b"], 30)).write_csv("raw.csv")
    with pytest.raises(InputError, match=r"would hide 60 of 60 values\. Give --drop-rows 54:61"):
        run("raw.csv", below_limit="half")
    assert len(run("raw.csv", below_limit="half", drop_rows="54:61").labels) == 52


def test_a_cell_below_a_limit_is_less_than_that_limit():
    with_cells(STUDY, "x2", {1: "<15", 5: "15"}).write_csv("raw.csv")
    labels = run("raw.csv", where="x2 >= 15").labels
    assert "s2" not in labels and "s6" in labels


def test_the_median_counts_a_substitute_and_not_its_limit():
    cells = dict.fromkeys(range(1, 12), "<30") | {0: None}
    with_cells(STUDY, "x2", cells).write_csv("raw.csv")
    values = values_of(run("raw.csv", below_limit="half", impute="median"))[:, 1]
    assert values[0] == np.median(values[1:])


def test_a_missing_weight_costs_its_row():
    result = run(STUDY.with_columns(w=pl.Series([None, 0.0, *[1.5] * 46])), weights="w")
    assert [(left.reason, left.names) for left in result.left_out if left.subject == "rows"] == [
        ("weightless", ("s1", "s2"))
    ]


def test_rows_keep_their_numbers_past_a_filter_in_an_earlier_chunk():
    sample(n=3000).drop("site").write_csv("long.csv")
    assert run("long.csv", exclude=[2, 3]).labels[-1] == "3000"
