"""What each axis opposes and measures, and which groups differ from which."""

import numpy as np

from ...common.arrays import largest
from ...document.inline import Text
from ...document.model import Paragraph, Sentence
from .. import findings, phrases
from ..context import Context
from .draft import Draft, on_axes

# A longer list of pairs is easier to read in their table.
_MOST_PAIRS = 3


def build(context: Context) -> Draft:
    say, described = context.say, context.leading_axes
    overviews = on_axes("overview", *context.views)
    see = [*overviews, *on_axes("plane" if context.planes else "axis", *context.views), "barycentres"]
    opening = say.pointer(
        "groups.planes" if context.planes else "groups.line", *see, count=len(context.views)
    )
    paragraphs = [Paragraph("positions", [opening])]
    for axis in range(described):
        sentences = [_opposition(context, axis), _meaning(context, axis)]
        if axis == described - 1 and context.analysis.significant_axes > described:
            sentences.append(say.sentence("axes.further", count=context.analysis.significant_axes - described))
        paragraphs.append(Paragraph(f"axis-{axis + 1}", sentences))
    paragraphs.append(Paragraph("pairs", _pairs(context)))
    shown = [*overviews, "barycentres"]
    if len(context.analysis.variables) > 1:
        shown.append("correlations")
    if len(context.analysis.groups) > 2:
        shown.append("distances")
    return Draft("groups", paragraphs, shown, details=["pairs", "individuals"])


def _opposition(context: Context, axis: int) -> Sentence:
    ends = findings.opposed_groups(context.analysis, axis)
    if context.t == 1:
        high, low = (phrases.groups(context, end, "in_groups") for end in (ends.positive, ends.negative))
        return context.say.sentence("axes.single_opposes", positive=high, negative=low)
    return context.say.sentence(
        "axes.opposes",
        axis=context.names.axis(axis),
        share=phrases.share(context, axis),
        positive=phrases.groups(context, ends.positive),
        negative=phrases.groups(context, ends.negative, "from_groups"),
    )


def _meaning(context: Context, axis: int) -> Sentence:
    say, meaning = context.say, findings.meaning(context.analysis, axis)

    def listed(variables: list[int]) -> Text:
        names = context.names.variables
        key = f"phrase.{meaning.basis}"
        return say.join([say(key, name=names[j].name, **context.live.on_axis(j, axis)) for j in variables])

    rising, falling = listed(meaning.sides.positive), listed(meaning.sides.negative)
    strongest = context.live[f"strongest.{axis + 1}"]
    # The table serves every axis, so it is cited once.
    see = ["correlations"] if axis == 0 else []
    if meaning.basis == "contrast":
        key, see = "contrast", [*see, "coefficients"]
    elif rising and falling:
        key = "rises_falls"
    else:
        key = "rises" if rising else "falls" if falling else "diffuse"
    return say.sentence(f"axes.{key}", *see, rising=rising, falling=falling, strongest=strongest)


def _pairs(context: Context) -> list[Sentence]:
    analysis, say, live = context.analysis, context.say, context.live
    if len(analysis.groups) == 2:
        return [say.sentence("groups.two", "distances", distance=live["distance"])]
    if not analysis.claims.differ:
        return [say.pointer("groups.not_compared", "distances")]
    firsts, seconds = np.triu_indices(len(analysis.groups), 1)
    order = largest(-analysis.tests.distances.statistic[firsts, seconds], len(firsts))
    closest_first = list(zip(firsts[order].tolist(), seconds[order].tolist(), strict=True))
    sentences = _pairs_that_differ(context, closest_first)
    if live.count("pairs.untested"):
        sentences.append(say.sentence("groups.untested", count=live["pairs.untested"]))
    if live.count("pairs.disputed"):
        sentences.append(
            phrases.trusted(context, "pairs", analysis.claims.pair_tests, count=live["pairs.disputed"])
        )
    closest, farthest = closest_first[0], closest_first[-1]
    extremes = say.sentence(
        "groups.extremes",
        closest=say.join([context.names.groups[g] for g in closest]),
        farthest=say.join([context.names.groups[g] for g in farthest]),
        least=live.of_pair(*closest)["distance"],
        most=live.of_pair(*farthest)["distance"],
    )
    return [*sentences, extremes]


def _pairs_that_differ(context: Context, pairs: list[tuple[int, int]]) -> list[Sentence]:
    analysis, say, live = context.analysis, context.say, context.live
    claimed = {frozenset(pair) for pair in analysis.claims.pairs}
    differing = [(a, b) for a, b in pairs if {analysis.groups[a], analysis.groups[b]} in claimed]
    alike = sorted(set(pairs) - set(differing))
    key = "all_differ" if not alike else "some_differ" if differing else "none_differ"
    sentences = [
        say.sentence(f"groups.{key}", "distances", count=live["pairs.significant"], total=live["pairs"])
    ]
    # Whichever list is shorter says it all, unless some pairs had no test.
    are_exceptions = len(alike) < len(differing) and not live.count("pairs.untested")
    named = alike if are_exceptions else sorted(differing)
    if alike and differing and len(named) <= _MOST_PAIRS:
        names = context.names.groups
        listed = say.join([say("phrase.pair", first=names[a], second=names[b]) for a, b in named])
        key = "groups.exceptions" if are_exceptions else "groups.differing"
        sentences.append(say.sentence(key, count=len(named), pairs=listed))
    return sentences
