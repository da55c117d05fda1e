"""How well the groups can be told apart, and checks of the assumptions."""

import numpy as np

from ...analysis.inference import LEVEL, BoxM
from ...common.arrays import Ints
from .. import findings
from ..context import FEW_GROUPS, Context
from ..document import Column, Exhibit, Section, Sentence, Table
from ..individual_figures import IndividualFigures


def build(context: Context) -> Section:
    analysis = context.analysis
    table, outliers, box = (
        analysis.validation.loo_confusion,
        analysis.validation.outliers,
        analysis.tests.box_m,
    )
    exhibits: list[Exhibit] = []
    details = []
    allocation = [context.sentence("allocation.undefined")]
    checks = [context.sentence("allocation.box_undefined")]
    if box:
        key = "allocation.box_unequal" if box.p < LEVEL else "allocation.box_equal"
        chi2, p = context.say.number(box.chi2, 2), context.say.p_relation(box.p)
        checks = [context.sentence(key, "box-m", df=str(box.df), chi2=chi2, p=p)]
        details.append(_box_m(context, box))
    if table is not None:
        allocation = [*findings.hit_rate(context, "confusion"), *_overlap(context, table)]
        exhibits.append(_confusion(context, table))
        names = context.say.join(context.checked(outliers.labels), 5, outliers.count)
        if not analysis.dataset.has_labels:
            names = context.say("phrase.numbered", count=outliers.count, numbers=names)
        key = "allocation.outliers" if outliers.count else "allocation.no_outliers"
        checks.append(context.sentence(key, "outliers", count=outliers.count, names=names))
    if outliers.count:
        details.append(_outliers(context))
    if analysis.cross_validation:
        drawn = IndividualFigures(context, analysis.cross_validation).draw(context.views[0])
        allocation.append(context.pointer("allocation.cross_validated", drawn.name))
        exhibits.append(drawn)
    return Section("allocation", [allocation, checks], exhibits, details)


def _overlap(context: Context, table: Ints) -> list[Sentence]:
    validation = context.analysis.validation
    sentences = []
    if validation.majority_rate > validation.chance_rate + 0.01:
        sentences.append(
            context.sentence("allocation.majority", rate=context.say.percent(validation.majority_rate))
        )
    swaps = np.triu(table + table.T, 1)
    worst = np.argwhere(swaps == swaps.max())
    if swaps.any() and len(table) > 2 and context.analysis.significant_axes:
        say, count = context.say, int(swaps.max())
        pairs = [[context.groups[g] for g in pair] for pair in worst]
        listed = say.join(["–".join(pair) for pair in pairs], 4)
        key = "allocation.confused" if len(pairs) == 1 else "allocation.tied"
        sentences.append(context.sentence(key, count=count, groups=say.join(pairs[0]), pairs=listed))
    return sentences


def _confusion(context: Context, table: Ints) -> Table:
    say, r = context.say, len(table)

    def counts(head: str, values: Ints, spanner: str = "") -> Column:
        return Column(head, [*map(say.count, values.tolist()), say.count(int(values.sum()))], spanner)

    if r <= FEW_GROUPS:
        columns = [counts(name, table[:, g], say("word.allocated")) for g, name in enumerate(context.groups)]
    else:
        errors = table - np.diag(np.diag(table))
        mistaken = [context.groups[row.argmax()] if row.any() else "" for row in errors]
        columns = [context.text_column("confused_with", [*mistaken, ""])]
    rates = np.append(np.diag(table) / table.sum(1), np.trace(table) / table.sum())
    columns += [counts(say("word.total"), table.sum(1)), context.column(say("word.correct"), 100 * rates, 1)]
    stub = context.text_column("group", [*context.groups, say("word.all")])
    return context.table(
        "confusion", [stub], columns, say("note.confusion", priors=context.priors_phrase()), rules=(r,)
    )


def _box_m(context: Context, box: BoxM) -> Table:
    say = context.say
    columns = [
        context.column("𝑀", np.full(2, box.m), 2),
        context.column(say("word.value"), np.array([box.chi2, box.f]), 2),
        context.df_column("df1", np.full(2, box.df)),
        context.df_column("df2", np.array([np.nan, box.f_df2])),
        context.p_column(np.array([box.p, box.f_p])),
    ]
    return context.table("box-m", [context.text_column("criterion", ["χ²", "𝐹"])], columns, say("note.box-m"))


def _outliers(context: Context) -> Table:
    say, outliers = context.say, context.analysis.validation.outliers
    columns = [
        context.text_column("group", [context.groups[g] for g in outliers.groups]),
        Column(say(f"word.{context.analysis.dataset.line_word}"), [str(line) for line in outliers.lines]),
        context.column("𝐷²", outliers.distances, 2),
        context.p_column(outliers.p),
    ]
    part = context.part_note("note.first_rows", len(outliers.labels), outliers.count)
    return context.table(
        "outliers", [context.text_column("individual", outliers.labels)], columns, say("note.outliers"), part
    )
