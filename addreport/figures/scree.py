"""The eigenvalues, beside what chance would give."""

import math

import numpy as np

from ..document.figure import Look, Scree
from ..document.metrics import text_width
from .canvas import Canvas
from .model import BLACK, LABEL_SIZE, WHITE, Axis, Entry, Pair, Pen, Tick
from .plotter import Plotter
from .style import dot, tint
from .ticks import numbered_axis, round_step

# A few bars do not stretch across the page: each gets at most this width, and fills a share of it.
_WIDEST_SLOT, _BAR_SHARE = 55.0, 0.6
_HEIGHT, _TICK_PITCH = 110.0, 16.0


class ScreePlotter(Plotter):
    def __init__(self, plot: Scree, look: Look) -> None:
        self._plot, self._look = plot, look
        radius = 1.6 if len(plot.axes) < 30 else 0.8
        markers = [dot("chance mean", radius), dot("chance limit", radius, BLACK, WHITE)]
        # A single line is the limit.
        self._markers = markers[len(markers) - len(plot.references) :]
        pairs = zip(plot.references, self._markers, strict=True)
        self.entries = [Entry(name, marker) for (name, _), marker in pairs]

    def size(self, room: Pair) -> Pair:
        return min(room[0], _WIDEST_SLOT * (len(self._plot.axes) + 0.2)), min(room[1], _HEIGHT)

    def axes(self, size: Pair) -> tuple[Axis, Axis]:
        plot, count = self._plot, len(self._plot.axes)
        highest = max(plot.eigenvalues.max(), *(values.max() for _, values in plot.references), 1e-6)
        step = round_step(highest * _TICK_PITCH / size[1])
        top = min(plot.ceiling, step * math.ceil(1.04 * highest / step))
        y = numbered_axis((0, top), step, plot.titles[1], self._look)
        widest = max(text_width(name, LABEL_SIZE, font=self._look.font) for name in plot.axes)
        stride = max(1, round(round_step((widest + 5) * count / size[0])))
        ticks = [Tick(k, ((plot.axes[k - 1],),)) for k in range(stride, count + 1, stride)]
        return Axis(0.4, count + 0.6, ticks, plot.titles[0]), y

    def paint(self, canvas: Canvas) -> None:
        plot, accent, half = self._plot, canvas.palette.accent, _BAR_SHARE / 2
        bars = [
            np.array([(k - half, 0), (k - half, value), (k + half, value), (k + half, 0)])
            for k, value in enumerate(plot.eigenvalues, 1)
        ]
        canvas.lines(bars, Pen("bars", accent, 0.4, tint(accent, 0.55)), plotted=True)
        for (_, values), marker in zip(plot.references, self._markers, strict=True):
            points = np.column_stack([np.arange(1, len(values) + 1), values])
            if len(points) > 1:
                canvas.lines([points], Pen("chance", BLACK), plotted=True)
            canvas.points(points, marker, 0)
