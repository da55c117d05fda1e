"""Panels of individuals: on a plane, along an axis, and over the allocation regions."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np
from msgspec.structs import replace

from ...common.arrays import Floats, Ints
from ...document.figure import Crowd, Ellipse, Named, Panel, Plane, Rank, Regions, Scatter, Strips
from ...document.inline import Text
from ...figures.outlines import density, ellipse_radii, hull
from ...figures.style import DISTINCT_MARKERS
from ..context import Context
from .identities import MOST_IDENTIFIED, of_individuals, of_new_samples
from .labels import LabelChoice
from .views import View
from .wording import axis_words, figure_name, group_names, part_note

_MOST_RAYS, _MOST_NEW_SAMPLES = 600, 1000
# TeX holds so many markers in one figure, and so many in all the floats that wait for a page.
_MOST_MARKERS, _MOST_WAITING = 2500, 12_500
# Past this many standard deviations, an individual would squeeze all the others into a dot.
_FAR = 12
# The frame grows by up to this factor to take in new samples.
_STRETCH = 1.6
# Of a plane and of a single axis.
_CAPTIONS = {
    "plane": ("plane", "line"),
    "cross-validated": ("cross_validated", "cross_validated_line"),
    "pca-plane": ("pca_plane", ""),
}


class IndividualPanels:
    def __init__(self, context: Context, view: View) -> None:
        self._context, self.view, self._labels = context, view, LabelChoice(context, view.individuals)
        self._shown, self._centres, self._covariances = self._labels.shown, view.centres, view.covariances
        self._new_tags = self._labels.new_tags() if view.has_new_samples else {}
        has_new = view.has_new_samples and not context.options.hide_supplementary
        self._new_count = count = len(context.analysis.supplementary.lines) if has_new else 0
        evenly = np.linspace(0, count - 1, min(count, _MOST_NEW_SAMPLES)).round()
        self._new_rows = np.union1d(evenly, list(self._new_tags)).astype(int)
        identities = cache(partial(of_individuals, context, self._shown))
        self._identities = identities if len(self._shown.groups) <= MOST_IDENTIFIED else None
        self._crowds: dict[tuple[int, ...], Crowd] = {}
        # The names of the crowds whose extent leaves a point out.
        self._with_far: set[str] = set()

    def barycentres(self, axes: tuple[int, ...]) -> Plane:
        """A plane with nothing else on it yet."""
        return Plane(
            titles=self.titles(axes), groups=group_names(self._context), centres=self._centres[:, axes]
        )

    def titles(self, axes: tuple[int, ...]) -> tuple[Text, Text]:
        return self.view.titles[axes[0]], self.view.titles[axes[-1]]

    def _opening(self, axes: tuple[int, ...]) -> Text:
        context, held_out = self._context, self._context.analysis.cross_validation
        key = _CAPTIONS[self.view.kind][len(axes) == 1]
        return context.say(
            f"caption.{key}", folds=held_out.folds if held_out else 0, **axis_words(context, axes)
        )

    def crowd(self, axes: tuple[int, ...]) -> Crowd:
        if axes not in self._crowds:
            context, shown = self._context, self._shown
            scale, spread = self.view.scale[list(axes)], self.view.spread[list(axes)]
            # Neighbouring axes are a slice, which shares its memory with what may be millions of rows.
            are_next = axes == (axes[0], axes[0] + 1)
            columns = shown.coordinates.T[slice(axes[0], axes[0] + 2) if are_next else list(axes)]
            if (scale != 1).any():
                columns = columns * scale[:, None]
            extent, has_far = _extent(columns, spread, self._centres[:, axes], self._new_samples(axes))
            # The report draws each plane, and the first one up to three times more.
            most = min(_MOST_MARKERS, _MOST_WAITING // (len(context.planes) + 3))
            name = figure_name(self.view.kind, axes)
            is_image = len(shown.groups) > most
            factor = context.analysis.factor
            if has_far:
                self._with_far.add(name)
            levels = factor.codes[shown.places] if factor and not is_image else None
            self._crowds[axes] = Crowd(
                name, columns.T, shown.groups, extent, is_image, levels, self._identities
            )
        return self._crowds[axes]

    def notes(self, scatter: Scatter) -> list[Text]:
        """What the caption says of the points and the labels that are drawn."""
        context, crowd, new = self._context, scatter.crowd, scatter.supplementary
        drawn = len(new.positions)
        by_number = (scatter.labels or new.labels) and not context.dataset.has_labels
        return [
            part_note(context, "subset", len(crowd.groups), context.dataset.row_count),
            part_note(context, "new_subset", drawn, self._new_count) if drawn else (),
            context.say("caption.row_numbers") if by_number else (),
            context.say("caption.beyond") if crowd.name in self._with_far else (),
        ]

    def plane(self, axes: tuple[int, ...]) -> Panel:
        scatter = self.scatter(axes)
        plane, outline_notes = self._outlined(replace(self.barycentres(axes), scatter=scatter), axes)
        return Panel(plane, self._opening(axes), [*outline_notes, *self.notes(scatter)])

    def strips(self) -> Panel:
        context, scatter = self._context, self.scatter((0,))
        crowd, densities = scatter.crowd, {}
        for group, variance in enumerate(self._covariances[:, 0, 0]):
            own = crowd.groups == group
            curve = density(
                crowd.positions[own, 0], self._shown.weights[own], variance**0.5, crowd.extent[:, 0]
            )
            if curve is not None:
                densities[group] = curve
        if crowd.is_image:
            # More would only make a solid band. The densities are those of all.
            scatter = _thinned(scatter)
        title, groups = self.view.titles[0], group_names(context)
        plot = Strips(
            title=title, groups=groups, centres=self._centres[:, :1], scatter=scatter, densities=densities
        )
        without = len(groups) - len(densities)
        density_note = context.say("caption.no_density", count=without) if without else ()
        return Panel(plot, self._opening((0,)), [density_note, *self.notes(scatter)])

    def regions(self, axes: tuple[int, ...]) -> Panel:
        context, (rule, is_whole) = self._context, self._context.geometry.plane_rule(axes)
        regions = Regions(lambda points: -rule.costs(rule.distances(points.T)).T / 2, rule.is_linear)
        scatter = self.scatter(axes).labelled_down_to(Rank.ASKED)
        plane = replace(self.barycentres(axes), scatter=scatter, regions=regions)
        key = "caption.regions" if rule.is_linear else "caption.regions_quadratic"
        caveat = () if is_whole else context.say("caption.regions_inexact")
        return Panel(plane, context.say(key, **axis_words(context, axes)), [caveat, *self.notes(scatter)])

    def _new_samples(self, axes: tuple[int, ...]) -> Floats:
        if not len(self._new_rows):
            return np.zeros((0, len(axes)))
        return self._context.analysis.supplementary.coordinates.take(self._new_rows, 0)[:, axes]

    def scatter(self, axes: tuple[int, ...]) -> Scatter:
        tags = {int(np.searchsorted(self._new_rows, row)): tag for row, tag in self._new_tags.items()}
        new = Named(self._new_samples(axes), tags, partial(of_new_samples, self._context, self._new_rows))
        return Scatter(self.crowd(axes), self._labels.tags(axes), new, _new_name(self._context))

    def _outlined(self, plane: Plane, axes: tuple[int, ...]) -> tuple[Plane, list[Text]]:
        context, say, r = self._context, self._context.say, len(plane.groups)
        is_bare = context.options.style == "paper" or r > DISTINCT_MARKERS
        outline = context.options.outline or ("none" if is_bare else "ellipse")
        if outline == "none":
            return plane, []
        note, crowd = say(f"caption.{outline}"), self.crowd(axes)
        if outline == "hull":
            hulls = {group: hull(crowd.positions[crowd.groups == group]) for group in range(r)}
            return replace(plane, hulls={g: found for g, found in hulls.items() if found is not None}), [note]
        if outline == "star":
            stride = -(-len(crowd.groups) // _MOST_RAYS) or 1
            rays = {group: crowd.positions[crowd.groups == group][::stride] for group in range(r)}
            drawn = sum(map(len, rays.values()))
            some = part_note(context, "some_rays", drawn, len(crowd.groups))
            return replace(plane, rays=rays), [note, some]
        ellipses = []
        for group, size in enumerate(context.dataset.group_sizes):
            covariance = self._covariances[group][np.ix_(axes, axes)]
            if (radii := ellipse_radii(covariance, size, of_the_mean=outline == "confidence")) is not None:
                ellipses.append(Ellipse(group, plane.centres[group], radii))
        without = say("caption.no_ellipse", count=r - len(ellipses)) if len(ellipses) < r else ()
        return replace(plane, ellipses=ellipses), [note if ellipses else (), without]


def _new_name(context: Context) -> Text:
    return context.say("figure.samples" if context.options.supplementary_noun else "figure.supplementary")


def _extent(columns: Floats, spread: Floats, centres: Floats, new_samples: Floats) -> tuple[Floats, bool]:
    """The corners of a box around the origin, the barycentres and all but the far points; and if any is."""
    box = np.array([columns.min(1, initial=0), columns.max(1, initial=0)])
    if has_far := bool((np.abs(box) > _FAR * spread).any()):
        near = columns[:, (np.abs(columns) <= _FAR * spread[:, None]).all(0)]
        box = np.array([near.min(1, initial=0), near.max(1, initial=0)])
    box = np.vstack([box, centres])
    are_near = (np.abs(new_samples) <= _STRETCH * np.abs(box).max(0)).all(1)
    box = np.vstack([box, new_samples[are_near]])
    return np.array([box.min(0), box.max(0)]), has_far or not are_near.all()


def _thinned(scatter: Scatter) -> Scatter:
    """An even share of each group, and whatever is labelled."""
    crowd, sizes = scatter.crowd, np.bincount(scatter.crowd.groups)
    strides = np.maximum(1, -(-sizes * len(sizes) // (_MOST_MARKERS // 2)))
    kept: Sequence[Ints] = [np.flatnonzero(crowd.groups == g)[::stride] for g, stride in enumerate(strides)]
    rows = np.unique(np.concatenate([*kept, np.array(list(scatter.labels), dtype=int)]))
    labels = {int(np.searchsorted(rows, row)): label for row, label in scatter.labels.items()}
    crowd = replace(crowd, positions=crowd.positions[rows], groups=crowd.groups[rows], is_image=False)
    if of_all := crowd.identities:
        crowd = replace(crowd, identities=lambda: [of_all()[row] for row in rows])
    return replace(scatter, crowd=crowd, labels=labels)
