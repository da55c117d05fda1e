"""From a path or a frame to a Dataset."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ..common import limits
from ..errors import InputError
from ..options import DataOptions
from ..read.formats import open_source
from ..read.frames import read_object
from ..read.source import Source
from ..tidy.bookkeeping import counts_rows, summary_rows
from ..tidy.categories import BLANK
from ..tidy.columns import Kind
from ..tidy.roles import assign_roles
from ..tidy.table import Table, read_table
from .dataset import Omission
from .selection import ROWS_NAMED, Selection, omit, omit_rows


def load(
    data: Any, options: DataOptions, *, reduced: bool, names: Sequence[str], extra: Mapping[str, Any]
) -> Selection:
    """reduced says that principal components will be analysed, which allows more variables."""
    with opened(data, options, names, extra) as source:
        roles = assign_roles(source, options)
        _check_width(source, len(roles.variables), reduced)
        table = read_table(source, roles, options)
    assert table.groups
    for column in (table.groups, *table.categories.values()):
        column.check_case()
    _check_merged_cells(source, table)
    numeric = [name for name in roles.variables if name not in roles.qualitative]
    summaries = summary_rows(table, [table.position[name] for name in numeric])
    individuals = [~rows for rows in summaries]
    blank = [name for name in roles.variables if table.gaps[table.position[name]] == table.rows]
    sparse = [] if roles.chosen else _sparse_columns(source, table, numeric)
    counters = [
        name
        for name in ([] if roles.chosen or len(numeric) > limits.VARIABLES else numeric)
        if roles.kinds[name] is Kind.INTEGER and counts_rows(table, table.position[name], individuals)
    ]
    notes = table.skipped_lines
    omissions = [
        *omit("text", [*roles.unused_text, *table.late_text]),
        *omit("empty", [n for n in blank if n not in source.unnamed and n not in table.late_text]),
        *omit("sparse", sparse),
        *omit("counter", [n for n in (*roles.identifiers, *counters) if n not in source.unnamed]),
        *([Omission("note", (), len(notes), tuple(notes[:ROWS_NAMED]))] if notes else []),
        *omit_rows("summary", table, summaries),
    ]
    # Margins and row numbers without a name go unmentioned, so no omission removes them.
    unmentioned = source.unnamed & {*blank, *counters}
    roles = replace(roles, variables=[name for name in roles.variables if name not in unmentioned])
    return Selection(
        source.name, source.files, source.line_word, table, roles, options, individuals, tuple(omissions)
    )


@contextmanager
def opened(
    data: Any, options: DataOptions, names: Sequence[str], extra: Mapping[str, Any]
) -> Iterator[Source]:
    if not isinstance(data, str | os.PathLike):
        yield _with_rows(read_object(data, names, extra))
    elif extra:
        raise InputError(f"With a file, {next(iter(extra))} must be the name of a column.")
    else:
        with open_source(Path(data), options) as source:
            yield _with_rows(source)


def _with_rows(source: Source) -> Source:
    if not source.head.cells.height:
        raise InputError(f"{source.name} has no rows of data. It needs a row for each individual.")
    return source


def _sparse_columns(source: Source, table: Table, numeric: list[str]) -> list[str]:
    """Almost empty columns, such as a margin with one stray entry, which would cost every other row."""
    measured = [name for name in numeric if name not in table.late_text]
    sparse = [name for name in measured if 0.8 < table.gaps[table.position[name]] / table.rows < 1]
    # In a text file, such an entry may have been pushed there by a separator too many.
    for chunk in table.chunks if sparse and source.line_word == "line" else ():
        if (filled := ~np.isnan(chunk.values.get()[table.position[sparse[0]]])).any():
            raise InputError(
                f"{source.place(chunk.lines[filled][0], sparse[0])}: this column is almost empty, but has a "
                "number here. Check that no cell has shifted, or leave the column out with --drop."
            )
    return sparse


def _check_merged_cells(source: Source, table: Table) -> None:
    """A group written once for each run of rows would leave the others to pass for new samples."""
    assert table.groups
    named = table.chunks[0].groups != BLANK
    if named.sum() > 1 and named[0] and named.mean() <= 0.5 and not (named[1:] & named[:-1]).any():
        raise InputError(
            f"{source.place(table.chunks[0].lines[1], table.groups.column)}: the group is written only on "
            "the first row of each run, as with merged cells. Fill it down, or give new samples with "
            "--supplementary."
        )


def _check_width(source: Source, p: int, reduced: bool) -> None:
    limit = limits.VARIABLES_WITH_COMPONENTS if reduced else limits.VARIABLES
    if p > limit:
        remedy = "Choose fewer" if reduced else "Analyse their principal components with --components K"
        raise InputError(f"{source.name} has {p} variables, and the limit is {limit}. {remedy}.")
