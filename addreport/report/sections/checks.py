"""Checks of the data: equal spread, normality, skewed variables and outliers."""

from ...analysis.inference import LEVEL
from ...document.inline import Text
from ...document.model import Sentence
from .. import phrases
from ..context import Context


def sentences(context: Context) -> list[Sentence]:
    tested = [_box(context), *_normality(context)] if rows_are_a_sample(context) else []
    return [*tested, *_skewed(context), *_outliers(context)]


def tables(context: Context) -> list[str]:
    """Skewed variables are named in place of the many outliers that their tails produce."""
    tested = ["box-m", "normality"] if rows_are_a_sample(context) else []
    return tested if context.analysis.skewed else [*tested, "outliers"]


def rows_are_a_sample(context: Context) -> bool:
    """Box's and Mardia's tests hold their level only for independent individuals of equal weight."""
    return not context.analysis.design.units and not context.analysis.dataset.weights


def _box(context: Context) -> Sentence:
    say, live, box = context.say, context.live, context.analysis.tests.box_m
    if not box:
        return say.sentence("checks.box_undefined")
    chi2 = say("statistic.chi2", df=live["box.df"], chi2=live["box.chi2"])
    statistics = phrases.aside(
        context, say("statistic.box", m=live["box"]), chi2, phrases.p_value(context, "box")
    )
    return say.sentence(
        "checks.box_unequal" if box.p < LEVEL else "checks.box_equal", "box-m", statistics=statistics
    )


def _normality(context: Context) -> list[Sentence]:
    mardia = context.analysis.normality
    if not mardia:
        return []
    key = "checks.not_normal" if mardia.rejected else "checks.normal"
    p_values = {name: phrases.p_value(context, f"mardia.{name}") for name in ("skewness", "kurtosis")}
    return [context.say.sentence(key, "normality", **p_values)]


def _skewed(context: Context) -> list[Sentence]:
    """A sentence for each transform that would help."""
    analysis, say = context.analysis, context.say
    by_transform: dict[str | None, list[Text]] = {}
    for skewed in analysis.skewed:
        j = analysis.variables.index(skewed.variable)
        skewness = context.live.skewness(j, skewed.skewness)
        listed = by_transform.setdefault(skewed.transform, [])
        key = "phrase.skewness" if not listed else "format.valued"
        listed.append(say(key, name=context.names.variables[j].name, value=skewness))
    return [
        say.sentence(
            "checks.skewed" if transform else "checks.skewed_without_remedy",
            count=len(names),
            names=phrases.some(context, names, "variables"),
            transform=say(f"phrase.{transform}") if transform else (),
        )
        for transform, names in by_transform.items()
    ]


def _outliers(context: Context) -> list[Sentence]:
    analysis, say = context.analysis, context.say
    outliers, named = analysis.validation.outliers, context.named_outliers
    if len(outliers.untested) == len(analysis.groups):
        return []
    if not outliers.count:
        key = "no_outliers"
    elif not named:
        key = "outliers_from_skew"
    else:
        key = "outliers" if len(named) == outliers.count else "many_outliers"
    names = phrases.individuals(context, named) if named else ()
    found = [say.sentence(f"checks.{key}", "outliers", count=context.live["outliers"], names=names)]
    if untested := [analysis.groups.index(name) for name in outliers.untested]:
        found.append(
            say.sentence(
                "checks.untested", count=len(untested), groups=phrases.groups(context, untested, "in_groups")
            )
        )
    return found
