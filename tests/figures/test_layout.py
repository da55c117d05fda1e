"""The geometry of laid-out figures."""

import numpy as np
import polars as pl
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from addreport import InputError, analyse
from addreport.document.figure import Look
from addreport.document.metrics import text_width, wrap
from addreport.document.numbers import Notation
from addreport.figures.layout import lay_out
from addreport.figures.outlines import density, ellipse_radii
from addreport.figures.style import Palette
from tests.figures.drawn import laid_out, names_in, specifications, words
from tests.support import arrays, sample


def individuals_drawn(chart):
    return np.vstack([some.positions for some in chart.points if some.marker.name.startswith("group")])


@pytest.mark.parametrize("seed", range(6))
def test_a_panel_gives_up_many_spare_labels_and_a_figure_of_its_own_keeps_those_that_fit(seed):
    # From loose clouds to groups that shrink to dots.
    result = analyse(sample(seed, 60, 20, 3 + seed % 3, effect=[0.2, 1, 8][seed % 3]), permutations=0)
    panel, alone = (laid_out(result, name, 252) for name in ("overview-1-2", "plane-1-2"))
    assert names_in(panel.charts[0]) < names_in(alone.charts[0]) and len(panel.charts[0].labels) < 6
    assert "label" not in words(panel.caption + alone.caption).lower()


@pytest.mark.parametrize(
    ("name", "width"), [("overview-1-2", 345), ("overview-1-2", 440), ("arrows-1-2", 440)]
)
def test_a_fan_of_few_arrows_is_named_in_a_panel(iris, name, width):
    charts = [chart for chart in laid_out(iris, name, width).charts if chart.arrows]
    assert charts and all(
        names_in(chart) >= {name.removesuffix(" (cm)") for name in iris.variables} for chart in charts
    )


@pytest.mark.parametrize("width", [345, 400, 440])
def test_room_for_a_fan_leaves_room_for_the_names_on_the_other_side(width):
    rng, groups = np.random.default_rng(0), np.repeat([0, 1, 2], 40)
    centres = np.array([[-3, -3, 3, 0], [3, 3, -3, 0], [0, 0, 0, 4]])
    names = ["Flipper Length", "Body Weight", "Culmen Depth", "Isotope"]
    result = analyse(centres[groups] + rng.normal(size=(120, 4)), groups, names=names, permutations=0)
    assert names_in(laid_out(result, "overview-1-2", width).charts[1]) >= set(names)


@pytest.mark.parametrize("width", [345, 440])
def test_a_study_of_usual_size_keeps_every_label_at_full_width(rivers, width):
    plane, circle = (laid_out(rivers, name, width) for name in ("plane-1-2", "circle-1-2"))
    assert names_in(plane.charts[0]) == set(rivers.labels)
    assert names_in(circle.charts[0]) == set(rivers.variables)


def test_past_sixty_only_those_that_the_text_names_are_labelled():
    frame = sample(n=100, p=2)
    assert not laid_out(analyse(frame), "plane-1-2").charts[0].labels
    # One on each side, or the text would speak of skew and name neither.
    odd = frame.with_columns(
        x1=pl.col("x1") + pl.col("site").replace_strict({"s17": 12, "s18": -12}, default=0)
    )
    plane = laid_out(analyse(odd), "plane-1-2")
    assert names_in(plane.charts[0]) == {"s17", "s18"}


def test_of_very_many_new_samples_some_are_drawn_and_the_caption_says_so():
    plane = laid_out(analyse(sample(), supplementary=sample(1, 3000).drop("zone")), "plane-1-2")
    drawn = sum(len(some.positions) for some in plane.charts[0].points if "supplementary" in some.marker.name)
    assert drawn < 1100 and f"3000 supplementary sites, the figure shows {drawn}." in words(plane.caption)


def test_row_numbers_label_only_those_that_the_text_names_and_labels_can_be_turned_off():
    numbered = laid_out(analyse(sample().drop("site")), "plane-1-2")
    assert names_in(numbered.charts[0]) == {"23"} and "Labels are row numbers." in words(numbered.caption)
    bare = laid_out(analyse(sample()), "plane-1-2", label=["none"])
    assert not bare.charts[0].labels and "label" not in words(bare.caption).lower()


def test_the_user_names_planes_individuals_and_variables():
    result = analyse(sample(n=100, p=5, r=5, effect=3))
    chosen = {"planes": ["2-4"], "label": ["S7", "s8"], "show_variables": ["x2"]}
    plane, circle = laid_out(result, "overview-2-4", 600, **chosen).charts
    assert (names_in(plane), names_in(circle)) == ({"s7", "s8"}, {"x2"})
    some = laid_out(result, "plane-1-2", show_individuals=["s1", "s2", "s3"])
    assert len(individuals_drawn(some.charts[0])) == 3 and "the figure shows 3." in words(some.caption)
    with pytest.raises(InputError, match="no plane 1-5"):
        specifications(result, planes=["1-5"])


@pytest.mark.parametrize("scaling", ["total", "within"])
def test_axes_have_their_names_and_their_shares_on_the_scale_in_force(scaling):
    result = analyse(sample(), scaling=scaling)
    powers = result.eigenvalues
    values = powers if scaling == "total" else powers / (1 - powers)
    frame = laid_out(result, "plane-1-2", axis_names=["LD"]).charts[0].frame
    assert words(frame.y.title) == f"LD2 ({100 * values[1] / values.sum():.1f}%)"


def test_arrows_show_names_and_boxes_add_units():
    result = analyse(sample().rename({"x1": "Mass (g)"}))
    assert names_in(laid_out(result, "circle-1-2").charts[0]) == {"Mass", "x2", "x3"}
    assert words(laid_out(result, "boxes").charts[0].heading[0]) == "Mass (g)"


@pytest.mark.parametrize("width", [160, 252, 345, 440, 900])
def test_scales_are_equal_frames_fit_and_points_are_where_the_analysis_put_them(rivers, width):
    for name, figure in specifications(rivers).items():
        layout = lay_out(figure, width)
        frames = [chart.frame for chart in layout.charts]
        assert len({(frame.width, frame.height) for frame in frames}) == 1
        assert all(0 < frame.left < frame.left + frame.width < width for frame in frames)
        assert layout.height < 471
        if name not in ("scree", "boxes"):
            assert all(np.isclose(*frame.scale) for frame in frames)
    found = individuals_drawn(laid_out(rivers, "plane-1-3", width, planes=["1-3"]).charts[0])
    assert_allclose(np.sort(found, 0), np.sort(rivers.individual_coordinates[:, [0, 2]], 0))


@pytest.mark.parametrize("scaling", ["total", "within"])
@pytest.mark.parametrize("seed", range(3))
def test_the_frame_hugs_the_data(seed, scaling):
    (chart,) = laid_out(analyse(sample(seed, 200), scaling=scaling), "plane-1-2", outline="none").charts
    spans = np.ptp(chart.frame.to_page(individuals_drawn(chart)), axis=0)
    assert (spans > 0.75 * np.array([chart.frame.width, chart.frame.height])).all()


def test_the_overview_has_two_lettered_panels_and_one_legend(iris):
    wide, narrow = (laid_out(iris, "overview-1-2", width) for width in (440, 252))
    assert [chart.letter for chart in wide.charts] == ["(a)", "(b)"]
    assert [words(key.lines[0]) for key in wide.legend.keys] == list(iris.groups)
    assert wide.charts[0].frame.bottom == wide.charts[1].frame.bottom and wide.height < 260
    assert narrow.charts[0].frame.bottom > narrow.charts[1].frame.bottom + narrow.charts[1].frame.height


def test_the_settings_declare_figures_of_panels(iris):
    layout = laid_out(iris, "mine", 440, panels={"mine": "plane-1-2+scree+boxes"})
    assert len(layout.charts) == 6 and "(c) The variables by species" in words(layout.caption)
    faults = {"../x": "cannot name", "scree": "already a figure", "mine": 'no figure "plan"'}
    for name, message in faults.items():
        with pytest.raises(InputError, match=message):
            specifications(iris, panels={name: "plan+scree"})


def test_boxes_are_in_the_original_units():
    frame = sample(n=90)
    chart = laid_out(analyse(frame, transform="sqrt"), "boxes").charts[1]
    medians = next(path for path in chart.paths if path.pen.name == "medians")
    expected = frame.group_by("zone").agg(pl.median("x2")).sort("zone")["x2"]
    assert_allclose([piece[0, 0] for piece in medians.pieces], expected)


@pytest.mark.parametrize("rule", ["linear", "quadratic"])
def test_each_region_holds_the_points_that_the_rule_allocates_to_it(rule):
    from matplotlib.path import Path

    values, groups = arrays(sample(5, 200, 2, 5))
    result = analyse(values * np.where(groups == 1, 1.02, 1)[:, None], groups, rule=rule)
    (chart,) = laid_out(result, "regions-1-2").charts
    painted = np.full(len(groups), -1)
    for region in chart.backdrops:
        inside = Path(region.pieces[0]).contains_points(result.transform(values))
        painted[inside] = int(region.pen.name.split()[1]) - 1
    agreement = (painted == result.predict(values).allocation).mean()
    assert agreement == 1 if rule == "linear" else agreement > 0.98


def test_text_is_wrapped_to_its_width_in_its_own_typeface():
    # The widths of "Hello" that TeX reports at 10 points, in Times and in Helvetica.
    assert_allclose(
        [text_width("Hello", 10, font=font) for font in ("times", "sans")], [22.22, 22.78], atol=0.05
    )
    lines = wrap("Dissolved organic matter, unpronounceable", 45, 7)
    assert all(text_width(line, 7) <= 45 for line in lines) and lines[0] == ("Dissolved",)
    assert "".join(map(words, lines)).replace(" ", "") == "Dissolvedorganicmatter,unpronounceable"


def test_ellipses_hold_95_percent():
    random, covariance = np.random.default_rng(0), np.array([[2, 1.2], [1.2, 1]])
    points = random.multivariate_normal([0, 0], covariance, 20_000)
    radii = ellipse_radii(covariance, 50, of_the_mean=False)
    assert_allclose((np.hypot(*np.linalg.solve(radii.T, points.T)) < 1).mean(), 0.95, atol=0.005)
    hits = [
        np.hypot(*np.linalg.solve(ellipse_radii(np.cov(six.T), 6, of_the_mean=True).T, six.mean(0))) < 1
        for six in points[:12_000].reshape(-1, 6, 2)
    ]
    assert stats.binomtest(sum(hits), len(hits), 0.95).pvalue > 0.001


def test_a_small_group_goes_without_an_ellipse():
    values, groups = arrays(sample())
    groups[:2] = 3
    result = analyse(values, groups)
    assert_allclose(
        result.analysis.geometry.group_covariances[0], np.cov(result.individual_coordinates[groups == 0].T)
    )
    plane = laid_out(result, "plane-1-2")
    assert sum(path.curved for path in plane.charts[0].paths) == 3
    assert "One group has no ellipse" in words(plane.caption)


def test_twenty_groups_differ_without_colour():
    palette = Palette(Look("bw", "times", (None,) * 20, Notation()))
    markers = [palette.marker(group, 2) for group in range(20)]
    assert len({(marker.shape.corners, marker.fill == "FFFFFF") for marker in markers}) == 20


def test_a_small_group_shows_through_a_large_one():
    groups = np.repeat([0, 1, 2], [300, 20_000, 20_000])
    values = np.random.default_rng(0).normal(size=(len(groups), 2)) * np.where(groups, 1, 0.3)[:, None]
    raster = laid_out(analyse(values, groups, permutations=0), "plane-1-2").charts[0].raster
    assert np.bincount(raster.pixels.ravel())[1] > 300 * 20


@pytest.mark.parametrize("n", [2000, 4000])
def test_far_points_go_to_the_edge_and_the_caption_says_so(n):
    values, groups = arrays(sample(n=n, p=2))
    values[0] *= 1e4
    plane = laid_out(analyse(values, groups, permutations=0), "plane-1-2")
    frame = plane.charts[0].frame
    assert np.abs(frame.limits).max() < 13
    assert (
        np.abs(frame.to_page(individuals_drawn(plane.charts[0]))[:, None] - frame.to_page(frame.limits)).min()
        < 5
    )
    assert "Any point that lies beyond the frame" in words(plane.caption)


def test_groups_whose_colours_repeat_are_named_over_a_solid_crowd():
    result = analyse(sample(n=20_000, p=6, r=10, effect=1), permutations=0)
    (chart,) = laid_out(result, "plane-1-2", 345).charts
    assert chart.raster and len(names_in(chart) & set(result.groups)) >= 8


@pytest.mark.parametrize("plane", ["1-3", "3-1", "2-1"])
def test_a_plane_shows_its_axes_in_the_order_given(plane):
    result = analyse(sample(n=80, p=5, r=4), permutations=0)
    axes = [int(axis) - 1 for axis in plane.split("-")]
    crowd = specifications(result, planes=[plane])[f"plane-{plane}"].panels[0].plot.scatter.crowd
    assert_allclose(crowd.positions, result.individual_coordinates[:, axes])


def test_a_line_does_not_end_in_a_minus_sign():
    assert wrap("Freezing point at -196 C", 66, 7) == (("Freezing point at",), ("-196 C",))


def test_a_density_counts_individuals():
    values = np.array([0, 0.1, 0.2, 0.3, 3])
    places, heights = density(values, np.array([1, 1, 1, 1, 200.0]), 0.4, np.array([-5, 5])).T
    assert abs(places[heights.argmax()] - 3) < 0.1
