"""Transposed and long tables give the ordinary one, and point into their own file."""

import numpy as np
import openpyxl
import polars as pl
import pytest

from addreport import InputError
from addreport.options import DataOptions
from addreport.read.in_memory import read_object
from addreport.read.reshape import rearrange

WIDE = {
    "name": ["s1", "s2", "s3"],
    "zone": ["a", "a", "b"],
    "Rb": ["1,5", "<0,1", "3"],
    "Sr": ["4", "5", "6"],
}
TURNED = [[name, *cells] for name, cells in WIDE.items()]
LONG = [
    ["name", "zone", "element", "ppm"],
    *([WIDE["name"][i], WIDE["zone"][i], key, WIDE[key][i]] for key in ("Rb", "Sr") for i in range(3)),
]
PAIR = ("element", "ppm")


def text(rows):
    return "".join(";".join(row) + "\n" for row in rows)


def columns(source):
    return source.whole().cells.to_dict(as_series=False)


def with_column(name, cells):
    return text([*row, cell] for row, cell in zip(LONG, [name, *cells], strict=True))


def test_transposed_text(opened):
    source = opened("t.csv", "Survey; 2021\n\n" + text(["", *row, ""] for row in TURNED), transpose=True)
    assert columns(source) == WIDE
    assert source.place(source.head.lines[1], "Rb") == 't.csv, line 5 ("Rb"), column 4'
    assert not source.point_is_decimal


def test_the_first_row_may_hold_the_groups_or_lack_its_name(opened):
    assert columns(opened("t.csv", text(TURNED[1:]), transpose=True))["zone"] == WIDE["zone"]
    source = opened("t.csv", text([TURNED[0][1:], *TURNED[1:]]), transpose=True)
    assert (columns(source)["V1"], source.unnamed) == (WIDE["name"], {"V1"})


def test_transposed_sheet(opened):
    book = openpyxl.Workbook()
    for row in [[], *TURNED[:2], ["Rb", 1.234, "<0.1", 1e-12], ["Sr", 4, 5, "=1+1"]]:
        book.active.append([None, *row])
    book.active.column_dimensions["D"].hidden = book.active.row_dimensions[5].hidden = True
    book.save("t.xlsx")
    source = opened("t.xlsx", transpose=True)
    assert columns(source)["Rb"] == ["1.2340", "<0.1", "1e-12"]
    assert source.place(source.head.lines[1], "Rb") == 't.xlsx, row 4 ("Rb"), column D'
    assert (source.hidden_lines, source.hidden_columns, source.uncomputed) == ((4,), ("Sr",), {"Sr": (5,)})


def test_transposed_frame():
    frame = pl.DataFrame({"gene": ["g1", "g2"], "s1": [1, 2], "s2": [0.5, 1.5]})
    source = rearrange(read_object(frame, (), {}), DataOptions(transpose=True))
    assert columns(source) == {"gene": ["s1", "s2"], "g1": [1, 0.5], "g2": [2, 1.5]}


@pytest.mark.parametrize("shape", [(3000, 4), (4, 3000)])
def test_a_large_table_is_transposed_whole(shape, opened):
    cells = np.arange(12000).reshape(shape).astype(str)
    turned = opened("t.csv", text(cells), transpose=True).whole().cells
    assert np.array_equal([turned.columns, *turned.rows()], cells.T)


def test_long_text(opened):
    source = opened("l.csv", text(LONG), long=("Element", "PPM"))
    assert columns(source) == WIDE
    assert source.head.lines.tolist() == [2, 3, 4]
    assert source.place(3, "Sr") == 'l.csv, line 6, column "ppm" ("Sr")'
    assert source.place(3, "zone") == 'l.csv, line 3, column "zone"'


@pytest.mark.parametrize("seed", range(20))
def test_shuffled_long_rows_with_gaps_find_their_cells(seed, opened):
    random = np.random.default_rng(seed)
    # The labels start again in each zone.
    cells = {
        (f"s{i}", zone, f"v{j}"): f"{random.random():.4f}"
        for i in range(6)
        for zone in "ab"
        for j in range(4)
    }
    rows = random.permutation([[*key, value] for key, value in cells.items()])[:40].tolist()
    wide = opened("l.csv", text([LONG[0], *rows]), long=PAIR).whole().cells
    assert sorted(map(list, wide.unpivot(index=["name", "zone"]).drop_nulls().rows())) == sorted(rows)
    assert wide.height == len({tuple(row[:2]) for row in rows})


def test_a_table_of_names_alone(opened):
    assert columns(opened("t.csv", text(TURNED[:1]), transpose=True)) == {"name": WIDE["name"]}
    assert opened("l.csv", text(LONG[:1]), long=PAIR).head.cells.is_empty()


def test_accents_may_be_composed_or_not(opened):
    content = text(LONG).replace(";b;Rb", ";\u00e9;Rb").replace(";b;Sr", ";e\u0301;Sr")
    assert columns(opened("l.csv", content, long=PAIR))["Sr"] == WIDE["Sr"]


def test_a_long_sheet_marks_the_individuals_of_hidden_rows_and_bare_formulas(opened):
    book = openpyxl.Workbook()
    for row in LONG:
        book.active.append(row)
    book.active["D7"], book.active.row_dimensions[6].hidden = "=1+1", True
    book.save("l.xlsx")
    source = opened("l.xlsx", long=PAIR)
    assert (source.hidden_lines, source.uncomputed) == ((3,), {"Sr": (4,)})
    assert source.place(4, "Sr") == 'l.xlsx, row 7, column "ppm" ("Sr")'


def test_a_gap_is_placed_at_its_individual(opened):
    source = opened("l.csv", text(LONG[:-1]), long=PAIR)
    assert source.place(4, "Sr") == 'l.csv, the individual of line 4, which has no row for "Sr"'


@pytest.mark.parametrize("cells", [["ppm"] * 3 + ["%"] * 3, "123456"], ids=["unit", "row number"])
def test_columns_about_single_measurements_are_set_aside_by_name(cells, opened):
    source = opened("l.csv", with_column("extra", cells), long=PAIR)
    assert (columns(source), source.unusable) == (WIDE, {"extra": "varying"})


def test_a_flag_is_asked_about_and_an_option_settles_it(opened):
    content = with_column("flag", ["ok", "U", "ok", "ok", "ok", "ok"])
    with pytest.raises(InputError, match=r'lines 3 and 6: .* differ in "flag".*--drop'):
        opened("l.csv", content, long=PAIR)
    assert columns(opened("l.csv", long=PAIR, id="name")) == WIDE
    assert columns(opened("l.csv", long=PAIR, drop=("zone:flag", "Rb")))["Sr"] == WIDE["Sr"]


def test_replicates_are_rows_of_their_own(opened):
    rows = [[*LONG[0], "rep"], *([*row, rep] for row in LONG[1:] for rep in "12")]
    assert columns(opened("l.csv", text(rows), long=PAIR, id="name"))["Sr"] == list("445566")


def test_notes_and_repeated_names_are_no_variables(opened):
    source = opened("l.csv", text([*LONG[:4], LONG[0], *LONG[4:], ["Total", "", "", "19"]]), long=PAIR)
    assert (source.head.cells.columns, source.head.lines.tolist()) == (list(WIDE), [2, 3, 4, 5, 9])


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([*LONG, ["s2", "a", "Sr", "9"]], {}, 'lines 6 and 8 both give "Sr"'),
        ([*LONG[:-1], ["s3", "a", "Sr", "6"]], {}, 'lines 4 and 7: .* differ in "zone"'),
        ([*LONG[:-1], ["s3", "a", "Sr", "6"]], {"id": "name", "group": "zone"}, 'differ in "zone"'),
        ([*LONG, ["s2", "a", "", "9"]], {}, 'line 8, column "element": the value 9 has no variable'),
        ([row[1:] for row in LONG], {}, "add a column that tells individuals"),
        (LONG, {"long": PAIR[::-1]}, '"element" holds no numbers'),
        (LONG, {"long": PAIR[:1]}, "two columns"),
        (LONG, {"long": ("elemnt", "ppm")}, 'Did you mean "element"'),
        (LONG, {"transpose": True}, "Give one of them"),
    ],
)
def test_faults_of_a_long_table(rows, options, message, opened):
    with pytest.raises(InputError, match=message):
        opened("l.csv", text(rows), **{"long": PAIR, **options})
