"""A table as cells of runs with their widths, in panels that fit the page."""

import re
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from ...document.metrics import text_width
from ...document.table import Column, Table, TextColumn
from ..panels import split_into_panels
from ..runs import RunSpeller
from ..styled_text import Run
from .styles import TABLE_SIZE

# Between columns, in points. A table that is too wide with it gets the tight one before it is split.
GAP, _TIGHT_GAP = 12.0, 6.0
# Past these widths, a name and a head take another line.
_WIDEST_NAME, _WIDEST_HEAD = 150.0, 62.0
_SCRIPT_SIZE = 0.65
Cell = tuple[Run, ...]


class GridColumn(Struct, frozen=True):
    source: Column
    head: Cell
    cells: Sequence[Cell]
    # How far each cell stands from the right edge, so that the decimal marks align.
    indents: Sequence[float]
    width: float


class TableGrid(Struct, frozen=True):
    columns: Sequence[GridColumn]
    widths: Sequence[float]


def lay_out(table: Table, speller: RunSpeller, room: float) -> list[TableGrid]:
    """Panels of one width, each with the stub."""
    stub = [_column(column, speller) for column in table.stub]
    columns = [_column(column, speller) for column in table.columns]
    slices = split_into_panels(table, lambda panel: _width(stub + columns[panel], _TIGHT_GAP), room)
    panels = [columns[panel] for panel in slices]
    width = min(room, max(0.6 * room, *(_width(stub + panel, GAP) for panel in panels)))
    return [_stretched(stub + panel, width) for panel in panels]


def _width(columns: Sequence[GridColumn], gap: float) -> float:
    return sum(column.width + gap for column in columns)


def _stretched(columns: Sequence[GridColumn], width: float) -> TableGrid:
    """Spare room is shared out. A matrix that is too wide wraps its heads instead."""
    needed = _width(columns, _TIGHT_GAP)
    if needed > width:
        return TableGrid(columns, [(column.width + _TIGHT_GAP) * width / needed for column in columns])
    return TableGrid(
        columns, [column.width + _TIGHT_GAP + (width - needed) / len(columns) for column in columns]
    )


def _column(column: Column, speller: RunSpeller) -> GridColumn:
    cells = [tuple(runs) for runs in speller.cells(column)]
    head = tuple(speller.runs(column.head))
    widths = [_measure(cell) for cell in cells]
    if isinstance(column, TextColumn):
        indents, widest = [0.0] * len(cells), min(max(widths), _WIDEST_NAME)
    else:
        tails = [
            width - _measure(_before_the_mark(cell, speller))
            for cell, width in zip(cells, widths, strict=True)
        ]
        indents = [max(tails) - tail for tail in tails]
        widest = max(width + indent for width, indent in zip(widths, indents, strict=True))
    words = "".join(run.text for run in head).split(" ")
    head_width = max(min(_measure(head), _WIDEST_HEAD), *(_measure((Run(word),)) for word in words))
    return GridColumn(column, head, cells, indents, max(widest, head_width))


def _before_the_mark(cell: Cell, speller: RunSpeller) -> Cell:
    """Up to the end of the whole part of the cell's first number."""
    notation = speller.notation
    whole = re.compile(rf"[^0-9{notation.decimal}]*[0-9{notation.thousands}]*")
    text = "".join(run.text for run in cell)
    found = whole.match(text)
    return tuple(replace(run, text=found[0] if found else text) for run in cell[:1])


def _measure(cell: Cell) -> float:
    return sum(
        text_width(
            run.text,
            TABLE_SIZE * (1 if run.position == "normal" else _SCRIPT_SIZE),
            font="times",
            bold=run.bold,
        )
        for run in cell
    )
