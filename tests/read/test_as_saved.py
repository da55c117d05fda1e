"""Files as people save them give what the clean table gives, or a question."""

from pathlib import Path

import polars as pl
import pytest
from numpy.testing import assert_allclose

from addreport import InputError, analyse
from addreport.read.dialects import choose_dialect
from tests.support import sample

DATA = sample(n=36)
CLEAN = analyse(DATA, "zone")


def as_workbook(table, name="data.xlsx"):
    table.to_pandas().to_excel(name, index=False)
    return name


def with_decimal_commas(table, name="data.csv"):
    table.write_csv(name, separator=";", decimal_comma=True)
    return name


def test_a_workbooks_text_keeps_its_spelling():
    labels = [str(900123456789012300 + i) for i in range(36)]
    zones = pl.col("zone").replace({"zone1": "1.1", "zone2": "1.2", "zone3": "1.10"})
    result = analyse(as_workbook(DATA.with_columns(zones, site=pl.Series(labels))), "zone", id="site")
    assert (set(result.groups), list(result.labels)) == ({"1.1", "1.2", "1.10"}, labels)


def test_a_joined_table_has_its_own_decimal_mark():
    depths = DATA.select("site", depth=pl.int_range(36) * 37 % 11 + 1.125)
    depths.write_csv("depths.csv")
    result = analyse(with_decimal_commas(DATA), "zone", join="depths.csv")
    assert_allclose(result.group_means, analyse(DATA.join(depths, "site"), "zone").group_means)


def test_a_key_with_trailing_zeros_matches_a_stored_number():
    DATA.with_columns(depth=pl.Series(["0.50", "1.00", "10.00"] * 12)).write_csv("data.csv")
    light = as_workbook(pl.DataFrame({"depth": [0.5, 1.0, 10.0], "light": [3.1, 2.2, 0.3]}))
    assert analyse("data.csv", "zone", join=light, variables=["x1", "light"]).n == 36


def test_a_workbook_stacks_under_text_with_decimal_commas():
    result = analyse([with_decimal_commas(DATA[:20]), as_workbook(DATA[20:], "more.xlsx")], "zone")
    assert_allclose(result.eigenvalues, CLEAN.eigenvalues)


def test_bars_in_labels_are_no_separators():
    assert choose_dialect(DATA.drop("x3").with_columns(pl.format("gi|{}|ref", "site")).write_csv()) == "comma"


def test_a_long_table_gives_its_units_and_is_asked_about_mixed_ones():
    long = DATA.unpivot(index=["site", "zone"]).with_columns(
        unit=pl.col("variable").replace({"x1": "g", "x2": "mm", "x3": "mm"})
    )
    options = {"group": "zone", "long": ["variable", "value"]}
    assert "x1 (g)" in analyse(long, **options).latex("descriptives")
    mixed = long.with_columns(long["unit"].clone().scatter(5, "mg"))
    with pytest.raises(InputError, match='"x1" is in g and in mg') as raised:
        analyse(mixed, **options)
    answer = raised.value.questions[0].answers[1]
    assert_allclose(analyse(mixed, id="site", **options, **answer.options).eigenvalues, CLEAN.eigenvalues)


def test_r_times_keep_their_zone_and_rows_their_names(opened):
    cells = opened(Path(__file__).parent / "r" / "visits.rds").head.cells
    assert cells.select(pl.nth(0, 1)).rows() == [("1037", "2024-06-01"), ("1074", "2024-06-02")]
