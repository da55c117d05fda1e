"""Choosing what the figures of individuals show, and captioning them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..analysis.individuals import Individuals, cos2
from ..analysis.moments import Moments
from ..analysis.resampling import CrossValidation
from ..common.arrays import Floats, Ints, largest
from ..common.text import match_names
from ..figures.content import Groups, Named, Scatter
from ..figures.line import strips
from ..figures.model import Figure
from ..figures.outlines import MOST_RAYS
from ..figures.plane import MOST_LABELLED, plane
from .context import Context
from .document import Illustration

_LABELLED_OF_MANY = 10
_MOST_SUPPLEMENTARY_LABELS = 30


def axis_titles(context: Context, axes: Sequence[int]) -> tuple[str, str]:
    shares = context.analysis.inertia_shares
    titles = [context.say("word.axis_share", axis=k + 1, share=context.say.percent(shares[k])) for k in axes]
    return titles[0], titles[-1]


def plane_name(kind: str, axes: Sequence[int]) -> str:
    return "-".join([kind, *(str(axis + 1) for axis in axes)])


def plane_words(axes: Sequence[int]) -> dict[str, int]:
    return {"first": axes[0] + 1, "second": axes[-1] + 1, "axis": axes[0] + 1}


def unlabelled(context: Context, kind: str, count: int) -> str:
    return context.say(f"caption.unlabelled_{kind}", count=count) if count else ""


def illustrate(figure: Figure, *sentences: str) -> Illustration:
    return Illustration(figure, " ".join(filter(None, sentences)))


class IndividualFigures:
    def __init__(self, context: Context, cross_validation: CrossValidation | None = None) -> None:
        self._context, self._folds = context, cross_validation.folds if cross_validation else 0
        analysis, options = context.analysis, context.options
        named = options.show_individuals or options.label
        self._all = analysis.individuals if named else analysis.sample
        self._centres, self._covariances = analysis.barycentre_coordinates, analysis.group_covariances
        self._shown = self._rows(options.show_individuals, "--show-individuals")
        self._chosen = self._rows(options.label, "--label")
        if cross_validation:
            self._use(cross_validation.individuals)

    def _use(self, individuals: Individuals) -> None:
        analysis = self._context.analysis
        if len(individuals.groups) != len(self._all.groups):
            self._shown = self._chosen = None
        self._all = individuals
        moments = Moments(len(analysis.groups), self._context.t)
        moments.add((individuals.coordinates * analysis.scale).T, individuals.groups, individuals.weights)
        sizes = np.bincount(individuals.groups)
        self._centres = moments.mean + moments.centred_means
        self._covariances = (
            moments.scatter * (sizes / np.maximum(sizes - 1, 1) / moments.weights)[:, None, None]
        )

    def _rows(self, names: Sequence[str], option: str) -> Ints | None:
        if not names:
            return None
        labels = self._all.labels()
        wanted = set(
            match_names(names, [*labels, *self._context.analysis.supplementary.labels], option, "individual")
        )
        return np.flatnonzero([label in wanted for label in labels])

    @cached_property
    def _individuals(self) -> Individuals:
        every, rows = self._all, self._shown
        if rows is None:
            return every
        return Individuals(
            every.names.gather(rows),
            every.groups[rows],
            every.weights[rows],
            every.coordinates[rows],
            every.norms[rows],
        )

    def groups(self, axes: Sequence[int]) -> Groups:
        context = self._context
        names = [f"G-{name}" for name in context.groups] if context.look.style == "paper" else context.groups
        covariances = self._covariances[:, axes][:, :, axes]
        return Groups(names, context.analysis.group_sizes, self._centres[:, axes], covariances)

    def scatter(self, axes: Sequence[int], *, labelled: bool = True) -> Scatter:
        context, individuals = self._context, self._individuals
        analysis = context.analysis
        positions = individuals.coordinates.T[list(axes)].T
        labels = self._labels(positions) if labelled else []
        extra = analysis.supplementary
        few = len(extra.lines) <= _MOST_SUPPLEMENTARY_LABELS
        extra_labels = list(enumerate(context.checked(extra.labels))) if few else []
        positions *= analysis.scale[list(axes)]
        return Scatter(
            Named(positions, labels, optional=self._chosen is None and len(labels) < len(positions)),
            individuals.groups,
            analysis.scale[list(axes)],
            Named(extra.coordinates[:, axes], extra_labels)
            if labelled and not self._folds
            else Named(positions[:0]),
            context.say("word.supplementary"),
        )

    def _labels(self, positions: Floats) -> list[tuple[int, str]]:
        context, individuals = self._context, self._individuals
        merit = np.einsum("ij,ij->i", positions, positions)
        if context.options.label_by == "cos2":
            merit = cos2(positions, (individuals.coordinates**2).sum(1)).sum(1)
        else:
            merit = merit * individuals.weights * context.analysis.n
        if self._chosen is None:
            rows = largest(merit, MOST_LABELLED if len(merit) <= MOST_LABELLED else _LABELLED_OF_MANY)
        else:
            rows = self._chosen if self._shown is None else np.flatnonzero(np.isin(self._shown, self._chosen))
            rows = rows[largest(merit[rows], 3 * MOST_LABELLED)]
        texts = context.checked(individuals.labels(rows))
        if context.look.style == "paper":
            texts = [
                f"{text}-{context.groups[g]}" for text, g in zip(texts, individuals.groups[rows], strict=True)
            ]
        return list(zip(rows.tolist(), texts, strict=True))

    def draw(self, axes: Sequence[int]) -> Illustration:
        """A plane for two axes, or the groups along a line for one."""
        context, say = self._context, self._context.say
        groups, scatter, titles = self.groups(axes), self.scatter(axes), axis_titles(context, axes)
        notes = []
        if len(axes) == 1:
            key = "cross_validated_line" if self._folds else "line"
            name = plane_name("cross-validated" if self._folds else "axis", axes)
            figure = strips(name, context.look, titles[0], replace(groups, names=context.groups), scatter)
        else:
            key = "cross_validated" if self._folds else "plane"
            is_bare = context.look.style == "paper" or context.look.has_many_groups
            outline = context.options.outline or ("none" if is_bare else "ellipse")
            name = plane_name("cross-validated" if self._folds else "plane", axes)
            figure = plane(name, context.look, titles, groups, scatter, outline)
            notes = self._outline_notes(outline, figure)
        shown = len(scatter.membership) + len(scatter.supplementary.positions)
        labels = figure.labelled["individual"] + figure.labelled["supplementary"]
        by_number = figure.labelled["individual"] and not context.analysis.dataset.has_labels
        return illustrate(
            figure,
            say(f"caption.{key}", folds=self._folds, **plane_words(axes)),
            *notes,
            *self.extent_notes(figure),
            say("caption.row_numbers") if by_number else "",
            unlabelled(context, "individuals", shown - labels),
        )

    def extent_notes(self, figure: Figure) -> list[str]:
        context = self._context
        return [
            context.part_note("caption.subset", len(self._individuals.groups), context.analysis.n),
            context.say("caption.pinned", count=figure.pinned) if figure.pinned else "",
        ]

    def _outline_notes(self, outline: str, figure: Figure) -> list[str]:
        say, r = self._context.say, len(self._context.groups)
        notes = [] if outline == "none" else [say(f"caption.{outline}")]
        if outline in ("ellipse", "confidence") and (without := r - figure.ellipses):
            notes = [*notes[: figure.ellipses], say("caption.no_ellipse", count=without)]
        count = len(self._individuals.groups)
        if outline == "star" and count > MOST_RAYS:
            notes.append(say("caption.some_rays", count=round(count / -(-count // MOST_RAYS) / 10) * 10))
        return [*notes, unlabelled(self._context, "groups", r - figure.labelled["group"])]
