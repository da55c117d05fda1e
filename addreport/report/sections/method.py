"""What was done, in the words of a methods section. Only what was used is described and cited."""

from collections.abc import Iterator
from copy import copy
from itertools import chain

from ... import __version__
from ...common.text import word_set
from ...document.inline import Value
from ...document.model import Paragraph, Sentence
from .. import phrases
from ..context import Context
from ..language import Filling, Language
from ..works import cite, year_of
from . import checks, preparation
from .draft import Draft

# The short methods leave out the first of these, and have the language's [brief] words for the second.
_DETAILS = word_set(
    "matrices axes total within read read_within original_units capped pca independent level levels holm "
    "paired corrected_design floor distance_interval rates unweighted widened doubled leaked stretched "
    "as_measured auc unskewed spread_of_cells within_cells imputed_pairs"
)
_SHORTENED = word_set(
    "reference overall in_sequence tested_components spread_alike spread_unequal classical_pairs corrected "
    "corrected_variables chance_independent interval linear assumptions outliers only_rosner"
)


class _Step:
    """A sentence of the methods, before it is known which form of them it goes into."""

    def __init__(self, key: str, /, **values: Filling) -> None:
        self.key, self.values = key, values

    @property
    def brief_key(self) -> str:
        return f"{'brief' if self.key in _SHORTENED else 'method'}.{self.key}"


def build(context: Context) -> Draft:
    prepared, general = preparation.sentences(context), copy(context)
    general.say = Language(context.options.language, context.convention)
    steps, general_steps = _steps(context), _steps(general)

    def said(key: str, step: _Step, general_step: _Step) -> Sentence:
        by = step.values.get("by")
        return Sentence(
            context.say.sentence(key, **step.values).text,
            general.say.sentence(key, **general_step.values | {"by": ()}).text,
            context.say("method.grouping", by=by) if by else (),
        )

    pairs = {name: list(zip(steps[name], general_steps[name], strict=True)) for name in steps}
    full = [Paragraph(name, [said(f"method.{pair[0].key}", *pair) for pair in pairs[name]]) for name in pairs]
    brief = [said(pair[0].brief_key, *pair) for pair in chain(*pairs.values()) if pair[0].key not in _DETAILS]
    opening = Paragraph("methods-preparation", prepared)
    tables, values = preparation.tables(context), preparation.values(context)
    short = [opening, Paragraph("methods-brief", brief)]
    return Draft("method", [opening, *full], shown=["rows"], brief=short, tables=tables, values=values)


def _steps(context: Context) -> dict[str, list[_Step]]:
    software = _Step("software", version=Value("version", (__version__,)), cite=cite("addreport"))
    return {
        "methods-analysis": [*_analysis(context), *_fitted_steps(context)],
        "methods-tests": [*_design(context), *_tests(context), *_chance(context), *_intervals(context)],
        "methods-allocation": [*_allocation(context), *_checks(context), software],
    }


def _fitted_steps(context: Context) -> Iterator[_Step]:
    analysis, say = context.analysis, context.say
    if analysis.model.adjustment:
        yield _Step("adjusted", names=phrases.columns(context, context.dataset.covariate_columns))
    if analysis.model.adjustment or analysis.dataset.is_transformed:
        yield _Step("original_units")
    if analysis.selection:
        yield _Step("selected", cite=cite("rencher2012"))
        crossed = [each.column for each in (analysis.design.block, analysis.factor) if each]
        if crossed:
            yield _Step("selected_unaware", names=phrases.columns(context, crossed))
        if analysis.selection.capped:
            yield _Step("capped")
    if analysis.options.components:
        yield _Step("components", count=context.live["components"])
    if context.is_shrunk:
        is_given = isinstance(analysis.options.shrink, float | int)
        how = () if is_given else say("method.ledoit", cite=year_of("ledoit2004"))
        yield _Step("shrunk", gamma=context.live["shrinkage"], how=how, cite=cite("friedman1989"))
    if analysis.principal:
        yield _Step("pca", cite=cite("hotelling1933"))


def _analysis(context: Context) -> Iterator[_Step]:
    say, options = context.say, context.analysis.options
    scaling = say(f"brief.{context.geometry.scaling}")
    yield _Step("reference", by=phrases.defined_by(context), scaling=scaling, cite=cite("castillo1999"))
    if context.convention.discusses_lambda:
        yield from (_Step("matrices"), _Step("axes"))
    yield _Step("within" if context.geometry.scaling == "within" else "total")
    if flipped := [context.names.axis(axis - 1) for axis in sorted(set(options.flip))]:
        yield _Step("flipped", count=len(flipped), axes=say.join(flipped))
    if context.leading_axes:
        yield _Step("read_within" if context.loadings[1] == "structure" else "read")


def _design(context: Context) -> Iterator[_Step]:
    analysis, live = context.analysis, context.live
    design, column = analysis.design, context.names.column
    if design.counts:
        yield _Step("counts", rows=live["rows"], column=column(design.counts).bare)
    if analysis.dataset.weights:
        yield _Step("weights", column=phrases.columns(context, [analysis.dataset.weights.column]))
    for kind, grouping in (("clusters", design.cluster), ("blocks", design.block)):
        if grouping:
            key = "runs" if grouping.option == "serial" else kind
            if key != "runs" and phrases.is_named_by(context, grouping.column, kind):
                key = f"named_{kind}"
            name, batch_means = column(grouping.column).bare, cite("schmeiser1982")
            yield _Step(f"{key}", column=name, count=live[kind], cite=batch_means)
            if grouping.found:
                yield _Step(f"{kind}_found", p=phrases.p_value(context, kind))
    if design.kind == "independent":
        yield _Step("independent")
    if terms := analysis.inference.term_tests:
        yield _Step("factor", name=context.names.factor.bare, cite=cite("langsrud2003"))
        if terms.is_split:
            yield _Step("split")
        if context.claims.interaction:
            yield _Step("levels")


def _spread(context: Context) -> _Step:
    say, spread, bartlett = context.say, context.analysis.inference.spread, year_of("bartlett1937")
    if spread.is_equal:
        return _Step("spread_alike" if spread.reason == "alike" else "spread_equal", cite=bartlett)
    because = () if spread.reason == "declared" else say(f"method.because_{spread.reason}", cite=bartlett)
    return _Step("spread_unequal", because=because)


def _tests(context: Context) -> Iterator[_Step]:
    inference, claims = context.analysis.inference, context.claims
    has_pairs = len(context.dataset.groups) > 2 and claims.pair_tests.method != "untested"
    if claims.axis_tests.method != "untested":
        works = {"wilks": year_of("wilks1932"), "rao": year_of("rao1951")}
        yield _Step("overall" if context.t == 1 else "in_sequence", **works)
    if context.analysis.selection:
        yield _Step("candidates")
    if context.is_shrunk:
        yield _Step("unshrunken")
    if claims.components:
        count = context.live["test.components"]
        key = "second_test" if inference.group_tests.is_second else "tested_components"
        yield _Step(key, count=count, cite=cite("lauter1996"))
    yield _spread(context)
    if context.analysis.factor and inference.spread.reason not in ("declared", "weights"):
        yield _Step("spread_of_cells")
    if inference.spread.is_equal:
        yield _Step(
            f"classical_{'pairs' if has_pairs else 'variables'}",
            cite=cite("rencher2012"),
            holm=year_of("holm1979"),
        )
    else:
        yield from _corrected_tests(context)
    if has_pairs:
        if context.dataset.steps.has_imputed:
            yield _Step("imputed_pairs")
        yield _Step("holm", cite=year_of("holm1979"))
    if inference.is_repeated:
        yield _Step("sphericity", cite=cite("huynh1976"))
    if inference.group_tests.sphericity:
        yield _Step("paired")
    yield _Step("level")


def _corrected_tests(context: Context) -> Iterator[_Step]:
    tests = context.analysis.inference.group_tests
    works = {
        "brown": year_of("brown1974"),
        "mehrotra": year_of("mehrotra1997"),
        "welch": year_of("welch1947"),
        "holm": year_of("holm1979"),
    }
    yield _Step("corrected_two" if tests.study.r == 2 else "corrected_variables", **works)
    if len(tests.study.dataset.names) > 1:
        yield _Step("corrected")
    if tests.study.dataset.covariates or tests.study.design.block or tests.study.is_weighted:
        yield _Step("corrected_design")
    if tests.has_floor:
        yield _Step("floor")


def _chance(context: Context) -> Iterator[_Step]:
    analysis, live = context.analysis, context.live
    if chance := analysis.inference.chance:
        key: str = analysis.design.kind if chance.method == "permutation" else "simulated"
        if key == "independent" and not context.convention.discusses_lambda:
            key = "unquoted"
        yield _Step(f"chance_{key}", draws=live["permutations"], seed=Value("seed", (str(chance.seed),)))


def _intervals(context: Context) -> Iterator[_Step]:
    analysis, say, live = context.analysis, context.say, context.live
    if context.printed_intervals.any():
        yield _Step("interval", cite=year_of("steiger2004"))
    if ("distance.PAIR.low", 0, 1) in live:
        yield _Step("distance_interval", cite=cite("reiser2001"))
    if analysis.bootstrap:
        units = say(f"method.units_{analysis.design.kind}")
        resamples = live["bootstrap.resamples"]
        yield _Step("bootstrap", resamples=resamples, units=units, cite=cite("efron1979"))


def _allocation(context: Context) -> Iterator[_Step]:
    analysis, say = context.analysis, context.say
    validation = analysis.validation
    yield _Step(f"{analysis.options.rule}", priors=context.priors_phrase())
    if validation.loo_confusion is None:
        return
    scheme = say(f"method.without_{validation.left_out}")
    if validation.folds:
        scheme = say(f"method.folds_of_{validation.left_out}", folds=context.live["loo.folds"])
    is_refitted = analysis.model.adjustment or analysis.selection or context.is_shrunk
    key = "validated_anew" if is_refitted else "validated"
    yield _Step(key, scheme=scheme, cite=cite("lachenbruch1968"))
    if context.dataset.steps.has_imputed and not analysis.options.components:
        yield _Step("as_measured")
    if analysis.dataset.weights:
        yield _Step("unweighted")
    yield _Step("rates", interval=year_of("wilson1927"), kappa=year_of("cohen1960"))
    if validation.is_unsteady:
        yield _Step("doubled")
    if context.options.roc:
        yield _Step("auc", cite=cite("delong1988", *(["obuchowski1997"] if analysis.design.units else [])))
    if analysis.design.units:
        yield _Step("widened")
    if analysis.model.adjustment:
        yield _Step("leaked")
    if analysis.geometry.stretch > 1 and len(analysis.supplementary.lines):
        yield _Step("stretched")


def _checks(context: Context) -> Iterator[_Step]:
    analysis, say = context.analysis, context.say
    used = [
        *([say("method.box", cite=year_of("box1949"))] if analysis.inference.tests.box_m else []),
        *([say("method.mardia", cite=year_of("mardia1970"))] if analysis.diagnostics.normality else []),
    ]
    if used and checks.rows_are_a_sample(context):
        authors = ["Box"] * bool(analysis.inference.tests.box_m) + ["Mardia"] * bool(
            analysis.diagnostics.normality
        )
        yield _Step("assumptions", tests=say.join(used), count=len(used), authors=say.join(authors))
    if used_tests := analysis.validation.outliers.used:
        key = "outliers" if "distance" in used_tests else "only_rosner"
        yield _Step(key, rosner=year_of("rosner1983"), wilks=cite("wilks1963"))
        if analysis.diagnostics.are_within_cells:
            yield _Step("within_cells")
        if analysis.diagnostics.skewed:
            yield _Step("unskewed")
