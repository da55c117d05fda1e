"""Collects a figure's marks in data coordinates, and what its labels must keep clear of."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..common.arrays import Floats, Ints
from .cloud import MOST_PLOTTED, MOST_VECTOR, interleave, marker_radius, paint
from .layout import TOP_MARGIN, Legend
from .model import BLACK, WHITE, Cloud, Figure, Frame, Label, Marker, Path, Points, Raster
from .placement import Obstacles, Request, place_labels
from .style import GUIDE, LEADER, Look

_HEAD_LENGTH, _HEAD_HALF_WIDTH = 4.2, 1.3
_EDGE, _NEAR = 5.0, 26.0
_POINTS_AT_ONCE = 50_000
# Four cubic arcs make a circle to within 0.03% of its radius.
_ARC = np.array([1 + 0.5523j, 0.5523 + 1j, 1j])
_UNIT_CIRCLE = np.concatenate([[1], *(_ARC * 1j**k for k in range(4))])
_TRACED_CIRCLE = np.exp(2j * np.pi * np.linspace(0, 1, 49))


class Canvas:
    def __init__(self, frame: Frame, look: Look, legend: Legend, lettering: Sequence[Label] = ()) -> None:
        self.frame, self.look = frame, look
        self._legend, self._lettering = legend, lettering
        self._obstacles = Obstacles(frame)
        self._paths: list[Path] = []
        self._points: list[Points] = []
        self._requests: list[Request] = []
        self._cloud: Cloud | None = None
        self._raster: Raster | None = None
        self._pinned = 0

    def _inside(self, data: Floats, *, count: bool = False) -> Floats:
        """Page positions. What lies beyond the frame moves to its edge, where TeX can still reach it."""
        page = self.frame.to_page(data)
        if not len(page) or self._holds(page.min(0)) & self._holds(page.max(0)):
            return page
        beyond = ~self._holds(page)
        self._pinned += count * int(beyond.sum())
        page[beyond] = page[beyond].clip(
            self.frame.corner + _EDGE, self.frame.corner + self.frame.size - _EDGE
        )
        return page

    def _holds(self, page: Floats) -> np.ndarray:
        half = self.frame.size / 2
        return np.asarray((np.abs(page - self.frame.corner - half) <= half + 1e-6).all(-1))

    def lines(
        self,
        pieces: Sequence[Floats],
        colour: str,
        width: float,
        fill: str | None = None,
        *,
        plotted: bool = False,
    ) -> None:
        """Labels may interrupt a bare line, but not the edge of a filled shape."""
        page = tuple(self._inside(piece) for piece in pieces)
        if page:
            self._paths.append(Path(page, colour, width, fill, plotted=plotted))
        for piece in page:
            self._obstacles.add_line(piece, hard=fill is not None)

    def ellipse(self, centre: Floats, radii: Floats, colour: str, width: float) -> None:
        """radii has the two semi-axes as its rows."""
        controls, trace = (
            self.frame.to_page(centre + np.column_stack([circle.real, circle.imag]) @ radii)
            for circle in (_UNIT_CIRCLE, _TRACED_CIRCLE)
        )
        if self._raster:
            self._paths.append(Path((controls,), WHITE, width + 0.9, curved=True))
        self._paths.append(Path((controls,), colour, width, curved=True))
        self._obstacles.add_line(trace, hard=False)

    def origin_lines(self, titles: tuple[str, str]) -> None:
        x, y = self.frame.x, self.frame.y
        ends = np.array([[(x.low, 0), (x.high, 0)], [(0, y.low), (0, y.high)]])
        if self.frame.boxed:
            self.lines(list(ends), GUIDE, 0.4)
            return
        self.arrows(ends.reshape(4, 2) * 0.995, BLACK, 0.4)
        for title, end in zip(titles, self.frame.to_page(ends[:, 1]) - np.eye(2) * 6, strict=True):
            self._requests.append(Request(title, end, 2.5, "title", bold=True))

    def arrows(self, tips: Floats, colour: str, width: float = 0.55, *, plotted: bool = False) -> None:
        """From the origin. A very short arrow keeps its direction and gets a smaller head."""
        origin = self.frame.to_page(np.zeros(2))
        shafts, heads = [], []
        for tip in self.frame.to_page(tips):
            length = float(np.hypot(*(tip - origin)))
            if length > 0.05:
                along = (tip - origin) / length * min(1, length / _HEAD_LENGTH)
                base, across = tip - along * _HEAD_LENGTH, np.array([-along[1], along[0]]) * _HEAD_HALF_WIDTH
                shafts.append(np.array([origin, base]))
                heads.append(np.array([tip, base + across, base - across]))
                for outline in (shafts[-1], heads[-1][[0, 1, 2, 0]]):
                    self._obstacles.add_line(outline, hard=True)
        if shafts:
            self._paths += [
                Path(tuple(shafts), colour, width, plotted=plotted),
                Path(tuple(heads), colour, 0.1, colour),
            ]

    def points(self, data: Floats, marker: Marker, *, plotted: bool = True) -> None:
        if len(data):
            self._points.append(Points(self._inside(data, count=True), marker, plotted))
            self._obstacles.add_points(self._points[-1].positions, marker.reach)

    def crowd(self, data: Floats, kinds: Ints, markers: Sequence[Marker]) -> None:
        """Any number of points, in the form that suits their number. Once for each figure."""
        if len(data) <= MOST_PLOTTED:
            for kind in np.argsort(-np.bincount(kinds), kind="stable"):
                self.points(data[kinds == kind], markers[kind])
            return
        starts = range(0, len(data), _POINTS_AT_ONCE)
        pieces = (self._inside(data[start : start + _POINTS_AT_ONCE], count=True) for start in starts)
        cloud = interleave(pieces, kinds, markers, self.frame)
        self._obstacles.add_points(cloud.positions, max(marker.reach for marker in markers))
        if len(data) <= self.look.most_vector:
            self._cloud = cloud
        else:
            self._raster = paint(cloud, self.frame)

    def individuals(self, data: Floats, groups: Ints, count: int) -> list[Marker]:
        # A pale crowd lets outlines and barycentres show.
        strength = 1 if len(data) <= MOST_PLOTTED else 0.7 if len(data) <= MOST_VECTOR else 0.5
        markers = [self.look.marker(group, marker_radius(len(data)), strength) for group in range(count)]
        self.crowd(data, groups, markers)
        return markers

    def barycentres(self, data: Floats) -> None:
        for group, centre in enumerate(data):
            self.points(centre[None], self.look.barycentre(group), plotted=not self.look.has_many_groups)

    def label(
        self,
        text: str,
        data: Floats,
        radius: float,
        kind: str,
        *,
        bold: bool = False,
        outward: bool = False,
        near: bool = False,
    ) -> None:
        """near gives the label up sooner than lead it far away."""
        direction = data / max(float(np.hypot(*data)), 1e-12) if outward else None
        anchor = self._inside(data[None])[0]
        self._requests.append(Request(text, anchor, radius, kind, bold, direction, _NEAR if near else np.inf))

    def finish(self, name: str) -> Figure:
        placed = place_labels(self._requests, self._obstacles) if self._requests else []
        return Figure(
            name,
            self.look.width,
            self.frame.bottom + self.frame.height + TOP_MARGIN,
            self.frame,
            self._cloud,
            self._raster,
            tuple(self._paths),
            tuple(self._points),
            Path(tuple(item.clearing for item in placed if item.crosses_a_line), WHITE, 0.1, WHITE),
            Path(tuple(item.leader for item in placed if item.leader is not None), LEADER, 0.25),
            self._legend.keys,
            (*(label for item in placed for label in item.labels), *self._lettering, *self._legend.labels),
            Counter(item.request.kind for item in placed),
            self._pinned,
        )
