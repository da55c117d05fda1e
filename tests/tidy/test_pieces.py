"""Tables that are stacked or joined give what the whole table gives, and point into their own files."""

import pickle
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
from numpy.testing import assert_allclose

from addreport import InputError, analyse, write_report
from tests.tidy.sheets import ROWS, ZONES, X, decided, offered, question, sizes, tidied, with_column, write

pytestmark = pytest.mark.usefixtures("in_pieces")
NAMES = ["north", "south", "west"]
FRAME = pd.DataFrame(ROWS[1:], columns=ROWS[0])
WHOLE = analyse(FRAME, "zone")
MEASURED = [[row[0], *row[2:]] for row in ROWS]
PIECES = {zone: [MEASURED[0], *MEASURED[1 + 8 * k : 9 + 8 * k]] for k, zone in enumerate(NAMES)}
KEY = [ROWS[0][:2], *(row[:2] for row in ROWS[:0:-1])]


def assert_whole(result):
    assert (result.labels, result.groups) == (WHOLE.labels, WHOLE.groups)
    assert_allclose(result.individual_coordinates, WHOLE.individual_coordinates, atol=1e-9)


def workbook(sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save("data.xlsx")
    return "data.xlsx"


def files(pieces):
    return tuple(write(rows, f"{title}.csv") for title, rows in pieces.items())


def changed(rows, line, position, cell):
    rows = [list(row) for row in rows]
    rows[line - 1][position] = cell
    return rows


@pytest.mark.parametrize("sheet", [NAMES, "north,south,west", ["NORTH", "south", "west"]])
def test_a_sheet_for_each_group(sheet):
    assert_whole(analyse(workbook({"Read me": [["Notes"]], **PIECES}), "sheet", sheet=sheet))


def test_like_sheets_are_offered_as_a_stack_and_others_by_size():
    assert offered(workbook(PIECES))[0][:2] == [{"sheet": NAMES}, {"sheet": ["north"]}]
    sheets = {"pilot": PIECES["west"], "all, final ": ROWS}
    assert offered(workbook(sheets)) == [[{"sheet": ["all, final "]}, {"sheet": ["pilot"]}]]
    assert tidied("data.xlsx", sheet=["all", "final"]).rows == 24


def test_files_of_any_format_and_order_of_columns_are_stacked_and_all_listed():
    write([["A title"], *([row[3], *row[:3]] for row in changed(PIECES["north"], 1, 1, "a"))], "north.csv")
    FRAME[8:16].drop(columns="zone").rename(columns=str.upper).to_parquet("south.parquet")
    pyreadstat.write_sav(FRAME[16:].drop(columns="zone"), "west.sav")
    paths = ["north.csv", Path("south.parquet"), "west.sav"]
    result = analyse(paths, variables=["a", "b", "c"])
    assert_whole(result)
    write_report(result, "out")
    assert all(str(path) in Path("out/report.d").read_text() for path in paths)
    assert len(analyse(paths, ["file"]).groups) == 3


def test_a_long_table_before_a_short_one():
    table = tidied(files({"first": ROWS[:20], "second": [ROWS[0], *ROWS[20:]]}), group="zone")
    assert_allclose(table.values(["a", "b", "c"]).T, X)
    assert table.text("file").to_list() == ["first"] * 19 + ["second"] * 5


def test_sheets_of_several_files():
    Path(workbook(PIECES)).rename("2023.xlsx")
    paths = ("2023.xlsx", workbook({zone: rows[:4] for zone, rows in PIECES.items()}))
    table = tidied(paths, sheet=NAMES, group="sheet", keep_rows=["1:"])
    assert sizes(table) == dict.fromkeys(NAMES, 11)
    assert table.place(table.lines[-1], "a") == 'data.xlsx (west), row 4, column "a"'


def test_a_stack_names_a_cell_by_its_own_table_and_an_option_by_the_running_line():
    pieces = PIECES | {
        "south": changed(PIECES["south"], 3, 2, "lost"),
        "west": [*PIECES["west"], ["QC", 1, 2, 3]],
    }
    message = question(files(pieces))
    assert 'south.csv, line 3, column "b": "lost"' in message
    assert 'west.csv, line 10: the row "QC"' in message and "--drop-rows 28 if" in message
    table = pickle.loads(pickle.dumps(tidied(files(pieces), missing=["lost"], drop_rows=[28])))
    assert decided(table)["stacked"].names == ("north.csv: 1–9", "south.csv: 10–18", "west.csv: 19–28")
    assert (table.rows, table.place(9, "a")) == (24, 'north.csv, line 9, column "a"')


def test_each_sheet_may_have_its_own_units_limits_means_and_notes():
    def dressed(rows):
        mean = np.mean([row[1:] for row in rows[1:]], axis=0).round(2)
        top = [["Survey of 2021"], rows[0], [None, "mm", "mm", "g"], ["LOD", 0.1, 0.1, 0.2]]
        return [*top, *rows[1:], ["Mean", *mean], [], ["Measured in May"]]

    assert_whole(analyse(workbook({zone: dressed(rows) for zone, rows in PIECES.items()}), sheet=NAMES))


def test_a_column_that_one_table_lacks_is_asked_about():
    paths = files(PIECES | {"west": changed(PIECES["west"], 1, 3, "cc")})
    assert 'column "c": it is not in west.csv (likewise in "cc")' in question(paths)
    assert tidied(paths, **offered(paths)[0][0]).variables == ("a", "b")


def test_a_table_with_another_decimal_mark_is_not_taken_for_notes():
    commas = [[str(cell).replace(".", ",") for cell in row] for row in PIECES["west"]]
    message = question(files(PIECES | {"west": commas}))
    assert message.startswith(f'west.csv, line 2, column "a": "{commas[1][1]}" is not a number like')


def test_stacks_that_are_refused():
    assert "given twice" in question((write(ROWS), "./data.csv"))
    assert "empty.csv has no rows" in question((write(ROWS), write(ROWS[:1], "empty.csv")))
    for name, label in (("a.sav", "Oak"), ("b.sav", "Ash")):
        pyreadstat.write_sav(FRAME.assign(k=1), name, variable_value_labels={"k": {1: label}})
    assert 'means "Ash" here, and "Oak"' in question(("a.sav", "b.sav"))


def test_a_join_in_either_direction():
    measured, key = write(MEASURED), write([["NAME", "zone"], *KEY[1:]], "zones.csv")
    assert_whole(result := analyse(measured, "zone", join=key))
    assert [path.name for path in result.analysis.dataset.files] == ["data.csv", "zones.csv"]
    assert_whole(analyse(FRAME[["name", "zone"]], "zone", join=Path(measured)))
    assert_allclose(result.transform(write(MEASURED[:3], "new.csv")), WHOLE.individual_coordinates[:2])


def test_several_rows_may_share_a_match_under_several_keys():
    plots = [["site", "plot", "zone"], *([f"k{i // 2}", f"00{i % 2}", ZONES[4 * i]] for i in range(6))]
    rows = with_column(
        "plot", np.arange(24) // 4 % 2.0, with_column("site", [f"k{i // 8} " for i in range(24)], MEASURED)
    )
    assert_whole(analyse(write(rows), "zone", join=write(plots, "plots.csv"), independent=True))


def test_a_transposed_table_takes_its_groups_from_another_sheet():
    sheets = {"peaks": list(zip(*MEASURED, strict=True)), "samples": KEY}
    assert_whole(analyse(workbook(sheets), "zone", transpose=True, join_sheet="samples"))


def test_rows_that_match_nothing_are_named_on_both_sides():
    rows = [*changed(MEASURED, 20, 0, "s 19"), ["Mean", *X.mean(0).round(2)]]
    table = tidied(rows, group="zone", join=write(KEY, "zones.csv"))
    told = decided(table)
    assert (told["unmatched"].names, told["unmatched"].lines, told["unjoined"].names) == (
        ("s 19",),
        (20,),
        ("s19",),
    )
    assert (sizes(table)[None], told["summary"].count) == (1, 1)


def test_a_joined_cell_is_named_in_its_own_file():
    key = write(with_column("depth", ["deep", *X[1:, 0]], KEY), "zones.csv")
    assert 'zones.csv, line 2, column "depth": "deep"' in question(MEASURED, group="zone", join=key)


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ([*KEY, ["s3", "west"]], 'several rows have "s3" under "name", as lines 23 and 26'),
        ([["id", "zone"], *KEY[1:]], "one name in both"),
        (MEASURED, "no column that data.csv lacks"),
        (with_column("a", range(24), KEY), 'no row of data.csv matches one of other.csv in "name", "a"'),
    ],
)
def test_joins_that_are_refused(other, message):
    assert message in question(MEASURED, join=write(other, "other.csv"))


def test_a_dropped_column_is_no_key():
    other = write(with_column("a", range(24), KEY), "other.csv")
    assert tidied(MEASURED, group="zone", join=other, drop=["a"]).variables == ("b", "c")


@pytest.mark.parametrize(
    ("option", "asks_for"), [("join", "join_sheet"), ("supplementary", "supplementary_sheet")]
)
def test_the_sheets_of_another_table_are_asked_for_by_their_own_option(option, asks_for):
    with pytest.raises(InputError) as raised:
        analyse(write(ROWS), **{option: workbook(PIECES)})
    assert raised.value.questions[0].answers[0].options == {asks_for: "north"}
