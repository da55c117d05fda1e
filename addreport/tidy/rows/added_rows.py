"""Rows with numbers that are not individuals, found once the whole table is read."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

import numpy as np
import polars as pl
from msgspec.structs import replace

from ...common import limits
from ...common.questions import Question, give
from ...common.text import clean
from ...options import DataOptions
from ..decisions import ROWS_NAMED, Decision, RowReason, about_lines
from ..first_rows import Kind
from ..scan import HAND_MADE_ROWS, Scan, title_columns
from ..tidy_table import TidyTable, Wanted
from .lines import LineSet, as_ranges
from .summaries import WholeTable, guess_summaries, share_no_group
from .titles import ANY_TITLE, CONTROL_TITLE, LIMIT_TITLE, is_surely_a_statistic, may_be_titles

# These many variables are enough to recognise a summary.
_COLUMNS_COMPARED = 10
# Slips of copying touch no more of a table than this.
_SHARE_COPIED = 0.2


class _Suspect(NamedTuple):
    title: str
    is_proved: bool = False


def remove_added_rows(
    scan: Scan, options: DataOptions, wanted: Wanted
) -> tuple[Scan, list[Decision], list[Question]]:
    """Rows of limits, controls and summaries, which people add to a table of individuals."""
    if scan.source.origin != "file" or scan.source.group or not scan.table.groups:
        return scan, [], []
    remover = _Remover(scan, options)
    if scan.table.rows > HAND_MADE_ROWS:
        remover.remove(_lone_titled_groups(scan.table), "summary", "may summarise others")
    else:
        # Each search is among the rows that the one before has left.
        remover.remove(_controls(scan, wanted.controls), "note", "may be a check, and not an individual")
        remover.remove(_summaries(remover.scan), "summary", "may summarise others")
        remover.remove(_copies(remover.scan), "note", "may have been entered twice")
    return remover.scan, remover.decisions, remover.doubts


def remove_proved_rows(scan: Scan, options: DataOptions) -> tuple[Scan, list[Decision]]:
    """No option names the lines of a second table, so no question about them could be answered."""
    if scan.source.origin != "file" or scan.table.rows > HAND_MADE_ROWS:
        return scan, []
    remover = _Remover(scan, options)
    remover.remove(_proved(_controls(scan, frozenset())), "note")
    remover.remove(_proved(_summaries(remover.scan)), "summary")
    return remover.scan, remover.decisions


def _proved(suspects: Mapping[int, _Suspect]) -> dict[int, _Suspect]:
    return {i: row for i, row in suspects.items() if row.is_proved}


class _Remover:
    def __init__(self, scan: Scan, options: DataOptions) -> None:
        self.scan, self._kept = scan, LineSet.parse(options.keep_rows, "--keep-rows")
        self.decisions: list[Decision] = []
        self.doubts: list[Question] = []

    def remove(self, suspects: Mapping[int, _Suspect], reason: RowReason, suspicion: str = "") -> None:
        """Rows in doubt are removed too, so that they raise no other question."""
        if not suspects:
            return
        source, lines = self.scan.source, self.scan.table.lines
        removed = [i for i in sorted(suspects) if not self._kept.holds(lines[[i]])[0]]
        self.scan = self.scan.without(lines[removed])
        if doubtful := [i for i in removed if not suspects[i].is_proved]:
            more = f" and {len(doubtful) - 1} more like it" if len(doubtful) > 1 else ""
            seen = f'the row "{suspects[doubtful[0]].title}"{more} {suspicion}'
            ranges = as_ranges(lines[doubtful].tolist())
            answers = [give("so", drop_rows=ranges), give("not", keep_rows=ranges)]
            self.doubts.append(Question(source.row_place(lines[doubtful[0]]), seen, answers))
        names = tuple(clean(suspects[i].title)[:40] for i in removed[:ROWS_NAMED])
        decisions = about_lines(reason, lines[removed].tolist(), "--keep-rows")
        self.decisions += [replace(decision, names=names) for decision in decisions]


def _controls(scan: Scan, filtered: Collection[str]) -> dict[int, _Suspect]:
    """Rows titled LOD, Blank or the like, with no group or with one to themselves."""
    # Being on a group's sheet does not put a row in that group.
    is_by_sheet = set(scan.roles.groups) <= set(scan.source.naming_columns)
    if not (rows := np.flatnonzero(share_no_group(scan.table.group_codes) | is_by_sheet)).size:
        return {}
    suspects = {}
    for cells in (column.gather(rows) for _, column in _title_cells(scan, CONTROL_TITLE)):
        lowered = cells.str.to_lowercase().str.strip_chars()
        for k in lowered.str.contains(CONTROL_TITLE).arg_true():
            if lowered[k] not in filtered:
                suspects[int(rows[k])] = _Suspect(cells[k].strip(), bool(re.match(LIMIT_TITLE, lowered[k])))
    return suspects


def _copies(scan: Scan) -> dict[int, _Suspect]:
    """A few rows with the label, the group and the measurements of an earlier one."""
    measured = [name for name in scan.roles.variables if scan.head.columns[name].kind is Kind.REAL]
    if not scan.roles.label or len(measured) < 2:
        return {}
    labels = scan.table.labels
    is_repeat = ~labels.is_first_distinct() & (labels != "")
    # Where labels often repeat, they are those of replicates, which may agree.
    if not 0 < is_repeat.sum() <= _SHARE_COPIED * scan.table.rows:
        return {}
    values = scan.table.values([name for name in measured if name not in scan.table.categories])
    rows = pl.DataFrame(np.vstack([values, scan.table.group_codes]).T).with_columns(label=labels)
    is_copy = is_repeat & ~rows.to_struct().is_first_distinct() & pl.Series(np.isfinite(values).sum(0) > 1)
    return {i: _Suspect(labels[i]) for i in is_copy.arg_true()}


def _lone_titled_groups(table: TidyTable) -> dict[int, _Suspect]:
    assert table.groups
    titled = {code: name for code, name in enumerate(table.groups.names()) if is_surely_a_statistic(name)}
    members = {name: np.flatnonzero(table.group_codes == code) for code, name in titled.items()}
    return {int(rows[0]): _Suspect(name) for name, rows in members.items() if len(rows) == 1}


def _summaries(scan: Scan) -> dict[int, _Suspect]:
    head, table = scan.head, scan.table
    titles: dict[int, str] = {}
    in_category, nameless = np.zeros((2, table.rows), dtype=bool)
    for name, cells in _title_cells(scan, ANY_TITLE):
        if len(titled := may_be_titles(cells).arg_true()):
            titles.update(zip(titled, cells.gather(titled).str.strip_chars(), strict=True))
            in_category[titled] = not name or (head.columns[name].kind is Kind.TEXT and head.repeats(name))
    if table.label:
        nameless = (table.labels.str.strip_chars() == "").to_numpy()
    measured = [name for name in table.variables if name not in table.categories]
    values = table.values(measured[:_COLUMNS_COMPARED])
    values[np.abs(values) > limits.MAGNITUDE] = np.nan
    titles = dict(sorted(titles.items()))
    found = guess_summaries(WholeTable(values, table.lines, table.group_codes, titles, in_category, nameless))
    return {i: _Suspect(titles.get(i, ""), is_proved) for i, is_proved in found.items()}


def _title_cells(scan: Scan, title: str) -> Iterator[tuple[str, pl.Series]]:
    """The names and cells of the columns where a row may have its title. That of the groups has no name."""
    table = scan.table
    names = pl.Series([*(table.groups.names() if table.groups else ()), ""])
    if names.str.to_lowercase().str.contains(title).any():
        yield "", names.gather(table.group_codes)
    yield from ((name, table.text(name)) for name in title_columns(scan.head, scan.roles))
