"""Plots with a named row for each group or variable: strips, bars and boxes."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from ..common.arrays import Floats
from ..document.figure import Bars, Boxes, Look, Strips
from ..document.inline import Text
from .canvas import Canvas
from .model import BLACK, WHITE, Axis, Pair, Pen
from .plotter import Plotter
from .scatter import (
    barycentre_markers,
    draw_barycentres,
    draw_crowd,
    group_markers,
    label_scatter,
    level_entries,
)
from .style import MUTED, dot, tint
from .ticks import horizontal_axis, logarithmic_axis, named_rows, rows_height

# Heights within a strip: the density's foot and peak, and the middle and half-height of the points' band.
_FOOT, _PEAK, _BAND, _JITTER = 0.62, 0.95, 0.3, 0.16
# Half the thickness of a bar or a box, in rows.
_HALF = 0.3
# In points: the most for a bar; the least and the usual for a strip, and what each label adds to the strips.
_THICKEST_BAR, _THINNEST_STRIP, _USUAL_STRIP, _PER_LABEL = 14.0, 30.0, 58.0, 2.0
# Strips share this height if they can, so that the overview fits under the summary.
_ALL_STRIPS = 230.0
# Groups that need more height than this for their names get thinner rows, of which only some are named.
_TALLEST_GROUPS = 430.0


class _Rows(Plotter):
    """widest is the room for the names of the rows."""

    def __init__(
        self, names: Sequence[Text], limits: Pair, title: Text, row_height: float, widest: float, look: Look
    ) -> None:
        self._names, self._limits, self._title, self._widest, self._look = names, limits, title, widest, look
        self._height = rows_height(names, row_height, widest, look)
        self.least_height = rows_height(names, 0, widest, look, gap=0)
        if self.least_height > _TALLEST_GROUPS and not isinstance(self, BarPlotter):
            self.least_height = 0
        # The height of the middle of each row.
        self._middles = len(names) - 0.5 - np.arange(len(names))

    def size(self, room: Pair) -> Pair:
        return room[0], min(self._height, room[1])

    def axes(self, size: Pair) -> tuple[Axis, Axis]:
        x = horizontal_axis(self._limits, size[0], self._title, self._look)
        return x, named_rows(self._names, size[1], self._widest, self._look)


def _padded(low: float, high: float, share: float) -> Pair:
    margin = share * (high - low or abs(high) or 1)
    return low - margin, high + margin


class StripPlotter(_Rows):
    """A row for each group: its density, its barycentre on the density's foot, and its points below."""

    def __init__(self, plot: Strips, look: Look, widest: float) -> None:
        self._plot, scatter = plot, plot.scatter
        self.entries = level_entries(scatter.crowd, look)
        names = (
            [*plot.groups, scatter.supplementary_name]
            if len(scatter.supplementary.positions)
            else plot.groups
        )
        spread = np.concatenate(
            [scatter.crowd.extent[:, 0], *(c[[0, -1], 0] for c in plot.densities.values())]
        )
        limits = _padded(float(spread.min()), float(spread.max()), 0.06 if scatter.labels else 0.03)
        height = min(_USUAL_STRIP * len(names) + _PER_LABEL * len(scatter.labels), _ALL_STRIPS)
        super().__init__(names, limits, plot.title, max(height / len(names), _THINNEST_STRIP), widest, look)

    def paint(self, canvas: Canvas) -> None:
        plot, floors = self._plot, self._middles - 0.5
        crowd, extra, count = plot.scatter.crowd, plot.scatter.supplementary, len(plot.groups)
        canvas.guide("x", 0)
        canvas.divided = (True, False)
        for floor in floors[:count].tolist():
            canvas.guide("y", floor + _FOOT)
        for group, curve in plot.densities.items():
            closed = np.vstack([(curve[0, 0], 0), curve, (curve[-1, 0], 0)])
            raised = closed * (1, _PEAK - _FOOT) + (0, floors[group] + _FOOT)
            canvas.lines([raised], canvas.palette.body(group), plotted=True)
        crowd = replace(crowd, positions=_spread_out(crowd.positions, floors[crowd.groups] + _BAND))
        extra = replace(extra, positions=_spread_out(extra.positions, np.full(len(extra.positions), 0.5)))
        markers = group_markers(canvas, crowd)
        draw_crowd(canvas, crowd, markers)
        centres = np.column_stack([plot.centres, floors[:count] + _FOOT])
        draw_barycentres(canvas, centres, barycentre_markers(canvas))
        low, high = self._limits
        rooms = [np.array([(low, floor), (high, floor + _FOOT - 0.01)]) for floor in floors[:count]]
        rooms.append(np.array([(low, 0), (high, 1)]))
        label_scatter(canvas, replace(plot.scatter, crowd=crowd, supplementary=extra), markers, rooms)


def _spread_out(positions: Floats, middles: Floats) -> Floats:
    """Golden-ratio steps put points that are neighbours on the axis at different heights."""
    ranks = np.empty(len(middles))
    ranks[np.argsort(positions[:, 0])] = np.arange(len(ranks))
    return np.column_stack([positions[:, 0], middles + _JITTER * (2 * ((0.5 + ranks * 0.618034) % 1) - 1)])


class BarPlotter(_Rows):
    def __init__(self, plot: Bars, look: Look, widest: float) -> None:
        self._plot = plot
        super().__init__(plot.names, (-1, 1), plot.title, max(13, 30 / len(plot.names)), widest, look)

    def paint(self, canvas: Canvas) -> None:
        plot, accent = self._plot, canvas.palette.accent
        for value in (-0.5, 0, 0.5):
            canvas.guide("x", value)
        half = min(_HALF, _THICKEST_BAR / 2 / canvas.frame.scale[1])
        bars = [
            np.array([(0, y - half), (x, y - half), (x, y + half), (0, y + half), (0, y - half)])
            for x, y in zip(plot.values.clip(-1, 1), self._middles, strict=True)
        ]
        canvas.lines(bars[: plot.active], Pen("bars", accent, 0.4, tint(accent, 0.55)), plotted=True)
        canvas.lines(bars[plot.active :], Pen("supplementary bars", MUTED, 0.4, WHITE), plotted=True)


class BoxPlotter(_Rows):
    def __init__(self, plot: Boxes, look: Look, widest: float) -> None:
        if (offset := plot.log_offset) is not None:
            beyond = [np.log10(values + offset) for values in plot.beyond]
            plot = replace(plot, summaries=np.log10(plot.summaries + offset), beyond=beyond)
        self._plot, self.heading = plot, plot.title
        values = np.concatenate([plot.summaries.ravel(), *plot.beyond])
        limits = _padded(float(np.nanmin(values)), float(np.nanmax(values)), 0.06)
        super().__init__(plot.groups, limits, plot.multiplier, max(9.5, 38 / len(plot.groups)), widest, look)

    def axes(self, size: Pair) -> tuple[Axis, Axis]:
        x, y = super().axes(size)
        if (offset := self._plot.log_offset) is not None:
            x = logarithmic_axis(self._limits, offset, size[0], self._title, self._look)
        return x, y

    def paint(self, canvas: Canvas) -> None:
        plot, middles = self._plot, self._middles.tolist()
        medians = []
        for group, (summary, y) in enumerate(zip(plot.summaries.tolist(), middles, strict=True)):
            low, first, median, third, high = summary
            if np.isnan(median):
                continue
            # One stroke: out along each whisker and back, which encloses nothing.
            under, over = y - _HALF, y + _HALF
            stroke = [(low, y), (first, y), (first, under), (third, under), (third, y), (high, y)]
            stroke += [(third, y), (third, over), (first, over), (first, y)]
            canvas.lines([np.array(stroke)], canvas.palette.body(group), plotted=True)
            medians.append(np.array([(median, under), (median, over)]))
        canvas.lines(medians, Pen("medians", BLACK, 0.9), plotted=True)
        heights = np.repeat(middles, [len(values) for values in plot.beyond])
        canvas.points(
            np.column_stack([np.concatenate(plot.beyond), heights]), dot("beyond", 0.7, "555555"), 0
        )
