"""A table as rows of spelt cells, in panels that fit a line. Widths are in ems, so they hold at any size."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from ..document.metrics import text_width
from ..document.table import Column, CompoundColumn, Table, TextColumn
from .panels import split_into_panels
from .runs import RunSpeller
from .styled_text import Run, Runs, merged

_GAP, _SCRIPT_SIZE = 0.6, 0.65
# A name may be this wide before it takes another line, and a single word before it is broken.
_WIDEST_NAME, _WIDEST_WORD = 10.0, 12.0
# Neither lets a line break. The first is as wide as a digit, and the second as half of one.
_FIGURE_SPACE, _NO_BREAK_SPACE, _HALF_DIGIT = "\u2007", "\u00a0", 0.25


class GridColumn(Struct, frozen=True):
    spanner: Runs
    head: Runs
    # Numbers are padded so that, set flush right, they align on their decimal marks.
    cells: Sequence[Runs]
    is_text: bool
    # With which no word or number breaks; and with which nothing takes a second line.
    least: float
    most: float


class Grid(Struct, frozen=True):
    columns: Sequence[GridColumn]

    @property
    def spanners(self) -> list[tuple[Runs, int]]:
        """Each with the count of its columns. It is empty if no column has one."""
        spans = [(runs, len([*same])) for runs, same in groupby(column.spanner for column in self.columns)]
        return spans if any(runs for runs, _ in spans) else []

    @property
    def rows(self) -> list[tuple[Runs, ...]]:
        return list(zip(*(column.cells for column in self.columns), strict=True))

    def shares(self, line: float) -> list[float]:
        """Of the line. Spare room first saves names and heads from wrapping, and then is spread evenly."""
        least, most = _least(self.columns), sum(column.most for column in self.columns)
        unwrapped = min(max(line - least, 0) / (most - least), 1) if most > least else 0
        extra = max(line - most, 0) / len(self.columns)
        widths = [column.least + unwrapped * (column.most - column.least) + extra for column in self.columns]
        return [width / sum(widths) for width in widths]


def grids(table: Table, speller: RunSpeller, line: float = math.inf) -> list[Grid]:
    """Each panel has the row names. Type cannot shrink here, so even a matrix is split if it must be."""
    spans = Counter(column.spanner for column in (*table.stub, *table.columns))
    stub, columns = (
        [_column(column, spans[column.spanner], speller) for column in some]
        for some in (table.stub, table.columns)
    )
    panels = split_into_panels(replace(table, shape="list"), lambda part: _least(stub + columns[part]), line)
    return [Grid(stub + columns[panel]) for panel in panels]


def _least(columns: Sequence[GridColumn]) -> float:
    return sum(column.least for column in columns)


def _column(column: Column, span: int, speller: RunSpeller) -> GridColumn:
    """span is the count of the columns that share its spanner."""
    spanner, head = speller(column.spanner), speller(column.head)
    cells, is_text = [merged(cell) for cell in speller.cells(column)], isinstance(column, TextColumn)
    if not is_text:
        cells = _aligned(cells, speller)
    widest = max(map(_width, cells))
    if isinstance(column, CompoundColumn):
        # Over a mean and its SD, a head looks right in the middle.
        head = _padded(head, max(widest - _width(head), 0) / 2)
    longest_word = min(max(_longest_word(spanner) / span, *map(_longest_word, [head, *cells])), _WIDEST_WORD)
    least = max(longest_word, min(widest, _WIDEST_NAME) if is_text else widest)
    return GridColumn(spanner, head, cells, is_text, least + _GAP, max(least, widest, _width(head)) + _GAP)


def _aligned(cells: Sequence[Runs], speller: RunSpeller) -> list[Runs]:
    """On the end of the whole part of each cell's first number."""
    notation = speller.notation
    whole_part = re.compile(rf"^[^0-9{notation.decimal}]*[0-9{notation.thousands}]*")
    tails = [
        _width((replace(cell[0], text=whole_part.sub("", cell[0].text)), *cell[1:])) if cell else 0
        for cell in cells
    ]
    longest = max(tails)
    unbroken = ([replace(run, text=run.text.replace(" ", _NO_BREAK_SPACE)) for run in cell] for cell in cells)
    return [_padded(cell, longest - tail) if cell else () for cell, tail in zip(unbroken, tails, strict=True)]


def _padded(cell: Sequence[Run], width: float) -> Runs:
    digits, halves = divmod(round(width / _HALF_DIGIT), 2)
    return merged([*cell, Run(_NO_BREAK_SPACE * halves + _FIGURE_SPACE * digits)])


def _longest_word(cell: Runs) -> float:
    return max(_width((Run(word),)) for word in "".join(run.text for run in cell).split(" "))


def _width(cell: Runs) -> float:
    sizes = (1 if run.position == "normal" else _SCRIPT_SIZE for run in cell)
    return sum(
        text_width(run.text.replace(_FIGURE_SPACE, "0"), size, run.bold, "times")
        for run, size in zip(cell, sizes, strict=True)
    )
