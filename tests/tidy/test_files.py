"""A file as people save it gives what the clean table gives, or a message."""

import csv
import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyreadstat
import pytest
import xlwt
from numpy.testing import assert_allclose

from addreport import InputError, analyse
from tests.support import COMMAND, run, sample

FRAME = sample().with_columns(
    x2=(pl.col("x2") * 75 - 1500.25).round(2),
    zone=pl.col("zone").replace({"zone1": "Cañas", "zone2": "São João"}),
)
CLEAN = analyse(FRAME)
ROWS = [FRAME.columns, *([str(cell) for cell in row] for row in FRAME.rows())]


def text(rows=ROWS, separator=",", ending="\n", **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator, lineterminator=ending, **dialect).writerows(rows)
    return buffer.getvalue()


def numbers(write):
    return [ROWS[0], *([row[0], *(write(float(cell)) for cell in row[1:4]), row[4]] for row in ROWS[1:])]


def with_cell(line, column, value, rows=ROWS):
    rows = [list(row) for row in rows]
    rows[line - 1][column] = value
    return rows


def read(content, group=None, name="data.csv", **options):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return analyse(name, group, **options)


def assert_clean(result):
    assert (result.n, result.groups) == (30, CLEAN.groups)
    assert_allclose(np.abs(result.individual_coordinates), np.abs(CLEAN.individual_coordinates), atol=1e-9)


COMMAS = numbers(lambda v: str(v).replace(".", ","))
TOTALS = [f"{value:.2f}" for value in FRAME[:, 1:4].sum().row(0)]
MEANS = [f"{value:.2f}" for value in FRAME[:, 1:4].mean().row(0)]
THIRD = FRAME.filter(zone="zone3")[:, 1:4]
STATISTICS = {
    "Mean": THIRD.mean().row(0),
    "SD": THIRD.std().row(0),
    "Max": THIRD.max().row(0),
    "CV": (1, 2, 3),
}
GROUP_MEANS = FRAME.group_by("zone", maintain_order=True).agg(pl.col("^x.*$").mean().round(2))
ORDINARY = {
    "no final newline": text().rstrip(),
    "quoted decimal commas": text(COMMAS),
    "spaces and decimal commas": text(COMMAS, " "),
    "grouped thousands": text(numbers(lambda v: f"{v * 100:,.1f}")),
    "continental thousands": text(numbers(lambda v: f"{v * 100:,.1f}".translate({44: ".", 46: ","})), ";"),
    "narrow spaces": text(
        numbers(lambda v: f"{v * 100:,.1f}".translate({44: "\u202f", 46: ",", 45: "−"})), ";"
    ),
    "percentages": text(numbers(lambda v: f"{v}%")),
    "units": text(numbers(lambda v: f"{v} mg/L")),
    "uncertainties": text(numbers(lambda v: f"{v} ± 0.1".replace(".", ",")), ";"),
    "years": text([[*row, 2019 + i // 14 if i else "year"] for i, row in enumerate(ROWS)]),
    "exponents": text(numbers(lambda v: f"{v * 1e-9:.6E}")),
    "aligned": "\n".join("".join(f"{cell:>12}" for cell in row) for row in ROWS),
    "padded": text([[f" {cell} " for cell in row] for row in ROWS]),
    "padded quotes": "\n".join(" , ".join(f'"{cell}"' for cell in row) for row in ROWS),
    "r header": text([ROWS[0][1:], *ROWS[1:]], " ", quoting=csv.QUOTE_ALL),
    "unnamed index": text([[str(i - 1) if i else "", *row[1:]] for i, row in enumerate(ROWS)]),
    "no header": text(ROWS[1:]),
    "numbers as names": text([["site", "400", "402", "404", "zone"], *ROWS[1:]]),
    "titles": "Survey of 2021, second draft\nMade by us\n\n" + text(),
    "excel hint": "sep=;\n" + text(COMMAS, ";"),
    "two tiers": text([["", "Size", "", "Mass", ""], *ROWS]),
    "margins": text([[""] * 7, *(["", *row[:2], "", *row[2:]] for row in ROWS), [""] * 7, []]),
    "trailing separator": text([ROWS[0], *([*row, ""] for row in ROWS[1:])]),
    "row of units": text([ROWS[0], ["", "m", "mg/L", "°C", ""], *ROWS[1:]]),
    "total": text([*ROWS, ["Total", *TOTALS, ""]]),
    "total as a group": text([*ROWS, ["", *TOTALS, "TOTAL"]]),
    "unlabelled total": text([*ROWS, ["", *TOTALS, ""]]),
    "mean and deviation": text([*ROWS, ["Media", *MEANS, ""], ["SD", "1.1", "2.2", "3.3", ""]]),
    "group statistics": text(
        [*ROWS, *([name, *statistic, "zone3"] for name, statistic in STATISTICS.items())]
    ),
    "statistics as groups": text([*ROWS, ["", *MEANS, "Moy."], ["", "1.1", "2.2", "3.3", "DE"]]),
    "table of means": text([*ROWS, [], *(["", *row[1:], row[0]] for row in GROUP_MEANS.rows())]),
    "names on two tiers": text([["site", "Size", "", "", "zone"], ["", "x1", "x2", "x3", ""], *ROWS[1:]]),
    "sample numbers": text([[*row, f"{i % 7}.{i}" if i else "Nº muestra"] for i, row in enumerate(ROWS)]),
    "footnote": text() + "\nSource: our survey, 2021\n",
    "repeated header": text([*ROWS[:9], ROWS[0], *ROWS[9:]]),
    "spelling": text(with_cell(2, 4, " cañas\u00a0")),
    "full stop": text(with_cell(2, 4, "Cañas.")),
    "decomposed accents": text(with_cell(2, 4, "Can\u0303as")),
    "notes": text([[*row, "notes" if not i else 'wet,\n"cold"' * (i == 3)] for i, row in enumerate(ROWS)]),
    "inch mark": text().replace("s3,", 's3",'),
    "row counter": text([[*row, str(i or "n")] for i, row in enumerate(ROWS)]),
    "counter in groups": text(
        [[*row, sum(r[4] == row[4] for r in ROWS[: i + 1]) if i else "k"] for i, row in enumerate(ROWS)]
    ),
    "identifier": text([[*row, 1000 + 7 * i if i else "SampleID"] for i, row in enumerate(ROWS)]),
}


@pytest.mark.parametrize("name", ORDINARY)
def test_ordinary_files_need_no_options(name, in_pieces):
    assert_clean(read(ORDINARY[name]))


@pytest.mark.parametrize("seed", range(40))
def test_any_dialect_gives_the_same_result(seed, in_pieces):
    pick = np.random.default_rng(seed).choice
    content = text(
        [ROWS, COMMAS][pick(2)],
        pick(list(",;\t| ")).item(),
        pick(["\n", "\r\n", "\r"]).item(),
        quoting=int(pick([csv.QUOTE_ALL, csv.QUOTE_MINIMAL])),
    )
    result = read(content.encode(pick(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])))
    assert_clean(result)
    assert (result.variables, result.labels) == (CLEAN.variables, CLEAN.labels)


@pytest.mark.parametrize("spelling", ["", "NA", "n/a", "NaN", ".", "?", "-", "#DIV/0!", "#N/D", "#VALEUR!"])
def test_missing_values_cost_their_row_and_are_reported(spelling, in_pieces):
    result = read(text(with_cell(25, 2, spelling)))
    (omission,) = result.left_out
    assert (omission.reason, omission.lines, omission.names, omission.columns) == (
        "missing",
        (25,),
        ("s24",),
        ("x2",),
    )
    assert_allclose(result.eigenvalues, analyse(FRAME.filter(pl.col("site") != "s24")).eigenvalues)
    assert read(text(with_cell(25, 2, spelling)), drop=["X2"]).n == 30


FAULTY = {
    'line 25, column "x2": "<0.05"': text(with_cell(25, 2, "<0.05")),
    'line 2, column "x1": "ND"': text(with_cell(2, 1, "ND")),
    'line 25, column "x1": "inf"': text(with_cell(25, 1, "inf")),
    'line 25, column "x1": "1,5"': text(with_cell(25, 1, "1,5")),
    'line 25, column "x1": "12%"': text(with_cell(25, 1, "12%")),
    'column "x1": 23 of 30 values are below the limit': text(
        [*ROWS[:2], *([r[0], "<1", *r[2:]] for r in ROWS[2:25]), *ROWS[25:]]
    ),
    '"8,875" may be 8875 or 8.875. Correct it if it is a slip': text(with_cell(5, 1, "8,875")),
    "may be 1.001 or 1001. Give --decimal": text(
        [["a", "g"], *([f"1.00{i}", "uv"[i % 2]] for i in range(1, 9))], ";"
    ),
    '"1.234" may be 1.234 or 1234': text(with_cell(25, 1, "1.234", numbers(lambda v: round(v * 10))), "\t"),
    'line 25, column "x1": -9999 looks like a code': text(with_cell(25, 1, "-9999")),
    'line 25, column "notes": this column is almost empty': text(
        with_cell(25, 5, "7", [[*row, "" if i else "notes"] for i, row in enumerate(ROWS)])
    ),
    "as with merged cells": text([[*row[:4], row[4] * (i % 2 or not i)] for i, row in enumerate(ROWS)]),
    "--missing=-999": text(with_cell(5, 1, "-999")),
    "line 25, column 6": text([*ROWS[:24], [*ROWS[24], "7"], *ROWS[25:]]),
    "line 25, column 5": text([*ROWS[:24], ROWS[24][1:], *ROWS[25:]], " "),
    "line 25: a cell does not end": text().replace("s24,", '"s24,'),
    'may be in "zone", "sex"': text([[*row, "FM"[i % 2] if i else "sex"] for i, row in enumerate(ROWS)]),
    "--group-case": text().replace("Cañas", "AA").replace("zone3", "Aa"),
    "is empty": "\n\n",
    "no rows of data": "a,b,c\n",
    "Save it as CSV": bytes(range(256)) * 9 + b"\x81",
}


@pytest.mark.parametrize("message", FAULTY)
def test_faults_are_named_with_their_place(message, in_pieces):
    with pytest.raises(InputError, match=re.escape(message)):
        read(FAULTY[message])


def test_options_settle_what_is_ambiguous():
    ambiguous = FAULTY["may be 1.001 or 1001. Give --decimal"]
    assert_allclose(read(ambiguous, decimal="point").analysis.model.means, [1.0045])
    assert_allclose(read(ambiguous, decimal="comma", variables=["a"]).analysis.model.means, [1004.5])
    assert read(FAULTY["--missing=-999"], missing=["-999"]).n == 29
    assert read(FAULTY["--group-case"], group_case="keep").groups == ("AA", "Aa", "São João")
    assert_clean(read("a,b,c,d,e\n" + text(), header=2))


def test_groups_and_sites_may_bear_the_names_of_summaries():
    content = text(with_cell(31, 0, "Somme")).replace("Cañas", "media").replace("zone3", "Total")
    result = read(content)
    assert (result.n, result.groups) == (30, ("media", "São João", "Total"))


def test_column_names_match_loosely_and_misspellings_get_a_suggestion():
    content = text(with_cell(1, 1, "Mass, kg"))
    assert read(content, "ZONE", variables=["mass", "kg", "X3"]).variables == ("Mass, kg", "x3")
    with pytest.raises(InputError, match='Did you mean "zone"'):
        read(content, "zoen")


@pytest.mark.parametrize("ending", ["xlsx", "ods", "xls"])
def test_workbooks_keep_every_digit_and_find_their_sheet(ending):
    table = FRAME.with_columns(x1=pl.col("x1") * 1e-12).to_pandas()
    if ending == "xls":
        book = xlwt.Workbook()
        book.add_sheet("Notes").write(0, 0, "Read me")
        sheet = book.add_sheet("Data")
        for i, row in enumerate([table.columns, *table.to_numpy()]):
            for j, cell in enumerate(row):
                sheet.write(i + 2, j + 1, cell)
        book.save("data.xls")
    else:
        with pd.ExcelWriter(f"data.{ending}") as book:
            pd.DataFrame({"a": [1, 2, 3], "b": [4, 5, 6]}).to_excel(book, sheet_name="Notes")
            table.to_excel(book, sheet_name="Data", index=False, startrow=2, startcol=1)
    assert_clean(analyse(f"data.{ending}", "zone"))


def test_workbook_faults_name_the_sheet_and_the_row():
    table = FRAME.to_pandas().astype({"x1": object})
    table.loc[3, "x1"] = "<0.05"
    with pd.ExcelWriter("data.xlsx") as book:
        for name in ("One", "Two"):
            table.to_excel(book, sheet_name=name, index=False, startrow=2)
    with pytest.raises(InputError, match="--sheet"):
        analyse("data.xlsx", "zone")
    with pytest.raises(InputError, match=r'\(Two\), row 7, column "x1"'):
        analyse("data.xlsx", sheet="two")
    assert analyse("data.xlsx", sheet="two", missing=["<0.05"]).n == 29


@pytest.mark.parametrize("ending", ["sav", "dta"])
def test_value_labels_name_and_order_the_groups(ending):
    codes = {"zone3": 1, "Cañas": 2, "São João": 3}
    table = FRAME.with_columns(pl.col("zone").replace_strict(codes)).to_pandas()
    write = getattr(pyreadstat, f"write_{ending}")
    write(table, f"data.{ending}", variable_value_labels={"zone": {v: k for k, v in codes.items()}})
    result = analyse(f"data.{ending}")
    assert result.groups == tuple(codes)
    assert_allclose(result.eigenvalues, CLEAN.eigenvalues)


def test_parquet_frames_and_arrays_agree(in_pieces):
    FRAME.write_parquet("data[1].parquet")
    indexed = FRAME.to_pandas().set_index("site").convert_dtypes().astype({"zone": "category"})
    for data in ("data[1].parquet", FRAME.lazy(), indexed, FRAME.to_dict(as_series=False)):
        assert_clean(result := analyse(data))
        assert result.labels == CLEAN.labels
    assert_clean(analyse(FRAME[:, 1:4].to_numpy(), FRAME["zone"].to_list()))
    indexed.loc["s1", "x1"], indexed.loc["s2", "zone"] = pd.NA, None
    assert (analyse(indexed).n, analyse(indexed).supplementary.labels) == (28, ("s2",))


@pytest.mark.parametrize("ending", ["xlsx", "parquet", "sav"])
def test_a_damaged_file_gets_a_message(ending):
    start = {"xlsx": b"PK\x03\x04", "parquet": b"PAR1", "sav": b"$FL2"}[ending]
    with pytest.raises(InputError, match="does not open"):
        read(start + b"x" * 50, name=f"data.{ending}")


def test_python_values_mean_what_they_seem_to():
    table = (
        FRAME.to_pandas()
        .assign(effort=np.arange(30) % 3 + 1.5)
        .set_index(pd.Index(7 * np.arange(30), name="plot"))
    )
    weighted = analyse(table, table.zone, weights=table.effort, missing=[-999], components=np.int64(3))
    assert_allclose(weighted.eigenvalues, analyse(FRAME, weights=table.effort.to_numpy()).eigenvalues)
    assert analyse(table, "zone", variables="x1").variables == ("x1",)
    with pytest.raises(InputError, match="index"):
        analyse(table[["x1", "x2"]][::-1], table.zone)
    for new in (table.iloc[0], FRAME.row(0)[1:4]):
        assert_allclose(CLEAN.transform(new), CLEAN.individual_coordinates[:1])


def test_a_labelled_new_sample_is_never_passed_over():
    Path("new.csv").write_text("site,x1,x2,x3\nA,1,2,3\n\nB,,,\nC,4,5,6\n")
    with pytest.raises(InputError, match="line 4"):
        CLEAN.predict("new.csv")


def test_standard_input():
    done = run(COMMAND, "build", "-", input=text())
    assert f"{CLEAN.eigenvalues[0]:.4f}" in done.stdout


def test_limits_refuse_with_a_remedy():
    with pytest.raises(InputError, match="more than 200 distinct values"):
        analyse(sample(n=900), "x1")
    with pytest.raises(InputError, match="limit is 100000"):
        analyse(np.random.default_rng(0).normal(size=(6, 100_001)), [1, 2] * 3)
    with pytest.raises(InputError, match="limit for a name is 200"):
        analyse(FRAME.rename({"x1": "x" * 201}))


def test_weights_must_be_positive():
    weights = np.ones(30)
    weights[4] = 0
    assert [(item.reason, item.lines) for item in analyse(FRAME, weights=weights).left_out] == [
        ("weightless", (5,))
    ]
    with pytest.raises(InputError, match=r"row 1.*negative"):
        analyse(FRAME, weights=-weights)
