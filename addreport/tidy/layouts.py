"""Recognising tables in another layout, and columns that were added beside the measurements."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

import numpy as np

from ..errors import listing
from ..options import DataOptions
from ..read.cells import looks_numeric
from . import words
from .categories import BLANK
from .doubts import Doubt, typed, typed_columns
from .head import Head, HeadColumn, Kind
from .roles import Roles
from .scan import Scan
from .table import Wanted

# Rows of groups and other facts stand this near the top of a transposed table.
_TOP_ROWS = 10
# Beside its value, a long table may have an error and a limit.
_MOST_NUMBERS = 3
# Seasons or treatments rarely move one variable by this factor; different variables often differ by it.
_OTHER_SCALE = 5
# A long table may lack a few of its measurements.
_SHARE_MEASURED = 0.8
# The signs of a long table that raise the question. Other columns of numbers suggest a wide one.
_SIGNS, _SIGNS_AMONG_NUMBERS = 2, 4


def doubt_transposed(head: Head, options: DataOptions) -> Iterator[Doubt]:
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
        remedy = "Give --transpose, or name the groups' column with --group"
        yield Doubt(head.source.name, "the individuals seem to be in columns", remedy)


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


def doubt_sections(scan: Scan, options: DataOptions) -> Iterator[Doubt]:
    """A name on a row of its own above each block of rows, and no column that is surely the groups."""
    source, roles = scan.source, scan.roles
    if not (titles := [line for line, note in scan.notes.items() if note == "title"]):
        return
    groups, starts = scan.group_codes, set(np.searchsorted(scan.lines, titles).tolist()) - {scan.rows}
    if roles.rivals or (np.bincount(groups[groups != BLANK]) > 1).any():
        is_said = (
            options.group or options.group_from_label or set(map(str.lower, roles.groups)) & words.GROUPS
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


def doubt_added_columns(head: Head, roles: Roles, analysed: Sequence[str]) -> Iterator[Doubt]:
    """People calculate beside a table, instruments write "Rb Error" after Rb, and programs their results."""
    margin = set(takewhile(head.source.unnamed.__contains__, reversed(head.columns)))
    unnamed = [name for name in analysed if name in margin and name in roles.by_default]
    are_few = head.source.origin == "file" and len(unnamed) < len(analysed) / 2
    variables = [head.columns[name] for name in roles.variables if name in head.examined]
    suspects = {
        "a calculation beside the table": unnamed if are_few else [],
        "the uncertainty of the column before": [
            b.name for a, b in pairwise(variables) if _is_error_of(b, a)
        ],
        "from an earlier analysis": list(filter(words.SAVED_RESULT.fullmatch, roles.variables)),
    }
    for what, columns in suspects.items():
        if names := [name for name in columns if name in roles.by_default]:
            remedy = (
                f"Give {typed_columns('--drop', names)} if so, or {typed_columns('--keep', names)} if not"
            )
            yield Doubt(head.source.name, f"{listing(names, 5)} may be {what}", remedy)


def _is_error_of(column: HeadColumn, before: HeadColumn) -> bool:
    """After "Soil S", "Soil Se" is selenium."""
    stem, ending = column.words[:-1], column.words[-1:]
    return (
        bool(stem)
        and before.words[: len(stem)] == stem
        and ending[0] in words.UNCERTAINTIES
        and not column.name.endswith("Se")
    )


def _are_groups(cells: list[str]) -> bool:
    return all(cells) and 2 <= len(set(cells)) <= len(cells) / 2


def doubt_long(head: Head, roles: Roles, wanted: Wanted) -> Iterator[Doubt]:
    """One column of values, whose rows another column names. An option that names either settles it."""
    variables, groups = roles.variables, roles.groups
    texts = [name for name, guess in roles.aside.items() if guess.reason == "text"]
    free = [name for name in (*texts, *roles.rivals) if name not in wanted.consulted]
    if not 0 < len(variables) <= _MOST_NUMBERS or roles.by_default != set(variables):
        return
    called_value = [name for name in variables if words.MEASURE_VALUES & set(head.columns[name].words[:1])]
    if not called_value and len(variables) > 1:
        return
    value = head.columns[(called_value or variables)[0]]
    others = [name for name in head.columns if name not in {*variables, *groups}]
    namers = [name for name in free if head.columns[name].kind is Kind.TEXT and head.repeats(name)]
    signs = {name: _signs_of_long(head, name, value, groups, others) for name in namers}
    name = max(namers, key=lambda name: (signs[name], -len(head.counts(name))), default=None)
    if name is None:
        return
    is_plain = len(variables) == 1 or words.MEASURE_NAMES & set(head.columns[name].words)
    if signs[name] >= (_SIGNS if is_plain else _SIGNS_AMONG_NUMBERS):
        cause = f'each row seems to be one measurement, named in "{name}"'
        long, keep = typed("--long", [name, value.name]), typed("--keep", [value.name])
        yield Doubt(head.source.name, cause, f"Give {long}, or {keep} if that is one variable")


def _signs_of_long(head: Head, name: str, value: HeadColumn, groups: Sequence[str], others: list[str]) -> int:
    named = set(head.columns[name].words)
    is_crossed = any(_is_crossed(head, name, [*groups, unit]) for unit in others if unit != name)
    signs = [
        bool(words.MEASURE_NAMES & named),
        bool(words.MEASURE_VALUES & set(value.words[:1])),
        _sets_the_scale(head, name, value),
        is_crossed,
        # One variable that is measured in each season is crossed too.
        is_crossed and not named & words.DESIGN,
    ]
    return signs.count(True)


def _is_crossed(head: Head, name: str, unit: list[str]) -> bool:
    """Whether each individual, as the columns in unit tell them apart, has each name once."""
    individuals, names = len(set(head.codes(unit))), len(head.counts(name))
    cells = head.codes([*unit, name])
    return names > 1 and len(set(cells)) == len(cells) >= _SHARE_MEASURED * individuals * names


def _sets_the_scale(head: Head, name: str, value: HeadColumn) -> bool:
    present = ~np.isnan(value.values)
    codes = head.codes([name])[present]
    sizes = [np.median(np.abs(value.numbers[codes == code])) for code in np.unique(codes)]
    return bool(sizes) and bool(max(sizes) > _OTHER_SCALE * min(sizes) > 0)
