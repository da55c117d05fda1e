"""What figures are made from, in data coordinates."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..common.arrays import Floats, Ints, Mask

# Past this many standard deviations, an individual would squeeze all the others into a dot.
_FAR = 12


@dataclass(frozen=True)
class Named:
    """Positions, a row each, and the labels of some rows, most important first."""

    positions: Floats
    labels: Sequence[tuple[int, str]] = ()
    # Whether the labels are only a selection, which nobody asked for by name.
    optional: bool = False


@dataclass(frozen=True)
class Groups:
    names: Sequence[str]
    sizes: Sequence[int]
    centres: Floats
    covariances: Floats


@dataclass(frozen=True)
class Scatter:
    individuals: Named
    membership: Ints
    # Each axis's total standard deviation.
    spread: Floats
    supplementary: Named
    supplementary_name: str

    def extent(self, centres: Floats) -> tuple[Floats, Floats]:
        """The corners of a box around all but the far points."""
        points = self.individuals.positions
        low, high = (extreme(points, axis=0, initial=0) for extreme in (np.min, np.max))
        if (np.maximum(-low, high) > _FAR * self.spread).any():
            near = points[_within(points, _FAR * self.spread)]
            low, high = near.min(0, initial=0), near.max(0, initial=0)
        box = np.vstack([low, high, centres])
        extra = self.supplementary.positions
        box = np.vstack([box, extra[_within(extra, 1.6 * np.abs(box).max(0))]])
        return box.min(0), box.max(0)


def _within(points: Floats, reach: Floats) -> Mask:
    return np.asarray((np.abs(points) <= reach).all(1))
