"""How well the groups can be told apart."""

import numpy as np

from ...common.arrays import Ints
from ...document.inline import text
from ...document.model import Paragraph, Sentence
from .. import findings, phrases
from ..context import Context
from . import checks
from .draft import Draft, on_axes

# Groups are unequal if the largest is so many times the smallest.
_UNEQUAL = 1.1


def build(context: Context) -> Draft:
    say, table = context.say, context.analysis.validation.loo_confusion
    regions, cross_validated = (on_axes(kind, context.views[0]) for kind in ("regions", "cross-validated"))
    if context.analysis.inference.overfits:
        # The key figure holds it.
        cross_validated = on_axes("overview", context.views[0])
    rates = [say.sentence("allocation.undefined", *regions)]
    if table is not None:
        rates = [
            *_fitted_rate(context),
            _hit_rate(context, *regions, *cross_validated),
            *_unequal_groups(context),
            *_worst_group(context, table),
        ]
    if context.options.roc and context.analysis.rates:
        rates.append(_areas(context))
        if context.analysis.model.adjustment:
            rates.append(context.say.sentence("allocation.area_leaked"))
    # Regions of groups that do not differ would give noise the look of a finding.
    shown = [
        "confusion",
        *(["rates", "roc"] if context.options.roc else []),
        *(regions if context.claims.differ else []),
        *cross_validated,
    ]
    paragraphs = [
        Paragraph("allocation", rates),
        Paragraph("checks", checks.sentences(context)),
    ]
    return Draft("allocation", paragraphs, shown, details=["classification", *checks.tables(context)])


def _is_faultless(context: Context) -> bool:
    table = context.analysis.validation.loo_confusion
    return table is not None and bool(np.trace(table) == table.sum())


def _fitted_rate(context: Context) -> list[Sentence]:
    if not context.convention.quotes_tables or context.is_shrunk:
        return []
    return [context.say.sentence("allocation.fitted", rate=context.live["fitted.rate"])]


def _hit_rate(context: Context, *see: str) -> Sentence:
    analysis, say, live = context.analysis, context.say, context.live
    validation = analysis.validation
    rate = [text(live["loo.rate"])]
    if validation.hit_interval:
        rate.append(phrases.interval(context, live["loo.low"], live["loo.high"]))
    scheme = say(f"allocation.without_{validation.left_out}")
    if validation.folds:
        scheme = say("allocation.in_folds", folds=live["loo.folds"])
    return say.sentence(
        "allocation.faultless" if _is_faultless(context) else "allocation.rate",
        "confusion",
        "rates",
        "classification",
        *see,
        scheme=scheme,
        rule=say(f"phrase.{analysis.options.rule}"),
        hits=live["loo.hits"],
        n=live["n"],
        rate=phrases.series(context, *rate),
        chance=live["loo.chance"],
        kappa=live["loo.kappa"],
    )


def _areas(context: Context) -> Sentence:
    say, live = context.say, context.live
    areas = live.numbers("auc.GROUP")
    low, high = (live["auc.GROUP", int(g)] for g in (areas.argmin(), areas.argmax()))
    if len(areas) > 2 and np.ptp(areas) > 0:
        return say.sentence("allocation.areas", "roc", low=low, high=high)
    ends = phrases.interval(context, live["auc.GROUP.low", 0], live["auc.GROUP.high", 0])
    return say.sentence(
        "allocation.area",
        "roc",
        area=low,
        interval=phrases.aside(context, ends) if len(areas) == 2 else (),
    )


def _unequal_groups(context: Context) -> list[Sentence]:
    """With nearly equal groups or no errors, the balanced rate adds nothing to the hit rate."""
    live, sizes = context.live, context.dataset.group_sizes
    if max(sizes) < _UNEQUAL * min(sizes) or _is_faultless(context):
        return []
    return [
        context.say.sentence(
            "allocation.balanced", balanced=live["loo.balanced"], majority=live["loo.majority"]
        )
    ]


def _worst_group(context: Context, table: Ints) -> list[Sentence]:
    say, live = context.say, context.live
    worst, _ = findings.lowest_rate(table)
    if not context.claims.differ or len(worst) == len(table):
        return []
    values = {word: live[f"{word}.GROUP", worst[0]] for word in ("hits", "size", "rate")}
    named = phrases.groups(context, worst, "in")
    if len(worst) > 1:
        return [say.sentence("allocation.worst_tied", groups=named, rate=values["rate"])]
    g = worst[0]
    sentences = [say.sentence("allocation.worst", group=named, **values)]
    errors = np.where(np.arange(len(table)) == g, 0, table[g])
    taken_for = np.flatnonzero(errors == errors.max()).tolist()
    if len(table) > 2 and len(taken_for) == 1:
        takes_all = errors.max() == errors.sum()
        key = "allocation.all_errors" if takes_all else "allocation.most_errors"
        other = phrases.groups(context, taken_for, "to" if takes_all else "the")
        sentences.append(say.sentence(key, group=other, count=live["confusion.GROUP.GROUP", g, taken_for[0]]))
    return sentences
