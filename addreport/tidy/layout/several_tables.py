"""Recognising a sheet that holds several tables: side by side, in a pile, or one for each group."""

from collections.abc import Iterator

import numpy as np

from ...common.questions import Question, by_hand, give, likewise
from ...options import DataOptions
from ...read.source import Source
from ..cells.categories import BLANK
from ..columns import vocabulary
from ..columns.roles import Roles
from ..first_rows import Head
from ..scan import Scan


def doubt_side_by_side(head: Head, roles: Roles) -> Iterator[Question]:
    """The groups' column comes again, with other groups in it."""
    for name in roles.groups:
        copy = f"{name} (2)"
        if copy not in head.columns or copy in head.source.unnamed or copy in roles.groups:
            continue
        is_left_out = copy in roles.aside and roles.aside[copy].reason in ("dropped", "unchosen")
        if not is_left_out and head.text(copy) != head.text(name):
            its_columns = f"{copy}:{list(head.columns)[-1]}"
            answers = [
                by_hand("put it under the first", drop=[its_columns]),
                give("it is not wanted", drop=[its_columns]),
            ]
            yield Question(head.source.column_place(copy), "a second table seems to stand here", answers)


def doubt_second_table(scan: Scan, *, takes_lines: bool = True) -> Iterator[Question]:
    """No option names the lines of a table of new samples."""
    last = max(chunk.lines.max(initial=0) for chunk in scan.table.chunks)
    for line in [line for line, note in scan.notes.items() if note == "heading" and line < last][:1]:
        action = "write it under the same header"
        answers = [by_hand(action)]
        if takes_lines:
            answers = [
                by_hand(action, drop_rows=[f"{line}:"]),
                give("it is not wanted", drop_rows=[f"{line}:"]),
                give("its columns are the same", drop_rows=[str(line)]),
                give("the data start here", header=line),
            ]
        seen = "a second table seems to start here, under other names or in another order"
        yield Question(scan.source.row_place(line), seen, answers)


def doubt_sections(scan: Scan, options: DataOptions) -> Iterator[Question]:
    """A name on a row of its own above each block of rows, and no column that is surely the groups."""
    source, roles = scan.source, scan.roles
    if not (titles := [line for line, note in scan.notes.items() if note == "title"]):
        return
    groups = scan.table.group_codes
    starts = set(np.searchsorted(scan.table.lines, titles).tolist()) - {scan.table.rows}
    if roles.rivals or (np.bincount(groups[groups != BLANK]) > 1).any():
        is_said = (
            options.group or options.group_from_label or set(map(str.lower, roles.groups)) & vocabulary.GROUPS
        )
        if is_said or (roles.groups and set(np.flatnonzero(np.diff(groups)) + 1) <= starts):
            return
    elif source.header and source.header.above:
        # The first title may stand above the names of the columns.
        starts.add(0)
    if 0 in starts and len(starts) > 1:
        others = roles.rivals or (() if options.group else roles.groups)
        answers = [
            by_hand("add a column that gives each row's group, and name it with --group"),
            *(give("not", group=name) for name in others),
        ]
        seen = "the groups seem to be written as headings, each on a row above its individuals"
        yield Question(source.row_place(titles[0]), seen, answers)


def doubt_lacking_columns(source: Source, roles: Roles) -> Iterator[Question]:
    """In a stack, a column that is called otherwise in one table would cost all the rows of that table."""
    if names := [name for name in roles.variables if name in source.lacking and name in roles.by_default]:
        seen = f"it is not in {', nor in '.join(source.lacking[names[0]])}{likewise(names)}"
        answers = [
            give("it is not wanted", drop=names),
            by_hand("give it one name in every table"),
            give("it was not measured there", keep=names),
        ]
        yield Question(source.column_place(names[0]), seen, answers)
