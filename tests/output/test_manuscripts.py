"""Four documents as their authors start them: a raw sheet, settings, and make."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from addreport.cli.commands import main


def sheet(groups, columns, size, seed):
    """Each group is high in one of the columns."""
    random, codes = np.random.default_rng(seed), np.arange(size * len(groups)) // size
    values = 20 + random.normal(size=(len(codes), len(columns))) + 4 * np.eye(len(columns))[codes]
    return pl.DataFrame(values.round(2), columns), pl.Series(groups).gather(codes)


def made(frame, *options, **saving):
    """The words of the PDF, which has no overfull line and no undefined reference."""
    frame.write_csv("sheet.csv", **saving)
    assert main(["init", "sheet.csv", *options]) == 0
    subprocess.run(["make", f"ADDREPORT={Path(sys.executable).with_name('addreport')}"], check=True)
    log = Path("paper.log").read_text(encoding="latin-1")
    assert not re.search(r"Overfull .* at lines|There were undefined", log)
    words = subprocess.run(["pdftotext", "paper.pdf", "-"], check=True, capture_output=True).stdout.decode()
    return " ".join(words.split())


def test_water_chemistry_for_elsevier():
    ions = ["EC (uS/cm)", "SO42- (mg/L)", "NO3- (mg/L)", "As (ug/L)", "d18O (permil)"]
    values, aquifers = sheet(["Alluvial", "Karst", "Volcanic"], ions, 18, seed=1)
    remarks = ["field duplicate" if row in (3, 21) else None for row in range(54)]
    frame = values.with_columns(
        Sample=pl.Series([f"W{row // 2}{'ab'[row % 2]}" for row in range(54)]),
        Well=pl.Series([f"W{row // 2}" for row in range(54)]),
        Aquifer=aquifers,
        Remarks=pl.Series(remarks),
    )
    options = ["--group", "Aquifer", "--id", "Sample", "--cluster", "Well", "--transform", "EC:As=log10"]
    words = made(frame, "--class", "elsarticle", *options, "--where", "Remarks != field duplicate")
    assert "three aquifers (52 samples in 27 wells)" in words
    assert "The two samples marked “field duplicate” (remarks) were excluded." in words
    assert "SO42-" not in words and "permil" not in words and " rows " not in words


def test_taxonomy_in_two_columns():
    traits = ["head_length_mm", "eye_diameter_mm", "body_depth_mm", "snout_length_mm"]
    values, taxa = sheet(["C. altus", "C. macrops", "hybrids"], traits, 25, seed=2)
    types = {0: "holotype", 30: "lectotype"}
    frame = values.with_columns(
        specimen=pl.Series([types.get(row, f"MNH {1200 + row}") for row in range(75)]),
        taxon=taxa.scatter(list(types), None),
    )
    options = ["--group", "taxon", "--id", "specimen", "--italic-groups", "--style", "bw"]
    named = ["--supplementary-noun", "types", "--label", "holotype,lectotype"]
    words = made(frame, "--class", "IEEEtran", *options, *named)
    assert "two supplementary types" in words and "Types" in words
    assert "holotype" in words and "lectotype" in words
    assert "Head length (mm)" in words and "_mm" not in words and "hybrids taxa" not in words


def test_psychology_in_apa_style():
    scales = ["Anxiety", "Depression", "Perceived stress"]
    values, attendance = sheet(["Completed", "Dropped out", "Never attended"], scales, 30, seed=3)
    frame = values.with_columns(
        Participant=pl.Series([f"P{row}" for row in range(90)]), Attendance=attendance
    )
    words = made(frame, "--class", "apa7", "--group", "Attendance")
    for expected in (
        "groups defined by attendance",
        "With the first function removed",
        "the centroids were",
        "In the original sample",
        "the “Never attended” group",
    ):
        assert expected in words
    assert "Mean variable" not in words and "Σ" not in words


@pytest.mark.parametrize("document", ["thesis", "beamer"])
def test_a_spanish_thesis_and_its_slides(document):
    traits = ["Longitud del pico (mm)", "Altura del pico (mm)", "Masa corporal (kg)"]
    values, colonies = sheet(["Cabo Norte", "Isla Grande", "Punta Brava"], traits, 20, seed=4)
    options = ["--class", document, "--language", "es", "--individual-noun", "ave"]
    words = made(values.with_columns(Colonia=colonies), *options, separator=";", decimal_comma=True)
    assert "Se compararon tres colonias (60 aves)" in words
    assert "por Longitud" not in words and "con Longitud" not in words and "dejando uno" not in words
    assert ("ejes discriminantes." in words) == (document == "thesis")
