"""Turning proved guesses, and facts about the file, into the decisions that are told."""

from collections.abc import Iterator, Mapping

import numpy as np
from msgspec.structs import replace

from ..options import DataOptions
from ..options.as_flags import typed
from .cells.missing import GAPS, MISSING_TEXT
from .columns.roles import Roles
from .columns.vocabulary import LABELS, NUMBERED
from .decisions import ROWS_NAMED, ColumnReason, Decision, Guess, Reason, about, about_lines, typed_columns
from .first_rows import Head, Kind
from .scan import Scan

# No guess stands behind these, so --keep has nothing to undo.
_FACTS = ("dropped", "unchosen", "unusable", "empty", "constant")


def record_columns(aside: Mapping[str, Guess]) -> Iterator[Decision]:
    by_reason: dict[ColumnReason, list[str]] = {}
    for name, guess in aside.items():
        by_reason.setdefault(guess.reason, []).append(name)
    for reason, names in by_reason.items():
        yield from about(reason, names, "" if reason in _FACTS else typed_columns("--keep", names))


def record_skipped_rows(scan: Scan) -> list[Decision]:
    return about_lines("skipped", scan.skipped) + about_lines("note", list(scan.notes), "--keep-rows")


def record_reading(scan: Scan, roles: Roles, options: DataOptions) -> Iterator[Decision]:
    """What was reinterpreted, or included although the file hides it."""
    head, source = scan.head, scan.source
    yield from _record_pieces(scan)
    if source.header and options.header is None:
        yield from (
            replace(above, undo="--header LINE") for above in about_lines("above", source.header.above)
        )
        if not source.header.line:
            yield Decision("headless", (), 1, undo="--header LINE")
    if roles.label and not options.id and _is_surprising_label(roles.label, head, roles):
        yield from about("label", [roles.label], "--id COLUMN")
    hidden, file_weight = set(source.hidden_columns), source.weight_column if roles.has_file_weight else None
    columns: dict[Reason, list[str]] = {
        "unit": [name for name in roles.variables if name in scan.with_units],
        "error": [name for name in roles.variables if name in scan.with_errors],
        "hidden_columns": [name for name in roles.variables if name in hidden],
        "counted" if roles.counts else "weighted": [file_weight] if file_weight else [],
    }
    for reason, names in columns.items():
        yield from about(reason, names, typed_columns("--drop", names))
    yield from _record_scales(head, roles)
    if source.hidden_lines:
        yield from about_lines(
            "hidden_rows", np.intersect1d(source.hidden_lines, scan.table.lines).tolist(), "--drop-rows"
        )
    yield from _record_spellings(scan, options)


def _record_pieces(scan: Scan) -> Iterator[Decision]:
    source = scan.source
    yield from about("stacked", [f"{part.name}: {part.offset + 1}–{part.last}" for part in source.parts])
    if unmatched := source.unmatched:
        # A total or a note has no match either, and is told as what it is.
        lines = np.unique(scan.table.lines[np.isin(scan.table.lines, list(unmatched.rows))]).tolist()
        names = tuple(unmatched.rows[line] for line in lines[:ROWS_NAMED])
        yield from (
            replace(rows, names=names, columns=unmatched.keys) for rows in about_lines("unmatched", lines)
        )
        if unused := unmatched.joined_rows:
            yield Decision("unjoined", tuple(unused[:ROWS_NAMED]), len(unused))


def _record_scales(head: Head, roles: Roles) -> Iterator[Decision]:
    codes = [
        name
        for name in roles.guessed
        if name in roles.qualitative and head.columns[name].kind is not Kind.TEXT
    ]
    yield from about("qualitative", codes, typed_columns("--keep", codes))
    hours = [name for name, format_ in roles.times.items() if format_ == "clock"]
    yield from about("hours", hours, typed_columns("--qualitative", hours))
    days = [name for name in roles.times if name not in hours]
    yield from about("days", days, typed_columns("--qualitative", days))


def _is_surprising_label(name: str, head: Head, roles: Roles) -> bool:
    source = head.source
    is_called_so = set(head.columns[name].words) & (LABELS | NUMBERED)
    return not (
        is_called_so or name in {*roles.aside, *roles.groups, *source.unnamed, *source.indexed, source.label}
    )


def _record_spellings(scan: Scan, options: DataOptions) -> Iterator[Decision]:
    if groups := scan.table.groups:
        declared = {groups.key(name) for name in (*options.unknown, *options.missing)}
        blanks = sorted(
            name for name in groups.blanks.keys() & (MISSING_TEXT - GAPS) if groups.key(name) not in declared
        )
        yield from about("ungrouped", blanks, typed("--known", blanks))
    columns = filter(None, [groups, *scan.table.categories.values()])
    respelt = [" = ".join(sorted(seen)) for column in columns for seen in column.spellings if len(seen) > 1]
    yield from about("respelt", sorted(respelt), "--group-case keep")
