"""Figures as PNG images, which Word and Markdown share."""

import math
from collections.abc import Callable, Iterable

from msgspec import Struct

from ..document.figure import Illustration
from ..document.model import Exhibit
from ..figures.model import Layout
from ..options import ReportOptions
from .resolution import check_resolution

# A figure for a width in points.
LayOut = Callable[[Illustration, float], Layout]


class Picture(Struct, frozen=True):
    layout: Layout
    png: bytes


def draw_pictures(exhibits: Iterable[Exhibit], options: ReportOptions, lay_out: LayOut) -> dict[str, Picture]:
    """None is wider than the report's text, whatever the line of the author's paper."""
    layouts = {
        figure.name: lay_out(figure, min(options.width_of(figure.name) or math.inf, options.text_width))
        for figure in exhibits
        if isinstance(figure, Illustration)
    }
    if not layouts:
        return {}
    check_resolution(((layout.width, layout.height) for layout in layouts.values()), options.resolution)
    from .matplotlib_figure import image_files

    return {
        name: Picture(layout, image_files(layout, ["png"], options.resolution)["png"])
        for name, layout in layouts.items()
    }
