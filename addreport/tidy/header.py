"""Finding the row of column names among titles, units and data."""

from collections import Counter
from collections.abc import Sequence

from ..common.text import clean
from ..errors import InputError
from ..options import DataOptions
from ..read.cells import ROWS_EXAMINED, Grid, Header, looks_numeric, name_columns
from .spellings import MISSING_NUMBERS

_COLUMNS_EXAMINED, _HEADER_ROWS = 40, 30


def named_columns(options: DataOptions) -> set[str]:
    names = (options.group, options.id, options.weights, *options.variables, *options.drop)
    return {clean(name).casefold() for name in names if name}


def find_header(grid: Grid, lines: Sequence[int], options: DataOptions, name: str) -> Header:
    rows = [[cell.strip() for cell in row] for row in grid[: ROWS_EXAMINED + (options.header or 0)]]
    if not any(map(any, rows)):
        raise InputError(f"{name} is empty. It needs a row for each individual.")
    if options.header is None:
        index, is_header = _first_table_row(rows, options)
    elif options.header == 0:
        index, is_header = _full_rows(rows)[0], False
    elif options.header in lines:
        index, is_header = lines.index(options.header), True
    else:
        raise InputError(f"--header: {name} has no line {options.header} near its top. Give an earlier one.")
    body = [row for row in rows[index + is_header :] if any(row)]
    width = Counter(map(len, body)).most_common(1)[0][0] if body else 0
    if not is_header:
        return Header(name_columns([""] * width), frozenset(), index, 0)
    cells = rows[index]
    # R writes no name above its row names. A separator that ends each row looks alike, but adds no data.
    if len(cells) == width - 1 and sum(bool(row[-1]) for row in body) > len(body) / 2:
        cells = ["", *cells]
    cells = cells + [""] * (width - len(cells))
    # In a header of two tiers, some names stand on the upper one only.
    if index and options.header is None and sum(map(bool, upper := rows[index - 1])) > 1:
        cells = [cell or above for cell, above in zip(cells, [*upper, *[""] * len(cells)], strict=False)]
    names = name_columns(cells)
    unnamed = frozenset(name for name, cell in zip(names, cells, strict=True) if not clean(cell))
    return Header(names, unnamed, index + 1, len(named_columns(options) & {n.casefold() for n in names}))


def _full_rows(rows: Grid) -> list[int]:
    """Rows that span the table, as titles and notes do not."""
    filled = [sum(map(bool, row)) for row in rows]
    usual = Counter(count for count in filled if count > 1).most_common(1)
    least = max(2, 0.6 * usual[0][0]) if usual else 1
    return [i for i, count in enumerate(filled) if count >= least]


def _first_table_row(rows: Grid, options: DataOptions) -> tuple[int, bool]:
    """Where the table starts, and whether that row holds names."""
    wanted, missing = named_columns(options), MISSING_NUMBERS | {word.casefold() for word in options.missing}
    full = _full_rows(rows)
    width = max(len(rows[i]) for i in full)
    columns = [j for j in range(width) if j < _COLUMNS_EXAMINED or j >= width - _COLUMNS_EXAMINED]
    cells = {i: {j: rows[i][j] for j in columns if j < len(rows[i])} for i in full}
    numbers = {i: {j for j, cell in cells[i].items() if looks_numeric(cell)} for i in full}
    later = full[len(full) // 2 :]
    numeric = {j for j in columns if sum(j in numbers[i] for i in later) > len(later) / 2}

    def is_data(i: int) -> bool:
        words = [j for j in numeric - numbers[i] if cells[i].get(j, "").casefold() not in missing]
        return len(numbers[i] & numeric) > len(words)

    def names_held(i: int) -> int:
        return len(wanted & {clean(cell).casefold() for cell in rows[i]}) if wanted else 0

    def as_names(i: int) -> tuple[bool, int, bool, int]:
        """Tiers above the names leave gaps or repeat, and units come second. R's first name is missing."""
        is_short = len(rows[i]) == width - 1
        covers = is_short or all(cells[i].get(j) for j in numeric)
        filled = list(filter(None, rows[i][1:]))
        return covers, names_held(i), len(set(filled)) > 0.6 * len(filled), len(filled) + is_short

    # Rows above a named column are not the table's, even if they hold numbers.
    if names_held(named := max(full[:_HEADER_ROWS], key=names_held)):
        full = full[full.index(named) :]
    start = next((k for k, i in enumerate(full) if is_data(i)), 1)
    if start:
        best = max(full[:start], key=as_names)
        return best, bool(names_held(best) or not numeric or any(cells[best].get(j) for j in numeric))
    if names_held(full[0]):
        return full[0], True
    # Names can be numbers, such as wavelengths. Then the cell above the groups gives the row away.
    first = cells[full[0]]
    for j, cell in first.items():
        below = [cells[i].get(j, "").casefold() for i in full[1:]]
        repeats = len(set(below)) <= len(below) / 2
        if repeats and j not in numbers[full[0]] and cell.casefold() not in {*below, *MISSING_NUMBERS}:
            return full[0], True
    return full[0], False
