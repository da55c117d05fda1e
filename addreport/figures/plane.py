"""Principal planes: individuals, barycentres and, as arrows, variables."""

from functools import partial

import numpy as np

from ..common.arrays import Floats
from .canvas import Canvas
from .content import Groups, Named, Scatter
from .layout import equal_frame, lay_out_legend
from .model import BLACK, Figure, Marker
from .outlines import ellipse_radii, hull, star
from .style import Look, dot, saltire, tint

MOST_LABELLED = 60


def plane(
    name: str,
    look: Look,
    titles: tuple[str, str],
    groups: Groups,
    scatter: Scatter | None = None,
    outline: str = "none",
    variables: Named | None = None,
) -> Figure:
    r = len(groups.names)
    ellipses = _ellipses(groups, outline)
    extent = [groups.centres, *(scatter.extent(groups.centres) if scatter else ())]
    for group, radii in ellipses.items():
        extent += [groups.centres[group] + side * np.hypot(*radii) for side in (-1, 1)]
    if variables:
        extent.append(variables.positions)
    # In the paper's look, labels such as PV-1 tell the groups apart, as long as every point has one.
    as_dots = look.style == "paper" and (
        not scatter or len(scatter.individuals.labels) == len(scatter.membership)
    )
    entries = [] if as_dots or not scatter else [(groups.names[g], look.marker(g, 2.2)) for g in range(r)]
    if scatter and len(scatter.supplementary.positions):
        entries.append((scatter.supplementary_name, saltire()))
    legend = lay_out_legend(entries, look.width)
    padding = (0.09 * look.width, 16) if variables else (14, 12)
    canvas = Canvas(equal_frame(np.vstack(extent), titles, look, legend, padding), look, legend)
    canvas.origin_lines(titles)
    markers: list[Marker] = [dot(1.5)] * r
    # Whichever is drawn last hides the other. A few individuals must all show; a crowd must not win.
    are_few = scatter is not None and len(scatter.membership) <= MOST_LABELLED
    centres = (
        partial(canvas.points, groups.centres, dot(3.2))
        if as_dots
        else partial(canvas.barycentres, groups.centres)
    )
    if are_few:
        centres()
    if scatter and as_dots:
        canvas.points(scatter.individuals.positions, dot(1.5))
    elif scatter:
        markers = canvas.individuals(scatter.individuals.positions, scatter.membership, r)
    if not are_few:
        centres()
    for group, radii in ellipses.items():
        canvas.ellipse(groups.centres[group], radii, look.colour(group), 0.55)
    if scatter and outline in ("hull", "star"):
        _join_members(canvas, scatter, groups, outline)
    if variables:
        canvas.arrows(variables.positions, "333333" if look.style == "colour" else BLACK)
    for group, text in enumerate(groups.names):
        reach = 3.5 if as_dots else look.barycentre(group).reach
        canvas.label(text, groups.centres[group], reach, "group", bold=True, near=look.has_many_groups)
    if variables:
        label_arrows(canvas, variables, "variable")
    if scatter:
        finish_scatter(canvas, scatter, markers)
    return canvas.finish(name)


def label_arrows(canvas: Canvas, variables: Named, kind: str) -> None:
    for row, text in variables.labels:
        canvas.label(text, variables.positions[row], 0.8, kind, outward=True)


def finish_scatter(canvas: Canvas, scatter: Scatter, markers: list[Marker]) -> None:
    """The supplementary individuals, and the labels of both kinds."""
    extra, own = scatter.supplementary, scatter.individuals
    canvas.points(extra.positions, saltire())
    for row, text in extra.labels:
        canvas.label(text, extra.positions[row], saltire().reach, "supplementary")
    for row, text in own.labels:
        radius = markers[scatter.membership[row]].reach
        canvas.label(text, own.positions[row], radius, "individual", near=own.optional)


def _ellipses(groups: Groups, outline: str) -> dict[int, Floats]:
    if outline not in ("ellipse", "confidence"):
        return {}
    pairs = zip(groups.covariances, groups.sizes, strict=True)
    found = [
        ellipse_radii(covariance, size, of_the_mean=outline == "confidence") for covariance, size in pairs
    ]
    return {group: radii for group, radii in enumerate(found) if radii is not None}


def _join_members(canvas: Canvas, scatter: Scatter, groups: Groups, outline: str) -> None:
    for group, centre in enumerate(groups.centres):
        members = scatter.individuals.positions[scatter.membership == group]
        colour = canvas.look.colour(group)
        if outline == "hull":
            canvas.lines(hull(members), colour, 0.55)
        else:
            canvas.lines(star(centre, members, len(scatter.membership)), tint(colour, 0.6), 0.3)
