"""The record of what was left out, merged or reinterpreted."""

from collections.abc import Sequence
from typing import Literal, get_args

from msgspec import Struct

from ..options.as_flags import typed
from .rows.lines import as_ranges

ColumnReason = Literal[
    "dropped", "unchosen", "unusable", "text", "empty", "sparse", "counter", "code", "date", "coordinate",
    "design", "category", "filter", "weight", "constant", "dependent", "restates",
]  # fmt: skip
RowReason = Literal[
    "skipped", "note", "summary", "missing", "weightless", "filtered", "excluded", "incomplete",
    "unseen",
]  # fmt: skip
GroupReason = Literal["emptied", "respelt"]
# These leave nothing out.
ReadingReason = Literal[
    "above", "headless", "label", "unit", "error", "ungrouped", "weighted", "counted", "hidden_rows",
    "hidden_columns", "qualitative", "hours", "days", "stacked", "unmatched", "unjoined",
]  # fmt: skip
Reason = ColumnReason | RowReason | GroupReason | ReadingReason
Subject = Literal["columns", "rows", "groups", "reading"]

_SUBJECTS: dict[Subject, tuple[str, ...]] = {
    "columns": get_args(ColumnReason),
    "rows": get_args(RowReason),
    "groups": get_args(GroupReason),
    "reading": get_args(ReadingReason),
}
ROWS_NAMED = 20
# A longer list is left for the author to write.
_MOST_TYPED = 50


class Guess(Struct, frozen=True):
    """Why a column is no variable. Without proof, that becomes a question."""

    reason: ColumnReason
    is_proved: bool = True


class Decision(Struct, frozen=True):
    """Of many rows, only the first ROWS_NAMED are named. undo is an option, as it would be typed."""

    reason: Reason
    names: tuple[str, ...]
    count: int
    lines: tuple[int, ...] = ()
    columns: tuple[str, ...] = ()
    undo: str = ""

    @property
    def subject(self) -> Subject:
        return next(subject for subject, reasons in _SUBJECTS.items() if self.reason in reasons)


def about(reason: Reason, names: Sequence[str], undo: str = "") -> list[Decision]:
    return [Decision(reason, tuple(names), len(names), undo=undo)] if names else []


def about_lines(reason: Reason, lines: Sequence[int], flag: str = "") -> list[Decision]:
    """flag is the option that undoes it, given those lines."""
    ranges = as_ranges(lines) if flag else []
    undo = flag and (typed(flag, ranges) if len(ranges) <= _MOST_TYPED else f"{flag} LINES")
    return [Decision(reason, (), len(lines), tuple(lines[:ROWS_NAMED]), undo=undo)] if lines else []


def typed_columns(flag: str, names: Sequence[str]) -> str:
    return typed(flag, names) if len(names) <= _MOST_TYPED else f"{flag} COLUMNS"
