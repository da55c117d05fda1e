"""A laid-out figure as SVG, from the primitives that LaTeX's picture draws. Lengths are points."""

import base64
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..common.arrays import Floats
from ..document.figure import Identity
from ..document.inline import Text, joined
from ..document.metrics import text_width
from ..figures.legend import SAMPLE_TO_TEXT
from ..figures.model import LABEL_SIZE, LINE_HEIGHT, Layout, Path, Points
from ..figures.primitives import as_primitives
from .crowd_image import crowd_png
from .runs import RunSpeller
from .xml_templates import render


class Button(NamedTuple):
    """Over an entry of the legend. It hides the entry's group."""

    group: int
    name: Text
    # Left, top, width and height.
    box: tuple[float, ...]


def svg(layout: Layout, description: str, speller: RunSpeller) -> str:
    """Its origin is the lower left corner, as the layout's is, so every height is negative."""
    rasters = {chart.raster.name: chart.raster for chart in layout.charts if chart.raster}
    return render(
        "html/figure.svg",
        figure=layout,
        page=as_primitives(layout),
        description=description,
        spell=speller,
        buttons=buttons(layout),
        images={name: data_uri("image/png", crowd_png(raster)) for name, raster in rasters.items()},
        traced=_traced,
        stamped=_stamped,
    )


def buttons(layout: Layout) -> list[Button]:
    """A crowd that is one image cannot lose a group, so its legend has none."""
    if any(chart.raster for chart in layout.charts):
        return []
    found, legend = [], layout.legend
    to_text = legend.reach + SAMPLE_TO_TEXT
    for key in legend.keys:
        sample = key.marker or key.pen
        if sample and sample.group is not None:
            lettering = max(text_width(line, LABEL_SIZE, font=layout.font) for line in key.lines)
            (x, y), height = key.position, LINE_HEIGHT * len(key.lines)
            corner = (legend.centre + x - to_text, -legend.bottom - y - height / 2)
            found.append(
                Button(sample.group, joined(" ", key.lines), (*corner, lettering + 2 * to_text, height))
            )
    return found


def hover_targets(layout: Layout) -> Iterator[tuple[float, float, int, Identity]]:
    """Each individual's place in the SVG, with its group."""
    for chart in layout.charts:
        for some in chart.hover_targets:
            places = (chart.frame.to_page(some.positions) * (1, -1)).round(1).T.tolist()
            yield from zip(*places, some.groups.tolist(), some.identities(), strict=True)


def data_uri(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def _pairs(points: Floats) -> list[str]:
    return [f"{x:z.2f},{-y:z.2f}" for x, y in points.tolist()]


def _traced(path: Path) -> str:
    step, end = "C" if path.curved else "L", "Z" if path.pen.fill else ""
    pieces = (_pairs(piece) for piece in path.pieces if len(piece) > 1)
    return "".join(f"M{start}{step}{' '.join(rest)}{end}" for start, *rest in pieces)


def _stamped(points: Points) -> str:
    """All the marks as one path, which a browser draws far sooner than an element for each."""
    radius, corners = points.marker.radius, np.array(points.marker.corners)
    if len(corners):
        start, shape = corners[0], f"l{' '.join(_pairs(np.diff(corners, axis=0)))}z"
    else:
        arc = f"a{radius:g},{radius:g} 0 1 0 "
        start, shape = np.array([-radius, 0]), f"{arc}{2 * radius:g},0{arc}{-2 * radius:g},0z"
    return "".join(f"M{place}{shape}" for place in _pairs(points.positions + start))
