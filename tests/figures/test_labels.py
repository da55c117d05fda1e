"""Labels that matter are printed, however little room there is."""

import re
from functools import cache
from itertools import combinations

import numpy as np
import pdfplumber
import polars as pl
import pytest

from addreport import InputError, analyse, write_report
from addreport.figures.layout import lay_out
from addreport.options import ReportOptions
from addreport.report.context import Context
from addreport.report.figures import all_figures
from tests.figures.drawn import Ink, laid_out, name_of, names_in, ship_out, specifications, words
from tests.figures.sheets import IONS, TYPES, herbarium, water
from tests.support import pdf_text, sample, squeezed

LONG = {f"x{j}": f"Dissolved organic matter {j}" for j in range(1, 25)}


@cache
def analysed(name):
    match name:
        case "water":
            return analyse(water(), transform="log10", permutations=0)
        case "herbarium":
            return analyse(herbarium(), permutations=0)
        case "long":
            return analyse(sample(3, 200, 24).rename(LONG), permutations=0)


def named(layout, chart=0):
    """With the key's names in place of its numbers."""
    key = dict(re.findall(r"\((\d+)\) (.+?)(?=, \(|$)", " ".join(map(words, layout.footnote))))
    return {key.get(name, name) for name in names_in(layout.charts[chart])}


def row_names(chart):
    return [name_of(tick) for tick in chart.frame.y.ticks]


@pytest.mark.parametrize("width", [160, 252, 345, 516])
def test_every_ion_and_every_spring_is_named_and_the_transform_is_said_once(width):
    overview, arrows = (laid_out(analysed("water"), name, width) for name in ("overview-1-2", "arrows-1-2"))
    assert named(overview, 0) >= {f"Spring {i}" for i in range(1, 7)} and named(overview, 1) == set(IONS)
    assert all(len(named(arrows, k) & set(IONS)) == len(arrows.charts[k].arrows[0].tips) for k in (0, 1))
    for caption in (words(overview.caption), words(arrows.caption)):
        assert caption.count("log₁₀") == caption.count("applied to all variables.") == 1
        assert "label" not in caption.lower()


@pytest.mark.parametrize(
    ("transform", "expected"),
    [
        (dict.fromkeys(IONS[1:], "log"), "Natural logarithms were taken of all variables except pH."),
        (
            {"As": "log10", "Li": "log10", "U": "sqrt"},
            "A log₁₀ transformation was applied to As and Li. Square roots were taken of U.",
        ),
    ],
)
def test_the_caption_says_which_variables_are_transformed(transform, expected):
    circle = laid_out(analyse(water(), transform=transform, permutations=0), "circle-1-2")
    assert words(circle.caption).endswith(expected) and named(circle) == set(IONS)


@pytest.mark.parametrize("option", ["label", "highlight"])
@pytest.mark.parametrize("width", [160, 252, 516])
def test_types_in_the_thick_of_their_taxa_are_named_on_every_plane(option, width):
    wanted = [*TYPES, "MA 1007"]
    figures = specifications(analysed("herbarium"), **{option: wanted})
    for name in ("overview-1-2", "plane-1-2", "regions-1-2", "biplot-1-2"):
        layout = lay_out(figures[name], width)
        rings = [some for some in layout.charts[0].points if some.marker.name == "highlight"]
        assert named(layout) >= set(wanted) and len(rings) == 4 * (option == "highlight")


def test_highlights_add_to_what_is_shown_and_labelled():
    result = analysed("water")
    plane = laid_out(result, "plane-1-2", show_individuals=["PZ-1"], label=["none"], highlight=["pz-9"])
    assert named(plane) == {"PZ-9"} and "the figure shows 2." in words(plane.caption)
    with pytest.raises(InputError, match='--highlight: there is no individual "PZ-99"'):
        specifications(result, highlight=["PZ-99"])
    with pytest.raises(InputError, match="choose 181 individuals"):
        specifications(analysed("long"), label=[f"s{i + 1}" for i in range(181)])


def test_labels_along_a_single_axis_are_kept():
    wanted = [f"s{i}" for i in range(1, 13)]
    assert named(laid_out(analyse(sample(n=300, r=2)), "overview-1", 252, highlight=wanted)) >= set(wanted)


def test_new_samples_take_their_noun_and_can_be_left_off():
    def crosses(**options):
        layout = laid_out(analysed("herbarium"), "plane-1-2", **options)
        drawn = [some.positions for some in layout.charts[0].points if some.marker.name == "supplementary"]
        return sum(map(len, drawn)), words(layout.legend.keys[-1].lines[0])

    assert crosses() == (5, "Supplementary") and crosses(hide_supplementary=True) == (0, "C. clara")
    assert crosses(hide_supplementary=True, highlight=TYPES, supplementary_noun=["type"]) == (3, "Types")


@pytest.mark.parametrize("r", [2, 3])
def test_a_variable_that_the_prose_names_is_drawn_however_weak(r):
    result = analyse(sample(n=300, p=45, r=r), permutations=0)
    weakest = int(np.argmin((result.correlations**2).sum(1)))
    name, context = result.variables[weakest], Context(result.analysis, ReportOptions())

    def shown():
        found = []
        for key, figure in all_figures(context).items():
            charts = lay_out(figure, 252).charts
            if key == "boxes":
                found.append(any(words(chart.heading[0]) == name for chart in charts))
            elif key.startswith(("circle", "biplot", "mean", "bars")):
                found.append(name in {*named(lay_out(figure, 252)), *row_names(charts[0])})
        return found

    assert shown() == [False] * (2 * r - 2)
    context.variable(weakest)
    assert shown() == [True] * (2 * r - 2)
    assert "best" not in words(all_figures(context)["boxes"].caption)


def test_all_the_variables_that_are_asked_for_are_drawn():
    wanted = [f"x{j}" for j in range(1, 35)]
    three, two = (analyse(sample(n=300, p=45, r=r), permutations=0) for r in (3, 2))
    assert named(laid_out(three, "biplot-1-2", 252, show_variables=wanted)) == set(wanted)
    assert len(laid_out(three, "boxes", 252, show_variables=wanted).charts) == 34
    assert set(row_names(laid_out(two, "overview-1", 252, show_variables=wanted).charts[1])) == set(wanted)


@pytest.mark.parametrize("back_end", ["pgfplots", "picture", "matplotlib"])
def test_the_page_has_every_name_or_its_number_and_none_lies_on_another(back_end):
    options = {"label": [f"s{i}" for i in range(1, 31)], "width": "252pt"}
    write_report(analysed("long"), figures=back_end, **options)
    ship_out(["overview-1-2"], packages=r"\textheight700pt", width="252pt")
    layout = laid_out(analysed("long"), "overview-1-2", 252, **options)
    assert layout.footnote and named(layout) == set(options["label"]) and named(layout, 1) == {*LONG.values()}
    assert all(squeezed(words(line)) in pdf_text("host.pdf") for line in layout.footnote)
    with pdfplumber.open("host.pdf") as pdf:
        ink = Ink.of(pdf.pages[0])
    boxes = [ink.box_of(label, chart.frame) for chart in layout.charts for label in chart.labels]
    assert all((a[2:] <= b[:2]).any() or (b[2:] <= a[:2]).any() for a, b in combinations(boxes, 2))


def test_the_key_takes_no_number_that_is_a_label():
    frame = sample(3, 200, 4).with_columns(site=pl.Series([*"123", *(f"Long name {i}" for i in range(197))]))
    layout = laid_out(analyse(frame, id="site"), "plane-1-2", 200, label=frame["site"][:40].to_list())
    assert words(layout.footnote[0]).startswith("(4) ") and named(layout) == set(frame["site"][:40])
