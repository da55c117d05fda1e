"""Whether the groups differ, along how many axes, and how much of that chance would give."""

import numpy as np

from ...analysis.diagnostics.influence import Influential
from ...analysis.f_tests import LEVEL
from ...document.inline import text
from ...document.model import Paragraph, Sentence
from .. import findings, phrases
from ..context import MOST_AXES, Context
from . import factor
from .draft import Draft


def build(context: Context) -> Draft:
    verdict = [
        *factor.interaction(context),
        *_verdict(context),
        *_strength(context),
        *factor.main_effect(context),
    ]
    if context.is_shrunk:
        axes = [context.say.sentence("axes.shrunk", count=context.t)]
    elif context.convention.tests_each_axis:
        axes = [sentence for axis in range(_tested_axes(context)) for sentence in _in_turn(context, axis)]
    else:
        axes = [*_first_eigenvalue(context), *_number_of_axes(context), *_close_axes(context)]
    if influential := context.analysis.diagnostics.influential:
        changes_verdict = bool(influential.axes) != context.claims.differ
        (verdict if changes_verdict else axes).append(_influence(context, influential))
    paragraphs = [Paragraph("test", verdict), Paragraph("axes", axes)]
    # For a single axis the sentences hold all that a plot of one bar and tables of one row would.
    shown = ["wilks", "eigenvalues", "scree"] if context.t > 1 and not context.is_shrunk else []
    return Draft(
        "axes",
        paragraphs,
        ["terms", *shown],
        ["variable-terms", *(["multivariate"] if context.t > 1 else [])],
    )


def _verdict(context: Context) -> list[Sentence]:
    claims, say = context.claims, context.say
    if claims.axis_tests.method == "untested":
        return [say.sentence("verdict.untested", "wilks")]
    on = say("verdict.on_candidates") if context.analysis.selection else ()
    if context.analysis.options.components:
        on = say("verdict.on_components", count=context.live["components"])
    if claims.components:
        on = say("verdict.on_components", count=context.live["test.components"])
    key = "verdict.differ" if claims.differ else "verdict.same"
    statistics = phrases.verdict_statistics(context)
    verdict = say.sentence(
        key, "wilks", "multivariate", on=text(on, factor.given(context)), statistics=statistics
    )
    if reasons := phrases.corrections(context):
        return [verdict, say.sentence("verdict.rests_on", reasons=reasons)]
    return [verdict, *_permutation(context)]


def _permutation(context: Context) -> list[Sentence]:
    """It assumes what Wilks' test does, but for normality, and so is quoted only beside that."""
    chance = context.analysis.inference.chance
    # So few permutations could never reach significance.
    if not chance or chance.draws < 1 / LEVEL:
        return []
    return [context.say.sentence(f"verdict.{chance.method}", p=phrases.p_value(context, "permutation"))]


def _strength(context: Context) -> list[Sentence]:
    analysis, say = context.analysis, context.say
    if not analysis.inference.claims.differ:
        return [say.sentence("verdict.not_interpreted", count=context.t)]
    if findings.is_weak(analysis):
        return [say.sentence("verdict.weak", distance=context.live["distance"])]
    return []


def _first_eigenvalue(context: Context) -> list[Sentence]:
    analysis, say, live = context.analysis, context.say, context.live
    key = f"axes.{'power' if context.t > 1 else 'single'}_{context.geometry.scaling}"
    estimate = say("statistic.eigenvalue", eigenvalue=live["eigenvalue.AXIS", 0])
    others = {"mu": live["mu.AXIS", 0], "canonical": live["canonical.AXIS", 0]}
    # The scree plot bears out the sentence on chance only when it shows λ.
    see = ["scree"] if analysis.inference.chance and analysis.geometry.scaling == "total" else []
    sentences = [say.sentence(key, "eigenvalues", *([] if see else ["scree"]), estimate=estimate, **others)]
    if context.printed_intervals[0]:
        ends = phrases.interval(context, live["eigenvalue.low.AXIS", 0], live["eigenvalue.high.AXIS", 0])
        unbiased, interval = live["eigenvalue.estimate.AXIS", 0], phrases.aside(context, ends)
        sentences.append(say.sentence("axes.unbiased", estimate=unbiased, interval=interval))
    if analysis.inference.chance:
        by_chance = {"mean": live["chance.AXIS", 0], "upper": live["chance.upper.AXIS", 0]}
        sentences.append(say.sentence("axes.by_chance", *see, **by_chance))
    return sentences


def _tested_axes(context: Context) -> int:
    """The significant ones, and the first that is not."""
    return min(context.t, context.claims.axes + 1, MOST_AXES)


def _in_turn(context: Context, axis: int) -> list[Sentence]:
    say, live, sentences = context.say, context.live, []
    if axis and np.isnan(context.claims.axis_tests.p[axis]):
        return [say.sentence("axes.untested")]
    if axis:
        key = "axes.remaining_differ" if axis < context.claims.axes else "axes.remaining_same"
        sentences.append(say.sentence(key, count=axis, statistics=phrases.axis_statistics(context, axis)))
    strength = {"mu": live["mu.AXIS", axis], "canonical": live["canonical.AXIS", axis]}
    if context.t == 1:
        return [say.sentence("axes.only_strength", "eigenvalues", **strength)]
    see, name = [] if axis else ["eigenvalues"], context.names.axis(axis)
    return [
        *sentences,
        say.sentence("axes.strength", *see, axis=name, share=phrases.share(context, axis), **strength),
    ]


def _number_of_axes(context: Context) -> list[Sentence]:
    analysis, say, live, t = context.analysis, context.say, context.live, context.t
    count, evidence = analysis.inference.claims.axes, analysis.inference.claims.axis_tests
    if t == 1 or not count:
        return []
    if count < t:
        key, summed = "some", count
    else:
        # Together they hold everything, so the share given is that of the first, or of the first two.
        key, summed = ("both", 1) if t == 2 else ("all", 2)
    share = phrases.share(context, summed - 1, cumulative=True, in_full=True)
    sentences = [say.sentence(f"axes.{key}", count=live["axes.significant"], total=live["axes"], share=share)]
    if count < t and np.isnan(evidence.p[count]):
        sentences.append(say.sentence("axes.untested"))
    return sentences


def _close_axes(context: Context) -> list[Sentence]:
    axis = findings.close_axes(context.analysis, context.leading_axes)
    if axis is None:
        return []
    names = {"first": context.names.axis(axis), "second": context.names.axis(axis + 1)}
    larger, smaller = context.live["mu.AXIS", axis], context.live["mu.AXIS", axis + 1]
    return [context.say.sentence("axes.close", larger=larger, smaller=smaller, **names)]


def _influence(context: Context, influential: Influential) -> Sentence:
    analysis = context.analysis
    change = "axes" if influential.axes else "lost"
    return context.say.sentence(
        f"influence.{change}" if analysis.inference.claims.differ else "influence.gained",
        name=phrases.individuals(context, [influential.label]),
        group=phrases.groups(context, [analysis.dataset.groups.index(influential.group)], "from"),
        count=context.live["influential.axes"],
        p=phrases.p_value(context, "influential"),
    )
