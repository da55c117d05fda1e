"""The rules about columns that need the whole table, applied once it is read."""

from collections.abc import Iterator, Mapping

import numpy as np
from msgspec.structs import replace

from ..cells.categories import BLANK
from ..decisions import ColumnReason, Guess
from ..doubts import Doubt, typed
from ..first_rows import Kind
from ..scan import HAND_MADE_ROWS, Scan
from .bookkeeping import guess_design
from .roles import Roles
from .scales import may_be_codes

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
    """Without the default variables that turn out to be text, empty, or a part of the design."""
    roles = scan.roles
    aside = {**roles.aside, **_unfilled_columns(scan), **_design_codes(scan), **_constant_columns(scan)}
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


def doubt_columns(scan: Scan, aside: Mapping[str, Guess]) -> Iterator[Doubt]:
    head = scan.head
    for name in [name for name in head.columns if name in aside and not aside[name].is_proved]:
        reason, place = aside[name].reason, f'{scan.source.name}, column "{name}"'
        drop, keep = typed("--drop", [name]), typed("--keep", [name])
        if reason == "sparse":
            place = scan.source.place(
                scan.table.lines[np.isfinite(scan.table.values([name])[0]).argmax()], name
            )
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


def doubt_scales(scan: Scan) -> Iterator[Doubt]:
    """A slope on codes means nothing, and a category for each row would separate any groups."""
    for name in () if scan.source.is_all_measurements else scan.roles.guessed:
        place, column = f'{scan.source.name}, column "{name}"', scan.head.columns[name]
        keep, qualitative = typed("--keep", [name]), typed("--qualitative", [name])
        if categories := scan.table.categories.get(name):
            share = _SHARE_COVARIATE if name in scan.roles.covariates else _SHARE_VARIABLE
            if len(categories.spellings) > max(2, share * scan.table.rows) and not scan.roles.counts:
                cause = f"{len(categories.spellings)} categories are too many for {scan.table.rows} rows"
                remedy = (
                    "Leave it out, write it as numbers, as times such as 09:30 or as dates such as "
                    f"2024-05-31, or give {qualitative} if they are categories all the same"
                )
                yield Doubt(place, cause, remedy)
        elif (
            name in scan.roles.covariates
            and name not in scan.source.value_labels
            and may_be_codes(replace(column, values=scan.table.values([name])[0]))
        ):
            remedy = f"Give {qualitative} if so, or {keep} if they are measurements"
            yield Doubt(place, "these numbers may be codes, on which --adjust would fit a slope", remedy)
