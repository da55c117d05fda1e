"""Figures as the compiled PDF has them."""

import re
from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np
import pdfplumber
import polars as pl
import pytest
from msgspec.structs import replace
from numpy.testing import assert_allclose

from addreport import analyse, write_report
from addreport.figures.layout import lay_out
from tests.figures.drawn import BIG_POINTS_PER_POINT, Ink, along, distances, name_of, ship_out, specifications
from tests.support import EXAMPLES, arrays, pdf_text, sample, squeezed

BACK_ENDS = ["pgfplots", "picture", "matplotlib"]


def unequal():
    frame = sample(7, 56, 5, 2, 1.2)
    zones = np.repeat(["large", "middling", "small", "single"], [38, 12, 5, 1])
    shifts = pl.Series(np.repeat([0, 3, -3, 6], [38, 12, 5, 1]))
    return frame.with_columns(zone=zones, x1=pl.col("x1") + shifts, x2=pl.col("x2") + shifts**2 / 4)


def long_names():
    names = {f"x{j}": f"Dissolved organic matter {j} (mg/L)" for j in range(1, 5)}
    return sample(6, 24, 4, 3).rename(names).with_columns(zone=pl.col("zone") + " of the upper basin")


DATA = {
    "tight": lambda: sample(3, 48, 8, 4, 8).with_columns(site="Site-" + pl.col("site")),
    "many": lambda: sample(4, 60, 6, 12, 2),
    "unequal": unequal,
    "long names": long_names,
    "rivers": lambda: EXAMPLES / "rivers/SYNTHETIC.TXT",
    "two groups": lambda: sample(2, 30, 4, 2),
}
# Every kind of data, typeface and style meets at least two back ends.
CASES = [
    ("tight", "pgfplots", 345, {}),
    ("tight", "picture", 440, {"font": "times", "outline": "hull"}),
    ("many", "picture", 345, {"style": "bw"}),
    ("many", "pgfplots", 252, {"font": "sans", "style": "bw", "outline": "star"}),
    ("unequal", "picture", 252, {"language": "fr"}),
    ("unequal", "matplotlib", 345, {"font": "sans"}),
    ("long names", "pgfplots", 252, {"font": "times"}),
    ("long names", "matplotlib", 440, {}),
    ("rivers", "pgfplots", 440, {"style": "paper", "language": "es"}),
    ("rivers", "picture", 229, {"style": "paper", "font": "sans"}),
    ("two groups", "pgfplots", 345, {}),
    ("two groups", "picture", 252, {"language": "pt"}),
]

# Here some labels that must be printed have no place on their own side, or nearest to their own group.
CROWDED = [("many", 345), ("rivers", 229)]


@cache
def analysed(data):
    return analyse(DATA[data](), permutations=19)


@pytest.mark.parametrize(("data", "back_end", "width", "options"), CASES, ids=str)
def test_labels_and_leaders_keep_their_places_and_margins(data, back_end, width, options):
    write_report(analysed(data), figures=back_end, width=f"{width}pt", **options)
    figures = specifications(analysed(data), **options)
    wanted = ("overview-1-2", "overview-1", "plane-1-2", "axis-1", "arrows-1-2", "boxes")
    names = [name for name in wanted if name in figures]
    log = ship_out(names, width=f"{width}pt")
    assert ("tikz.sty" in log) == (back_end == "pgfplots")
    with pdfplumber.open("host.pdf") as pdf:
        for page, name in zip(pdf.pages, names, strict=True):
            layout, ink = lay_out(figures[name], width), Ink.of(page)
            size = np.array([page.width, page.height]) / BIG_POINTS_PER_POINT
            assert_allclose(size, [width, layout.height], atol=1)
            assert all(c["x0"] > -0.1 and c["x1"] < page.width + 0.1 for c in page.chars if c["upright"])
            assert len(ink.leaders) == sum(bool(label.leader) for c in layout.charts for label in c.labels)
            for chart in layout.charts:
                check_chart(chart, ink, is_crowded=(data, width) in CROWDED)


def check_chart(chart, ink, is_crowded):
    frame = chart.frame
    markers = [(at, some.marker) for some in chart.points for at in frame.to_page(some.positions)]
    assert all(ink.has_marker(at, marker) for at, marker in markers)
    if not chart.labels:
        return
    boxes = np.array([ink.box_of(label, frame) for label in chart.labels])
    for a, b in combinations(boxes, 2):
        assert (a[2:] <= b[:2]).any() or (b[2:] <= a[:2]).any()
    low, high = frame.to_page(frame.limits)
    assert (boxes[:, :2] > low).all() and (boxes[:, 2:] < high).all()
    if is_crowded:
        return
    leaders = [line for line in ink.leaders if (low <= line).all() and (line <= high).all()]
    for line in leaders:
        assert np.hypot(*(line[1] - line[0])) < 32
        assert all(distances(box, along(line)[:-8]).min() > 0 for box in boxes)
    for one, other in combinations(leaders, 2):
        assert np.linalg.norm(along(one)[:, None] - along(other), axis=2).min() > 0.15
    for label, box in zip(chart.labels, boxes, strict=True):
        point = frame.to_page(label.point)
        # On its point's side of the vertical axis.
        assert (box[[0, 2]] > frame.origin[0]).tolist() == [label.point[0] >= 0] * 2, name_of(label)
        for arrows in chart.arrows:
            assert all(
                distances(box, along([frame.origin, tip])).min() > 0 for tip in frame.to_page(arrows.tips)
            )
        if markers:
            check_neighbours(label, point, box, markers, leaders)


def check_neighbours(label, point, box, markers, leaders):
    positions, reaches = np.array([at for at, _ in markers]), np.array([m.reach for _, m in markers])
    gaps = distances(box, positions) - reaches
    assert gaps.min() > -0.1, name_of(label)
    own = np.hypot(*(positions - point).T).argmin()
    if np.hypot(*(positions[own] - point)) > 0.01 or not markers[own][1].name[-1].isdigit():
        return
    # Styles are called "group 2", "barycentre 2" and so on.
    is_stranger = np.array([m.name.split()[-1] != markers[own][1].name.split()[-1] for _, m in markers])
    assert not is_stranger[gaps.argmin()] or gaps.min() > gaps[~is_stranger].min() - 1, name_of(label)
    if not label.leader:
        rivals = [i for i, (_, marker) in enumerate(markers) if i != own and marker.name.startswith("group")]
        assert (gaps[rivals] > gaps[own]).all() and gaps[own] < 4.5, name_of(label)
        return
    line = min(leaders, key=lambda line: np.abs(line - point - label.leader).max())
    assert np.hypot(*(line[0] - point)) < reaches[own] + 0.2 and distances(box, line[1:]).min() < 4.5
    passing = np.linalg.norm(along(line)[:, None] - positions[is_stranger], axis=2)
    assert (passing > reaches[is_stranger] - 0.2).all(), name_of(label)


def test_a_changed_limit_moves_labels_leaders_and_arrows_with_their_points(rivers):
    write_report(rivers)
    for name in ("plane-1-2", "circle-1-2"):
        path = Path(f"out/figures/{name}.tex")
        source = re.sub(r"xmax=[-0-9.]+", "xmax=6", path.read_text())
        path.write_text(re.sub(r"ymin=[-0-9.]+", "ymin=-4", source))
    ship_out(["plane-1-2", "circle-1-2"], width="400pt")
    figures = specifications(rivers)
    with pdfplumber.open("host.pdf") as pdf:
        plane, circle = map(Ink.of, pdf.pages)
    for name, ink in (("plane-1-2", plane), ("circle-1-2", circle)):
        (chart,) = lay_out(figures[name], 345).charts
        old = chart.frame
        frame = replace(old, x=replace(old.x, high=6), y=replace(old.y, low=-4))
        assert len(chart.labels) >= 8 and len(ink.boxes_of("5"))
        for label in chart.labels:
            ink.box_of(label, frame)
            if label.leader:
                assert np.abs(ink.leaders - frame.to_page(label.point) - label.leader).max((1, 2)).min() < 0.2
        for some in chart.points:
            assert all(ink.has_marker(at, some.marker) for at in frame.to_page(some.positions))


def test_pgfplots_figures_are_in_data_coordinates(iris):
    write_report(iris)
    circle, plane = (Path(f"out/figures/{name}-1-2.tex").read_text() for name in ("circle", "plane"))
    tips = np.array(re.findall(r"arrow\] \(0,0\) -- \((\S+),(\S+)\);", circle), dtype=float)
    assert_allclose(np.sort(tips, 0), np.sort(iris.correlations, 0), atol=6e-4)
    for group, members in enumerate(np.split(iris.individual_coordinates, 3), 1):
        (listed,) = re.findall(rf"\\addplot\[group {group}\] coordinates \{{(.*?)\}}", plane, re.S)
        assert_allclose(np.array(re.findall(r"\((.*?),(.*?)\)", listed), dtype=float), members, atol=6e-4)
    outside = re.sub(r"(?s)\\begin\{axis\}.*\\end\{axis\}", "", plane + circle.split("\\end{axis}")[1])
    assert not re.search(r"\\(draw|node|put|addplot)", outside)


@pytest.mark.parametrize(
    ("font", "face"), [("latin-modern", "LMRoman"), ("times", "NimbusRom"), ("sans", "NimbusSan")]
)
@pytest.mark.parametrize("back_end", ["pgfplots", "picture"])
def test_the_lettering_is_in_the_chosen_type_whatever_the_host_uses(iris, font, face, back_end):
    write_report(iris, font=font, figures=back_end, language="es")
    ship_out(["overview-1-2", "circle-1-2"], packages=r"\usepackage[spanish]{babel}\usepackage{bookman}")
    with pdfplumber.open("host.pdf") as pdf:
        assert all(face in char["fontname"] for char in pdf.pages[0].chars if char["text"].isalnum())
    assert all(squeezed(text) in pdf_text("host.pdf") for text in ("−0,5", "Eje 1", "setosa", "(b)"))


@pytest.mark.parametrize("back_end", BACK_ENDS)
@pytest.mark.parametrize("n", [6, 3000])
def test_any_size_compiles(n, back_end):
    values, groups = arrays(sample(1, n, 2, 3))
    new = np.array([[1e30, -1e30]])
    write_report(analyse(values, groups, supplementary=new), figures=back_end, pdf=True)
    assert squeezed("lies beyond the frame") in pdf_text("out/report.pdf")
    assert Path("out/figures/plane-1-2-points.png").exists() == (n > 2500 and back_end != "matplotlib")


@pytest.mark.parametrize("back_end", ["pgfplots", "picture"])
@pytest.mark.parametrize("separation", [1e-5, 1e4])
def test_tiny_and_huge_ranges_compile(separation, back_end):
    units = {"x1": 1e-9, "x2": 1e12, "x3": 3e3}
    shifted = [
        (pl.col(x) - pl.col(x).mean().over("zone") * (1 - separation)) * unit for x, unit in units.items()
    ]
    result = analyse(sample().with_columns(shifted), scaling="within")
    write_report(result, figures=back_end)
    ship_out(["overview-1-2", "arrows-1-2", "regions-1-2", "scree", "boxes"])
    assert "×10" in pdf_text("host.pdf")
