"""Turning guesses about columns, and facts about the file, into questions and records."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from ..options import DataOptions
from .bookkeeping import Guess
from .decisions import ColumnReason, Decision, Reason, about, about_lines
from .guesses import Doubt, typed
from .head import Head
from .roles import Roles
from .scan import Scan
from .words import GAPS, MISSING_TEXT

_MAY_HOLD: dict[ColumnReason, str] = {
    "code": "codes",
    "date": "years or dates",
    "category": "categories",
    "design": "codes of the design, since each occurs equally often in every group",
}
_KEPT_BY_OPTION = (
    "text",
    "sparse",
    "counter",
    "code",
    "date",
    "coordinate",
    "design",
    "category",
    "filter",
    "weight",
)
_MOST_IN_AN_OPTION = 20


def doubt_columns(scan: Scan, head: Head, aside: Mapping[str, Guess]) -> Iterator[Doubt]:
    for name in [name for name in head.columns if name in aside and not aside[name].is_proved]:
        reason, place = aside[name].reason, f'{scan.source.name}, column "{name}"'
        drop, keep = typed("--drop", [name]), typed("--keep", [name])
        if reason == "sparse":
            line = scan.lines[np.isfinite(scan.values([name])[0]).argmax()]
            cause = "this column is almost empty, but has a number here"
            yield Doubt(
                scan.source.place(line, name),
                cause,
                f"Check that no cell has shifted, and give {drop} or {keep}",
            )
        elif reason == "text":
            cause = (
                f'cells such as "{next(iter(head.counts(name)))}" look like measurements, but are not numbers'
            )
            yield Doubt(
                place, cause, f"Leave only the number in each, or give {drop}, or {typed('--id', [name])}"
            )
        else:
            remedy = f"Give {drop} if so, or {keep} if they are measurements"
            yield Doubt(place, f"these numbers may be {_MAY_HOLD[reason]}", remedy)


def record_columns(head: Head, aside: Mapping[str, Guess]) -> list[Decision]:
    by_reason: dict[ColumnReason, list[str]] = {}
    for name in (*head.columns, *head.source.unusable):
        if name in aside:
            by_reason.setdefault(aside[name].reason, []).append(name)
    return [
        Decision(
            reason,
            tuple(names),
            len(names),
            undo=_option("--keep", names) if reason in _KEPT_BY_OPTION else "",
        )
        for reason, names in by_reason.items()
    ]


def record_reading(scan: Scan, roles: Roles, options: DataOptions) -> list[Decision]:
    """What was reinterpreted, or included although the file hides it."""
    source, header, variables = scan.source, scan.source.header, roles.variables
    decisions = []
    if header and options.header is None:
        decisions += [replace(found, undo="--header LINE") for found in about_lines("above", header.above)]
        decisions += [] if header.line else [Decision("headless", (), 1, undo="--header LINE")]
    if roles.label and roles.label not in roles.aside and not (options.id or source.label):
        decisions += about("label", [roles.label], "--id COLUMN")
    with_units = [name for name in variables if scan.reader.units.get(name)]
    decisions += about(
        "unit", [f"{name} ({scan.reader.units[name]})" for name in with_units], _option("--drop", with_units)
    )
    with_errors = [name for name in variables if name in scan.reader.with_errors]
    decisions += about("error", with_errors, _option("--drop", with_errors))
    if roles.has_file_weight and source.weight_column:
        reason: Reason = "counted" if roles.counts == source.weight_column else "weighted"
        decisions += about(reason, [source.weight_column], typed("--drop", [source.weight_column]))
    if source.hidden_lines:
        decisions += about_lines(
            "hidden_rows", np.intersect1d(source.hidden_lines, scan.lines).tolist(), "--drop-rows"
        )
    hidden = [name for name in source.hidden_columns if name in variables]
    decisions += about("hidden_columns", hidden, _option("--drop", hidden))
    if groups := scan.groups:
        declared = {groups.key(name) for name in (*options.unknown, *options.missing)}
        spellings = sorted(
            name for name in groups.blanks if name in MISSING_TEXT - GAPS and groups.key(name) not in declared
        )
        decisions += about("ungrouped", spellings, _option("--known", spellings))
    columns = filter(None, [groups, *scan.categories.values()])
    respelt = [" = ".join(sorted(seen)) for column in columns for seen in column.spellings if len(seen) > 1]
    return decisions + about("respelt", sorted(respelt), "--group-case keep")


def _option(flag: str, names: list[str]) -> str:
    return typed(flag, names[:_MOST_IN_AN_OPTION])
