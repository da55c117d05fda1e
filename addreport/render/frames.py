"""A table as a polars frame of unrounded numbers."""

import polars as pl

from ..document.inline import plain
from ..document.numbers import COUNT, Notation
from ..document.table import CompoundColumn, NumberColumn, Table, TextColumn


def as_frame(table: Table, notation: Notation) -> pl.DataFrame:
    """A column for each key, after the row names. A blank or undefined cell is null."""
    columns: list[TextColumn | NumberColumn] = []
    for column in (*table.stub, *table.columns):
        columns += (
            [field.column for field in column.fields] if isinstance(column, CompoundColumn) else [column]
        )
    return pl.DataFrame([_series(column, notation) for column in columns])


def _series(column: TextColumn | NumberColumn, notation: Notation) -> pl.Series:
    if isinstance(column, TextColumn):
        return pl.Series(
            column.key, column.names or [plain(cell, notation) for cell in column.cells], pl.String
        )
    numbers = pl.Series(column.key, column.numbers, pl.Float64, strict=False).fill_nan(None)
    return numbers.cast(pl.Int64) if column.format == COUNT else numbers
