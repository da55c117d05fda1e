"""What each axis opposes and measures, and which groups differ from which."""

import numpy as np

from ...document.inline import Text
from ...document.model import Paragraph, Sentence
from .. import findings, phrases
from ..context import Context
from ..figures import needs_full_plane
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
            sentences.append(
                say.sentence("axes.further", count=context.analysis.significant_axes - described)
            )
        paragraphs.append(Paragraph(f"axis-{axis + 1}", sentences))
    paragraphs.append(Paragraph("pairs", _pairs(context)))
    shown = [*overviews, "barycentres"]
    if len(context.analysis.variables) > 1:
        shown.append("correlations")
    if len(context.analysis.groups) > 2:
        shown.append("distances")
    full_size = on_axes("plane", *context.planes[:1]) if needs_full_plane(context) else []
    return Draft("groups", paragraphs, shown, details=["pairs", *full_size, "individuals"])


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
    sentences = _pairs_that_differ(context)
    if live.count("pairs.untested"):
        sentences.append(say.sentence("groups.untested", count=live["pairs.untested"]))
    if live.count("pairs.disputed"):
        sentences.append(
            phrases.trusted(context, "pairs", analysis.claims.pair_tests, count=live["pairs.disputed"])
        )
    return [*sentences, _extremes(context)]


def _pairs_that_differ(context: Context) -> list[Sentence]:
    say, live, names = context.say, context.live, context.names.groups
    rejects = context.analysis.claims.pair_tests.rejects
    tally = findings.Tally(
        differing=np.argwhere(np.triu(rejects, 1)).tolist(),
        others=np.argwhere(np.triu(~rejects, 1)).tolist(),
        all_tested=not live.count("pairs.untested"),
    )
    counts = {"count": live["pairs.significant"], "total": live["pairs"]}
    sentences = [say.sentence(f"groups.{tally.extent}_differ", "distances", **counts)]
    key, named = tally.shorter_list()
    if 0 < len(named) <= _MOST_PAIRS:
        listed = say.join([say("phrase.pair", first=names[a], second=names[b]) for a, b in named])
        sentences.append(say.sentence(f"groups.{key}", count=len(named), pairs=listed))
    return sentences


def _extremes(context: Context) -> Sentence:
    say, names = context.say, context.names.groups
    firsts, seconds = np.triu_indices(len(names), 1)
    distances = context.analysis.tests.distances.statistic[firsts, seconds]
    closest, farthest = ((int(firsts[i]), int(seconds[i])) for i in (distances.argmin(), distances.argmax()))
    return say.sentence(
        "groups.extremes",
        closest=say.join([names[g] for g in closest]),
        farthest=say.join([names[g] for g in farthest]),
        least=context.live.of_pair(*closest)["distance"],
        most=context.live.of_pair(*farthest)["distance"],
    )
