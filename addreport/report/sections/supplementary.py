"""Samples without a group: where they fall, and which group they resemble."""

import numpy as np

from ...analysis.allocation import FAR_LEVEL
from ...prepare.dataset import clean_labels
from ..context import Context
from ..document import Section, Table

_MOST_ROWS = 200


def build(context: Context) -> Section:
    samples, say = context.analysis.supplementary, context.say
    if not len(samples.lines):
        return Section("supplementary")
    sentences = [context.sentence("supplementary.projected", "supplementary", count=len(samples.lines))]
    counts = np.bincount(samples.allocation[~samples.far])
    if counts.any() and context.analysis.significant_axes:
        shares = [
            say("supplementary.share", count=int(counts[g]), name=context.groups[g])
            for g in np.flatnonzero(counts)
        ]
        sentences.append(context.sentence("supplementary.allocated", shares=say.join(shares)))
    if (far := np.flatnonzero(samples.far)).size:
        names = say.join(clean_labels(samples.names.gather(far[:5])), 5, len(far))
        sentences.append(context.sentence("supplementary.far", count=len(far), names=names))
    return Section("supplementary", [sentences], [_table(context)])


def _table(context: Context) -> Table:
    samples, say, rows = context.analysis.supplementary, context.say, slice(_MOST_ROWS)
    allocated = [
        say("format.valued", name=context.groups[g], value=say("word.far")) if far else context.groups[g]
        for g, far in zip(samples.allocation[rows], samples.far[rows], strict=True)
    ]
    columns = [
        *context.axis_columns(say("word.coordinates"), samples.coordinates[rows]),
        context.text_column("allocated", allocated),
        context.column(say("word.posterior"), samples.posteriors[rows].max(1)),
        context.p_column(samples.typicality[rows], head=say("word.typicality")),
    ]
    return context.table(
        "supplementary",
        [context.text_column("individual", context.checked(clean_labels(samples.names[rows])))],
        columns,
        say("note.supplementary", priors=context.priors_phrase(), level=say.number(FAR_LEVEL, 3)),
        context.axes_note,
        context.part_note("note.first_rows", _MOST_ROWS, len(samples.lines)),
    )
