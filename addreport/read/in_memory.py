"""Tables in memory: polars and pandas frames, mappings of columns, and arrays."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta
from typing import Any

import numpy as np
import polars as pl
from msgspec.structs import replace

from ..common.arrays import Floats
from ..common.parallel import in_parallel
from ..errors import InputError
from .cell_text import name_columns
from .source import Block, Hint, Source, block_rows, head_rows
from .typed import frame_source, with_categories

Columns = list[tuple[str, Any]]
_NAME = "the table"
# Transposing so many numbers at a time stays in the processor's cache.
_BAND_CELLS = 16_384
# The types that stand in for Python values which are neither numbers nor text.
_STAND_INS: dict[Any, Any] = {
    timedelta: pl.Duration,
    bytes: pl.Binary,
    list | tuple | set | dict | np.ndarray: pl.List(pl.Null),
    complex: pl.Object,
}


def read_object(table: Any, names: Sequence[str], extra: Mapping[str, Any]) -> Source:
    """A polars or pandas frame, a mapping of columns or a 2-D array, with further columns in extra."""
    for name, column in extra.items():
        if hasattr(column, "iloc") and hasattr(table, "iloc") and not column.index.equals(table.index):
            raise InputError(f"The index of {name} is not the table's. Align them, or give plain values.")
    if isinstance(table, pl.LazyFrame):
        table = table.collect()
    if isinstance(table, pl.DataFrame):
        return read_columns(_NAME, [*zip(table.columns, table, strict=True), *extra.items()])
    if not hasattr(table, "items"):
        return _read_array(table, names, extra)
    index = _index_columns(table)
    source = read_columns(
        _NAME, [*index, *((str(key), column) for key, column in table.items()), *extra.items()]
    )
    indexed = frozenset(name_columns([name for name, _ in index]))
    numbers_rows = hasattr(table, "iloc") and table.ndim == 2 and not index and table.index.nlevels == 1
    has_index = numbers_rows and not table.index.hasnans
    return replace(source, indexed=indexed, index=np.array(table.index, np.int64) if has_index else None)


def read_columns(name: str, columns: Columns) -> Source:
    names = name_columns([name for name, _ in columns])
    series = [_series(name, column) for name, (_, column) in zip(names, columns, strict=True)]
    _check_lengths({len(column) for column in series})
    source = frame_source(name, pl.DataFrame(series))
    for column, (_, values) in zip(names, columns, strict=True):
        if (dtype := getattr(values, "dtype", None)) is not None and hasattr(dtype, "ordered"):
            source = with_categories(source, column, dtype.categories.tolist(), ordered=dtype.ordered)
    unnamed = frozenset(new for new, (old, _) in zip(names, columns, strict=True) if not old)
    given = {column: values for column, (_, values) in zip(names, columns, strict=True)}
    return replace(source, unnamed=unnamed, given=given, origin="frame")


def _check_lengths(lengths: set[int]) -> None:
    if len(lengths) != 1:
        raise InputError(f"The columns have {sorted(lengths)} values. Give each one value for every row.")


def _index_columns(table: Any) -> Columns:
    """The levels of a pandas index, unless they only count the rows."""
    if not hasattr(table, "iloc") or table.ndim != 2:
        return []
    levels = [table.index.get_level_values(k) for k in range(table.index.nlevels)]
    return [(str(level.name or ""), level) for level in levels if level.name or level.dtype.kind not in "iu"]


def _series(name: str, column: Any) -> pl.Series:
    if isinstance(column, pl.Series):
        return column.alias(name)
    if hasattr(getattr(column, "dtype", None), "ordered"):
        # Only the categories are converted, and not every row.
        codes = pl.Series(np.asarray(getattr(column, "cat", column).codes))
        return _series(name, column.dtype.categories).gather(codes.set(codes < 0, None))
    try:
        values = np.atleast_1d(column)
    except ValueError:
        values = np.fromiter(column, object)
    if values.ndim != 1:
        raise InputError(f'"{name}" has shape {values.shape}. Give one value for every row.')
    if values.dtype.kind == "S":
        # How HDF5 and older NumPy code keep labels.
        values = np.char.decode(values, "utf-8", "backslashreplace")
    if values.dtype.kind in "iufbU":
        cells = pl.Series(name, np.asarray(values, values.dtype.newbyteorder("=")))
        return (
            cells.scatter(np.flatnonzero(np.ma.getmask(values)), None) if np.ma.is_masked(values) else cells
        )
    if values.dtype.kind in "mM":
        return pl.Series(name, values.astype(f"{values.dtype.kind}8[us]"))
    return _from_objects(name, values.tolist())


def _from_objects(name: str, values: list[Any]) -> pl.Series:
    types = set(map(type, values))
    if types <= {str, type(None)}:
        return pl.Series(name, values, pl.String)
    for python_type, stand_in in _STAND_INS.items():
        if any(issubclass(found, python_type) for found in types):
            return pl.Series(name, [None] * len(values), stand_in)
    # The missing values of Python and pandas, which a text that happens to be "None" is not.
    texts = [value if isinstance(value, str) else _unless_missing(str(value)) for value in values]
    return pl.Series(name, texts, pl.String)


def _unless_missing(text: str) -> str | None:
    return None if text in ("None", "nan", "<NA>", "NaT") else text


def _read_array(table: Any, names: Sequence[str], extra: Mapping[str, Any]) -> Source:
    """The numbers are copied once, a block at a time, into the layout that the analysis works on."""
    array = _numbers(table)
    # A flat array is one variable, or one new sample of several.
    array = array.reshape(1 if array.shape == (len(names),) else len(array), -1)
    rows, width = array.shape
    given = [str(name) for name in names] or [f"V{j + 1}" for j in range(width)]
    if len(given) != width:
        raise InputError(f"The array has {width} columns. Give it {len(given)}, one for each name.")
    # The further columns are named first, so that they keep their names.
    variables = name_columns([*extra, *given])[len(extra) :]
    others = read_columns(_NAME, list(extra.items())) if extra else None
    beside = others.whole().cells if others else pl.DataFrame()
    _check_lengths({rows, *map(len, beside)})
    # Each batch has a fixed cost, and an array's are all in memory anyway.
    first, step = head_rows(width), 2 * block_rows(width)

    def block(start: int, stop: int, memory: Floats) -> Block:
        matrix = _transposed(array[start:stop], memory)
        cells = pl.from_numpy(matrix.T, variables, orient="row").hstack(beside[start:stop].get_columns())
        return Block(np.arange(start + 1, start + 1 + cells.height, dtype=np.int32), cells, matrix)

    def rest(_: Hint) -> Iterator[Block]:
        # One allocation is faster than many, because the system backs it with larger pages.
        memory = np.empty(array.size)
        starts = range(first, rows, step)
        return in_parallel(lambda start: block(start, start + step, memory[start * width :]), starts)

    head = block(0, first, np.empty(first * width))
    if others:
        return replace(others, head=head, rest=rest, origin="array")
    return Source(_NAME, head, rest, line_word="row", origin="array")


def _numbers(table: Any) -> Floats:
    try:
        array = np.asanyarray(table)
        if array.dtype.kind not in "iufbc" or np.ma.is_masked(array):
            array = np.ma.filled(array.astype(float), np.nan)
    except (TypeError, ValueError):
        array = np.empty(())
    if array.ndim not in (1, 2) or not array.size or array.dtype.kind == "c":
        raise InputError("The data must be a path, a frame, or an array of numbers with a row each.")
    return np.asarray(array)


def _transposed(rows: Floats, memory: Floats) -> Floats:
    matrix = memory[: rows.size].reshape(rows.shape[::-1])
    band = len(rows) if rows.strides[0] < rows.strides[1] else max(64, _BAND_CELLS // rows.shape[1])
    for start in range(0, len(rows), band):
        matrix[:, start : start + band] = rows[start : start + band].T
    return matrix
