"""Recognising a table that has a column for each individual, as those of spectra and features do."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from ...common.arrays import Floats
from ...common.questions import Question, by_hand, give
from ...errors import listing
from ...options import DataOptions
from ...read.cell_text import looks_numeric
from ..columns import vocabulary
from ..columns.group_column import STEM, have_stems
from ..first_rows import Head, HeadColumn, Kind
from ..rows.lines import as_ranges

# Rows of groups and other facts stand this near the top.
_TOP_ROWS = 10
# Fewer columns than these show no row of groups, or no likeness.
_FEWEST_GROUPED, _FEWEST_ALIKE = 3, 6
# A sample follows the others from feature to feature with at least this correlation.
_ALIKE = 0.5
# Features differ so many times more than samples do.
_ROWS_OVER_COLUMNS = 4
# Large features are so many times the small ones. Less is enough under names such as A1, A2, B1 and B2.
_SPAN, _SPAN_IF_NAMED = 10, 3
_NAME_THE_GROUPS = by_hand("name the groups' column with --group")


def doubt_transposed(head: Head, options: DataOptions) -> Iterator[Question]:
    """The first column names the variables. Other notes on them may stand beside it."""
    if options.transpose or options.long or head.source.is_all_measurements:
        return
    filled = [column for column in head.columns.values() if column.kind is not Kind.EMPTY]
    if len(filled) <= _FEWEST_GROUPED or head.repeats(filled[0].name):
        return
    first, *others = filled
    group = (options.group or "").casefold()
    if options.group_from_label or group in {column.name.casefold() for column in others}:
        return
    samples = _sample_columns(others)
    has_row_of_groups = _has_row_of_groups(head, first, samples, group)
    rivals = [column.name for column in others if _may_be_groups(head, column)]
    if group:
        is_turned = has_row_of_groups
    else:
        is_turned = (has_row_of_groups and not rivals) or _are_like_samples(head, samples, bool(rivals))
    if not is_turned:
        return
    turned: dict[str, Any] = {"transpose": True}
    are_samples = set(samples)
    if notes := [column.name for column in others if column not in are_samples]:
        numbers = head.source.number_of_column
        turned["drop_rows"] = as_ranges([numbers[name] for name in notes])
    if not has_row_of_groups and have_stems([column.name for column in samples]):
        turned["group_from_label"] = STEM
    as_it_is = [give("each row is one", group=name) for name in rivals]
    seen = "the individuals seem to be in columns" + (f", apart from {listing(notes, 5)}" if notes else "")
    yield Question(head.source.name, seen, [give(**turned), *(as_it_is or [_NAME_THE_GROUPS])])


def _sample_columns(columns: list[HeadColumn]) -> list[HeadColumn]:
    """Those of numbers, less any at the start that do not follow the others, as a mass or a time does not."""
    numeric = [column for column in columns if column.kind is not Kind.TEXT]
    if len(numeric) < _FEWEST_ALIKE:
        # With few variables, a row of groups makes text of every column.
        return numeric if len(numeric) > len(columns) / 2 else columns
    sizes = _log_sizes(numeric)
    if sizes.shape[1] < _FEWEST_ALIKE:
        return numeric
    centred = sizes - sizes.mean(1, keepdims=True)
    profile = np.median(centred, axis=0)
    follows = centred @ profile > _ALIKE * np.linalg.norm(centred, axis=1) * np.linalg.norm(profile)
    return numeric[follows.argmax() :] if follows.mean() > _ALIKE else numeric


def _log_sizes(columns: list[HeadColumn]) -> Floats:
    """Columns × the rows that have a size. A gap or a zero counts as the least size that was seen."""
    sizes = np.nan_to_num(np.abs([column.values for column in columns]), posinf=0)
    sizes = sizes[:, (sizes > 0).any(0)]
    return np.asarray(np.log(np.maximum(sizes, sizes[sizes > 0].min(initial=np.inf))))


def _has_row_of_groups(head: Head, first: HeadColumn, samples: list[HeadColumn], group: str) -> bool:
    """group is the name that was asked for, if any."""
    if group and group != first.name.casefold():
        return group in {cell.casefold() for cell in head.text(first.name)}
    # The row of groups may have been taken for the header, whose repeated names were then numbered.
    header = [re.sub(r" \([0-9]+\)$", "", column.name) for column in samples]
    if group:
        return _are_groups(header)
    top = head.block.cells[:_TOP_ROWS, [column.name for column in samples]].rows()
    # A row of units has no name.
    named = [
        [str(cell or "") for cell in row]
        for row, name in zip(top, head.text(first.name), strict=False)
        if name
    ]
    return any(_are_groups(row) and not any(map(looks_numeric, row)) for row in [header, *named])


def _are_groups(cells: list[str]) -> bool:
    return all(cells) and 2 <= len(set(cells)) <= len(cells) / 2


def _may_be_groups(head: Head, column: HeadColumn) -> bool:
    is_named = column.phrase in vocabulary.GROUPS | vocabulary.CATEGORIES
    return (column.kind is Kind.TEXT or is_named) and head.repeats(column.name)


def _are_like_samples(head: Head, samples: list[HeadColumn], has_column: bool) -> bool:
    """The rows are many, and differ far more than the columns do.

    So do subjects that were measured many times. If they have groups, the rows must also differ in scale.
    """
    if len(samples) < _FEWEST_ALIKE or any(looks_numeric(column.name) for column in samples):
        return False
    sizes = _log_sizes(samples)
    if sizes.shape[1] <= len(samples) or sizes.mean(0).std() <= _ROWS_OVER_COLUMNS * sizes.mean(1).std():
        return False
    if not has_column and not any(head.repeats(column.name) for column in samples):
        return True
    small, large = np.quantile(sizes.mean(0), [0.1, 0.9])
    are_named_so = have_stems([column.name for column in samples])
    return bool(large - small > np.log(_SPAN_IF_NAMED if are_named_so else _SPAN))
