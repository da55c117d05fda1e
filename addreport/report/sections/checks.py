"""Checks of the data: equal spread, normality, skewed variables and outliers."""

from ...analysis.inference import LEVEL
from ...document.inline import Text
from ...document.model import Sentence
from .. import phrases
from ..context import Context


def sentences(context: Context) -> list[Sentence]:
    tested = [*_box(context), *_normality(context)] if rows_are_a_sample(context) else []
    return [*tested, *_skewed(context), *_outliers(context)]


def tables(context: Context) -> list[str]:
    return ["box-m", "normality", "outliers"] if rows_are_a_sample(context) else ["outliers"]


def rows_are_a_sample(context: Context) -> bool:
    """Box's and Mardia's tests hold their level only for independent individuals of equal weight."""
    return not context.analysis.design.units and not context.analysis.dataset.weights


def outliers_were_sought(context: Context) -> bool:
    """They are not judged by categories, or by the long tails of skewed variables."""
    analysis = context.analysis
    measured = sum(variable.category is None for variable in analysis.dataset.variables)
    return bool(analysis.validation.outliers.used) and len(analysis.skewed) < measured


def _box(context: Context) -> list[Sentence]:
    say, live, box = context.say, context.live, context.analysis.tests.box_m
    if not box:
        return [say.sentence("checks.box_undefined")]
    chi2 = say("statistic.chi2", df=live["box.df"], chi2=live["box.chi2"])
    statistics = phrases.aside(
        context, say("statistic.box", m=live["box"]), chi2, phrases.p_value(context, "box")
    )
    if not box.p < LEVEL:
        return [say.sentence("checks.box_equal", "box-m", statistics=statistics)]
    unequal = say.sentence("checks.box_unequal", "box-m", statistics=statistics)
    is_linear = context.analysis.options.rule == "linear"
    return [unequal, say.sentence("checks.box_matters")] if is_linear else [unequal]


def _normality(context: Context) -> list[Sentence]:
    mardia = context.analysis.normality
    if not mardia:
        return []
    key = "checks.not_normal" if mardia.rejected else "checks.normal"
    p_values = {name: phrases.p_value(context, f"mardia.{name}") for name in ("skewness", "kurtosis")}
    return [context.say.sentence(key, "normality", **p_values)]


def _skewed(context: Context) -> list[Sentence]:
    analysis, say = context.analysis, context.say
    if not analysis.skewed:
        return []
    named: list[Text] = []
    helped: dict[str, list[int]] = {}
    for skewed in analysis.skewed:
        j = analysis.variables.index(skewed.variable)
        # Only the first figure says what it is.
        key = "format.valued" if named else "phrase.skewness"
        skewness = context.live.skewness(j, skewed.skewness)
        named.append(say(key, name=context.names.variables[j].name, value=skewness))
        if skewed.transform:
            helped.setdefault(skewed.transform, []).append(j)
    found = [say.sentence("checks.skewed", count=len(named), names=phrases.some(context, named, "variables"))]
    remedies = [
        say(
            "checks.remedy", transform=say(f"phrase.{transform}"), names=phrases.variables(context, variables)
        )
        for transform, variables in helped.items()
    ]
    return [*found, say.sentence("checks.remedies", remedies=say.join(remedies))] if remedies else found


def _outliers(context: Context) -> list[Sentence]:
    analysis, say = context.analysis, context.say
    outliers, named = analysis.validation.outliers, context.named_outliers
    if not outliers_were_sought(context):
        return []
    if not outliers.count:
        key = "no_other_outliers" if analysis.skewed else "no_outliers"
    else:
        key = "outliers" if len(named) == outliers.count else "many_outliers"
    names = phrases.individuals(context, named) if named else ()
    found = [say.sentence(f"checks.{key}", "outliers", count=context.live["outliers"], names=names)]
    if untested := [analysis.groups.index(name) for name in outliers.untested]:
        found.append(say.sentence("checks.untested", groups=phrases.groups(context, untested, "in")))
    return found
