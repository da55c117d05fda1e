"""The eigenvalues, beside what chance would give."""

from collections.abc import Sequence

import numpy as np

from ..common.arrays import Floats
from .canvas import Canvas
from .layout import BELOW_FRAME, RIGHT_MARGIN, lay_out_legend, left_margin, make_axis, round_step, tick_step
from .model import BLACK, WHITE, Figure, Frame
from .style import Look, dot, tint


def scree(
    look: Look, titles: tuple[str, str], eigenvalues: Floats, chance: Sequence[tuple[str, Floats]]
) -> Figure:
    t = len(eigenvalues)
    markers = [dot(1.6 if t < 30 else 0.8, BLACK, fill) for fill in (BLACK, WHITE)]
    legend = lay_out_legend(
        [(text, marker) for (text, _), marker in zip(chance, markers, strict=False)], look.width
    )
    height = min(120, 0.5 * look.width)
    highest = max(eigenvalues[0], *(values[0] for _, values in chance), 1e-6)
    top = min(1.0, round_step(1.1 * highest))
    y = make_axis(0, top, tick_step(top, 1.6 * height), titles[1], look)
    width = look.width - left_margin(y) - RIGHT_MARGIN
    x = make_axis(0.4, t + 0.6, max(1, round_step(t * 14 / width)), titles[0], look)
    canvas = Canvas(Frame(left_margin(y), legend.height + BELOW_FRAME, width, height, x, y), look, legend)
    half = min(0.3, 16 * (t + 0.2) / width)
    boxes = [
        np.array([(k - half, 0), (k - half, value), (k + half, value), (k + half, 0)])
        for k, value in enumerate(eigenvalues, 1)
    ]
    canvas.lines(boxes, look.accent, 0.4, tint(look.accent, 0.4), plotted=True)
    for (_, values), marker in zip(chance, markers, strict=False):
        points = np.column_stack([np.arange(1, t + 1), values])
        canvas.lines([points] * (t > 1), BLACK, 0.4, plotted=True)
        canvas.points(points, marker)
    return canvas.finish("scree")
