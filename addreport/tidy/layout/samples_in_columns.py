"""Recognising a table that has a column for each individual."""

import re
from collections.abc import Iterator

from ...common.questions import Question, by_hand, give
from ...options import DataOptions
from ...read.cell_text import looks_numeric
from ..first_rows import Head, Kind

# Rows of groups and other facts stand this near the top of a transposed table.
_TOP_ROWS = 10


def doubt_transposed(head: Head, options: DataOptions) -> Iterator[Question]:
    """The first column names the variables, and the groups run along a row."""
    first, *others = head.columns
    is_text = {name: column.kind is Kind.TEXT for name, column in head.columns.items()}
    if options.transpose or len(others) < 3 or not is_text[first]:
        return
    # The row of groups may have been taken for the header, whose repeated names were then numbered.
    header = [re.sub(r" \([0-9]+\)$", "", name) for name in others]
    if group := (options.group or "").casefold():
        is_column = group in {name.casefold() for name in head.columns}
        is_row = not is_column and group in {cell.casefold() for cell in head.text(first)}
        has_row_of_groups = is_row or (group == first.casefold() and _are_groups(header))
    else:
        rows = [
            header,
            *([str(cell or "") for cell in row[1:]] for row in head.block.cells[:_TOP_ROWS].rows()),
        ]
        has_column = any(is_text[name] and head.repeats(name) for name in others)
        has_row_of_groups = not has_column and any(
            _are_groups(row) and not any(map(looks_numeric, row)) for row in rows
        )
    if has_row_of_groups and not head.repeats(first):
        answers = [give(transpose=True), by_hand("name the groups' column with --group")]
        yield Question(head.source.name, "the individuals seem to be in columns", answers)


def _are_groups(cells: list[str]) -> bool:
    return all(cells) and 2 <= len(set(cells)) <= len(cells) / 2
