"""Whatever belongs to a row stays with it, however the file is cut and whichever rows are left out."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tests.tidy.sheets import ROWS, ZONES, X, column, question, sizes, tidied, with_column, with_groups

pytestmark = pytest.mark.usefixtures("in_pieces")
IS_BELOW = np.isin(np.arange(24), [3, 4, 15, 22])
LIMITED = [f"<{value}" if is_below else value for value, is_below in zip(X[::-1, 0], IS_BELOW, strict=True)]
SOILS = ["clay", "sand", "silt"] * 8
SHEET = with_column("soil", SOILS, with_column("m", LIMITED))


def below(table, name):
    return np.concatenate(
        [
            chunk.below.get()[table.position[name]] if chunk.below else np.zeros(len(chunk.lines), bool)
            for chunk in table.chunks
        ]
    )


@pytest.mark.parametrize("line", [2, 4, 15, 20])
@pytest.mark.parametrize(
    ("row", "is_dropped"),
    [
        (["LOD", "", 0.1, "", -500, "<0.2", ""], False),
        (["Measured again in May"], False),
        (SHEET[0], False),
        (["s99", "west", 1, 2, 3, "<4", "clay"], True),
    ],
    ids=["limits", "note", "header", "dropped"],
)
@pytest.mark.parametrize("keep", [[], ["soil"]])
def test_a_row_that_is_left_out_shifts_nothing(row, is_dropped, line, keep):
    rows = [*SHEET[: line - 1], row, *SHEET[line - 1 :]]
    table = tidied(rows, group="zone", keep=keep, drop_rows=[line] * is_dropped)
    assert_allclose(table.values(["a", "b", "c", "m"]).T, np.c_[X, X[::-1, 0]])
    assert_array_equal([below(table, name) for name in "cm"], [np.zeros(24), IS_BELOW])
    assert table.labels.to_list() == [row[0] for row in ROWS[1:]]
    assert_array_equal(np.array(table.groups.names())[table.group_codes], ZONES)
    assert keep or table.text("soil").to_list() == SOILS
    assert (table.gaps.sum(), table.extent.lows[table.position["c"]]) == (0, X[:, 2].min())


def test_a_range_of_lines_has_both_its_ends():
    assert tidied(ROWS, drop_rows=["3:5", "20:22"]).lines.tolist() == [2, *range(6, 20), 23, 24, 25]


def test_a_column_keeps_the_decimal_mark_that_it_has_shown():
    cells = [*X[:12, 0], *(str(value).replace(".", ",") for value in X[12:20, 0]), *X[20:, 0]]
    assert f'line 14, column "m": "{cells[12]}"' in question(with_column("m", cells))


def test_a_code_is_one_group_with_or_without_decimals():
    assert sizes(tidied(with_groups(["1", "1.0", "2", "2,00"] * 6), group="zone")) == {"1": 12, "2": 12}


def test_design_codes_are_kept_as_a_factor():
    doses = np.tile([0, 5, 10, 20], 6)
    table = tidied(with_column("nitrogen", doses), group="zone")
    assert table.text("nitrogen").to_list() == [str(dose) for dose in doses]


def test_every_row_of_a_long_frame_is_read(monkeypatch):
    monkeypatch.setattr("addreport.read.source.block_rows", lambda _: 10)
    values = np.random.default_rng(0).normal(size=1300)
    assert_array_equal(column(tidied({"zone": ["a", "b"] * 650, "x": values}), "x"), values)
