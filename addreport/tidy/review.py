"""The rules about columns that need the whole table, applied once it is read."""

import numpy as np

from .bookkeeping import guess_design
from .categories import BLANK
from .decisions import Guess
from .head import Head, Kind
from .scan import HAND_MADE_ROWS, Scan

# A column of notes may hold this many numbers.
_A_FEW = 20
# A column that lacks this share of its values would cost almost every row.
_ALMOST_EMPTY = 0.8


def guess_late_columns(scan: Scan, head: Head) -> dict[str, Guess]:
    """Default variables that turn out to be text, empty, or a part of the design."""
    rows, gaps, roles = scan.rows, scan.extent.gaps, scan.roles
    guesses = {}
    for name in roles.by_default:
        present, strays = rows - gaps[scan.position[name]], len(scan.strays.get(name, ()))
        if strays and head.columns[name].kind is Kind.EMPTY and present <= min(strays, _A_FEW):
            guesses[name] = Guess("text")
        elif strays or name in scan.source.uncomputed:
            continue
        elif not present:
            guesses[name] = Guess("empty")
        elif present < (1 - _ALMOST_EMPTY) * rows and scan.source.origin != "array":
            # In a text file, its few numbers may have been pushed there by a separator too many.
            guesses[name] = Guess("sparse", scan.source.line_word != "line")
    return guesses | _design_codes(scan, head) | _constant_columns(scan, head)


def _constant_columns(scan: Scan, head: Head) -> dict[str, Guess]:
    """One value throughout is a plainer reason than any guess, and --keep would not undo it."""
    if scan.rows_read > len(scan.source.head.lines):
        return {}
    guessed = [
        name for name, guess in scan.roles.aside.items() if guess.reason in ("code", "date", "category")
    ]
    return {name: Guess("constant") for name in guessed if len(head.counts(name)) == 1}


def _design_codes(scan: Scan, head: Head) -> dict[str, Guess]:
    roles, source = scan.roles, scan.source
    # A table of counts lists every combination of its variables in every group.
    if scan.rows > HAND_MADE_ROWS or roles.weights or roles.counts or source.is_all_measurements:
        return {}
    groups = scan.group_codes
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
    runs = scan.values(tried)[:, order].reshape(len(tried), len(sizes), -1)
    has_equal_sums = np.isclose(runs.sum(2), runs[:, :1].sum(2)).all(1)
    guesses = {tried[j]: guess_design(runs[j], len(tried)) for j in np.flatnonzero(has_equal_sums)}
    return {name: guess for name, guess in guesses.items() if guess}
