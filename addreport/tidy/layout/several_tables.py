"""Recognising a sheet that holds several tables: side by side, in a pile, or one for each group."""

from collections.abc import Iterator

import numpy as np

from ...options import DataOptions
from ..cells.categories import BLANK
from ..columns import vocabulary
from ..columns.roles import Roles
from ..doubts import Doubt, typed
from ..first_rows import Head
from ..scan import Scan


def doubt_side_by_side(head: Head, roles: Roles) -> Iterator[Doubt]:
    """The groups' column comes again, with other groups in it."""
    for name in roles.groups:
        copy = f"{name} (2)"
        if copy not in head.columns or copy in head.source.unnamed or copy in roles.groups:
            continue
        is_left_out = copy in roles.aside and roles.aside[copy].reason in ("dropped", "unchosen")
        if not is_left_out and head.text(copy) != head.text(name):
            columns = list(head.columns)
            drop = typed("--drop", [f"{copy}:{columns[-1]}"])
            remedy = f"Put it under the first, or leave it out, as with {drop}"
            yield Doubt(f'{head.source.name}, column "{copy}"', "a second table seems to stand here", remedy)


def doubt_second_table(scan: Scan) -> Iterator[Doubt]:
    last = max(chunk.lines.max(initial=0) for chunk in scan.table.chunks)
    for line in [line for line, note in scan.notes.items() if note == "heading" and line < last][:1]:
        yield Doubt(
            f"{scan.source.name}, {scan.source.line_word} {line}",
            "a second table seems to start here, under other names or in another order",
            f"Give it the same header, or give --drop-rows {line}: to leave it out, --drop-rows {line} if "
            f"its columns are the same, or --header {line} if the data start here",
        )


def doubt_sections(scan: Scan, options: DataOptions) -> Iterator[Doubt]:
    """A name on a row of its own above each block of rows, and no column that is surely the groups."""
    source, roles = scan.source, scan.roles
    if not (titles := [line for line, note in scan.notes.items() if note == "title"]):
        return
    groups, starts = (
        scan.table.group_codes,
        set(np.searchsorted(scan.table.lines, titles).tolist()) - {scan.table.rows},
    )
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
        remedy = "Add a column that gives each row's group, and name it with --group"
        if others := roles.rivals or (() if options.group else roles.groups):
            remedy += f"; or give {' or '.join(typed('--group', [name]) for name in others)} if not"
        cause = "the groups seem to be written as headings, each on a row above its individuals"
        yield Doubt(f"{source.name}, {source.line_word} {titles[0]}", cause, remedy)
