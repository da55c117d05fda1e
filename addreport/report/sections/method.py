"""What was done, in the words of a methods section. Only what was used is described and cited."""

from collections.abc import Iterator

from ... import __version__
from ...document.inline import Value
from ...document.model import Paragraph, Sentence
from .. import phrases
from ..context import Context
from ..works import cite, year_of
from . import checks, preparation
from .draft import Draft


def build(context: Context) -> Draft:
    software = context.say.sentence(
        "method.software", version=Value("version", (__version__,)), cite=cite("addreport")
    )
    paragraphs = [
        Paragraph("methods-preparation", [*preparation.sentences(context), *_fitted_steps(context)]),
        Paragraph("methods-analysis", [*_analysis(context)]),
        Paragraph(
            "methods-tests",
            [*_design(context), *_tests(context), *_chance(context), *_intervals(context)],
        ),
        Paragraph("methods-allocation", [*_allocation(context), *_checks(context), software]),
    ]
    tables, values = preparation.tables(context), preparation.values(context)
    return Draft("method", paragraphs, shown=["rows"], tables=tables, values=values)


def _fitted_steps(context: Context) -> Iterator[Sentence]:
    analysis, say = context.analysis, context.say
    if analysis.model.adjustment:
        columns = [context.names.column(column).name for column in context.dataset.covariate_columns]
        yield say.sentence("method.adjusted", names=say.join(columns, len(columns)))
    if analysis.model.adjustment or analysis.dataset.is_transformed:
        yield say.sentence("method.original_units")
    if analysis.selection:
        yield say.sentence("method.selected", cite=cite("rencher2012"))
        if analysis.selection.capped:
            yield say.sentence("method.capped")
    if analysis.options.components:
        yield say.sentence("method.components", count=context.live["components"])
    if context.is_shrunk:
        is_given = isinstance(analysis.options.shrink, float | int)
        how = () if is_given else say("method.ledoit", cite=year_of("ledoit2004"))
        yield say.sentence(
            "method.shrunk", gamma=context.live["shrinkage"], how=how, cite=cite("friedman1989")
        )
    if analysis.principal:
        yield say.sentence("method.pca", cite=cite("hotelling1933"))


def _analysis(context: Context) -> Iterator[Sentence]:
    say, options = context.say, context.analysis.options
    yield say.sentence("method.reference", cite=cite("castillo1999"))
    yield say.sentence("method.matrices")
    yield say.sentence("method.axes")
    yield say.sentence("method.within" if context.geometry.scaling == "within" else "method.total")
    if flipped := [context.names.axis(axis - 1) for axis in sorted(set(options.flip))]:
        yield say.sentence("method.flipped", count=len(flipped), axes=say.join(flipped))
    if context.leading_axes:
        yield say.sentence("method.read")


def _design(context: Context) -> Iterator[Sentence]:
    analysis, say, live = context.analysis, context.say, context.live
    design, column = analysis.design, context.names.column
    if design.counts:
        yield say.sentence("method.counts", rows=live["rows"], column=column(design.counts).name)
    if analysis.dataset.weights:
        yield say.sentence("method.weights", column=column(analysis.dataset.weights.column).name)
    for kind, grouping in (("clusters", design.cluster), ("blocks", design.block)):
        if grouping:
            key = "runs" if grouping.option == "serial" else kind
            name, batch_means = column(grouping.column).name, cite("schmeiser1982")
            yield say.sentence(f"method.{key}", column=name, count=live[kind], cite=batch_means)
            if grouping.found:
                yield say.sentence(f"method.{kind}_found", p=phrases.p_value(context, kind))
    if design.kind == "independent":
        yield say.sentence("method.independent")
    if terms := analysis.inference.term_tests:
        yield say.sentence("method.factor", name=context.names.factor, cite=cite("langsrud2003"))
        if terms.is_split:
            yield say.sentence("method.split")
        if context.claims.interaction:
            yield say.sentence("method.levels")


def _spread(context: Context) -> Sentence:
    say, spread, bartlett = context.say, context.analysis.inference.spread, year_of("bartlett1937")
    if spread.is_equal:
        return say.sentence(
            "method.spread_alike" if spread.reason == "alike" else "method.spread_equal", cite=bartlett
        )
    because = () if spread.reason == "declared" else say(f"method.because_{spread.reason}", cite=bartlett)
    return say.sentence("method.spread_unequal", because=because)


def _tests(context: Context) -> Iterator[Sentence]:
    inference, claims, say = context.analysis.inference, context.claims, context.say
    has_pairs = len(context.dataset.groups) > 2 and claims.pair_tests.method != "untested"
    if claims.axis_tests.method != "untested":
        works = {"wilks": year_of("wilks1932"), "rao": year_of("rao1951")}
        yield say.sentence("method.overall" if context.t == 1 else "method.in_sequence", **works)
    if context.analysis.selection:
        yield say.sentence("method.candidates")
    if context.is_shrunk:
        yield say.sentence("method.unshrunken")
    if claims.components:
        count = context.live["test.components"]
        yield say.sentence("method.tested_components", count=count, cite=cite("lauter1996"))
    yield _spread(context)
    if inference.spread.is_equal:
        yield say.sentence(
            f"method.classical_{'pairs' if has_pairs else 'variables'}", cite=cite("rencher2012")
        )
    else:
        yield from _corrected_tests(context)
    if has_pairs:
        yield say.sentence("method.holm", cite=year_of("holm1979"))
    if inference.is_repeated:
        yield say.sentence("method.sphericity", cite=cite("huynh1976"))
        yield say.sentence("method.paired")
    yield say.sentence("method.level")


def _corrected_tests(context: Context) -> Iterator[Sentence]:
    say, tests = context.say, context.analysis.inference.group_tests
    works = {
        "brown": year_of("brown1974"),
        "mehrotra": year_of("mehrotra1997"),
        "welch": year_of("welch1947"),
    }
    yield say.sentence(
        "method.corrected_two" if tests.study.r == 2 else "method.corrected_variables", **works
    )
    if len(tests.study.dataset.names) > 1:
        yield say.sentence("method.corrected")
    if tests.study.dataset.covariates or tests.study.design.block or tests.study.is_weighted:
        yield say.sentence("method.corrected_design")
    if tests.has_floor:
        yield say.sentence("method.floor")


def _chance(context: Context) -> Iterator[Sentence]:
    analysis, say, live = context.analysis, context.say, context.live
    if chance := analysis.inference.chance:
        key = analysis.design.kind if chance.method == "permutation" else "simulated"
        yield say.sentence(
            f"method.chance_{key}", draws=live["permutations"], seed=Value("seed", (str(chance.seed),))
        )


def _intervals(context: Context) -> Iterator[Sentence]:
    analysis, say, live = context.analysis, context.say, context.live
    if context.printed_intervals.any():
        yield say.sentence("method.interval", cite=year_of("steiger2004"))
    if ("distance.PAIR.low", 0, 1) in live:
        yield say.sentence("method.distance_interval", cite=cite("reiser2001"))
    if analysis.bootstrap:
        units = say(f"method.units_{analysis.design.kind}")
        resamples = live["bootstrap.resamples"]
        yield say.sentence("method.bootstrap", resamples=resamples, units=units, cite=cite("efron1979"))


def _allocation(context: Context) -> Iterator[Sentence]:
    analysis, say = context.analysis, context.say
    validation = analysis.validation
    yield say.sentence(f"method.{analysis.options.rule}", priors=context.priors_phrase())
    if validation.loo_confusion is None:
        return
    scheme = say(f"method.without_{validation.left_out}")
    if validation.folds:
        scheme = say(f"method.folds_of_{validation.left_out}", folds=context.live["loo.folds"])
    is_refitted = analysis.model.adjustment or analysis.selection or context.is_shrunk
    key = "method.validated_anew" if is_refitted else "method.validated"
    yield say.sentence(key, scheme=scheme, cite=cite("lachenbruch1968"))
    if context.dataset.steps.has_imputed and not analysis.options.components:
        yield say.sentence("method.as_measured")
    yield say.sentence("method.rates", interval=year_of("wilson1927"), kappa=year_of("cohen1960"))
    if context.options.roc:
        yield say.sentence(
            "method.auc", cite=cite("delong1988", *(["obuchowski1997"] if analysis.design.units else []))
        )
    if analysis.design.units:
        yield say.sentence("method.widened")
    if analysis.model.adjustment:
        yield say.sentence("method.leaked")


def _checks(context: Context) -> Iterator[Sentence]:
    analysis, say = context.analysis, context.say
    used = [
        *([say("method.box", cite=year_of("box1949"))] if analysis.inference.tests.box_m else []),
        *([say("method.mardia", cite=year_of("mardia1970"))] if analysis.diagnostics.normality else []),
    ]
    if used and checks.rows_are_a_sample(context):
        yield say.sentence("method.assumptions", tests=say.join(used))
    if used_tests := analysis.validation.outliers.used:
        key = "method.outliers" if "distance" in used_tests else "method.only_rosner"
        yield say.sentence(key, rosner=year_of("rosner1983"), wilks=cite("wilks1963"))
        if analysis.diagnostics.skewed:
            yield say.sentence("method.unskewed")
