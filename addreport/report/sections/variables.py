"""Which variables differ between the groups, alone and given the others."""

import numpy as np

from ...analysis.f_tests import LEVEL
from ...common.arrays import largest
from ...document.inline import Text
from ...document.model import Paragraph, Sentence
from .. import phrases
from ..context import Context
from ..findings import Tally
from .draft import Draft, on_axes

_MOST_NAMED = 6


def build(context: Context) -> Draft:
    say, first = context.say, context.planes[:1]
    circles = on_axes("circle", *context.planes) or on_axes("bars", (0,))
    arrows = on_axes("arrows", *first)
    key = "variables.correlations" if context.claims.differ else "variables.for_reference"
    pointers = [
        say.pointer(key, "correlations", *circles, count=context.t),
        say.pointer(
            "variables.arrows", *arrows, *on_axes("mean-variables", *first), *on_axes("biplot", *first)
        ),
    ]
    tested = [*_each_alone(context), *_strongest(context), *_given_the_others(context)]
    # Tables of one row would only repeat what the text says.
    are_several = len(context.dataset.names) > 1
    return Draft(
        "variables",
        [Paragraph("variables", [*tested, *pointers])],
        shown=["boxes", "correlations", *arrows] if are_several else ["boxes"],
        details=["variable-tests", "coefficients", "structure", "correlation-intervals"]
        if are_several
        else ["coefficients"],
    )


def _each_alone(context: Context) -> list[Sentence]:
    analysis, say, live = context.analysis, context.say, context.live
    claims, tests = analysis.inference.claims, analysis.inference.claims.variable_tests
    if len(analysis.dataset.names) == 1 or np.isnan(tests.p).all():
        return [say.pointer("variables.boxes", "boxes", count=len(analysis.dataset.names))]
    tally = Tally(
        differing=np.flatnonzero(tests.rejects).tolist(),
        others=np.flatnonzero(~tests.rejects).tolist(),
        all_tested=not np.isnan(tests.p).any(),
    )
    # The categories of a qualitative variable are tested one by one.
    kind = "with_categories" if analysis.dataset.qualitative else "plain"
    are_both = kind == "plain" and tally.extent == "all" and len(tally.differing) == 2
    sentences = [
        say.sentence(
            "variables.both_differ" if are_both else f"variables.{tally.extent}_differ",
            "boxes",
            "variable-tests",
            count=live["variables.significant"],
            total=say(f"variables.{kind}", count=live["variables.tested"]),
            adjustment=say(_adjustment(context)),
            which=phrases.which(context, tally, _MOST_NAMED, lambda j: context.names.variables[j].name),
        )
    ]
    if tally.differing and not claims.differ and not context.is_shrunk:
        sentences.append(say.sentence("variables.unconfirmed"))
    return sentences


def _adjustment(context: Context) -> str:
    if context.is_shrunk:
        return "variables.holm"
    return "variables.adjusted" if context.analysis.selection else "variables.unadjusted"


def _best_alone(context: Context) -> int | None:
    analysis = context.analysis
    best = int(largest(analysis.inference.tests.univariate.statistic, 1)[0])
    is_claimed = (
        analysis.inference.claims.differ
        and analysis.dataset.names[best] in analysis.inference.claims.variables
    )
    return best if is_claimed and len(analysis.dataset.names) > 1 else None


def _strongest(context: Context) -> list[Sentence]:
    live, best = context.live, _best_alone(context)
    if best is None:
        return []
    return [
        context.say.sentence(
            "variables.strongest",
            name=context.variable(best),
            share=live["between.VARIABLE", best],
            statistics=_statistics(context, "alone", best),
        )
    ]


def _given_the_others(context: Context) -> list[Sentence]:
    analysis = context.analysis
    if len(analysis.dataset.names) == 1 or not analysis.inference.claims.differ:
        return []
    best = int(largest(np.nan_to_num(analysis.inference.tests.to_remove.f), 1)[0])
    # What one category adds depends on which of its fellows is taken as the reference.
    if (
        not analysis.inference.claims.removal_tests.p[best] < LEVEL
        or analysis.dataset.variables[best].category is not None
    ):
        return []
    name = context.variable(best)
    return [
        context.say.sentence(
            "variables.unique_too" if best == _best_alone(context) else "variables.unique",
            count=len(analysis.dataset.names) - 1,
            name=name,
            statistics=_statistics(context, "removal", best),
        )
    ]


def _statistics(context: Context, kind: str, j: int) -> Text:
    is_corrected = not context.analysis.inference.spread.is_equal
    test = phrases.f_test(context, f"{kind}.VARIABLE", j, is_corrected=is_corrected)
    return phrases.aside(context, test)
