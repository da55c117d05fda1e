"""From data and options to a Result."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Unpack

import numpy as np
from msgspec.structs import replace

from ..analysis.analysis import Analysis, analyse_models
from ..analysis.feasibility import unusable_variables
from ..analysis.fitting import fit_dataset, models_of
from ..common.parallel import sharing_cores
from ..errors import InputError
from ..options import AnalysisOptions, DataOptions, PreparingOptions, check_names, validate
from ..prepare.load import Plan, make_plan, opened, paths_of
from ..prepare.preparing import prepare
from ..prepare.samples import with_second_table
from ..read.source import Source
from ..tidy import Decision, TidyTable, tidy
from .keywords import AnalyseKeywords
from .result import Result
from .variants import compare, in_variant, options_of, pinned, read_once

# These name a column, or are one.
_COLUMN_OPTIONS = ("group", "id", "weights", "counts", "cluster", "serial", "block", "factor", "average")


def analyse(
    data: Any, group: Any = None, *, names: Sequence[str] = (), **keywords: Unpack[AnalyseKeywords]
) -> Result:
    """Descriptive discriminant analysis of a path, a pandas or polars frame, or a 2-D array.

    group, id, weights, counts, cluster, serial, block, factor and average are each a column's name or a
    sequence with a value for every row. group may also list several columns. names are those of an array's
    columns. The other keywords are the options for reading, for preparing and for the analysis.
    Raises InputError for a fault in the data or the options.
    """
    options: dict[str, Any] = {**keywords, "group": group}
    check_names(options, DataOptions, PreparingOptions, AnalysisOptions)
    second = options.pop("supplementary", None)
    columns = _columns_given_apart(data, options)
    reading, variants = validate(DataOptions, options), validate(PreparingOptions, options).variants
    if reading.supplementary_sheet and _is_same_file(data, data if second is None else second):
        if reading.supplementary_sheet.casefold() in map(str.casefold, reading.sheet or ()):
            raise InputError(
                "--supplementary-sheet names the sheet of the data. Name that of the new samples."
            )
        second = data
    elif reading.supplementary_sheet and second is None:
        raise InputError("--supplementary-sheet needs a workbook. Name its file with --supplementary.")
    else:
        # A sheet of another workbook says nothing of which sheet holds the data.
        reading = replace(reading, supplementary_sheet=None)
    with opened(data, reading, names, columns) as source:
        plan = make_plan(source, options)
        variant_plans = {}
        for name, changes in variants.items():
            with in_variant(name):
                variant_plans[name] = make_plan(source, options_of(changes, options))
        table, variant_tables = _tables(source, plan, variant_plans)
    with sharing_cores(len(table.chunks)):
        analysis = _analysed(table, plan, second)
    compared = []
    for name, changes in variants.items():
        with in_variant(name):
            variant = _analysed(variant_tables.pop(name), variant_plans[name])
        compared.append(compare(name, changes, variant, analysis))
    return Result(replace(analysis, variants=tuple(compared)))


def _tables(
    source: Source, main: Plan, variants: Mapping[str, Plan]
) -> tuple[TidyTable, dict[str, TidyTable]]:
    """The main table also serves each variant that gives every column the same part."""
    consulted = tuple(dict.fromkeys(c.column for plan in (main, *variants.values()) for c in plan.where))
    main_wanted = replace(main.wanted, consulted=consulted)
    needs = {
        name: (plan.reading, replace(plan.wanted, consulted=consulted)) for name, plan in variants.items()
    }
    if set(needs.values()) - {(main.reading, main_wanted)}:
        source = read_once(source, variants.values())
    table = tidy(source, main.reading, main_wanted, main.options)
    made, tables = {(main.reading, main_wanted): table}, {}
    for name, (reading, wanted) in needs.items():
        if (reading, wanted) not in made:
            with in_variant(name):
                steps = variants[name].options
                made[reading, wanted] = tidy(source, pinned(reading, main.reading, table), wanted, steps)
        tables[name] = made[reading, wanted]
    return table, tables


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


def _is_same_file(first: Any, second: Any) -> bool:
    """Standard input is not, since it can be read only once."""
    if not all(isinstance(data, str | os.PathLike) and os.fspath(data) != "-" for data in (first, second)):
        return False
    return Path(first).resolve() == Path(second).resolve()


def _columns_given_apart(data: Any, options: dict[str, Any]) -> dict[str, Any]:
    """Takes sequences out of the options, and leaves the names that they will go by."""
    if _are_column_names(options["group"], data):
        options["group"] = ",".join(options["group"])
    columns = {}
    for key in _COLUMN_OPTIONS:
        if _is_column_of(data, options.get(key)):
            options[key] = options[key].name
        elif options.get(key) is not None and not isinstance(options[key], str):
            columns[f"({key})"], options[key] = options[key], f"({key})"
    return columns


def _are_column_names(group: Any, data: Any) -> bool:
    """Groups repeat a value, and a list of columns does not."""
    is_text = isinstance(group, list | tuple) and all(isinstance(name, str) for name in group)
    is_array = isinstance(data, np.ndarray | list | tuple) and not paths_of(data)
    return is_text and len(set(group)) == len(group) > 0 and not is_array


def _is_column_of(frame: Any, series: Any) -> bool:
    """Such a series must not also be analysed as a variable under its own name."""
    name = getattr(series, "name", None)
    return (
        isinstance(name, str) and name in getattr(frame, "columns", ()) and bool(frame[name].equals(series))
    )
