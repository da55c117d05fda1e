"""New samples: which group each resembles, and how well the rule does on those whose group is known."""

import numpy as np

from ...document.inline import Text
from ...document.model import Paragraph, Sentence
from .. import phrases
from ..context import Context
from .draft import Draft

# A longer list is easier to read in the table.
_MOST_GROUPS = 12


def build(context: Context) -> Draft:
    paragraphs = [
        Paragraph("supplementary", [*_allocated(context), *_far(context), *_skipped(context)]),
        Paragraph("test-set", _test_set(context)),
    ]
    return Draft("supplementary", paragraphs, shown=["supplementary", "supplementary-confusion"])


def _allocated(context: Context) -> list[Sentence]:
    analysis, say, live = context.analysis, context.say, context.live
    samples = analysis.supplementary
    if not len(samples.lines):
        return []
    projected = say.sentence(
        "supplementary.projected",
        "supplementary",
        count=live["supplementary"],
        axes=say("phrase.the_axes", count=context.t),
    )
    if not analysis.inference.claims.differ:
        return [projected, say.sentence("supplementary.meaningless", count=len(samples.lines))]
    receiving = np.flatnonzero(np.bincount(samples.allocation[~samples.far])).tolist()
    if not 0 < len(receiving) <= _MOST_GROUPS:
        return [projected]
    shares = [
        say(
            "supplementary.share",
            count=live["allocated.GROUP", g],
            group=phrases.groups(context, [g], "to"),
        )
        for g in receiving
    ]
    rule = say(f"phrase.{analysis.options.rule}")
    key = "supplementary.allocated" if len(samples.lines) > 1 else "supplementary.allocated_alone"
    return [
        projected,
        say.sentence(key, rule=rule, shares=say.join(shares), group=phrases.groups(context, receiving, "to")),
    ]


def _far(context: Context) -> list[Sentence]:
    named, count = context.named_far, context.live["supplementary.far"]
    if not named:
        return []
    key = "far" if len(named) == context.live.count(count.key) else "many_far"
    return [
        context.say.sentence(f"supplementary.{key}", count=count, names=phrases.individuals(context, named))
    ]


def _skipped(context: Context) -> list[Sentence]:
    """The appendix names them."""
    if not context.live.count("supplementary.skipped"):
        return []
    return [context.say.sentence("supplementary.skipped", count=context.live["supplementary.skipped"])]


def _test_set(context: Context) -> list[Sentence]:
    say, live, test_set = context.say, context.live, context.analysis.test_set
    if not test_set:
        return []
    against: Text = ()
    # If all belong to one group and go to it, chance does as well, and there is nothing to compare.
    if test_set.chance_rate < 1:
        against = say(
            "supplementary.against_chance", chance=live["testset.chance"], kappa=live["testset.kappa"]
        )
    return [
        say.sentence(
            "supplementary.test_set",
            "supplementary-confusion",
            count=live["testset.n"],
            hits=live["testset.hits"],
            rate=live["testset.rate"],
            against=against,
        ),
        *_far_hits(context),
    ]


def _far_hits(context: Context) -> list[Sentence]:
    if not context.live.count("testset.far"):
        return []
    return [context.say.sentence("supplementary.far_hits", count=context.live["testset.far"])]
