"""Arranging a figure's panels in equal frames for a width, over one legend."""

import math
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from ..document.figure import Bars, Boxes, Curves, Illustration, Look, Plane, Plot, Scree, Strips
from ..document.inline import Text, joined
from ..document.metrics import wrap
from .canvas import Canvas
from .curves import CurvesPlotter
from .footnote import Footnote
from .legend import lay_out_legend, merged
from .model import (
    ASCENT,
    DESCENT,
    HEADING_RISE,
    LABEL_SIZE,
    LINE_HEIGHT,
    TICK_GAP,
    TITLE_SIZE,
    X_TICK_DROP,
    Axis,
    Chart,
    Entry,
    Frame,
    Layout,
    Legend,
    Pair,
)
from .plane import PlanePlotter
from .plotter import Plotter
from .row_plots import BarPlotter, BoxPlotter, StripPlotter
from .scatter import uncluttered
from .scree import ScreePlotter

# A figure and its caption must fit the page of any usual class.
_TALLEST = 470.0
# On a slide, a figure is magnified so much, is then no taller than this, and has so many panels to a row.
_SLIDE_MAGNIFICATION, _SLIDE_HEIGHT, _SLIDE_COLUMNS = 1.2, 206.0, 3
# A plane on its own may be so many times as tall as the width that it has.
_MOST_UPRIGHT = 1.3
# Panels stand side by side if each then has this much width, and boxes if each frame has.
_NARROWEST_PANEL, _BOX_WIDTH, _NARROWEST_BOX = 160.0, 78.0, 46.0
_GUTTER, _ROW_GAP = 8.0, 6.0
# Room for what overhangs a frame: its line, and half of a tick label at its corner.
_OVERHANG = 3.5
# The names of rows take at most this share of a panel's width.
_NAMES_SHARE = 0.4
# A legend in a cell of its own is one column, up to so many entries.
_LEGEND_ROWS = 10


class _Block(NamedTuple):
    """Panels that share a grid."""

    plotters: Sequence[Plotter]
    letters: Sequence[str]
    columns: int


class _Cell(Struct, frozen=True):
    """A panel with its axes, and the margins that they need."""

    plotter: Plotter
    letter: str
    heading: tuple[Text, ...]
    x: Axis
    y: Axis

    def left(self, width: float) -> float:
        if self.y.title:
            return self.y.title_distance + ASCENT * TITLE_SIZE + 1
        names = TICK_GAP + self.y.tick_width + 1 if self.y.ticks else 1
        return max(names, self._overhang(width, self.x.low))

    def right(self, width: float) -> float:
        return self._overhang(width, self.x.high)

    def _overhang(self, width: float, end: float) -> float:
        """Of the tick label that is nearest to this end of the horizontal axis."""
        inside = min((abs(tick.value - end) for tick in self.x.ticks), default=math.inf)
        return max(1, self.x.tick_width / 2 + 0.5 - inside * width / (self.x.high - self.x.low))

    @property
    def below(self) -> float:
        if self.x.title:
            return self.x.title_drop + DESCENT * TITLE_SIZE + 1
        return X_TICK_DROP + DESCENT * LABEL_SIZE + 1 if self.x.ticks else 1

    @property
    def above(self) -> float:
        lines = len(self.heading) or bool(self.letter)
        return HEADING_RISE + lines * LINE_HEIGHT if lines else _OVERHANG


class _Grid:
    """Panels in rows, all with frames of one size. Boxes name their groups only at the start of a row."""

    def __init__(
        self, plotters: Sequence[Plotter], letters: Sequence[str], columns: int, room: Pair, look: Look
    ) -> None:
        self._plotters, self._letters, self._columns, self._look = plotters, letters, columns, look
        self._width, rows = room[0], math.ceil(len(plotters) / columns)
        # Margins depend on the ticks, which depend a little on the size that the margins leave.
        self.fix(
            (max(self._width / columns - 36, _NARROWEST_BOX), min(room[1] / rows, self._width / columns))
        )
        for _ in range(3):
            width = max((self._width - self._margins_across) / columns, _NARROWEST_BOX / 2)
            height = min((room[1] - self._margins_down) / rows, self._tallest(width))
            wanted = [plotter.size((width, max(height, 20))) for plotter in plotters]
            self.fix((max(size[0] for size in wanted), max(size[1] for size in wanted)))
            if self._margins_across + columns * self.size[0] <= self._width + 1e-6:
                break

    def _tallest(self, width: float) -> float:
        """Of a frame. Planes in panels are no taller than squares."""
        planes = [plotter for plotter in self._plotters if isinstance(plotter, PlanePlotter)]
        if not planes:
            return math.inf
        tallest = max(plane.tallest for plane in planes)
        return min(tallest, width if len(self._plotters) > 1 else _MOST_UPRIGHT * width)

    def fix(self, size: Pair) -> None:
        """Gives every frame this size, or more height to a row that could not do without."""
        self.size, cells, columns = size, [], self._columns
        rows = [self._plotters[start : start + columns] for start in range(0, len(self._plotters), columns)]
        self._heights = [max(size[1], *(plotter.least_height for plotter in row)) for row in rows]
        for i, (plotter, letter) in enumerate(zip(self._plotters, self._letters, strict=True)):
            x, y = plotter.axes((size[0], self._heights[i // columns]))
            if isinstance(plotter, BoxPlotter) and i % self._columns:
                y = Axis(y.low, y.high)
            title = joined(" ", [letter, plotter.heading])
            heading = wrap(title, size[0], LABEL_SIZE, font=self._look.font) if plotter.heading else ()
            cells.append(_Cell(plotter, "" if heading else letter, heading, x, y))
        self._rows = [cells[start : start + self._columns] for start in range(0, len(cells), self._columns)]
        stacks = [cells[column :: self._columns] for column in range(self._columns)]
        self._lefts = [max(cell.left(size[0]) for cell in stack) for stack in stacks]
        self._rights = [max(cell.right(size[0]) for cell in stack) for stack in stacks]
        if isinstance(cells[0].plotter, BoxPlotter):
            self._rights = [max(self._rights)] * self._columns
            self._lefts[1:] = [max(self._lefts[1:], default=0)] * (self._columns - 1)
        self._margins_across = sum(self._lefts) + sum(self._rights) + _GUTTER * (self._columns - 1)
        self._margins_down = _ROW_GAP * (len(self._rows) - 1) + sum(
            max(cell.above for cell in row) + max(cell.below for cell in row) for row in self._rows
        )

    @property
    def height(self) -> float:
        return self._margins_down + sum(self._heights)

    def charts(self, top: float, has_legend: bool, footnote: Footnote) -> list[Chart]:
        width, charts = self.size[0], []
        for row, height in zip(self._rows, self._heights, strict=True):
            top -= max(cell.above for cell in row) + height
            left = (self._width - self._margins_across - self._columns * width) / 2
            for cell, before, after in zip(row, self._lefts, self._rights, strict=False):
                frame = Frame(left + before, top, width, height, cell.x, cell.y, cell.plotter.boxed)
                cell.plotter.paint(canvas := Canvas(frame, self._look, has_legend, footnote))
                charts.append(canvas.finish(cell.letter, cell.heading))
                left += before + width + after + _GUTTER
            top -= max(cell.below for cell in row) + _ROW_GAP
        return charts


def lay_out(
    illustration: Illustration, width: float, frame_size: Pair | None = None, *, on_slide: bool = False
) -> Layout:
    """For a width in points. Given a frame_size, each frame has it, whatever becomes of the whole."""
    magnification = _SLIDE_MAGNIFICATION if on_slide else 1
    width, tallest = width / magnification, _SLIDE_HEIGHT / magnification if on_slide else _TALLEST
    look, blocks = illustration.look, _blocks(illustration, width, on_slide)
    entries = merged([entry for block in blocks for plotter in block.plotters for entry in plotter.entries])
    legend = lay_out_legend(entries, width, look.font)
    room = (width, (tallest - legend.height) / len(blocks))
    grids = []
    for plotters, letters, columns in blocks:
        if isinstance(plotters[0], BoxPlotter):
            columns = _box_columns(plotters, room)
        grids.append(_Grid(plotters, letters, columns, room, look))
        if frame_size:
            grids[-1].fix(frame_size)
    height = top = sum(grid.height + _ROW_GAP for grid in grids) - _ROW_GAP
    charts: list[Chart] = []
    footnote = Footnote()
    for grid in grids:
        charts += grid.charts(top, bool(legend.keys), footnote)
        top -= grid.height + _ROW_GAP
    frames = [chart.frame for chart in charts]
    middle = (min(frame.left for frame in frames) + max(frame.left + frame.width for frame in frames)) / 2
    legend, below = replace(legend, centre=min(middle, width - legend.width / 2)), legend.height
    last = blocks[-1]
    if len(last.plotters) % last.columns and (listed := _in_free_cell(entries, frames, last.columns, look)):
        legend, below = listed, 0
    # Only now is it known how much goes under the frames.
    lines = footnote.lines(width - 2, look.font)
    foot = len(lines) * LINE_HEIGHT + _OVERHANG if lines else 0
    charts = [replace(c, frame=replace(c.frame, bottom=c.frame.bottom + below + foot)) for c in charts]
    legend = replace(legend, bottom=legend.bottom + foot)
    figure = (illustration.name, width, height + below + foot, look.font, look.notation)
    return Layout(*figure, charts, legend, illustration.caption, lines, magnification)


def _blocks(illustration: Illustration, width: float, on_slide: bool) -> list[_Block]:
    blocks, panels = [], zip(illustration.panels, illustration.letters, strict=True)
    for family, run in groupby(panels, key=lambda pair: _family(pair[0].plot, on_slide)):
        plots, letters = zip(*((panel.plot, letter) for panel, letter in run), strict=True)
        if on_slide or len(illustration.panels) > 1:
            plots = tuple(map(uncluttered, plots))
        most = _SLIDE_COLUMNS if on_slide else int(width / _NARROWEST_PANEL)
        columns = 1 if family else _columns(len(plots), most)
        plotters = [_plotter(plot, illustration.look, _NAMES_SHARE * width / columns) for plot in plots]
        blocks.append(_Block(plotters, letters, columns))
    return blocks


def _in_free_cell(
    entries: Sequence[Entry], frames: Sequence[Frame], columns: int, look: Look
) -> Legend | None:
    """The legend as a list, in the middle of the cell after the last frame, if it fits there."""
    last, above = frames[-1], frames[-columns]
    legend = lay_out_legend(entries, above.width, look.font, fewest_rows=_LEGEND_ROWS)
    if not legend.keys or legend.height > last.height:
        return None
    bottom = last.bottom + (last.height - legend.height) / 2
    return replace(legend, centre=above.left + above.width / 2, bottom=bottom)


def _family(plot: Plot, on_slide: bool) -> type | None:
    """Boxes share a grid only with their like. So do curves, which take the whole width of a page."""
    is_wide = isinstance(plot, Curves) and not plot.is_square and not on_slide
    return type(plot) if isinstance(plot, Boxes) or is_wide else None


def _plotter(plot: Plot, look: Look, widest_name: float) -> Plotter:
    match plot:
        case Plane():
            return PlanePlotter(plot, look)
        case Strips():
            return StripPlotter(plot, look, widest_name)
        case Bars():
            return BarPlotter(plot, look, widest_name)
        case Boxes():
            return BoxPlotter(plot, look, widest_name)
        case Scree():
            return ScreePlotter(plot, look)
        case Curves():
            return CurvesPlotter(plot, look)


def _columns(count: int, most: int) -> int:
    """The fewest that need no more rows than the most would."""
    return math.ceil(count / math.ceil(count / max(1, most)))


def _box_columns(plotters: Sequence[Plotter], room: Pair) -> int:
    """Frames of a comfortable width, or narrower ones if the figure would be too tall."""
    size = plotters[0].size(room)
    across = room[0] - plotters[0].axes(size)[1].tick_width
    comfortable, most = (int(across / (width + _GUTTER)) for width in (_BOX_WIDTH, _NARROWEST_BOX))
    rows_that_fit = max(1, int(room[1] / (size[1] + 32)))
    needed = math.ceil(len(plotters) / rows_that_fit)
    return _columns(len(plotters), min(max(comfortable, needed), most))
