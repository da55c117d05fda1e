"""Colours and markers. Groups differ in both, so they survive greyscale printing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ..common.arrays import Floats
from .model import BLACK, WHITE, Marker

GUIDE, LEADER, MUTED = "BBBBBB", "666666", "8C8C8C"
# Okabe and Ito's colour-blind-safe set without its yellow. Seven is coprime with the twenty markers.
_COLOURS = ("0072B2", "D55E00", "009E73", "CC79A7", "E69F00", "56B4E9", "333333")
_GREYS = (BLACK, BLACK, "777777")


def _star(radii: Sequence[float], tips: int, turn: float = 90) -> Floats:
    count = len(radii) * tips
    angles = np.radians(turn + 360 * np.arange(count) / count)
    lengths = np.tile(radii, tips)
    return np.column_stack([lengths * np.cos(angles), lengths * np.sin(angles)])


def _cross(arm: float, turn: complex) -> Floats:
    quarter = np.array([1.15 - arm * 1j, 1.15 + arm * 1j, arm + arm * 1j])
    corners = np.concatenate([quarter * 1j**k for k in range(4)]) * turn
    return np.column_stack([corners.real, corners.imag])


_CIRCLE = np.zeros((0, 2))
_SHAPES = (
    _CIRCLE,
    _star([1.3], 3),
    _star([1.22], 4, 45),
    _star([1.25], 4),
    _star([1.3], 3, 270),
    _star([1.4, 0.62], 5),
    _cross(0.4, 1),
    _star([1.3], 3, 180),
    np.array([(-1, 1), (1, 1), (0.2, 0), (1, -1), (-1, -1), (-0.2, 0)]),
    _star([1.3], 3, 0),
)
_SALTIRE = _cross(0.13, (1 + 1j) / 2**0.5)


def tint(colour: str, strength: float) -> str:
    return "".join(f"{round(255 - (255 - part) * strength):02X}" for part in bytes.fromhex(colour))


def _marker(shape: Floats, radius: float, edge: str, fill: str, line_width: float = 0.45) -> Marker:
    corners = tuple((x, y) for x, y in (shape * radius).round(2).tolist())
    return Marker(corners, radius, edge, fill, line_width)


def dot(radius: float, colour: str = BLACK, fill: str | None = None) -> Marker:
    return _marker(_CIRCLE, radius, colour, fill or colour)


def saltire() -> Marker:
    """The mark of supplementary individuals, which no group has."""
    return _marker(_SALTIRE, 3.0, BLACK, BLACK, 0.2)


@dataclass(frozen=True)
class Look:
    width: float
    style: Literal["colour", "bw", "paper"]
    # The user's colour for each group, or None.
    chosen_colours: Sequence[str | None]
    number: Callable[[float, int], str]
    # Past this many points, the point layer is an image.
    most_vector: int

    @property
    def accent(self) -> str:
        return _COLOURS[0] if self.style == "colour" else MUTED

    @property
    def has_many_groups(self) -> bool:
        """More than there are markers. Outlines and long leaders would then hide everything."""
        return len(self.chosen_colours) > 2 * len(_SHAPES)

    def colour(self, group: int) -> str:
        if self.style != "colour":
            return _GREYS[group % len(_GREYS)]
        return self.chosen_colours[group] or _COLOURS[group % len(_COLOURS)]

    def marker(self, group: int, radius: float, strength: float = 1) -> Marker:
        # An outline has less ink than a fill, so it fades less.
        colour = tint(self.colour(group), (1 + strength) / 2 if _is_open(group) else strength)
        fill = WHITE if _is_open(group) else colour
        return _marker(_SHAPES[group % len(_SHAPES)], radius, colour, fill, min(0.55, radius / 3))

    def barycentre(self, group: int) -> Marker:
        """The group's own shape at twice the size."""
        shape = _SHAPES[group % len(_SHAPES)]
        radius = 2.8 if self.has_many_groups else 3.8
        colour = self.colour(group)
        fill = tint(colour, 0.45 if self.style == "colour" else 0) if _is_open(group) else colour
        return replace(_marker(shape, radius, BLACK, fill, 0.8), halo=0.7)


def _is_open(group: int) -> bool:
    """Neighbours alternate, and the second ten take the fill that the first ten did not."""
    return (group + group // len(_SHAPES)) % 2 == 1
