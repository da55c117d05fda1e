"""Whether boxes cover any of some lines. Lengths are points."""

import numpy as np

from ..common.arrays import Floats, Ints, Mask

# Lines are looked up on a grid with cells of this size.
_CELL = 1.5


class Ink:
    """A table of how much ink lies below and to the left of each cell, of A × 2 × 2 segments."""

    def __init__(self, segments: Floats) -> None:
        self._table: Ints | None = None
        if not len(segments):
            return
        starts, steps = segments[:, 0], segments[:, 1] - segments[:, 0]
        counts = (np.abs(steps).max(1) / _CELL).astype(int) + 1
        owner = np.arange(len(counts)).repeat(counts)
        share = (np.arange(len(owner)) - (counts.cumsum() - counts)[owner]) / counts[owner]
        ink = starts[owner] + share[:, None] * steps[owner]
        self._corner = np.array([ink[:, 0].min(), ink[:, 1].min()]) - _CELL
        columns, rows = ((ink - self._corner) / _CELL + 0.5).astype(int).T
        self._table = table = np.zeros((columns.max() + 1, rows.max() + 1), dtype=np.int32)
        table[columns, rows] = 1
        table.cumsum(0, out=table).cumsum(1, out=table)

    def is_under(self, x: Floats, y: Floats, half_width: float, half_height: float) -> Mask:
        """For each box, by its middle and half sides."""
        if (table := self._table) is None:
            return np.zeros(x.shape, dtype=bool)

        def cells(middle: Floats, half: float, axis: int) -> Ints:
            edges = (np.stack([middle - half, middle + half]) - self._corner[axis]) / _CELL
            return np.asarray(edges.astype(int).clip(0, table.shape[axis] - 1))

        (left, right), (bottom, top) = cells(x, half_width, 0), cells(y, half_height, 1)
        return np.asarray(table[right, top] - table[left, top] > table[right, bottom] - table[left, bottom])
