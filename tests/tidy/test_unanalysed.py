"""What the columns beside the variables hold."""

import numpy as np
import polars as pl
import pytest
from numpy.testing import assert_array_equal

from addreport.tidy import content_of, times_of
from tests.tidy.sheets import tidied, with_column

UNEVEN = np.resize([2, 1, 3, 5, 1, 4, 2], 24)


@pytest.mark.parametrize(
    ("content", "name", "cells"),
    [
        ("date", "sampled", [f"2024-03-{day:02}" for day in UNEVEN]),
        ("date", "sampled", [f"{day}/3/2024" for day in UNEVEN]),
        ("date", "Año", UNEVEN + 2010),
        ("identifier", "Tank", UNEVEN),
        ("identifier", "subject", [f"k{code}" for code in UNEVEN]),
        ("counter", "k", np.tile(np.arange(8), 3) + 1),
        ("category", "sex", ["F", "M"] * 12),
        ("category", "shelf", np.repeat([7, 3, 9, 12, 20, 31], 4)),
        ("category", "shelf", np.repeat(np.arange(6) + 1, [3, 5, 2, 6, 7, 1])),
        ("measurement", "svl", [31, 33, 33, 35, 35, 35, 38, 38, 38, 38, 38, 40] * 2),
    ],
)
@pytest.mark.parametrize("option", ["drop", "variables"])
def test_a_column_is_known_although_an_option_left_it_out(content, name, cells, option):
    chosen = {"drop": [name], "variables": ["a:c"]}[option]
    table = tidied(with_column(name, cells), group="zone", **{option: chosen})
    assert (content_of(table, name), content_of(table, "name")) == (content, "identifier")


def test_times_are_put_in_order_only_if_they_have_one():
    assert_array_equal(times_of(pl.Series(["31/12/1969", "", "2/1/1970"])), [-1, np.nan, 1])
    assert_array_equal(times_of(pl.Series(["2019,5", "NA", "3"])), [2019.5, np.nan, 3])
    assert times_of(pl.Series(["1/2/2020", "2/1/2020"])) is None
    assert times_of(pl.Series(["spring", "3"])) is None
