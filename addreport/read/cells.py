"""Single cells and column names, as every reader needs to see them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import polars as pl

from ..common.text import clean
from ..options import DataOptions

# How many rows at the top of a file are searched for the column names.
ROWS_EXAMINED = 100
_NUMBER = re.compile(r"[<>≤≥$€£]?\s*[-+−–]?[.,]?\d+(?:[.,]\d+|[\s'’]\d{3})*\.?(?:[eE][-+−]?\d+)?\s*[%‰°€]?")

Grid = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Header:
    names: list[str]
    unnamed: frozenset[str]
    # A position in the grid of top rows.
    first_data_row: int
    # How many of the columns that the options name are among these, which tells sheets apart.
    names_wanted: int = 0


# Given the top rows, their lines in the file, the options and the file's name.
HeaderFinder = Callable[[Grid, Sequence[int], DataOptions, str], Header]


def looks_numeric(cell: str) -> bool:
    return _NUMBER.fullmatch(cell.strip()) is not None


def name_columns(cells: Sequence[str]) -> list[str]:
    """Clean and distinct names: V3 for a blank third one, "x (2)" for a second x."""
    names: dict[str, None] = {}
    copies: dict[str, int] = {}
    for position, cell in enumerate(cells, 1):
        name = base = clean(cell) or f"V{position}"
        while name in names:
            copies[base] = copies.get(base, 1) + 1
            name = f"{base} ({copies[base]})"
        names[name] = None
    return list(names)


def as_text(cells: pl.Series) -> pl.Series:
    """A column as labels: a group coded 1 is "1", not "1.0"."""
    if cells.dtype.is_float():
        return cells.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    return cells.cast(pl.String)
