"""What was analysed and what was left out."""

import numpy as np

from ...common.arrays import largest
from .. import findings
from ..context import FEW_GROUPS, Context
from ..document import Column, Section, Sentence, Table
from ..scaled import aligned_columns, scaled_rows

_VARIABLES_ACROSS = 6


def build(context: Context) -> Section:
    analysis, say = context.analysis, context.say
    dataset, sizes = analysis.dataset, analysis.group_sizes
    key = "equal_sizes" if min(sizes) == max(sizes) else "two_sizes" if len(sizes) == 2 else "unequal_sizes"
    counts = {
        "size": sizes[0],
        "first": sizes[0],
        "second": sizes[1],
        "least": min(sizes),
        "most": max(sizes),
    }
    sentences = [findings.size(context, "data.table"), context.sentence(f"data.{key}", "means", **counts)]
    if dataset.weights:
        sentences.append(context.sentence("data.weights", column=dataset.weights.column))
    if names := [context.column_names[column] for column in dataset.qualitative]:
        sentences.append(context.sentence("data.qualitative", count=len(names), names=say.join(names)))
    if count := analysis.options.components:
        share = say.percent(analysis.space.variance_kept)
        sentences.append(context.sentence("data.components", count=count, share=share))
    omissions = [
        Sentence(findings.left_out(say, omission, dataset.line_word, context.column_names))
        for omission in analysis.left_out
    ]
    return Section("data", [sentences, omissions], [_means(context)])


def _means(context: Context) -> Table:
    analysis, say = context.analysis, context.say
    space, r = analysis.space, len(analysis.groups)
    shown = context.table_variables
    if r > FEW_GROUPS:
        shown = np.sort(largest(analysis.tests.univariate.statistic, _VARIABLES_ACROSS))
    matrix = np.vstack([analysis.group_means, space.means, space.deviations]).T[shown]
    names = [context.variables[j] for j in shown]
    names, rows = scaled_rows(
        say, names, matrix, space.deviations[shown], context.options.digits, factor=True
    )
    names.insert(0, say("word.individuals"))
    rows.insert(0, [*map(say.count, analysis.group_sizes), say.count(analysis.n), ""])
    heads = [*context.groups, say("word.all"), say("word.deviation")]
    notes = (
        say("note.means"),
        say("note.category_means") if analysis.dataset.qualitative else "",
        context.part_note("note.some_variables", len(shown), len(context.variables)),
    )
    if r > FEW_GROUPS:
        columns = [Column(name, row) for name, row in zip(names, rows, strict=True)]
        return context.table("means", [context.text_column("group", heads)], columns, *notes, rules=(r,))
    columns = aligned_columns(say, heads, rows, [say("word.group")] * r + ["", ""])
    return context.table("means", [context.text_column("variable", names)], columns, *notes, rules=(1,))
