"""What each axis opposes and measures, and which groups differ from which."""

import numpy as np

from ...document.inline import Text, Value
from ...document.model import Paragraph, Sentence
from ...document.numbers import PERCENT, Number
from .. import findings, phrases
from ..context import Context
from ..figures import needs_full_plane
from .draft import Draft, on_axes

# A longer list of pairs is easier to read in their table.
_MOST_PAIRS = 3


def build(context: Context) -> Draft:
    say, described = context.say, context.leading_axes
    overviews = on_axes("overview", *context.views)
    alone = on_axes("plane" if context.planes else "axis", *context.views)
    see = [
        *(name for of_one_view in zip(overviews, alone, strict=True) for name in of_one_view),
        "barycentres",
        "individuals",
        "coefficients",
    ]
    opening = say.pointer("groups.planes" if context.planes else "groups.line", *see)
    paragraphs = [Paragraph("positions", [opening])]
    is_warned = False
    for axis in range(described):
        meaning = findings.meaning(context.analysis, axis)
        sentences = [_opposition(context, axis), *_measures(context, axis, meaning)]
        if meaning.basis == "contrast" and findings.is_inflated(context.analysis, axis) and not is_warned:
            sentences.append(say.sentence("axes.inflated"))
            is_warned = True
        if axis == described - 1 and context.claims.axes > described:
            sentences.append(say.sentence("axes.further", count=context.claims.axes - described))
        paragraphs.append(Paragraph(f"axis-{axis + 1}", sentences))
    paragraphs.append(Paragraph("pairs", _pairs(context)))
    shown = [*overviews, "barycentres"]
    if len(context.dataset.names) > 1:
        shown.append("correlations")
    if len(context.dataset.groups) > 2:
        shown.append("distances")
    if needs_full_plane(context):
        shown.append(alone[0])
    return Draft("groups", paragraphs, shown, details=["pairs", "individuals"])


def _opposition(context: Context, axis: int) -> Sentence:
    ends = findings.opposed_groups(context.analysis, axis)
    if not ends:
        most = Number(findings.carried_shares(context.analysis, axis).max(), PERCENT)
        share, carried = (
            phrases.share_aside(context, axis, "axes.with_share"),
            Value(f"carried.{axis + 1}", most),
        )
        return context.say.sentence(
            "axes.opposes_none", axis=context.names.axis(axis), share=share, most=carried
        )
    if context.t == 1:
        high, low = (phrases.groups(context, end, "in") for end in (ends.positive, ends.negative))
        return context.say.sentence("axes.single_opposes", positive=high, negative=low)
    return context.say.sentence(
        "axes.opposes",
        axis=context.names.axis(axis),
        share=phrases.share_aside(context, axis, "axes.with_share"),
        positive=phrases.groups(context, ends.positive),
        negative=phrases.groups(context, ends.negative, "from"),
    )


def _measures(context: Context, axis: int, meaning: findings.Meaning) -> list[Sentence]:
    # These tables serve every axis, so they are cited once.
    see = ["correlations", "structure", "correlation-intervals"] if axis == 0 else []
    if context.names.scale:
        return [_along_the_scale(context, axis, *see)]
    if meaning.basis == "correlation":
        return [_describe(context, axis, meaning, _trend(meaning), *see)]
    strong = findings.strong_correlates(context.analysis, axis)
    if not strong.ranked:
        return [_describe(context, axis, meaning, "contrast", *see, "coefficients")]
    return [
        _describe(context, axis, strong, _trend(strong), *see),
        _describe(context, axis, meaning, "contrast_too", "coefficients"),
    ]


def _along_the_scale(context: Context, axis: int, *see: str) -> Sentence:
    say, correlations, bands = (
        context.say,
        context.geometry.correlations[:, axis],
        phrases.bands(context, axis),
    )

    def listed(sign: int) -> Text:
        named = [
            say(
                "phrase.correlation",
                name=context.names.band(first, last),
                correlation=context.live["correlation.VARIABLE.AXIS", peak, axis],
            )
            for first, last, peak in bands
            if correlations[peak] * sign > 0
        ]
        return say("phrase.bands", count=len(named), bands=say.join(named)) if named else ()

    rising, falling = listed(1), listed(-1)
    key = "rises_falls" if rising and falling else "rises" if rising else "falls" if falling else "unclaimed"
    return say.sentence(f"axes.{key}", *see, rising=rising, falling=falling)


def _trend(meaning: findings.Meaning) -> str:
    rising, falling = meaning.sides.positive, meaning.sides.negative
    if rising and falling:
        return "rises_falls"
    return "rises" if rising else "falls" if falling else "diffuse"


def _describe(context: Context, axis: int, meaning: findings.Meaning, key: str, *see: str) -> Sentence:
    say, live = context.say, context.live

    def listed(variables: list[int]) -> Text:
        phrase = f"phrase.{meaning.basis}"
        key = "correlation" if meaning.basis == "correlation" else "standardised"
        return say.join(
            [
                say(phrase, name=context.variable(j), **{key: live[f"{key}.VARIABLE.AXIS", j, axis]})
                for j in variables
            ]
        )

    rising, falling = listed(meaning.sides.positive), listed(meaning.sides.negative)
    strongest = live["strongest.AXIS", axis]
    key = "unclaimed" if key == "diffuse" and context.is_shrunk else key
    return say.sentence(f"axes.{key}", *see, rising=rising, falling=falling, strongest=strongest)


def _pairs(context: Context) -> list[Sentence]:
    analysis, say, live = context.analysis, context.say, context.live
    if len(analysis.dataset.groups) == 2:
        if context.is_shrunk:
            return []
        ends: Text = ()
        if ("distance.PAIR.low", 0, 1) in live and context.claims.differ:
            low, high = (live[f"distance.PAIR.{end}", 0, 1] for end in ("low", "high"))
            ends = phrases.aside(context, phrases.interval(context, low, high))
        return [say.sentence("groups.two", "distances", distance=live["distance"], interval=ends)]
    if not analysis.inference.claims.differ:
        return [] if context.is_shrunk else [say.pointer("groups.not_compared", "distances", "pairs")]
    sentences = [_pairs_that_differ(context)]
    if live.count("pairs.untested"):
        sentences.append(say.sentence("groups.untested", count=live["pairs.untested"]))
    return sentences if context.is_shrunk else [*sentences, _extremes(context)]


def _pairs_that_differ(context: Context) -> Sentence:
    say, live, names = context.say, context.live, context.names.groups
    rejects = context.claims.pair_tests.rejects
    tally = findings.Tally(
        differing=np.argwhere(np.triu(rejects, 1)).tolist(),
        others=np.argwhere(np.triu(~rejects, 1)).tolist(),
        all_tested=not live.count("pairs.untested"),
    )
    which = phrases.which(
        context,
        tally,
        _MOST_PAIRS,
        lambda pair: say("phrase.pair", first=names[pair[0]], second=names[pair[1]]),
    )
    counts = {"count": live["pairs.significant"], "total": live["pairs"]}
    return say.sentence(f"groups.{tally.extent}_differ", "distances", "pairs", which=which, **counts)


def _extremes(context: Context) -> Sentence:
    say, names = context.say, context.names.groups
    firsts, seconds = np.triu_indices(len(names), 1)
    distances = context.analysis.inference.tests.distances.statistic[firsts, seconds]
    closest, farthest = ((int(firsts[i]), int(seconds[i])) for i in (distances.argmin(), distances.argmax()))
    return say.sentence(
        "groups.extremes",
        closest=say.join([names[g] for g in closest]),
        farthest=say.join([names[g] for g in farthest]),
        least=context.live["distance.PAIR", *closest],
        most=context.live["distance.PAIR", *farthest],
    )
