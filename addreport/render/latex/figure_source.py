"""A figure as LaTeX, with the image files that it needs."""

import math
from collections.abc import Callable

from msgspec import Struct

from ...document.inline import Text
from ...figures.dashes import as_strokes
from ...figures.model import Frame, Layout
from ...figures.primitives import as_primitives
from ..crowd_image import crowd_png
from .escape import Latex
from .templates import pairs


class Drawn(Struct, frozen=True):
    latex: Latex
    # By their paths in the output folder.
    files: dict[str, bytes]
    caption: Text


def draw(layout: Layout, back_end: str, render: Callable[..., Latex], suffix: str = "") -> Drawn:
    """render fills a template. The suffix tells matplotlib's files from those of another width."""
    values: dict[str, object] = {"figure": layout, "listed": pairs}
    if back_end == "matplotlib":
        from ..matplotlib_figure import image_files

        values["file"] = name = layout.name + suffix
        images = image_files(layout, ("pdf",) if suffix else ("pdf", "svg", "png"))
        files = {f"figures/{name}.{kind}": data for kind, data in images.items()}
    else:
        rasters = [chart.raster for chart in layout.charts if chart.raster]
        files = {f"figures/{raster.name}-points.png": crowd_png(raster) for raster in rasters}
        values |= {"decimals": _decimals, "as_strokes": as_strokes}
        if back_end == "picture":
            values["page"] = as_primitives(layout)
    return Drawn(render(f"figures/{back_end}.tex", **values), files, layout.caption)


def _decimals(frame: Frame) -> int:
    """Enough of a data coordinate to fix a twentieth of a point, and never fewer than the tables show."""
    return max(3, math.ceil(math.log10(20 * frame.scale.max())))
