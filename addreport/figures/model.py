"""A figure, laid out. Marks are in data coordinates, and sizes and offsets in TeX points."""

from collections.abc import Sequence
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from msgspec import Struct

from ..common.arrays import Floats, Ints
from ..document.figure import Identities
from ..document.inline import Text
from ..document.metrics import Typeface
from ..document.numbers import Notation

LABEL_SIZE, TITLE_SIZE, LINE_HEIGHT = 7, 8, 8.0
# Above and below the baseline, in ems.
ASCENT, DESCENT = 0.8, 0.22
TICK_LENGTH, TICK_GAP = 2.5, 3.0
# From the frame to the baselines of what is written under it and over it.
X_TICK_DROP, X_TITLE_DROP, HEADING_RISE = 9.0, 20.0, 4.0
FOOTNOTE_BASELINE = 2.0
# Text is centred on a point that lies this far above its baseline.
MIDDLE = 2.3
HEAD_LENGTH, HEAD_WIDTH = 4.0, 2.6
# Colours are RRGGBB.
BLACK, WHITE = "000000", "FFFFFF"

Pair = tuple[float, float]
Alignment = Literal["left", "center", "right"]


class Shape(Struct, frozen=True):
    """A polygon about its centre, for a radius of 1; or a circle, if it has no corners."""

    name: str
    corners: tuple[Pair, ...]
    # From the centre to the farthest corner.
    reach: float
    # If pgf has it by this name: its mark size for a radius of 1, and the degrees to turn it by.
    pgf_size: float | None = None
    pgf_turn: int = 0


class Marker(Struct, frozen=True):
    # Of its style in pgfplots.
    name: str
    shape: Shape
    radius: float
    edge: str
    fill: str
    line_width: float = 0.45
    # The group that it stands for, if any. So have pens and labels: a legend on screen hides them together.
    group: int | None = None

    @property
    def corners(self) -> list[Pair]:
        return [(x * self.radius, y * self.radius) for x, y in self.shape.corners]

    @property
    def reach(self) -> float:
        return self.radius * self.shape.reach + self.line_width / 2


class Pen(Struct, frozen=True):
    # Of its style in pgfplots.
    name: str
    colour: str | None
    width: float = 0.4
    fill: str | None = None
    group: int | None = None
    # The lengths of ink and of gap, in turn. A solid line has none.
    dashes: tuple[float, ...] = ()


class Path(Struct, frozen=True):
    """Pieces drawn with one pen. A curved piece is a start followed by cubic Bézier triples."""

    pieces: Sequence[Floats]
    pen: Pen
    curved: bool = False
    # Whether it is the figure's data, and not a guide or an ornament.
    plotted: bool = False


class Guide(Struct, frozen=True):
    """A line right across the frame, where this coordinate has this value."""

    coordinate: Literal["x", "y"]
    value: float
    pen: Pen


class Arrows(Struct, frozen=True):
    """From the origin."""

    tips: Floats
    pen: Pen


class Points(Struct, frozen=True):
    positions: Floats
    marker: Marker


class HoverTargets(Struct, frozen=True):
    """Where a reader may point at individuals, however they are drawn."""

    positions: Floats
    groups: Ints
    identities: Identities


class Raster(Struct, frozen=True, eq=False):
    """Painted points: indices into a palette, top row first, between a lower and an upper corner."""

    name: str
    pixels: Ints
    palette: tuple[str, ...]
    extent: Floats


class Label(Struct, frozen=True):
    """Text that is tied to a point, so that it follows the point if the limits change."""

    lines: tuple[Text, ...]
    point: Pair
    # From the point to the baseline of the last line, at the side to which the text is aligned.
    offset: Pair
    align: Alignment
    width: float
    bold: bool
    # Its start and its end, as offsets from the point.
    leader: tuple[Pair, Pair] | None
    # A white patch keeps a line from running through it.
    cleared: bool
    group: int | None = None


class Tick(Struct, frozen=True):
    value: float
    lines: tuple[Text, ...]


class Axis(Struct, frozen=True):
    low: float
    high: float
    ticks: Sequence[Tick] = ()
    title: Text = ()
    # The distance between ticks that show their own values, and their decimals.
    step: float | None = None
    decimals: int = 0
    # The width of the widest tick label.
    tick_width: float = 0
    # Whether its ticks only name rows, and so have no marks.
    is_named: bool = False

    @property
    def title_distance(self) -> float:
        """From the frame to the baseline of the title, if it stands upright at the left."""
        return TICK_GAP + self.tick_width + 5

    @property
    def title_drop(self) -> float:
        """Likewise, if it lies below."""
        return X_TITLE_DROP if self.ticks else X_TICK_DROP


class Frame(Struct, frozen=True, dict=True):
    """Its corner is measured from the lower left corner of the figure."""

    left: float
    bottom: float
    width: float
    height: float
    x: Axis
    y: Axis
    boxed: bool = True

    @cached_property
    def scale(self) -> Floats:
        return np.array([self.width / (self.x.high - self.x.low), self.height / (self.y.high - self.y.low)])

    @cached_property
    def origin(self) -> Floats:
        return np.asarray((self.left, self.bottom) - self.scale * (self.x.low, self.y.low))

    @property
    def limits(self) -> Floats:
        """The lower and the upper corner, in data coordinates."""
        return np.array([(self.x.low, self.y.low), (self.x.high, self.y.high)])

    def to_page(self, data: Floats | Pair) -> Floats:
        return np.asarray(data * self.scale + self.origin)


class Chart(Struct, frozen=True):
    """One frame and what it holds, drawn in the order of the fields."""

    frame: Frame
    # Over the frame: "(a)" and a title.
    letter: str
    heading: tuple[Text, ...]
    raster: Raster | None
    backdrops: Sequence[Path]
    guides: Sequence[Guide]
    paths: Sequence[Path]
    points: Sequence[Points]
    arrows: Sequence[Arrows]
    labels: Sequence[Label]
    hover_targets: Sequence[HoverTargets]


class Entry(NamedTuple):
    """What a plot wants the legend to explain: a marker, a line, or a marker on its line."""

    name: Text
    marker: Marker | None
    pen: Pen | None = None


class Key(Struct, frozen=True):
    """An entry of the legend. The position is that of its sample, from the middle of the legend's foot."""

    marker: Marker | None
    pen: Pen | None
    lines: tuple[Text, ...]
    position: Pair


class Legend(Struct, frozen=True):
    """Under the frames or in a cell that they leave, where it covers nothing."""

    keys: Sequence[Key] = ()
    columns: int = 0
    # Its middle, from the left edge of the figure.
    centre: float = 0
    width: float = 0
    height: float = 0
    bottom: float = 0
    # How far a sample reaches to each side of its position.
    reach: float = 0


class Layout(Struct, frozen=True, dict=True):
    name: str
    width: float
    height: float
    font: Typeface
    notation: Notation
    charts: Sequence[Chart]
    legend: Legend
    caption: Text
    # Lines at the very foot, which name the marks that have a number for a label.
    footnote: tuple[Text, ...]
    # What TeX magnifies the whole by.
    magnification: float

    @cached_property
    def markers(self) -> list[Marker]:
        drawn = [points.marker for chart in self.charts for points in chart.points]
        return list(dict.fromkeys([*drawn, *(key.marker for key in self.legend.keys if key.marker)]))

    @cached_property
    def pens(self) -> list[Pen]:
        pens = [key.pen for key in self.legend.keys if key.pen]
        for chart in self.charts:
            for marks in (chart.backdrops, chart.guides, chart.paths, chart.arrows):
                pens += [mark.pen for mark in marks]
        return list(dict.fromkeys(pens))

    @property
    def colours(self) -> list[str]:
        used = [colour for pen in self.pens for colour in (pen.colour, pen.fill)]
        used += [colour for marker in self.markers for colour in (marker.edge, marker.fill)]
        return sorted({colour for colour in used if colour})
