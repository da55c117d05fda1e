"""Editable tables with three rules."""

from collections.abc import Iterable
from copy import deepcopy
from functools import cache
from itertools import groupby
from typing import Any

from docx.document import Document as WordDocument
from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT, WD_TABLE_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Pt

from ...document.table import CompoundColumn, Table, TextColumn
from ..runs import RunSpeller
from ..styled_text import Run
from .markup import borders, element, write
from .table_widths import TableGrid

# In eighths of a point.
_HEAVY, _LIGHT, _HAIR = 8, 4, 2
_CELL_MARGIN_TWIPS = 50
# A table of up to so many rows stays on one page. A longer one only keeps its last rows with its note.
_SHORT, _LAST_ROWS = 25, 3


def add_table(file: WordDocument, table: Table, grid: TableGrid, speller: RunSpeller) -> None:
    has_spanners = any(column.source.spanner for column in grid.columns)
    head_rows = 2 if has_spanners else 1
    written = file.add_table(head_rows + table.rows, len(grid.columns))
    _frame(written, grid)
    heads = written.rows[:head_rows]
    for row in heads:
        row._tr.get_or_add_trPr().append(element("tblHeader"))
    if has_spanners:
        _spanners(heads[0], grid, speller)
    for cell, column in zip(heads[-1].cells, grid.columns, strict=True):
        paragraph = _fill(cell, column.head, isinstance(column.source, TextColumn), keep_with_next=True)
        # Over a mean and its SD, a head looks right in the middle.
        if isinstance(column.source, CompoundColumn):
            paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER
        cell._tc.get_or_add_tcPr().append(borders("tcBorders", bottom=_LIGHT))
        cell.vertical_alignment = WD_CELL_VERTICAL_ALIGNMENT.BOTTOM
    for i, row in enumerate(written.rows[head_rows:]):
        row._tr.get_or_add_trPr().append(element("cantSplit"))
        keep = table.rows <= _SHORT or i >= table.rows - _LAST_ROWS
        for cell, column, width in zip(row.cells, grid.columns, grid.widths, strict=True):
            paragraph = _fill(
                cell, column.cells[i], isinstance(column.source, TextColumn), keep_with_next=keep
            )
            centring = (
                max(0, width - column.width) / 2 - _CELL_MARGIN_TWIPS / 20
                if isinstance(column.source, CompoundColumn)
                else 0
            )
            if indent := column.indents[i] + centring:
                paragraph.paragraph_format.right_indent = Pt(indent)
            if i in table.rules:
                cell._tc.get_or_add_tcPr().append(borders("tcBorders", top=_HAIR))


def _frame(written: Any, grid: TableGrid) -> None:
    written.alignment, written.autofit = WD_TABLE_ALIGNMENT.CENTER, False
    for column, width in zip(written.columns, grid.widths, strict=True):
        column.width = Pt(width)
    for row in written.rows:
        for cell, width in zip(row.cells, grid.widths, strict=True):
            cell.width = Pt(width)
    margins = element("tblCellMar")
    margins.extend(element(side, w=_CELL_MARGIN_TWIPS, type="dxa") for side in ("left", "right"))
    # Word's schema fixes the order: borders, layout, margins.
    layout = written._tbl.tblPr.tblLayout
    layout.addprevious(borders("tblBorders", top=_HEAVY, bottom=_HEAVY))
    layout.addnext(margins)


def _spanners(row: Any, grid: TableGrid, speller: RunSpeller) -> None:
    cells = row.cells
    for spanner, same in groupby(enumerate(grid.columns), lambda item: item[1].source.spanner):
        own = [cells[position] for position, _ in same]
        if not spanner:
            for cell in own:
                _fill(cell, (), is_text=True, keep_with_next=True)
            continue
        merged = own[0].merge(own[-1])
        paragraph = _fill(merged, speller.runs(spanner), is_text=True, keep_with_next=True)
        paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER
        # On the paragraph, the rule stops short of the next spanner's.
        paragraph._p.pPr.keepNext.addnext(borders("pBdr", bottom=_HAIR))
        merged.vertical_alignment = WD_CELL_VERTICAL_ALIGNMENT.BOTTOM


def _fill(cell: Any, runs: Iterable[Run], is_text: bool, *, keep_with_next: bool) -> Any:
    paragraph = cell.paragraphs[0]
    paragraph._p.insert(0, deepcopy(_cell_properties(is_text, keep_with_next)))
    write(paragraph, runs)
    return paragraph


@cache
def _cell_properties(is_text: bool, keep_with_next: bool) -> Any:
    """Setting them through python-docx in every cell would double the time."""
    properties = element("pPr")
    properties.append(element("pStyle", val="TableText" if is_text else "TableNumber"))
    if keep_with_next:
        properties.append(element("keepNext"))
    return properties
