"""The matplotlib back end. It draws a laid-out figure on ordinary axes, and decides nothing."""

import io
from collections.abc import Sequence
from functools import partial
from typing import Any, cast

import numpy as np
from PIL import Image

from ..common.arrays import Floats
from ..document.figure import Illustration
from ..errors import InputError
from ..figures import model
from ..figures.layout import lay_out
from ..figures.model import LABEL_SIZE, TITLE_SIZE, Chart, Key, Label, Layout, Marker, Path, Pen
from ..figures.style import BOLD_LEADER, LEADER
from .matplotlib_import import matplotlib
from .matplotlib_text import Lettering

# isort: split
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch, PathPatch
from matplotlib.path import Path as PlotPath
from matplotlib.ticker import FuncFormatter, MultipleLocator
from matplotlib.transforms import Affine2D, ScaledTranslation, Transform

POINTS_PER_INCH = 72.27
# No dates and no random identifiers, so that the same figure gives the same bytes.
_METADATA: dict[str, dict[str, None]] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}
# Publishers refuse the Type 3 fonts that matplotlib embeds by default.
_SAVING: dict[Any, Any] = {"pdf.fonttype": 42, "ps.fonttype": 42, "svg.hashsalt": "addreport"}
# Over a figure that the user may give a title, in points.
_HEADROOM = 18.0


def image_files(layout: Layout, kinds: Sequence[str], resolution: int = 300) -> dict[str, bytes]:
    contents = {}
    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        figure = _figure(layout, headroom=0)
        for kind in kinds:
            buffer = io.BytesIO()
            if kind == "png":
                _save_png(figure, buffer, resolution)
            else:
                figure.savefig(buffer, format=kind, dpi=resolution, metadata=_METADATA[kind])
            contents[kind] = buffer.getvalue()
    return contents


def _save_png(figure: Figure, buffer: io.BytesIO, resolution: int) -> None:
    """Without transparency, as publishers ask. Harder compression would take most of a Word file's time."""
    figure.set_dpi(resolution)
    pixels, size = FigureCanvasAgg(figure).print_to_buffer()  # type: ignore[no-untyped-call]
    image = Image.frombytes("RGB", size, pixels, "raw", "RGBX")
    image.save(buffer, "PNG", dpi=(resolution, resolution), compress_level=2)


def plot(illustration: Illustration, width: float, axes: Axes | Sequence[Axes] | None = None) -> Figure:
    """A new figure of this width in points, or that of the given axes, one for each panel."""
    if axes is None:
        return _figure(lay_out(illustration, width), _HEADROOM)
    given, count = list(np.ravel(np.array(axes, dtype=object))), len(illustration.panels)
    if len(given) != count or not all(isinstance(one, Axes) for one in given):
        panels = "one panel" if count == 1 else f"{count} panels"
        raise InputError(f'ax: "{illustration.name}" has {panels}. Give one matplotlib Axes for each panel.')
    figure: Figure = given[0].get_figure(root=True)
    across, up = np.min([one.bbox.size for one in given], axis=0) * POINTS_PER_INCH / figure.dpi
    layout = lay_out(illustration, max(across, 160), (across, up))
    lettering = Lettering(layout)
    for one, chart in zip(given, layout.charts, strict=True):
        _draw_chart(one, chart, lettering)
    # Under the first frame and its title.
    under = ScaledTranslation(0, -(model.X_TITLE_DROP + 4) / POINTS_PER_INCH, figure.dpi_scale_trans)
    _add_legend(given[0], layout, lettering, "upper center", given[0].transAxes + under, (0.5, 0))
    under_legend = (0, -(model.X_TITLE_DROP + 4 + layout.legend.height))
    _add_footnote(given[0], layout, lettering, "axes fraction", under_legend, "top")
    return _embedding_outline_fonts(figure)


def _figure(layout: Layout, headroom: float) -> Figure:
    width, height = layout.width, layout.height + headroom
    figure = Figure((width / POINTS_PER_INCH, height / POINTS_PER_INCH), 150, facecolor="white")
    # The frames are already placed, whatever the user's settings ask for.
    figure.set_layout_engine("none")
    lettering = Lettering(layout)
    for chart in layout.charts:
        frame = chart.frame
        place = (frame.left / width, frame.bottom / height, frame.width / width, frame.height / height)
        _draw_chart(figure.add_axes(place), chart, lettering)
    foot = (layout.legend.centre / width, layout.legend.bottom / height)
    _add_legend(figure.axes[0], layout, lettering, "lower center", figure.transFigure, foot)
    _add_footnote(
        figure.axes[0], layout, lettering, figure.transFigure, (0, model.FOOTNOTE_BASELINE), "baseline"
    )
    return _embedding_outline_fonts(figure)


def _embedding_outline_fonts(figure: Figure) -> Figure:
    """The kind of font is chosen only on saving, from settings that are not ours to change for good."""
    vars(figure)["savefig"] = partial(_save, figure)
    return figure


def _save(figure: Figure, *arguments: Any, **options: Any) -> None:
    with matplotlib.rc_context(_SAVING):
        type(figure).savefig(figure, *arguments, **options)


def _draw_chart(axes: Axes, chart: Chart, lettering: Lettering) -> None:
    if raster := chart.raster:
        colours = np.array([list(bytes.fromhex(f"{colour}FF")) for colour in raster.palette], dtype=np.uint8)
        (left, bottom), (right, top) = raster.extent.tolist()
        axes.imshow(
            colours.take(raster.pixels, axis=0),
            extent=(left, right, bottom, top),
            aspect="auto",
            origin="upper",
            interpolation="none",
        )
    for path in chart.backdrops:
        _trace(axes, path)
    for guide in chart.guides:
        line = axes.axvline if guide.coordinate == "x" else axes.axhline
        line(guide.value, color=f"#{guide.pen.colour}", linewidth=guide.pen.width, zorder=1)
    for path in chart.paths:
        _trace(axes, path)
    for points in chart.points:
        axes.add_line(_markers(points.positions, points.marker))
    head = f"-|>,head_length={model.HEAD_LENGTH - 1},head_width={model.HEAD_WIDTH / 2 - 0.3}"
    for arrows in chart.arrows:
        pen: dict[str, Any] = {"color": f"#{arrows.pen.colour}", "linewidth": arrows.pen.width, "zorder": 2}
        for x, y in arrows.tips.tolist():
            axes.add_artist(FancyArrowPatch((0, 0), (x, y), arrowstyle=head, shrinkA=0, shrinkB=0, **pen))
    for label in chart.labels:
        _write(axes, label, lettering)
    _draw_frame(axes, chart, lettering)


def _draw_frame(axes: Axes, chart: Chart, lettering: Lettering) -> None:
    frame, small = chart.frame, lettering.font(LABEL_SIZE)
    axes.set(xlim=(frame.x.low, frame.x.high), ylim=(frame.y.low, frame.y.high))
    if np.isclose(*frame.scale):
        axes.set_aspect("equal")
    if chart.letter or chart.heading:
        font = lettering.font(TITLE_SIZE, bold=True) if chart.letter else small
        heading = chart.letter or lettering.spell(chart.heading)
        axes.set_title(heading, loc="left", pad=model.HEADING_RISE, linespacing=1.1, **font)
    if not frame.boxed:
        axes.set_frame_on(False)
    axes.spines[:].set_linewidth(0.4)
    for drawn, axis, pad in ((axes.xaxis, frame.x, 3.5), (axes.yaxis, frame.y, model.TICK_GAP)):
        if axis.step:
            drawn.set_major_locator(MultipleLocator(axis.step))
            drawn.set_major_formatter(FuncFormatter(partial(lettering.tick, decimals=axis.decimals)))
        else:
            names = [lettering.spell(tick.lines) for tick in axis.ticks]
            drawn.set_ticks([tick.value for tick in axis.ticks], names, linespacing=1.1)
        length = 0 if axis.is_named else model.TICK_LENGTH
        drawn.set_tick_params(direction="in", length=length, width=0.4, pad=pad, labelsize=small["size"])
        drawn.set_tick_params(labelfontfamily=small["family"])
        drawn.set_label_text(lettering.spell([axis.title]), **lettering.font(TITLE_SIZE))
        drawn.labelpad = 2.5


def _trace(axes: Axes, path: Path) -> None:
    step, pen = PlotPath.CURVE4 if path.curved else PlotPath.LINETO, path.pen
    pieces = [PlotPath(piece, [PlotPath.MOVETO, *[step] * (len(piece) - 1)]) for piece in path.pieces]
    fill, edge = (f"#{colour}" if colour else "none" for colour in (pen.fill, pen.colour))
    style: dict[str, Any] = {"linewidth": pen.width, "joinstyle": "round", "snap": False, "zorder": 1}
    style["linestyle"] = _line_style(pen)
    axes.add_artist(PathPatch(PlotPath.make_compound_path(*pieces), facecolor=fill, edgecolor=edge, **style))


def _line_style(pen: Pen) -> Any:
    """Matplotlib measures dashes in line widths."""
    return (0, [length / pen.width for length in pen.dashes]) if pen.dashes else "solid"


def _sample(key: Key) -> Line2D:
    sample = _markers(np.zeros((0, 2)), key.marker) if key.marker else Line2D([], [])
    if key.pen:
        sample.set(color=f"#{key.pen.colour}", linewidth=key.pen.width, linestyle=_line_style(key.pen))
    return sample


def _markers(positions: Floats, marker: Marker) -> Line2D:
    corners = marker.corners
    # Matplotlib scales a shape so that its largest coordinate is half the size.
    size = 2 * float(np.abs(corners).max() if corners else marker.radius)
    return Line2D(
        *positions.T,
        linestyle="none",
        marker=PlotPath([*corners, corners[0]], closed=True) if corners else "o",
        markersize=size,
        markerfacecolor=f"#{marker.fill}",
        markeredgecolor=f"#{marker.edge}",
        markeredgewidth=marker.line_width,
        label=f"_{marker.name}",
        snap=False,
        zorder=2,
    )


def _write(axes: Axes, label: Label, lettering: Lettering) -> None:
    patch = {"boxstyle": "square,pad=0", "facecolor": "white", "edgecolor": "none"}
    axes.annotate(
        lettering.spell(label.lines),
        label.point,
        label.offset,
        textcoords="offset points",
        horizontalalignment=label.align,
        verticalalignment="baseline",
        linespacing=1.1,
        bbox=patch if label.cleared else None,
        **lettering.font(LABEL_SIZE, label.bold),
    )
    if label.leader:
        in_points = Affine2D().scale(1 / POINTS_PER_INCH) + axes.figure.dpi_scale_trans
        from_point = in_points + ScaledTranslation(*label.point, cast(Any, axes.transData))
        leader = BOLD_LEADER if label.bold else LEADER
        pen: dict[str, Any] = {"color": f"#{leader.colour}", "linewidth": leader.width, "snap": False}
        axes.add_artist(Line2D(*np.transpose(label.leader), transform=from_point, zorder=3, **pen))


def _add_footnote(
    axes: Axes, layout: Layout, lettering: Lettering, within: Any, offset: model.Pair, side: str
) -> None:
    if layout.footnote:
        style = {"ha": "center", "va": side, "linespacing": 1.1, **lettering.font(LABEL_SIZE)}
        axes.annotate(lettering.spell(layout.footnote), (0.5, 0), offset, within, "offset points", **style)


def _add_legend(
    axes: Axes, layout: Layout, lettering: Lettering, side: Any, place: Transform, at: model.Pair
) -> None:
    columns = layout.legend.columns
    # Matplotlib fills a legend column by column.
    keys = [key for column in range(columns) for key in layout.legend.keys[column::columns]]
    if not keys:
        return
    font = lettering.font(LABEL_SIZE)
    legend = axes.legend(
        [_sample(key) for key in keys],
        [lettering.spell(key.lines) for key in keys],
        loc=side,
        bbox_to_anchor=at,
        bbox_transform=place,
        ncols=columns,
        frameon=False,
        prop={"family": font["family"], "size": font["size"]},
        handlelength=2 * layout.legend.reach / LABEL_SIZE,
        handletextpad=0.45,
        columnspacing=1.25,
        labelspacing=0.3,
        borderpad=0,
        borderaxespad=0.15,
    )
    for name in legend.get_texts():
        name.set_math_fontfamily(font["math_fontfamily"])
