"""The findings in a few sentences, with no statistic but those that carry them."""

from ...document.inline import Text
from ...document.model import Paragraph, Sentence
from .. import findings, phrases
from ..context import Context
from ..language import Filling
from . import factor
from .draft import Draft, on_axes
from .variables import missed_by_the_verdict

# The key figure shows two axes, and three variables are enough to give each a sense.
_AXES, _VARIABLES = 2, 3
_MOSTLY = 0.5


def build(context: Context) -> Draft:
    view = context.views[0]
    key_figure = on_axes("overview", view)
    see = [*key_figure, *on_axes("plane" if context.planes else "axis", view)]
    sentences = [
        _scope(context),
        *_heavy_loss(context),
        *factor.interaction(context),
        _verdict(context, see),
        *([] if context.claims.differ else missed_by_the_verdict(context)),
        *_restating(context),
        *_axes(context),
        *factor.main_effect(context),
        *_hit_rate(context),
        *_failing_groups(context),
        *_influence(context),
    ]
    return Draft("summary", [Paragraph("summary", sentences)], shown=key_figure)


def _scope(context: Context) -> Sentence:
    say, live, design = context.say, context.live, context.analysis.design
    units = {key: live[key] for key in ("clusters", "blocks") if key in live}
    size = say(f"summary.size_{design.kind}", n=live["n"], **units)
    variables = say("phrase.variable_count", count=live["variables"])
    if context.analysis.selection and live.count("variables") < live.count("candidates"):
        variables = say("summary.chosen", count=live["variables"], candidates=live["candidates"])
    if context.analysis.options.components:
        variables = say("summary.components", count=live["components"], variables=variables)
    if context.is_shrunk:
        variables = say("summary.shrunk", variables=variables)
    if covariates := context.dataset.covariate_columns:
        variables = say("summary.adjusted", variables=variables, names=phrases.columns(context, covariates))
    return say.sentence(
        "summary.scope", groups=live["groups"], size=size, variables=variables, by=phrases.defined_by(context)
    )


def _heavy_loss(context: Context) -> list[Sentence]:
    say, live, gaps = context.say, context.live, context.dataset.steps.costly_gaps
    whole = say(f"summary.of_{context.row_kind}")
    if not gaps:
        is_heavy = live.numbers("missing.share") >= findings.HEAVY_LOSS
        return (
            [say.sentence("summary.scattered_gaps", share=live["missing.share"], whole=whole)]
            if is_heavy
            else []
        )
    columns = phrases.columns(context, gaps.columns)
    loss: dict[str, Filling] = {"columns": columns, "share": live["gaps.share"], "whole": whole}
    if not gaps.groups:
        return [say.sentence("summary.gaps", **loss)]
    lost = phrases.named_groups(context, [(name,) for name in gaps.groups], "from")
    return [say.sentence("summary.gaps_and_groups", groups=lost, **loss)]


def _verdict(context: Context, see: list[str]) -> Sentence:
    analysis, say = context.analysis, context.say
    if analysis.inference.claims.axis_tests.method == "untested":
        return say.sentence("summary.untested", *see)
    statistics = phrases.verdict_statistics(context)
    if not context.claims.differ:
        return say.sentence(
            "summary.same", *see, statistics=statistics, count=context.t, given=factor.given(context)
        )
    key = "summary.differ_weakly" if findings.is_weak(analysis) else "summary.differ"
    along: Text = say("summary.along", count=context.live["axes.significant"]) if context.t > 1 else ()
    return say.sentence(key, *see, statistics=statistics, along=along, given=factor.given(context))


def _restating(context: Context) -> list[Sentence]:
    """A variable that tells the groups apart without fail cannot be analysed, and the verdict omits it."""
    names = [name for item in context.dataset.omissions if item.reason == "restates" for name in item.names]
    if not names or context.claims.differ:
        return []
    shown = phrases.columns(context, names[:_VARIABLES])
    return [context.say.sentence("summary.restating", count=len(names[:_VARIABLES]), names=shown)]


def _axes(context: Context) -> list[Sentence]:
    """An axis that mostly carries no contrast is left to the body."""
    sentences: list[Sentence] = []
    for axis in range(min(_AXES, context.leading_axes)):
        if ends := findings.opposed_groups(context.analysis, axis):
            key = "first_axis" if not axis else "second_axis" if sentences else "second_axis_alone"
            sentence = context.say.sentence(
                f"summary.{'single_axis' if context.t == 1 else key}",
                share=phrases.share_aside(context, axis, "summary.with_share", in_full=True),
                positive=phrases.groups(context, ends.positive),
                negative=phrases.groups(context, ends.negative, "from"),
                by=_by_variables(context, axis, ends),
            )
            sentences.append(sentence)
    return sentences


def _by_variables(context: Context, axis: int, ends: findings.Sides) -> Text:
    analysis, say = context.analysis, context.say
    if context.names.scale:
        bands = [context.names.band(band.first, band.last) for band in phrases.bands(context, axis)]
        return say("summary.by_bands", count=len(bands), bands=say.join(bands)) if bands else ()
    meaning, strong = context.meaning(axis), context.strong_correlates(axis)
    # The body warns against reading such coefficients, so they are not the headline.
    if strong.ranked and findings.is_inflated(analysis, axis):
        meaning = strong
    if meaning.basis == "contrast":
        sides = (meaning.sides.positive, meaning.sides.negative)
        raised, lowered = (phrases.variables(context, side[:_VARIABLES]) for side in sides)
        return say("summary.by_contrast", positive=raised, negative=lowered)
    named = findings.separating(analysis, axis, ends, meaning.ranked)[:_VARIABLES]
    if not named or len(context.dataset.names) == 1:
        return ()
    return say("summary.by_variables", names=phrases.variables(context, named))


def _hit_rate(context: Context) -> list[Sentence]:
    live = context.live
    if "loo.rate" not in live:
        return []
    if "testset.rate" in live:
        rates = {"rate": live["loo.rate"], "chance": live["loo.chance"], "tested": live["testset.rate"]}
        return [context.say.sentence("summary.rate_and_test_set", **rates)]
    return [context.say.sentence("summary.rate", rate=live["loo.rate"], chance=live["loo.chance"])]


def _failing_groups(context: Context) -> list[Sentence]:
    """A high rate over all can hide a small group that is mostly misallocated."""
    validation = context.analysis.validation
    if validation.loo_confusion is None or not context.claims.differ:
        return []
    worst, rate = findings.lowest_rate(validation.loo_confusion)
    if not rate < _MOSTLY < (validation.hit_rate or 0):
        return []
    lowest, groups = context.live["rate.GROUP", worst[0]], phrases.groups(context, worst, "in")
    return [context.say.sentence("summary.failing", rate=lowest, groups=groups)]


def _influence(context: Context) -> list[Sentence]:
    """Only if the difference hangs on it. One that appears without it was found by searching."""
    influential = context.analysis.diagnostics.influential
    if not influential or influential.axes:
        return []
    return [context.say.sentence("summary.influence", name=phrases.individuals(context, [influential.label]))]
