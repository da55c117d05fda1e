"""Line patterns, logarithmic boxes, and the place of the legend."""

from pathlib import Path

import numpy as np
import pdfplumber
import polars as pl
import pytest
from numpy.testing import assert_allclose

from addreport import analyse, write_report
from addreport.document.figure import Look
from addreport.document.numbers import Notation
from addreport.figures.dashes import as_strokes
from addreport.figures.model import BLACK, Pen
from addreport.figures.model import Path as Line
from addreport.figures.style import Palette
from addreport.figures.ticks import logarithmic_axis
from tests.figures.drawn import BIG_POINTS_PER_POINT, Ink, laid_out, name_of, ship_out, words
from tests.figures.sheets import TRAITS, herbarium, water
from tests.support import sample

LOOK = Look("bw", "times", (None,) * 20, Notation())


def test_twenty_outlines_differ_without_colour():
    assert len({Palette(LOOK).outline(group).dashes for group in range(20)}) == 20


@pytest.mark.parametrize(
    ("name", "outline"), [("plane-1-2", "ellipse"), ("plane-1-2", "hull"), ("roc", None)]
)
def test_the_legend_shows_the_line_of_each_group(iris, name, outline):
    layout = laid_out(iris, name, style="bw", outline=outline, roc=True)
    drawn = [path.pen for path in layout.charts[0].paths if path.pen.group is not None]
    assert [key.pen for key in layout.legend.keys] == drawn and len({pen.dashes for pen in drawn}) == 3


@pytest.mark.parametrize("back_end", ["pgfplots", "picture", "matplotlib"])
def test_the_page_has_the_patterns_in_the_frame_and_in_the_legend(iris, back_end):
    write_report(iris, style="bw", figures=back_end)
    ship_out(["plane-1-2"])
    foot = laid_out(iris, "plane-1-2", style="bw").charts[0].frame.bottom
    with pdfplumber.open("host.pdf") as pdf:
        lines = [line for line in (*pdf.pages[0].lines, *pdf.pages[0].curves) if not line["fill"]]
    lines = [line for line in lines if abs(line["linewidth"] - 0.55) < 0.01]
    for is_in_frame in (True, False):
        own = [line for line in lines if (line["y0"] > foot - 1) == is_in_frame]
        if back_end == "picture":
            inks = [np.hypot(*np.diff(line["pts"], axis=0).T).sum() / BIG_POINTS_PER_POINT for line in own]
        else:
            inks = [line["dash"][0][0] for line in own if line["dash"] and line["dash"][0]]
        assert {3.5, 0.7} <= {round(ink, 1) for ink in inks}


def test_the_web_page_has_the_patterns(iris):
    write_report(iris, style="bw", html=True)
    assert 'stroke-dasharray="3.5 2.0"' in Path("out/report.html").read_text(encoding="utf-8")


def test_a_dash_turns_a_corner():
    corner = Line([np.array([(0.0, 0), (6, 0), (6, 6)])], Pen("line", BLACK, dashes=(3, 2)))
    expected = [[[0, 0], [3, 0]], [[5, 0], [6, 0], [6, 2]], [[6, 4], [6, 6]]]
    assert [np.unique(piece, axis=0).tolist() for piece in as_strokes(corner).pieces] == expected


def test_twenty_jagged_curves_fit_the_memory_of_tex():
    random, groups = np.random.default_rng(0), np.arange(100) % 20
    names = [str(1000 + j) for j in range(600)]
    result = analyse(random.normal(size=(100, 600)), groups, names=names, permutations=0)
    write_report(result, style="bw", pdf=True)
    assert Path("out/figures/spectra.tex").exists() and Path("out/report.pdf").stat().st_size


@pytest.mark.parametrize(("transform", "offset"), [("log", 0), ("log10", 0), ("clr", 0), ("log1p", 1)])
def test_boxes_follow_a_logarithmic_transform(transform, offset):
    # On the logarithmic scale only 0.001 is far; on the plain one, only 250.
    values = np.array([0.001, 8, 10, 15, 20, 30, 40, 60, 250])
    frame = sample(n=18, p=2).with_columns(x1=np.tile(values, 2), zone=np.repeat(["a", "b"], 9))
    layout = laid_out(analyse(frame, transform=transform, independent=True), "boxes")
    chart = layout.charts[0]
    box = 10 ** chart.paths[0].pieces[0][:, 0] - offset
    assert_allclose(np.unique(box), [8, 10, 40, 250])
    assert_allclose(10 ** chart.points[0].positions[:, 0] - offset, [0.001, 0.001])
    ticks = chart.frame.x.ticks
    assert_allclose([10**tick.value - offset for tick in ticks], [float(name_of(tick)) for tick in ticks])
    assert "For all variables, the scale is" in words(layout.caption)


def test_only_the_transformed_boxes_are_logarithmic():
    layout = laid_out(analyse(sample(), transform={"x2": "log"}), "boxes")
    assert [chart.frame.x.high < 2 for chart in layout.charts] == [False, True, False]
    assert "For x2, the scale is logarithmic" in words(layout.caption)


@pytest.mark.parametrize("length", [23, 46, 200])
@pytest.mark.parametrize(("offset", "lows"), [(0, [-9.3, -2, 0.4, 11]), (1, [-0.5, -0.05, 0.4, 2.95])])
def test_a_logarithmic_axis_of_any_range_has_distinct_ticks(length, offset, lows):
    for low in lows:
        for span in (0.001, 0.1, 0.7, 1.2, 3, 14):
            axis = logarithmic_axis((low, low + span), offset, length, (), LOOK)
            assert len({tick.lines for tick in axis.ticks}) == len(axis.ticks) > 1
            assert all(low - 1e-6 <= tick.value <= low + span + 1e-6 for tick in axis.ticks)


def test_a_binary_variable_has_no_box():
    layout = laid_out(analyse(herbarium(), permutations=0), "boxes")
    assert [words(chart.heading[0]) for chart in layout.charts] == TRAITS
    assert "Binary and qualitative variables are not shown." in words(layout.caption)
    binary = sample().with_columns((pl.col("^x.*$") > 20).cast(int))
    write_report(analyse(binary, variables=["x1", "x2", "x3"]))
    assert Path("out/figures/plane-1-2.tex").exists() and not Path("out/figures/boxes.tex").exists()


@pytest.mark.parametrize("back_end", ["pgfplots", "picture", "matplotlib"])
def test_the_legend_of_three_panels_takes_the_fourth_cell(back_end):
    result = analyse(water(36, 0, 0.5), transform="log10")
    write_report(result, figures=back_end, width="440pt")
    ship_out(["overview-1-2"], width="440pt")
    layout = laid_out(result, "overview-1-2", 440)
    _, above, beside = (chart.frame for chart in layout.charts)
    with pdfplumber.open("host.pdf") as pdf:
        boxes = np.vstack([Ink.of(pdf.pages[0]).boxes_of(name) for name in result.groups])
    assert len(boxes) == 4 and (boxes[:, :2] > (above.left, beside.bottom)).all()
    assert (boxes[:, 2:] < (above.left + above.width, beside.bottom + beside.height)).all()
    assert words(layout.caption).count("Each ellipse") == 1
