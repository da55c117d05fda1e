"""Answers that several of the steps offer."""

from collections.abc import Collection, Sequence

from ..common.questions import Answer, give
from ..options.as_flags import typed_options
from ..options.declaring import flag_of
from ..tidy import TidyTable, as_ranges
from .load import Plan

# More rows than these are no slips.
_MOST_LINES = 50


def leaving_out(columns: Sequence[str], table: TidyTable, plan: Plan, when: str = "") -> list[Answer]:
    """Whatever part the columns have. There is no such answer if it would leave no variable."""
    if set(table.variables) <= set(columns):
        return []
    dropped = {"drop": list(columns)}
    named = {"adjust": plan.adjust, "supplementary_variables": table.supplementary}
    shorter = {name: _without(own, columns) for name, own in named.items() if set(own) & set(columns)}
    if not shorter:
        return [give(when, **dropped)]
    action = f"give {typed_options(dropped)} and take that out of {' and '.join(map(flag_of, shorter))}"
    return [Answer(when, dropped | shorter, action)]


def leaving_out_lines(lines: Sequence[int]) -> list[Answer]:
    ranges = as_ranges(lines)
    return [give("their rows can be spared", drop_rows=ranges)] if len(ranges) <= _MOST_LINES else []


def not_adjusting(columns: Sequence[str], plan: Plan) -> Answer:
    """They do not become variables instead."""
    options = {"adjust": _without(plan.adjust, columns), "drop": list(columns)}
    return Answer("", options, "take that out of --adjust")


def _without(names: Sequence[str], gone: Collection[str]) -> tuple[str, ...]:
    return tuple(name for name in names if name not in gone)
