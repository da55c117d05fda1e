"""Tables whose columns already have types: frames, arrays, Parquet, SPSS and Stata."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from ..common.arrays import Floats
from ..errors import InputError
from ..options import DataOptions
from .cells import as_text, name_columns
from .source import Origin, Source, split_rows

_UNUSABLE = (pl.Object, pl.Duration, pl.Binary)


def read_parquet(path: Path, name: str, _: DataOptions) -> Source:
    scan = pl.scan_parquet(path, glob=False)

    def collect(query: pl.LazyFrame) -> pl.DataFrame:
        try:
            return query.collect()
        except pl.exceptions.PolarsError as error:
            raise InputError(f"{name} does not open as Parquet ({error}). Export it again.") from None

    rows = collect(scan.select(pl.len())).item()
    return replace(_typed_source(name, rows, lambda *cut: collect(scan.slice(*cut))), files=(path,))


def read_labelled(path: Path, name: str, options: DataOptions) -> Source:
    """An SPSS or Stata file. Codes give way to their value labels."""
    import pyreadstat

    read = pyreadstat.read_dta if path.suffix.lower() == ".dta" else pyreadstat.read_sav
    try:
        frame, meta = read(str(path), output_format="polars")
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise InputError(f"{name} does not open ({error}). Save it again, or export it as CSV.") from None
    orders = {}
    grouping = {str(name).casefold() for name in (options.group, options.id) if name}
    for column, labels in meta.variable_value_labels.items():
        codes = frame[column]
        # Labels on a few values only, such as the ends of a scale, leave a measurement what it is.
        if column.casefold() in grouping or set(codes.drop_nulls().unique()) <= set(labels):
            keys = [key for key in labels if isinstance(key, str) != codes.dtype.is_numeric()]
            keys.sort()
            orders[column] = [str(labels[key]) for key in keys]
            named = as_text(codes).replace(as_text(pl.Series(keys, strict=False)), orders[column])
            frame = frame.with_columns(named)
    return replace(_frame_source(name, frame), files=(path,), category_orders=orders)


def read_object(table: Any, names: Sequence[str], extra: Mapping[str, Any]) -> Source:
    """A polars or pandas frame, a mapping of columns or a 2-D array, with further columns in extra."""
    orders: dict[str, list[str]] = {}
    if isinstance(table, pl.LazyFrame):
        table = table.collect()
    if isinstance(table, pl.DataFrame):
        columns = list(zip(table.columns, table, strict=True))
    elif hasattr(table, "items"):
        columns = [*_index_columns(table), *((str(name), column) for name, column in table.items())]
    else:
        columns = _array_columns(table, names)
    for name, column in extra.items():
        if hasattr(column, "iloc") and hasattr(table, "iloc") and not column.index.equals(table.index):
            raise InputError(f"The index of {name} is not the table's. Align them, or give plain values.")
        columns.append((name, column))
    series = []
    for name, (_, column) in zip(name_columns([name for name, _ in columns]), columns, strict=True):
        series.append(_series(name, column))
        if (categories := getattr(getattr(column, "dtype", None), "categories", None)) is not None and (
            not isinstance(column, pl.Series) or column.dtype == pl.Enum
        ):
            orders[name] = [str(category) for category in categories]
    if len(lengths := {len(column) for column in series}) != 1:
        raise InputError(f"The columns have {sorted(lengths)} values. Give each one value for every row.")
    unnamed = frozenset(column.name for column, (name, _) in zip(series, columns, strict=True) if not name)
    source = _frame_source("the table", pl.DataFrame(series))
    indexed = frozenset(column.name for column in series[: len(_index_columns(table))])
    origin: Origin = "frame" if isinstance(table, pl.DataFrame) or hasattr(table, "items") else "array"
    return replace(source, indexed=indexed, unnamed=unnamed, category_orders=orders, origin=origin)


def _index_columns(table: Any) -> list[tuple[str, Any]]:
    """The levels of a pandas index, unless they only count the rows."""
    if not hasattr(table, "iloc") or table.ndim != 2:
        return []
    levels = [table.index.get_level_values(k) for k in range(table.index.nlevels)]
    return [(str(level.name or ""), level) for level in levels if level.name or level.dtype.kind not in "iu"]


def _array_columns(table: Any, names: Sequence[str]) -> list[tuple[str, Any]]:
    try:
        array: Floats = np.ma.filled(np.ma.asarray(table, dtype=float), np.nan)
    except (TypeError, ValueError):
        array = np.empty(())
    if array.ndim not in (1, 2) or not array.size:
        raise InputError("The data must be a path, a frame, or an array of numbers with a row each.")
    # A flat array is one variable, or one new sample of several.
    array = array.reshape(1 if array.shape == (len(names),) else len(array), -1)
    names = list(map(str, names)) or [f"V{j + 1}" for j in range(array.shape[1])]
    if len(names) != array.shape[1]:
        raise InputError(f"The array has {array.shape[1]} columns. Give it {len(names)}, one for each name.")
    # Transposing a band of rows at a time stays in the cache; a column at a time does not.
    transposed = np.empty(array.shape[::-1])
    for start in range(0, len(array), 2048):
        transposed[:, start : start + 2048] = array[start : start + 2048].T
    return list(zip(names, transposed, strict=True))


def _series(name: str, column: Any) -> pl.Series:
    if isinstance(column, pl.Series):
        return column.alias(name)
    values = np.atleast_1d(column)
    if values.ndim != 1:
        raise InputError(f'"{name}" has shape {values.shape}. Give one value for every row.')
    if values.dtype.kind in "iufbU":
        return pl.Series(name, values)
    # Missing values turn into "nan", "None", "<NA>" or "NaT" here.
    texts = pl.Series(name, list(map(str, values)), pl.String)
    return texts.scatter([i for i in texts.is_in(["None", "NaT"]).arg_true() if values[i] != "None"], None)


def _frame_source(name: str, frame: pl.DataFrame) -> Source:
    return _typed_source(name, frame.height, frame.slice)


def _typed_source(name: str, rows: int, cut: Callable[[int, int], pl.DataFrame]) -> Source:
    schema = cut(0, 0).schema
    usable = [column for column, dtype in schema.items() if not dtype.is_nested() and dtype not in _UNUSABLE]
    names = name_columns(usable)
    texts = [column for column in usable if not schema[column].is_numeric() and schema[column] != pl.String]

    def plain(start: int, count: int) -> pl.DataFrame:
        cells = cut(start, count)
        if texts or len(usable) < len(schema):
            cells = cells[usable].cast(dict.fromkeys(texts, pl.String), strict=False)
        cells.columns = names
        return cells

    return Source(name, *split_rows(rows, len(names), plain), line_word="row")
