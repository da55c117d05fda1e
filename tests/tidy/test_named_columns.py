"""Every option knows a column by its name without the unit."""

import polars as pl
from numpy.testing import assert_allclose

from addreport import analyse
from tests.support import sample

DATA = sample(n=40).rename({"x1": "Mass (g)"})


def test_a_missing_code():
    coded = DATA.with_columns(pl.when(pl.int_range(40) >= 3).then("Mass (g)").otherwise(0))
    result = analyse(coded, "zone", missing=["mass=0"])
    assert_allclose(result.eigenvalues, analyse(DATA[3:], "zone").eigenvalues)


def test_a_total_that_is_kept():
    data = DATA.with_columns(pl.sum_horizontal("Mass (g)", "x2", "x3").alias("Total (g)"))
    assert "Total (g)" not in analyse(data, "zone", transform="log").variables
    assert "Total (g)" in analyse(data, "zone", transform="log", keep=["Total"]).variables


def test_the_weights_of_a_variant():
    (variant,) = analyse(DATA, "zone", variants={"weighted": {"weights": "Mass"}}).variants
    assert_allclose(variant.eigenvalues, analyse(DATA, "zone", weights="Mass (g)").eigenvalues)


def test_a_column_that_is_no_key_of_a_join():
    DATA.write_csv("data.csv")
    DATA.select("site", pl.col("Mass (g)") + 1, x4=pl.col("x2") ** 2).write_csv("more.csv")
    assert analyse("data.csv", "zone", join="more.csv", drop=["Mass"]).variables == ("x2", "x3", "x4")
