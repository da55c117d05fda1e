"""How the variables relate to the axes, and what each adds."""

from collections.abc import Sequence

import numpy as np

from ...analysis.inference import LEVEL
from ...common.arrays import largest
from ..context import Context
from ..document import Column, Exhibit, Section, Sentence, Table
from ..scaled import aligned_columns, scaled_rows
from ..variable_figures import VariableFigures


def build(context: Context) -> Section:
    figures = VariableFigures(context)
    circles = [figures.circle(axes) for axes in context.planes] or [figures.bars()]
    overlays = [
        draw(axes) for axes in context.planes[:1] for draw in (figures.mean_variables, figures.biplot)
    ]
    key = "variables.shown" if context.analysis.significant_axes else "variables.for_reference"
    shown = [context.pointer(key, *(item.name for item in circles), "correlations")]
    if overlays:
        shown.append(context.pointer("variables.overlay", *(item.name for item in overlays)))
    details = [_tests(context), _coefficients(context), _structure(context), *_intervals(context)]
    exhibits: list[Exhibit] = [*circles, _correlations(context), *overlays]
    return Section("variables", [shown, _strongest(context)], exhibits, details)


def _strongest(context: Context) -> list[Sentence]:
    tests, say, p = context.analysis.tests, context.say, len(context.variables)
    if p == 1 or not context.analysis.significant_axes:
        return []
    best = largest(tests.univariate.statistic, 1)[0]
    share = say.percent(tests.univariate.statistic[best])
    sentences = [
        context.sentence("variables.strongest", "variable-tests", name=context.variables[best], share=share)
    ]
    # Categories are tested one by one, which would not count as variables do.
    if not context.analysis.dataset.qualitative and (count := int((tests.univariate.p < LEVEL).sum())):
        key = "variables.all_significant" if count == p else "variables.significant"
        sentences.append(context.sentence(key, count=count, total=p))
    best = largest(tests.to_remove.f, 1)[0]
    if tests.to_remove.p[best] < LEVEL and context.analysis.dataset.variables[best].category is None:
        f, relation = say.number(tests.to_remove.f[best], 2), say.p_relation(tests.to_remove.p[best])
        sentences.append(context.sentence("variables.unique", name=context.variables[best], f=f, p=relation))
    return sentences


def _names(context: Context) -> list[str]:
    return [context.variables[j] for j in context.table_variables]


def _table(
    context: Context, name: str, columns: Sequence[Column], *notes: str, names: Sequence[str] = ()
) -> Table:
    """Any names beyond those of the variables are set apart by a rule."""
    count = len(context.table_variables)
    part = context.part_note("note.some_variables", count, len(context.variables))
    stub = context.text_column("variable", names or _names(context))
    return context.table(name, [stub], columns, *notes, part, rules=(count,) if len(names) > count else ())


def _correlations(context: Context) -> Table:
    analysis, say, rows = context.analysis, context.say, context.table_variables
    extra = analysis.supplementary_correlations
    columns = [
        *context.axis_columns(say("word.correlation"), np.vstack([analysis.correlations[rows], extra])),
        *context.axis_columns(
            say("word.mean_variable"), np.vstack([analysis.mean_variables[rows], extra * np.nan])
        ),
    ]
    notes = (
        say("note.correlations"),
        say("caption.supplementary_variables") * bool(len(extra)),
        context.axes_note,
    )
    return _table(
        context, "correlations", columns, *notes, names=_names(context) + context.supplementary_variables
    )


def _intervals(context: Context) -> list[Table]:
    if not (bootstrap := context.analysis.bootstrap):
        return []
    ends, spanner = bootstrap.correlations[context.table_variables], context.say("word.interval")
    columns = [
        Column(context.axis_head(k), context.intervals(ends[:, k]), spanner) for k in context.table_axes
    ]
    return [
        _table(context, "correlation-intervals", columns, context.say("note.intervals"), context.axes_note)
    ]


def _tests(context: Context) -> Table:
    analysis, say, rows = context.analysis, context.say, context.table_variables
    columns, notes = [], []
    blocks = [(analysis.tests.univariate, "η²", "word.alone", "note.variable-tests")]
    if analysis.space.basis is not None:
        blocks.append((analysis.tests.to_remove, "Λ", "word.to_remove", "note.to_remove"))
    for tests, symbol, spanner, note in blocks:
        columns += [
            context.column(symbol, tests.statistic[rows], spanner=say(spanner)),
            context.column("𝐹", tests.f[rows], 2, say(spanner)),
            context.p_column(tests.p[rows], say(spanner)),
        ]
        notes.append(say(note, df1=say.df(tests.df1[0]), df2=say.df(tests.df2[0])))
    return _table(context, "variable-tests", columns, *notes)


def _coefficients(context: Context) -> Table:
    analysis, say, rows, axes = context.analysis, context.say, context.table_variables, context.table_axes
    coefficients = analysis.coefficients
    raw = np.vstack([coefficients.raw[rows], coefficients.constants])[:, axes]
    # Small coefficients need more decimals, and large ones no fewer than the other tables have.
    sizes = np.abs(raw).max(1)
    sizes = np.where((sizes > 1e6) | ((sizes < 0.1) & (sizes > 0)), sizes, 0.1)
    names = [*_names(context), say("word.constant")]
    names, cells = scaled_rows(say, names, raw, sizes, context.options.digits, factor=False)
    heads = [context.axis_head(k) for k in axes] if context.t > 1 else [say("word.raw")]
    standardized = np.vstack([coefficients.standardized[rows], np.full(context.t, np.nan)])
    columns = [
        *aligned_columns(say, heads, cells, [say("word.raw") * (context.t > 1)] * len(axes)),
        *context.axis_columns(say("word.standardized"), standardized),
    ]
    basis = analysis.space.basis
    has_reference = basis is not None and len(basis) < len(context.variables)
    notes = (say("note.coefficients"), say("note.reference_category") * has_reference, context.axes_note)
    return _table(context, "coefficients", columns, *notes, names=names)


def _structure(context: Context) -> Table:
    analysis, say, rows = context.analysis, context.say, context.table_variables
    columns = [
        *context.axis_columns(say("word.total"), analysis.correlations[rows]),
        *context.axis_columns(say("word.within"), analysis.coefficients.within_correlations[rows]),
        *context.axis_columns(say("word.between"), analysis.coefficients.between_correlations[rows]),
    ]
    return _table(context, "structure", columns, say("note.structure"), context.axes_note)
