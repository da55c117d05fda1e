"""Curves: means and correlations along a spectrum, and ROC curves."""

import numpy as np
from msgspec.structs import replace

from ..common.arrays import Floats
from ..document.figure import Curve, Curves, Look
from .canvas import Canvas
from .model import BLACK, WHITE, Axis, Marker, Pair, Pen, Tick
from .plotter import Plotter
from .style import GUIDE, MUTED, Palette, dot
from .ticks import horizontal_axis, numbered_axis, round_step

_HEIGHT, _SQUARE, _TICK_PITCH = 125.0, 190.0, 18.0
# A curve keeps its highest and its lowest point within each stretch of this width.
_STRETCH = 1.5
# Markers tell curves apart without colour. Each curve has about one in this width.
_MARKER_PITCH, _MARKER_RADIUS = 70.0, 1.5
# The colour and the marker's fill of curves that belong to no group.
_NEUTRAL = ((BLACK, BLACK), (MUTED, WHITE))


class CurvesPlotter(Plotter):
    def __init__(self, plot: Curves, look: Look) -> None:
        self._plot, self._look = plot, look
        self.entries = [(curve.name, self._marker(i, curve, None)) for i, curve in enumerate(plot.curves)]

    def _marker(self, i: int, curve: Curve, radius: float | None) -> Marker:
        palette = Palette(self._look)
        if curve.group is not None:
            return palette.marker(curve.group, radius) if radius else palette.key(curve.group)
        return dot(f"curve {i + 1}", _MARKER_RADIUS, *_NEUTRAL[i % len(_NEUTRAL)])

    def size(self, room: Pair) -> Pair:
        side = min(*room, _SQUARE)
        return (side, side) if self._plot.is_square else (room[0], min(room[1], _HEIGHT))

    def axes(self, size: Pair) -> tuple[Axis, Axis]:
        plot, every = self._plot, np.vstack([piece for curve in self._plot.curves for piece in curve.pieces])
        (left, low), (right, high) = every.min(0).tolist(), every.max(0).tolist()
        if plot.is_signed:
            low, high = min(low, 0), max(high, 0)
        margin = 0.04 * (high - low or 1)
        step = round_step((high - low + 2 * margin) * _TICK_PITCH / size[1])
        y = numbered_axis((low - margin, high + margin), step, plot.titles[1], self._look)
        if plot.is_square:
            return replace(y, title=plot.titles[0]), y
        x = horizontal_axis((left, right), size[0], plot.titles[0], self._look)
        if plot.is_reversed:
            ticks = [Tick(-tick.value, tick.lines) for tick in x.ticks[::-1]]
            x = replace(x, low=-right, high=-left, ticks=ticks, step=None)
        return x, y

    def paint(self, canvas: Canvas) -> None:
        plot, frame = self._plot, canvas.frame
        if plot.is_square:
            canvas.lines([np.array([(0.0, 0), (1, 1)])], GUIDE)
        if plot.is_signed:
            canvas.guide("y", 0)
        count = max(2, round(frame.width / _MARKER_PITCH))
        for i, curve in enumerate(plot.curves):
            pieces = [piece * (-1 if plot.is_reversed else 1, 1) for piece in curve.pieces]
            pen = Pen(f"line {i + 1}", _NEUTRAL[i % len(_NEUTRAL)][0], 0.55)
            if curve.group is not None:
                pen = canvas.palette.outline(curve.group)
            canvas.lines([_thinned(piece, frame.scale[0]) for piece in pieces], pen, plotted=True)
            # The curves take turns, so that their markers do not cover each other.
            every, shares = np.vstack(pieces), (np.arange(count) + (i + 0.5) / len(plot.curves)) / count
            marker = self._marker(i, curve, _MARKER_RADIUS)
            canvas.points(every[(shares * len(every)).astype(int)], marker, curve.group or 0)


def _thinned(points: Floats, scale: float) -> Floats:
    stretches = np.abs((points[:, 0] - points[0, 0]) * scale / _STRETCH).astype(int)
    by_height = np.lexsort([points[:, 1], stretches])
    starts = np.flatnonzero(np.diff(stretches[by_height], prepend=-1))
    extremes = by_height[np.concatenate([starts, starts - 1])]
    return points.take(np.union1d(extremes, [0, len(points) - 1]), axis=0)
