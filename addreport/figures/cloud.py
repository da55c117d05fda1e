"""Cheaper forms of the point layer as the points grow many."""

from collections.abc import Iterable, Sequence

import numpy as np

from ..common.arrays import Floats, Ints
from .model import WHITE, Cloud, Frame, Marker, Raster

# Up to these counts, points are plotted one group at a time, and then as copies of saved boxes.
MOST_PLOTTED, MOST_VECTOR = 200, 2500
_PIXELS_PER_POINT = 5


def marker_radius(count: int) -> float:
    return float(np.interp(np.log10(max(count, 1)), [1.8, 2.6, 3.4, 5], [1.9, 1.6, 1.2, 0.7]).round(1))


def interleave(pieces: Iterable[Floats], kinds: Ints, markers: Sequence[Marker], frame: Frame) -> Cloud:
    """A fixed shuffle in which each group is as likely as any other to come out on top."""
    random, sizes = np.random.default_rng(0), np.bincount(kinds)
    pitch = markers[0].radius
    columns, lines = (frame.size / pitch).astype(int) + 2
    top = np.full(columns * lines, np.inf)
    kept, start = [], 0
    for positions in pieces:
        own = kinds[start : start + len(positions)]
        start += len(positions)
        depth = random.random(len(own)) * sizes[own]
        x, y = ((positions[:, i] - frame.corner[i]) * (1 / pitch) for i in (0, 1))
        cells = x.astype(np.intp) * lines + y.astype(np.intp)
        # Of very many points within one marker's radius, only the top one would show.
        if len(kinds) > MOST_VECTOR:
            np.minimum.at(top, cells, depth)
        rows = np.flatnonzero(depth <= top[cells])
        kept.append((positions[rows], own[rows], depth[rows], cells[rows]))
    positions, kinds, depth, cells = (np.concatenate(parts) for parts in zip(*kept, strict=True))
    rows = np.flatnonzero(depth <= top[cells])
    rows = rows[np.argsort(-depth[rows])]
    return Cloud(positions[rows], kinds[rows], tuple(markers))


def paint(cloud: Cloud, frame: Frame) -> Raster:
    palette = tuple(
        dict.fromkeys([WHITE, *(c for marker in cloud.markers for c in (marker.edge, marker.fill))])
    )
    reach = int(max(marker.reach for marker in cloud.markers) * _PIXELS_PER_POINT + 1)
    stamps = np.array([_stamp(marker, reach, palette).ravel() for marker in cloud.markers])
    size = (frame.size * _PIXELS_PER_POINT).round().astype(int)
    x, y = ((cloud.positions - frame.corner) * size / frame.size).astype(int).T
    width, height = size + 2 * reach + 1
    pixels = np.zeros(width * height, dtype=np.uint8)
    offsets = (np.arange(2 * reach + 1)[:, None] * width + np.arange(2 * reach + 1)).ravel()
    for start in range(0, len(x), 5000):
        some = slice(start, start + 5000)
        ink = stamps[cloud.kinds[some]]
        pixels[((y[some] * width + x[some])[:, None] + offsets)[ink > 0]] = ink[ink > 0] - 1
    inside = pixels.reshape(height, width)[reach : reach + size[1], reach : reach + size[0]]
    return Raster(np.ascontiguousarray(inside[::-1]), palette)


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
