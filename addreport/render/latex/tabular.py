"""A fitted table, in the form that table.tex loops over."""

import math
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from ...document.inline import Text, plain
from ...document.metrics import text_width
from ...document.numbers import Notation
from ...document.table import Table, TextColumn
from . import symbols
from .escape import Latex
from .inline_text import Speller
from .table_cells import strips_of
from .table_widths import ColumnRun, FittedColumn, fit

# In points: the narrowest column of the usual classes, and the lines of a thesis and of article.
_NARROW_COLUMN, _PAGE_WIDTHS = 229.0, (430.0, 345.0)
# Two digits make an em, in every usual face.
_DIGIT = text_width("0", 1)
_EM = 2 * _DIGIT
# In ems: room to spare in a column that need not wrap, and the least indent that is worth writing.
_SPARE, _LEAST_INDENT = 0.3, 0.1
_NUMBER_STARTS = tuple("0123456789-.,(")
# Cells are padded so that the ampersands line up in the source, but for those longer than this.
_MOST_PADDING = 32
# In the report, in points: a line, and the rules of a panel.
_LINE_HEIGHT, _RULES_HEIGHT = 11.6, 20


class ColumnType(Struct, frozen=True):
    kind: Literal["left", "right", "decimal", "left-decimal", "wrapped"]
    model: Latex
    separator: str = ""
    # In ems: the space before a right-aligned column; and a wrapped one's width, with the most that a
    # longer line may give it.
    indent: float = 0
    width: float = 0
    widest: float = 0


class Heading(Struct, frozen=True):
    """Over the tabular's columns from first to last, counted from 1."""

    lines: Sequence[Text]
    first: int
    last: int
    is_left: bool = False
    is_turned: bool = False
    # In ems, if it must be wider than its lines.
    width: float = 0

    @property
    def columns(self) -> int:
        return self.last - self.first + 1

    @property
    def looks_like_number(self) -> bool:
        """A column of numbers would align it with them, unless it stands in braces."""
        return len(self.lines) == 1 and plain(self.lines[0], Notation()).startswith(_NUMBER_STARTS)


class Tabular(Struct, frozen=True):
    types: Sequence[ColumnType]
    # Empty, or one for each run of columns.
    spanners: Sequence[Heading]
    heads: Sequence[Heading]
    # Their cells are LaTeX.
    rows: Sequence[Sequence[str]]
    # Roughly, in the report.
    height: float


# The panels of a table.
TableLayout = Sequence[Tabular]


class SpeltTable:
    def __init__(self, table: Table, spell: Speller) -> None:
        self._table = table
        self._strips = [strips_of(column, spell) for column in (*table.stub, *table.columns)]

    def for_width(self, width: float) -> TableLayout:
        fitted = fit(self._table, self._strips, width)
        return [_tabular(fitted.runs(panel), may_widen=False) for panel in fitted.panels]

    def for_any_width(self) -> list[TableLayout]:
        """The whole table, and then its panels for ever shorter lines. TeX takes the first that fits."""
        narrow = fit(self._table, self._strips, _NARROW_COLUMN)
        splits: list[tuple[slice, ...]] = [(slice(0, len(self._table.columns)),)]
        if len(narrow.panels) > 1:
            for fitted in (*(fit(self._table, self._strips, width) for width in _PAGE_WIDTHS), narrow):
                if fitted.panels not in splits:
                    splits.append(fitted.panels)
        return [[_tabular(narrow.runs(panel), may_widen=True) for panel in split] for split in splits]


def _tabular(runs: Sequence[ColumnRun], may_widen: bool) -> Tabular:
    types: list[ColumnType] = []
    spanners: list[Heading] = []
    heads: list[Heading] = []
    for run in runs:
        start = len(types) + 1
        for fitted in run.columns:
            # TeX would give all of a wide spanner's excess to its last column.
            width = fitted.width + run.excess / len(run.columns)
            is_left = isinstance(fitted.column, TextColumn)
            first, last = len(types) + 1, len(types) + len(fitted.strips)
            forced = width / _EM if run.excess and len(run.columns) > 1 and not is_left else 0
            heads.append(Heading(fitted.head, first, last, is_left, fitted.is_turned, forced))
            types += _types(fitted, width, may_widen)
        spanners.append(Heading(run.spanner, start, len(types)))
    columns = [fitted for run in runs for fitted in run.columns]
    rows = zip(*(_cells(fitted, fitted is columns[-1]) for fitted in columns), strict=True)
    lines = sum(map(max, zip(*map(_line_counts, columns), strict=True)))
    lines += max(len(heading.lines) for heading in spanners) + max(map(_head_lines, columns))
    return Tabular(
        types,
        spanners if any(heading.lines for heading in spanners) else (),
        heads,
        [[cell for cells in row for cell in cells] for row in rows],
        _LINE_HEIGHT * lines + _RULES_HEIGHT,
    )


def _types(fitted: FittedColumn, width: float, may_widen: bool) -> Iterator[ColumnType]:
    first, *others = fitted.strips
    if _wraps(fitted):
        ems = fitted.body_width / _EM
        yield ColumnType(
            "wrapped", first.model, width=ems, widest=first.width / _EM + _SPARE if may_widen else ems
        )
        return
    # A compound column is centred under a wider head by room on its left.
    indent = (width - fitted.body_width) / 2 if others else 0
    sign = first.model.removesuffix(first.model.lstrip("[(-"))
    model = sign + "0" * round(indent / _DIGIT) + first.model.removeprefix(sign)
    yield ColumnType(
        first.alignment, Latex(model), indent=indent / _EM if indent / _EM > _LEAST_INDENT else 0
    )
    for strip in others:
        kind: Literal["left", "right", "left-decimal"]
        kind = "left-decimal" if strip.alignment == "decimal" else strip.alignment
        yield ColumnType(kind, strip.model, strip.separator)


def _wraps(fitted: FittedColumn) -> bool:
    return isinstance(fitted.column, TextColumn) and fitted.body_width < fitted.strips[0].width


def _cells(fitted: FittedColumn, is_last: bool) -> list[tuple[str, ...]]:
    """For each row. Where a compound cell lacks a number, its marks go too."""
    padded = []
    for strip in fitted.strips:
        length = min(_MOST_PADDING, max(map(len, strip.cells)))
        pad = str.ljust if strip.alignment == "left" else str.rjust
        padded.append([pad(cell, length) for cell in strip.cells])
    rows = list(zip(*padded, strict=True))
    if len(padded) == 1:
        return rows
    span = symbols.LAST_SPAN if is_last else symbols.SPAN
    return [row if all(map(str.strip, row)) else (span % (len(row), " ".join(row).strip()),) for row in rows]


def _line_counts(fitted: FittedColumn) -> list[int]:
    if isinstance(fitted.column, TextColumn) and _wraps(fitted):
        return [
            math.ceil(1.15 * text_width(cell, 1) / fitted.body_width) or 1 for cell in fitted.column.cells
        ]
    return [1] * len(fitted.strips[0].cells)


def _head_lines(fitted: FittedColumn) -> int:
    return (
        math.ceil(max(text_width(line, 0.8) for line in fitted.head))
        if fitted.is_turned
        else len(fitted.head)
    )
