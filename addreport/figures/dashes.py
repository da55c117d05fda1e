"""Patterned lines as separate strokes, for a back end that draws only solid ones."""

import numpy as np
from msgspec.structs import replace

from ..common.arrays import Floats
from .model import Path

# A line so jagged that it would need more dashes gets longer ones, or TeX would run out of memory.
_MOST_DASHES = 800
# The weights of a cubic arc's four points, at steps along it.
_STEPS = np.linspace(0, 1, 25)[:, None]
_ARC_WEIGHTS = (1, 3, 3, 1) * _STEPS ** np.arange(4) * (1 - _STEPS) ** np.arange(3, -1, -1)


def as_strokes(path: Path) -> Path:
    """Of a path in points."""
    if not path.pen.dashes:
        return path
    lines = [_traced(piece) if path.curved else piece for piece in path.pieces]
    strokes = [stroke for line in lines for stroke in _dashes(line, np.array(path.pen.dashes))]
    return Path(strokes, replace(path.pen, dashes=()))


def _traced(curve: Floats) -> Floats:
    return np.vstack([_ARC_WEIGHTS @ curve[start : start + 4] for start in range(0, len(curve) - 1, 3)])


def _dashes(line: Floats, pattern: Floats) -> list[Floats]:
    run = np.append(0, np.hypot(*np.diff(line, axis=0).T).cumsum())
    pattern = pattern * max(1, run[-1] / pattern.sum() * len(pattern) / 2 / _MOST_DASHES)
    ends = np.append(0, np.tile(pattern, int(run[-1] / pattern.sum()) + 1).cumsum())[:-1]
    ends = ends.reshape(-1, 2)[ends[::2] < run[-1]].clip(max=run[-1])
    tips = np.stack([np.interp(ends, run, coordinate) for coordinate in line.T], axis=-1)
    corners = np.searchsorted(run, ends, side="right").tolist()
    return [np.vstack([start, line[i:j], end]) for (start, end), (i, j) in zip(tips, corners, strict=True)]
