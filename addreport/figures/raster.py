"""A large crowd as an image. It is painted once, in data coordinates, for every figure that shows it."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np
from msgspec import Struct

from ..common.arrays import Floats, Ints
from ..document.figure import Crowd
from .model import WHITE, Marker, Raster

# The crowd is painted for a frame of this many points along its longer side.
_SIDE, _PIXELS_PER_POINT = 230, 5
_ROWS_AT_ONCE, _STAMPS_AT_ONCE = 50_000, 1000
# In points. Labels keep half of this from a landmark, and are too large to lie between two.
LANDMARK_PITCH = 5.0


class Painting(Struct, frozen=True):
    raster: Raster
    # For labels to avoid: the position and the group of one point in each square that has any.
    landmarks: Floats
    landmark_groups: Ints
    # The rows that lie outside it.
    outside: Ints


_paintings: WeakKeyDictionary[Crowd, Painting] = WeakKeyDictionary()


def one_per_square(positions: Floats, pitch: float) -> Ints:
    """The last row in each square of a grid, which is the one that shows. Positions are not negative."""
    column, line = (positions / pitch).astype(np.intp).T
    last = np.full((column.max(initial=0) + 1, line.max(initial=0) + 1), -1)
    np.maximum.at(last, (column, line), np.arange(len(positions)))
    return np.sort(last[last >= 0])


def painting(crowd: Crowd, markers: Sequence[Marker]) -> Painting:
    if crowd not in _paintings:
        low, high = crowd.extent
        scale = _SIDE * _PIXELS_PER_POINT / max(float((high - low).max()), 1e-12)
        visible, outside = _on_top(crowd, scale / (markers[0].radius * _PIXELS_PER_POINT))
        positions, groups = crowd.positions.T.take(visible, axis=1).T, crowd.groups[visible]
        some = one_per_square((positions - low) * (scale / _PIXELS_PER_POINT), LANDMARK_PITCH)
        raster = _paint(crowd, positions, groups, markers, scale)
        _paintings[crowd] = Painting(raster, positions[some], groups[some], outside)
    return _paintings[crowd]


def _on_top(crowd: Crowd, cells_per_unit: float) -> tuple[Ints, Ints]:
    """The top row in each cell of a marker's radius, bottom first; and the rows outside the extent.

    Depths are a fixed shuffle in which each group is as likely as any other to come out on top.
    """
    shuffle, sizes = np.random.default_rng(0).random(_ROWS_AT_ONCE), np.bincount(crowd.groups).astype(float)
    low, high = crowd.extent
    columns, lines = ((high - low) * cells_per_unit).astype(int) + 2
    top, owner = np.full(columns * lines + 1, np.inf), np.zeros(columns * lines + 1, dtype=np.intp)
    outside = []
    for start in range(0, len(crowd.groups), _ROWS_AT_ONCE):
        some = slice(start, start + _ROWS_AT_ONCE)
        x, y = crowd.positions[some].T
        is_outside = (x < low[0]) | (x > high[0]) | (y < low[1]) | (y > high[1])
        with np.errstate(invalid="ignore"):
            cells = ((x - low[0]) * cells_per_unit).astype(np.intp) * lines
            cells += ((y - low[1]) * cells_per_unit).astype(np.intp)
        # The spare last cell takes those outside.
        cells[is_outside] = len(top) - 1
        depths = shuffle[: len(cells)] * sizes.take(crowd.groups[some])
        np.minimum.at(top, cells, depths)
        rows = np.flatnonzero(depths <= top.take(cells))
        owner[cells[rows]] = start + rows
        outside.append(start + np.flatnonzero(is_outside))
    used = np.flatnonzero(np.isfinite(top[:-1]))
    return owner[used[np.argsort(-top[used])]], np.concatenate(outside)


def _paint(crowd: Crowd, positions: Floats, groups: Ints, markers: Sequence[Marker], scale: float) -> Raster:
    """scale is in pixels for each unit of the data."""
    colours = (colour for marker in markers for colour in (marker.edge, marker.fill))
    palette = tuple(dict.fromkeys([WHITE, *colours]))
    reach = int(max(marker.reach for marker in markers) * _PIXELS_PER_POINT + 1)
    side = 2 * reach + 1
    stamps = np.array([_stamp(marker, reach, palette).ravel() for marker in markers])
    # The pixels that each marker inks. A small marker repeats its own, to have as many as the largest.
    most = np.count_nonzero(stamps, axis=1).max()
    inked = np.array([np.resize(np.flatnonzero(stamp), most) for stamp in stamps])
    inks = np.take_along_axis(stamps, inked, axis=1) - 1
    low, high = crowd.extent
    x, y = ((positions - low) * scale).astype(int).T
    width, height = ((high - low) * scale).astype(int) + side + 1
    pixels = np.zeros(width * height, dtype=np.uint8)
    corners, offsets = y * width + x, inked // side * width + inked % side
    for start in range(0, len(groups), _STAMPS_AT_ONCE):
        some = slice(start, start + _STAMPS_AT_ONCE)
        places = offsets.take(groups[some], axis=0)
        places += corners[some, None]
        pixels[places.ravel()] = inks.take(groups[some], axis=0).ravel()
    corner: Floats = low - reach / scale
    extent = np.array([corner, corner + np.array([width, height]) / scale])
    return Raster(crowd.name, np.ascontiguousarray(pixels.reshape(height, width)[::-1]), palette, extent)


def _stamp(marker: Marker, reach: int, palette: Sequence[str]) -> Ints:
    """The marker's pixels, bottom row first: 0 where clear, and otherwise 1 + the palette index."""
    from PIL import Image, ImageDraw

    image = Image.new("L", (2 * reach + 1,) * 2)
    fill, edge = palette.index(marker.fill) + 1, palette.index(marker.edge) + 1
    width = max(1, round(marker.line_width * _PIXELS_PER_POINT * 0.8))
    if marker.corners:
        corners = [(reach + x * _PIXELS_PER_POINT, reach + y * _PIXELS_PER_POINT) for x, y in marker.corners]
        ImageDraw.Draw(image).polygon([(round(x), round(y)) for x, y in corners], fill, edge, width)
    else:
        ImageDraw.Draw(image).circle(
            (reach, reach), round(marker.radius * _PIXELS_PER_POINT), fill, edge, width
        )
    return np.asarray(image)
