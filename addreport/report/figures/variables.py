"""Panels of variables, as arrows and as bars."""

import numpy as np
from msgspec.structs import replace

from ...common.arrays import Floats, Ints, largest
from ...document.figure import Bars, Named, Panel, Plane, Rank, Tag
from ...document.inline import Text, text
from ...document.numbers import Format, Number
from ..context import Context
from .individuals import IndividualPanels
from .variable_choice import VariableChoice
from .wording import axis_words, notes_by_kind, part_note

# Arrows that can be read on their own, over a crowd of individuals, and for each axis of very many.
_MOST_ARROWS, _MOST_IN_BIPLOT, _TO_AN_AXIS = 30, 15, 6
# An arrow this short beside the longest would be lost, and its leader taken for it.
_SHORTEST, _SHORTEST_IN_BIPLOT = 0.05, 0.1


class VariablePanels:
    def __init__(self, context: Context, individuals: IndividualPanels) -> None:
        self._context, self._individuals = context, individuals
        self._choice = VariableChoice(context, of_candidates=individuals.view.kind == "pca-plane")

    def _longest(self, positions: Floats, most: int, shortest: float = 0) -> Ints:
        rows = self._choice.rows
        lengths = np.linalg.norm(positions[rows], axis=1)
        ranked = largest(lengths, most)
        return self._choice.with_asked(rows[ranked[lengths[ranked] >= shortest * lengths.max()]], most)

    def _arrows(self, positions: Floats, rows: Ints, dots: Ints | None = None) -> Named:
        choice = self._choice
        ranks = [Rank.ASKED if j in choice.asked else Rank.OWED for j in rows.tolist()]
        tags = [Tag(choice.names[j].name, rank) for j, rank in zip(rows, ranks, strict=True)]
        return Named(positions[rows if dots is None else np.append(rows, dots)], dict(enumerate(tags)))

    def _on_circle(self, positions: Floats) -> tuple[Named, list[Text]]:
        """With the caption's notes. Of very many variables, only the strongest of each axis."""
        context, choice = self._context, self._choice
        if len(choice.rows) <= max(len(context.table_variables), _MOST_ARROWS):
            rows = self._longest(positions, _MOST_ARROWS, _SHORTEST)
            notes = [choice.subset_note(choice.rows), part_note(context, "dots", len(rows), len(choice.rows))]
            return self._arrows(positions, rows, np.setdiff1d(choice.rows, rows)), notes
        of_each = [choice.rows[largest(np.abs(own), _TO_AN_AXIS)] for own in positions[choice.rows].T]
        strongest = np.array(list(dict.fromkeys(np.column_stack(of_each).ravel().tolist())))
        rows = choice.with_asked(strongest, len(strongest))
        return self._arrows(positions, rows), [choice.subset_note(rows, "strongest", strongest)]

    def _supplementary_names(self) -> list[Text]:
        names, variables = self._context.names, self._context.dataset.supplementary_variables
        return [
            text("[", names.column(variable.name).name, "]") if variable.transform else shown.name
            for variable, shown in zip(variables, names.supplementary_variables, strict=True)
        ]

    def _transform_notes(self, *, with_supplementary: bool = False) -> list[Text]:
        """The names in a figure leave the transforms to its caption."""
        context, choice, notes = self._context, self._choice, []
        transforms = {}
        for j in choice.rows.tolist():
            variable = choice.variables[j]
            shown = choice.names[j] if variable.category is None else context.names.column(variable.column)
            transforms[shown] = variable.transform
        if with_supplementary and (extra := context.dataset.supplementary_variables):
            transforms |= {context.names.column(variable.name): variable.transform for variable in extra}
            notes = [context.say("caption.supplementary_variables")]
        return [*notes, *notes_by_kind(context, "transformed", transforms)]

    def principal_circle(self) -> Panel:
        principal = self._context.analysis.principal
        assert principal
        variables, notes = self._on_circle(principal.correlations[:, :2])
        plane = Plane(titles=self._individuals.titles((0, 1)), has_unit_circle=True, variables=variables)
        return Panel(plane, self._context.say("caption.pca_circle"), [*notes, *self._transform_notes()])

    def circle(self, axes: tuple[int, ...]) -> Panel:
        context, geometry = self._context, self._context.geometry
        variables, notes = self._on_circle(geometry.correlations[:, axes])
        tags = {i: Tag(name, Rank.ASKED) for i, name in enumerate(self._supplementary_names())}
        plane = Plane(
            titles=self._individuals.titles(axes),
            has_unit_circle=True,
            variables=variables,
            supplementary_variables=Named(geometry.supplementary_correlations[:, axes], tags),
        )
        opening = context.say("caption.circle", **axis_words(context, axes))
        return Panel(plane, opening, [*notes, *self._transform_notes(with_supplementary=True)])

    def bars(self) -> Panel:
        context, correlations = self._context, self._context.geometry.correlations
        rows = self._longest(correlations[:, :1], _MOST_ARROWS)
        rows, words = rows[np.argsort(-correlations[rows, 0], kind="stable")], axis_words(context, (0,))
        plot = Bars(
            title=context.say("figure.correlation", **words),
            names=[*(self._choice.names[j].name for j in rows), *self._supplementary_names()],
            values=np.append(correlations[rows, 0], context.geometry.supplementary_correlations[:, 0]),
            active=len(rows),
        )
        notes = [self._choice.subset_note(rows), *self._transform_notes(with_supplementary=True)]
        return Panel(plot, context.say("caption.bars", **words), notes)

    def mean_variables(self, axes: tuple[int, ...]) -> Panel:
        context, positions = self._context, self._context.geometry.mean_variables[:, axes]
        rows = self._longest(positions, _MOST_ARROWS, _SHORTEST)
        opening = context.say("caption.mean_variables", **axis_words(context, axes))
        plane = replace(self._individuals.barycentres(axes), variables=self._arrows(positions, rows))
        return Panel(plane, opening, [self._choice.subset_note(rows), *self._transform_notes()])

    def biplot(self, axes: tuple[int, ...]) -> Panel:
        context, individuals = self._context, self._individuals
        positions = context.geometry.correlations[:, axes]
        rows = self._longest(positions, _MOST_IN_BIPLOT, _SHORTEST_IN_BIPLOT)
        # Of the points, only those that the author picked are labelled, or they would be taken for arrows.
        scatter = individuals.scatter(axes)
        scatter = scatter.labelled_down_to(Rank.ASKED if context.options.label else Rank.HIGHLIGHTED)
        if not scatter.supplementary.labels:
            scatter = replace(scatter, supplementary=Named())
        # The arrows reach as far as the individuals do, by a factor of two figures.
        longest = (np.abs(positions[rows]) / np.abs(scatter.crowd.extent).max(0)).max()
        factor = float(f"{1 / max(longest, 1e-3):.2g}")
        arrows = self._arrows(positions * factor, rows)
        plane = replace(individuals.barycentres(axes), scatter=scatter, variables=arrows)
        shown = Number(factor, Format("small", 0))
        opening = context.say("caption.biplot", factor=shown, **axis_words(context, axes))
        notes = [*individuals.notes(scatter), self._choice.subset_note(rows), *self._transform_notes()]
        return Panel(plane, opening, notes)
