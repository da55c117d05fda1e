"""Which variables differ between the groups, alone and given the others."""

import numpy as np

from ...analysis.f_tests import LEVEL
from ...common.arrays import largest
from ...document.inline import Text, joined, text
from ...document.model import Paragraph, Sentence
from .. import findings, phrases
from ..context import Context
from ..findings import Tally
from . import factor
from .draft import Draft, on_axes

_MOST_NAMED, _MOST_QUOTED = 6, 8


def build(context: Context) -> Draft:
    first, quotes = context.planes[:1], context.convention.quotes_tables
    arrows = on_axes("arrows", *first)
    see = [*arrows, *on_axes("mean-variables", *first), *on_axes("biplot", *first)]
    if not context.leading_axes:
        see.append("correlations")
    sentences = [
        *_each_alone(context, see),
        *(_each_test if quotes else _strongest)(context),
        *_given_the_others(context),
        *factor.interacting(context),
    ]
    # Tables of one row would only repeat what the text says.
    if len(context.dataset.names) == 1:
        return Draft("variables", details=["coefficients"])
    shown = ["boxes", "correlations", *arrows]
    details = ["coefficients", "structure", "correlation-intervals"]
    (shown if quotes else details).insert(0, "variable-tests")
    return Draft("variables", [Paragraph("variables", sentences)], shown, details)


def _each_alone(context: Context, see: list[str]) -> list[Sentence]:
    analysis, say, live = context.analysis, context.say, context.live
    claims, tests = analysis.inference.claims, analysis.inference.claims.variable_tests
    if np.isnan(tests.p).all():
        return [say.sentence("variables.untested", "boxes", *see)]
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
            *see,
            count=live["variables.significant"],
            total=say(f"variables.{kind}", count=live["variables.tested"]),
            given=factor.given(context),
            adjustment=say(_adjustment(context)),
            which=phrases.which(
                context,
                tally,
                0 if context.convention.quotes_tables else _MOST_NAMED,
                lambda j: context.names.variables[j].spoken,
            ),
        )
    ]
    if missed := missed_by_the_verdict(context):
        sentences += missed
    elif tally.differing and not claims.differ and not context.is_shrunk:
        sentences.append(say.sentence("variables.unconfirmed"))
    return sentences


def missed_by_the_verdict(context: Context) -> list[Sentence]:
    if not (missed := findings.missed_variables(context.analysis)):
        return []
    return [
        context.say.sentence("variables.missed", count=len(missed), names=phrases.variables(context, missed))
    ]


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
            name=context.variable(best).spoken,
            share=live["between.VARIABLE", best],
            statistics=_statistics(context, "alone", best),
        )
    ]


def _each_test(context: Context) -> list[Sentence]:
    """Of those that differ, the strongest first."""
    say, live, differ = context.say, context.live, context.claims.variable_tests.rejects
    ranked = [j for j in largest(live.numbers("eta2.VARIABLE"), len(differ)).tolist() if differ[j]]
    is_corrected, tests = not context.analysis.inference.spread.is_equal, []
    for j in ranked[:_MOST_QUOTED]:
        test = phrases.f_test(context, "alone.VARIABLE", j, is_corrected=is_corrected)
        size = say("statistic.eta2", eta2=live["eta2.VARIABLE", j])
        tests.append(text(context.variable(j).spoken, phrases.aside(context, test, size)))
    if not tests:
        return []
    listed = say(
        "variables.last_test", first=joined(say.pattern("writer.semicolon"), tests[:-1]), last=tests[-1]
    )
    key = "variables.tests" if len(tests) == len(ranked) else "variables.strongest_tests"
    return [say.sentence(key, count=len(tests), tests=listed if len(tests) > 1 else tests[0])]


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
    name = phrases.variables(context, [best])
    return [
        context.say.sentence(
            "variables.unique_too"
            if best == _best_alone(context) and not context.convention.quotes_tables
            else "variables.unique",
            count=len(analysis.dataset.names) - 1,
            name=name,
            statistics=_statistics(context, "removal", best),
        )
    ]


def _statistics(context: Context, kind: str, j: int) -> Text:
    is_corrected = not context.analysis.inference.spread.is_equal
    test = phrases.f_test(context, f"{kind}.VARIABLE", j, is_corrected=is_corrected)
    return phrases.aside(context, test)
