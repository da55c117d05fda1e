"""From data and options to a Result."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, Unpack

from msgspec.structs import replace

from ..analysis.analysis import Analysis, analyse_models
from ..analysis.feasibility import unusable_variables
from ..analysis.fitting import fit_dataset, models_of
from ..common.parallel import sharing_cores
from ..errors import InputError
from ..options import AnalysisOptions, DataOptions, PreparingOptions, ReportOptions, check_names, validate
from ..prepare.load import Plan, make_plan
from ..prepare.pipeline import prepare
from ..prepare.samples import with_second_table
from ..tidy import Decision, TidyTable, Wanted
from .inputs import Inputs, inputs_of
from .keywords import AnalyseKeywords
from .outlook import Outlook, look_ahead
from .result import Result
from .variants import compare, in_variant, options_of, pinned

# These take time and raise no question, so a run that only looks ahead does without them.
WITHOUT_RESAMPLING = {"permutations": 0, "bootstrap": 0, "cross_validate": False}


def analyse(
    data: Any, group: Any = None, *, names: Sequence[str] = (), **keywords: Unpack[AnalyseKeywords]
) -> Result:
    """Descriptive discriminant analysis of a path, a pandas or polars frame, or a 2-D array.

    group, id, weights, counts, cluster, serial, block, factor and average are each a column's name or a
    sequence with a value for every row. group and average may also list several columns. names are those of
    an array's columns. The other keywords are the options for reading, for preparing and for the analysis.
    Raises InputError for a fault in the data or the options, with every question that the run has.
    """
    outlook = foresee(data, {**keywords, "group": group}, names)
    if outlook.questions:
        raise outlook.as_error()
    assert outlook.analysis
    return Result(outlook.analysis)


def foresee(data: Any, options: Mapping[str, Any], names: Sequence[str] = ()) -> Outlook:
    """The analysis; or the questions of all its stages, and the analysis that their first answers give."""
    if misplaced := [name for name in options if name in ReportOptions.__struct_fields__]:
        raise InputError(f'"{misplaced[0]}" concerns the pages. Give it to write_report.')
    check_names(options, DataOptions, PreparingOptions, AnalysisOptions)
    with inputs_of(data, names, options) as inputs:
        try:
            return Outlook((), _run(inputs, inputs.options))
        except InputError as error:
            if not (asked := error.questions):
                raise
        again = partial(_run, inputs, may_be_repeated=True)
        return look_ahead(again, inputs.options | WITHOUT_RESAMPLING, asked)


def with_variants(inputs: Inputs) -> tuple[Analysis, dict[str, Analysis]]:
    """The analysis, and the whole of each of its variants."""
    variants: dict[str, Analysis] = {}
    return _run(inputs, inputs.options, kept=variants), variants


def _run(
    inputs: Inputs,
    options: Mapping[str, Any],
    *,
    may_be_repeated: bool = False,
    kept: dict[str, Analysis] | None = None,
) -> Analysis:
    """kept receives each variant whole."""
    source = inputs.source(validate(DataOptions, options))
    main = make_plan(source, options)
    plans = {}
    for name, changes in main.options.variants.items():
        with in_variant(name):
            plans[name] = make_plan(source, options_of(changes, options))
    # With every filter's column in it, the main table serves each variant that changes no column's part.
    consulted = tuple(dict.fromkeys(c.column for plan in (main, *plans.values()) for c in plan.where))

    def need(plan: Plan) -> tuple[DataOptions, Wanted]:
        return plan.reading, replace(plan.wanted, consulted=consulted)

    if may_be_repeated or any(need(plan) != need(main) for plan in plans.values()):
        inputs.keep_rows([main, *plans.values()])
    table = inputs.table(*need(main), main)
    with sharing_cores(len(table.chunks)):
        analysis = _analysed(table, main, inputs.second_table(main.reading))
    compared = []
    for name, plan in plans.items():
        changes, (reading, wanted) = main.options.variants[name], need(plan)
        with in_variant(name, options_of(changes, options)):
            is_alike = need(plan) == need(main)
            own = table if is_alike else inputs.table(pinned(reading, main.reading, table), wanted, plan)
            variant = _analysed(own, plan)
        compared.append(compare(name, changes, variant, analysis))
        if kept is not None:
            kept[name] = variant
    return replace(analysis, variants=tuple(compared))


def _analysed(table: TidyTable, plan: Plan, second: Any = None) -> Analysis:
    """second is a further table, of new samples."""
    unusable: list[Decision] = []
    fitted = fit_dataset(prepare(table, plan), plan.design)
    # Preparing again without such variables brings back the rows that only they lacked.
    while found := unusable_variables(fitted.dataset, fitted.model):
        unusable += found
        fitted = fit_dataset(prepare(table, plan, unusable), plan.design)
    models = models_of(fitted, plan.design)
    if second is not None:
        models = models.with_dataset(with_second_table(models.analysed.dataset, second))
    return analyse_models(models, plan.design)
