"""--where, --exclude and pooling, against the same rows chosen by polars."""

import numpy as np
import polars as pl
import pytest

from addreport import InputError, analyse
from tests.support import sample

VARIABLES = ["x1", "x2", "x3"]
STUDY = sample(n=60).with_columns(
    season=pl.Series(["dry", "wet", "windy, cold", "Wet ", None] * 12),
    depth=pl.Series(np.arange(60) % 7 / 2),
    day=pl.Series([f"2024-{1 + i % 11:02}-15" for i in range(60)]),
    **{"<2 mm": pl.Series(["<5", ">5"] * 30)},
)
season, depth = pl.col("season").str.strip_chars().str.to_lowercase(), pl.col("depth")


def run(data=STUDY, **options):
    return analyse(data, "zone", id="site", variables=VARIABLES, permutations=0, independent=True, **options)


def assert_same(result, expected):
    assert (result.labels, result.groups) == (expected.labels, expected.groups)
    np.testing.assert_allclose(result.eigenvalues, expected.eigenvalues)


@pytest.mark.parametrize(
    ("where", "kept"),
    [
        ("season = wet", season == "wet"),
        ("SEASON==dry, WET", season.is_in(["dry", "wet"])),
        ("season != dry", season.ne_missing("dry")),
        ("season = windy, cold,dry", season.is_in(["windy, cold", "dry"])),
        ("season = 'dry'", season == "dry"),
        ("depth >= 1.5", depth >= 1.5),
        ("depth < 1,5", depth < 1.5),
        ("depth = 0.50,3", depth.is_in([0.5, 3])),
        ("depth ≠ 1", depth != 1),
        ("x1 > 19.5", pl.col("x1") > 19.5),
        ("day <= 2024-06-15", pl.col("day") <= "2024-06-15"),
        ("<2 mm = >5", pl.col("<2 mm") == ">5"),
        (["zone = zone1,zone3", "depth > 0"], (pl.col("zone") != "zone2") & (depth > 0)),
    ],
)
@pytest.mark.parametrize("from_file", [False, True])
def test_where_keeps_the_matching_rows(where, kept, from_file):
    STUDY.write_csv("study.csv")
    result = run("study.csv" if from_file else STUDY, where=where)
    assert_same(result, run(STUDY.filter(kept)))
    steps = result.analysis.dataset.steps
    assert steps.rows.left_out == {"filtered": 60 - result.n}
    assert sum(condition.removed for condition in steps.where) == 60 - result.n


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"where": "season != dyr"}, 'no value "dyr". Did you mean "dry"'),
        ({"where": "saeson = dry"}, 'no column "saeson". Did you mean "season"'),
        ({"where": "season"}, "is not a condition"),
        ({"where": "__import__('os').getcwd() > 1"}, "no column"),
        ({"where": "depth > 1 and depth < 3"}, "one --where for each"),
        ({"where": "depth > 100"}, 'no row has "depth > 100"'),
        ({"where": ["depth > 2", "depth < 1"]}, 'no row has "depth > 2" and "depth < 1"'),
        ({"where": "depth != 0.7"}, "no row has the value 0.7"),
        ({"where": "season > 3"}, 'column "season": --where cannot compare "dry"'),
        ({"where": "zone = zone1"}, "loosen --where"),
        ({"exclude": ["s3", "s200"]}, 'no label "s200"'),
        ({"pool": {"a": ["zone1", "zone4"]}}, 'no group "zone4"'),
        ({"pool": {"a": ["zone1"], "b": ["zone1"]}}, 'in both "a" and "b"'),
        ({"pool": {"a": ["zone1", "zone2", "zone3"]}}, "Leave at least two"),
    ],
)
def test_a_fault_is_named_with_its_remedy(options, words):
    with pytest.raises(InputError, match=words):
        run(**options)


def test_codes_that_differ_in_case_are_not_merged_unasked():
    data = STUDY.with_columns(genotype=pl.Series(["AA", "Aa", "aa"] * 20))
    with pytest.raises(InputError, match="differ only in case"):
        run(data, where="genotype != aa")
    assert run(data, where="genotype != aa", group_case="keep").n == 40


def test_choosing_groups_keeps_the_new_samples():
    data = STUDY.with_columns(zone=pl.when(pl.col("site") != "s9").then("zone"))
    assert run(data, where="zone = zone1,zone2").supplementary.labels == ("s9",)


def test_a_fault_in_a_row_that_is_left_out_is_no_fault():
    data = STUDY.with_columns(x1=pl.when(pl.col("site") == "s4").then(0).otherwise("x1"))
    assert run(data, exclude=["s4"], transform="log").n == 59


def test_exclude_names_what_it_removes():
    result = run(exclude=["S3", "s20", "s1"], where="season != dry")
    assert_same(result, run(STUDY.filter(season.ne_missing("dry"), ~pl.col("site").is_in(["s3", "s20"]))))
    assert result.analysis.dataset.steps.excluded == ("s3", "s20")
    assert [item.names for item in result.left_out if item.reason == "excluded"] == [("s3", "s20")]


def test_rows_without_labels_are_excluded_by_their_numbers():
    result = analyse(STUDY.select(*VARIABLES, "zone"), "zone", exclude=[2, 60])
    assert result.labels == ("1", *map(str, range(3, 60)))


def test_pooling_equals_renaming():
    result = run(pool={"outer": ["zone1", "ZONE3"]})
    renamed = STUDY.with_columns(pl.col("zone").replace({"zone1": "outer", "zone3": "outer"}))
    assert_same(result, run(renamed))
    assert result.analysis.dataset.steps.pooled == {"outer": ("zone1", "zone3")}


@pytest.mark.parametrize("options", [{"exclude": ["LOD", "Blank"]}, {"where": ["site != LOD,Blank"]}])
def test_a_filter_may_name_the_rows_of_a_laboratory(tmp_path, options):
    added = pl.DataFrame({"site": ["LOD", "Blank"], **dict.fromkeys(VARIABLES, (0.1, 0.2))})
    pl.concat([STUDY, added], how="diagonal").write_csv(tmp_path / "data.csv")
    assert_same(run(tmp_path / "data.csv", **options), run())


def test_a_mark_that_may_part_thousands_is_not_taken_for_a_decimal_one():
    data = STUDY.with_columns(mass=pl.int_range(60) * 100.0 + 0.5)
    with pytest.raises(InputError, match=r"Write 3500 or 3\.500"):
        run(data, where="mass >= 3,500")
    assert run(data, where="mass >= 3.500").n == 59
    assert run(where="depth >= 1,500").n == STUDY.filter(depth >= 1.5).height


@pytest.mark.parametrize(("tanks", "count"), [([1, 2, 3] * 3, 9), ([1, 2, 3, 1, 2, 3, 4, 5, 6], 6)])
def test_a_pool_keeps_apart_the_units_that_were_numbered_afresh(tanks, count):
    data = sample(n=36).with_columns(zone=np.repeat(list("ABC"), 12), tank=np.repeat(tanks, 4))
    pool = {"AB": ["A", "B"]}
    assert run(data, pool=pool, cluster="tank").design.cluster.count == count
    assert len(set(run(data, pool=pool, average="tank").labels)) == count
