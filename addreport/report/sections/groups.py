"""Where the groups and the individuals lie, and what each axis opposes."""

from dataclasses import replace

import numpy as np

from ...analysis.individuals import LEADERS, cos2
from ...analysis.inference import LEVEL
from ...common.arrays import Floats, Ints, largest
from .. import findings
from ..context import Context
from ..document import Column, Exhibit, Section, Sentence, Table
from ..individual_figures import IndividualFigures

_ALL_INDIVIDUALS = 200
_MOST_PAIRS = 30


def build(context: Context) -> Section:
    figures = IndividualFigures(context)
    drawn = context.draw_each(figures.draw, context.views)
    key = "groups.shown" if context.planes else "groups.shown_line"
    opening = [
        context.pointer(key, *(item.name for item in drawn), "barycentres", "individuals", count=len(drawn))
    ]
    meanings = [findings.axis_meaning(context, axis) for axis in range(context.leading_axes)]
    if context.analysis.significant_axes > context.leading_axes:
        meanings[-1].append(context.sentence("axes.further", axis=context.leading_axes))
    paragraphs = [[*opening, *(meanings[0] if meanings else [])], *meanings[1:], _pairs(context)]
    exhibits: list[Exhibit] = [*drawn, _barycentres(context), _distances(context)]
    return Section("groups", paragraphs, exhibits, [_individuals(context)])


def _closest_first(context: Context) -> tuple[Ints, Ints]:
    first, second = np.triu_indices(len(context.groups), 1)
    order = largest(-context.analysis.tests.distances.statistic[first, second], len(first))
    return first[order], second[order]


def _pairs(context: Context) -> list[Sentence]:
    tests, say = context.analysis.tests, context.say
    first, second = _closest_first(context)
    distances = say.numbers(tests.distances.statistic[first, second][[0, -1]], 2)
    if len(first) == 1:
        return [context.sentence("groups.two", "distances", distance=distances[0])]
    alike = int((tests.adjusted_p[first, second] >= LEVEL).sum())
    key = (
        "groups.all_differ"
        if not alike
        else "groups.all_alike"
        if alike == len(first)
        else "groups.some_alike"
    )
    sentences = [context.sentence(key, "distances", count=alike, pairs=len(first))]
    if context.analysis.significant_axes:
        closest, farthest = (say.join([context.groups[first[k]], context.groups[second[k]]]) for k in (0, -1))
        sentences.append(
            context.sentence(
                "groups.extremes", closest=closest, farthest=farthest, least=distances[0], most=distances[1]
            )
        )
    return sentences


def _position_columns(
    context: Context, coordinates: Floats, cosines: Floats, contributions: Floats
) -> list[Column]:
    """On a single axis every cos² is 1, so it is not shown."""
    return [
        *context.axis_columns(context.say("word.coordinates"), coordinates),
        *(context.axis_columns("cos²", cosines) if context.t > 1 else []),
        *context.axis_columns(
            context.say("word.contribution"), 100 * contributions, _percent_decimals(contributions)
        ),
    ]


def _percent_decimals(shares: Floats) -> int:
    return max(1, -int(np.floor(np.log10(shares.max()))) - 1)


def _table(context: Context, name: str, stub: Column, columns: list[Column], *notes: str) -> Table:
    cosines = context.say("note.cos2") if context.t > 1 else ""
    table = context.table(name, [stub], columns, context.scaling_note, cosines, context.axes_note, *notes)
    return table if context.t > 1 else replace(table, caption=context.say(f"caption.{name}_line"))


def _barycentres(context: Context) -> Table:
    analysis = context.analysis
    columns = _position_columns(
        context, analysis.barycentre_coordinates, analysis.barycentre_cos2, analysis.barycentre_contributions
    )
    return _table(context, "barycentres", context.text_column("group", context.groups), columns)


def _individuals(context: Context) -> Table:
    analysis, say = context.analysis, context.say
    sample = analysis.sample
    rows: Ints = np.arange(analysis.n if analysis.n <= _ALL_INDIVIDUALS else 0)
    if not rows.size:
        inertia = np.einsum("ij,ij->i", sample.coordinates, sample.coordinates) * sample.weights
        rows = largest(inertia * analysis.n, LEADERS)
    z = sample.coordinates[rows]
    columns = [
        context.text_column("group", [context.groups[g] for g in sample.groups[rows]]),
        *_position_columns(context, z * analysis.scale, cos2(z), sample.weights[rows, None] * z**2),
        context.column(say("word.held"), 100 * cos2(z, sample.norms[rows]).sum(1), 1),
    ]
    stub = context.text_column("individual", context.checked(sample.labels(rows)))
    part = context.part_note("note.some_individuals", len(rows), analysis.n)
    return _table(context, "individuals", stub, columns, say("note.held"), part)


def _distances(context: Context) -> Table:
    tests, say = context.analysis.tests, context.say
    first, second = _closest_first(context)
    pairs = (first[:_MOST_PAIRS], second[:_MOST_PAIRS])
    stub = [context.text_column("group", [context.groups[g] for g in side]) for side in pairs]
    columns = [
        context.column("𝐷²", tests.distances.statistic[pairs], max(2, context.options.digits - 1)),
        context.column("𝐹", tests.distances.f[pairs], 2),
        context.p_column(tests.adjusted_p[pairs]),
    ]
    note = say("note.distances", df1=say.df(tests.distances.df1[0, 1]), df2=say.df(tests.distances.df2[0, 1]))
    return context.table(
        "distances", stub, columns, note, context.part_note("note.some_pairs", _MOST_PAIRS, len(first))
    )
