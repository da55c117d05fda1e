"""Single cells and column names, as every reader needs to see them."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

import polars as pl
from msgspec import Struct

from ..common import limits
from ..common.text import clean, match_name
from ..errors import InputError
from ..options import DataOptions

# How many rows at the top of a file are searched for the column names.
ROWS_EXAMINED = 100
# The most variables that can be analysed, and room for other columns.
MOST_COLUMNS = limits.VARIABLES_WITH_COMPONENTS + 1000
_NUMBER = re.compile(r"[<>≤≥$€£]?\s*[-+−–]?[.,]?\d+(?:[.,]\d+|[\s'’]\d{3})*\.?(?:[eE][-+−]?\d+)?\s*[%‰°€]?")

Grid = Sequence[Sequence[str]]


class Header(Struct, frozen=True):
    names: list[str]
    unnamed: frozenset[str]
    # A position in the grid of top rows.
    first_data_row: int
    # How many of the columns that the options name are among these, which tells sheets apart.
    names_wanted: int = 0
    # The line of the names, or 0, and the lines above the table that are not blank.
    line: int = 0
    above: tuple[int, ...] = ()
    # The row as it is written, where it is needed to transpose the table.
    cells: Sequence[str] = ()


# Given the top rows, their lines in the file, the options and the file's name.
HeaderFinder = Callable[[Grid, Sequence[int], DataOptions, str], Header]


def first_full_row(grid: Grid, lines: Sequence[int], options: DataOptions, name: str) -> Header:
    """The HeaderFinder for a table with individuals in columns, whose first row is like any other."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in grid]
    if not any(filled):
        raise InputError(f"{name} is empty. It needs a column for each individual.")
    if options.header and options.header not in lines:
        raise InputError(f"--header: {name} has no line {options.header} near its top. Give an earlier one.")
    # A title fills one cell, or two if it holds the separator.
    enough = min(3, max(filled))
    top = lines.index(options.header) if options.header else [count >= enough for count in filled].index(True)
    body = [row for row, count in zip(grid[top + 1 :], filled[top + 1 :], strict=True) if count > 1]
    width = Counter(map(len, body)).most_common(1)[0][0] if body else 0
    cells = list(grid[top])
    # R writes no name above its row names.
    if len(cells) == width - 1 and any(row[-1].strip() for row in body):
        cells.insert(0, "")
    cells += [""] * (width - len(cells))
    row_names = {
        clean(next(filter(str.strip, row))).casefold() for row in [cells, *body] if "".join(row).strip()
    }
    has_group = (options.group or "").casefold() in row_names
    above = tuple(line for line, count in zip(lines[:top], filled, strict=False) if count)
    names = name_columns([""] * len(cells))
    return Header(names, frozenset(names), top + 1, int(has_group), lines[top], above, cells)


def sheet_option(options: DataOptions) -> str:
    """The option that the sheet being opened came from."""
    return "--supplementary-sheet" if options.sheet == options.supplementary_sheet else "--sheet"


def candidate_sheets(sheets: Sequence[str], options: DataOptions, kind: str) -> list[str]:
    """The one that was asked for, or else all but that of the new samples."""
    if options.sheet:
        return [match_name(options.sheet, sheets, sheet_option(options), kind)]
    if options.supplementary_sheet and not options.supplementary:
        held_out = match_name(options.supplementary_sheet, sheets, "--supplementary-sheet", kind)
        if len(sheets) == 1:
            raise InputError(f'--supplementary-sheet: "{held_out}" is the only {kind}. Leave the option out.')
        return [sheet for sheet in sheets if sheet != held_out]
    return list(sheets)


def looks_numeric(cell: str) -> bool:
    return _NUMBER.fullmatch(cell.strip()) is not None


def name_columns(cells: Sequence[str]) -> list[str]:
    """Clean and distinct names: V3 for a blank third one, "x (2)" for a second x."""
    given = [clean(cell) for cell in cells]
    # A name that is made up never displaces one that the file gives, such as R's own V1.
    taken = set(given)
    names: dict[str, None] = {}
    copies: dict[str, int] = {}
    for position, own in enumerate(given, 1):
        name = base = own or f"V{position}"
        while name in names or (name != own and name in taken):
            copies[base] = copies.get(base, 1) + 1
            name = f"{base} ({copies[base]})"
        names[name] = None
    return list(names)


def as_text(cells: pl.Series) -> pl.Series:
    """A column as labels: a group coded 1 is "1", not "1.0"."""
    if cells.dtype.is_float():
        return cells.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    return cells.cast(pl.String)


def as_digits(numbers: pl.Series) -> pl.Series:
    """Stored numbers, to stand among text. A fourth decimal shows that 1.234 is not a thousand."""
    return as_text(numbers).str.replace(r"^(-?[1-9][0-9]{0,2}\.[0-9]{3})$", "${1}0")
