"""Finding the row of column names among titles, units and data."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from ...common.questions import Question, give, stop
from ...common.text import clean, words_of
from ...errors import InputError
from ...options import DataOptions
from ...read.cell_text import looks_numeric, name_columns
from ...read.top_rows import ROWS_EXAMINED, Grid, Header, aligned_with, position_of, usual_width
from ..cells.missing import BELOW_DETECTION, MISSING_NUMBERS
from ..columns import vocabulary

# The columns at each edge, the rows that may hold the names, and those that show which columns are numeric.
_COLUMNS_EXAMINED, _HEADER_ROWS, _DATA_ROWS = 40, 30, 20
# A row spans the table if it has this share of the usual cells. A row of names has this share distinct.
_SHARE_FILLED, _SHARE_DISTINCT = 0.6, 0.6
# In a series of names such as wavelengths, no step is this many times another.
_UNEVEN = 1.5
_USUAL_NAMES = vocabulary.GROUPS | vocabulary.CATEGORIES | vocabulary.NUMBERED
_NUMBER_WITH_UNIT = re.compile(r"[-−]?[0-9]+(?:[.,][0-9]+ ?| )[^\s0-9]+|[-−]?[0-9.,]+ ?±.*|\([0-9.,]+\)")


def find_header(grid: Grid, lines: Sequence[int], options: DataOptions, name: str) -> Header:
    rows = [[cell.strip() for cell in row] for row in grid[: ROWS_EXAMINED + (options.header or 0)]]
    if not any(map(any, rows)):
        raise InputError(f"{name} is empty. It needs a row for each individual.")
    top = _Top(rows, options)
    if options.header is None:
        index, is_header = top.first_row()
        if is_header is None:
            answers = [give("they are", header=lines[index]), give("they are data", header=0)]
            place = f"{name}, line {lines[index]}"
            raise stop([Question(place, "these numbers may be the names of the columns", answers)])
    elif options.header == 0:
        index, is_header = top.with_sparse_rows_above(top.full[0]), False
    else:
        index, is_header = position_of(options.header, lines, name), True
    above = tuple(lines[i] for i in range(index) if any(rows[i]))
    body = [row for row in rows[index + is_header :] if any(row)]
    if not is_header:
        return Header(name_columns([""] * usual_width(body)), frozenset(), index, above=above)
    cells = aligned_with(body, rows[index])
    # In a header of two tiers, some names stand on the upper one only.
    if index and options.header is None and sum(map(bool, upper := rows[index - 1])) > 1:
        cells = [cell or over for cell, over in zip(cells, [*upper, *[""] * len(cells)], strict=False)]
    names = name_columns(cells)
    unnamed = frozenset(name for name, cell in zip(names, cells, strict=True) if not clean(cell))
    return Header(names, unnamed, index + 1, top.names_held(names), lines[index], above)


class _Top:
    """The first rows of a file. Rows are given by their position."""

    def __init__(self, rows: Grid, options: DataOptions) -> None:
        self._rows = rows
        names = [options.id, options.weights, *options.variables, *options.drop, *options.keep, *options.long]
        names += [options.group, *(options.group or "").split(",")]
        self._wanted = {clean(name).casefold() for name in names if name}
        self._missing = MISSING_NUMBERS | {word.casefold() for word in options.missing}
        filled = [sum(map(bool, row)) for row in rows]
        usual = Counter(count for count in filled if count > 1).most_common(1)
        # Rows that span the table, as titles and notes do not.
        self.full = [
            i
            for i, count in enumerate(filled)
            if count >= (max(2, _SHARE_FILLED * usual[0][0]) if usual else 1)
        ]
        self._width = max(len(rows[i]) for i in self.full)
        columns = [j for j in range(self._width) if min(j, self._width - 1 - j) < _COLUMNS_EXAMINED]
        later = self.full[len(self.full) // 2 :][:_DATA_ROWS]
        self._numeric = [
            j for j in columns if sum(_is_number(self._cell(i, j)) for i in later) > len(later) / 2
        ]
        # The columns whose words repeat, as those of groups do, with how often each stands.
        counts = {j: Counter(self._cell(i, j) for i in self.full) for j in columns if j not in self._numeric}
        self._repeating = {
            j: n for j, n in counts.items() if len(n) <= len(self.full) / 2 + 1 and set(n) != {""}
        }

    def names_held(self, cells: Sequence[str]) -> int:
        return len(self._wanted & {clean(cell).casefold() for cell in cells}) if self._wanted else 0

    def first_row(self) -> tuple[int, bool | None]:
        """Where the table starts, and whether that row holds names. None is a doubt."""
        full, rows = self.full, self._rows
        # Rows above a named column are not the table's, numbers or not. The last row heads nothing.
        held = [self.names_held(rows[i]) for i in full[:-1][:_HEADER_ROWS]] or [0]
        full = full[held.index(max(held)) :]
        start = next((k for k, i in enumerate(full) if self._is_data(i)), 1)
        if start > 0:
            # A blank line parts the names from any facts about the file above them.
            parted = max((i for i in range(full[start - 1]) if not any(rows[i])), default=-1)
            best = max(full[:start], key=lambda i: self._fitness_as_names(i, i > parted))
            has_names = not self._numeric or any(self._cell(best, j) for j in self._numeric)
            return best, bool(self.names_held(rows[best]) or has_names)
        if self.names_held(rows[full[0]]) and not self._has_usual_word(full[0]):
            return full[0], True
        is_header = self._are_numbers_names(full[0], full[1:])
        return (self.with_sparse_rows_above(full[0]) if is_header is False else full[0]), is_header

    def with_sparse_rows_above(self, i: int) -> int:
        """Without a header, the first individuals may have too many gaps to span the table."""
        while i and len(self._rows[i - 1]) == len(self._rows[i]) and self._is_data(i - 1):
            i -= 1
        return i

    def _cell(self, i: int, j: int) -> str:
        return self._rows[i][j] if j < len(self._rows[i]) else ""

    def _is_data(self, i: int) -> bool:
        cells = [cell for j in self._numeric if (cell := self._cell(i, j)).casefold() not in self._missing]
        numbers = sum(map(_is_number, cells))
        has_no_names = all(_is_number(cell) or BELOW_DETECTION.fullmatch(cell) for cell in cells)
        return numbers > len(cells) / 2 or bool(self._numeric and has_no_names and self._has_usual_word(i))

    def _has_usual_word(self, i: int) -> bool:
        return any(self._cell(i, j) and counts[self._cell(i, j)] > 1 for j, counts in self._repeating.items())

    def _fitness_as_names(self, i: int, is_near: bool) -> tuple[bool, int, bool, bool, int]:
        """Tiers above the names leave gaps or repeat, and units come second. R's first name is missing."""
        row = self._rows[i]
        is_short, filled = len(row) == self._width - 1, list(filter(None, row[1:]))
        covers = is_short or all(self._cell(i, j) for j in self._numeric)
        is_varied = len(set(filled)) > _SHARE_DISTINCT * len(filled)
        return covers, self.names_held(row), is_near, is_varied, len(filled) + is_short

    def _are_numbers_names(self, i: int, below: list[int]) -> bool | None:
        """Names can be numbers, such as wavelengths. Both the words and the numbers must then stand out."""
        if self._has_usual_word(i):
            return False
        words = [self._cell(i, j) for j in self._repeating]
        if any(" ".join(words_of(word)) in _USUAL_NAMES for word in words):
            return True
        numbered = [j for j in self._numeric if _is_number(self._cell(i, j))]
        if _stand_out(
            [_value(self._cell(i, j)) for j in numbered], [self._values(below, j) for j in numbered]
        ):
            return True if words else None
        return None if any(word.casefold() not in MISSING_NUMBERS for word in words) else False

    def _values(self, rows: list[int], j: int) -> list[float]:
        return [_value(self._cell(i, j)) for i in rows if _is_number(self._cell(i, j))]


def _stand_out(numbers: list[float], columns: list[list[float]]) -> bool:
    """Whether a row's numbers go in even steps, or mostly lie far from the columns under them."""
    steps = [b - a for a, b in pairwise(numbers)]
    is_monotonic = len(steps) >= 2 and (min(steps) > 0 or max(steps) < 0)
    is_series = is_monotonic and max(map(abs, steps)) < _UNEVEN * min(map(abs, steps))
    pairs = list(zip(numbers, columns, strict=True))
    # Scores such as 1, 2, 3 are a series by chance, if their columns hold those values too.
    is_ordinary = all(x in column for x, column in pairs)
    far = sum(max(min(v) - x, x - max(v)) > max(v) - min(v) for x, v in pairs if v)
    return (is_series and not is_ordinary) or far > len(pairs) / 2


def _is_number(cell: str) -> bool:
    return looks_numeric(cell) or _NUMBER_WITH_UNIT.fullmatch(cell) is not None


def _value(cell: str) -> float:
    """Near enough to compare cells, whatever their decimal mark."""
    digits = re.search(r"-?[0-9]*\.?[0-9]+([eE][-+]?[0-9]+)?", cell.replace(",", ".").replace("−", "-"))
    return float(digits[0]) if digits else 0.0
