"""From data and options to a Result."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..analysis.space import build_space
from ..options import AnalysisOptions, DataOptions, check_names, validate
from ..prepare.dataset import UnusableVariables
from ..prepare.load import load
from ..prepare.samples import load_samples
from .result import Result


def analyse(data: Any, group: Any = None, *, names: Sequence[str] = (), **options: Any) -> Result:
    """Descriptive discriminant analysis of a path, a pandas or polars frame, or a 2-D array.

    group, id and weights are each a column's name or a sequence with a value for every row. names are
    those of an array's columns. The other keywords are the options for reading and for the analysis.
    Raises InputError for a fault in the data or the options.
    """
    options["group"] = group
    check_names(options, DataOptions, AnalysisOptions)
    second = options.pop("supplementary", None)
    columns = {}
    for key in ("group", "id", "weights"):
        if _is_column_of(data, options.get(key)):
            options[key] = options[key].name
        elif options.get(key) is not None and not isinstance(options[key], str):
            columns[f"({key})"], options[key] = options[key], f"({key})"
    reading, settings = validate(DataOptions, options), validate(AnalysisOptions, options)
    selection = load(data, reading, reduced=settings.components is not None, names=names, extra=columns)
    while True:
        try:
            space = build_space(selection.dataset(), settings.components)
            break
        except UnusableVariables as unusable:
            selection = replace(selection, omissions=(*selection.omissions, *unusable.omissions))
    new = [] if second is None else load_samples(second, space.dataset, reading)
    files = [*space.dataset.files, *([Path(second)] if isinstance(second, str | os.PathLike) else [])]
    return Result.of(space, settings, new, files, data_options=reading)


def _is_column_of(frame: Any, series: Any) -> bool:
    """Such a series must not also be analysed as a variable under its own name."""
    name = getattr(series, "name", None)
    return (
        isinstance(name, str) and name in getattr(frame, "columns", ()) and bool(frame[name].equals(series))
    )
