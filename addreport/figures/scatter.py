"""Individuals and barycentres, on a plane or along a strip."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from ..common.arrays import Floats, Ints, members
from ..document.figure import Crowd, Look, Plane, Plot, Rank, Scatter, Strips, Tag
from .canvas import Canvas, Request
from .label_candidates import SUPPLEMENTARY, Role
from .model import Entry, Marker
from .raster import LANDMARK_PITCH, one_per_square, painting
from .style import DISTINCT_MARKERS, RING, SALTIRE, Palette

# Up to this many, every individual can be seen and labelled.
FEW = 60
# Beside other panels or on a slide, more labels than this would be a thicket.
PANEL_LABELS = 20
# The most markers that are drawn for points outside an image.
_MOST_LOOSE = 1000
# Markers have their full size in a frame of the first width, and this share of it in one of the second.
_FULL_WIDTH, _NARROW, _SMALLER = 280, 130, 0.8


def uncluttered(plot: Plot) -> Plot:
    """Without the spare labels of its individuals, if the labels are many."""
    if not (isinstance(plot, Plane | Strips) and (scatter := plot.scatter)):
        return plot
    is_thicket = len(scatter.labels) + len(scatter.supplementary.labels) > PANEL_LABELS
    return replace(plot, scatter=scatter.labelled_down_to(Rank.OWED)) if is_thicket else plot


def marker_radius(count: int) -> float:
    """Smaller as the points grow from about 60 to 100,000."""
    return float(np.interp(np.log10(max(count, 1)), [1.8, 2.6, 3.4, 5], [1.9, 1.5, 1.1, 0.7]))


def _shrinkage(canvas: Canvas) -> float:
    longer_side = max(canvas.frame.width, canvas.frame.height)
    return float(np.interp(longer_side, [_NARROW, _FULL_WIDTH], [_SMALLER, 1]))


def group_markers(canvas: Canvas, crowd: Crowd) -> list[Marker]:
    count = len(crowd.groups)
    # A pale crowd lets outlines and barycentres show.
    strength = 0.5 if crowd.is_image else 0.7 if count > 200 else 1
    radius = round(marker_radius(count) * (1 if crowd.is_image else _shrinkage(canvas)), 1)
    return [canvas.palette.marker(group, radius, strength) for group in range(len(canvas.look.colours))]


def barycentre_markers(canvas: Canvas) -> list[Marker]:
    """Each group's own shape at twice the size."""
    count = len(canvas.look.colours)
    radius = round((2.8 if count > DISTINCT_MARKERS else 3.6) * _shrinkage(canvas), 1)
    return [canvas.palette.barycentre(group, radius) for group in range(count)]


def level_entries(crowd: Crowd, look: Look) -> list[Entry]:
    return Palette(look).level_keys if crowd.levels is not None and Palette(look).levels_by else []


def draw_barycentres(
    canvas: Canvas, centres: Floats, markers: Sequence[Marker], role: Role = Role.BARYCENTRE
) -> None:
    for group, marker in enumerate(markers):
        canvas.points(centres[group : group + 1], marker, group, role)


def draw_crowd(
    canvas: Canvas, crowd: Crowd, markers: Sequence[Marker], role: Role | None = Role.POINT
) -> None:
    canvas.identify(crowd.positions, crowd.groups, crowd.identities)
    if crowd.levels is not None and canvas.palette.levels_by:
        positions = canvas.inside(crowd.positions)
        for level, rows in members(crowd.levels):
            own = [canvas.palette.at_level(marker, level) for marker in markers]
            _draw_by_group(canvas, positions[rows], crowd.groups[rows], own, role)
        return
    if not crowd.is_image:
        _draw_by_group(canvas, canvas.inside(crowd.positions), crowd.groups, markers, role)
        return
    painted = painting(crowd, markers)
    canvas.raster = painted.raster
    for group, marker in enumerate(markers):
        landmarks = painted.landmarks[painted.landmark_groups == group]
        canvas.occupy(landmarks, marker.reach + LANDMARK_PITCH / 2, group, role)
    far = canvas.inside(crowd.positions[painted.outside])
    distinct = _distinct(canvas, far)
    _draw_by_group(canvas, far[distinct], crowd.groups[painted.outside][distinct], markers, role)


def _distinct(canvas: Canvas, positions: Floats) -> Ints:
    """All the rows, or if they are too many for TeX, one for each square of the finest grid that will do."""
    rows: Ints = np.arange(len(positions))
    pitch = 1.0
    while len(rows) > _MOST_LOOSE:
        rows = rows[one_per_square(canvas.frame.to_page(positions[rows]), pitch)]
        pitch *= 1.5
    return rows


def _draw_by_group(
    canvas: Canvas, positions: Floats, groups: Ints, markers: Sequence[Marker], role: Role | None
) -> None:
    """The largest first, so that it hides no other."""
    for group in np.argsort(-np.bincount(groups), kind="stable").tolist():
        canvas.points(positions[groups == group], markers[group], group, role)


def label_scatter(
    canvas: Canvas, scatter: Scatter, markers: Sequence[Marker], rooms: Sequence[Floats] = ()
) -> None:
    """Draws the supplementary individuals, and labels both kinds.

    rooms confines the labels of each group, and last those of the supplementary individuals.
    """
    extra = canvas.inside(scatter.supplementary.positions)
    saltire = SALTIRE
    if len(extra) > FEW:
        radius = round(marker_radius(len(extra)), 1)
        saltire = replace(SALTIRE, name="many supplementary", radius=radius, line_width=0.1)
    canvas.points(extra, saltire, SUPPLEMENTARY)
    canvas.identify(extra, np.full(len(extra), SUPPLEMENTARY), scatter.supplementary.identities)
    for row, tag in scatter.supplementary.labels.items():
        _label(canvas, tag, extra[row], saltire, SUPPLEMENTARY, rooms[-1] if rooms else None)
    crowd, rows = scatter.crowd, list(scatter.labels)
    positions, groups = canvas.inside(crowd.positions[rows]), crowd.groups[rows]
    for row, point, group in zip(rows, positions, groups.tolist(), strict=True):
        marker = markers[group]
        if len(crowd.groups) > FEW:
            marker = canvas.palette.named(group, max(1.7, marker.radius))
            if crowd.levels is not None and canvas.palette.levels_by:
                own = canvas.palette.at_level(replace(marker, edge=markers[group].edge), crowd.levels[row])
                marker = replace(own, edge=marker.edge)
            canvas.points(point[None], marker, group)
        _label(canvas, scatter.labels[row], point, marker, group, rooms[group] if rooms else None)


def _label(canvas: Canvas, tag: Tag, point: Floats, marker: Marker, group: int, room: Floats | None) -> None:
    if bold := tag.rank == Rank.HIGHLIGHTED:
        canvas.points(point[None], marker := replace(RING, group=group), group)
    stands_out = tag.rank <= Rank.ASKED
    canvas.label(Request(tag.text, tag.rank, point, marker.reach, group, bold, stands_out, room))
