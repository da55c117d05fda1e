"""What SPSS files and workbooks say about their own rows and columns."""

import struct
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest

from tests.tidy.sheets import ROWS, as_keywords, decided, question, tidied

FRAME = pd.DataFrame(ROWS[1:], columns=ROWS[0])[["a", "b", "c", "zone"]]
CODES = np.random.default_rng(0).integers(1, 4, 24).astype(float)


def spss(labels=None, levels=None, **columns):
    frame = pd.concat([pd.DataFrame(columns), FRAME], axis=1)
    pyreadstat.write_sav(frame, "data.sav", variable_value_labels=labels, variable_measure=levels)
    return "data.sav"


@pytest.mark.parametrize(
    ("words", "level"), [("Never Sometimes Always", "nominal"), ("Low Mid High", "ordinal")]
)
def test_a_rating_scale_is_numeric(words, level):
    table = tidied(spss({"q": dict(enumerate(words.split(), 1))}, {"q": level}, q=CODES), group="zone")
    assert (table.variables[0], dict(table.categories)) == ("q", {})


def test_labelled_categories_are_not_numbers_unless_kept():
    labels = {"q": {1: "Oak", 2: "Ash", 3: "Elm"}}
    file = spss(labels, {"q": "nominal"}, q=CODES)
    assert decided(tidied(file, group="zone"))["category"].names == ("q",)
    assert tidied(file, group="zone", variables=["q"]).categories["q"].names() == ["Oak", "Ash", "Elm"]
    assert not tidied(file, group="zone", keep=["q"]).categories
    assert "may be categories" in question(spss(labels, q=CODES), group="zone")


@pytest.mark.parametrize(("weights", "reason"), [(CODES, "counted"), (CODES / 2, "weighted")])
def test_the_files_weight_is_used_and_its_filter_is_named(weights, reason):
    content = bytearray(Path(spss(wt=weights, **{"filter_$": CODES % 2})).read_bytes())
    struct.pack_into("<i", content, 76, 1)
    Path("data.sav").write_bytes(content)
    table = tidied("data.sav", group="zone")
    assert (table.counts, table.weights) == (("wt", None) if reason == "counted" else (None, "wt"))
    assert (table.variables, decided(table)["filter"].names) == (("a", "b", "c"), ("filter_$",))
    plain = tidied("data.sav", group="zone", **as_keywords(decided(table)[reason].undo))
    assert (plain.counts, plain.weights, plain.variables) == (None, None, ("a", "b", "c"))


def workbook():
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append([cell.item() if hasattr(cell, "item") else cell for cell in row])
    return book


def test_hidden_rows_and_columns_are_read_and_said():
    book = workbook()
    book.active.row_dimensions[5].hidden = book.active.column_dimensions["D"].hidden = True
    book.save("data.xlsx")
    table = tidied("data.xlsx")
    rows, columns = decided(table)["hidden_rows"], decided(table)["hidden_columns"]
    assert (table.rows, rows.lines, columns.names) == (24, (5,), ("b",))
    shown = tidied("data.xlsx", **as_keywords(rows.undo), **as_keywords(columns.undo))
    assert (shown.rows, shown.variables) == (23, ("a", "c"))


def test_a_formula_without_a_value_is_no_gap():
    book = workbook()
    book.active["C4"] = "=D4*2"
    book.save("data.xlsx")
    assert 'row 4, column "a": the formula was saved without its value' in question("data.xlsx")
    assert tidied("data.xlsx", drop=["a"]).rows == 24


def test_a_column_of_durations_is_named():
    FRAME.assign(lasted=pd.to_timedelta(CODES, "h")).to_parquet("data.parquet")
    assert decided(tidied("data.parquet"))["unusable"].names == ("lasted",)
    assert 'column "lasted" holds duration values' in question("data.parquet", keep=["lasted"])
