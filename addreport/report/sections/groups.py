"""What each axis opposes and measures, and which groups differ from which."""

import numpy as np

from ...document.inline import Text, Value
from ...document.model import Paragraph, Sentence
from ...document.numbers import PERCENT, Number
from .. import findings, phrases
from ..context import Context
from ..figures import needs_full_plane
from .draft import Draft, on_axes

# A longer list of pairs, or of barycentres, is easier to read in their table.
_MOST_PAIRS, _MOST_QUOTED = 3, 8


def build(context: Context) -> Draft:
    say, described = context.say, context.leading_axes
    overviews = on_axes("overview", *context.views)
    alone = on_axes("plane" if context.planes else "axis", *context.views)
    figures = [name for of_one_view in zip(overviews, alone, strict=True) for name in of_one_view]
    positions = Paragraph(
        "positions", _positions(context, *figures, "barycentres", "individuals", "coefficients", "function")
    )
    # A list of barycentres reads better once the axes have been described.
    paragraphs = [] if context.convention.quotes_tables else [positions]
    is_warned = False
    for axis in range(described):
        meaning = context.meaning(axis)
        sentences = [_opposition(context, axis), *_measures(context, axis, meaning)]
        if meaning.basis == "contrast" and findings.is_inflated(context.analysis, axis) and not is_warned:
            sentences.append(say.sentence("axes.inflated"))
            is_warned = True
        if axis == described - 1 and context.claims.axes > described:
            sentences.append(say.sentence("axes.further", count=context.claims.axes - described))
        paragraphs.append(Paragraph(f"axis-{axis + 1}", sentences))
    paragraphs += [
        *([positions] if context.convention.quotes_tables else []),
        Paragraph("pairs", _pairs(context)),
    ]
    shown = [*overviews, "barycentres"]
    if len(context.dataset.names) > 1:
        shown.append("correlations")
    if len(context.dataset.groups) > 2:
        shown.append("distances")
    if needs_full_plane(context):
        shown.append(alone[0])
    return Draft("groups", paragraphs, shown, details=["pairs", "individuals"])


def _positions(context: Context, *see: str) -> list[Sentence]:
    say, live, centres = context.say, context.live, context.geometry.barycentre_coordinates
    if context.is_shrunk:
        return []
    if not context.convention.quotes_tables or len(centres) > _MOST_QUOTED:
        low, high = (
            live["barycentre.GROUP.AXIS", int(g), 0] for g in (centres[:, 0].argmin(), centres[:, 0].argmax())
        )
        key = "groups.two_places" if len(centres) == 2 else "groups.range"
        return [say.sentence(key, *see, count=context.t, low=low, high=high)]
    sentences = []
    for axis in range(max(context.leading_axes, 1)):
        places = [
            say(
                "groups.place",
                value=live["barycentre.GROUP.AXIS", g, axis],
                group=phrases.groups(context, [g], "in"),
            )
            for g in np.argsort(-centres[:, axis]).tolist()
        ]
        name, cited = context.names.axis(axis), () if axis else see
        sentences.append(
            say.sentence("groups.places", *cited, count=context.t, axis=name, places=say.join(places))
        )
    return sentences


def _opposition(context: Context, axis: int) -> Sentence:
    ends = findings.opposed_groups(context.analysis, axis)
    if not ends:
        most = Number(findings.carried_shares(context.analysis, axis).max(), PERCENT)
        share = phrases.share_aside(context, axis, "axes.with_share")
        carried = Value(f"carried.{axis + 1}", most)
        return context.say.sentence(
            "axes.opposes_none", axis=context.names.axis(axis), share=share, most=carried
        )
    if context.t == 1:
        high, low = (phrases.groups(context, end, "in") for end in (ends.positive, ends.negative))
        return context.say.sentence("axes.single_opposes", positive=high, negative=low)
    return context.say.sentence(
        "axes.opposes",
        # Without the sentence on the barycentres, a further plane is cited here.
        *(
            on_axes("overview", *(view for view in context.views[1:] if axis in view))
            if context.is_shrunk
            else ()
        ),
        axis=context.names.axis(axis),
        share=phrases.share_aside(context, axis, "axes.with_share"),
        positive=phrases.groups(context, ends.positive),
        negative=phrases.groups(context, ends.negative, "from"),
    )


def _measures(context: Context, axis: int, meaning: findings.Meaning) -> list[Sentence]:
    # These tables serve every axis, so they are cited once.
    see = ["correlations", "structure", "correlation-intervals", *_circles(context)] if axis == 0 else []
    if context.names.scale:
        return [_along_the_scale(context, axis, *see)]
    if meaning.basis == "correlation":
        return [_describe(context, axis, meaning, _trend(meaning), *see)]
    strong = context.strong_correlates(axis)
    if not strong.ranked:
        return [_describe(context, axis, meaning, "contrast", *see, "coefficients")]
    return [
        _describe(context, axis, strong, _trend(strong), *see),
        _describe(context, axis, meaning, "contrast_too", "coefficients"),
    ]


def _circles(context: Context) -> list[str]:
    return on_axes("circle", *context.planes) or on_axes("bars", (0,))


def _along_the_scale(context: Context, axis: int, *see: str) -> Sentence:
    say = context.say
    correlations = context.geometry.correlations[:, axis]
    bands = phrases.bands(context, axis)

    def listed(sign: int) -> Text:
        named = [
            say(
                "phrase.correlation",
                name=context.names.band(first, last),
                value=context.live["correlation.VARIABLE.AXIS", peak, axis],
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

    is_within = context.loadings[1] == "structure"

    def listed(variables: list[int]) -> Text:
        word = context.loadings[1] if meaning.basis == "correlation" else "standardised"

        def with_numbers(names: list[Text]) -> Text:
            numbers = (live[f"{word}.VARIABLE.AXIS", j, axis] for j in variables)
            return say.join(
                [
                    say(f"phrase.{word}", name=name, value=value)
                    for name, value in zip(names, numbers, strict=True)
                ]
            )

        return phrases.introduced(context, [context.variable(j) for j in variables], with_numbers)

    rising, falling = listed(meaning.sides.positive), listed(meaning.sides.negative)
    strongest = live["strongest.within.AXIS" if is_within else "strongest.AXIS", axis]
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
        if ("distance.PAIR.residual", 0, 1) in live:
            both = {"distance": live["distance"], "residual": live["distance.PAIR.residual", 0, 1]}
            return [say.sentence("groups.two_residual", "distances", **both, interval=ends)]
        return [say.sentence("groups.two", "distances", distance=live["distance"], interval=ends)]
    if not analysis.inference.claims.differ:
        farthest = say.sentence("groups.not_compared", "distances", "pairs", distance=live["distance"])
        return [] if context.is_shrunk else [farthest]
    sentences = [_pairs_that_differ(context)]
    if live.count("pairs.untested"):
        sentences.append(say.sentence("groups.untested", count=live["pairs.untested"]))
    return sentences if context.is_shrunk else [*sentences, _extremes(context)]


def _pairs_that_differ(context: Context) -> Sentence:
    say, live, names = context.say, context.live, context.names.spoken_groups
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
    say, names = context.say, context.names.spoken_groups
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
