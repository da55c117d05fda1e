"""A figure as LaTeX, with the image files that it needs."""

import math
from collections.abc import Callable
from functools import lru_cache

from msgspec import Struct

from ..common.arrays import Floats
from ..document.figure import Illustration
from ..document.inline import Text
from ..figures.flat import flatten
from ..figures.layout import lay_out
from ..figures.model import Frame
from .images import png
from .latex.escape import Latex


class Drawn(Struct, frozen=True):
    latex: Latex
    # By their paths in the output folder.
    files: dict[str, bytes]
    caption: Text
    height: float


def draw(
    illustration: Illustration, width: float, back_end: str, render: Callable[..., Latex], suffix: str = ""
) -> Drawn:
    """render fills a template. The suffix tells matplotlib's files from those of another width."""
    layout = lay_out(illustration, width)
    values: dict[str, object] = {"figure": layout, "listed": _listed}
    if back_end == "matplotlib":
        from .plotting import image_files

        values["file"] = name = illustration.name + suffix
        images = image_files(layout, ("pdf",) if suffix else ("pdf", "svg", "png"))
        files = {f"figures/{name}.{kind}": data for kind, data in images.items()}
    else:
        rasters = [chart.raster for chart in layout.charts if chart.raster]
        files = {f"figures/{raster.name}-points.png": png(raster) for raster in rasters}
        values |= {"page": flatten(layout)} if back_end == "picture" else {"decimals": _decimals}
    return Drawn(render(f"figures/{back_end}.tex", **values), files, layout.caption, layout.height)


def _listed(points: Floats, decimals: int, to_a_line: int) -> Latex:
    return _lines_of_pairs(tuple(points.ravel().tolist()), decimals, to_a_line)


@lru_cache(maxsize=128)
def _lines_of_pairs(numbers: tuple[float, ...], decimals: int, to_a_line: int) -> Latex:
    """One call formats them all, which matters for a crowd. Several figures list the same one."""
    pair = f"(%.{decimals}f,%.{decimals}f)"
    whole, rest = divmod(len(numbers) // 2, to_a_line)
    pattern = "\n".join([pair * to_a_line] * whole + ([pair * rest] if rest else []))
    return Latex(pattern % numbers)


def _decimals(frame: Frame) -> int:
    """Enough of a data coordinate to fix a twentieth of a point, and never fewer than the tables show."""
    return max(3, math.ceil(math.log10(20 * frame.scale.max())))
