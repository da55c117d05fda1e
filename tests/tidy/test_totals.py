"""A sum of other columns is left out, whatever the transform."""

import numpy as np
import polars as pl
import pytest

from addreport import analyse

RANDOM = np.random.default_rng(3)
VALUES = RANDOM.lognormal(2.5, 0.3, (30, 4))
PARTS = pl.DataFrame(VALUES.round(2), list("abcd")).with_columns(zone=pl.Series(list("NSW") * 10))
SUM = pl.sum_horizontal(*"abcd")


def run(data, **options):
    return analyse(data, "zone", permutations=0, independent=True, **options)


def dependent(result):
    return [(item.names, item.undo) for item in result.left_out if item.reason == "dependent"]


@pytest.mark.parametrize("transform", [None, "log", "sqrt", "clr"])
@pytest.mark.parametrize(
    "data",
    [
        PARTS.with_columns(Total=SUM),
        PARTS.select(SUM.alias("Somme"), pl.all()),
        PARTS.with_columns(Suma=VALUES.sum(1).round(1)),
        PARTS.with_columns(other=pl.col("a") + pl.col("c")),
        PARTS.select("zone", *"ab", (pl.col("a") + pl.col("b")).alias("Subtotal"), *"cd", Total=SUM),
    ],
)
def test_a_total_changes_nothing(data, transform):
    result = run(data, transform=transform)
    np.testing.assert_allclose(result.eigenvalues, run(PARTS, transform=transform).eigenvalues)
    assert dependent(result)[0][0] == tuple(name for name in data.columns if name not in PARTS.columns)


def test_a_total_can_be_kept_unless_it_stays_dependent():
    data = PARTS.with_columns(Total=SUM)
    assert dependent(run(data)) == [(("Total",), "")]
    assert dependent(run(data, transform="log")) == [(("Total",), "--keep Total")]
    assert not dependent(run(data, transform="log", keep=["Total"]))
    assert not dependent(run(data, transform={"Total": "log"}))
    assert not dependent(run(data, transform="log", variables=[*"abcd", "Total"]))


def test_a_closed_composition_keeps_its_parts_and_loses_its_hundred():
    closed = PARTS.with_columns(pl.col(*"abcd") / SUM * 100)
    assert not dependent(run(closed, transform="clr"))
    assert dependent(run(closed.with_columns(Total=100), transform="clr"))[0][0] == ("Total",)


def test_a_total_is_found_among_more_columns_than_rows():
    counts = pl.DataFrame(RANDOM.poisson(3, (30, 50))).with_columns(total=pl.sum_horizontal(pl.all()))
    result = run(counts.with_columns(PARTS["zone"]), transform="log1p", components=3)
    assert dependent(result)[0][0] == ("total",)


def test_a_total_may_count_a_value_below_its_limit_as_anything_up_to_it():
    below = pl.when(pl.int_range(30) % 4 == 0).then(pl.lit("<40")).otherwise(pl.col("a").cast(pl.String))
    data = PARTS.with_columns(below.alias("a"), Total=SUM)
    assert dependent(run(data, below_limit="half"))[0][0] == ("Total",)


def test_a_total_that_was_measured_stays():
    data = PARTS.with_columns((SUM + RANDOM.normal(0, 0.3, 30)).round(2).alias("Total length"))
    assert not dependent(run(data, transform="log"))
