"""The rules that turn numbers into claims. Nothing is interpreted unless the groups differ."""

from collections.abc import Mapping

import numpy as np

from ..common.arrays import largest
from ..prepare.dataset import Omission
from .context import Context
from .document import Sentence
from .language import Language

_WEAK = 0.25
# Eigenvalues in this ratio are too close for their axes to be told apart.
_CLOSE = 0.95
# A variable is named if its correlation reaches the first bound or, when none does, the second.
_STRONG, _NOTABLE = 0.5, 0.3
_MOST_NAMED = 6
# A group is named if it lies at least this share as far out as the farthest one on its side.
_OUT = 0.5


def size(context: Context, key: str) -> Sentence:
    analysis = context.analysis
    variables = context.say("phrase.variable_count", count=len(analysis.dataset.columns))
    return context.sentence(key, groups=len(analysis.groups), n=analysis.n, variables=variables)


def left_out(say: Language, omission: Omission, line_word: str, shown: Mapping[str, str]) -> str:
    """shown holds the display names of columns."""
    rows = ""
    if omission.lines:
        labels = omission.names or [""] * len(omission.lines)
        numbers = [
            f"{line}\u00a0[{label}]" if label else str(line)
            for line, label in zip(omission.lines, labels, strict=True)
        ]
        rows = say(f"phrase.{line_word}", count=omission.count, numbers=say.join(numbers, 20, omission.count))
    names, columns = (
        say.join([shown.get(n, n) for n in some], 20) for some in (omission.names, omission.columns)
    )
    return say(f"left_out.{omission.reason}", count=omission.count, names=names, rows=rows, columns=columns)


def verdict(context: Context) -> list[Sentence]:
    analysis, say = context.analysis, context.say
    wilks = analysis.tests.wilks
    test = say(
        "verdict.wilks",
        wilks=wilks_lambda(context, wilks.statistic[0]),
        df=say("format.pair", first=say.df(wilks.df1[0]), second=say.df(wilks.df2[0])),
        f=say.number(wilks.f[0], 2),
        p=say.p_relation(wilks.p[0]),
    )
    caveats = [context.sentence("verdict.weighted")] if analysis.dataset.weights else []
    if not analysis.significant_axes:
        key = "verdict.unclear" if any(analysis.rejections) else "verdict.same"
        return [context.sentence(key, test=test), context.sentence("verdict.not_interpreted"), *caveats]
    best = analysis.eigenvalues[0]
    weak = [context.sentence("verdict.weak", share=say.percent(best))] if best < _WEAK else []
    return [context.sentence("verdict.differ", test=test), *weak, *caveats]


def wilks_lambda(context: Context, value: float) -> str:
    """With two figures at least, since strong separation makes it tiny."""
    decimals = max(context.options.digits, 1 - int(np.floor(np.log10(max(value, 1e-300)))))
    return (
        context.say.number(value, decimals)
        if decimals <= max(6, context.options.digits)
        else context.say.scientific(value)
    )


def axes_that_matter(context: Context, *see: str) -> list[Sentence]:
    analysis, t = context.analysis, context.t
    count = analysis.significant_axes
    if t == 1:
        return [context.sentence("axes.single", *see, eigenvalue=context.number(analysis.eigenvalues[0]))]
    if not count:
        return []
    key = "some" if count < t else "both" if t == 2 else "all"
    share = context.say.percent(analysis.inertia_shares[:count].sum())
    return [context.sentence(f"axes.{key}", *see, count=count, total=t, share=share)]


def close_axes(context: Context) -> list[Sentence]:
    values = context.analysis.eigenvalues[: context.leading_axes]
    close = np.flatnonzero(values[1:] > _CLOSE * values[:-1]).tolist()
    return [context.sentence("axes.close", first=k + 1, second=k + 2) for k in close[:1]]


def axis_meaning(context: Context, axis: int) -> list[Sentence]:
    analysis, say = context.analysis, context.say
    centres = analysis.barycentre_coordinates[:, axis]
    opposes = context.sentence(
        "axes.opposes" if context.t > 1 else "axes.single_opposes",
        axis=axis + 1,
        eigenvalue=context.number(analysis.eigenvalues[axis]),
        share=say.percent(analysis.inertia_shares[axis]),
        **{
            side: context.group_phrase([g for g in largest(out, len(out)) if out[g] >= _OUT * out.max()])
            for side, out in (("positive", centres), ("negative", -centres))
        },
    )
    correlations = analysis.correlations[:, axis]
    sizes = np.abs(correlations)
    bound = _STRONG if sizes.max() >= _STRONG else _NOTABLE
    named = [j for j in largest(sizes, _MOST_NAMED) if sizes[j] >= bound]
    rising, falling = (
        say.join(
            [
                say("format.correlated", name=context.variables[j], value=say.number(correlations[j], 2))
                for j in named
                if sign * correlations[j] > 0
            ]
        )
        for sign in (1, -1)
    )
    key = "rises_falls" if rising and falling else "rises" if rising else "falls" if falling else "diffuse"
    return [
        opposes,
        context.sentence(f"axes.{key}", rising=rising, falling=falling, bound=say.number(bound, 1)),
    ]


def hit_rate(context: Context, *see: str) -> list[Sentence]:
    validation, say = context.analysis.validation, context.say
    if validation.loo_confusion is None or validation.hit_rate is None:
        return []
    hits, n = int(np.trace(validation.loo_confusion)), context.analysis.n
    rate, chance = say.percent(validation.hit_rate), say.percent(validation.chance_rate)
    return [context.sentence("allocation.rate", *see, hits=hits, n=n, rate=rate, chance=chance)]
