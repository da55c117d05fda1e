"""Panels of variables: as arrows, as bars and as boxes."""

import math

import numpy as np
from msgspec.structs import replace

from ...common.arrays import Floats, Ints, largest
from ...common.text import match_names
from ...document.figure import Bars, Boxes, Named, Panel, Plane, Scatter
from ...document.inline import Text
from ...document.numbers import Format, Number, power_of_ten
from ..context import Context
from .individuals import IndividualPanels
from .wording import axis_words, group_names, part_note, sentences

# Arrows that can be read on their own, over a crowd of individuals, and for each axis of very many.
_MOST_ARROWS, _MOST_IN_BIPLOT, _TO_AN_AXIS = 30, 15, 6
# An arrow this short beside the longest would be lost, and its leader taken for it.
_SHORTEST, _SHORTEST_IN_BIPLOT = 0.05, 0.1
# A page holds this many rows of boxes, if the title and the scale of each variable count as so many more.
_BOX_ROWS, _ROWS_AROUND = 100, 3.5
# Of more variables than fit, or than the first number, the second number fills a grid at most widths.
_ALL_BOXES, _SOME_BOXES = 16, 12
# Other orders of magnitude have ticks too long for a small plot.
_PLAIN_POWERS = range(-3, 5)


def _shown(context: Context) -> Ints:
    known = context.dataset.names
    chosen = match_names(context.options.show_variables, known, "--show-variables", "variable")
    return np.array([known.index(name) for name in chosen]) if chosen else np.arange(len(known))


class VariablePanels:
    def __init__(self, context: Context, individuals: IndividualPanels) -> None:
        self._context, self._individuals = context, individuals
        self._names, self._rows = context.names.variables, _shown(context)
        if individuals.view.kind == "pca-plane" and context.analysis.selection:
            self._names, self._rows = context.names.prepared, np.arange(len(context.names.prepared))

    def _longest(self, matrix: Floats, axes: tuple[int, ...], most: int, shortest: float = 0) -> Named:
        """Every variable that is shown, with labels on the longest arrows."""
        positions = matrix[:, axes][self._rows]
        lengths = np.linalg.norm(positions, axis=1)
        ranked = largest(lengths, most)
        ranked = ranked[lengths[ranked] >= shortest * lengths.max()]
        return Named(positions, {row: self._names[self._rows[row]].name for row in ranked.tolist()})

    def _on_circle(self, matrix: Floats, axes: tuple[int, ...]) -> Named:
        """Of very many variables, only the strongest of each axis."""
        if len(self._rows) <= max(len(self._context.table_variables), _MOST_ARROWS):
            return self._longest(matrix, axes, _MOST_ARROWS, _SHORTEST)
        strongest = [self._rows[largest(np.abs(matrix[self._rows, k]), _TO_AN_AXIS)] for k in axes]
        rows = list(dict.fromkeys(np.column_stack(strongest).ravel().tolist()))
        return Named(matrix[rows][:, axes], {i: self._names[j].name for i, j in enumerate(rows)})

    def _circle_notes(self, variables: Named) -> Text:
        context, drawn = self._context, len(variables.positions)
        if drawn < len(self._rows):
            return part_note(context, "strongest", drawn, len(self._names))
        return sentences(self._subset_note(drawn), part_note(context, "dots", len(variables.labels), drawn))

    def principal_circle(self) -> Panel:
        principal = self._context.analysis.principal
        assert principal
        variables = self._on_circle(principal.correlations, (0, 1))
        plane = Plane(titles=self._individuals.titles((0, 1)), has_unit_circle=True, variables=variables)
        return Panel(plane, sentences(self._context.say("caption.pca_circle"), self._circle_notes(variables)))

    def _subset_note(self, drawn: int) -> Text:
        analysis = self._context.analysis
        key = "category_subset" if analysis.dataset.qualitative else "variable_subset"
        return part_note(self._context, key, drawn, len(self._names))

    @property
    def _supplementary_note(self) -> Text:
        context = self._context
        return context.say("caption.supplementary_variables") if context.names.supplementary_variables else ()

    def circle(self, axes: tuple[int, ...]) -> Panel:
        context, analysis = self._context, self._context.analysis
        variables = self._on_circle(analysis.geometry.correlations, axes)
        names = [variable.name for variable in context.names.supplementary_variables]
        plane = Plane(
            titles=self._individuals.titles(axes),
            has_unit_circle=True,
            variables=variables,
            supplementary_variables=Named(
                analysis.geometry.supplementary_correlations[:, axes], dict(enumerate(names))
            ),
        )
        opening = context.say("caption.circle", **axis_words(context, axes))
        return Panel(plane, sentences(opening, self._supplementary_note, self._circle_notes(variables)))

    def bars(self) -> Panel:
        context, analysis = self._context, self._context.analysis
        variables = self._longest(analysis.geometry.correlations, (0,), _MOST_ARROWS)
        order = sorted(variables.labels, key=lambda row: -variables.positions[row, 0])
        extra = [variable.name for variable in context.names.supplementary_variables]
        words = axis_words(context, (0,))
        plot = Bars(
            title=context.say("figure.correlation", **words),
            names=[*(variables.labels[row] for row in order), *extra],
            values=np.append(variables.positions[order], analysis.geometry.supplementary_correlations[:, 0]),
            active=len(order),
        )
        opening = context.say("caption.bars", **words)
        return Panel(plot, sentences(opening, self._supplementary_note, self._subset_note(len(order))))

    def mean_variables(self, axes: tuple[int, ...]) -> Panel:
        context = self._context
        arrows = _only_labelled(self._longest(context.geometry.mean_variables, axes, _MOST_ARROWS, _SHORTEST))
        opening = context.say("caption.mean_variables", **axis_words(context, axes))
        plane = replace(self._individuals.barycentres(axes), variables=arrows)
        return Panel(plane, sentences(opening, self._subset_note(len(arrows.labels))))

    def biplot(self, axes: tuple[int, ...]) -> Panel:
        context, crowd = self._context, self._individuals.crowd(axes)
        correlations = context.geometry.correlations
        arrows = _only_labelled(self._longest(correlations, axes, _MOST_IN_BIPLOT, _SHORTEST_IN_BIPLOT))
        # The arrows reach as far as the individuals do, by a factor of two figures.
        longest = (np.abs(arrows.positions) / np.abs(crowd.extent).max(0)).max()
        factor = float(f"{1 / max(longest, 1e-3):.2g}")
        stretched = Named(arrows.positions * factor, arrows.labels)
        plane = replace(self._individuals.barycentres(axes), scatter=Scatter(crowd), variables=stretched)
        shown = Number(factor, Format("small", 0))
        opening = context.say("caption.biplot", factor=shown, **axis_words(context, axes))
        notes = (self._individuals.subset_note, self._subset_note(len(arrows.labels)))
        return Panel(plane, sentences(opening, *notes))

    def boxes(self) -> list[Panel]:
        """One for each variable that is not a category. The first has the caption of them all."""
        context, analysis = self._context, self._context.analysis
        rows = self._rows[[analysis.dataset.variables[j].category is None for j in self._rows]]
        if not len(rows):
            return []
        most = min(_ALL_BOXES, max(1, int(_BOX_ROWS / (len(analysis.dataset.groups) + _ROWS_AROUND))))
        note = self._subset_note(len(rows))
        if len(rows) > most:
            merits, count = analysis.inference.tests.univariate.statistic, min(most, _SOME_BOXES)
            best = (
                context.best_variables(merits, count)
                if len(rows) == len(merits)
                else largest(merits[rows], count)
            )
            note, rows = part_note(context, "best_variables", len(best), len(rows)), rows[np.sort(best)]
        boxes = analysis.description.boxes(rows)
        summaries = np.stack([boxes.low, boxes.q1, boxes.median, boxes.q3, boxes.high], axis=-1)
        sample = part_note(context, "box_sample", boxes.rows, analysis.dataset.row_count)
        panels = [
            Panel(self._box(j, summaries[:, k], [some[k] for some in boxes.beyond]))
            for k, j in enumerate(rows.tolist())
        ]
        return [
            replace(panels[0], caption=sentences(context.say("caption.boxes"), note, sample)),
            *panels[1:],
        ]

    def _box(self, variable: int, summaries: Floats, beyond: list[Floats]) -> Boxes:
        names = self._context.names
        power = math.floor(math.log10(np.nanmax(np.abs(np.append(summaries, np.concatenate(beyond)))) or 1))
        power = 0 if power in _PLAIN_POWERS else power
        return Boxes(
            title=names.measured[variable].with_unit,
            groups=group_names(self._context),
            summaries=summaries / 10.0**power,
            beyond=[values / 10.0**power for values in beyond],
            multiplier=(power_of_ten(power),) if power else (),
        )


def _only_labelled(variables: Named) -> Named:
    return Named(variables.positions[list(variables.labels)], dict(enumerate(variables.labels.values())))
