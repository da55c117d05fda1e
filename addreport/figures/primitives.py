"""A layout as lines, markers and text, for a back end that has no axes, arrows or legend of its own."""

from typing import NamedTuple

import numpy as np
from msgspec import Struct, field
from msgspec.structs import replace

from ..common.arrays import Floats
from ..document.inline import Text
from .legend import SAMPLE_TO_TEXT
from .model import (
    ASCENT,
    BLACK,
    DESCENT,
    FOOTNOTE_BASELINE,
    HEAD_LENGTH,
    HEAD_WIDTH,
    HEADING_RISE,
    LABEL_SIZE,
    LINE_HEIGHT,
    MIDDLE,
    TICK_GAP,
    TICK_LENGTH,
    TITLE_SIZE,
    WHITE,
    X_TICK_DROP,
    Alignment,
    Arrows,
    Chart,
    Frame,
    Label,
    Layout,
    Path,
    Pen,
    Points,
)
from .style import BOLD_LEADER, LEADER

_FRAME, _CLEARING = Pen("frame", BLACK), Pen("clearing", None, 0, WHITE)
# The share of a line's width that lies before the point to which it is aligned.
_BEFORE = {"left": 0, "center": 0.5, "right": 1}


class Line(NamedTuple):
    """Of text. y is its baseline; an upright one reads upwards."""

    x: float
    y: float
    text: Text
    align: Alignment = "left"
    size: int = LABEL_SIZE
    bold: bool = False
    upright: bool = False


class Primitives(Struct):
    """In points from the lower left corner, and drawn in the order of the fields."""

    # The name of each crowd, with the lower and the upper corner of its image.
    images: list[tuple[str, Floats]] = field(default_factory=list)
    under: list[Path] = field(default_factory=list)
    points: list[Points] = field(default_factory=list)
    over: list[Path] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    # Of the lines that label a mark.
    line_groups: dict[Line, int | None] = field(default_factory=dict)

    @property
    def colours(self) -> list[str]:
        used = {colour for path in (*self.under, *self.over) for colour in (path.pen.colour, path.pen.fill)}
        used |= {colour for points in self.points for colour in (points.marker.edge, points.marker.fill)}
        return sorted(filter(None, used))


def as_primitives(layout: Layout) -> Primitives:
    page = Primitives()
    for chart in layout.charts:
        _add_marks(page, chart)
        _add_labels(page, chart)
        _add_frame(page, chart)
    legend = layout.legend
    for key in legend.keys:
        x, y = legend.centre + key.position[0], legend.bottom + key.position[1]
        if key.pen:
            page.under.append(Path([np.array([(x - legend.reach, y), (x + legend.reach, y)])], key.pen))
        if key.marker:
            page.points.append(Points(np.array([(x, y)]), key.marker))
        page.lines += _centred(key.lines, x + legend.reach + SAMPLE_TO_TEXT, y, "left")
    page.lines += _stacked(layout.footnote, layout.width / 2, FOOTNOTE_BASELINE, "center")
    return page


def _add_marks(page: Primitives, chart: Chart) -> None:
    frame = chart.frame
    if chart.raster:
        page.images.append((chart.raster.name, frame.to_page(chart.raster.extent)))
    guides = []
    for guide in chart.guides:
        ends = frame.limits
        ends[:, "xy".index(guide.coordinate)] = guide.value
        guides.append(Path([ends], guide.pen))
    for path in (*chart.backdrops, *guides, *chart.paths):
        page.under.append(Path([frame.to_page(piece) for piece in path.pieces], path.pen, path.curved))
    page.points += [Points(frame.to_page(points.positions), points.marker) for points in chart.points]
    for arrows in chart.arrows:
        page.over += _arrows(frame, arrows)


def _arrows(frame: Frame, arrows: Arrows) -> list[Path]:
    """Shafts and heads. A very short arrow keeps its direction and gets a smaller head."""
    tips = frame.to_page(arrows.tips)
    along = (tips - frame.origin) / np.maximum(np.hypot(*(tips - frame.origin).T), HEAD_LENGTH)[:, None]
    bases, across = tips - along * HEAD_LENGTH, along[:, ::-1] * (-HEAD_WIDTH / 2, HEAD_WIDTH / 2)
    shafts = np.stack([np.broadcast_to(frame.origin, tips.shape), bases], axis=1)
    heads = np.stack([tips, bases + across, bases - across], axis=1)
    return [Path(list(shafts), arrows.pen), Path(list(heads), Pen("head", None, 0, arrows.pen.colour))]


def _add_labels(page: Primitives, chart: Chart) -> None:
    points = chart.frame.to_page(np.array([label.point for label in chart.labels]).reshape(-1, 2))
    clearings: dict[Pen, list[Floats]] = {}
    leaders: dict[Pen, list[Floats]] = {}
    for label, point in zip(chart.labels, points, strict=True):
        x, y = (point + label.offset).tolist()
        lines = _stacked(label.lines, x, y, label.align, label.bold)
        page.lines += lines
        page.line_groups |= dict.fromkeys(lines, label.group)
        if label.leader:
            pen = replace(BOLD_LEADER if label.bold else LEADER, group=label.group)
            leaders.setdefault(pen, []).append(point + label.leader)
        if label.cleared:
            clearings.setdefault(replace(_CLEARING, group=label.group), []).append(_clearing(label, x, y))
    page.over += [Path(pieces, pen) for pen, pieces in (clearings | leaders).items()]


def _clearing(label: Label, x: float, y: float) -> Floats:
    left, bottom = x - _BEFORE[label.align] * label.width, y - DESCENT * LABEL_SIZE
    right, top = left + label.width, y + ASCENT * LABEL_SIZE + (len(label.lines) - 1) * LINE_HEIGHT
    return np.array([(left, bottom), (right, bottom), (right, top), (left, top)])


def _add_frame(page: Primitives, chart: Chart) -> None:
    frame = chart.frame
    left, bottom, right, top = frame.left, frame.bottom, frame.left + frame.width, frame.bottom + frame.height
    if chart.letter:
        page.lines.append(Line(left, top + HEADING_RISE, (chart.letter,), size=TITLE_SIZE, bold=True))
    page.lines += _stacked(chart.heading, left, top + HEADING_RISE, "left")
    (x_origin, y_origin), (x_scale, y_scale) = frame.origin.tolist(), frame.scale.tolist()
    ticks = []
    for tick in frame.x.ticks:
        x = x_origin + x_scale * tick.value
        ticks.append([(x, bottom), (x, bottom + TICK_LENGTH)])
        page.lines += _stacked(tick.lines, x, bottom - X_TICK_DROP, "center")
    for tick in frame.y.ticks:
        y = y_origin + y_scale * tick.value
        if not frame.y.is_named:
            ticks.append([(left, y), (left + TICK_LENGTH, y)])
        page.lines += _centred(tick.lines, left - TICK_GAP, y, "right")
    box = np.array([(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)])
    if frame.boxed:
        page.over.append(Path([box, *np.array(ticks)], _FRAME))
    if frame.x.title:
        page.lines.append(
            Line((left + right) / 2, bottom - frame.x.title_drop, frame.x.title, "center", TITLE_SIZE)
        )
    if frame.y.title:
        x, y = left - frame.y.title_distance, (bottom + top) / 2
        page.lines.append(Line(x, y, frame.y.title, "center", TITLE_SIZE, upright=True))


def _stacked(lines: tuple[Text, ...], x: float, y: float, align: Alignment, bold: bool = False) -> list[Line]:
    """y is the baseline of the last."""
    top = y + (len(lines) - 1) * LINE_HEIGHT
    return [Line(x, top - k * LINE_HEIGHT, text, align, bold=bold) for k, text in enumerate(lines)]


def _centred(lines: tuple[Text, ...], x: float, middle: float, align: Alignment) -> list[Line]:
    return _stacked(lines, x, middle - MIDDLE - (len(lines) - 1) * LINE_HEIGHT / 2, align)
