"""Rows with numbers that are not individuals, found once the whole table is read."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
import polars as pl
from msgspec.structs import replace

from ...common import limits
from ...common.text import clean
from ..decisions import ROWS_NAMED, Decision, RowReason, about_lines
from ..doubts import Doubt, typed_lines
from ..first_rows import Head, Kind
from ..scan import HAND_MADE_ROWS, Scan
from ..tidy_table import Wanted
from .summaries import WholeTable, guess_summaries, share_no_group
from .titles import ANY_TITLE, CONTROL_TITLE, LIMIT_TITLE, is_surely_a_statistic, may_be_titles

# These many variables are enough to recognise a summary.
_COLUMNS_COMPARED = 10
# Slips of copying touch no more of a table than this.
_SHARE_COPIED = 0.2


class _Suspect(NamedTuple):
    title: str
    is_proved: bool = False


def remove_added_rows(scan: Scan, head: Head, wanted: Wanted) -> tuple[list[Decision], list[Doubt]]:
    """Rows of limits, controls and summaries, which people add to a table of individuals."""
    if scan.source.origin != "file" or scan.source.group or not scan.groups:
        return [], []
    if scan.rows > HAND_MADE_ROWS:
        return _remove(scan, _lone_titled_groups(scan), "summary")
    notes, note_doubts = _remove(
        scan, _controls(scan, wanted), "note", "may be a check, and not an individual"
    )
    summaries, summary_doubts = _remove(scan, _summaries(scan, head), "summary")
    _, copy_doubts = _remove(scan, _copies(scan, head), "note", "may have been entered twice")
    return notes + summaries, note_doubts + summary_doubts + copy_doubts


def remove_proved_rows(scan: Scan, head: Head) -> list[Decision]:
    """No option names the lines of a second table, so no question about them could be answered."""
    if scan.source.origin != "file" or scan.rows > HAND_MADE_ROWS:
        return []
    notes, _ = _remove(
        scan, {i: row for i, row in _controls(scan, Wanted()).items() if row.is_proved}, "note"
    )
    proved = {i: row for i, row in _summaries(scan, head).items() if row.is_proved}
    return notes + _remove(scan, proved, "summary")[0]


def _remove(
    scan: Scan, suspects: Mapping[int, _Suspect], reason: RowReason, suspicion: str = "may summarise others"
) -> tuple[list[Decision], list[Doubt]]:
    """Rows in doubt are removed too, so that they raise no other question."""
    if not suspects:
        return [], []
    lines = scan.lines
    removed = [i for i in sorted(suspects) if not scan.kept_lines.holds(lines[[i]])[0]]
    scan.remove(lines[removed])
    doubts = []
    if doubtful := [i for i in removed if not suspects[i].is_proved]:
        place = f"{scan.source.name}, {scan.source.line_word} {lines[doubtful[0]]}"
        more = f" and {len(doubtful) - 1} more like it" if len(doubtful) > 1 else ""
        drop, keep = (typed_lines(flag, lines[doubtful].tolist()) for flag in ("--drop-rows", "--keep-rows"))
        cause = f'the row "{suspects[doubtful[0]].title}"{more} {suspicion}'
        doubts.append(Doubt(place, cause, f"Give {drop} if so, or {keep} if not"))
    names = tuple(clean(suspects[i].title)[:40] for i in removed[:ROWS_NAMED])
    decisions = about_lines(reason, lines[removed].tolist(), "--keep-rows")
    return [replace(decision, names=names) for decision in decisions], doubts


def _controls(scan: Scan, wanted: Wanted) -> dict[int, _Suspect]:
    """Rows titled LOD, Blank or the like, with no group or with one to themselves."""
    if not (rows := np.flatnonzero(share_no_group(scan.group_codes))).size:
        return {}
    suspects = {}
    for cells in (column.gather(rows) for _, column in _title_columns(scan, CONTROL_TITLE)):
        lowered = cells.str.to_lowercase().str.strip_chars()
        for k in lowered.str.contains(CONTROL_TITLE).arg_true():
            if lowered[k] not in wanted.controls:
                suspects[int(rows[k])] = _Suspect(cells[k].strip(), bool(re.match(LIMIT_TITLE, lowered[k])))
    return suspects


def _copies(scan: Scan, head: Head) -> dict[int, _Suspect]:
    """A few rows with the label, the group and the measurements of an earlier one."""
    measured = [name for name in scan.roles.variables if head.columns[name].kind is Kind.REAL]
    if not scan.roles.label or len(measured) < 2:
        return {}
    labels = scan.labels
    is_repeat = ~labels.is_first_distinct() & (labels != "")
    # Where labels often repeat, they are those of replicates, which may agree.
    if not 0 < is_repeat.sum() <= _SHARE_COPIED * scan.rows:
        return {}
    values = scan.values([name for name in measured if name not in scan.categories])
    rows = pl.DataFrame(np.vstack([values, scan.group_codes]).T).with_columns(label=labels)
    is_copy = is_repeat & ~rows.to_struct().is_first_distinct() & pl.Series(np.isfinite(values).sum(0) > 1)
    return {i: _Suspect(labels[i]) for i in is_copy.arg_true()}


def _lone_titled_groups(scan: Scan) -> dict[int, _Suspect]:
    assert scan.groups
    titled = {code: name for code, name in enumerate(scan.groups.names()) if is_surely_a_statistic(name)}
    members = {name: np.flatnonzero(scan.group_codes == code) for code, name in titled.items()}
    return {int(rows[0]): _Suspect(name) for name, rows in members.items() if len(rows) == 1}


def _summaries(scan: Scan, head: Head) -> dict[int, _Suspect]:
    titles: dict[int, str] = {}
    in_category, nameless = np.zeros((2, scan.rows), dtype=bool)
    for name, cells in _title_columns(scan, ANY_TITLE):
        if len(titled := may_be_titles(cells).arg_true()):
            titles.update(zip(titled, cells.gather(titled).str.strip_chars(), strict=True))
            in_category[titled] = not name or (head.columns[name].kind is Kind.TEXT and head.repeats(name))
    if scan.roles.label:
        nameless = (scan.labels.str.strip_chars() == "").to_numpy()
    measured = [name for name in scan.roles.variables if name not in scan.categories]
    values = scan.values(measured[:_COLUMNS_COMPARED])
    values[np.abs(values) > limits.MAGNITUDE] = np.nan
    titles = dict(sorted(titles.items()))
    found = guess_summaries(WholeTable(values, scan.lines, scan.group_codes, titles, in_category, nameless))
    return {i: _Suspect(titles.get(i, ""), is_proved) for i, is_proved in found.items()}


def _title_columns(scan: Scan, title: str) -> Iterator[tuple[str, pl.Series]]:
    """The names and cells of the columns where a row may have its title. That of the groups has no name."""
    names = pl.Series([*(scan.groups.names() if scan.groups else ()), ""])
    if names.str.to_lowercase().str.contains(title).any():
        yield "", names.gather(scan.group_codes)
    yield from ((name, pl.concat(parts)) for name, parts in scan.title_cells.items())
