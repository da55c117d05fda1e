"""Colours, pens and markers. Groups differ in colour and in shape, so they survive greyscale printing."""

import cmath
import math
from collections.abc import Sequence
from functools import cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ..document.figure import Look
from .label_candidates import SUPPLEMENTARY
from .model import BLACK, WHITE, Entry, Marker, Pen, Shape

MUTED = "8C8C8C"
GUIDE, LEADER = Pen("guide", "BBBBBB"), Pen("leader", "666666", 0.25)
# From a barycentre to its group's name, which may lie over a crowd.
BOLD_LEADER = Pen("bold leader", BLACK, 0.48)
# Okabe and Ito's colour-blind-safe set without its yellow. Seven is coprime with the twenty markers.
COLOURS = ("0072B2", "D55E00", "009E73", "CC79A7", "E69F00", "56B4E9", "333333")
_GREYS = (BLACK, BLACK, "777777")
# Full, open and pale.
_FILLS = (1.0, 0.0, 0.35)
# Areas take these in turn where there is no colour.
_GREY_AREAS = ("FFFFFF", "E8E8E8", "F4F4F4", "DCDCDC")
# Solid, dashed and dotted, and then dashes of several lengths with dots between them: one for each marker.
_DOT = (0.7, 1.4)
_PATTERNS = (
    *((), (3.5, 2.0), _DOT, (5.0, 1.4, *_DOT), (9.0, 2.5), (5.0, 1.4, *_DOT * 2), (1.8, 1.8), (0.7, 3.5)),
    *((dash, 1.4, *_DOT * dots) for dash in (2.5, 8.0, 12.0) for dots in (1, 2, 3, 4)),
)


def _shape(name: str, corners: Sequence[complex], pgf_size: float | None = None, turn: int = 0) -> Shape:
    turned = [corner * cmath.rect(1, math.radians(turn)) for corner in corners]
    pairs = tuple((round(corner.real, 2), round(corner.imag, 2)) for corner in turned)
    return Shape(name, pairs, max(map(abs, corners), default=1), pgf_size, turn)


def _star(radii: Sequence[float], tips: int) -> list[complex]:
    """The first corner points upwards."""
    count = len(radii) * tips
    return [1j * cmath.rect(radii[k % len(radii)], math.tau * k / count) for k in range(count)]


def _cross(arm: float, turn: complex = 1) -> list[complex]:
    quarter = [1.15 - arm * 1j, 1.15 + arm * 1j, arm + arm * 1j]
    return [corner * turn * 1j**k for k in range(4) for corner in quarter]


def _triangle(turn: int) -> Shape:
    return _shape("triangle*", _star([1.3], 3), 1.3, turn)


def _square(turn: int) -> Shape:
    return _shape("square*", [0.86 * (1 + 1j) * 1j**k for k in range(4)], 0.86, turn)


_CIRCLE = _shape("*", [], 1)
_SHAPES = (
    _CIRCLE,
    _triangle(0),
    _square(0),
    _square(45),
    _triangle(180),
    _shape("addreport star", _star([1.4, 0.62], 5)),
    _shape("addreport cross", _cross(0.4)),
    _triangle(90),
    _shape("addreport hourglass", [-1 + 1j, 1 + 1j, 0.2, 1 - 1j, -1 - 1j, -0.2]),
    _triangle(270),
)
# Each shape is filled or open.
DISTINCT_MARKERS = 2 * len(_SHAPES)
# The mark of supplementary individuals, which no group has. Its white edge lets it show on a barycentre.
_SALTIRE = _shape("addreport saltire", _cross(0.24, (1 + 1j) / 2**0.5))
SALTIRE = Marker("supplementary", _SALTIRE, 2.9, WHITE, BLACK, 0.4, SUPPLEMENTARY)
# Once round the outside and back round the inside, so that it hides nothing that it encloses.
_ROUND = [*_star([1], 24), 1j]
_RING = _shape("addreport ring", [*_ROUND, *(0.87 * corner for corner in reversed(_ROUND))])
RING = Marker("highlight", _RING, 5.0, BLACK, BLACK, 0.1)


@cache
def tint(colour: str, strength: float) -> str:
    return "".join(f"{round(255 - (255 - part) * strength):02X}" for part in bytes.fromhex(colour))


def dot(name: str, radius: float, colour: str = BLACK, fill: str | None = None) -> Marker:
    return Marker(name, _CIRCLE, radius, colour, fill or colour)


class Palette(Struct, frozen=True):
    look: Look

    @property
    def accent(self) -> str:
        return COLOURS[0] if self.look.style == "colour" else MUTED

    def colour(self, group: int) -> str:
        if self.look.style != "colour":
            return _GREYS[group % len(_GREYS)]
        return self.look.colours[group] or COLOURS[group % len(COLOURS)]

    def outline(self, group: int) -> Pen:
        pen = Pen(f"outline {group + 1}", self.colour(group), 0.55, group=group)
        if self.look.style == "colour":
            return pen
        return replace(pen, colour=BLACK, dashes=_PATTERNS[group % len(_PATTERNS)])

    def curve(self, group: int) -> Pen:
        """Patterned in colour too, since curves have no markers and often run over each other."""
        dashes = _PATTERNS[group % len(_PATTERNS)]
        return replace(self.outline(group), name=f"curve {group + 1}", width=0.7, dashes=dashes)

    def body(self, group: int) -> Pen:
        """For a density or a box."""
        return Pen(f"body {group + 1}", self.colour(group), 0.5, tint(self.colour(group), 0.2), group)

    def region(self, group: int) -> Pen:
        is_coloured = self.look.style == "colour"
        fill = tint(self.colour(group), 0.13) if is_coloured else _GREY_AREAS[group % len(_GREY_AREAS)]
        return Pen(f"region {group + 1}", "666666", 0.4, fill)

    @property
    def levels_by(self) -> Literal["shape", "fill"] | None:
        """A second factor takes the shapes if colour alone tells the groups apart, and else the fills."""
        levels, groups = len(self.look.levels), len(self.look.colours)
        if self.look.style == "colour" and groups <= len(COLOURS) and 0 < levels < len(_SHAPES):
            return "shape"
        return "fill" if groups <= len(_SHAPES) and 0 < levels <= len(_FILLS) else None

    def _shape(self, group: int) -> Shape:
        return _CIRCLE if self.levels_by == "shape" else _SHAPES[group % len(_SHAPES)]

    def _is_open(self, group: int) -> bool:
        """Neighbours alternate, and the second ten take the fill that the first ten did not."""
        return not self.levels_by and (group + group // len(_SHAPES)) % 2 == 1

    def marker(self, group: int, radius: float, strength: float = 1) -> Marker:
        # An outline has less ink than a fill, so it fades less.
        colour = tint(self.colour(group), (1 + strength) / 2 if self._is_open(group) else strength)
        fill = WHITE if self._is_open(group) else colour
        line_width = min(0.55, radius / 3)
        return Marker(f"group {group + 1}", self._shape(group), radius, colour, fill, line_width, group)

    def at_level(self, marker: Marker, level: int) -> Marker:
        shape, fill = marker.shape, _FILLS[level % len(_FILLS)]
        if self.levels_by == "shape":
            # The circle is the groups' own, and open marks help to tell small shapes apart.
            shape, fill = _SHAPES[1 + level], _FILLS[level % 2]
        return replace(
            marker, name=f"{marker.name} level {level + 1}", shape=shape, fill=tint(marker.edge, fill)
        )

    @property
    def level_keys(self) -> list[Entry]:
        # A shape that no group has.
        neutral = replace(dot("key", 2.2), shape=_SHAPES[len(self.look.colours) % len(_SHAPES)])
        return [Entry(name, self.at_level(neutral, level)) for level, name in enumerate(self.look.levels)]

    def key(self, group: int) -> Marker:
        return replace(self.marker(group, 2.2), name=f"key {group + 1}")

    def named(self, group: int, radius: float) -> Marker:
        """Picks a labelled individual out of a crowd."""
        return replace(self.marker(group, radius), name=f"named {group + 1}", edge=BLACK, line_width=0.6)

    def barycentre(self, group: int, radius: float) -> Marker:
        colour = self.colour(group)
        fill = tint(colour, 0.45 if self.look.style == "colour" else 0) if self._is_open(group) else colour
        return Marker(f"barycentre {group + 1}", self._shape(group), radius, BLACK, fill, 0.8, group)
