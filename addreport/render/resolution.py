"""How fine an image of a figure may be."""

import math
from collections.abc import Iterable

from ..errors import InputError

# Drawing more takes gigabytes of memory, and programs that read images start to refuse them.
_MOST_PIXELS = 175_000_000
_POINTS_PER_INCH = 72


def check_resolution(sizes: Iterable[tuple[float, float]], resolution: int) -> None:
    """sizes are the figures' widths and heights in points."""
    square_inches = max((width * height for width, height in sizes), default=0) / _POINTS_PER_INCH**2
    if (pixels := square_inches * resolution**2) > _MOST_PIXELS:
        finest = int(math.sqrt(_MOST_PIXELS / square_inches))
        raise InputError(
            f"--resolution: at {resolution} dpi a figure would have {pixels / 1e6:.0f} million pixels, "
            f"which few programs can open. Give {finest} or less."
        )
