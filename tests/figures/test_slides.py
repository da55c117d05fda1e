"""A talk, as addreport init starts it."""

import re
from pathlib import Path

import pdfplumber
import pytest

from addreport import analyse, write_report
from addreport.cli.commands import main
from tests.figures.sheets import IONS, water
from tests.render.pages import complaints, page_texts
from tests.support import article, run, squeezed, typeset


def talk(frame, *options):
    frame.write_csv("water.csv")
    assert main(["init", "water.csv", "--class", "beamer", "--transform", "log10", *options]) == 0
    source = Path("paper.tex")
    source.write_text(source.read_text().replace(r"\maketitle", r"\maketitle\typeout{Line: \the\textwidth}"))
    done = run("make")
    assert done.returncode == 0, done.stdout + done.stderr
    log = Path("paper.log").read_text(errors="replace")
    assert complaints(log) == [] and "Shrunk" not in log and "Line: 421." in log
    return [squeezed(page) for page in page_texts("paper.pdf")]


@pytest.mark.parametrize("back_end", ["pgfplots", "picture", "matplotlib"])
def test_a_talk_has_larger_lettering_panels_side_by_side_and_every_row(back_end):
    pages = talk(water(), "--language", "es", "--figures", back_end)
    assert all(squeezed(ion) in pages[1] and squeezed(ion) in "".join(pages[2:4]) for ion in IONS)
    with pdfplumber.open("paper.pdf") as pdf:
        chars = pdf.pages[1].chars
    first, second = (chars[m.start()] for m in re.finditer(r"\([ab]\)", "".join(c["text"][0] for c in chars)))
    assert abs(first["top"] - second["top"]) < 0.1 and second["x0"] - first["x0"] > 150
    assert first["size"] > 1.04 * 8 and first["matrix"][0] == pytest.approx(1.2, abs=0.01)


def test_three_panels_get_a_slide_each():
    pages = talk(water(36, 0, 0.5))
    assert ["Cross-validated" in page for page in pages[1:4]] == [False, True, False] and "SiO2" in pages[3]


@pytest.mark.parametrize(("ratio", "width"), [("169", "398pt"), ("43", "307pt")])
def test_the_widths_in_the_manual_fit_a_slide(ratio, width):
    write_report(analyse(water(), transform="log10"), slides=True, width=width, figures="picture")
    names = ("overview-1-2", "plane-1-2", "circle-1-2", "regions-1-2", "scree")
    frames = "".join(rf"\begin{{frame}}{{Title}}\input{{out/figures/{name}}}\end{{frame}}" for name in names)
    log = typeset(Path(), article(frames).replace("{article}", f"[aspectratio={ratio}]{{beamer}}"))
    assert complaints(log) == [] and "Shrunk" not in log
