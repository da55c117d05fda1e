"""Formats that declare types, labels and orders."""

import datetime
import struct
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyreadstat
import pytest
import rdata
from numpy.testing import assert_array_equal

from addreport import InputError, analyse
from addreport.read.in_memory import read_object
from addreport.read.source import Hint

R_DATA = Path(__file__).parent / "r"
SURVEY = pd.DataFrame({"arm": [3.0, 1, 2, 1], "q1": [1.0, 5, 3, 99], "q2": [2.0, 2, 4, 1]})
ARMS = {1: "Treated", 2: "Control", 3: "treated"}


@pytest.mark.parametrize("ending", ["sav", "dta"])
def test_codes_stay_numbers_and_their_labels_stay_apart(ending, opened):
    getattr(pyreadstat, f"write_{ending}")(
        SURVEY,
        f"data.{ending}",
        column_labels={"q1": "Pain", "q2": "Pain"},
        variable_value_labels={"arm": ARMS, "q1": {5: "Worst", 1: "None"}},
    )
    source = opened(f"data.{ending}")
    cells = source.head.cells
    assert cells["q1"].to_list() == [1, 5, 3, 99]
    assert source.categories(cells["q1"]).to_list() == ["None", "Worst", "3", "99"]
    assert source.categories(cells["arm"]).to_list() == [
        "treated (3)",
        "Treated (1)",
        "Control",
        "Treated (1)",
    ]
    assert source.category_orders["arm"] == ["Treated (1)", "Control", "treated (3)"]
    assert source.variable_labels == {"q1": "Pain (q1)", "q2": "Pain (q2)"}


def test_spss_declares_levels_missing_values_and_its_filter(opened):
    pyreadstat.write_sav(
        SURVEY.assign(**{"filter_$": 1}),
        "data.sav",
        variable_measure={"arm": "nominal", "q1": "ordinal"},
        missing_ranges={"q1": [99]},
    )
    source = opened("data.sav")
    assert source.levels == {"arm": "nominal", "q1": "ordinal"}
    assert (source.filter_column, source.weight_column) == ("filter_$", None)
    assert np.isnan(source.head.floats(["q1"])[0, 3])


@pytest.mark.parametrize("length", [1, 8, 9, 255, 256, 300, 504, 505, 700])
def test_the_spss_weight_is_found_behind_text_of_any_length(length, opened):
    pyreadstat.write_sav(pd.DataFrame({"note": ["n" * length], "wt": [2.0], "x": [1.0]}), "data.sav")
    content = bytearray(Path("data.sav").read_bytes())
    (cells_in_a_case,) = struct.unpack_from("<i", content, 68)
    struct.pack_into("<i", content, 76, cells_in_a_case - 1)
    assert opened("data.sav", content).weight_column == "wt"


@pytest.mark.parametrize("version", [5, 8])
def test_sas_transport(version, opened):
    pyreadstat.write_xport(SURVEY, "data.bin", column_labels={"q1": "Pain"}, file_format_version=version)
    source = opened("data.bin")
    assert_array_equal(source.head.cells.to_numpy(), SURVEY)
    assert source.variable_labels == {"q1": "Pain"}


def test_stata_singles_are_the_numbers_that_were_typed(opened):
    pd.DataFrame({"x": np.float32([1.4, 5.1])}).to_stata("data.dta", write_index=False)
    assert opened("data.dta").head.cells["x"].to_list() == [1.4, 5.1]


def test_spss_portable(opened):
    pyreadstat.write_por(SURVEY, "data.por")
    assert_array_equal(opened("data.por").head.cells.to_numpy(), SURVEY)


ARFF = """% Made up
@RELATION 'the plots'
@attribute 'dry mass' NUMERIC % in grams
@attribute\tzone{west, 'north, upper', "o'hara"}
@attribute day date "yyyy-MM-dd"

@DATA
1.5, 'north, upper', 2020-01-02
% a comment
?,'o\\'hara',? % another
{2 '2020-01-03'}
"""


def test_arff(opened):
    source = opened("data.txt", ARFF)
    assert source.head.cells.to_dict(as_series=False) == {
        "dry mass": ["1.5", None, "0"],
        "zone": ["north, upper", "o'hara", "west"],
        "day": ["2020-01-02", None, "2020-01-03"],
    }
    assert source.category_orders == {"zone": ["west", "north, upper", "o'hara"]}
    assert source.head.lines.tolist() == [8, 10, 11]


def test_arff_escapes(opened):
    row = r"'a\tb\n', 'Ca\u00f1as 5\% \\ \351', 'C:\data'"
    assert opened("data.arff", ARFF + row).head.cells.row(-1) == ("a\tb\n", "Cañas 5% \\ é", r"C:\data")


def test_a_sparse_arff_is_filled_in_only_as_far_as_it_is_read():
    header = "".join(f"@attribute w{j} numeric\n" for j in range(30_000))
    rows = "".join(f"{{{i} 1, 30000 {'ab'[i % 2]}}}\n" for i in range(20_000))
    Path("data.arff").write_text(f"@relation r\n{header}@attribute topic {{a,b}}\n@data\n{rows}")
    with pytest.raises(InputError, match="limit is 100,000,000 cells"):
        analyse("data.arff", "topic")


@pytest.mark.parametrize(
    ("row", "message"), [("1,west", "2 values"), ("1,west,?,{2}", "weight"), ("{7 1}", "sparse")]
)
def test_arff_faults_are_placed(row, message, opened):
    with pytest.raises(InputError, match=f"line 12: .*{message}"):
        opened("data.arff", ARFF + row)


@pytest.mark.parametrize(("name", "options"), [("plots.rds", {}), ("workspace.RData", {"sheet": "plots"})])
def test_r_data(name, options, opened):
    source = opened(R_DATA / name, **options)
    assert source.head.cells.to_dict(as_series=False) == {
        "V1": ["a", "b", "c"],
        "zone": ["Cañas", None, "low"],
        "count": [1, None, 3],
        "day": ["2020-01-02", "2020-01-03", None],
        "wet": ["true", None, "false"],
        "note": ["NA", None, "é"],
        "pain": [1, None, None],
        "x": [1, 2, 3],
    }
    assert (source.category_orders["zone"], source.levels["zone"]) == (["low", "Cañas"], "ordinal")
    assert source.unusable == {"wait": "duration", "spectrum": "nested"}
    assert source.variable_labels == {"pain": "Pain at rest"}
    assert source.value_labels == {"pain": {"1": "Mild", "2": "Severe"}}


def test_r_data_asks_which_frame_and_names_its_extra(opened, monkeypatch):
    with pytest.raises(InputError, match=r'"plots", "other".*--sheet'):
        opened(R_DATA / "workspace.RData")
    with pytest.raises(InputError, match="does not open as R data"):
        opened("data.rds", b"nothing")
    monkeypatch.setitem(sys.modules, "rdata", None)
    with pytest.raises(InputError, match=r"addreport\[r\]"):
        opened(R_DATA / "plots.rds")


def test_the_frames_inside_an_r_list_are_offered(opened):
    rdata.write_rds("study.rds", {"n": [1, 2], "items": SURVEY, "more": {"sites": SURVEY[["arm"]][:2]}})
    with pytest.raises(InputError) as raised:
        opened("study.rds")
    answers = [answer.options for answer in raised.value.questions[0].answers]
    assert answers == [{"sheet": ["items"]}, {"sheet": ["more$sites"]}]
    assert [opened("study.rds", **answer).head.cells.shape for answer in answers] == [(4, 3), (2, 1)]
    rdata.write_rda("study.rda", {"study": {"title": "Pain", "items": SURVEY}})
    assert opened("study.rda").head.cells.shape == (4, 3)


DOSES = ["low", "medium", "high"]
MIXED = pd.DataFrame(
    {
        "dose": pd.Categorical(["high", None, "low"], DOSES, ordered=True),
        "wait": pd.to_timedelta([1, 2, 3], "s"),
        "spectrum": [[1.0], [2.0], [3.0]],
        "photo": [b"a", b"b", b"c"],
        "day": pd.to_datetime(["2020-01-02 00:00", None, "2020-01-03 10:30"]),
        "x": [1.5, 2.5, 3.5],
    }
)


@pytest.mark.parametrize("route", ["pandas", "polars", "pandas parquet", "polars parquet"])
def test_orders_are_kept_and_nothing_vanishes_unnamed(route, opened):
    frame = MIXED if "pandas" in route else pl.from_pandas(MIXED).cast({"dose": pl.Enum(DOSES)})
    if "parquet" in route:
        (frame.to_parquet if "pandas" in route else frame.write_parquet)("data.parquet")
    source = opened("data.parquet") if "parquet" in route else read_object(frame, (), {})
    assert source.category_orders == {"dose": DOSES}
    assert source.unusable == {"wait": "duration", "spectrum": "nested", "photo": "binary"}
    assert source.head.cells.rows() == [
        ("high", "2020-01-02", 1.5),
        (None, None, 2.5),
        ("low", "2020-01-03 10:30:00", 3.5),
    ]
    assert source.origin == ("file" if "parquet" in route else "frame")


def test_the_order_of_rows_is_never_taken_for_a_declared_one(opened):
    pl.DataFrame({"zone": ["b", "a"]}, {"zone": pl.Categorical}).write_parquet("data.parquet")
    assert not opened("data.parquet").category_orders


def test_python_objects():
    columns = {"a": ["None", None], "b": [1.5, pd.NA], "c": [datetime.timedelta(1), None], "d": [[1], [1, 2]]}
    source = read_object(columns, (), {})
    assert source.head.cells.rows() == [("None", "1.5"), (None, None)]
    assert source.unusable == {"c": "duration", "d": "nested"}


@pytest.mark.parametrize(
    "form", [np.array, np.asfortranarray, np.int16, np.ma.asarray, np.ndarray.tolist, pl.DataFrame]
)
def test_numbers_arrive_whole_and_apart_from_the_users_memory(form):
    numbers = np.random.default_rng(0).integers(99, size=(2500, 900)).astype(float)
    given = form(numbers)
    source = read_object(given, (), {"(group)": np.arange(2500)})
    blocks = [source.head, *source.rest(Hint())]
    parts = [block.floats(source.head.cells.columns[:-1]) for block in blocks]
    assert len(blocks) > 2
    assert_array_equal(np.hstack(parts).T, numbers)
    assert_array_equal(source.whole().cells[:, -2:], np.c_[numbers[:, -1], np.arange(2500)])
    assert_array_equal(source.whole().lines, np.arange(1, 2501))
    assert not any(np.shares_memory(part, np.asarray(given)) for part in parts)


def test_a_masked_number_is_a_gap():
    source = read_object(np.ma.masked_equal([[1, 2], [3, 9]], 9), ["a", "b"], {})
    assert_array_equal(source.head.floats(["b"]), [[2, np.nan]])
    assert source.origin == "array"


def test_an_arrays_names_may_come_from_a_frame():
    assert read_object(SURVEY.to_numpy(), SURVEY.columns, {}).head.cells.columns == ["arm", "q1", "q2"]


def test_numpy_byte_strings_are_labels():
    source = read_object(np.eye(2), (), {"zone": np.array([b"north", "Cañas".encode()])})
    assert source.head.cells["zone"].to_list() == ["north", "Cañas"]
