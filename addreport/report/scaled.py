"""Rows of numbers in the user's own units, which may be of any size."""

import math
from collections.abc import Sequence
from statistics import median_low

from ..common.arrays import Floats
from ..common.text import DIGIT_SPACE
from .document import Column
from .language import Language, power_of_ten


def scaled_rows(
    say: Language, names: Sequence[str], matrix: Floats, sizes: Floats, figures: int, *, factor: bool
) -> tuple[list[str], list[list[str]]]:
    """Each row with the decimals that show its size to so many figures.

    An extreme row gets a power of ten: as a factor beside its name, or else on each number.
    """
    titles, rows = [], []
    for name, row, size in zip(names, matrix, sizes, strict=True):
        magnitude = math.floor(math.log10(size)) if size > 0 else 0
        exponent = 0 if -5 <= magnitude <= 6 else magnitude // 3 * 3
        power = power_of_ten(exponent) if exponent else ""
        cells = say.numbers(row / 10.0**exponent, max(0, figures - 1 - magnitude + exponent))
        titles.append(f"{name} ({power})" if power and factor else name)
        rows.append([say.scientific(value, figures) for value in row] if power and not factor else cells)
    return titles, rows


def aligned_columns(
    say: Language, heads: Sequence[str], rows: Sequence[Sequence[str]], spanners: Sequence[str]
) -> list[Column]:
    columns = []
    for head, cells, spanner in zip(heads, zip(*rows, strict=True), spanners, strict=True):
        aligned = say.aligned(cells)
        # The head ends where the typical number does.
        blanks = median_low(cell.count(DIGIT_SPACE) for cell in aligned if cell)
        columns.append(Column(head + DIGIT_SPACE * blanks, aligned, spanner))
    return columns
