"""The top of a text file or a sheet, where its columns get their names."""

from collections import Counter
from collections.abc import Callable, Sequence

from msgspec import Struct

from ..common.text import clean
from ..errors import InputError
from ..options import DataOptions
from .cell_text import name_columns

# How many rows at the top of a file are searched for the column names.
ROWS_EXAMINED = 100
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


def position_of(header: int, lines: Sequence[int], name: str) -> int:
    if header not in lines:
        raise InputError(f"--header: {name} has no line {header} near its top. Give an earlier one.")
    return lines.index(header)


def usual_width(rows: Grid) -> int:
    return Counter(map(len, rows)).most_common(1)[0][0] if rows else 0


def aligned_with(body: Grid, top_row: Sequence[str]) -> list[str]:
    """The top row, with a cell for each column of the rows under it."""
    cells, width = list(top_row), usual_width(body)
    # R writes no name above its row names. A separator that ends each row looks alike, but adds no data.
    if len(cells) == width - 1 and sum(bool(row[-1].strip()) for row in body) > len(body) / 2:
        cells.insert(0, "")
    return cells + [""] * (width - len(cells))


def first_full_row(grid: Grid, lines: Sequence[int], options: DataOptions, name: str) -> Header:
    """The HeaderFinder for a table with individuals in columns, whose first row is like any other."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in grid]
    if not any(filled):
        raise InputError(f"{name} is empty. It needs a column for each individual.")
    # A title fills one cell, or two if it holds the separator.
    enough = min(3, max(filled))
    top = (
        position_of(options.header, lines, name)
        if options.header
        else [n >= enough for n in filled].index(True)
    )
    body = [row for row, count in zip(grid[top + 1 :], filled[top + 1 :], strict=True) if count > 1]
    cells = aligned_with(body, grid[top])
    row_names = {
        clean(next(filter(str.strip, row))).casefold() for row in [cells, *body] if "".join(row).strip()
    }
    has_group = (options.group or "").casefold() in row_names
    above = tuple(line for line, count in zip(lines[:top], filled, strict=False) if count)
    names = name_columns([""] * len(cells))
    return Header(names, frozenset(names), top + 1, int(has_group), lines[top], above, cells)
