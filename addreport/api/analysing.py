"""From data and options to a Result."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from msgspec import structs

from ..analysis.space import Space, build_space
from ..errors import InputError
from ..options import AnalysisOptions, DataOptions, PreparingOptions, check_names, validate
from ..prepare.dataset import UnusableVariables
from ..prepare.load import Plan, make_plan, opened
from ..prepare.preparing import prepare
from ..prepare.samples import with_second_table
from ..tidy import Decision, Table, tidy
from .result import Result

# These name a column, or are one.
_COLUMN_OPTIONS = ("group", "id", "weights", "counts", "cluster", "block", "average")


def analyse(data: Any, group: Any = None, *, names: Sequence[str] = (), **options: Any) -> Result:
    """Descriptive discriminant analysis of a path, a pandas or polars frame, or a 2-D array.

    group, id, weights, counts, cluster, block and average are each a column's name or a sequence with a
    value for every row. names are those of an array's columns. The other keywords are the options for
    reading, for preparing and for the analysis.
    Raises InputError for a fault in the data or the options.
    """
    options["group"] = group
    check_names(options, DataOptions, PreparingOptions, AnalysisOptions)
    second = options.pop("supplementary", None)
    columns = _columns_given_apart(data, options)
    reading, settings = validate(DataOptions, options), validate(AnalysisOptions, options)
    preparing = validate(PreparingOptions, options)
    if second is None and reading.supplementary_sheet:
        second = _workbook_of(data)
    # A sheet of another workbook says nothing of which sheet holds the data.
    first = reading if second is data else structs.replace(reading, supplementary_sheet=None)
    with opened(data, first, names, columns) as source:
        plan = make_plan(source, reading, preparing, settings)
        table = tidy(source, reading, plan.wanted)
    space = _fit(table, plan, settings)
    if second is not None:
        space = replace(space, dataset=with_second_table(space.dataset, second, reading.supplementary_sheet))
    return Result.of(space, settings, [], space.dataset.files, data_options=reading)


def _fit(table: Table, plan: Plan, settings: AnalysisOptions) -> Space:
    unusable: list[Decision] = []
    while True:
        try:
            return build_space(prepare(table, plan, unusable), settings.components)
        except UnusableVariables as found:
            unusable += found.decisions


def _workbook_of(data: Any) -> Any:
    if not isinstance(data, str | os.PathLike) or os.fspath(data) == "-":
        raise InputError("--supplementary-sheet needs a workbook. Name its file with --supplementary.")
    return data


def _columns_given_apart(data: Any, options: dict[str, Any]) -> dict[str, Any]:
    """Takes sequences out of the options, and leaves the names that they will go by."""
    columns = {}
    for key in _COLUMN_OPTIONS:
        if _is_column_of(data, options.get(key)):
            options[key] = options[key].name
        elif options.get(key) is not None and not isinstance(options[key], str):
            columns[f"({key})"], options[key] = options[key], f"({key})"
    return columns


def _is_column_of(frame: Any, series: Any) -> bool:
    """Such a series must not also be analysed as a variable under its own name."""
    name = getattr(series, "name", None)
    return (
        isinstance(name, str) and name in getattr(frame, "columns", ()) and bool(frame[name].equals(series))
    )
