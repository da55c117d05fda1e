"""The rules about columns that need the whole table, applied once it is read."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from ...common.questions import Question, by_hand, give, likewise
from ..cells.categories import BLANK
from ..decisions import ColumnReason, Guess
from ..first_rows import Kind
from ..scan import HAND_MADE_ROWS, Scan
from .bookkeeping import guess_design
from .roles import Roles
from .scales import may_be_codes
from .structure import guess_by_structure

# A column of notes may hold this many numbers.
_A_FEW = 20
# A column that lacks this share of its values would cost almost every row.
_ALMOST_EMPTY = 0.8
_MAY_HOLD: dict[ColumnReason, str] = {
    "code": "codes",
    "date": "years, dates or times of day",
    "coordinate": "map coordinates",
    "category": "categories",
    "design": "codes of the design, since each occurs equally often in every group",
}
# The most categories for each row. A covariate may name pairs, some of them incomplete.
_SHARE_VARIABLE, _SHARE_COVARIATE = 0.5, 0.75


def review_roles(scan: Scan) -> Roles:
    """Without the default variables that turn out to be text or empty, or that may be codes."""
    roles = scan.roles
    aside = {**roles.aside, **_unfilled_columns(scan), **_design_codes(scan), **_constant_columns(scan)}
    # Whatever has been proved needs no question.
    aside |= guess_by_structure(
        scan.head, [name for name in roles.by_default if name not in aside], roles.groups
    )
    roles = replace(roles, variables=[name for name in roles.variables if name not in aside], aside=aside)
    # SPSS counts a row as often as its weight says, which whole numbers allow.
    if roles.weights and roles.has_file_weight and not (scan.table.values([roles.weights]) % 1 > 0).any():
        return replace(roles, weights=None, counts=roles.weights)
    return roles


def _unfilled_columns(scan: Scan) -> dict[str, Guess]:
    rows, gaps, roles = scan.table.rows, scan.table.extent.gaps, scan.roles
    guesses = {}
    for name in roles.by_default:
        present, strays = rows - gaps[scan.table.position[name]], len(scan.strays.get(name, ()))
        if strays and scan.head.columns[name].kind is Kind.EMPTY and present <= min(strays, _A_FEW):
            guesses[name] = Guess("text")
        elif strays or name in scan.source.uncomputed:
            continue
        elif not present:
            guesses[name] = Guess("empty")
        elif present < (1 - _ALMOST_EMPTY) * rows and scan.source.origin != "array":
            # In a text file, its few numbers may have been pushed there by a separator too many.
            guesses[name] = Guess("sparse", scan.source.line_word != "line")
    return guesses


def _constant_columns(scan: Scan) -> dict[str, Guess]:
    """One value throughout is a plainer reason than any guess, and --keep would not undo it."""
    if scan.table.rows_read > len(scan.source.head.lines):
        return {}
    guessed = [
        name for name, guess in scan.roles.aside.items() if guess.reason in ("code", "date", "category")
    ]
    return {name: Guess("constant") for name in guessed if len(scan.head.counts(name)) == 1}


def _design_codes(scan: Scan) -> dict[str, Guess]:
    head, roles, source = scan.head, scan.roles, scan.source
    # A table of counts lists every combination of its variables in every group.
    if scan.table.rows > HAND_MADE_ROWS or roles.weights or roles.counts or source.is_all_measurements:
        return {}
    groups = scan.table.group_codes
    sizes = np.unique_counts(groups[groups != BLANK]).counts
    if len(sizes) < 2 or np.ptp(sizes):
        return {}
    # Doses such as 0.5, 1 and 2 are codes too, since each stands several times in a group.
    columns = [head.columns[name] for name in roles.variables if name in roles.by_default]
    most_doses = min(sizes[0], len(head.block.lines)) / 2
    tried = [c.name for c in columns if c.kind is Kind.WHOLE or 0 < len(c.levels) <= most_doses]
    if not tried:
        return {}
    order = np.argsort(groups, kind="stable")[-sizes.sum() :]
    runs = scan.table.values(tried)[:, order].reshape(len(tried), len(sizes), -1)
    has_equal_sums = np.isclose(runs.sum(2), runs[:, :1].sum(2)).all(1)
    guesses = {tried[j]: guess_design(runs[j], len(tried)) for j in np.flatnonzero(has_equal_sums)}
    return {name: guess for name, guess in guesses.items() if guess}


def doubt_columns(scan: Scan, roles: Roles) -> Iterator[Question]:
    """One question for all the columns that are in doubt for one reason."""
    aside = roles.aside
    by_reason: dict[ColumnReason, list[str]] = {}
    for name in scan.head.columns:
        if name in aside and not aside[name].is_proved:
            by_reason.setdefault(aside[name].reason, []).append(name)
    for reason, names in by_reason.items():
        first, place = names[0], scan.source.column_place(names[0])
        if reason == "sparse":
            row = np.isfinite(scan.table.values([first])[0]).argmax()
            place = scan.source.place(scan.table.lines[row], first)
            seen = "this column is almost empty, but has a number here"
            answers = [give("no cell has shifted", drop=names), give("it is wanted", keep=names)]
        elif reason == "text":
            example = next(iter(scan.head.counts(first)))
            seen = f'cells such as "{example}" look like measurements, but are not numbers'
            answers = [by_hand("leave only the number in each", drop=names), give(drop=names)]
            answers += [give("they are labels", id=first)] if len(names) == 1 else []
        else:
            seen = f"these numbers may be {_MAY_HOLD[reason]}"
            answers = [give("so", drop=names), give("they are measurements", keep=names)]
            # With no other variable, there would be nothing to analyse.
            answers = answers if roles.variables else answers[::-1]
        yield Question(place, seen + likewise(names), answers)


def doubt_scales(scan: Scan) -> Iterator[Question]:
    """A slope on codes means nothing, and a category for each row would separate any groups."""
    source, table = scan.source, scan.table
    guessed = () if source.is_all_measurements else scan.roles.guessed
    if names := [
        name for name in guessed if name in table.categories and _has_too_many_categories(scan, name)
    ]:
        seen = f"{len(table.categories[names[0]].spellings)} categories are too many for {table.rows} rows"
        answers = [
            by_hand("take it out of --adjust", qualitative=names)
            if names[0] in scan.roles.covariates
            else give(drop=names),
            by_hand("write numbers, times such as 09:30 or dates such as 2024-05-31"),
            give("they are categories all the same", qualitative=names),
        ]
        yield Question(source.column_place(names[0]), seen + likewise(names), answers)
    sloped = set(scan.roles.covariates) - table.categories.keys() - source.value_labels.keys()
    # A sorted file shows only its first code in its first rows.
    whole = (
        replace(scan.head.columns[name], values=table.values([name])[0]) for name in guessed if name in sloped
    )
    if names := [column.name for column in whole if may_be_codes(column)]:
        seen = f"these numbers may be codes, on which --adjust would fit a slope{likewise(names)}"
        answers = [give("so", qualitative=names), give("they are measurements", keep=names)]
        yield Question(source.column_place(names[0]), seen, answers)


def _has_too_many_categories(scan: Scan, name: str) -> bool:
    share = _SHARE_COVARIATE if name in scan.roles.covariates else _SHARE_VARIABLE
    return (
        len(scan.table.categories[name].spellings) > max(2, share * scan.table.rows) and not scan.roles.counts
    )
