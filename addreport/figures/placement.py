"""Placing labels so that they touch nothing: greedy, deterministic, and checked on a grid."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from ..common.arrays import Floats, Mask
from ..document.metrics import text_width, wrap
from .model import ASCENT, DESCENT, LABEL_SIZE, TICK_LENGTH, Frame, Label

LINE_HEIGHT = (ASCENT + DESCENT) * LABEL_SIZE
_CELLS_PER_POINT = 2
_PADDING, _GAP = 0.7, 0.6
_LONGEST_UNLED = 1.5
_STEPS = np.array([0, 1.5, 5, 7, 10, 13, 17, 21, 26, 32, 39, 47, 56, 66, 78, 92, 108, 126, 146, 170, 200])
_ANGLES = np.radians(np.arange(0, 360, 15))
# Every candidate: its direction, how far out it lies, and the side of its box that faces the point.
_DIRECTION = np.tile(np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]), (len(_STEPS), 1))
_DISTANCE = _STEPS.repeat(len(_ANGLES))
_SIDE = _DIRECTION / np.abs(_DIRECTION).max(1, keepdims=True)
_IS_LED = _DISTANCE > _LONGEST_UNLED
_BASE_COST = _DISTANCE + 3 * _IS_LED + 0.8 * np.abs(_DIRECTION[:, 1]) - 0.3 * _DIRECTION.sum(1)
_ALONG = np.linspace(0, 1, 40)[:, None]
# What a leader pays for each point of its length that runs over a marker or a label.
_OVER_MARKER, _OVER_LABEL = 1.5, 500.0
_SHORTLIST = 40
_HARD = 1 << 14
_ROUNDS, _TOLERABLE_DETOUR = 3, 22


@dataclass(frozen=True)
class Request:
    text: str
    anchor: Floats
    radius: float
    kind: str
    bold: bool = False
    # The direction that the label should continue, as for an arrow.
    outward: Floats | None = None
    longest_leader: float = np.inf


@dataclass(frozen=True)
class Placement:
    request: Request
    labels: tuple[Label, ...]
    box: Floats
    leader: Floats | None
    crosses_a_line: bool

    @property
    def clearing(self) -> Floats:
        left, bottom, right, top = self.box + np.array([0.2, 0.8, -0.2, -0.3])
        return np.array([(left, bottom), (right, bottom), (right, top), (left, top)])


class Obstacles:
    """Cells of the frame that labels must avoid, and cells that they had better avoid."""

    def __init__(self, frame: Frame) -> None:
        self.frame = frame
        shape = (frame.size * _CELLS_PER_POINT).astype(int) + 2
        self.hard: Mask = np.zeros(shape, dtype=bool)
        self.soft: Mask = np.zeros(shape, dtype=bool)
        self._last = shape - 1

    def cells(self, positions: Floats) -> tuple[np.ndarray, np.ndarray]:
        x = ((positions[..., 0] - self.frame.left) * _CELLS_PER_POINT).astype(int)
        y = ((positions[..., 1] - self.frame.bottom) * _CELLS_PER_POINT).astype(int)
        return np.minimum(np.maximum(x, 0), self._last[0]), np.minimum(np.maximum(y, 0), self._last[1])

    def add_points(self, positions: Floats, radius: float) -> None:
        reach = int(np.ceil(radius * _CELLS_PER_POINT))
        x, y = self.cells(positions)
        if len(positions) <= 100:
            for i, j in zip(x.tolist(), y.tolist(), strict=True):
                self.hard[max(i - reach, 0) : i + reach + 1, max(j - reach, 0) : j + reach + 1] = True
            return
        covered = np.zeros_like(self.hard)
        covered[x, y] = True
        for view in (covered, covered.T):
            for _ in range(reach):
                view[1:] |= view[:-1]
                view[:-1] |= view[1:]
        self.hard |= covered

    def add_line(self, corners: Floats, *, hard: bool) -> None:
        along = np.append(0, np.hypot(*np.diff(corners, axis=0).T).cumsum())
        steps = np.linspace(0, along[-1], int(along[-1] * _CELLS_PER_POINT) + 2)
        trace = np.column_stack([np.interp(steps, along, column) for column in corners.T])
        (self.hard if hard else self.soft)[self.cells(trace)] = True


def place_labels(requests: Sequence[Request], obstacles: Obstacles) -> list[Placement]:
    """Requests come most important first. If not all fit, the last ones go without."""
    # One table counts both kinds of cell, hard ones in its upper bits.
    # Its sums may wrap around, since only their differences are used.
    counts = np.zeros(np.add(obstacles.hard.shape, 1), dtype=np.uint32)
    counts[1:, 1:] = obstacles.soft
    counts[1:, 1:][obstacles.hard] = _HARD
    counts.cumsum(1, out=counts)
    for previous, row in pairwise(counts):
        row += previous
    wanted = list(requests)
    for _ in range(4):
        attempt = _best_attempt(obstacles, counts, wanted)
        # Labels that are optional, or have no free place at all, are no reason to drop others.
        lost = set(range(len(wanted))) - attempt.placed.keys() - attempt.dispensable
        if not lost:
            break
        wanted = [wanted[i] for i in sorted(lost | attempt.placed.keys())[: -len(lost)]]
    return [attempt.placed[i] for i in sorted(attempt.placed)]


def _best_attempt(obstacles: Obstacles, counts: np.ndarray, requests: Sequence[Request]) -> "_Attempt":
    """Labels that ended up far out, or nowhere, choose first in the next round."""
    order = _crowded_first(requests)
    attempts: list[_Attempt] = []
    while len(attempts) < _ROUNDS:
        attempts.append(attempt := _Attempt(obstacles, counts, requests, order))
        losers = [i for i in order if attempt.detours[i] > _TOLERABLE_DETOUR]
        if not losers:
            break
        order = list(dict.fromkeys([*sorted(losers, key=lambda i: -attempt.detours[i]), *order]))
    return min(attempts, key=lambda attempt: (-len(attempt.placed), (attempt.detours**2).sum()))


def _crowded_first(requests: Sequence[Request]) -> list[int]:
    """Bold labels, then those deep in a cluster, whose leaders need a way out."""
    anchors = np.array([request.anchor for request in requests]).reshape(-1, 2)
    crowding = np.exp(-(((anchors[:, None] - anchors) / (22, 14)) ** 2).sum(2)).sum(1).round(6)
    return sorted(range(len(requests)), key=lambda i: (not requests[i].bold, -crowding[i], requests[i].text))


class _Attempt:
    def __init__(
        self, obstacles: Obstacles, counts: np.ndarray, requests: Sequence[Request], order: list[int]
    ) -> None:
        self.dispensable: set[int] = set()
        # How much farther out each label lies than it would if it were the only one.
        self.detours = np.zeros(len(requests))
        self._obstacles, self._counts, self._requests = obstacles, counts, requests
        self._anchors = np.array([request.anchor for request in requests]).reshape(-1, 2)
        self._boxes = np.zeros((4, 0))
        self._leaders = np.zeros_like(obstacles.hard)
        self._toll = obstacles.hard * np.float32(_OVER_MARKER)
        frame = obstacles.frame
        self._low, self._high = frame.corner + TICK_LENGTH, frame.corner + frame.size - 1
        self.placed = {i: found for i in order if (found := self._place(i))}

    def _place(self, index: int) -> Placement | None:
        request = self._requests[index]
        lines = wrap(request.text, max(80, 0.32 * self._obstacles.frame.width), LABEL_SIZE, request.bold)
        width = max(text_width(line, LABEL_SIZE, request.bold) for line in lines)
        half = np.array([width / 2 + _PADDING, LINE_HEIGHT * len(lines) / 2])
        feet = request.anchor + _SIDE * (request.radius + _GAP) + _DIRECTION * _DISTANCE[:, None]
        low, high = feet + (_SIDE - 1) * half, feet + (_SIDE + 1) * half
        (x0, y0), (x1, y1) = self._obstacles.cells(low), self._obstacles.cells(high)
        table = self._counts
        covered = table[x1 + 1, y1 + 1] - table[x0, y1 + 1] - table[x1 + 1, y0] + table[x0, y0]
        inside = ((low >= self._low) & (high <= self._high)).all(1)
        free = np.flatnonzero((covered < _HARD) & inside & (request.longest_leader >= _DISTANCE))
        # Until it finds a place, a label counts as lost; that matters only if it could have one and must.
        if free.size and request.longest_leader == np.inf:
            self.detours[index] = _STEPS[-1]
        else:
            self.dispensable.add(index)
        cost = _BASE_COST + np.minimum(covered, 30) * 0.2
        if request.outward is not None:
            cost += 2.5 * (1 - _DIRECTION @ request.outward)
        free = free[np.argsort(cost[free], kind="stable")]
        last_resort = None
        for start in range(0, len(free), _SHORTLIST):
            some = free[start : start + _SHORTLIST]
            some = some[~self._overlaps(low[some], high[some])]
            starts = request.anchor + _DIRECTION[some] * request.radius
            traces = starts[:, None] + (feet[some] - starts)[:, None] * _ALONG
            tolls = self._toll[self._obstacles.cells(traces)].mean(1) * _DISTANCE[some] * _IS_LED[some]
            doubts = self._ambiguity(index, low[some], high[some]) * ~_IS_LED[some]
            for k in np.argsort(cost[some] + tolls + doubts, kind="stable").tolist():
                c = some[k]
                choice = (c, np.concatenate([low[c], high[c]]), np.array([starts[k], feet[c]]))
                on_leader = self._leaders[x0[c] : x1[c] + 1, y0[c] : y1[c] + 1].any()
                if not on_leader and tolls[k] < _OVER_LABEL / 2:
                    self.detours[index] = (_DISTANCE[c] - _DISTANCE[free[0]]) * (
                        index not in self.dispensable
                    )
                    return self._take(request, lines, *choice)
                last_resort = last_resort or choice
        return self._take(request, lines, *last_resort) if last_resort else None

    def _overlaps(self, low: Floats, high: Floats) -> Mask:
        left, bottom, right, top = self._boxes
        across = (low[:, :1] < right + 1) & (high[:, :1] > left - 1)
        return np.asarray((across & (low[:, 1:] < top) & (high[:, 1:] > bottom)).any(1))

    def _ambiguity(self, index: int, low: Floats, high: Floats) -> Floats:
        """The price of a label without a leader that lies about as near another point as its own."""
        x, y = self._anchors.T
        gaps = np.hypot(
            np.maximum(np.maximum(low[:, :1] - x, x - high[:, :1]), 0),
            np.maximum(np.maximum(low[:, 1:] - y, y - high[:, 1:]), 0),
        )
        return np.asarray(14.0 * ((gaps < gaps[:, index : index + 1] + 1.5).sum(1) > 1))

    def _take(self, request: Request, lines: Sequence[str], c: int, box: Floats, leader: Floats) -> Placement:
        self._boxes = np.column_stack([self._boxes, box])
        (x0, x1), (y0, y1) = self._obstacles.cells(box.reshape(2, 2))
        self._toll[x0 + 1 : x1, y0 + 1 : y1] = _OVER_LABEL
        if _IS_LED[c]:
            steps = np.linspace(0, 1, int(_DISTANCE[c]) * _CELLS_PER_POINT)[:, None]
            self._leaders[self._obstacles.cells(leader[0] + (leader[1] - leader[0]) * steps)] = True
        # Text hugs the side that faces its point, in case its font is narrower than measured.
        align: Literal["left", "center", "right"]
        if _SIDE[c, 0] > 0.5:
            align, x = "left", box[0] + _PADDING
        elif _SIDE[c, 0] < -0.5:
            align, x = "right", box[2] - _PADDING
        else:
            align, x = "center", (box[0] + box[2]) / 2
        top = box[3] - ASCENT * LABEL_SIZE
        labels = [
            Label(x, top - i * LINE_HEIGHT, line, align, bold=request.bold) for i, line in enumerate(lines)
        ]
        crossed = bool(self._obstacles.soft[x0 : x1 + 1, y0 : y1 + 1].any())
        return Placement(request, tuple(labels), box, leader if _IS_LED[c] else None, crossed)
