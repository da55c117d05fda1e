"""Turning guesses about columns, and facts about the file, into questions and records."""

from collections.abc import Iterator, Mapping

import numpy as np
from msgspec.structs import replace

from ..options import DataOptions
from .decisions import ColumnReason, Decision, Guess, Reason, about, about_lines
from .doubts import Doubt, typed, typed_columns
from .head import Head, Kind
from .roles import Roles
from .scales import may_be_codes
from .scan import Scan
from .table import Wanted
from .words import GAPS, LABELS, MISSING_TEXT, NUMBERED

_MAY_HOLD: dict[ColumnReason, str] = {
    "code": "codes",
    "date": "years, dates or times of day",
    "coordinate": "map coordinates",
    "category": "categories",
    "design": "codes of the design, since each occurs equally often in every group",
}
# The most categories for each row. A covariate may name pairs, some of them incomplete.
_SHARE_VARIABLE, _SHARE_COVARIATE = 0.5, 0.75
# No guess stands behind these, so --keep has nothing to undo.
_FACTS = ("dropped", "unchosen", "unusable", "empty", "constant")


def doubt_columns(scan: Scan, head: Head, aside: Mapping[str, Guess]) -> Iterator[Doubt]:
    for name in [name for name in head.columns if name in aside and not aside[name].is_proved]:
        reason, place = aside[name].reason, f'{scan.source.name}, column "{name}"'
        drop, keep = typed("--drop", [name]), typed("--keep", [name])
        if reason == "sparse":
            place = scan.source.place(scan.lines[np.isfinite(scan.values([name])[0]).argmax()], name)
            cause = "this column is almost empty, but has a number here"
            remedy = f"Check that no cell has shifted, and give {drop} or {keep}"
        elif reason == "text":
            example = next(iter(head.counts(name)))
            cause = f'cells such as "{example}" look like measurements, but are not numbers'
            remedy = f"Leave only the number in each, or give {drop}, or {typed('--id', [name])}"
        else:
            cause = f"these numbers may be {_MAY_HOLD[reason]}"
            remedy = f"Give {drop} if so, or {keep} if they are measurements"
        yield Doubt(place, cause, remedy)


def record_columns(aside: Mapping[str, Guess]) -> Iterator[Decision]:
    by_reason: dict[ColumnReason, list[str]] = {}
    for name, guess in aside.items():
        by_reason.setdefault(guess.reason, []).append(name)
    for reason, names in by_reason.items():
        yield from about(reason, names, "" if reason in _FACTS else typed_columns("--keep", names))


def record_skipped_rows(scan: Scan) -> list[Decision]:
    return about_lines("skipped", scan.skipped) + about_lines("note", list(scan.notes), "--keep-rows")


def record_reading(scan: Scan, head: Head, roles: Roles, options: DataOptions) -> Iterator[Decision]:
    """What was reinterpreted, or included although the file hides it."""
    source, reader = scan.source, scan.reader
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
        "unit": [name for name in roles.variables if reader.units.get(name)],
        "error": [name for name in roles.variables if name in reader.with_errors],
        "hidden_columns": [name for name in roles.variables if name in hidden],
        "counted" if roles.counts else "weighted": [file_weight] if file_weight else [],
    }
    for reason, names in columns.items():
        yield from about(reason, names, typed_columns("--drop", names))
    yield from _record_scales(head, roles)
    if source.hidden_lines:
        yield from about_lines(
            "hidden_rows", np.intersect1d(source.hidden_lines, scan.lines).tolist(), "--drop-rows"
        )
    yield from _record_spellings(scan, options)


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


def doubt_scales(scan: Scan, head: Head, wanted: Wanted) -> Iterator[Doubt]:
    """A slope on codes means nothing, and a category for each row would separate any groups."""
    for name in () if scan.source.is_all_measurements else scan.roles.guessed:
        place, column = f'{scan.source.name}, column "{name}"', head.columns[name]
        keep, qualitative = typed("--keep", [name]), typed("--qualitative", [name])
        if categories := scan.categories.get(name):
            share = _SHARE_COVARIATE if name in wanted.measured else _SHARE_VARIABLE
            if len(categories.spellings) > max(2, share * scan.rows) and not scan.roles.counts:
                cause = f"its {len(categories.spellings)} values in {scan.rows} rows are too many categories"
                remedy = (
                    "Leave it out, write it as numbers, as times such as 09:30 or as dates such as "
                    f"2024-05-31, or give {qualitative} if they are categories all the same"
                )
                yield Doubt(place, cause, remedy)
        elif (
            name in wanted.measured
            and name not in scan.source.value_labels
            and may_be_codes(replace(column, values=scan.values([name])[0]))
        ):
            remedy = f"Give {qualitative} if so, or {keep} if they are measurements"
            yield Doubt(place, "these numbers may be codes, on which --adjust would fit a slope", remedy)


def _is_surprising_label(name: str, head: Head, roles: Roles) -> bool:
    source = head.source
    is_called_so = set(head.columns[name].words) & (LABELS | NUMBERED)
    return not (
        is_called_so or name in {*roles.aside, *roles.groups, *source.unnamed, *source.indexed, source.label}
    )


def _record_spellings(scan: Scan, options: DataOptions) -> Iterator[Decision]:
    if groups := scan.groups:
        declared = {groups.key(name) for name in (*options.unknown, *options.missing)}
        blanks = sorted(
            name for name in groups.blanks.keys() & (MISSING_TEXT - GAPS) if groups.key(name) not in declared
        )
        yield from about("ungrouped", blanks, typed("--known", blanks))
    columns = filter(None, [groups, *scan.categories.values()])
    respelt = [" = ".join(sorted(seen)) for column in columns for seen in column.spellings if len(seen) > 1]
    yield from about("respelt", sorted(respelt), "--group-case keep")
