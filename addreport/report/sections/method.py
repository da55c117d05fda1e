"""What was done, in the words of a methods section. Only what was used is described and cited."""

from collections.abc import Iterator

import numpy as np

from ...analysis.inference import LEVEL
from ...document.model import Paragraph, Sentence
from .. import phrases
from ..context import Context
from ..works import cite, year_of
from . import checks, preparation
from .draft import Draft


def build(context: Context) -> Draft:
    software = context.say.sentence(
        "method.software", version=context.live["version"], cite=cite("addreport")
    )
    paragraphs = [
        Paragraph("methods-preparation", [*preparation.sentences(context), *_fitted_steps(context)]),
        Paragraph("methods-analysis", [*_analysis(context)]),
        Paragraph(
            "methods-tests",
            [*_design(context), *_valid_tests(context), *_classical_tests(context), *_intervals(context)],
        ),
        Paragraph("methods-allocation", [*_allocation(context), *_checks(context), software]),
    ]
    tables, values = preparation.tables(context), preparation.values(context)
    return Draft("method", paragraphs, shown=["rows"], tables=tables, values=values)


def _fitted_steps(context: Context) -> Iterator[Sentence]:
    analysis, say = context.analysis, context.say
    if analysis.adjustment:
        columns = [context.names.column(column).name for column in analysis.adjustment.columns]
        yield say.sentence("method.adjusted", names=say.join(columns, len(columns)))
    if analysis.adjustment or analysis.dataset.is_transformed:
        yield say.sentence("method.original_units")
    if analysis.selection:
        yield say.sentence("method.selected", cite=cite("rencher2012"))
        if analysis.selection.capped:
            yield say.sentence("method.capped")
    if analysis.options.components:
        yield say.sentence("method.components", count=context.live["components"])


def _analysis(context: Context) -> Iterator[Sentence]:
    say, options = context.say, context.analysis.options
    yield say.sentence("method.reference", cite=cite("castillo1999"))
    yield say.sentence("method.matrices")
    yield say.sentence("method.axes")
    yield say.sentence("method.within" if context.analysis.scaling == "within" else "method.total")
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
            yield say.sentence(f"method.{kind}", column=column(grouping.column).name, count=live[kind])
            if grouping.p is not None:
                key = f"method.{kind}_found" if grouping.p < LEVEL else "method.clusters_faint"
                yield say.sentence(key, p=phrases.p_value(context, kind))
    if design.kind == "independent":
        yield say.sentence("method.independent")


def _valid_tests(context: Context) -> Iterator[Sentence]:
    analysis, say, live = context.analysis, context.say, context.live
    claims, method = analysis.claims, analysis.claims.axis_tests.method
    welch = say("method.welch_type", cite=cite("welch1947", "box1954", "brown1974"))
    if method != "untested":
        test = {
            "sign_flip": say("method.sign_flip", cite=cite("pillai1955", "liu1988", "winkler2014")),
            "welch": welch,
            "candidates": say("method.candidates"),
        }[method]
        yield say.sentence("method.overall" if context.t == 1 else "method.in_sequence", test=test)
    if claims.draws:
        yield say.sentence("method.draws", draws=live["test.draws"], seed=live["seed"])
    if claims.components:
        count = live["test.components"]
        yield say.sentence("method.tested_components", count=count, cite=cite("lauter1996"))
    test = say("method.the_same") if claims.variable_tests.method == method else welch
    if len(analysis.groups) == 2 or claims.pair_tests.method == "untested":
        yield say.sentence("method.variables", test=test)
    else:
        yield say.sentence("method.pairs_and_variables", test=test)
        yield say.sentence("method.holm", cite=year_of("holm1979"))
    if analysis.trial.study.repeated_measures:
        yield say.sentence("method.sphericity", cite=cite("huynh1976"))
    yield say.sentence("method.level")


def _classical_tests(context: Context) -> Iterator[Sentence]:
    analysis, say, live = context.analysis, context.say, context.live
    if np.isfinite(analysis.tests.wilks.p[0]):
        works = {"wilks": year_of("wilks1932"), "rao": year_of("rao1951"), "others": cite("rencher2012")}
        yield say.sentence("method.classical", **works)
    if chance := analysis.chance:
        key = analysis.design.kind if chance.method == "permutation" else "simulated"
        yield say.sentence(f"method.chance_{key}", draws=live["permutations"], seed=live["seed"])


def _intervals(context: Context) -> Iterator[Sentence]:
    analysis, say, live = context.analysis, context.say, context.live
    if np.isfinite(analysis.eigenvalue_intervals).any():
        yield say.sentence("method.interval", cite=cite("steiger2004"))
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
    key = "method.validated_anew" if analysis.adjustment or analysis.selection else "method.validated"
    yield say.sentence(key, scheme=scheme, cite=cite("lachenbruch1968"))
    yield say.sentence("method.rates", interval=year_of("wilson1927"), kappa=year_of("cohen1960"))
    if analysis.design.units:
        yield say.sentence("method.widened")
    if analysis.adjustment:
        yield say.sentence("method.leaked")


def _checks(context: Context) -> Iterator[Sentence]:
    analysis, say = context.analysis, context.say
    used = [
        *([say("method.box", cite=year_of("box1949"))] if analysis.tests.box_m else []),
        *([say("method.mardia", cite=year_of("mardia1970"))] if analysis.normality else []),
    ]
    if used and checks.rows_are_a_sample(context):
        yield say.sentence("method.assumptions", tests=say.join(used))
    if checks.outliers_were_sought(context):
        methods = set(analysis.validation.outliers.used)
        if methods == {"grubbs"}:
            yield say.sentence("method.only_grubbs", cite=year_of("grubbs1969"))
        else:
            yield say.sentence("method.outliers", cite=cite("wilks1963"))
            if "grubbs" in methods:
                yield say.sentence("method.grubbs", cite=year_of("grubbs1969"))
        yield say.sentence("method.tails")
        if analysis.skewed:
            yield say.sentence("method.unskewed")
