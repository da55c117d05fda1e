"""Checks of the data: equal spread, normality, skewed variables and outliers."""

from collections.abc import Iterator

from ...analysis.f_tests import LEVEL
from ...document.inline import Text, Value, joined, text
from ...document.model import Sentence
from ...document.numbers import Format, Number
from .. import phrases
from ..context import Context
from ..measures import as_measured


def sentences(context: Context) -> list[Sentence]:
    tested = [*_box(context), *_normality(context)] if rows_are_a_sample(context) else []
    return [*_caveats(context), *tested, *_skewed(context), *_outliers(context)]


def tables(context: Context) -> list[str]:
    return ["box-m", "normality", "outliers"] if rows_are_a_sample(context) else ["outliers"]


def rows_are_a_sample(context: Context) -> bool:
    """Box's and Mardia's tests hold their level only for like individuals of equal weight, on fixed axes."""
    analysis = context.analysis
    return not (analysis.design.units or analysis.factor or context.dataset.weights or context.is_shrunk)


def _caveats(context: Context) -> Iterator[Sentence]:
    say, names, dataset = context.say, context.names, context.dataset
    for caveat in context.analysis.caveats:
        lost, parts = caveat.lost, []
        if lost.axis:
            parts.append(say("checks.lost_axis", axis=names.axis(lost.axis - 1)))
        if lost.pairs:
            first, second = (names.spoken_groups[dataset.groups.index(name)] for name in lost.pairs[0])
            parts.append(say("checks.lost_pairs", count=len(lost.pairs), first=first, second=second))
        if lost.variables:
            shown = phrases.variables(context, [dataset.names.index(name) for name in lost.variables])
            parts.append(say("checks.lost_variables", count=len(lost.variables), names=shown))
        key = "checks.caveat_serial" if caveat.option == "serial" else "checks.caveat"
        column = phrases.columns(context, [caveat.column])
        listed = joined(say.pattern("writer.semicolon"), parts)
        yield say.sentence(key, column=column, lost=listed)


def _box(context: Context) -> list[Sentence]:
    say, live, box = context.say, context.live, context.analysis.inference.tests.box_m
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
    key = (
        "checks.box_matters" if context.analysis.inference.spread.is_equal else "checks.box_matters_corrected"
    )
    return [unequal, say.sentence(key)] if is_linear else [unequal]


def _normality(context: Context) -> list[Sentence]:
    mardia = context.analysis.diagnostics.normality
    if not mardia:
        return []
    key = "checks.not_normal" if mardia.rejected else "checks.normal"
    p_values = {name: phrases.p_value(context, f"mardia.{name}") for name in ("skewness", "kurtosis")}
    return [context.say.sentence(key, "normality", **p_values)]


def _skewed(context: Context) -> list[Sentence]:
    analysis, say = context.analysis, context.say
    if not analysis.diagnostics.skewed:
        return []
    named: list[Text] = []
    helped: dict[str, list[int]] = {}
    for skewed in analysis.diagnostics.skewed:
        j = analysis.dataset.names.index(skewed.variable)
        # Only the first figure says what it is.
        key = "format.valued" if named else "phrase.skewness"
        skewness = Value(
            context.live.spelt("skewness.VARIABLE", j),
            Number(skewed.skewness, context.live.formats["statistic"]),
        )
        named.append(say(key, name=context.names.variables[j].bare, value=skewness))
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
    if not outliers.used:
        return []
    key = (
        "no_outliers"
        if not outliers.count
        else "outliers"
        if len(named) == outliers.count
        else "many_outliers"
    )
    names = say.join([_outlier(context, i) for i in range(len(named))])
    found = [say.sentence(f"checks.{key}", "outliers", count=context.live["outliers"], names=names)]
    if untested := [analysis.dataset.groups.index(name) for name in outliers.untested]:
        found.append(say.sentence("checks.untested", groups=phrases.groups(context, untested, "in")))
    return found


def _outlier(context: Context, i: int) -> Text:
    outliers = context.analysis.validation.outliers
    numbers = {
        "value": Number(outliers.values[i], as_measured(outliers.values[i])),
        "deviation": Number(abs(outliers.deviations[i]), Format("fixed", 1)),
        "distance": Number(outliers.distances[i], context.live.formats["statistic"]),
    }
    values = {word: Value(f"outlier.{i + 1}.{word}", number) for word, number in numbers.items()}
    variable = context.names.measured[context.dataset.names.index(outliers.variables[i])]
    key = (
        "discordant"
        if outliers.methods[i] == "distance"
        else "above"
        if outliers.deviations[i] > 0
        else "below"
    )
    return context.say(
        f"checks.{key}",
        name=phrases.individuals(context, [outliers.labels[i]]),
        variable=variable.bare,
        value=joined("\u00a0", [text(values["value"]), variable.unit]),
        deviation=values["deviation"],
        distance=values["distance"],
    )
