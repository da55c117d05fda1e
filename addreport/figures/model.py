"""A figure, fully laid out. Positions are in TeX points from its lower left corner."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ..common.arrays import Floats, Ints

LABEL_SIZE, TITLE_SIZE = 7, 8
# Above and below the baseline, in ems, with room for accents.
ASCENT, DESCENT = 0.86, 0.26
TICK_LENGTH, X_TICK_DROP, Y_TICK_GAP, Y_TICK_DROP, X_TITLE_DROP = 2.5, 9.5, 3.0, 2.5, 21.0
BLACK, WHITE = "000000", "FFFFFF"


@dataclass(frozen=True)
class Marker:
    """A polygon about its centre, or a circle if it has no corners. Colours are RRGGBB."""

    corners: tuple[tuple[float, float], ...]
    radius: float
    edge: str
    fill: str
    line_width: float = 0.45
    # A white rim that lifts the marker off a crowd.
    halo: float = 0

    @property
    def layers(self) -> list["Marker"]:
        rim = replace(self, edge=WHITE, fill=WHITE, line_width=self.line_width + 2 * self.halo)
        return [rim, self] if self.halo else [self]

    @property
    def reach(self) -> float:
        extent = max((abs(v) for corner in self.corners for v in corner), default=self.radius)
        return extent + self.line_width / 2 + self.halo


@dataclass(frozen=True)
class Path:
    """Pieces drawn with one pen. A curved piece is a start followed by cubic Bézier triples."""

    pieces: tuple[Floats, ...]
    colour: str
    width: float
    fill: str | None = None
    curved: bool = False
    # Whether it is the figure's data, and not a guide or an ornament.
    plotted: bool = False


@dataclass(frozen=True)
class Points:
    positions: Floats
    marker: Marker
    plotted: bool = True


@dataclass(frozen=True)
class Cloud:
    """Many points with the groups interleaved, in drawing order."""

    positions: Floats
    kinds: Ints
    markers: tuple[Marker, ...]


@dataclass(frozen=True)
class Raster:
    """Points painted over the whole frame: indices into a palette, top row first."""

    pixels: Ints
    palette: tuple[str, ...]


@dataclass(frozen=True)
class Label:
    """One line of text. y is its baseline; an upright one reads upwards."""

    x: float
    y: float
    text: str
    align: Literal["left", "center", "right"] = "left"
    size: int = LABEL_SIZE
    bold: bool = False
    upright: bool = False


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    ticks: tuple[tuple[float, str], ...] = ()
    title: str = ""


@dataclass(frozen=True)
class Frame:
    left: float
    bottom: float
    width: float
    height: float
    x: Axis
    y: Axis
    boxed: bool = True

    @property
    def corner(self) -> Floats:
        return np.array([self.left, self.bottom])

    @property
    def size(self) -> Floats:
        return np.array([self.width, self.height])

    @property
    def scale(self) -> Floats:
        return np.array([self.width / (self.x.high - self.x.low), self.height / (self.y.high - self.y.low)])

    @property
    def y_title_x(self) -> float:
        return ASCENT * TITLE_SIZE

    def to_page(self, data: Floats) -> Floats:
        return np.asarray(data * self.scale + (self.corner - self.scale * (self.x.low, self.y.low)))

    def to_data(self, page: Floats) -> Floats:
        return np.asarray((page - self.corner) / self.scale + (self.x.low, self.y.low))

    def _tick_feet(self) -> tuple[Floats, Floats]:
        along_x = np.array([(value, self.y.low) for value, _ in self.x.ticks]).reshape(-1, 2)
        along_y = np.array([(self.x.low, value) for value, _ in self.y.ticks]).reshape(-1, 2)
        return self.to_page(along_x), self.to_page(along_y)

    def outline(self) -> Path:
        """The box and its ticks, for back ends that have no axes of their own."""
        along_x, along_y = self._tick_feet()
        box = self.corner + self.size * np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0), (0.5, 0)])
        ticks = [foot + np.array([(0, 0), (0, TICK_LENGTH)]) for foot in along_x]
        ticks += [foot + np.array([(0, 0), (TICK_LENGTH, 0)]) for foot in along_y]
        return Path((box, *ticks) if self.boxed else (), BLACK, 0.4)

    def lettering(self) -> list[Label]:
        """Tick labels and titles, for the same back ends."""
        along_x, along_y = self._tick_feet()
        labels = [
            Label(x, y - X_TICK_DROP, text, "center", TITLE_SIZE)
            for (x, y), (_, text) in zip(along_x, self.x.ticks, strict=True)
        ]
        labels += [
            Label(x - Y_TICK_GAP, y - Y_TICK_DROP, text, "right", TITLE_SIZE)
            for (x, y), (_, text) in zip(along_y, self.y.ticks, strict=True)
        ]
        middle = self.corner + self.size / 2
        labels.append(Label(middle[0], self.bottom - X_TITLE_DROP, self.x.title, "center", TITLE_SIZE))
        labels.append(Label(self.y_title_x, middle[1], self.y.title, "center", TITLE_SIZE, upright=True))
        return [label for label in labels if label.text]


@dataclass(frozen=True)
class Figure:
    """Drawn in the order of the fields."""

    name: str
    width: float
    height: float
    frame: Frame
    cloud: Cloud | None
    raster: Raster | None
    paths: tuple[Path, ...]
    points: tuple[Points, ...]
    # White patches that keep lines from running through labels.
    clearings: Path
    leaders: Path
    keys: tuple[Points, ...]
    labels: tuple[Label, ...]
    # How many labels of each kind were shown, and how many far points were moved to the edge.
    labelled: Counter[str]
    pinned: int

    @property
    def ellipses(self) -> int:
        return sum(path.curved and path.colour != WHITE for path in self.paths)

    @property
    def markers(self) -> list[Marker]:
        clouded = self.cloud.markers if self.cloud else ()
        return list(dict.fromkeys([*clouded, *(points.marker for points in (*self.points, *self.keys))]))

    @property
    def colours(self) -> list[str]:
        used = [
            BLACK,
            WHITE,
            self.leaders.colour,
            *(c for path in self.paths for c in (path.colour, path.fill)),
        ]
        used += [colour for marker in self.markers for colour in (marker.edge, marker.fill)]
        return sorted({colour for colour in used if colour})
