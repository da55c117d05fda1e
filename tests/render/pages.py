"""Reading PDFs back, and seeded studies whose pages are hard to set."""

import re
import subprocess
from functools import cache

import pdfplumber
import polars as pl

from addreport import analyse
from addreport.document.inline import plain
from addreport.document.table import CompoundColumn, TextColumn
from addreport.options import ReportOptions
from addreport.report.compose import as_reported, compose
from tests.support import sample, squeezed

LONG_NAMES = {"x1": "A very long name of a variable " * 3, "x2": "no_spaces_" * 9, "x3": "Abcdefgh" * 12}


@cache
def study(name):
    match name:
        case "tight":
            return analyse(sample(1, 45, 6, 4, effect=6))
        case "two":
            return analyse(sample(2, 30, 4, 2))
        case "many":
            return analyse(sample(3, 72, 7, 9).with_columns(zone="Long group name " + pl.col("zone")))
        case "panels":
            return analyse(sample(8, 90, 11, 10))
        case "unequal":
            frame = sample(4, 130, 24, 3).with_columns(pl.col("x4") * 3000, pl.col("x5") / 700)
            few = (pl.col("zone") != "zone3") | (pl.col("zone").cum_count().over("zone") <= 4)
            return analyse(frame.filter(few).rename(LONG_NAMES))


def document_of(result, **options):
    settings = ReportOptions(**options)
    return compose(as_reported(result.analysis, settings), settings)


def cell_text(column, row, notation):
    if isinstance(column, TextColumn):
        return plain(column.cells[row], notation)
    if isinstance(column, CompoundColumn):
        parts = [(field, cell_text(field.column, row, notation)) for field in column.fields]
        return "".join(field.before + part + field.after for field, part in parts if part)
    return plain([column.number(row)], notation) if column.number(row) else ""


def missing_cells(table, notation, text):
    """Each row must stand in the text with its cells in order, after its name in every panel."""
    missing = []
    for row in range(table.rows):
        name = squeezed("".join(cell_text(column, row, notation) for column in table.stub))
        cells = [cell for column in table.columns if (cell := squeezed(cell_text(column, row, notation)))]
        while cells:
            found = next((k for k in range(len(cells), 0, -1) if name + "".join(cells[:k]) in text), 0)
            if not found:
                missing.append((table.name, name, cells[0]))
            cells = cells[max(found, 1) :]
    return missing


def page_texts(path):
    text = subprocess.check_output(["pdftotext", "-raw", path, "-"], encoding="utf-8")
    return [re.sub(r"(?m)^\d+\n\Z", "", page) for page in text.split("\f")[:-1]]


def words_and_rules(path, page=0):
    """The rules are the horizontal ones, from the top down."""
    with pdfplumber.open(path) as pdf:
        sheet = pdf.pages[page]
        rules = [item for item in [*sheet.lines, *sheet.rects] if item["height"] < 1.5 < item["width"]]
        return sheet.extract_words(return_chars=True, x_tolerance=1.5), sorted(
            rules, key=lambda rule: rule["top"]
        )


def complaints(log):
    return re.findall(r"Overfull.*|Missing character.*", log)
