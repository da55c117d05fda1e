"""Limits and ticks."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from ..common.arrays import Floats
from ..document.figure import Look
from ..document.inline import Text
from ..document.metrics import text_width, wrap
from ..document.numbers import Format
from .model import LABEL_SIZE, LINE_HEIGHT, Axis, Pair, Tick

# Ticks stand at least this far apart, and their labels at least that far.
_TICK_PITCH, _BETWEEN_TICK_LABELS = 22.0, 7.0
# Outside these, ticks are written with a power of ten.
_FINEST_STEP, _LARGEST_PLAIN = 1e-5, 1e7
# A logarithmic axis whose ends differ by less than this factor has evenly spaced values.
_LOGARITHMIC_RANGE = 4
_PLAIN_POWERS = range(-3, 5)


def round_step(least: float) -> float:
    """The smallest of 1, 2 and 5 times a power of ten that is at least this."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= least * (1 - 1e-9))


def numbered_axis(limits: Pair, step: float, title: Text, look: Look) -> Axis:
    low, high = limits
    values = [k * step for k in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]
    decimals, largest = -math.floor(math.log10(step) + 1e-9), max(-low, high)
    if step >= _FINEST_STEP and largest < _LARGEST_PLAIN:
        form = Format("fixed", max(0, decimals))
    else:
        form = Format("scientific", max(0, decimals + math.floor(math.log10(largest))))
    names = [look.notation.spell(value, form) if value or form.kind == "fixed" else "0" for value in values]
    ticks = [Tick(value, ((name,),)) for value, name in zip(values, names, strict=True)]
    widest = max((text_width(name, LABEL_SIZE, font=look.font) for name in names), default=0)
    return Axis(low, high, ticks, title, step if form.kind == "fixed" else None, form.decimals, widest)


def horizontal_axis(limits: Pair, length: float, title: Text, look: Look) -> Axis:
    """With as many ticks as stand clear of each other on an axis of this length in points."""
    scale = length / (limits[1] - limits[0])
    step = round_step(max(_TICK_PITCH if length > 100 else 15, length / 9) / scale)
    axis = numbered_axis(limits, step, title, look)
    while step * scale < axis.tick_width + _BETWEEN_TICK_LABELS:
        step = round_step(1.5 * step)
        axis = numbered_axis(limits, step, title, look)
    # One tick gives no scale, so the outermost two of a finer step take its place.
    while len(axis.ticks) < 2:
        step = round_step(step / 2.5)
        finer = numbered_axis(limits, step, title, look)
        if len(finer.ticks) > 1:
            axis = replace(finer, ticks=[finer.ticks[0], finer.ticks[-1]], step=None)
    return axis


def logarithmic_axis(limits: Pair, offset: float, length: float, title: Text, look: Look) -> Axis:
    """Places are log₁₀(value + offset), and the ticks give round values: as many as stand clear."""
    (low, high), scale = limits, length / (limits[1] - limits[0])
    for values, step in _ladders(10**low - offset, 10**high - offset):
        places = [math.log10(value + offset) for value in values]
        names = [_spelt(value, step or value or 1, look) for value in values]
        widths = [text_width(name, LABEL_SIZE, font=look.font) for name in names]
        neighbours = pairwise(zip(places, widths, strict=True))
        gaps = [(right - left) * scale - (one + other) / 2 for (left, one), (right, other) in neighbours]
        if gaps and min(gaps) >= _BETWEEN_TICK_LABELS:
            break
    ticks = [Tick(place, ((name,),)) for place, name in zip(places, names, strict=True)]
    return Axis(low, high, ticks, title, tick_width=max(widths))


def _ladders(low: float, high: float) -> Iterator[tuple[list[float], float | None]]:
    """Sets of round values between these, the best first, each with its step if it has one."""
    if high > _LOGARITHMIC_RANGE * low:
        # Only ln(1 + x) reaches zero, and it has no room for fractions.
        powers = range(math.floor(math.log10(low)) if low > 0 else 0, math.ceil(math.log10(max(high, 1))) + 1)
        for factors, stride in [((1, 2, 5), 1), ((1, 3), 1), *(((1,), k) for k in range(1, len(powers)))]:
            rungs = [factor * 10.0**power for power in powers if power % stride == 0 for factor in factors]
            # The first rung may stand too near to zero.
            for some in (rungs, rungs[1:]):
                yield [value for value in (0, *some) if low <= value <= high], None
    for parts in (6, 3, 2, 6):
        step = round_step((high - low) / parts)
        even = [k * step for k in range(math.ceil(low / step), math.floor(high / step) + 1)]
        yield even, step
    yield [even[0], even[-1]], step


def _spelt(value: float, precision: float, look: Look) -> str:
    power, last_place = (math.floor(math.log10(abs(x)) + 1e-9) for x in (value or 1, precision))
    if power in _PLAIN_POWERS:
        return look.notation.spell(value, Format("fixed", max(0, -last_place)))
    return look.notation.spell(value, Format("scientific", power - last_place)).removeprefix("1×")


def named_rows(names: Sequence[Text], height: float, widest: float, look: Look) -> Axis:
    """A row of height 1 for each name, the first on top. Where rows are thin, only some are named."""
    wrapped = [wrap(name, widest, LABEL_SIZE, font=look.font) for name in names]
    stride = math.ceil(LINE_HEIGHT * max(map(len, wrapped)) * len(names) / height - 1e-9)
    ticks = [Tick(len(names) - 0.5 - row, wrapped[row]) for row in range(0, len(names), stride)]
    width = max(text_width(line, LABEL_SIZE, font=look.font) for tick in ticks for line in tick.lines)
    return Axis(0, len(names), ticks, tick_width=width, is_named=True)


def rows_height(names: Sequence[Text], least: float, widest: float, look: Look, gap: float = 1.5) -> float:
    """What named_rows needs in order to name every row."""
    lines = max(len(wrap(name, widest, LABEL_SIZE, font=look.font)) for name in names)
    return len(names) * max(least, LINE_HEIGHT * lines + gap)


class Contents:
    """What a frame must hold: points in data coordinates, each with room in points below and above it."""

    def __init__(self) -> None:
        self._most: list[Floats] = []
        self._points: list[Floats] = []
        self._before: list[Floats] = []
        self._after: list[Floats] = []

    def add(
        self, points: Floats, before: Floats | Pair, after: Floats | Pair, most: Floats | float = 0.2
    ) -> None:
        """The room for a point never takes more than its share, most, of the frame."""
        self._most.append(np.zeros(len(points)) + most)
        self._points.append(points)
        self._before.append(np.zeros_like(points) + before)
        self._after.append(np.zeros_like(points) + after)

    def fit(self, size: Pair) -> tuple[float, Floats]:
        """The largest scale, equal on both axes, at which all fits; and its corners then, in points.

        Along an axis of length L, each pair with xᵢ > xⱼ requires scale·(xᵢ − xⱼ) + afterᵢ + beforeⱼ ≤ L.
        """
        points, before, after = map(np.concatenate, (self._points, self._before, self._after))
        most = np.outer(np.concatenate(self._most), size)
        before, after = np.minimum(before, most), np.minimum(after, most)
        spans = points[:, None] - points
        scale = 1 / max(float((spans / (size - after[:, None] - before)).max()), 1e-12)
        return scale, np.array([(scale * points - before).min(0), (scale * points + after).max(0)])
