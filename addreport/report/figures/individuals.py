"""Panels of individuals: on a plane, along an axis, and over the allocation regions."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from ...analysis.individuals import Individuals, cos2
from ...analysis.moments import Moments
from ...analysis.resampling import CrossValidation
from ...common.arrays import Floats, Ints, largest
from ...common.text import match_names
from ...document.figure import Crowd, Ellipse, Named, Panel, Plane, Regions, Scatter, Strips
from ...document.inline import Text, text
from ...figures.outlines import density, ellipse_radii, hull
from ...figures.scatter import FEW
from ...figures.style import DISTINCT_MARKERS
from ..context import Context
from .wording import axis_titles, axis_words, figure_name, part_note, sentences

_MOST_CHOSEN, _MOST_SUPPLEMENTARY_LABELS, _MOST_RAYS = 180, 30, 600
# TeX holds so many markers in one figure, and so many in all the floats that wait for a page.
_MOST_MARKERS, _MOST_WAITING = 2500, 12_500
# Past this many standard deviations, an individual would squeeze all the others into a dot.
_FAR = 12
# The frame grows by up to this factor to take in new samples.
_STRETCH = 1.6


class IndividualPanels:
    """Of the individuals as fitted or, given a cross-validation, as projected without themselves."""

    def __init__(self, context: Context, cross_validation: CrossValidation | None = None) -> None:
        analysis, options = context.analysis, context.options
        self._context, self._folds = context, cross_validation.folds if cross_validation else 0
        self._unlabelled = [name.casefold() for name in options.label] == ["none"]
        chosen = () if self._unlabelled else options.label
        self._centres, self._covariances = analysis.barycentre_coordinates, analysis.group_covariances
        self._shown = analysis.individuals if options.show_individuals or chosen else analysis.sample
        self._chosen: frozenset[str] | None = None
        if options.show_individuals or chosen:
            known = [*self._shown.labels(), *analysis.supplementary.labels]
            kept = frozenset(match_names(options.show_individuals, known, "--show-individuals", "individual"))
            self._chosen = frozenset(match_names(chosen, known, "--label", "individual")) or None
        if cross_validation:
            self._use(cross_validation.individuals)
        if options.show_individuals:
            self._shown = _subset(self._shown, _rows_of(self._shown, kept))
        self._crowds: dict[tuple[int, ...], Crowd] = {}

    def _use(self, individuals: Individuals) -> None:
        analysis, self._shown = self._context.analysis, individuals
        moments = Moments(len(analysis.groups), self._context.t)
        moments.add((individuals.coordinates * analysis.scale).T, individuals.groups, individuals.weights)
        sizes = np.array(analysis.group_sizes)
        self._centres = moments.mean + moments.centred_means
        unbiased = sizes / np.maximum(sizes - 1, 1) / moments.weights
        self._covariances = moments.scatter * unbiased[:, None, None]

    def barycentres(self, axes: tuple[int, ...]) -> Plane:
        """A plane with nothing else on it yet."""
        titles, groups = axis_titles(self._context, axes), self._context.names.groups
        return Plane(titles=titles, groups=groups, centres=self._centres[:, axes])

    def crowd(self, axes: tuple[int, ...]) -> Crowd:
        if axes not in self._crowds:
            context, shown = self._context, self._shown
            spread = context.analysis.scale[list(axes)]
            columns = shown.coordinates.T[list(axes)]
            columns *= spread[:, None]
            extent = _extent(columns, spread, self._centres[:, axes], self._new_samples(axes))
            # The report draws each plane, and the first one up to three times more.
            most = min(_MOST_MARKERS, _MOST_WAITING // (len(context.planes) + 3))
            name = figure_name("cross-validated" if self._folds else "plane", axes)
            self._crowds[axes] = Crowd(name, columns.T, shown.groups, extent, len(shown.groups) > most)
        return self._crowds[axes]

    @property
    def subset_note(self) -> Text:
        return part_note(self._context, "subset", len(self._shown.groups), self._context.analysis.rows)

    def plane(self, axes: tuple[int, ...]) -> Panel:
        context, (scatter, label_note) = self._context, self._scatter(axes)
        plane, outline_note = self._outlined(replace(self.barycentres(axes), scatter=scatter), axes)
        key = "caption.cross_validated" if self._folds else "caption.plane"
        opening = context.say(key, folds=self._folds, **axis_words(context, axes))
        return Panel(plane, sentences(opening, outline_note, self.subset_note, label_note))

    def strips(self) -> Panel:
        context, (scatter, label_note) = self._context, self._scatter((0,))
        crowd, subset_note, densities = scatter.crowd, self.subset_note, {}
        for group, variance in enumerate(self._covariances[:, 0, 0]):
            curve = density(crowd.positions[:, 0][crowd.groups == group], variance**0.5, crowd.extent[:, 0])
            if curve is not None:
                densities[group] = curve
        if crowd.is_image:
            # More would only make a solid band. The densities are those of all.
            scatter = _thinned(scatter)
            subset_note = part_note(context, "subset", len(scatter.crowd.groups), context.analysis.rows)
        title, groups = axis_titles(context, (0,))[0], context.names.groups
        plot = Strips(
            title=title, groups=groups, centres=self._centres[:, :1], scatter=scatter, densities=densities
        )
        key = "caption.cross_validated_line" if self._folds else "caption.line"
        opening = context.say(key, folds=self._folds, **axis_words(context, (0,)))
        return Panel(plot, sentences(opening, subset_note, label_note))

    def regions(self, axes: tuple[int, ...]) -> Panel:
        context, rule = self._context, self._context.analysis.plane_rule(axes)
        scatter = Scatter(self.crowd(axes), {}, Named(self._new_samples(axes)), self._new_samples_name)
        plane = replace(self.barycentres(axes), scatter=scatter, regions=Regions(rule.scores, rule.is_linear))
        key = "caption.regions" if rule.is_linear else "caption.regions_quadratic"
        caveat = () if rule.exact else context.say("caption.regions_inexact")
        return Panel(
            plane, sentences(context.say(key, **axis_words(context, axes)), caveat, self.subset_note)
        )

    def _new_samples(self, axes: tuple[int, ...]) -> Floats:
        coordinates = self._context.analysis.supplementary.coordinates[:, axes]
        return coordinates[:0] if self._folds else coordinates

    @property
    def _new_samples_name(self) -> Text:
        return self._context.say("figure.supplementary")

    def _scatter(self, axes: tuple[int, ...]) -> tuple[Scatter, Text]:
        """With its labels, and what the caption says of their choice."""
        context, new = self._context, self._context.analysis.supplementary
        rows, note = self._labelled_rows()
        rows = rows[largest(self._merit(rows, axes), _MOST_CHOSEN)]
        labels = context.labels(self._shown.labels(rows))
        if context.options.style == "paper":
            groups = [context.names.groups[group] for group in self._shown.groups[rows]]
            labels = [text(label, "-", group) for label, group in zip(labels, groups, strict=True)]
        positions = self._new_samples(axes)
        new_rows = self._labelled_new_samples() if len(positions) else []
        new_labels = context.labels([new.labels[row] for row in new_rows])
        extra = Named(positions, dict(zip(new_rows, new_labels, strict=True)))
        named = dict(zip(rows.tolist(), labels, strict=True))
        return Scatter(self.crowd(axes), named, extra, self._new_samples_name), note

    def _labelled_rows(self) -> tuple[Ints, Text]:
        context, count = self._context, len(self._shown.groups)
        has_labels = context.analysis.dataset.has_labels
        if self._chosen:
            rows = _rows_of(self._shown, self._chosen)
            note = () if has_labels else context.say("caption.row_numbers")
            return rows, sentences(note, part_note(context, "some_labels", _MOST_CHOSEN, len(rows)))
        if self._unlabelled or not has_labels:
            return np.zeros(0, dtype=int), ()
        if count <= FEW:
            return np.arange(count), ()
        rows = _rows_of(self._shown, context.mentioned)
        # A label that many rows share names none of them.
        rows = rows[self._shown.names.gather(rows).is_unique().to_numpy()]
        return rows, context.say("caption.mentioned") if len(rows) else ()

    def _labelled_new_samples(self) -> list[int]:
        context, new = self._context, self._context.analysis.supplementary
        if self._unlabelled or not (self._chosen or context.analysis.dataset.has_labels):
            return []
        if len(new.lines) <= _MOST_SUPPLEMENTARY_LABELS and context.analysis.dataset.has_labels:
            return list(range(len(new.lines)))
        wanted = list(self._chosen or context.mentioned)
        return new.names.is_in(wanted).arg_true().to_list()[:_MOST_CHOSEN]

    def _merit(self, rows: Ints, axes: tuple[int, ...]) -> Floats:
        """What ranks the labels where not all of them fit."""
        coordinates = self._shown.coordinates[rows]
        if self._context.options.label_by == "cos2":
            return np.asarray(cos2(coordinates)[:, axes].sum(1))
        weights = self._shown.weights[rows] * self._context.analysis.n
        return np.asarray((coordinates[:, axes] ** 2).sum(1) * weights)

    def _outlined(self, plane: Plane, axes: tuple[int, ...]) -> tuple[Plane, Text]:
        context, say, r = self._context, self._context.say, len(plane.groups)
        is_bare = context.options.style == "paper" or r > DISTINCT_MARKERS
        outline = context.options.outline or ("none" if is_bare else "ellipse")
        if outline == "none":
            return plane, ()
        note, crowd = say(f"caption.{outline}"), self.crowd(axes)
        if outline == "hull":
            hulls = {group: hull(crowd.positions[crowd.groups == group]) for group in range(r)}
            return replace(plane, hulls={g: found for g, found in hulls.items() if found is not None}), note
        if outline == "star":
            stride = -(-len(crowd.groups) // _MOST_RAYS) or 1
            rays = {group: crowd.positions[crowd.groups == group][::stride] for group in range(r)}
            drawn = sum(map(len, rays.values()))
            some = part_note(context, "some_rays", drawn, len(crowd.groups))
            return replace(plane, rays=rays), sentences(note, some)
        ellipses = []
        for group, size in enumerate(context.analysis.group_sizes):
            covariance = self._covariances[group][np.ix_(axes, axes)]
            if (radii := ellipse_radii(covariance, size, of_the_mean=outline == "confidence")) is not None:
                ellipses.append(Ellipse(group, plane.centres[group], radii))
        without = say("caption.no_ellipse", count=r - len(ellipses)) if len(ellipses) < r else ()
        return replace(plane, ellipses=ellipses), sentences(note if ellipses else (), without)


def _rows_of(individuals: Individuals, labels: frozenset[str]) -> Ints:
    if not labels:
        return np.zeros(0, dtype=int)
    names = individuals.names
    # Labels are stored as typed and tidied only for print, so the quick search can miss one.
    found = names.cast(str).is_in(list(labels))
    if len(names) <= _MOST_WAITING and names.filter(found).n_unique() < len(labels):
        return np.flatnonzero([label in labels for label in individuals.labels()])
    return found.arg_true().to_numpy().astype(int)


def _subset(every: Individuals, rows: Ints) -> Individuals:
    return Individuals(
        every.names.gather(rows),
        every.groups[rows],
        every.weights[rows],
        every.coordinates[rows],
        every.norms[rows],
    )


def _extent(columns: Floats, spread: Floats, centres: Floats, new_samples: Floats) -> Floats:
    """The corners of a box around the origin, the barycentres and all but the far points."""
    box = np.array([columns.min(1, initial=0), columns.max(1, initial=0)])
    if (np.abs(box) > _FAR * spread).any():
        near = columns[:, (np.abs(columns) <= _FAR * spread[:, None]).all(0)]
        box = np.array([near.min(1, initial=0), near.max(1, initial=0)])
    box = np.vstack([box, centres])
    box = np.vstack([box, new_samples[(np.abs(new_samples) <= _STRETCH * np.abs(box).max(0)).all(1)]])
    return np.array([box.min(0), box.max(0)])


def _thinned(scatter: Scatter) -> Scatter:
    """An even share of each group, and whatever is labelled."""
    crowd, sizes = scatter.crowd, np.bincount(scatter.crowd.groups)
    strides = np.maximum(1, -(-sizes * len(sizes) // (_MOST_MARKERS // 2)))
    kept: Sequence[Ints] = [np.flatnonzero(crowd.groups == g)[::stride] for g, stride in enumerate(strides)]
    rows = np.unique(np.concatenate([*kept, np.array(list(scatter.labels), dtype=int)]))
    labels = {int(np.searchsorted(rows, row)): label for row, label in scatter.labels.items()}
    crowd = replace(crowd, positions=crowd.positions[rows], groups=crowd.groups[rows], is_image=False)
    return replace(scatter, crowd=crowd, labels=labels)
