"""Collects a chart's marks in data coordinates, and then places its labels clear of them."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from ..common.arrays import Floats, Ints
from ..document.figure import Identities, Look, Rank
from ..document.inline import Text
from ..document.metrics import text_width, wrap
from .footnote import Footnote
from .ink import Ink
from .label_candidates import VARIABLES, LabelNeeds, Obstacles, Role
from .label_placement import Insisting, Position, place_labels
from .model import (
    ASCENT,
    DESCENT,
    HEAD_WIDTH,
    LABEL_SIZE,
    LINE_HEIGHT,
    TICK_LENGTH,
    Alignment,
    Arrows,
    Chart,
    Frame,
    Guide,
    HoverTargets,
    Label,
    Marker,
    Pair,
    Path,
    Pen,
    Points,
    Raster,
)
from .raster import LANDMARK_PITCH, one_per_square
from .style import GUIDE, Palette

TIP_RADIUS = HEAD_WIDTH / 2
# A point that lies beyond the frame is drawn this far inside it.
_EDGE = 4.0
# Labels keep this far from an axis and from the ticks.
_CLEARANCE = 0.7
# The longest leader is a share of the frame's longer side, within bounds in points: for an individual, and
# for an arrow or a point that stands out, where nothing is gained by a label that fails.
_SHORT_LEADER, _LONG_LEADER = (0.09, 11, 24), (0.15, 24, 31)
# A name whose best position costs more than this gives way to a number, if that sits so much better. One
# that was asked for holds out until it would hide something.
_DEAREST_NAME, _DEAREST_ASKED, _KEYING_COST = 90.0, 145.0, 40.0
# So many labels that found no place are weighed at once, which bounds the memory that a crowd takes.
_BATCH = 12
# Four cubic arcs make a circle to within 0.03% of its radius.
_ARC = np.array([1 + 0.5523j, 0.5523 + 1j, 1j])
_CURVED_CIRCLE = np.concatenate([[1], *(_ARC * 1j**k for k in range(4))]).view(float).reshape(-1, 2)
_TRACED_CIRCLE = np.exp(2j * np.pi * np.linspace(0, 1, 37)).view(float).reshape(-1, 2)
# Past this many marks of one kind, as on the circle of a spectrum, labels avoid only a few of them.
_MOST_OBSTACLES = 2500


class Request(Struct, frozen=True):
    """For a label."""

    text: Text
    rank: Rank
    point: Floats
    radius: float
    group: int
    bold: bool = False
    # Whether its point is picked out from those around it.
    stands_out: bool = False
    # The lower and the upper corner of the part of the frame that it stays in, if not the whole.
    room: Floats | None = None


def label_lines(
    text: Text, frame_width: float, look: Look, bold: bool = False
) -> tuple[tuple[Text, ...], float]:
    """A label's lines, and the width of the widest."""
    lines = wrap(text, max(58, 0.3 * frame_width), LABEL_SIZE, bold, look.font)
    return lines, max([text_width(line, LABEL_SIZE, bold, look.font) for line in lines])


class Canvas:
    def __init__(self, frame: Frame, look: Look, has_legend: bool, footnote: Footnote) -> None:
        self._footnote = footnote
        self.frame, self.look, self.palette, self.has_legend = frame, look, Palette(look), has_legend
        self.raster: Raster | None = None
        self.backdrops: list[Path] = []
        self._targets: list[HoverTargets] = []
        # Whether labels stay on their point's side of the lines x = 0 and y = 0.
        self.divided = (False, False)
        self._guides: list[Guide] = []
        self._paths: list[Path] = []
        self._points: list[Points] = []
        self._arrows: list[Arrows] = []
        self._requests: list[Request] = []
        # Positions, with their radius, group and role.
        self._occupied: list[tuple[Floats, float, int, Role]] = []
        self._backdrop: list[Floats] = []
        self._outlines: list[Floats] = []

    def guide(self, coordinate: Literal["x", "y"], value: float) -> None:
        self._guides.append(Guide(coordinate, value, GUIDE))

    def lines(self, pieces: Sequence[Floats], pen: Pen, *, plotted: bool = False) -> None:
        if len(pieces):
            self._paths.append(Path(pieces, pen, plotted=plotted))

    def outline(self, pieces: Sequence[Floats], pen: Pen) -> None:
        """Lines that labels avoid where they can."""
        pieces = [piece.clip(*self.frame.limits) for piece in pieces]
        self.lines(pieces, pen)
        self._outlines += pieces

    def ellipse(self, centre: Floats, radii: Floats, pen: Pen) -> None:
        """radii has the two semi-axes as its rows."""
        curve = [centre + _CURVED_CIRCLE @ radii]
        self._paths.append(Path(curve, pen, curved=True))
        self._outlines.append(centre + _TRACED_CIRCLE @ radii)

    def arrows(self, tips: Floats, pen: Pen) -> None:
        self.occupy(tips, TIP_RADIUS, VARIABLES)
        # An arrow of no length has no direction.
        tips = tips[np.abs(tips * self.frame.scale).max(1, initial=0) > 0.05]
        if len(tips):
            self._arrows.append(Arrows(tips, pen))

    def points(self, positions: Floats, marker: Marker, group: int, role: Role | None = Role.POINT) -> None:
        if len(positions):
            self._points.append(Points(positions, marker))
            self.occupy(positions, marker.reach, group, role)

    def identify(self, positions: Floats, groups: Ints, identities: Identities | None) -> None:
        if identities:
            self._targets.append(HoverTargets(self.inside(positions), groups, identities))

    def occupy(self, positions: Floats, radius: float, group: int, role: Role | None = Role.POINT) -> None:
        """Without a role, they are a backdrop that labels may hide as a last resort."""
        if role is None:
            reach = radius / self.frame.scale
            self._backdrop.append(np.stack([positions - reach, positions + reach], axis=1))
        elif len(positions) > _MOST_OBSTACLES:
            landmarks = positions[one_per_square(self.frame.to_page(positions), LANDMARK_PITCH)]
            self._occupied.append((landmarks, radius + LANDMARK_PITCH / 2, group, role))
        else:
            self._occupied.append((positions, radius, group, role))

    def inside(self, positions: Floats) -> Floats:
        """What lies beyond the frame moves to its edge, where TeX can still reach it."""
        low, high = self.frame.limits
        beyond = ((positions < low) | (positions > high)).any(1)
        if not beyond.any():
            return positions
        edge = _EDGE / self.frame.scale
        return np.where(beyond[:, None], positions.clip(low + edge, high - edge), positions)

    def label(self, request: Request) -> None:
        """Within a rank, the most important come first."""
        self._requests.append(request)

    def finish(self, letter: str, heading: tuple[Text, ...]) -> Chart:
        labels = self._labels() if self._requests else []
        marks = (self.raster, self.backdrops, self._guides, self._paths, self._points, self._arrows)
        return Chart(self.frame, letter, heading, *marks, labels, self._targets)

    def _labels(self) -> list[Label]:
        """A label that must be printed and finds no good place takes one from those of lower rank."""
        requests, obstacles = sorted(self._requests, key=lambda request: request.rank), self._obstacles()
        names = [request.text for request in requests]
        printed = {i for i, request in enumerate(requests) if request.rank != Rank.SPARE}
        # Only a spare label gains by a second try, since the others have a last resort.
        placed = place_labels(self._needs(requests), obstacles, refine=len(printed) < len(requests))
        while batch := sorted(printed - placed.keys())[:_BATCH]:
            as_names = Insisting(self._needs([requests[i] for i in batch]), obstacles)
            widest = self._footnote.free_numbers(names, len(batch))[-1]
            as_numbers = Insisting(self._needs([replace(requests[i], text=widest) for i in batch]), obstacles)
            for k, i in enumerate(batch):
                lesser = {j for j in placed if requests[j].rank > requests[i].rank}
                offer = as_names.offer(k, placed, lesser)
                assert offer
                if offer.cost > (_DEAREST_ASKED if requests[i].rank <= Rank.ASKED else _DEAREST_NAME):
                    other = as_numbers.offer(k, placed, lesser, under=offer.cost - _KEYING_COST)
                    if other:
                        requests[i] = replace(requests[i], text=self._footnote.add(names[i], names))
                        offer = other
                placed = {j: at for j, at in placed.items() if j not in offer.pushed} | {i: offer.position}
        return [
            _label(requests[i], self._lines(requests[i])[0], self.frame, placed[i]) for i in sorted(placed)
        ]

    def _lines(self, request: Request) -> tuple[tuple[Text, ...], float]:
        return label_lines(request.text, self.frame.width, self.look, request.bold)

    def _needs(self, requests: Sequence[Request]) -> list[LabelNeeds]:
        frame, points = self.frame, np.array([request.point for request in requests])
        lengths = np.maximum(np.hypot(*points.T), 1e-300)
        outward, rooms = (points / lengths[:, None]).tolist(), self._rooms(requests, points).tolist()
        side = max(frame.width, frame.height)
        short, long = (
            min(max(share * side, low), high) for share, low, high in (_SHORT_LEADER, _LONG_LEADER)
        )
        needs = []
        for i, (request, (x, y)) in enumerate(zip(requests, frame.to_page(points).tolist(), strict=True)):
            (lines, width), is_arrow = self._lines(request), request.group == VARIABLES
            height = (ASCENT + DESCENT) * LABEL_SIZE + (len(lines) - 1) * LINE_HEIGHT
            leader = long if is_arrow or request.stands_out else short
            sizes = (request.radius, width / 2, height / 2)
            heading = outward[i] if is_arrow else (0, 0)
            needs.append(
                LabelNeeds(x, y, *sizes, request.group, leader, request.stands_out, *heading, *rooms[i])
            )
        return needs

    @property
    def _bounds(self) -> Floats:
        """The lower and the upper corner of where labels may lie on the page."""
        corner, top_right = self.frame.to_page(self.frame.limits)
        return np.array([corner + TICK_LENGTH + _CLEARANCE, top_right - 2 * _CLEARANCE])

    def _rooms(self, requests: Sequence[Request], points: Floats) -> Floats:
        """A row for each label: the left, bottom, right and top of where it should lie."""
        frame, limits = self.frame, self.frame.limits
        rooms = frame.to_page(np.array([limits if r.room is None else r.room for r in requests]))
        low, high = rooms.clip(*self._bounds).transpose(1, 0, 2)
        low = np.where((points >= 0) & self.divided, np.maximum(low, frame.origin + _CLEARANCE), low)
        high = np.where((points < 0) & self.divided, np.minimum(high, frame.origin - _CLEARANCE), high)
        return np.hstack([low, high])

    def _obstacles(self) -> Obstacles:
        frame = self.frame
        positions, radii, groups, roles = zip(*self._occupied, strict=True)
        counts = [len(some) for some in positions]
        markers = frame.to_page(np.concatenate(positions))
        radius, group, role = (np.repeat(values, counts) for values in (radii, groups, roles))
        tips = frame.to_page(np.concatenate([np.zeros((0, 2)), *(arrows.tips for arrows in self._arrows)]))
        arrows = np.stack([np.broadcast_to(frame.origin, tips.shape), tips], axis=1)
        lines = [*self._outlines, *(piece for region in self.backdrops for piece in region.pieces)]
        segments = [np.stack([line[:-1], line[1:]], axis=1) for line in lines]
        outlines = frame.to_page(np.concatenate([np.zeros((0, 2, 2)), *segments]))
        backdrop = frame.to_page(np.concatenate([np.zeros((0, 2, 2)), *self._backdrop]))
        return Obstacles(
            markers, radius, group, role, arrows, Ink(outlines), Ink(backdrop), self._bounds.ravel()
        )


def _label(request: Request, lines: tuple[Text, ...], frame: Frame, position: Position) -> Label:
    at_x, at_y = frame.to_page(request.point).tolist()
    # Text hugs the side that faces its point, in case its font is narrower than measured.
    align: Alignment = "left" if position.side > 0.5 else "right" if position.side < -0.5 else "center"
    x = position.x + {"left": -1, "center": 0, "right": 1}[align] * position.half_width
    offset = (x - at_x, position.y - position.half_height + DESCENT * LABEL_SIZE - at_y)
    leader: tuple[Pair, Pair] | None = None
    if position.leader:
        (x0, y0), (x1, y1) = position.leader
        leader = ((x0 - at_x, y0 - at_y), (x1 - at_x, y1 - at_y))
    point = (request.point.item(0), request.point.item(1))
    width = 2 * position.half_width
    return Label(lines, point, offset, align, width, request.bold, leader, position.on_ink, request.group)
