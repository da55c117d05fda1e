"""Whether the groups differ, along how many axes, and how much of that chance would give."""

import numpy as np

from ...analysis.inference import LEVEL
from ...analysis.influence import Influential
from ...document.model import Paragraph, Sentence
from .. import findings, phrases
from ..context import Context
from .draft import Draft


def build(context: Context) -> Draft:
    verdict = [*_verdict(context), *_classical(context), *_strength(context)]
    axes = [*_first_eigenvalue(context), *_number_of_axes(context), *_close_axes(context)]
    if influential := context.analysis.influential:
        changes_verdict = bool(influential.axes) != context.analysis.claims.differ
        (verdict if changes_verdict else axes).append(_influence(context, influential))
    paragraphs = [Paragraph("test", verdict), Paragraph("axes", axes)]
    # For a single axis the sentences hold all that a plot of one bar and tables of one row would.
    shown = ["wilks", "eigenvalues", "scree"] if context.t > 1 else []
    return Draft("axes", paragraphs, shown, details=["multivariate"] if context.t > 1 else [])


def _verdict(context: Context) -> list[Sentence]:
    claims, say = context.analysis.claims, context.say
    if claims.axis_tests.method == "untested":
        return [say.sentence("verdict.untested", "wilks")]
    return [
        say.sentence(
            "verdict.differ" if claims.differ else "verdict.same",
            "wilks",
            test=say(f"test.the_{claims.axis_tests.method}"),
            statistics=phrases.aside(context, phrases.overall_test(context, "test")),
        )
    ]


def _classical(context: Context) -> list[Sentence]:
    """Readers compare these tests with other packages. Where they are void, only a disagreement is told."""
    analysis, say = context.analysis, context.say
    evidence, chance = analysis.claims.axis_tests, analysis.chance
    if not np.isfinite(analysis.tests.wilks.p[0]) or evidence.method == "untested":
        return []
    if chance and chance.draws < 1 / LEVEL:
        # So few permutations could never reach significance.
        chance = None
    disagrees = evidence.disagrees[0] or (chance and (chance.p < LEVEL) != analysis.claims.differ)
    if (analysis.dataset.weights or analysis.selection) and not disagrees:
        return []
    wilks = phrases.series(
        context, say("statistic.wilks", wilks=context.live["wilks"]), phrases.overall_test(context, "wilks")
    )
    compared = say.sentence("verdict.wilks", "multivariate", wilks=wilks)
    if chance:
        compared = say.sentence(
            f"verdict.wilks_and_{chance.method}",
            "multivariate",
            wilks=wilks,
            p=phrases.p_value(context, "permutation"),
        )
    return [compared, phrases.trusted(context, "groups", evidence)] if disagrees else [compared]


def _strength(context: Context) -> list[Sentence]:
    analysis, say = context.analysis, context.say
    if not analysis.claims.differ:
        return [say.sentence("verdict.not_interpreted", count=context.t)]
    if findings.is_weak(analysis):
        return [say.sentence("verdict.weak", distance=context.live["distance"])]
    return []


def _first_eigenvalue(context: Context) -> list[Sentence]:
    analysis, say, live = context.analysis, context.say, context.live
    low, high = analysis.eigenvalue_intervals[0]
    estimate = say("statistic.eigenvalue", eigenvalue=live["eigenvalue.1"])
    if np.isfinite(low):
        ends = phrases.interval(context, live["eigenvalue.low.1"], live["eigenvalue.high.1"])
        estimate = say(
            f"statistic.with_interval_{context.options.convention}", estimate=estimate, interval=ends
        )
    key = f"axes.{'power' if context.t > 1 else 'single'}_{analysis.scaling}"
    others = {"mu": live["mu.1"], "canonical": live["canonical.1"]}
    sentences = [say.sentence(key, "eigenvalues", estimate=estimate, **others)]
    # As printed, or the sentence could stand beside two equal numbers.
    decimals = context.bounded.decimals
    if round(high, decimals) < round(analysis.eigenvalues[0], decimals):
        sentences.append(say.sentence("axes.biased"))
    # The scree plot bears out the sentence on chance only when it shows λ.
    see = ["scree"] if analysis.chance and analysis.scaling == "total" else []
    if analysis.chance:
        by_chance = {"mean": live["chance.1"], "upper": live["chance.upper.1"]}
        sentences.append(say.sentence("axes.by_chance", *see, **by_chance))
    if not see:
        sentences.append(say.pointer("axes.scree", "scree"))
    return sentences


def _number_of_axes(context: Context) -> list[Sentence]:
    analysis, say, live, t = context.analysis, context.say, context.live, context.t
    count, evidence = analysis.significant_axes, analysis.claims.axis_tests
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
    # Axes past the first that fails decide nothing.
    if evidence.disagrees[1 : count + 1].any() and not evidence.disagrees[0]:
        sentences.append(phrases.trusted(context, "axes", evidence))
    return sentences


def _close_axes(context: Context) -> list[Sentence]:
    axis = findings.close_axes(context.analysis, context.leading_axes)
    if axis is None:
        return []
    names = {"first": context.names.axis(axis), "second": context.names.axis(axis + 1)}
    larger, smaller = context.live[f"mu.{axis + 1}"], context.live[f"mu.{axis + 2}"]
    return [context.say.sentence("axes.close", larger=larger, smaller=smaller, **names)]


def _influence(context: Context, influential: Influential) -> Sentence:
    analysis = context.analysis
    change = "axes" if influential.axes else "lost"
    return context.say.sentence(
        f"influence.{change}" if analysis.claims.differ else "influence.gained",
        name=phrases.individuals(context, [influential.label]),
        group=phrases.groups(context, [analysis.groups.index(influential.group)], "from"),
        count=context.live["influential.axes"],
        p=phrases.p_value(context, "influential"),
    )
