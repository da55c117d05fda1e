"""The matplotlib back end. It draws a laid-out figure and decides nothing."""

import io
from collections.abc import Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure as PlotFigure
from matplotlib.mathtext import MathTextParser
from matplotlib.patches import PathPatch
from matplotlib.path import Path as PlotPath
from matplotlib.transforms import Affine2D

from ..common.arrays import Floats
from ..common.text import split_latex
from ..errors import InputError
from ..figures.model import Figure, Label, Marker, Path
from .latex.escape import Escaper

POINTS_PER_INCH = 72.27
# Matplotlib ships these. STIX is narrower than the Latin Modern that the labels were placed for.
_FAMILIES = ("STIXGeneral", "DejaVu Serif", "DejaVu Sans")
# No dates and no random identifiers, so that the same figure gives the same bytes.
_METADATA: dict[str, dict[str, None]] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": {}}
_SETTINGS: dict[Any, Any] = {"pdf.fonttype": 42, "svg.hashsalt": "addreport"}


def draw(figure: Figure) -> PlotFigure:
    """One unit of the single axes is one TeX point."""
    plot = PlotFigure(
        (figure.width / POINTS_PER_INCH, figure.height / POINTS_PER_INCH), 150, facecolor="white"
    )
    axes = plot.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    frame = figure.frame
    if figure.raster:
        colours = np.array([list(bytes.fromhex(colour)) for colour in figure.raster.palette], dtype=np.uint8)
        extent = (frame.left, frame.left + frame.width, frame.bottom, frame.bottom + frame.height)
        axes.imshow(colours[figure.raster.pixels], extent=extent, aspect="auto", interpolation="none")
    if cloud := figure.cloud:
        _stamp(axes, cloud.positions, [cloud.markers[kind] for kind in cloud.kinds])
    for path in (*figure.paths, frame.outline()):
        _trace(axes, path)
    for points in (*figure.points, *figure.keys):
        for layer in points.marker.layers:
            _stamp(axes, points.positions, [layer])
    _trace(axes, figure.clearings)
    _trace(axes, figure.leaders)
    labels = [*frame.lettering(), *figure.labels]
    families = _families(labels)
    for label in labels:
        _write(axes, label, families)
    axes.set(xlim=(0, figure.width), ylim=(0, figure.height))
    return plot


def image_files(figure: Figure, formats: Sequence[str] = tuple(_METADATA)) -> dict[str, bytes]:
    contents = {}
    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_SETTINGS)
        plot = draw(figure)
        for kind in formats:
            buffer = io.BytesIO()
            plot.savefig(buffer, format=kind, dpi=300, metadata=_METADATA[kind])
            contents[kind] = buffer.getvalue()
    return contents


def _trace(axes: Axes, path: Path) -> None:
    if not path.pieces:
        return
    step = PlotPath.CURVE4 if path.curved else PlotPath.LINETO
    pieces = []
    for piece in path.pieces:
        outline = PlotPath(piece, [PlotPath.MOVETO, *[step] * (len(piece) - 1)])
        pieces.append(PlotPath(np.vstack([piece, piece[:1]]), closed=True) if path.fill else outline)
    fill = f"#{path.fill}" if path.fill else "none"
    whole = PlotPath.make_compound_path(*pieces)
    style: dict[str, Any] = {"joinstyle": "round", "snap": False, "zorder": 1}
    axes.add_artist(
        PathPatch(whole, facecolor=fill, edgecolor=f"#{path.colour}", linewidth=path.width, **style)
    )


def _stamp(axes: Axes, positions: Floats, markers: Sequence[Marker]) -> None:
    shapes = {
        marker: PlotPath([*marker.corners, marker.corners[0]], closed=True)
        if marker.corners
        else PlotPath.circle(radius=marker.radius)
        for marker in set(markers)
    }
    collection = PathCollection(
        [shapes[marker] for marker in markers],
        offsets=positions,
        offset_transform=axes.transData,
        transform=Affine2D().scale(1 / POINTS_PER_INCH) + axes.figure.dpi_scale_trans,
        facecolors=[f"#{marker.fill}" for marker in markers],
        edgecolors=[f"#{marker.edge}" for marker in markers],
        linewidths=[marker.line_width for marker in markers],
        joinstyle="round",
        snap=False,
        zorder=1,
    )
    axes.add_collection(collection, autolim=False)


def _families(labels: Sequence[Label]) -> list[str]:
    escape = Escaper()
    for label in labels:
        escape(label.text)
    for font in set(escape.fonts.values()):
        font_manager.fontManager.addfont(font.file)
    return list(dict.fromkeys([*_FAMILIES, *(font.family for font in escape.fonts.values())]))


def _write(axes: Axes, label: Label, families: list[str]) -> None:
    pieces = split_latex(label.text)
    is_maths = len(pieces) > 1
    if is_maths:
        pieces[0::2] = [piece.replace("$", "\\$") for piece in pieces[0::2]]
        _check_maths("".join(pieces[1::2]))
    axes.text(
        label.x,
        label.y,
        "".join(pieces),
        family=families,
        size=label.size,
        weight="bold" if label.bold else "normal",
        horizontalalignment=label.align,
        verticalalignment="baseline",
        rotation=90 * label.upright,
        rotation_mode="anchor",
        parse_math=is_maths,
        math_fontfamily="stix",
    )


def _check_maths(source: str) -> None:
    try:
        MathTextParser("path").parse(source)
        readable = not any("\\" in text for text in source.split("$")[0::2])
    except ValueError:
        readable = False
    if not readable:
        raise InputError(
            f'Matplotlib cannot set the name "{source}". Keep its LaTeX to simple maths between $ signs, '
            "or draw with --figures pgfplots."
        )
