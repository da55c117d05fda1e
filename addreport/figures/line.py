"""Figures for a single axis: the groups along it, and the correlations as bars."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..common.arrays import Floats
from .canvas import Canvas
from .content import Groups, Named, Scatter
from .layout import TALLEST, Legend, rows_frame
from .model import Figure
from .outlines import FEWEST_FOR_ELLIPSE
from .plane import finish_scatter
from .style import GUIDE, MUTED, Look, tint

_BINS = 160
# Heights within a row: the density's foot and peak, and the middle and half-height of the points' band.
_FOOT, _PEAK, _BAND, _JITTER = 0.5, 0.92, 0.27, 0.15


def strips(name: str, look: Look, title: str, groups: Groups, scatter: Scatter) -> Figure:
    """A row for each group: its density, its barycentre on the density's foot, and its points below."""
    own, extra = scatter.individuals, scatter.supplementary
    names = [*groups.names, *[scatter.supplementary_name] * bool(len(extra.positions))]
    (low,), (high,) = scatter.extent(groups.centres)
    limits = (low - 0.15 * (high - low), high + 0.15 * (high - low))
    height = min(TALLEST, len(names) * 62 + 2 * len(own.labels))
    frame, lettering = rows_frame(names, limits, title, height / len(names), look, Legend())
    canvas = Canvas(frame, look, Legend(), lettering)
    floors = len(names) - 1.0 - np.arange(len(names))
    r = len(groups.names)
    feet = [np.array([(limits[0], floor + _FOOT), (limits[1], floor + _FOOT)]) for floor in floors[:r]]
    canvas.lines([np.array([(0, 0), (0, len(names))]), *feet], GUIDE, 0.4)
    edges = np.linspace(*limits, _BINS + 1)
    for group in range(r):
        members = own.positions[scatter.membership == group, 0]
        curve = _density(members, edges, groups.covariances[group, 0, 0])
        if curve is not None:
            curve[:, 1] = floors[group] + _FOOT + curve[:, 1] * (_PEAK - _FOOT)
            canvas.lines([curve], look.colour(group), 0.5, tint(look.colour(group), 0.15))
    scatter = replace(
        scatter,
        individuals=_spread_out(own, floors[scatter.membership] + _BAND),
        supplementary=_spread_out(extra, np.full(len(extra.positions), 0.5)),
    )
    markers = canvas.individuals(scatter.individuals.positions, scatter.membership, r)
    canvas.barycentres(np.column_stack([groups.centres, floors[:r] + _FOOT]))
    finish_scatter(canvas, scatter, markers)
    return canvas.finish(name)


def _spread_out(points: Named, middles: Floats) -> Named:
    """Golden-ratio steps put points that are neighbours on the axis at different heights."""
    ranks = np.empty(len(middles))
    ranks[np.argsort(points.positions[:, 0]) if len(ranks) < 10_000 else slice(None)] = np.arange(len(ranks))
    heights = middles + _JITTER * (2 * ((0.5 + ranks * 0.618034) % 1) - 1)
    return replace(points, positions=np.column_stack([points.positions, heights]))


def _density(values: Floats, edges: Floats, variance: float) -> Floats | None:
    """A Gaussian kernel estimate with Silverman's bandwidth and a peak of 1, closed along its foot."""
    counts, _ = np.histogram(values, len(edges) - 1, (edges[0], edges[-1]))
    if counts.sum() < FEWEST_FOR_ELLIPSE:
        return None
    bandwidth = max(0.9 * np.sqrt(variance) * len(values) ** -0.2, edges[1] - edges[0])
    middles = (edges[1:] + edges[:-1]) / 2
    heights = np.exp(-0.5 * ((middles[:, None] - middles) / bandwidth) ** 2) @ counts
    seen = np.flatnonzero(heights > 0.004 * heights.max())
    curve = np.column_stack([middles, heights / heights.max()])[seen[0] : seen[-1] + 1]
    return np.vstack([(curve[0, 0], 0), curve, (curve[-1, 0], 0)])


def bars(name: str, look: Look, title: str, names: Sequence[str], values: Floats, active: int) -> Figure:
    """Rows past the first active ones are supplementary, and hollow."""
    frame, lettering = rows_frame(names, (-1, 1), title, max(13, 30 / len(names)), look, Legend())
    canvas = Canvas(frame, look, Legend(), lettering)
    middles = len(names) - 0.5 - np.arange(len(names))
    boxes = [
        np.array([(0, y - 0.3), (x, y - 0.3), (x, y + 0.3), (0, y + 0.3), (0, y - 0.3)])
        for x, y in zip(values.clip(-1, 1), middles, strict=True)
    ]
    canvas.lines([np.array([(x, 0), (x, len(names))]) for x in (-0.5, 0, 0.5)], GUIDE, 0.3)
    canvas.lines(boxes[:active], look.accent, 0.4, tint(look.accent, 0.55), plotted=True)
    canvas.lines(boxes[active:], MUTED, 0.4, tint(MUTED, 0))
    return canvas.finish(name)
