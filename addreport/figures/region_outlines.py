"""The outlines of the allocation regions inside a frame."""

from itertools import pairwise

import numpy as np

from ..common.arrays import Floats
from ..document.figure import Regions

# Curved borders are traced on a grid with this many lines each way.
_GRID = 90


def region_outlines(regions: Regions, limits: Floats) -> list[tuple[int, Floats]]:
    """Closed polygons, each with its group, in an order in which none hides a smaller one."""
    return _convex(regions, limits) if regions.is_linear else _curved(regions, limits)


def _convex(regions: Regions, limits: Floats) -> list[tuple[int, Floats]]:
    """The frame, cut down for each group by every rival in turn (Sutherland and Hodgman, 1974)."""
    (left, bottom), (right, top) = limits
    frame = np.array([(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)])
    # Linear scores can be interpolated along an edge like the coordinates, so each corner carries its own.
    start = np.hstack([frame, regions.scores(frame)])
    outlines = []
    for group in range(start.shape[1] - 2):
        corners = start
        # The rival that leads by most goes first. That leaves few others anything to cut.
        for _ in range(start.shape[1]):
            leads = corners[:, 2:] - corners[:, 2 + group, None]
            if not len(corners) or leads.max() <= 1e-9 * np.abs(start[:, 2:]).max():
                break
            corners = _cut(corners, leads[:, leads.max(0).argmax()].tolist())
        if len(corners) > 3:
            outlines.append((group, corners[:, :2]))
    return outlines


def _cut(corners: Floats, leads: list[float]) -> Floats:
    """The part of a closed polygon where a rival's lead is not positive."""
    kept = []
    for i, (here, there) in enumerate(pairwise(leads)):
        if here <= 0:
            kept.append(corners[i])
        if (here <= 0) != (there <= 0):
            kept.append(corners[i] + here / (here - there) * (corners[i + 1] - corners[i]))
    return np.array([*kept, *kept[:1]]).reshape(-1, corners.shape[1])


def _curved(regions: Regions, limits: Floats) -> list[tuple[int, Floats]]:
    """A hole in a region is another's smaller region, which is painted over it."""
    from contourpy import contour_generator

    x, y = np.meshgrid(*np.linspace(limits[0], limits[1], _GRID).T)
    scores = regions.scores(np.column_stack([x.ravel(), y.ravel()]))
    runner_up, best = np.sort(scores, axis=1)[:, -2:].T
    outlines = []
    for group, own in enumerate(scores.T):
        lead = np.where(own == best, best - runner_up, own - best).reshape(x.shape)
        found = contour_generator(x, y, lead, fill_type="OuterOffset").filled(0, np.inf)
        # Each polygon lists its outer edge and then its holes, which begin at the second offset.
        for corners, offsets in zip(found[0], found[1], strict=True):
            outlines.append((group, np.asarray(corners)[: np.asarray(offsets)[1]]))
    return sorted(outlines, key=lambda outline: -_area(outline[1]))


def _area(polygon: Floats) -> float:
    x, y = polygon.T
    return abs(float(x[:-1] @ y[1:] - x[1:] @ y[:-1])) / 2
