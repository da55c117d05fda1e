"""Figures from the library."""

import subprocess
import sys
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose

from addreport import InputError, write_report
from tests.support import IRIS, pdf_text, run


def fonts(path):
    return subprocess.check_output(["pdffonts", path], text=True)


def test_the_back_end_writes_three_formats(iris):
    write_report(iris, figures="matplotlib")
    starts = [Path(f"out/figures/plane-1-2.{kind}").read_bytes()[:4] for kind in ("pdf", "svg", "png")]
    assert starts == [b"%PDF", b"<?xm", b"\x89PNG"]


def test_the_axes_are_ordinary_ones_in_data_units(iris):
    figure = iris.figure(width="3in", language="fr")
    (axes,) = figure.axes
    assert_allclose(figure.get_figwidth(), 3)
    drawn = np.vstack([line.get_xydata() for line in axes.lines if line.get_label().startswith("_group")])
    assert_allclose(drawn, iris.individual_coordinates)
    assert axes.get_xlim()[0] < drawn[:, 0].min() < drawn[:, 0].max() < axes.get_xlim()[1] < 3
    title = axes.set_title("My flowers")
    axes.set_xlabel("Size")
    figure.savefig("mine.pdf")
    assert all(text in pdf_text("mine.pdf") for text in ("Myflowers", "Size", "Axe2", "setosa"))
    assert "Axe1" not in pdf_text("mine.pdf")
    figure.draw_without_rendering()
    assert title.get_window_extent().y1 <= figure.bbox.y1
    assert "Type 3" not in fonts("mine.pdf") and matplotlib.rcParams["pdf.fonttype"] == 3


def test_it_draws_into_the_callers_axes(rivers):
    figure = Figure((9, 4))
    left, right = figure.subplots(1, 2)
    assert rivers.figure("overview-1-2", ax=[left, right]) is figure
    assert {text.get_text() for text in right.texts} == set(rivers.variables)
    figure.savefig("mine.pdf")
    assert "Type 3" not in fonts("mine.pdf")
    with pytest.raises(InputError, match="2 panels"):
        rivers.figure("overview-1-2", ax=left)


def test_names_in_latex_are_set_without_tex(iris):
    sources = [r"\emph{Iris set-osa} 5\%", r"NO\textsubscript{3}\textsuperscript{-}", r"$\delta^{13}$C"]
    names = {group: {"latex": source} for group, source in zip(iris.groups, sources, strict=True)}
    iris.figure(group_names=names).savefig("mine.pdf")
    assert all(text in pdf_text("mine.pdf") for text in ("Irisset", "osa5%", "NO3", "13C"))
    assert "\\" not in pdf_text("mine.pdf") and "Italic" in fonts("mine.pdf")
    with pytest.raises(InputError, match="cannot be set without TeX"):
        iris.figure(group_names={"setosa": {"latex": r"\mine{x}"}})


def test_a_back_end_inherited_from_jupyter_does_no_harm():
    script = f"import addreport; addreport.analyse({str(IRIS)!r}).figure().savefig('plane.png')"
    done = run(sys.executable, "-c", script, env={"MPLBACKEND": "no-such-back-end"})
    assert (done.returncode, done.stderr) == (0, "") and Path("plane.png").exists()
