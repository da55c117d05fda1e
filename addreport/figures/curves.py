"""Curves: means and correlations along a spectrum, and ROC curves."""

import numpy as np
from msgspec.structs import replace

from ..common.arrays import Floats
from ..document.figure import Curve, Curves, Look
from .canvas import Canvas
from .model import BLACK, Axis, Entry, Pair, Pen, Tick
from .plotter import Plotter
from .style import GUIDE, MUTED, Palette
from .ticks import horizontal_axis, numbered_axis, round_step

_HEIGHT, _SQUARE, _TICK_PITCH = 125.0, 190.0, 18.0
# A curve keeps its highest and its lowest point within each stretch of this width.
_STRETCH = 1.5


class CurvesPlotter(Plotter):
    def __init__(self, plot: Curves, look: Look) -> None:
        self._plot, self._look = plot, look
        self._pens = [self._pen(i, curve) for i, curve in enumerate(plot.curves)]
        self.entries = [Entry(c.name, None, pen) for c, pen in zip(plot.curves, self._pens, strict=True)]

    def _pen(self, i: int, curve: Curve) -> Pen:
        palette = Palette(self._look)
        if curve.group is not None:
            return palette.curve(curve.group)
        # Correlations are jagged, which grey suits better than dashes do.
        if self._look.style == "colour":
            return Pen(f"line {i + 1}", MUTED if i else BLACK, 0.55)
        return Pen(f"line {i + 1}", BLACK, 0.55, dashes=palette.curve(2 * i).dashes)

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
        for curve, pen in zip(plot.curves, self._pens, strict=True):
            pieces = [piece * (-1 if plot.is_reversed else 1, 1) for piece in curve.pieces]
            canvas.lines([_thinned(piece, frame.scale[0]) for piece in pieces], pen, plotted=True)


def _thinned(points: Floats, scale: float) -> Floats:
    stretches = np.abs((points[:, 0] - points[0, 0]) * scale / _STRETCH).astype(int)
    by_height = np.lexsort([points[:, 1], stretches])
    starts = np.flatnonzero(np.diff(stretches[by_height], prepend=-1))
    extremes = by_height[np.concatenate([starts, starts - 1])]
    return points.take(np.union1d(extremes, [0, len(points) - 1]), axis=0)
