"""Choosing what the figures of variables show, and captioning them."""

from collections.abc import Sequence

import numpy as np

from ..common.arrays import Floats, largest
from ..common.text import match_names
from ..figures.circle import MOST_ARROWS, circle
from ..figures.content import Named
from ..figures.line import bars
from ..figures.plane import plane
from .context import Context
from .document import Illustration
from .individual_figures import (
    IndividualFigures,
    axis_titles,
    illustrate,
    plane_name,
    plane_words,
    unlabelled,
)

# Arrows that can be read over a crowd of individuals.
_MOST_IN_BIPLOT = 15
# An arrow this short beside the longest would be lost, and its leader taken for it.
_SHORTEST_IN_BIPLOT = 0.1


class VariableFigures:
    def __init__(self, context: Context) -> None:
        self._context, self._individuals = context, IndividualFigures(context)
        known = context.analysis.variables
        chosen = match_names(context.options.show_variables, known, "--show-variables", "variable")
        self._rows = np.array([known.index(name) for name in chosen]) if chosen else np.arange(len(known))

    def _named(
        self, matrix: Floats, axes: Sequence[int], most: int, *, only_labelled: bool, shortest: float = 0
    ) -> Named:
        """The longest arrows get the labels."""
        positions = matrix[:, axes][self._rows]
        lengths = np.linalg.norm(positions, axis=1)
        ranked = largest(lengths, most)
        ranked = ranked[lengths[ranked] >= shortest * lengths.max()]
        names = [self._context.variables[j] for j in self._rows[ranked]]
        if only_labelled:
            return Named(positions[ranked], list(enumerate(names)))
        return Named(positions, list(zip(ranked.tolist(), names, strict=True)))

    def _notes(self, drawn: int, labelled: int) -> list[str]:
        context = self._context
        key = "category_subset" if context.analysis.dataset.qualitative else "variable_subset"
        subset = context.part_note(f"caption.{key}", drawn, len(context.variables))
        return [subset, unlabelled(context, "variables", drawn - labelled)]

    @property
    def _supplementary_note(self) -> str:
        context = self._context
        return context.say("caption.supplementary_variables") if context.supplementary_variables else ""

    def circle(self, axes: Sequence[int]) -> Illustration:
        context, analysis = self._context, self._context.analysis
        variables = self._named(analysis.correlations, axes, MOST_ARROWS, only_labelled=False)
        names = context.supplementary_variables
        extra = Named(analysis.supplementary_correlations[:, axes], list(enumerate(names)))
        figure = circle(
            plane_name("circle", axes), context.look, axis_titles(context, axes), variables, extra
        )
        labelled = figure.labelled["variable"] + figure.labelled["supplementary"] - len(names)
        caption = context.say("caption.circle", **plane_words(axes))
        return illustrate(figure, caption, self._supplementary_note, *self._notes(len(self._rows), labelled))

    def bars(self) -> Illustration:
        context, analysis = self._context, self._context.analysis
        variables = self._named(analysis.correlations, [0], MOST_ARROWS, only_labelled=True)
        order = np.argsort(-variables.positions[:, 0], kind="stable")
        names = [*(variables.labels[j][1] for j in order), *context.supplementary_variables]
        values = np.append(variables.positions[order], analysis.supplementary_correlations)
        figure = bars(
            "bars-1", context.look, context.say("word.correlation_axis", axis=1), names, values, len(order)
        )
        caption = context.say("caption.bars", axis=1)
        return illustrate(figure, caption, self._supplementary_note, *self._notes(len(order), len(order)))

    def mean_variables(self, axes: Sequence[int]) -> Illustration:
        context = self._context
        variables = self._named(context.analysis.mean_variables, axes, MOST_ARROWS, only_labelled=True)
        name, groups = plane_name("mean-variables", axes), self._individuals.groups(axes)
        figure = plane(name, context.look, axis_titles(context, axes), groups, variables=variables)
        return illustrate(
            figure,
            context.say("caption.mean_variables", **plane_words(axes)),
            *self._notes(len(variables.labels), figure.labelled["variable"]),
            unlabelled(context, "groups", len(groups.names) - figure.labelled["group"]),
        )

    def biplot(self, axes: Sequence[int]) -> Illustration:
        context, say = self._context, self._context.say
        groups, scatter = self._individuals.groups(axes), self._individuals.scatter(axes, labelled=False)
        variables = self._named(
            context.analysis.correlations,
            axes,
            _MOST_IN_BIPLOT,
            only_labelled=True,
            shortest=_SHORTEST_IN_BIPLOT,
        )
        reach = np.abs(scatter.extent(groups.centres)).max(0)
        factor = float(f"{1 / max((np.abs(variables.positions) / reach).max(), 1e-3):.2g}")
        stretched = Named(variables.positions * factor, variables.labels)
        titles = axis_titles(context, axes)
        figure = plane(plane_name("biplot", axes), context.look, titles, groups, scatter, variables=stretched)
        return illustrate(
            figure,
            say(
                "caption.biplot", factor=say.number(factor, (factor < 10) + (factor < 1)), **plane_words(axes)
            ),
            *self._individuals.extent_notes(figure),
            *self._notes(len(variables.labels), figure.labelled["variable"]),
        )
