"""The units that a sheet gives reach the tables, and cost no name its brackets."""

import re
import zipfile
from pathlib import Path

import pytest

from addreport import InputError, analyse
from addreport.cli.commands import main
from tests.tidy.sheets import ROWS, offered, question, tidied, write


def sheet(units, names=("a", "b", "c"), rows=ROWS[1:]):
    return [["name", "zone", *names], ["", "", *units], *rows]


def stubs(latex):
    return [name for name in re.findall(r"(?m)^ +(\w[^&\n]*?) +&.*\d", latex) if name != "Variable"]


@pytest.mark.parametrize(
    ("row", "units"),
    [
        (["mm", "", "%"], {"a": "mm", "c": "%"}),
        (["(mg/kg)", "[µS/cm]", "-"], {"a": "mg/kg", "b": "µS/cm"}),
        (["g/100 g", "mm Pfund", "ºBrix"], {"a": "g/100 g", "b": "mm Pfund", "c": "ºBrix"}),
        (["ICP", "XRF", "ICP"], {}),
        (["mean", "median", "min"], {}),
    ],
)
def test_a_row_under_the_header_is_of_units_if_most_are_usual(row, units):
    table = tidied(sheet(row))
    assert (table.units, table.rows) == (units, 24)


def test_they_are_printed_once_and_give_way_to_the_authors():
    result = analyse(write(sheet(["mg kg-1", "g", "mm"], ["Zinc", "Mass (g)", "Tail (base)"])))
    assert stubs(result.latex("descriptives")) == ["Zinc (mg kg-1)", "Mass (g)", "Tail (base) (mm)"]
    changed = result.latex("descriptives", units={"Zinc": "ppm"}, variable_names={"Tail (base)": "Rump"})
    assert stubs(changed) == ["Zinc (ppm)", "Mass (g)", "Rump (mm)"]
    assert "kg\\textsuperscript" in result.latex("descriptives", typeset_names=True)


def test_a_unit_does_not_replace_the_brackets_that_tell_two_names_apart():
    names, expected = ["Wing (left)", "Wing (right)", "Tail"], ["Wing (left) (mm)", "Wing (right) (mm)"]
    header = ["name", "zone", *names]
    in_cells = [header, *([*row[:2], *(f"{value} mm" for value in row[2:])] for row in ROWS[1:])]
    assert stubs(analyse(write(in_cells)).latex("descriptives"))[:2] == expected
    given = analyse(write([header, *ROWS[1:]])).latex("descriptives", units=dict.fromkeys(names, "mm"))
    assert stubs(given)[:2] == expected


def test_stacked_tables_in_other_units_are_asked_about():
    paths = (
        write(sheet(["mm", "ppm", "g"], rows=ROWS[1:13]), "first.csv"),
        write(sheet(["mm", "%", "g"], rows=ROWS[13:]), "second.csv"),
    )
    assert 'second.csv, line 2: "b" is in % here, and in ppm above.' in question(paths, group="zone")
    table = tidied(paths, group="zone", **offered(paths, group="zone")[0][1])
    assert (table.units["b"], table.rows) == ("ppm", 24)


def test_new_samples_in_other_units_are_asked_about():
    new = write(sheet(["cm", "ppm", "g"], rows=ROWS[1:4]), "new.csv")
    with pytest.raises(InputError, match=r"in cm, and those of data\.csv in mm"):
        analyse(write(sheet(["mm", "ppm", "g"])), supplementary=new)


def test_an_archive_of_the_used_part_keeps_them():
    write(sheet(["mm", "ppm", "g"]))
    Path("addreport.toml").write_text('data = "data.csv"\n[variable_names]\nc = "Mass (kg)"')
    assert main(["build"]) == 0 and main(["archive", "--used-only"]) == 0
    zipfile.ZipFile("archive.zip").extractall("reader")
    assert main(["build", "--settings", "reader/addreport.toml", "--out", "again"]) == 0
    for folder in ("out", "again"):
        assert stubs(Path(folder, "tables/descriptives.tex").read_text()) == [
            "a (mm)",
            "b (ppm)",
            "Mass (kg)",
        ]
