"""Margins, limits, ticks and the legend."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..common.arrays import Floats
from ..document.metrics import text_width, wrap
from .model import (
    DESCENT,
    LABEL_SIZE,
    TITLE_SIZE,
    X_TITLE_DROP,
    Y_TICK_GAP,
    Axis,
    Frame,
    Label,
    Marker,
    Points,
)
from .placement import LINE_HEIGHT
from .style import Look

RIGHT_MARGIN, TOP_MARGIN = 7.0, 4.0
BELOW_FRAME = X_TITLE_DROP + DESCENT * TITLE_SIZE + 0.5
TALLEST = 400.0
_KEY_WIDTH, _KEY_GAP, _TALLEST_LEGEND = 10.0, 9.0, 120.0


@dataclass(frozen=True)
class Legend:
    """Under the frame, where it covers nothing."""

    height: float = 0
    keys: tuple[Points, ...] = ()
    labels: tuple[Label, ...] = ()


def lay_out_legend(entries: Sequence[tuple[str, Marker]], width: float) -> Legend:
    """Columns, as many as fit. A legend that would dwarf the figure is left out."""
    if not entries:
        return Legend()
    texts = [wrap(text, width - _KEY_WIDTH - _KEY_GAP, LABEL_SIZE) for text, _ in entries]
    widths = np.array([max(text_width(line, LABEL_SIZE) for line in lines) for lines in texts])
    for rows in range(1, len(entries) + 1):
        columns = -(-len(entries) // rows)
        spans = np.array([widths[j::columns].max() + _KEY_WIDTH + _KEY_GAP for j in range(columns)])
        if spans.sum() <= width:
            break
    heights = [
        1.5 + LINE_HEIGHT * max(map(len, texts[i : i + columns])) for i in range(0, len(texts), columns)
    ]
    if sum(heights) > _TALLEST_LEGEND:
        return Legend()
    lefts = (width - spans.sum() + _KEY_GAP) / 2 + spans.cumsum() - spans
    keys, labels = [], []
    for i, (lines, (_, marker)) in enumerate(zip(texts, entries, strict=True)):
        x, y = lefts[i % columns], sum(heights[i // columns :]) - 6.5
        keys.append(Points(np.array([[x + 4, y + 2.2]]), marker))
        labels += [Label(x + _KEY_WIDTH, y - k * LINE_HEIGHT, line) for k, line in enumerate(lines)]
    return Legend(sum(heights) + 4, tuple(keys), tuple(labels))


def round_step(least: float) -> float:
    """The smallest of 1, 2 and 5 times a power of ten that is at least this."""
    power = 10.0 ** np.floor(np.log10(least))
    return float(next(step * power for step in (1, 2, 5, 10) if step * power >= least))


def make_axis(low: float, high: float, step: float, title: str, look: Look) -> Axis:
    decimals = max(0, -int(np.floor(np.log10(step) + 1e-9)))
    values = np.arange(np.ceil(low / step - 1e-9), np.floor(high / step + 1e-9) + 1) * step
    return Axis(low, high, tuple((value, look.number(value, decimals)) for value in values.tolist()), title)


def tick_step(span: float, length: float) -> float:
    """A step whose labels stand clear of each other on an axis of this length in points."""
    digits = abs(np.log10(span))
    return round_step(span / length * (32 + 4.5 * max(0, digits - 1)))


def left_margin(y: Axis) -> float:
    return 13 + Y_TICK_GAP + max(text_width(text, TITLE_SIZE) for _, text in y.ticks)


def equal_frame(
    extent: Floats, titles: tuple[str, str], look: Look, legend: Legend, padding: tuple[float, float]
) -> Frame:
    """A frame with one scale on both axes, around these points and the origin."""
    low, high = extent.min(0, initial=0), extent.max(0, initial=0)
    span, middle = np.maximum(high - low, 1e-9), (low + high) / 2
    boxed = look.style != "paper"
    left = 30.0 if boxed else RIGHT_MARGIN
    # The margin depends on the ticks, which depend a little on the margin.
    for _ in range(3):
        width = look.width - left - RIGHT_MARGIN
        tallest = min(TALLEST, max(0.86 * width, min(1.15 * width, 230)))
        scale = min((width - 2 * padding[0]) / span[0], (tallest - 2 * padding[1]) / span[1])
        height = max(span[1] * scale + 2 * padding[1], 0.72 * tallest)
        reach = np.array([width, height]) / scale / 2
        step = tick_step(2 * reach[0], width)
        x, y = (make_axis(middle[i] - reach[i], middle[i] + reach[i], step, titles[i], look) for i in (0, 1))
        frame = Frame(left, legend.height + BELOW_FRAME, width, height, x, y)
        if not boxed:
            return Frame(
                left, legend.height + 2, width, height, Axis(x.low, x.high), Axis(y.low, y.high), False
            )
        if 0 <= left - left_margin(y) < 3:
            break
        left = left_margin(y) + 1
    return frame


def rows_frame(
    names: Sequence[str],
    limits: tuple[float, float],
    title: str,
    row_height: float,
    look: Look,
    legend: Legend,
) -> tuple[Frame, list[Label]]:
    """A frame with one row for each name, the first on top, and the names at its left."""
    texts = [wrap(name, 0.36 * look.width, LABEL_SIZE) for name in names]
    needed = LINE_HEIGHT * max(map(len, texts)) + 1
    row_height = min(max(row_height, needed), 1.3 * TALLEST / len(names))
    left = max(12, max(text_width(line, LABEL_SIZE) for lines in texts for line in lines) + 5)
    width = look.width - left - RIGHT_MARGIN - 2
    x = make_axis(*limits, tick_step(limits[1] - limits[0], width), title, look)
    frame = Frame(left, legend.height + BELOW_FRAME, width, row_height * len(names), x, Axis(0, len(names)))
    labels = []
    # Past some sixty rows only every so many can be named.
    for i in range(0, len(names), int(np.ceil(needed / row_height - 1e-9))):
        top = frame.bottom + frame.height - (i + 0.5) * row_height + (len(texts[i]) - 1) * LINE_HEIGHT / 2
        labels += [
            Label(left - 4, top - 2.2 - k * LINE_HEIGHT, line, "right") for k, line in enumerate(texts[i])
        ]
    return frame, labels
