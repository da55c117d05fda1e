"""Columns that an option names are read as what they hold: numbers, categories or times."""

import datetime

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose

from addreport import InputError, analyse
from addreport.tidy import Wanted
from tests.tidy.sheets import ROWS, column, decided, question, tidied, with_column, write

FRAME = pd.DataFrame(ROWS[1:], columns=ROWS[0])
CODES = np.tile([1, 2, 3, 4], 6)
UNEVEN = np.resize([2, 1, 3, 5, 1, 4, 2], 24)
MINUTES = 420 + np.arange(24) * 157 % 700
TIMES = [datetime.time(*divmod(minutes, 60)) for minutes in MINUTES.tolist()]
DAYS = 19_800 + np.arange(24) * 37 % 200
DATES = [datetime.date(1970, 1, 1) + datetime.timedelta(days) for days in DAYS.tolist()]


def eigenvalues(data, **options):
    return analyse(data, "zone", permutations=0, **options).eigenvalues


def as_covariate(name, cells, **options):
    return tidied(with_column(name, cells), Wanted(measured=(name,)), group="zone", **options)


@pytest.mark.parametrize("name", ["Block", "Bloque", "Lote nº", "Soil type", "tank_id"])
@pytest.mark.parametrize("codes", [CODES, UNEVEN, np.tile(np.arange(8) + 1, 3)])
def test_a_covariate_of_known_codes_gives_what_letters_give(name, codes):
    letters = FRAME.assign(**{name: [f"k{code}" for code in codes]})
    assert_allclose(
        eigenvalues(write(with_column(name, codes)), adjust=name), eigenvalues(letters, adjust=name)
    )
    told = decided(as_covariate(name, codes))["qualitative"]
    assert (told.names, told.undo.split()[0]) == ((name,), "--keep")
    kept = as_covariate(name, codes, keep=[name])
    assert (kept.variables, dict(kept.categories)) == (("a", "b", "c"), {})


def test_a_factor_of_numbers_is_a_known_code():
    table = tidied(FRAME.assign(k=pd.Categorical(UNEVEN * 7)), Wanted(measured=("k",)), group="zone")
    assert list(table.categories) == ["k"]


@pytest.mark.parametrize("codes", [CODES, UNEVEN, CODES * 100 + 1])
def test_a_covariate_that_may_be_codes_is_asked_about(codes):
    with pytest.raises(InputError, match=r"--qualitative shelf .*--keep shelf"):
        as_covariate("shelf", codes)
    assert list(as_covariate("shelf", codes, qualitative=["SHELF"]).categories) == ["shelf"]
    assert not as_covariate("shelf", codes, keep=["shelf"]).categories


def test_codes_in_a_sorted_file_are_doubted_although_its_first_rows_have_one():
    frame = pd.concat([FRAME] * 150).assign(shelf=np.repeat([1, 2, 3], 1200))
    assert "--qualitative shelf" in question(frame, wanted=Wanted(measured=("shelf",)), group="zone")


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("age", CODES),
        ("Edad", UNEVEN),
        ("year", CODES + 2018),
        ("length", MINUTES),
        ("svl", MINUTES),
        ("dose (mg)", CODES),
        ("nitrogen", CODES / 2),
        ("run order", np.arange(24) + 1),
        ("smoker", CODES % 2),
    ],
)
def test_a_measured_covariate_keeps_its_slope(name, cells):
    assert_allclose(column(as_covariate(name, cells), name), cells)


def test_declared_categories_are_analysed_like_text():
    numbers, letters = FRAME.assign(soil=UNEVEN), FRAME.assign(soil=[f"k{code}" for code in UNEVEN])
    expected = analyse(letters, "zone", keep=["soil"])
    result = analyse(numbers, "zone", qualitative=["soil"])
    assert_allclose(result.eigenvalues, expected.eigenvalues)
    assert_allclose(result.transform(numbers[:3]), expected.transform(letters[:3]))
    assert tidied(numbers, group="zone", qualitative=["soil"], variables=["a"]).variables == ("a",)
    assert tidied(numbers, group="soil", qualitative=["soil"]).variables == ("a", "b", "c")


def saved(cells, form):
    frame = FRAME.assign(when=cells)
    if form == "xlsx":
        import openpyxl

        book = openpyxl.Workbook()
        for row in [list(frame), *frame.to_numpy().tolist()]:
            book.active.append(row)
        book.save("data.xlsx")
        return "data.xlsx"
    if form == "parquet":
        pl.from_pandas(frame).write_parquet("data.parquet")
        return "data.parquet"
    return {"pandas": frame, "polars": pl.from_pandas(frame), "csv": with_column("when", cells)}[form]


@pytest.mark.parametrize("form", ["csv", "xlsx", "parquet", "pandas", "polars"])
@pytest.mark.parametrize(
    ("cells", "numbers", "reason"),
    [
        (TIMES, MINUTES / 60, "hours"),
        (DATES, DAYS, "days"),
        (list(map(datetime.datetime.combine, DATES, TIMES)), DAYS + MINUTES / 1440, "days"),
    ],
    ids=["times", "dates", "both"],
)
def test_kept_times_and_dates_are_numbers(form, cells, numbers, reason):
    table = tidied(saved(cells, form), group="zone", keep=["when"])
    assert_allclose(column(table, "when"), numbers, rtol=1e-9)
    assert decided(table)[reason].undo == "--qualitative when"


@pytest.mark.parametrize("form", ["%I:%M %p", "%Hh%M", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%Y/%m/%d"])
def test_times_as_people_write_them(form):
    moments, numbers = (DATES, DAYS) if "Y" in form else (TIMES, MINUTES / 60)
    rows = with_column("when", [moment.strftime(form) for moment in moments])
    assert_allclose(column(tidied(rows, group="zone", keep=["when"]), "when"), numbers)


def test_a_time_may_be_missing_but_not_misspelt():
    rows = with_column("when", ["NA", "dawn", *TIMES[2:]])
    assert 'line 3, column "when": "dawn"' in question(rows, group="zone", keep=["when"])
    assert np.isnan(column(tidied(rows, group="zone", keep=["when"], missing=["dawn"]), "when")).sum() == 2


def test_new_samples_have_their_times_read_alike():
    result = analyse(write(with_column("when", TIMES)), "zone", keep=["when"])
    assert_allclose(result.transform(FRAME.assign(when=TIMES)[:2]), result.individual_coordinates[:2])


def test_a_few_dates_are_categories():
    assert list(tidied(with_column("when", DATES[:3] * 8), group="zone", keep=["when"]).categories) == [
        "when"
    ]


@pytest.mark.parametrize(
    "cells", [[f"note {i % 20}" for i in range(24)], [f"{i % 12 + 1}/{i // 12 + 1}/2024" for i in range(24)]]
)
def test_text_with_a_value_for_most_rows_is_no_predictor(cells):
    assert "too many" in question(with_column("when", cells), group="zone", keep=["when"])
