"""Planes: individuals, barycentres and, as arrows, variables. The correlation circle is one too."""

import numpy as np
from msgspec.structs import replace

from ..common.arrays import Floats
from ..document.figure import Look, Named, Plane, Rank
from ..document.inline import text
from ..document.metrics import text_width
from .canvas import TIP_RADIUS, Canvas, Request, label_lines
from .label_candidates import VARIABLES, Role
from .model import BLACK, LABEL_SIZE, LINE_HEIGHT, Axis, Entry, Marker, Pair, Path, Pen
from .plotter import Plotter
from .region_outlines import region_outlines
from .scatter import (
    FEW,
    barycentre_markers,
    draw_barycentres,
    draw_crowd,
    group_markers,
    label_scatter,
    level_entries,
    marker_radius,
)
from .style import COLOURS, DISTINCT_MARKERS, GUIDE, MUTED, SALTIRE, Palette, dot, tint
from .ticks import Contents, horizontal_axis, numbered_axis, round_step

# From the frame to the outermost marker, and to the outermost one that has a label.
_MARGIN, _LABELLED_MARGIN = (8.0, 8.0), (15.0, 13.0)
# However flat the data, a frame's shorter side is this share of its longer one.
_FLATTEST = 0.3
# A frame takes a third of a page, or over half if it has more than so many labels to place.
_USUAL_HEIGHT, _CROWDED_HEIGHT, _MANY_LABELS = 230.0, 380.0, 15
# The most of a frame that goes to the label beyond a tip. One on its own can turn inwards. Those of a few
# arrows that lie within so many degrees of each other cannot, and share the room if they lie on both sides.
_ROOM_ALONE, _ROOM_FOR_FAN, _ROOM_FOR_TWO_FANS = 0.13, 0.42, 0.25
_FAN_DEGREES, _FEW_ARROWS = 15, 10
# The names of more groups than this would bury the plane, so they go only where there is room.
_MOST_NAMED_GROUPS = 30


class PlanePlotter(Plotter):
    def __init__(self, plot: Plane, look: Look) -> None:
        self._plot, self._look, scatter = plot, look, plot.scatter
        self.boxed = look.style != "paper"
        # In the paper's look, labels such as PV-1 tell the groups apart, as long as every point has one.
        self._as_dots = not self.boxed and (not scatter or len(scatter.labels) == len(scatter.crowd.groups))
        entries = []
        if scatter and not self._as_dots:
            palette, outlined = Palette(look), [*plot.hulls, *(ellipse.group for ellipse in plot.ellipses)]
            pens = {} if look.style == "colour" else {group: palette.outline(group) for group in outlined}
            entries = [Entry(name, palette.key(g), pens.get(g)) for g, name in enumerate(plot.groups)]
        if scatter:
            entries += level_entries(scatter.crowd, look)
        if scatter and len(scatter.supplementary.positions):
            entries.append(Entry(scatter.supplementary_name, SALTIRE))
        self.entries, self._contents = entries, self._gather()

    @property
    def tallest(self) -> float:
        plot = self._plot
        labels = len(plot.variables.labels) + (len(plot.scatter.labels) if plot.scatter else 0)
        return _CROWDED_HEIGHT if max(labels, len(plot.groups)) > _MANY_LABELS else _USUAL_HEIGHT

    def _gather(self) -> Contents:
        plot = self._plot
        contents = Contents()
        corners = [np.zeros((1, 2)), plot.centres]
        corners += [e.centre + np.outer([-1, 1], np.hypot(*e.radii)) for e in plot.ellipses]
        if plot.has_unit_circle:
            corners.append(np.array([(-1.0, -1), (1, 1)]))
        if plot.scatter:
            margin = _LABELLED_MARGIN if plot.scatter.labels or plot.scatter.supplementary.labels else _MARGIN
            contents.add(plot.scatter.crowd.extent, margin, margin)
        every = np.concatenate(corners)
        contents.add(np.array([every.min(0), every.max(0)]), _MARGIN, _MARGIN)
        for variables in (plot.variables, plot.supplementary_variables):
            if variables.labels:
                tips = variables.positions[list(variables.labels)]
                contents.add(tips, *self._room_at_tips(tips, variables), _shares_for_labels(tips))
                if len(tips) <= _FEW_ARROWS:
                    contents.add(np.zeros_like(tips), *self._room_beside_axis(tips, variables), _ROOM_FOR_FAN)
        if plot.groups and not plot.scatter:
            widest = max(text_width(name, LABEL_SIZE, True, self._look.font) for name in plot.groups)
            margin = (min(widest, 60) / 2 + 6, 16)
            contents.add(np.array([plot.centres.min(0), plot.centres.max(0)]), margin, margin)
        return contents

    def _room_at_tips(self, tips: Floats, variables: Named) -> tuple[Floats, Floats]:
        """Before and after each tip. An arrow that lies flat needs most of its label's width beyond it."""
        wrapped = [label_lines(tag.text, 0, self._look) for tag in variables.labels.values()]
        widths, heights = np.transpose([(width, len(lines) * LINE_HEIGHT) for lines, width in wrapped])
        flatness = np.abs(tips[:, 0]) / np.maximum(np.hypot(*tips.T), 1e-300)
        room = np.column_stack([widths * flatness, heights]) + _MARGIN
        return np.where(tips < 0, room, 0), np.where(tips < 0, 0, room)

    def _room_beside_axis(self, tips: Floats, variables: Named) -> tuple[Floats, Floats]:
        """A label that turns inwards must still fit between the frame and the vertical axis."""
        widths = [label_lines(tag.text, 0, self._look)[1] for tag in variables.labels.values()]
        room = np.column_stack([np.add(widths, _MARGIN[0]), np.zeros(len(tips))])
        return np.where(tips < 0, room, 0), np.where(tips < 0, 0, room)

    def size(self, room: Pair) -> Pair:
        _, (low, high) = self._contents.fit(room)
        width, height = (high - low).tolist()
        shortest = _FLATTEST * max(width, height)
        return min(room[0], max(width, shortest)), min(room[1], max(height, shortest))

    def axes(self, size: Pair) -> tuple[Axis, Axis]:
        scale, corners = self._contents.fit(size)
        half = np.array(size) / 2
        (left, right), (bottom, top) = ((corners.mean(0) + np.array([-half, half])) / scale).T.tolist()
        x_title, y_title = self._plot.titles
        if not self.boxed:
            return Axis(left, right, title=x_title), Axis(bottom, top, title=y_title)
        x = horizontal_axis((left, right), size[0], x_title, self._look)
        step = x.step or round_step(x.ticks[1].value - x.ticks[0].value)
        y = numbered_axis((bottom, top), step, y_title, self._look)
        # A flat frame needs finer ticks for a scale.
        while len(y.ticks) < 2:
            y = numbered_axis((bottom, top), step := round_step(step / 2.5), y_title, self._look)
        return (_within_one(x), _within_one(y)) if self._plot.has_unit_circle else (x, y)

    def paint(self, canvas: Canvas) -> None:
        plot = self._plot
        self._paint_axes(canvas)
        self._paint_outlines(canvas)
        centres = [dot("barycentre", 3.0)] * len(plot.groups) if self._as_dots else []
        centres = centres or barycentre_markers(canvas)[: len(plot.groups)]
        # Whichever is drawn last hides the other. A few individuals must all show; a crowd must not win.
        are_few = plot.scatter is not None and len(plot.scatter.crowd.groups) <= FEW
        is_named = self._names_groups(canvas)
        crowd_role: Role | None = Role.POINT
        centre_role = Role.BARYCENTRE
        names_first = is_named and not are_few and (not canvas.has_legend or plot.is_solid)
        if plot.scatter and (plot.variables.labels or names_first):
            # The names of arrows matter more than a patch of a crowd. So do those of groups, if there is
            # no legend or no gap in the crowd.
            crowd_role = Role.BYSTANDER if are_few else None
            centre_role = Role.BARYCENTRE if is_named else Role.BYSTANDER
        if are_few:
            draw_barycentres(canvas, plot.centres, centres, centre_role)
        markers: list[Marker] = [dot("individual", 1.4)] * len(plot.groups)
        if plot.scatter:
            markers = markers if self._as_dots else group_markers(canvas, plot.scatter.crowd)
            draw_crowd(canvas, plot.scatter.crowd, markers, crowd_role)
        if not are_few:
            draw_barycentres(canvas, plot.centres, centres, centre_role)
        if is_named:
            self._name_groups(canvas, centres)
        self._paint_variables(canvas)
        if scatter := plot.scatter:
            if self._as_dots:
                owed = {i: tag._replace(rank=min(tag.rank, Rank.OWED)) for i, tag in scatter.labels.items()}
                scatter = replace(scatter, labels=owed)
            label_scatter(canvas, scatter, markers)

    def _paint_axes(self, canvas: Canvas) -> None:
        canvas.divided = (True, True)
        if self.boxed:
            # They would be taken for the borders of regions.
            if not self._plot.regions:
                canvas.guide("x", 0)
                canvas.guide("y", 0)
            return
        (left, bottom), (right, top) = canvas.frame.limits
        ends = np.array([(right, 0), (0, top), (left, 0), (0, bottom)])
        canvas.arrows(ends * 0.995, Pen("axis arrow", BLACK))

    def _paint_outlines(self, canvas: Canvas) -> None:
        plot, palette = self._plot, canvas.palette
        if plot.regions:
            # An image would hide the tints.
            for group, outline in region_outlines(plot.regions, canvas.frame.limits):
                pen = replace(palette.region(group), fill=None) if plot.is_solid else palette.region(group)
                canvas.backdrops.append(Path([outline], pen))
        if plot.has_unit_circle:
            canvas.ellipse(np.zeros(2), np.eye(2), Pen("unit circle", MUTED if self.boxed else BLACK, 0.5))
        for ellipse in plot.ellipses:
            canvas.ellipse(ellipse.centre, ellipse.radii, palette.outline(ellipse.group))
        for group, corners in plot.hulls.items():
            canvas.outline([corners], palette.outline(group))
        for group, ends in plot.rays.items():
            pen = Pen(f"rays {group + 1}", tint(palette.colour(group), 0.6), 0.3, group=group)
            canvas.outline([np.array([plot.centres[group], end]) for end in ends], pen)

    def _names_groups(self, canvas: Canvas) -> bool:
        """Beside their barycentres, unless the legend tells them apart at a glance."""
        plot = self._plot
        if not canvas.has_legend or plot.scatter is None or self._as_dots:
            return True
        # Names help where colours repeat, unless they are many or could stand in another's region.
        return (
            len(COLOURS) < len(plot.groups) <= DISTINCT_MARKERS
            and not plot.regions
            and not plot.variables.labels
        )

    def _name_groups(self, canvas: Canvas, markers: list[Marker]) -> None:
        in_legend = canvas.has_legend and self._plot.scatter and not self._as_dots
        rank = Rank.SPARE if in_legend or len(markers) > _MOST_NAMED_GROUPS else Rank.OWED
        for group, name in enumerate(self._plot.groups):
            shown = name if self.boxed else text("G-", name)
            point, reach = self._plot.centres[group], markers[group].reach
            canvas.label(Request(shown, rank, point, reach, group, bold=True, stands_out=True))

    def _paint_variables(self, canvas: Canvas) -> None:
        plot = self._plot
        if not len(plot.variables.positions):
            return
        others = np.delete(plot.variables.positions, list(plot.variables.labels), axis=0)
        faint = dot("other variables", round(0.6 * marker_radius(len(others)), 1), GUIDE.colour or MUTED)
        canvas.points(others, faint, VARIABLES)
        colour = "333333" if self._look.style == "colour" else BLACK
        pens = (Pen("variable arrow", colour, 0.5), Pen("supplementary arrow", MUTED, 0.3))
        for variables, pen in zip((plot.variables, plot.supplementary_variables), pens, strict=True):
            canvas.arrows(variables.positions[list(variables.labels)], pen)
            for row, tag in variables.labels.items():
                canvas.label(Request(tag.text, tag.rank, variables.positions[row], TIP_RADIUS, VARIABLES))


def _within_one(axis: Axis) -> Axis:
    """No correlation lies in the room that is made for labels."""
    return replace(axis, ticks=[tick for tick in axis.ticks if abs(tick.value) <= 1], step=None)


def _shares_for_labels(tips: Floats) -> Floats:
    directions = tips / np.maximum(np.hypot(*tips.T), 1e-300)[:, None]
    # Labels on opposite sides of the horizontal axis are not in each other's way.
    is_above = tips[:, 1] >= 0
    are_close = directions @ directions.T > np.cos(np.radians(_FAN_DEGREES))
    is_in_fan = (are_close & (is_above[:, None] == is_above)).sum(1) > 1
    is_in_fan &= len(tips) <= _FEW_ARROWS
    sides = set(np.sign(tips[is_in_fan, 0]).tolist())
    return np.where(is_in_fan, _ROOM_FOR_FAN if len(sides) == 1 else _ROOM_FOR_TWO_FANS, _ROOM_ALONE)
